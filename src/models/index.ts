// The public constructors. docs/models.md defines the distributions.
import { pick } from "../core/objects.ts";
import { checkArity, checkCallbackArity } from "../core/schema.ts";
import type { Graph } from "../graph/graph.ts";
import { checkGraph, checkIndex } from "../graph/schema.ts";
import * as graphSites from "../graph/sites.ts";
import type { ColouringModel, ColouringOptions } from "./colouring/index.ts";
import type { ModelInfo } from "./definition.ts";
import type { IsingOptions } from "./ising/create.ts";
import type { IsingModel } from "./ising/model.ts";
import type { MatchingOptions } from "./matching/index.ts";
import type { Model, OccupancyModel, PerfectMatchingModel, PottsModel } from "./model.ts";
import type { OccupancyOptions } from "./occupancy.ts";
import type { MrfModel, MrfOptions } from "./mrf/index.ts";
import { parseTables, type MrfTables } from "./mrf/tables.ts";
import type { PottsOptions } from "./potts/index.ts";
import { checkModelSites, createModel, listDefinitions } from "./registry.ts";
import * as sites from "./sites.ts";

export type { ParameterSpec } from "./definition.ts";
export type { Model, OccupancyModel, PerfectMatchingModel, PottsModel } from "./model.ts";
export type { IsingModel, IsingOptions };
export type { SiteValues } from "./site-values.ts";
export type { Site, SiteInput } from "./sites.ts";
export { createModel, type MatchingOptions, type ModelInfo, type OccupancyOptions, type PottsOptions };
export type { ColouringModel, ColouringOptions, MrfModel, MrfOptions, MrfTables };

const INFO_KEYS: (keyof ModelInfo)[] = [
  "name",
  "title",
  "siteType",
  "marginalType",
  "statisticName",
  "marginalEvent",
  "hasOnlyStateMarginals",
  "extraChains",
  "parameters",
  "switches",
  "choices",
  "hasCouplings",
  "controlParameter",
  "weightType",
];

/** The name, sites and parameters of every type of model, for a program that builds models with `createModel`. */
export function listModels(...extra: []): ModelInfo[] {
  checkArity(extra, 0);
  return listDefinitions().map(
    (definition) => structuredClone(pick(definition, INFO_KEYS)) as unknown as ModelInfo,
  );
}

/** The hard-core model: an independent set has probability proportional to the product of its fugacities. */
export function hardcore(graph: Graph, ...rest: [options?: OccupancyOptions]): OccupancyModel {
  return createModel("hardcore", graph, ...rest) as OccupancyModel;
}

/** Perfect matchings: the monomer-dimer model, conditioned on covering every vertex. */
export function matching(graph: Graph, options: MatchingOptions & { perfect: true }): PerfectMatchingModel;
/** The monomer-dimer model: a matching has probability proportional to the product of its edges' fugacities. */
export function matching(graph: Graph, ...rest: [options?: MatchingOptions]): OccupancyModel;
export function matching(graph: Graph, ...rest: [options?: MatchingOptions]): OccupancyModel {
  return createModel("matching", graph, ...rest) as OccupancyModel;
}

/** The Potts model: a colouring has probability proportional to exp(beta * the total weight of its monochromatic edges). */
export function potts(graph: Graph, ...rest: [options: PottsOptions]): PottsModel {
  return createModel("potts", graph, ...rest) as PottsModel;
}

/** The Ising model: spins have probability proportional to exp(beta (sum of J_uv s_u s_v + sum of h_v s_v)). */
export function ising(graph: Graph, ...rest: [options?: IsingOptions]): IsingModel {
  return createModel("ising", graph, ...rest) as IsingModel;
}

/** The uniform distribution on the proper colourings with q colours. */
export function colouring(graph: Graph, ...rest: [options: ColouringOptions]): ColouringModel {
  return createModel("colouring", graph, ...rest) as ColouringModel;
}

/** A pairwise Markov random field, from tables or from a UAI file's graph: the probability is proportional to their product. */
export function mrf(source: MrfTables | Graph, ...rest: [options?: MrfOptions]): MrfModel {
  const graph = "vertexCount" in Object(source) ? (source as Graph) : parseTables(source);
  return createModel("mrf", graph, ...rest) as MrfModel;
}

/** The number of spins in a configuration: edges for a matching, else vertices. */
export function siteCount(model: Model, ...extra: []): number {
  checkCallbackArity(extra);
  return graphSites.siteCount(checkModelSites(model));
}

export function siteName(model: Model, site: number, ...extra: []): sites.Site {
  checkArity(extra, 0);
  return sites.siteName(model, checkIndex("site", site, siteCount(model)));
}

/** The names of an edge's ends. */
export function edgeName(graph: Graph, edge: number, ...extra: []): [string, string] {
  checkArity(extra, 0);
  return sites.edgeName(graph, checkIndex("edge", edge, checkGraph(graph).edgeCount));
}
