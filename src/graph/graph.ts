import { memoise } from "../core/memo.ts";

/** The maximum numbers of vertices and of edge records in a graph. */
export const MAX_VERTICES = 50_000_000;
export const MAX_EDGES = 125_000_000;

/**
 * A simple undirected graph in compressed adjacency form. It is plain data and must not be changed.
 * Edges are numbered in order of their lower end, then of their higher end.
 */
export interface Graph {
  readonly vertexCount: number;
  readonly edgeCount: number;
  /** The neighbours of v are `neighbours[offsets[v]]` up to `neighbours[offsets[v + 1] - 1]`, ascending. */
  readonly offsets: Int32Array;
  readonly neighbours: Int32Array;
  /** The user's name for each vertex, as text or as an integer. With null, vertex v is named v. */
  readonly names: readonly string[] | Float64Array | null;
  /** The names in input order, if the vertices were reordered by id. The id of a stored scan depends on that order. */
  readonly inputNames?: readonly string[] | Float64Array;
  readonly loopsDropped: number;
  readonly duplicatesMerged: number;
}

export function degree(graph: Graph, vertex: number): number {
  return graph.offsets[vertex + 1] - graph.offsets[vertex];
}

/** A view of the neighbours of a vertex, which must not be changed. Hot loops read the arrays themselves. */
export function getNeighbours({ offsets, neighbours }: Graph, vertex: number): Int32Array {
  return neighbours.subarray(offsets[vertex], offsets[vertex + 1]);
}

export function degreeSequence(graph: Graph): Int32Array {
  const degrees = new Int32Array(graph.vertexCount);
  for (let v = 0; v < degrees.length; v++) degrees[v] = degree(graph, v);
  return degrees;
}

export const maxDegree: (graph: Graph) => number = memoise((graph: Graph) => {
  let max = 0;
  for (let v = 0; v < graph.vertexCount; v++) max = Math.max(max, degree(graph, v));
  return max;
});

/**
 * The mean number of further edges at the end of a random edge: close to d on G(n, d/n), and D - 1 on a D-regular
 * graph. It is the growth rate of a random graph with these degrees, and certifies nothing about any other.
 */
export function branchingNumber(degrees: Iterable<number>): number {
  let ends = 0;
  let excessSum = 0;
  for (const k of degrees) {
    ends += k;
    excessSum += k * (k - 1);
  }
  return ends === 0 ? 0 : excessSum / ends;
}

export const getBranchingNumber: (graph: Graph) => number = memoise((graph: Graph) =>
  branchingNumber(degreeSequence(graph)),
);

/** The ends of edge e are `ends[2 e] < ends[2 e + 1]`. The array is shared: do not change it. */
export const edgeEnds: (graph: Graph) => Int32Array = memoise(
  ({ vertexCount, edgeCount, offsets, neighbours }: Graph) => {
    const ends = new Int32Array(2 * edgeCount);
    let next = 0;
    for (let u = 0; u < vertexCount; u++) {
      for (let i = offsets[u]; i < offsets[u + 1]; i++) {
        if (neighbours[i] < u) continue;
        ends[next++] = u;
        ends[next++] = neighbours[i];
      }
    }
    return ends;
  },
);

/** The index of the edge between two vertices, or -1. O(log m). */
export function findEdge(graph: Graph, u: number, v: number): number {
  const ends = edgeEnds(graph);
  const low = Math.min(u, v);
  const high = Math.max(u, v);
  let from = 0;
  let to = graph.edgeCount;
  while (from < to) {
    const middle = (from + to) >>> 1;
    const difference = ends[2 * middle] - low || ends[2 * middle + 1] - high;
    if (difference === 0) return middle;
    if (difference < 0) from = middle + 1;
    else to = middle;
  }
  return -1;
}
