// The user's settings: their names, labels and defaults. A setting that the command also takes has its flag's name.
import { listGenerators, listModels, type ModelInfo } from "spinlane";

export const MODELS = listModels();
export const GENERATORS = listGenerators();

/** Every setting is text, as in the URL and the form. An empty optional setting selects the library's default. */
export type Settings = Record<string, string>;

/** The labels of the options that say how a file is read. They belong to one file's content. */
export const READING_LABELS: Record<string, string> = {
  format: "Format or layout",
  header: "Header row",
  separator: "Separator",
  comments: "Rows with # are comments",
  decimal: "Decimal mark",
  "source-column": "Source column",
  "target-column": "Target column",
  "group-by": "Group by column",
  "names-from": "Names from",
  index: "Graph index",
  vertices: "Vertex list",
};

/** Each setting that names a file, with the setting that holds the digest of its content. */
export const DIGEST_SETTINGS = { graph: "digest", vertices: "vertices-digest" } as const;

export type FileSetting = keyof typeof DIGEST_SETTINGS;

/** The settings that a change of graph resets. */
export const FILE_DEFAULTS: Settings = Object.fromEntries(
  [...Object.keys(READING_LABELS), ...Object.values(DIGEST_SETTINGS)].map((name) => [name, ""]),
);

/** The boolean options of all models. Their settings are "yes" or empty. */
export const MODEL_SWITCHES = MODELS.flatMap(({ switches = [] }) => switches.map(({ name }) => name));

const MODEL_CHOICES = MODELS.flatMap(({ choices = [] }) => choices.map(({ name }) => name));

export const DEFAULTS: Settings = {
  /** A generator, or the name of a file. */
  graph: "torus:96x96",
  ...FILE_DEFAULTS,
  model: "hardcore",
  ...Object.fromEntries(
    MODELS.flatMap(({ parameters }) => parameters).map((spec) => [
      spec.name,
      String(spec.default ?? spec.min),
    ]),
  ),
  ...Object.fromEntries([...MODEL_SWITCHES, ...MODEL_CHOICES].map((name) => [name, ""])),
  lambda: "3",
  q: "3",
  beta: "1",
  view: "glauber",
  /** Sweeps a second. */
  speed: "120",
  seed: "1",
  samples: "100",
  error: "",
  epsilon: "",
  budget: "",
};

const LABELS: Record<string, string> = {
  ...READING_LABELS,
  graph: "Graph",
  seed: "Seed",
  samples: "Samples",
  error: "Error",
  epsilon: "Half-width",
  budget: "Budget",
};

const VIEWS_BY_CHAIN = { bounding: ["bounds"], "swendsen-wang": ["swendsen-wang", "polymers"] };

export const capitalise = (text: string): string => text[0].toUpperCase() + text.slice(1);

/** The selected model, or the default one if the setting names none. */
export const getModelInfo = ({ model }: Settings): ModelInfo =>
  MODELS.find(({ name }) => name === model) ?? MODELS[0];

/** The label of a setting's field; undefined if the page has no such field for the selected model. */
export function getLabel(name: string, settings: Settings): string | undefined {
  const spec = getModelInfo(settings).parameters.find((parameter) => parameter.name === name);
  if (spec) return `${capitalise(spec.description)} ${spec.symbol}`;
  if (MODEL_CHOICES.includes(name)) return capitalise(name);
  return Object.hasOwn(LABELS, name) ? LABELS[name] : undefined;
}

/** The ways in which the selected model can be animated and drawn. */
export function listViews(settings: Settings): string[] {
  // No single-site update changes a perfect matching.
  if (settings.perfect && listModelSettings(settings).includes("perfect")) return ["samples"];
  const { extraChains = [] } = getModelInfo(settings);
  return ["glauber", ...extraChains.flatMap((chain) => VIEWS_BY_CHAIN[chain]), "samples"];
}

/** The settings that fix the model on a given graph. */
export function listModelSettings(settings: Settings): string[] {
  const { parameters, switches = [], choices = [] } = getModelInfo(settings);
  return [...parameters, ...switches, ...choices].map(({ name }) => name);
}

/** A text that is equal for two settings if and only if they agree on `names`. */
export const createKey = (settings: Settings, names: string[]): string =>
  JSON.stringify(names.map((name) => settings[name]));

/** It depends on the model only if that takes its couplings from the file. */
export const getGraphKey = (settings: Settings): string =>
  createKey(settings, ["graph", ...Object.keys(FILE_DEFAULTS), "seed"]) +
  Boolean(settings.digest && getModelInfo(settings).hasCouplings);

export const getModelKey = (settings: Settings): string =>
  getGraphKey(settings) + createKey(settings, ["model", ...listModelSettings(settings)]);

/** The parameter that may change while a chain runs. An integer one may not. */
export function getLiveParameter(settings: Settings): string | undefined {
  const { controlParameter, parameters } = getModelInfo(settings);
  return parameters.find(({ name, integer }) => name === controlParameter && !integer)?.name;
}

/** The settings that a view reads, beyond the model's. */
export const listViewSettings = ({ view }: Settings): string[] =>
  view === "samples" ? ["view", "budget"] : ["view"];

/** Of the live parameter it holds only the sign, since the two signs may run on different kernels. */
export function getChainKey(settings: Settings): string {
  const name = getLiveParameter(settings);
  const sign = name && { [name]: Number(settings[name]) < 0 ? "-" : "+" };
  return getModelKey({ ...settings, ...sign }) + createKey(settings, listViewSettings(settings));
}

export const parseOptionalNumber = (text: string): number | undefined =>
  text.trim() ? Number(text) : undefined;

export const parseGeneratorName = (spec: string): string | undefined =>
  /^\s*([a-z]+)\s*:/i.exec(spec)?.[1].toLowerCase();

/** The FILE of a generator such as `degrees:FILE`. */
export function parseGeneratorFile(spec: string): string | undefined {
  const generator = GENERATORS.find(({ name }) => name === parseGeneratorName(spec));
  return generator?.example.includes(":FILE") ? /:(.*?)(,\s*\w+\s*=[^,]*)*$/s.exec(spec)![1] : undefined;
}

/** Replaces choices that the page does not offer. */
export function normaliseSettings(settings: Settings): Settings {
  const model = getModelInfo(settings).name;
  const views = listViews(settings);
  const view = views.includes(settings.view) ? settings.view : views[0];
  return { ...settings, model, view, speed: Number(settings.speed) > 0 ? settings.speed : DEFAULTS.speed };
}
