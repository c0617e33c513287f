// The cards that run something: Sample, Estimate, Count and the race.
import { computed, effect, type ReadonlySignal } from "@preact/signals-core";
import type { Guarantee } from "spinlane";
import { displayResult } from "../actions.ts";
import { formatCommand, TASKS, type Task } from "../command.ts";
import { cancelRun, startRun } from "../runs.ts";
import { getModelInfo, getModelKey } from "../settings.ts";
import { getResultKey, getRunProblem, modelKey, state, type RunName } from "../state.ts";
import type { TaskResult } from "../worker/tasks.ts";
import {
  createButton,
  createCopyButton,
  createElement,
  findElement,
  formatInteger,
  offerDownload,
} from "./dom.ts";
import { createChoiceButton, renderProblem } from "./message.ts";

const GUARANTEES: Record<Guarantee, string> = {
  exact: "Samples are perfect, and numbers without a ± are exact to rounding.",
  certified: "The error bound is proved for this graph.",
  estimated:
    "Statistical, with error bars, and every check passed. No check can rule out a phase that no chain reached.",
  unchecked: "The run length was fixed, so convergence was not checked.",
};

/** Binds the parts that all cards share, and returns whether the result is stale. */
function mountRunControls(name: RunName, card: HTMLElement): ReadonlySignal<boolean> {
  const run = state.runs[name];
  const button = findElement(".run", card);
  const label = button.textContent;
  const problem = computed(() => getRunProblem(name));
  button.onclick = () => (run.value.isRunning ? cancelRun(name) : void startRun(name));
  effect(() => renderProblem(findElement(".problem", card), problem.value, () => void startRun(name)));
  effect(() => {
    const { isRunning, wasCancelled, progress } = run.value;
    card.dataset.state = isRunning ? "running" : "idle";
    button.textContent = isRunning ? "Cancel" : label;
    const phase = progress?.note ?? `${progress?.phase ?? (name === "race" ? "Racing" : "Starting")}…`;
    findElement(".status", card).textContent = isRunning ? phase : wasCancelled ? "Cancelled." : "";
    const bar = findElement<HTMLProgressElement>("progress", card);
    if (progress?.total) bar.value = progress.done / progress.total;
    else bar.removeAttribute("value");
  });
  return computed(() => {
    const { result } = run.value;
    return !!result && getResultKey(name, result.settings) !== getResultKey(name, state.settings.value);
  });
}

function renderResultLines(card: HTMLElement, { provenance, description, lines }: TaskResult): void {
  const { guarantee, method, totalVariation } = provenance;
  const rows = [...lines];
  if (totalVariation !== undefined) rows.push(["total variation", `≤ ${totalVariation.toPrecision(2)}`]);
  rows.push(["method", method]);
  findElement(".description", card).textContent = description;
  findElement("dl", card).replaceChildren(
    ...rows.flatMap(([label, text]) => [createElement("dt", {}, label), createElement("dd", {}, text)]),
  );
  findElement(".guarantee", card).replaceChildren(
    createElement("b", {}, guarantee),
    " ",
    GUARANTEES[guarantee],
  );
}

function createResultButtons(task: Task, result: TaskResult, isCurrentModel: boolean): HTMLElement[] {
  const { partitionFunction, plainCount, overlay, marginals } = result;
  const buttons = [];
  if (partitionFunction) buttons.push(createCopyButton("Copy Z", () => partitionFunction));
  if (plainCount && isCurrentModel) buttons.push(createChoiceButton(plainCount, () => void startRun(task)));
  if (overlay && isCurrentModel)
    buttons.push(
      createButton(marginals ? "Show the marginals" : "Show the first sample", () => {
        displayResult(task);
        findElement(".stage").scrollIntoView({ block: "nearest" });
      }),
    );
  return buttons;
}

function mountTaskCard(task: Task): void {
  const card = findElement(`#${task}`);
  card.append(findElement<HTMLTemplateElement>("#outcome").content.cloneNode(true));
  const isStale = mountRunControls(task, card);
  const result = computed(() => state.runs[task].value.result);
  const command = computed(() => formatCommand(task, state.settings.value));
  const isCurrentModel = computed(
    () => !!result.value && getModelKey(result.value.settings) === modelKey.value,
  );

  findElement(".command", card).append(createCopyButton("Copy", () => command.value));
  effect(() => {
    // Lines break between words, not at the hyphens of a flag.
    const words = command.value.split(/ (?=--|[^ ]+:)/);
    findElement("code", card).replaceChildren(
      ...words.flatMap((word) => [" ", createElement("span", {}, word)]).slice(1),
    );
  });
  effect(() => {
    findElement(".result", card).hidden = !result.value;
    if (!result.value) return;
    renderResultLines(card, result.value.value);
    const link = findElement<HTMLAnchorElement>(".download", card);
    offerDownload(link, result.value.value.download, TASKS[task].file);
    link.textContent = `Download ${link.download}`;
  });
  effect(() => {
    const buttons = result.value ? createResultButtons(task, result.value.value, isCurrentModel.value) : [];
    findElement(".result .choices", card).replaceChildren(...buttons);
  });
  effect(() => {
    findElement(".stale", card).textContent = isStale.value
      ? `For earlier settings: ${formatCommand(task, result.value!.settings)}`
      : "";
  });
}

function mountRaceCard(): void {
  const card = findElement("#race");
  const isStale = mountRunControls("race", card);
  effect(() => {
    const result = isStale.value ? undefined : state.runs.race.value.result;
    const speeds = result?.value;
    for (const backend of ["wasm", "js"] as const) {
      const fraction = speeds ? speeds[backend] / Math.max(speeds.wasm, speeds.js) : 0;
      findElement(`.${backend} i`, card).style.width = `${100 * fraction}%`;
      findElement(`.${backend} output`, card).textContent = speeds
        ? `${formatInteger(speeds[backend] / 1e6)} million a second`
        : "";
    }
    findElement(".verdict", card).textContent = speeds
      ? `${getModelInfo(result.settings).title}: WebAssembly ran at ${(speeds.wasm / speeds.js).toFixed(1)} times the speed of TypeScript.`
      : "";
  });
}

export function mountCards(): void {
  (Object.keys(TASKS) as Task[]).forEach(mountTaskCard);
  mountRaceCard();
}
