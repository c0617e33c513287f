// Binds a form field to the setting of its name.
import { computed, effect } from "@preact/signals-core";
import { updateSettings } from "../actions.ts";
import { getLabel } from "../settings.ts";
import { getRunProblem, liveProblem, state, type RunName } from "../state.ts";
import { createElement } from "./dom.ts";

export type Field = HTMLInputElement | HTMLSelectElement;

const problems = computed(() => [
  liveProblem.value,
  ...(Object.keys(state.runs) as RunName[]).map(getRunProblem),
]);

// Pressing a button blurs a text field, whose change could move the button before it is released. The change is
// therefore deferred until the release, which still precedes the click.
let isButtonPressed = false;
let deferredChange: (() => void) | undefined;

function handleRelease(): void {
  isButtonPressed = false;
  deferredChange?.();
  deferredChange = undefined;
}

addEventListener(
  "mousedown",
  ({ target, button }) => {
    const control = (target as Element).closest("button, a, summary, select, input, label");
    isButtonPressed =
      button === 0 && !!control?.matches("button, a, summary, .segments label, .switch, [type=checkbox]");
  },
  true,
);
for (const type of ["mouseup", "dragend"]) addEventListener(type, handleRelease, true);

/** Returns a function that removes the binding. */
export function bindField(field: Field): () => void {
  const value = computed(() => state.settings.value[field.name]);
  field.onchange = () => {
    const isCleared = field.type === "checkbox" && !(field as HTMLInputElement).checked;
    const changes = { [field.name]: isCleared ? "" : field.value };
    if (isButtonPressed) deferredChange = () => updateSettings(changes);
    else updateSettings(changes);
  };
  // Only a change of this setting writes to the field, so that other changes do not erase what is being typed.
  const disposeValue = effect(() => {
    if (["radio", "checkbox"].includes(field.type))
      (field as HTMLInputElement).checked = field.value === value.value;
    else field.value = value.value;
  });
  const disposeMark = effect(() => {
    const problem = problems.value.find((candidate) => candidate?.field === field.name);
    field.ariaInvalid = String(!!problem);
    field.title = problem?.message ?? "";
  });
  return () => {
    disposeValue();
    disposeMark();
  };
}

/** A menu. The choice "" has the text `defaultText`. */
export const createSelect = (name: string, choices: readonly string[], defaultText: string): Field =>
  createElement(
    "select",
    { name },
    ...choices.map((value) => createElement("option", { value }, value || defaultText)),
  );

/** It is a text field, since a browser's number field drops the comma of `1,5`. */
export const createNumberField = (name: string): Field =>
  createElement("input", { name, className: "number", autocomplete: "off" });

export const createFieldRow = (field: Field): HTMLElement =>
  createElement(
    "label",
    { className: "row" },
    createElement("span", {}, getLabel(field.name, state.settings.peek())!),
    field,
  );
