import { InputError } from "../../core/errors.ts";
import { memoise } from "../../core/memo.ts";
import type { Graph } from "../../graph/graph.ts";
import { MAX_TABLE_ENTRIES, type Factors } from "../factors.ts";

/** The factors of exp(beta * the sum of the weights of the monochromatic edges). Edges of equal weight share a table. */
export function createPottsFactors(
  graph: Graph,
  q: number,
  beta: number,
  weights?: Float64Array | null,
): Factors {
  const { distinctWeights, indices } = weights
    ? groupWeights(weights)
    : { distinctWeights: [1], indices: new Int32Array(graph.edgeCount) };
  const length = q + distinctWeights.length * q * q;
  if (length > MAX_TABLE_ENTRIES)
    throw new InputError(
      `q^2 times the number of distinct weights must be at most ${MAX_TABLE_ENTRIES}, got ${length - q}`,
      "SIZE_LIMIT",
    );
  const [logWeights, statistics] = [new Float64Array(length), new Float64Array(length)];
  distinctWeights.forEach((weight, table) => {
    for (let colour = 0, index = q + table * q * q; colour < q; colour++, index += q + 1) {
      statistics[index] = weight;
      logWeights[index] = beta * weight;
    }
  });
  return {
    stateCounts: new Int32Array(graph.vertexCount).fill(q),
    vertexOffsets: new Int32Array(graph.vertexCount),
    edgeOffsets: indices.map((table) => q + table * q * q),
    logWeights,
    statistics,
    logConstant: 0,
    statisticConstant: 0,
  };
}

/** The distinct weights, and the index among them of each edge's. */
const groupWeights = memoise((weights: Float64Array) => {
  const tables = new Map<number, number>();
  const indices = Int32Array.from(weights, (weight) => tables.getOrInsert(weight, tables.size));
  return { distinctWeights: [...tables.keys()], indices };
});
