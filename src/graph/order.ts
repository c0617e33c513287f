// Vertices whose names are exactly the integers 0 to n - 1, or 1 to n, are ordered by name.
import { buildGraph } from "./build.ts";
import { edgeEnds, findEdge, type Graph } from "./graph.ts";
import { findVertex } from "./names.ts";

/** The names 1 to n. */
export function createNamesFromOne(count: number): Float64Array {
  const names = new Float64Array(count);
  for (let v = 0; v < count; v++) names[v] = v + 1;
  return names;
}

/** The rank of each name, if the names (which are distinct) are the integers from `base` = 0 or 1 without a gap. */
function rankNames(names: NonNullable<Graph["names"]>): { ranks: Int32Array; base: number } | undefined {
  const ranks = new Int32Array(names.length);
  let [base, max] = [1, 0];
  for (let v = 0; v < names.length; v++) {
    const name = names[v];
    if (typeof name === "string" && !/^(0|[1-9]\d*)$/.test(name)) return undefined;
    const id = Number(name);
    base = Math.min(base, id);
    max = Math.max(max, id);
    if (max >= names.length + base) return undefined;
    ranks[v] = id;
  }
  if (base === 1) for (let v = 0; v < ranks.length; v++) ranks[v]--;
  return { ranks, base };
}

function permuteEnds(ends: Int32Array, indices: Int32Array): Int32Array {
  for (let i = 0; i < ends.length; i++) ends[i] = indices[ends[i]];
  return ends;
}

/** As `buildGraph`, with consecutive integer names in ascending order. `ends` is renumbered in place. */
export function buildOrderedGraph(vertexCount: number, ends: Int32Array, names: Graph["names"]): Graph {
  const order = names && rankNames(names);
  if (!order || order.ranks.every((rank, v) => rank === v)) return buildGraph(vertexCount, ends, names);
  const sortedNames = order.base === 0 ? null : createNamesFromOne(vertexCount);
  return { ...buildGraph(vertexCount, permuteEnds(ends, order.ranks), sortedNames), inputNames: names };
}

/** The graph and its positional weights (by vertex or by edge) with the vertices in the order of `inputNames`. */
export function restoreInputOrder<Weights>(
  graph: Graph,
  weights: Weights,
  isByEdge: boolean,
): { graph: Graph; weights: Weights | Float64Array } {
  const { inputNames, vertexCount } = graph;
  if (!inputNames) return { graph, weights };
  const vertices = Int32Array.from(inputNames as ArrayLike<string | number>, (name) =>
    findVertex(graph, name),
  );
  const indices = new Int32Array(vertexCount);
  vertices.forEach((vertex, index) => (indices[vertex] = index));
  const restored = buildGraph(vertexCount, permuteEnds(edgeEnds(graph).slice(), indices), inputNames);
  if (!(weights instanceof Float64Array)) return { graph: restored, weights };
  const ends = edgeEnds(restored);
  const getSite = (i: number): number =>
    isByEdge ? findEdge(graph, vertices[ends[2 * i]], vertices[ends[2 * i + 1]]) : vertices[i];
  return { graph: restored, weights: weights.map((_, i) => weights[getSite(i)]) };
}
