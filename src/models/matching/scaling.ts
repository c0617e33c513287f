// Sinkhorn scaling of a matching model. Multiplying the weights of every edge and monomer at v by a(v) multiplies the
// weight of every configuration by the same factor. The scaling makes those weights sum to 1 at each vertex.
import { edgeEnds } from "../../graph/graph.ts";
import { getFugacity, type OccupancyModel } from "../model.ts";

/** Any scaling is valid, so the iteration stops at this relative error, or after this many visits to edges. */
const TOLERANCE = 1e-3;
const MAX_EDGE_VISITS = 2e6;
const MIN_ITERATIONS = 30;
/** The product of a fugacity and two factors stays finite. */
const MAX_FACTOR = 1e100;

/** The factor a(v) of each vertex: a(v) (m + the sum of w(u, v) a(u)) is about 1, with m = 0 for perfect matchings and else 1. */
export function computeVertexScaling(model: OccupancyModel): Float64Array {
  const { vertexCount, edgeCount, offsets, neighbours } = model.graph;
  const monomerWeight = model.perfect ? 0 : 1;
  const maxFactor = model.perfect ? MAX_FACTOR : 1;
  const weights = new Float64Array(2 * edgeCount);
  const cursors = offsets.slice();
  edgeEnds(model.graph).forEach((v, halfEdge) => (weights[cursors[v]++] = getFugacity(model, halfEdge >> 1)));
  let factors = new Float64Array(vertexCount).fill(1);
  function sumRow(v: number): number {
    let sum = monomerWeight;
    for (let i = offsets[v]; i < offsets[v + 1]; i++) sum += weights[i] * factors[neighbours[i]];
    return sum;
  }
  const clampFactor = (factor: number): number => Math.min(maxFactor, Math.max(1 / MAX_FACTOR, factor));
  // A symmetric start, since on a bipartite graph the iteration hardly changes the ratio between the sides.
  factors = factors.map((_, v) => clampFactor(1 / Math.sqrt(sumRow(v))));
  const iterationCount = Math.max(MIN_ITERATIONS, MAX_EDGE_VISITS / (2 * edgeCount + 8 * vertexCount));
  for (let iteration = 0, error = Infinity; iteration < iterationCount && error > TOLERANCE; iteration++) {
    error = 0;
    for (let v = 0; v < vertexCount; v++) {
      const ratio = 1 / (factors[v] * sumRow(v));
      error = Math.max(error, Math.abs(ratio - 1));
      // Over-relaxation by the exponent 7/4, where that still descends the convex potential.
      const step = ratio > 0.5 && ratio < 2 ? (ratio * ratio) / Math.sqrt(Math.sqrt(ratio)) : ratio;
      factors[v] = clampFactor(factors[v] * step);
    }
  }
  return factors;
}

/** The weight of each edge under a scaling. */
export function scaleEdgeWeights(model: OccupancyModel, factors: Float64Array): Float64Array {
  const ends = edgeEnds(model.graph);
  return Float64Array.from(
    { length: model.graph.edgeCount },
    (_, e) => factors[ends[2 * e]] * getFugacity(model, e) * factors[ends[2 * e + 1]],
  );
}
