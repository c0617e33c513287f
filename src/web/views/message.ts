// A problem, with a button for each change of the settings that resolves it.
import { updateSettings } from "../actions.ts";
import type { Choice, Problem } from "../problems.ts";
import { getFile } from "../state.ts";
import { createButton, createElement } from "./dom.ts";

export function createChoiceButton({ label, changes }: Choice, afterChoice?: () => void): HTMLElement {
  return createButton(label, () => {
    updateSettings(changes);
    afterChoice?.();
  });
}

export function renderProblem(container: HTMLElement, problem?: Problem, afterChoice?: () => void): void {
  container.replaceChildren();
  if (!problem) return;
  container.append(createElement("p", {}, problem.message));
  const preview = problem.field === "graph" && getFile("graph")?.preview;
  if (preview) container.append(createElement("pre", { title: "The first rows of the file" }, preview));
  const buttons = problem.choices.map((choice) => createChoiceButton(choice, afterChoice));
  if (buttons.length > 0) container.append(createElement("div", { className: "choices" }, ...buttons));
}
