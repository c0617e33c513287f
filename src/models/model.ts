// Models are immutable plain data, so that they can be sent to workers. Their behaviour is in their ModelDefinition.
import { siteCount, type Sites, type SiteType } from "../graph/sites.ts";
import type { IsingModel } from "./ising/model.ts";
import type { ColouringModel } from "./colouring/index.ts";
import type { MrfModel } from "./mrf/index.ts";

/** The entry of `pins` for a site that is not pinned. */
export const FREE = -1;

/** The fields that every model has. */
export interface BaseModel extends Sites {
  /** The name of its definition in the registry. */
  readonly kind: string;
  /** Whether `marginals` has an entry for each vertex or for each edge. */
  readonly marginalType: SiteType;
  /** The spin that each site is pinned to, or FREE; null if no site is pinned. */
  readonly pins: Int16Array | null;
}

/** Each site is occupied (1) or empty (0). A feasible configuration weighs the product of its occupied sites' fugacities. */
export interface OccupancyModel extends BaseModel {
  /** `hardcore`: independent sets, on the vertices. `matching`: matchings, on the edges. */
  readonly kind: "hardcore" | "matching";
  readonly lambda: number;
  /** The fugacity of every site, or null if all have `lambda`. */
  readonly weights: Float64Array | null;
  /** If the user's weights left some sites out: how many, and the fugacity that they were given. */
  readonly defaultWeight?: { readonly siteCount: number; readonly lambda: number };
  /** Present if only the matchings that cover every vertex have weight. */
  readonly perfect?: true;
}

/** A matching model with the option `perfect`. It may have no configuration. */
export interface PerfectMatchingModel extends OccupancyModel {
  readonly perfect: true;
}

/** Colourings of the vertices with 0 .. q - 1, weighted by exp(beta * monochromatic edges). */
export interface PottsModel extends BaseModel {
  readonly kind: "potts";
  readonly q: number;
  readonly beta: number;
  /** A factor on beta for each edge. The statistic sums them over the monochromatic edges. */
  readonly weights?: Float64Array;
}

/** A spin system. Its statistic is the number of occupied sites, or of monochromatic edges. */
export type Model = OccupancyModel | PottsModel | IsingModel | ColouringModel | MrfModel;

/** The number of marginals, which is also the maximum of the statistic. */
export function getMarginalCount({ marginalType, graph }: BaseModel): number {
  return siteCount({ siteType: marginalType, graph });
}

export function getFugacity(model: OccupancyModel, site: number): number {
  return model.weights ? model.weights[site] : model.lambda;
}

/** The model without the user's vertex names, which a worker does not need and would have to copy. */
export function removeNames<M extends BaseModel>(model: M): M {
  return model.graph.names ? { ...model, graph: { ...model.graph, names: null } } : model;
}

export function getMaxFugacity({ lambda, weights }: OccupancyModel): number {
  return weights ? weights.reduce((max, weight) => Math.max(max, weight), 0) : lambda;
}

/** How many sites the user's weights left at the default value; undefined for a model without site weights. */
export function countDefaultWeights(model: Model): number | undefined {
  return "lambda" in model && model.weights ? (model.defaultWeight?.siteCount ?? 0) : undefined;
}
