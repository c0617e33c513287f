// Tells the planner, from the degrees and a few neighbourhoods, where polymers would be slow or would fail their checks.
import { NoAnswerError } from "../../core/errors.ts";
import { degree, getNeighbours, type Graph } from "../../graph/graph.ts";
import type { PottsModel } from "../../models/model.ts";
import { isDisorderUnstable } from "../../structure/potts-order.ts";
import { computeSingletonMass } from "./dynamics.ts";

/** Past these weights of singleton polymers for each vertex, lanes of heat-bath chains or annealing are faster. */
const MAX_SINGLETON_DENSITY = { sample: 0.015, estimate: 0.015, count: 0.01 };
/** Where short cycles are everywhere, as on lattices, the slow polymers are too many from this density on. */
const MAX_CLUSTERED_DENSITY = 2e-5;
const PROBE_COUNT = 32;
/** Around a hub, short cycles say nothing of the graph. */
const MAX_PROBED_DEGREE = 8;

/** Whether most of a few vertices lie on a triangle or a square of vertices of low degree. */
function isClustered(graph: Graph): boolean {
  const listNeighbours = (v: number): number[] =>
    degree(graph, v) > MAX_PROBED_DEGREE ? [] : [...getNeighbours(graph, v)];
  let onCycleCount = 0;
  for (let probe = 0; probe < PROBE_COUNT; probe++) {
    const v = Math.floor((probe * graph.vertexCount) / PROBE_COUNT);
    const walkEnds = listNeighbours(v).flatMap((u) => [u, ...listNeighbours(u).filter((w) => w !== v)]);
    onCycleCount += Number(new Set(walkEnds).size < walkEnds.length);
  }
  return 2 * onCycleCount > PROBE_COUNT;
}

export function screenModel(model: PottsModel, task: keyof typeof MAX_SINGLETON_DENSITY): void {
  const density = computeSingletonMass(model) / model.graph.vertexCount;
  if (density > MAX_SINGLETON_DENSITY[task])
    throw new NoAnswerError(
      `singleton polymers have density ${density.toPrecision(2)}, above ${MAX_SINGLETON_DENSITY[task]}`,
    );
  if (!isDisorderUnstable(model))
    throw new NoAnswerError(`the disordered phase is stable at beta ${model.beta}`);
  if (density > MAX_CLUSTERED_DENSITY && isClustered(model.graph))
    throw new NoAnswerError(
      `on a graph with short cycles, singleton polymers have density ${density.toPrecision(2)}, above ${MAX_CLUSTERED_DENSITY}`,
    );
}
