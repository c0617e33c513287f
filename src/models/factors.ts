// A model as unary and pairwise tables: what elimination, the general heat bath and the search for initial states read.
import { log } from "../core/elementary.ts";
import { createInfeasibleError } from "../core/errors.ts";
import { edgeEnds, type Graph } from "../graph/graph.ts";
import { FREE } from "./model.ts";

/**
 * log weight(s) = logConstant + sum over v of logWeights[vertexOffsets[v] + s_v]
 *   + sum over the edges e = uv, with u < v, of logWeights[edgeOffsets[e] + s_u * stateCounts[v] + s_v].
 *
 * The statistic is the same sum over `statistics`, plus `statisticConstant`. Vertices or edges may share a table. Pins
 * are not part of the tables: their readers apply `model.pins`. The offsets and the statistics must not depend on the
 * control parameter or on a tilt, since running chains read only the new `logWeights`.
 */
export interface Factors {
  /** Vertex v has the states 0 to stateCounts[v] - 1, at most `getStateCount(model)` of them. */
  readonly stateCounts: Int32Array;
  readonly vertexOffsets: Int32Array;
  /** By edge index, as in `edgeEnds`. */
  readonly edgeOffsets: Int32Array;
  /** -Infinity for a weight of 0. */
  readonly logWeights: Float64Array;
  /** Finite everywhere, including where the weight is 0. */
  readonly statistics: Float64Array;
  readonly logConstant: number;
  readonly statisticConstant: number;
}

/** The maximum length of `logWeights`. */
export const MAX_TABLE_ENTRIES = 2 ** 27;

/** What a report says about the distribution. */
export interface WeightDescription {
  /** The weight of a configuration, such as "exp(beta * monochromatic edges)". */
  formula: string;
  /** Where the weights came from, such as "the same on every edge". */
  weightSource: string;
}

/** Calls `visit` for each edge uv, with u < v, and the offset of its table. */
export function forEachEdgeTable(
  graph: Graph,
  { edgeOffsets }: Pick<Factors, "edgeOffsets">,
  visit: (u: number, v: number, offset: number) => void,
): void {
  const ends = edgeEnds(graph);
  for (let e = 0; e < graph.edgeCount; e++) visit(ends[2 * e], ends[2 * e + 1], edgeOffsets[e]);
}

/** The sum of the entries that a configuration selects from `tables`, which is `logWeights` or `statistics`. */
export function sumTables(graph: Graph, factors: Factors, tables: Float64Array, states: Uint8Array): number {
  const { stateCounts, vertexOffsets } = factors;
  let sum = 0;
  for (let v = 0; v < states.length; v++) sum += tables[vertexOffsets[v] + states[v]];
  forEachEdgeTable(graph, factors, (u, v, offset) => {
    sum += tables[offset + states[u] * stateCounts[v] + states[v]];
  });
  return sum;
}

/** The offset of the table of each entry of `graph.neighbours`. */
export function listNeighbourTables(graph: Graph, factors: Factors): Int32Array {
  const tables = new Int32Array(2 * graph.edgeCount);
  const next = graph.offsets.slice();
  // Edges come in order of their lower end, so each vertex meets its neighbours in ascending order.
  forEachEdgeTable(graph, factors, (u, v, offset) => (tables[next[u]++] = tables[next[v]++] = offset));
  return tables;
}

/** Whether a vertex can have a state, given its own table and its pin. */
export function isStateAllowed(factors: Factors, pins: Int16Array | null, v: number, state: number): boolean {
  return (
    (!pins || pins[v] === FREE || pins[v] === state) &&
    factors.logWeights[factors.vertexOffsets[v] + state] > -Infinity
  );
}

/** log Z and the mean of the statistic when every vertex is independent and uniform over its allowed states. */
export function computeUniformMoments(
  graph: Graph,
  factors: Factors,
  pins: Int16Array | null,
): { logZ: number; mean: number } {
  const { stateCounts, vertexOffsets, statistics } = factors;
  const allowedCounts = new Int32Array(graph.vertexCount);
  let [logZ, mean] = [0, factors.statisticConstant];
  stateCounts.forEach((count, v) => {
    let sum = 0;
    for (let s = 0; s < count; s++) {
      if (!isStateAllowed(factors, pins, v, s)) continue;
      allowedCounts[v]++;
      sum += statistics[vertexOffsets[v] + s];
    }
    if (allowedCounts[v] === 0) throw createInfeasibleError("every state of some vertex has weight 0");
    logZ += log(allowedCounts[v]);
    mean += sum / allowedCounts[v];
  });
  forEachEdgeTable(graph, factors, (u, v, offset) => {
    let sum = 0;
    for (let s = 0; s < stateCounts[u]; s++) {
      if (!isStateAllowed(factors, pins, u, s)) continue;
      for (let t = 0; t < stateCounts[v]; t++)
        if (isStateAllowed(factors, pins, v, t)) sum += statistics[offset + s * stateCounts[v] + t];
    }
    mean += sum / (allowedCounts[u] * allowedCounts[v]);
  });
  return { logZ, mean };
}
