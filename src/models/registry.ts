import { InputError } from "../core/errors.ts";
import { memoise } from "../core/memo.ts";
import { checkArity, createArgumentError, parseArgument, stringSchema } from "../core/schema.ts";
import type { Graph } from "../graph/graph.ts";
import { checkGraph } from "../graph/schema.ts";
import { colouringDefinition } from "./colouring/index.ts";
import type { Capability, ModelDefinition, ModelInfo, ParameterSpec } from "./definition.ts";
import type { Factors } from "./factors.ts";
import { hardcoreDefinition } from "./hardcore/index.ts";
import { isingDefinition } from "./ising/index.ts";
import type { IsingModel } from "./ising/model.ts";
import { matchingDefinition } from "./matching/index.ts";
import type { BaseModel, Model, OccupancyModel, PerfectMatchingModel, PottsModel } from "./model.ts";
import { mrfDefinition } from "./mrf/index.ts";
import { pottsDefinition } from "./potts/index.ts";

const definitions: ModelDefinition<BaseModel>[] = [
  hardcoreDefinition,
  matchingDefinition,
  pottsDefinition,
  isingDefinition,
  colouringDefinition,
  mrfDefinition,
];

/** Adds a type of model on the calling thread, until the result is disposed. Worker threads do not see it. */
export function registerModel<M extends BaseModel>(definition: ModelDefinition<M>): Disposable {
  if (definitions.some(({ name }) => name === definition.name))
    throw createArgumentError("name", "a name that is not registered", definition.name);
  definitions.push(definition);
  return { [Symbol.dispose]: () => void definitions.splice(definitions.indexOf(definition), 1) };
}

export const listDefinitions = (): readonly ModelDefinition[] => definitions as unknown as ModelDefinition[];

/** The definition of a model, or of a model's name. */
export function getDefinition(name: string): ModelDefinition;
export function getDefinition<M extends BaseModel>(model: M): ModelDefinition<M>;
export function getDefinition(model: BaseModel | string): unknown {
  const kind = typeof model === "string" ? model : model.kind;
  const definition = definitions.find(({ name }) => name === kind);
  if (definition) return definition;
  throw createArgumentError("model", `one of ${definitions.map(({ name }) => name).join(", ")}`, kind);
}

export const listParameters = (): ParameterSpec[] => definitions.flatMap(({ parameters }) => parameters);

export const findParameter = (name: string): ParameterSpec | undefined =>
  listParameters().find((spec) => spec.name === name);

export const listSwitchNames = (): string[] =>
  definitions.flatMap(({ switches = [] }) => switches.map(({ name }) => name));

/** The switches of the named model that are true in `source`, which may be a model, options or flags. */
export function pickSwitches(name: string, source: object): Record<string, true> {
  const enabled = (getDefinition(name).switches ?? []).filter((spec) => Reflect.get(source, spec.name));
  return Object.fromEntries(enabled.map((spec) => [spec.name, true]));
}

/** The options that are neither parameters, switches nor arrays: words to choose from, and the seed of a disorder. */
export function listChoiceNames({ choices = [], hasCouplings }: ModelInfo): string[] {
  return [...choices.map(({ name }) => name), ...(hasCouplings ? ["graphSeed"] : [])];
}

/** The first option that is set in `options` and belongs to other models only, so that the named one would ignore it. */
export function findForeignOption(name: string, options: object): string | undefined {
  const listOptions = ({
    name: model,
    hasCouplings,
    parameters,
    switches = [],
    weightType,
  }: ModelDefinition): string[] => [
    ...[...parameters, ...switches].map((spec) => spec.name),
    ...(weightType ? ["weights"] : []),
    ...listChoiceNames(getDefinition(model)),
    ...(hasCouplings ? ["fields"] : []),
  ];
  const own = listOptions(getDefinition(name));
  return listDefinitions()
    .flatMap(listOptions)
    .find((option) => !own.includes(option) && Reflect.get(options, option) !== undefined);
}

export const isOccupancyModel = (model: BaseModel): model is OccupancyModel =>
  getDefinition(model).exclusion !== undefined;

/** The fields that a capability promises. */
interface CapableModels {
  exclusion: OccupancyModel;
  matching: OccupancyModel;
  "perfect-matching": PerfectMatchingModel;
  ferromagnetic: PottsModel;
  "binary-spins": IsingModel;
}

export function hasCapability<C extends keyof CapableModels>(
  model: BaseModel,
  capability: C,
): model is CapableModels[C];
export function hasCapability(model: BaseModel, capability: Capability): boolean;
export function hasCapability(model: BaseModel, capability: Capability): boolean {
  return getDefinition(model).getCapabilities(model).includes(capability);
}

/** Whether the model runs on the kernels for general factors, and not on those of a capability. */
export const usesFactors = (model: BaseModel): boolean =>
  !isOccupancyModel(model) && !hasCapability(model, "ferromagnetic");

/** The factors of a model for which `usesFactors` holds. They are shared: do not change them. */
export const getFactors: (model: BaseModel) => Factors = memoise((model: BaseModel) =>
  getDefinition(model).getFactors!(model),
);

/** Frozen models with no array of their own, which cannot have changed since they were validated. */
const immutableModels = new WeakSet<object>();

/** A validated, frozen model of the named type. */
export function createModel(name: string, graph: Graph, ...rest: [options?: object]): Model {
  const [options] = checkArity(rest, 1);
  const model = getDefinition(parseArgument("name", stringSchema, name)).createModel(
    checkGraph(graph),
    options,
  );
  if (Object.values(model).every((value) => value === graph || Object.isFrozen(value)))
    immutableModels.add(model);
  return Object.freeze(model);
}

/** Checks in O(1) the fields that determine a model's sites, for a function that reads no others. */
export function checkModelSites(argument: unknown): Model {
  const model = (argument ?? {}) as Model;
  if (typeof model.kind !== "string")
    throw createArgumentError("model", "a model such as hardcore(graph)", argument);
  const definition = getDefinition(model.kind);
  for (const field of ["siteType", "marginalType"] as const)
    if (model[field] !== definition[field])
      throw createArgumentError(`${field} of a ${model.kind} model`, `"${definition[field]}"`, model[field]);
  checkGraph(model.graph);
  return model;
}

/**
 * Validates the model argument of a public function, which may be a modified copy such as `{ ...model, beta }`.
 * The result shares only its graph with the argument, so later mutation has no effect.
 */
export function parseModel(model: unknown): Model {
  if (immutableModels.has(model as object)) return model as Model;
  const { kind, graph, ...fields } = checkModelSites(model);
  const options = { ...fields, siteType: undefined, marginalType: undefined };
  return createModel(kind, graph, getDefinition(kind).toOptions?.(options) ?? options);
}

/** `parseModel`, for a function that is about single-site updates. Those cannot change a perfect matching. */
export function parseSingleSiteModel(argument: unknown): Model {
  const model = parseModel(argument);
  if (!hasCapability(model, "perfect-matching")) return model;
  throw new InputError("the option perfect is for the tasks sample, estimate and count only");
}

/** `parseModel`, for an analysis that rests on theorems about exclusion or about the ferromagnetic Potts model. */
export function parseAnalysableModel(argument: unknown): OccupancyModel | PottsModel {
  const model = parseSingleSiteModel(argument);
  if (isOccupancyModel(model) || hasCapability(model, "ferromagnetic")) return model;
  throw createArgumentError("model", "a hard-core, matching or ferromagnetic Potts model", model.kind);
}

/** `parseModel`, for a function that is defined only for the hard-core and matching models. */
export function parseOccupancyModel(argument: unknown): OccupancyModel {
  const model = parseSingleSiteModel(argument);
  if (isOccupancyModel(model)) return model;
  throw createArgumentError("model", "a hard-core or matching model", model.kind);
}
