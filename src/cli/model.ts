import { createModel, InputError, readEvidence, type Model } from "../index.ts";
import {
  findForeignOption,
  getDefinition,
  getInputName,
  listChoiceNames,
  pick,
  pickSwitches,
} from "../internal.ts";
import type { ModelFlags, ModelName } from "./flags.ts";
import {
  checkOneSourceOfWeights,
  loadFields,
  loadSiteValues,
  readSharedFile,
  type GraphFlags,
  type LoadedGraph,
} from "./input.ts";

function parsePin(text: string): [string, number] {
  const match = /^(.+)=\s*([+-]?\d+)\s*$/s.exec(text);
  if (!match)
    throw new InputError(
      `--pin must be SITE=VALUE with an integer as its value, got ${JSON.stringify(text)}`,
    );
  return [match[1], Number(match[2])];
}

/** The pins of `--pin` and `--evidence`. */
export async function loadPins({ pin, evidence }: ModelFlags): Promise<[string, number][] | undefined> {
  const pins = pin?.map(parsePin);
  if (evidence === undefined) return pins;
  const observed = await readEvidence(await readSharedFile(evidence), { fileName: getInputName(evidence) });
  return observed.concat(pins ?? []);
}

/** The named model's parameters, read from the flags or from a model. */
export function pickParameters(name: ModelName, source: object): Record<string, number | true> {
  const numbers = getDefinition(name).parameters.map((spec) => [spec.name, Reflect.get(source, spec.name)]);
  return { ...Object.fromEntries(numbers), ...pickSwitches(name, source) };
}

/** Refuses missing flags, and flags of another model, which would be ignored silently. It runs before the graph is read. */
export function checkModelFlags(name: ModelName, flags: ModelFlags): void {
  const foreign = findForeignOption(name, flags);
  if (foreign)
    throw new InputError(`the ${name} model takes no --${foreign.replace(/[A-Z]/g, "-$&").toLowerCase()}`);
  const required = getDefinition(name).parameters.filter((spec) => spec.default === undefined);
  if (required.some((spec) => Reflect.get(flags, spec.name) === undefined))
    throw new InputError(`the ${name} model needs ${required.map((spec) => `--${spec.name}`).join(" and ")}`);
}

/** The model's choices that were given, with the graph's seed if a disorder is drawn from it. */
export function pickChoices(name: ModelName, { graphSeed }: LoadedGraph, flags: ModelFlags): object {
  return { ...(flags.disorder && { graphSeed }), ...pick(flags, listChoiceNames(getDefinition(name))) };
}

export async function buildModel(
  name: ModelName,
  loaded: LoadedGraph,
  flags: ModelFlags & GraphFlags,
): Promise<Model> {
  const { graph } = loaded;
  const pins = await loadPins(flags);
  checkOneSourceOfWeights(loaded, flags.weights);
  const weights =
    flags.weights === undefined ? loaded.weights : await loadSiteValues(flags.weights, name, graph, flags);
  const fields = flags.fields === undefined ? undefined : await loadFields(flags.fields, graph, flags);
  return createModel(name, graph, {
    ...pickParameters(name, flags),
    ...pickChoices(name, loaded, flags),
    fields,
    weights,
    pins,
  });
}

export const modelParameters = (model: Model): Record<string, number | true> =>
  pickParameters(model.kind, model);
