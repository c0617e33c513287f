// What the user can do to the settings and the player, and the browser history that records it.
import { batch, computed, effect } from "@preact/signals-core";
import { formatFragment, parseFragment, type Address } from "./address.ts";
import { escapeFileName, type Task } from "./command.ts";
import { computeDigest, readPreview } from "./files.ts";
import { describeError } from "./problems.ts";
import {
  createKey,
  DEFAULTS,
  DIGEST_SETTINGS,
  listViews,
  FILE_DEFAULTS,
  getModelKey,
  normaliseSettings,
  parseGeneratorFile,
  type FileSetting,
  type Settings,
} from "./settings.ts";
import { currentFrame, displayedResult, getFile, graphKey, state } from "./state.ts";

/** Browsers throttle a page that rewrites its URL as often as a slider moves. */
const URL_UPDATE_MS = 150;
/** A change to one of these adds an entry to the history. Other changes replace the current entry. */
const NAVIGATION_SETTINGS = ["graph", "digest", "model", "view"];

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const fragment = computed(() => {
  const settings = state.settings.value;
  if (state.isPlaying.value) return formatFragment({ settings });
  const frame = currentFrame.value;
  const pausedAt = frame && !frame.isReplaying ? frame.position : state.start.value.replay;
  return formatFragment({ settings, pausedAt });
});

/** Applies `change` under a new entry of the history. */
function pushHistoryEntry(change: () => void): void {
  const previous = fragment.value;
  history.replaceState(null, "", previous);
  batch(change);
  if (fragment.value !== previous) history.pushState(null, "", fragment.value);
}

export function setPlaying(isPlaying: boolean): void {
  batch(() => {
    state.isPlaying.value = isPlaying;
    if (isPlaying) state.displayedTask.value = undefined;
  });
}

export function stepChain(): void {
  batch(() => {
    state.isPlaying.value = false;
    state.displayedTask.value = undefined;
    state.stepCount.value++;
  });
}

export function restartChain(replay?: Address["pausedAt"]): void {
  batch(() => {
    state.start.value = { index: state.start.value.index + 1, replay };
    state.displayedTask.value = undefined;
  });
}

export function displayResult(task: Task): void {
  batch(() => {
    state.displayedTask.value = task;
    state.highlight.value = undefined;
    state.isPlaying.value = false;
  });
}

function showAddress({ settings, pausedAt }: Address): void {
  batch(() => {
    state.settings.value = settings;
    restartChain(pausedAt);
    setPlaying(!pausedAt && !reducedMotion.matches);
  });
}

export const openLesson = (settings: Settings): void => pushHistoryEntry(() => showAddress({ settings }));

export function updateSettings(changes: Settings): void {
  const previous = state.settings.value;
  // `points:FILE,radius=R` keeps its file when R changes.
  const file = parseGeneratorFile(previous.graph);
  const keepsFile =
    changes.graph === undefined ||
    changes.graph === previous.graph ||
    (file !== undefined && file === parseGeneratorFile(changes.graph));
  // A view that was the only choice does not carry over.
  const view = listViews(previous).length > 1 ? previous.view : DEFAULTS.view;
  const settings = normaliseSettings({ ...previous, view, ...(!keepsFile && FILE_DEFAULTS), ...changes });
  function apply(): void {
    if (displayedResult.value && getModelKey(settings) !== getModelKey(previous))
      setPlaying(!reducedMotion.matches);
    state.settings.value = settings;
    // A replay belongs to the settings of its address.
    if (state.start.value.replay) state.start.value = { index: state.start.value.index };
  }
  if (createKey(settings, NAVIGATION_SETTINGS) === createKey(previous, NAVIGATION_SETTINGS)) batch(apply);
  else pushHistoryEntry(apply);
}

/** The changes that make a file the value of a setting. Reading options survive only for identical content. */
function getFileChanges(name: FileSetting, fileName: string, digest: string): Settings {
  const settings = state.settings.value;
  if (name !== "graph") return { [name]: fileName, [DIGEST_SETTINGS[name]]: digest };
  const generatorFile = parseGeneratorFile(settings.graph);
  const graph =
    generatorFile !== undefined && !getFile("graph")
      ? settings.graph.replace(`:${generatorFile}`, () => `:${fileName}`)
      : fileName;
  if (settings.graph === graph && settings.digest === digest) return {};
  return { ...FILE_DEFAULTS, graph, digest, speed: "3" };
}

async function storeFile(name: FileSetting, content: File): Promise<void> {
  const [digest, preview] = await Promise.all([computeDigest(content), readPreview(content)]);
  const changes = getFileChanges(name, escapeFileName(content.name), digest);
  batch(() => {
    state.files.value = { ...state.files.value, [digest]: { content, preview } };
    // The failure of a URL that named this file, or of an earlier copy that could not be read.
    state.graphProblem.value = undefined;
    for (const run of Object.values(state.runs)) run.value = { ...run.value, problem: undefined } as never;
    if (Object.keys(changes).length > 0) updateSettings(changes);
  });
}

let pendingFiles = Promise.resolve();

/** Resolves when the settings name every file that has been opened so far. */
export const waitForFiles = (): Promise<void> => pendingFiles;

export function openFile(name: FileSetting, content: File): void {
  state.isOpeningFile.value = true;
  const pending = (pendingFiles = pendingFiles
    .then(() => storeFile(name, content))
    .catch((error: Error) => {
      updateSettings({ ...FILE_DEFAULTS, graph: escapeFileName(content.name) });
      const failure = new Error(`${content.name} cannot be read: ${error.message}`);
      state.graphProblem.value = { key: graphKey.value, value: describeError(failure, state.settings.value) };
    })
    .finally(() => (state.isOpeningFile.value = pending !== pendingFiles)));
}

/** Shows the current URL, and from then on keeps the URL and the state equal. */
export function bindHistory(): void {
  const showLocation = (): void => showAddress(parseFragment(location.hash));
  addEventListener("popstate", showLocation);
  showLocation();
  effect(() => {
    const url = fragment.value;
    const timer = setTimeout(() => history.replaceState(null, "", url), URL_UPDATE_MS);
    return () => clearTimeout(timer);
  });
}
