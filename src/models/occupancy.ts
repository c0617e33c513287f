// What the hard-core and matching models share: fugacities, and pins that can be applied by removing sites.
import * as v from "valibot";
import { gather } from "../core/arrays.ts";
import { exp, expm1, log, log1p } from "../core/elementary.ts";
import { InputError } from "../core/errors.ts";
import { formatValue, optionsSchema, parseArgument } from "../core/schema.ts";
import { getBranchingNumber, maxDegree, type Graph } from "../graph/graph.ts";
import { siteCount, type SiteType } from "../graph/sites.ts";
import { subgraph, type Subgraph } from "../graph/subgraph.ts";
import {
  parameterSchema,
  type AnnealingPath,
  type ExclusionRule,
  type ModelDefinition,
  type Reduction,
} from "./definition.ts";
import { FREE, getFugacity, getMaxFugacity, type OccupancyModel } from "./model.ts";
import { resolvePins, resolveSiteValues, siteValuesSchema } from "./site-values.ts";
import { quoteSite, siteName } from "./sites.ts";

/** Far above any real use, and low enough that the product of two fugacities is a finite double. */
export const MAX_FUGACITY = 1e100;

const LAMBDA = {
  name: "lambda",
  description: "fugacity",
  symbol: "λ",
  min: 0,
  max: MAX_FUGACITY,
  default: 1,
};
const fugacitySchema = parameterSchema(LAMBDA);

export const occupancyEntries = {
  /** The fugacity of every site that `weights` does not list. Default 1. */
  lambda: v.optional(fugacitySchema, LAMBDA.default),
  /** Fugacities by site name, or one for every site in order. */
  weights: v.nullish(siteValuesSchema),
  /** Sites pinned to occupied (1) or empty (0). */
  pins: v.nullish(siteValuesSchema),
};
const occupancySchema = optionsSchema(occupancyEntries);

export type OccupancyOptions = v.InferInput<typeof occupancySchema>;

function checkOccupiedPins(model: OccupancyModel, exclusion: ExclusionRule): void {
  const { graph, pins } = model;
  if (!pins) return;
  const quote = (site: number): string => quoteSite(siteName(model, site));
  for (let site = pins.indexOf(1); site >= 0; site = pins.indexOf(1, site + 1)) {
    if (getFugacity(model, site) === 0)
      throw new InputError(`${quote(site)} cannot be pinned to 1: its fugacity is 0`, "INFEASIBLE");
    const other = exclusion.listConflicts(graph, site).find((conflict) => pins[conflict] === 1);
    if (other === undefined) continue;
    const cause = model.siteType === "edge" ? "share a vertex" : "are neighbours";
    throw new InputError(
      `${quote(site)} and ${quote(other)} cannot both be pinned to 1: they ${cause}`,
      "INFEASIBLE",
    );
  }
}

function restrictArrays({ weights, siteType }: OccupancyModel, part: Subgraph): Partial<OccupancyModel> {
  return { weights: weights && gather(weights, siteType === "edge" ? part.edges : part.vertices) };
}

/** Removes the sites that pins or a fugacity of 0 determine, so that no method has to handle them. */
function applyPins(
  model: OccupancyModel,
  listBlockedVertices: (graph: Graph, site: number) => Iterable<number>,
): Reduction<OccupancyModel> | undefined {
  const { graph, pins } = model;
  if (!pins && !(model.weights?.includes(0) ?? model.lambda === 0)) return undefined;
  const occupied: number[] = [];
  const blocked = new Uint8Array(graph.vertexCount);
  pins?.forEach((spin, site) => spin === 1 && occupied.push(site));
  for (const site of occupied) for (const vertex of listBlockedVertices(graph, site)) blocked[vertex] = 1;
  const isFree = (site: number): boolean => (!pins || pins[site] === FREE) && getFugacity(model, site) > 0;
  const part =
    model.siteType === "edge"
      ? subgraph(graph, (vertex) => !blocked[vertex], isFree)
      : subgraph(graph, (vertex) => !blocked[vertex] && isFree(vertex));
  const free = { ...model, ...restrictArrays(model, part), graph: part.graph, pins: null };
  return {
    free: { model: free, vertices: part.vertices, edges: part.edges },
    occupied,
    logWeight: occupied.reduce((sum, site) => sum + log(getFugacity(model, site)), 0),
  };
}

/** In `{ ...model, lambda }`, the sites that `weights` did not list would silently keep the previous lambda. */
function toOptions({ defaultWeight, ...options }: Partial<OccupancyModel>): object {
  if (defaultWeight && options.weights instanceof Float64Array && options.lambda !== defaultWeight.lambda)
    throw new InputError(
      `lambda is ${formatValue(options.lambda)} in a copy of a model whose weights were filled with lambda ${defaultWeight.lambda}: create a new model with both options`,
    );
  return options;
}

function tiltModel(model: OccupancyModel, tilt: number, tiltedSites?: Uint8Array): OccupancyModel {
  const factor = exp(tilt);
  if (tiltedSites) {
    const weights = Float64Array.from(
      tiltedSites,
      (isTilted, site) => getFugacity(model, site) * (isTilted ? factor : 1),
    );
    return { ...model, weights, defaultWeight: undefined };
  }
  const weights = model.weights && model.weights.map((weight) => weight * factor);
  return { ...model, lambda: model.lambda * factor, weights, defaultWeight: undefined };
}

/**
 * From the empty set, with every fugacity multiplied by (exp(position) - 1) / scale. Z has no zero nearer to 0 than
 * about 1 / scale (Shearer; Heilmann and Lieb), so the slope has no singularity near the start.
 */
function getFugacityPath(model: OccupancyModel): AnnealingPath {
  const { weights, lambda } = model;
  const scale = 2 * Math.max(1, maxDegree(model.graph)) * getMaxFugacity(model);
  return {
    name: "lambda 0",
    initialLogZ: 0,
    initialSlope: (weights?.reduce((a, b) => a + b) ?? lambda * siteCount(model)) / scale,
    initialMean: 0,
    length: log1p(scale),
    getPoint: (position) => ({
      tilt: log(expm1(position) / scale),
      gain: 1 + 1 / expm1(position),
      origin: 0,
    }),
  };
}

/**
 * From the subsets of a feasible set S, where Z is the product over S of 1 + fugacity. The position multiplies the
 * fugacities of all other sites.
 */
function getGroundStatePath(
  model: OccupancyModel,
  groundState: Uint8Array,
  exclusion: ExclusionRule,
): AnnealingPath {
  let [initialLogZ, initialSlope, initialMean] = [0, 0, 0];
  groundState.forEach((isInGround, site) => {
    const fugacity = getFugacity(model, site);
    if (isInGround) {
      initialLogZ += log1p(fugacity);
      initialMean += fugacity / (1 + fugacity);
    } else {
      // The fugacity times the probability that the site is unblocked.
      initialSlope += exclusion
        .listConflicts(model.graph, site)
        .reduce((weight, other) => weight / (1 + groundState[other] * getFugacity(model, other)), fugacity);
    }
  });
  return {
    name: "a ground state",
    initialLogZ,
    initialSlope,
    initialMean,
    length: 1,
    tiltedSites: groundState.map((isInGround) => 1 - isInGround),
    getPoint: (position) => ({ tilt: log(position), gain: 1 / position, origin: 0 }),
  };
}

export interface OccupancySpec {
  name: OccupancyModel["kind"];
  title: string;
  siteType: SiteType;
  statisticName: string;
  marginalEvent: string;
  exclusion: ExclusionRule;
  /** The vertices that leave the graph when `site` is pinned to 1. */
  listBlockedVertices(graph: Graph, site: number): Iterable<number>;
}

export function defineOccupancyModel({
  listBlockedVertices,
  ...spec
}: OccupancySpec): ModelDefinition<OccupancyModel> {
  const { name: kind, siteType } = spec;
  function createModel(graph: Graph, options: unknown): OccupancyModel {
    const { lambda, ...values } = parseArgument("options", occupancySchema, options);
    const sites = { siteType, graph };
    const weights = values.weights
      ? resolveSiteValues(sites, "weight", values.weights, fugacitySchema)
      : null;
    let defaultCount = 0;
    for (let site = 0; weights && site < weights.length; site++) {
      if (!Number.isNaN(weights[site])) continue;
      weights[site] = lambda;
      defaultCount++;
    }
    const pins = resolvePins(sites, values.pins, 2);
    const model = { kind, siteType, marginalType: siteType, graph, lambda, weights, pins };
    checkOccupiedPins(model, spec.exclusion);
    return defaultCount
      ? { ...model, defaultWeight: Object.freeze({ siteCount: defaultCount, lambda }) }
      : model;
  }
  return {
    ...spec,
    marginalType: siteType,
    weightType: siteType,
    extraChains: ["bounding"],
    parameters: [LAMBDA],
    controlParameter: LAMBDA.name,
    createModel,
    toOptions,
    getCapabilities: () => ["exclusion"],
    describeWeights: ({ weights, perfect }) => ({
      formula: `${weights ? `product of the fugacities of the ${spec.statisticName}` : `lambda^(${spec.statisticName})`}, over the ${perfect ? "perfect " : ""}${spec.exclusion.configurationName}`,
      weightSource: weights ? "a fugacity for each site" : "uniform",
    }),
    getObservables: (model) => ({
      scaled: { density: { source: "mean", factor: 1 / (siteCount(model) || 1) } },
      jumpSize: 1,
      spinType: "occupancy",
    }),
    computeStatistic: (_, spins) => spins.reduce((sum, spin) => sum + spin, 0),
    tiltModel,
    getTemperingRange: (model) => ({
      easyTilt: Math.min(-0.1, -log(getMaxFugacity(model) * (1 + getBranchingNumber(model.graph)))),
      getMaxStep: () => 1.5,
    }),
    getAnnealingPaths: (model) => [getFugacityPath(model)],
    getGroundStatePath: (model, groundState) => getGroundStatePath(model, groundState, spec.exclusion),
    getStateCount: () => 2,
    applyPins: (model) => applyPins(model, listBlockedVertices),
    restrictArrays,
  };
}
