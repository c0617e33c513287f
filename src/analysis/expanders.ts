// The structural quantities of Galanis, Goldberg and Stewart, with the options that every public function takes.
import { InputError } from "../core/errors.ts";
import { parseOptions } from "../core/schema.ts";
import { Job, type RunOptions } from "../engine/job.ts";
import { runSchema } from "../engine/run-options.ts";
import type { Graph } from "../graph/graph.ts";
import { checkGraph } from "../graph/schema.ts";
import type { PottsModel } from "../models/model.ts";
import { isPottsModel } from "../models/potts/index.ts";
import { parseModel } from "../models/registry.ts";
import { computeTotalDegreeExpansion as expansionOf, type Expansion } from "../structure/expansion.ts";
import {
  computePolymerConditions as conditionsOf,
  type PolymerConditions,
} from "../structure/polymer-conditions.ts";
import { polymerConditionsSchema, type PolymerConditionsOptions } from "./options.ts";

export type { Expansion, PolymerConditions };

/**
 * The minimum of boundary size over total degree among connected sets of at most half of the vertices. It is exact on small
 * graphs; on others `upper` is a witness's ratio and `lower` a spectral estimate.
 */
export async function totalDegreeExpansion(
  graph: Graph,
  ...rest: [options?: RunOptions]
): Promise<Expansion> {
  const job = new Job(parseOptions(runSchema, rest));
  return expansionOf(checkGraph(graph), job.seed, job);
}

/** Whether the polymer sampling and mixing conditions hold, and from which beta. `expansion` saves finding it again. */
export async function polymerConditions(
  model: PottsModel,
  ...rest: [options?: PolymerConditionsOptions]
): Promise<PolymerConditions> {
  const parsed = parseModel(model);
  const { expansion, ...options } = parseOptions(polymerConditionsSchema, rest);
  if (!isPottsModel(parsed) || parsed.pins)
    throw new InputError("the polymer conditions are for a Potts model without pins");
  const job = new Job(options);
  const conditions = await conditionsOf(
    parsed,
    expansion ?? (await expansionOf(parsed.graph, job.seed, job)),
    job,
  );
  if (!conditions)
    throw new InputError(
      `the polymer conditions require a connected graph of at least 3 vertices, got one with ${parsed.graph.vertexCount} vertices and ${parsed.graph.edgeCount} edges`,
    );
  return conditions;
}
