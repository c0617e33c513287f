// Marginals from filled tables: a backward pass through the core, then through the peeled trees.
import type { Job } from "../../engine/job.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { FREE, type Model, type PottsModel } from "../../models/model.ts";
import { getFactors, hasCapability, isOccupancyModel, usesFactors } from "../../models/registry.ts";
import type { Estimates, Expectations } from "../method.ts";
import { getStateCount } from "./cost.ts";
import { getFixedStates } from "./factors.ts";
import { forEachPinnedEdge, getLinkProbabilities, type Tables } from "./tables.ts";

const createExactEstimates = (values: Float64Array): Estimates => {
  for (let i = 0; i < values.length; i++) if (values[i] > 1) values[i] = 1;
  return { values, errors: new Float64Array(values.length) };
};

/** Extends the colour probabilities of the core's free vertices to its pins and its trees. */
function propagateColourMarginals(
  model: PottsModel,
  links: Int32Array,
  probabilities: Float64Array,
): Float64Array {
  const { q, pins } = model;
  pins!.forEach((colour, v) => colour !== FREE && (probabilities[v * q + colour] = 1));
  const { agree, differ } = getLinkProbabilities(model);
  const other = differ / (q - 1);
  for (let offset = links.length - 3; offset >= 0; offset -= 3) {
    const [v, parent] = [links[offset] * q, links[offset + 1] * q];
    for (let colour = 0; colour < q; colour++)
      probabilities[v + colour] =
        parent < 0 ? 1 / q : other + (agree - other) * probabilities[parent + colour];
  }
  return probabilities;
}

/** Adds the fixed vertices, and their edges, to what the backward pass gave for general factors. */
function completeFactorMarginals(
  model: Model,
  states: Float64Array,
  agreements: Float64Array,
): Pick<Expectations, "marginals" | "stateMarginals"> {
  const width = getStateCount(model);
  const fixed = getFixedStates(model);
  fixed.forEach((state, v) => state !== FREE && (states[v * width + state] = 1));
  const ends = edgeEnds(model.graph);
  ends.forEach((v, i) => fixed[v] !== FREE && (agreements[i >> 1] = states[ends[i ^ 1] * width + fixed[v]]));
  const marginals = model.marginalType === "edge" ? agreements : states.filter((_, i) => i % width === 1);
  return { marginals: createExactEstimates(marginals), stateMarginals: createExactEstimates(states) };
}

export async function readMarginals(
  tables: Tables,
  job: Job,
): Promise<Pick<Expectations, "marginals" | "stateMarginals">> {
  const { model, plan, arena, circuit, entries, entryCount } = tables;
  const { kernels } = arena;
  const { vertexCount, edgeCount } = model.graph;
  const hasFactors = usesFactors(model);
  const colourCount = hasFactors || (!isOccupancyModel(model) && model.pins) ? getStateCount(model) : 0;
  const stateCounts = arena.ints(hasFactors ? getFactors(model).stateCounts : 0);
  const vertices = arena.floats(vertexCount * (isOccupancyModel(model) ? 1 : colourCount));
  const edges = arena.floats(model.marginalType === "vertex" && !hasFactors ? 0 : edgeCount);
  const probabilities = arena.floats(entryCount + 2 * getStateCount(model) ** 2);
  await tables.runPass(job, (budget) =>
    kernels.advanceMarginals(
      circuit,
      entries,
      probabilities,
      entryCount,
      vertices,
      edges,
      colourCount,
      stateCounts,
      budget,
    ),
  );
  if (isOccupancyModel(model)) {
    kernels.descendForest(tables.forest, vertices, edges);
    return {
      marginals: createExactEstimates((model.marginalType === "vertex" ? vertices : edges).view.slice()),
    };
  }
  const agreements = edges.view.slice();
  if (!hasCapability(model, "ferromagnetic"))
    return completeFactorMarginals(model, vertices.view.slice(), agreements);
  const { agree } = getLinkProbabilities(model);
  for (let offset = 0; offset < plan.links.length; offset += 3)
    if (plan.links[offset + 1] >= 0) agreements[plan.links[offset + 2]] = agree;
  forEachPinnedEdge(model, (edge) => (agreements[edge] = 1));
  return {
    marginals: createExactEstimates(agreements),
    ...(colourCount > 0 && {
      stateMarginals: createExactEstimates(
        propagateColourMarginals(model, plan.links, vertices.view.slice()),
      ),
    }),
  };
}
