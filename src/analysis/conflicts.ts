// Both occupancy models as one: the hard-core model on a graph of conflicts, which for matchings is the line graph.
import { InputError } from "../core/errors.ts";
import { siteCount } from "../graph/sites.ts";
import { getFugacity, getMaxFugacity, type Model, type OccupancyModel } from "../models/model.ts";
import { reduceModel, getSiteIndices } from "../models/parts.ts";
import { getDefinition, parseOccupancyModel } from "../models/registry.ts";

/** The sites that pins and fugacities of 0 leave undecided, numbered from 0. */
export interface FreeSites {
  /** The model on these sites alone. */
  model: OccupancyModel;
  count: number;
  /** A free site's index in the full model. */
  getFullIndex(site: number): number;
  getFugacity(site: number): number;
  maxFugacity: number;
  /** The free sites that cannot be occupied together with this one, ascending. */
  listConflicts(site: number): number[];
}

/** It also validates `fullModel`, as the argument of a public function. */
export function findFreeSites(fullModel: Model): FreeSites {
  const { free } = reduceModel(parseOccupancyModel(fullModel));
  const { model } = free;
  const { listConflicts } = getDefinition(model).exclusion!;
  const fullIndices = getSiteIndices(free);
  return {
    model,
    count: siteCount(model),
    getFullIndex: (site) => fullIndices?.[site] ?? site,
    getFugacity: (site) => getFugacity(model, site),
    maxFugacity: getMaxFugacity(model),
    listConflicts: (site) => listConflicts(model.graph, site),
  };
}

/** Refuses work that is exponential in the number of free sites, before it starts. */
export function checkFreeSites(free: FreeSites, limit: number): FreeSites {
  if (free.count === 0) throw new InputError("the model has no free site");
  if (free.count > limit)
    throw new InputError(`the model has ${free.count} free sites; the limit is ${limit}`, "SIZE_LIMIT");
  return free;
}
