// The controls of the model and the generator, built from the library's registries.
import { computed, effect } from "@preact/signals-core";
import { updateSettings } from "../actions.ts";
import {
  capitalise,
  GENERATORS,
  getLabel,
  getLiveParameter,
  getModelInfo,
  listViews,
  MODELS,
  parseGeneratorName,
} from "../settings.ts";
import { currentFrame, state } from "../state.ts";
import { createElement, findElement } from "./dom.ts";
import { bindField, createFieldRow, createNumberField, createSelect, type Field } from "./fields.ts";

/** Converts between a parameter's value and the slider's position, from 0 to 1. */
interface Scale {
  toPosition(value: number): number;
  toValue(position: number): number;
}

const LINEAR_SCALE: Scale = { toPosition: (value) => value / 3, toValue: (position) => 3 * position };
const LOG_SCALE: Scale = {
  toPosition: (value) => Math.log(value / 0.05) / Math.log(1000),
  toValue: (position) => 0.05 * 1000 ** position,
};

const VIEW_TITLES: Record<string, string> = {
  glauber: "Glauber dynamics",
  bounds: "Coupling from the past",
  "swendsen-wang": "Swendsen–Wang clusters",
  polymers: "Polymers",
  samples: "Independent samples",
};

/** Examples that are small enough to draw. A generator that is not here is offered with the library's example. */
const GENERATOR_EXAMPLES: Record<string, [title: string, spec: string]> = {
  torus: ["Square lattice, periodic", "torus:96x96"],
  grid: ["Square lattice, open", "grid:10x10"],
  gnp: ["Random G(n, d/n)", "gnp:n=300,d=3"],
  regular: ["Random regular", "regular:n=300,d=3"],
  powerlaw: ["Power-law degrees", "powerlaw:n=500,min=2,exponent=2.8"],
  bipartite: ["Random bipartite regular", "bipartite:n=150,d=3"],
  geometric: ["Random geometric", "geometric:n=300,d=6"],
  planted: ["G(n, d/n) with a hub", "planted:n=300,d=3,degree=50"],
  triangular: ["Triangular lattice, periodic", "triangular:12x12"],
  honeycomb: ["Honeycomb lattice, periodic", "honeycomb:8x8"],
  cycle: ["Cycle", "cycle:n=30"],
  complete: ["Complete graph", "complete:n=10"],
  degrees: ["Degrees from a file", "degrees:FILE"],
  points: ["Points from a file", "points:FILE,radius=0.1"],
};

const modelInfo = computed(() => getModelInfo(state.settings.value));

function mountModelFields(): void {
  effect(() => {
    const { parameters, controlParameter, switches = [], choices = [] } = modelInfo.value;
    // The control parameter comes last, directly above its slider.
    const others = parameters.map(({ name }) => name).filter((name) => name !== controlParameter);
    const fields = [...others, controlParameter].map(createNumberField);
    const boxes = switches.map(({ name }) =>
      createElement("input", { name, type: "checkbox", value: "yes" }),
    );
    findElement("#parameters").replaceChildren(...fields.map(createFieldRow));
    const menus = choices.map(({ name, values, description }) =>
      Object.assign(createSelect(name, ["", ...values], "default"), { ariaDescription: description }),
    );
    findElement("#options").replaceChildren(
      ...menus.map(createFieldRow),
      ...switches.map(({ description }, i) =>
        createElement("label", { className: "switch" }, boxes[i], capitalise(description)),
      ),
    );
    const disposers = [...fields, ...menus, ...boxes].map(bindField);
    return () => disposers.forEach((dispose) => dispose());
  });
}

function mountViewMenu(): void {
  const menu = findElement<HTMLSelectElement>("#view");
  const views = computed(() => listViews(state.settings.value).join());
  effect(() => {
    menu.replaceChildren(
      ...views.value.split(",").map((value) => createElement("option", { value }, VIEW_TITLES[value])),
    );
    return bindField(menu);
  });
}

function mountSlider(): void {
  const slider = findElement<HTMLInputElement>("#slider");
  const parameter = computed(() => modelInfo.value.controlParameter);
  const scale = computed(() => (parameter.value === "lambda" ? LOG_SCALE : LINEAR_SCALE));
  const getSliderValue = (): string =>
    String(Number(scale.value.toValue(slider.valueAsNumber).toPrecision(3)));
  slider.oninput = () => updateSettings({ [parameter.value]: getSliderValue() });
  effect(() => {
    const settings = state.settings.value;
    const value = settings[parameter.value];
    // While it is being moved, rounding must not pull it back.
    if (getSliderValue() !== value)
      slider.valueAsNumber = Math.max(0, scale.value.toPosition(Number(value))) || 0;
    slider.parentElement!.hidden = !getLiveParameter(settings);
    slider.ariaLabel = getLabel(parameter.value, settings) ?? "";
    slider.ariaValueText = value;
  });

  const threshold = computed(() => currentFrame.value?.mark.value);
  const meaning = computed(() => currentFrame.value?.mark.meaning ?? "");
  effect(() => {
    const position = scale.value.toPosition(threshold.value ?? NaN);
    const mark = findElement("#mark");
    mark.hidden = !(position >= 0 && position <= 1);
    mark.style.setProperty("--position", String(position));
    mark.textContent = threshold.value?.toPrecision(3) ?? "";
    findElement("#threshold").textContent =
      threshold.value === undefined ? meaning.value : `${mark.textContent} is ${meaning.value}.`;
  });
}

function mountGeneratorMenu(): void {
  const menu = findElement<HTMLSelectElement>("#generator");
  const options = GENERATORS.map(({ name, example }) => {
    const [title, value] = GENERATOR_EXAMPLES[name] ?? [name, example];
    return createElement("option", { value }, title);
  });
  menu.prepend(...options);
  menu.onchange = () => updateSettings({ graph: menu.value });
  effect(() => {
    const name = parseGeneratorName(state.settings.value.graph);
    menu.value = options.find(({ value }) => parseGeneratorName(value) === name)?.value ?? "";
  });
}

export function mountForm(): void {
  findElement("#models").append(
    ...MODELS.map(({ name, title }) =>
      createElement(
        "label",
        {},
        createElement("input", { type: "radio", name: "model", value: name }),
        title,
      ),
    ),
  );
  document.querySelectorAll<Field>("input[name], select[name]:not(#view)").forEach(bindField);
  findElement("#reseed").onclick = () => updateSettings({ seed: String(Math.floor(1e6 * Math.random())) });
  mountModelFields();
  mountViewMenu();
  mountSlider();
  mountGeneratorMenu();
}
