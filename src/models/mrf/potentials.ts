// The tables of a pairwise Markov random field, merged into one for each vertex and one for each edge.
import { log } from "../../core/elementary.ts";
import { InputError } from "../../core/errors.ts";
import { createArgumentError } from "../../core/schema.ts";
import { buildGraph, checkGraphSize } from "../../graph/build.ts";
import { edgeEnds, findEdge, type Graph } from "../../graph/graph.ts";
import { forEachEdgeTable, MAX_TABLE_ENTRIES, type Factors } from "../factors.ts";

export const MAX_STATE_COUNT = 256;

/** The layout is that of Factors. An energy is -log weight, and Infinity for a weight of 0. */
export interface Potentials extends Pick<Factors, "stateCounts" | "vertexOffsets" | "edgeOffsets"> {
  readonly energies: Float64Array;
  /** The largest number of states. A part of a model keeps that of the full model. */
  readonly width: number;
}

/** The graph of a Markov random field, with its tables. */
export interface PotentialGraph extends Graph {
  readonly potentials: Potentials;
}

/** A table of weights over up to two distinct variables. The last variable changes fastest. */
export interface FactorTable {
  variables: ArrayLike<number>;
  table: ArrayLike<number>;
}

const getWidth = (stateCounts: Int32Array): number =>
  stateCounts.reduce((max, count) => Math.max(max, count), 1);

function checkTableEntries(count: number): void {
  if (count > MAX_TABLE_ENTRIES)
    throw new InputError(
      `the tables may have ${MAX_TABLE_ENTRIES} entries in all, got ${count}`,
      "SIZE_LIMIT",
    );
}

/** Multiplies the validated factors that have the same variables. A constant goes into the table of variable 0. */
export function buildPotentialGraph(
  stateCounts: Int32Array,
  factors: readonly FactorTable[],
): PotentialGraph {
  const pairs = factors.filter(({ variables }) => variables.length === 2);
  checkGraphSize(stateCounts.length, pairs.length);
  const ends = new Int32Array(2 * pairs.length).map((_, i) => pairs[i >> 1].variables[i & 1]);
  const graph = buildGraph(stateCounts.length, ends);
  let length = 0;
  const vertexOffsets = stateCounts.map((count) => (length += count) - count);
  const edgeOffsets = new Int32Array(graph.edgeCount).map((_, e) => {
    const size = stateCounts[edgeEnds(graph)[2 * e]] * stateCounts[edgeEnds(graph)[2 * e + 1]];
    return (length += size) - size;
  });
  checkTableEntries(length);
  const energies = new Float64Array(length);
  for (const { variables, table } of factors) {
    const [u = 0, v] = Array.from(variables);
    const offset = v === undefined ? vertexOffsets[u] : edgeOffsets[findEdge(graph, u, v)];
    const columnCount = v === undefined ? 1 : stateCounts[v];
    for (let s = 0; s < stateCounts[u]; s++) {
      for (let t = 0; t < columnCount; t++)
        energies[offset + (v < u ? t * stateCounts[u] + s : s * columnCount + t)] -= log(
          table[variables.length > 0 ? s * columnCount + t : 0],
        );
    }
  }
  return {
    ...graph,
    duplicatesMerged: 0,
    potentials: { stateCounts, vertexOffsets, edgeOffsets, energies, width: getWidth(stateCounts) },
  };
}

/** A validated copy of the potentials of a model or a graph, which the user may have changed. */
export function copyPotentials(graph: Graph, argument: unknown): Potentials {
  const { stateCounts, vertexOffsets, edgeOffsets, energies } = Object(argument) as Potentials;
  const hasLength = (array: unknown, length: number): boolean =>
    array instanceof Int32Array && array.length === length;
  const fits = (offset: number, size: number): boolean => offset >= 0 && offset + size <= energies.length;
  let isValid =
    hasLength(stateCounts, graph.vertexCount) &&
    hasLength(vertexOffsets, graph.vertexCount) &&
    hasLength(edgeOffsets, graph.edgeCount) &&
    energies instanceof Float64Array &&
    energies.every((energy) => energy > -Infinity) &&
    stateCounts.every((count, v) => count >= 1 && count <= MAX_STATE_COUNT && fits(vertexOffsets[v], count));
  if (isValid)
    forEachEdgeTable(
      graph,
      { edgeOffsets },
      (u, v, offset) => (isValid &&= fits(offset, stateCounts[u] * stateCounts[v])),
    );
  if (!isValid)
    throw createArgumentError("potentials", "those that mrf or a UAI file gave for this graph", argument);
  return structuredClone({ stateCounts, vertexOffsets, edgeOffsets, energies, width: getWidth(stateCounts) });
}
