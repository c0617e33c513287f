// From the user's options, and the terms that the graph's file gave, to an IsingModel.
import * as v from "valibot";
import { InputError } from "../../core/errors.ts";
import { memoise } from "../../core/memo.ts";
import {
  choiceSchema,
  formatValue,
  numberSchema,
  optionsSchema,
  parseArgument,
  seedSchema,
  stringSchema,
} from "../../core/schema.ts";
import type { CoupledGraph } from "../../graph/couplings.ts";
import type { Graph } from "../../graph/graph.ts";
import type { Sites } from "../../graph/sites.ts";
import { parameterSchema } from "../definition.ts";
import { resolvePins, resolveSiteValues, siteValuesSchema, type SiteValueList } from "../site-values.ts";
import { DISORDER_TYPES, drawWeights } from "./disorder.ts";
import { SPIN_TYPES, type IsingModel } from "./model.ts";

/** Far above any real use, and low enough that every sum of squares of products is a finite double. */
const MAX_VALUE = 1e15;
const RANGE = { min: -MAX_VALUE, max: MAX_VALUE };

export const BETA = {
  name: "beta",
  description: "inverse temperature",
  symbol: "β",
  min: 0,
  max: MAX_VALUE,
  default: 1,
};
export const COUPLING = {
  name: "coupling",
  description: "factor on the edge weights",
  symbol: "J",
  ...RANGE,
  default: 1,
};
export const FIELD = { name: "field", description: "external field", symbol: "h", ...RANGE, default: 0 };

const valueSchema = numberSchema(-MAX_VALUE, MAX_VALUE);

const isingSchema = optionsSchema({
  /** The inverse temperature. Default 1. */
  beta: v.optional(parameterSchema(BETA), BETA.default),
  /** J_uv is this times the edge's weight. Default 1. */
  coupling: v.optional(parameterSchema(COUPLING), COUPLING.default),
  /** The field at every vertex that `fields` does not list. Default 0. */
  field: v.optional(parameterSchema(FIELD), FIELD.default),
  /** Weights by edge; an edge that is not listed has 1. Default: those of the graph's file. With null, all are 1. */
  weights: v.nullish(siteValuesSchema),
  /** Fields by vertex name, or one for every vertex in order. */
  fields: v.nullish(siteValuesSchema),
  /** The values of a spin: 1 and -1 (the default), or 1 and 0. */
  spins: v.optional(choiceSchema(SPIN_TYPES)),
  /** A constant term of the energy. */
  offset: v.optional(valueSchema),
  /** Draws the weights from `graphSeed`: 1 or -1, or standard normal. */
  disorder: v.optional(choiceSchema(DISORDER_TYPES)),
  graphSeed: seedSchema,
  /** What reports name as the source of `weights`. */
  weightSource: v.optional(stringSchema),
  /** Vertices pinned to state 1 or 0. In pairs or an object, -1 also means state 0. */
  pins: v.nullish(siteValuesSchema),
});

export type IsingOptions = v.InferInput<typeof isingSchema>;
type ParsedOptions = v.InferOutput<typeof isingSchema>;

/** The model holds the file's terms itself, so that a copy of it is not given them twice. */
const removeFileTerms = memoise((graph: CoupledGraph): Graph => {
  const { couplings, unusedColumns, ...plain } = graph;
  return couplings || unusedColumns ? Object.freeze(plain) : graph;
});

/** The value of each site, and whether some were not listed and so have `defaultValue`. */
function fillSiteValues(
  sites: Sites,
  noun: string,
  list: SiteValueList,
  defaultValue: number,
): [Float64Array, boolean] {
  const values = resolveSiteValues(sites, noun, list, valueSchema);
  return values.includes(NaN)
    ? [values.map((value) => (Number.isNaN(value) ? defaultValue : value)), true]
    : [values, false];
}

function resolveWeights(
  { couplings, unusedColumns }: CoupledGraph,
  graph: Graph,
  { weights, weightSource, disorder, graphSeed }: ParsedOptions,
): Pick<IsingModel, "weights" | "weightSource"> {
  const fileWeights = weights === null ? undefined : couplings?.weights;
  const sources = { weights, disorder, "the graph file": fileWeights };
  const given = Object.entries(sources).flatMap(([name, source]) => (source ? [name] : []));
  if (given.length > 1)
    throw new InputError(`the edge weights must have one source, got ${given.join(" and ")}`);
  const resolve = (list: SiteValueList): Float64Array =>
    fillSiteValues({ siteType: "edge", graph }, "weight", list, 1)[0];
  if (weights) return { weights: resolve(weights), weightSource: weightSource ?? "the given edge weights" };
  if (fileWeights)
    return { weights: resolve(fileWeights.slice()), weightSource: `${couplings!.source} of the graph file` };
  if (disorder) {
    if (graphSeed === undefined) throw new InputError(`disorder ${disorder} requires graphSeed`);
    return {
      weights: drawWeights(disorder, graph.edgeCount, graphSeed),
      weightSource: `${disorder} disorder from the graph seed ${graphSeed}`,
    };
  }
  if (weights === undefined && !couplings && unusedColumns)
    throw new InputError(
      `the graph's file has the unused columns ${unusedColumns.join(", ")}: read it with { couplings: true }, or pass weights: null`,
    );
  return { weights: null, weightSource: "weight 1 on every edge" };
}

/** A binary quadratic model fixes the fields, the offset and the values of a spin. */
function addFileEnergy({ couplings }: CoupledGraph, options: ParsedOptions): ParsedOptions {
  const energy = couplings?.energy;
  if (!energy) return options;
  const { field, fields, offset, spins = energy.spins } = options;
  const conflicts = {
    field: field !== 0,
    fields,
    offset: offset !== undefined,
    spins: spins !== energy.spins,
  };
  const [name] = Object.entries(conflicts).find(([, isGiven]) => isGiven) ?? [];
  if (name)
    throw new InputError(
      `${name} cannot be set: the file is a binary quadratic model, with its own linear terms, offset and variable type`,
    );
  return {
    ...options,
    spins,
    fields: energy.fields.slice(),
    offset: parseArgument("offset", valueSchema, energy.offset),
  };
}

export function createIsingModel(fileGraph: CoupledGraph, argument: unknown): IsingModel {
  const options = addFileEnergy(fileGraph, parseArgument("options", isingSchema, argument));
  const { beta, coupling, field, spins = "plus-minus", offset = 0 } = options;
  const graph = removeFileTerms(fileGraph);
  const sites = { siteType: "vertex", graph } as const;
  const [fields, hasDefaults] = options.fields
    ? fillSiteValues(sites, "field", options.fields, field)
    : [null];
  const pins =
    Array.isArray(options.pins) && spins === "plus-minus"
      ? (options.pins.map((pin) =>
          typeof pin === "object" && pin[1] === -1 ? [pin[0], 0] : pin,
        ) as SiteValueList)
      : options.pins;
  return {
    kind: "ising",
    ...sites,
    marginalType: "vertex",
    beta,
    coupling,
    ...resolveWeights(fileGraph, graph, options),
    field,
    fields,
    spins,
    offset,
    pins: resolvePins(sites, pins, 2),
    ...(hasDefaults && { defaultField: field }),
  };
}

/** In `{ ...model, field }`, the vertices that `fields` did not list would silently keep the previous field. */
export function toOptions({ defaultField, ...options }: Partial<IsingModel>): object {
  if (defaultField !== undefined && options.fields instanceof Float64Array && options.field !== defaultField)
    throw new InputError(
      `field is ${formatValue(options.field)} in a copy of a model whose fields were filled with ${defaultField}: create a new model with both options`,
    );
  return options;
}
