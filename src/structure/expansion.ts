// Total-degree expansion: the minimum of edge boundary over total degree among connected sets of at most half of the vertices.
import { sequence } from "../core/arrays.ts";
import type { Job } from "../engine/job.ts";
import { withArena } from "../engine/backends.ts";
import { components } from "../graph/components.ts";
import { degreeSequence, degree, type Graph } from "../graph/graph.ts";
import { subgraph } from "../graph/subgraph.ts";
import { computeExtremeEigenvector } from "./lanczos.ts";
import { createSubsetSearch } from "./subsets/search.ts";
import { computeSweepCut } from "./sweep-cut.ts";

export interface Expansion {
  /** With `exact` the two are equal. Otherwise `upper` is the witness's ratio, and `lower` is a spectral estimate. */
  lower: number;
  upper: number;
  exact: boolean;
  /** A connected set whose ratio is `upper`, ascending. It is empty, and the expansion 1, where no set qualifies. */
  witness: Int32Array;
}

/** The maximum number of connected sets in an exhaustive search. */
const MAX_SET_COUNT = 5e6;
const MAX_SEARCHED_VERTICES = 64;
const LANCZOS_STEPS = 200;
const LANCZOS_WORK = 1e10;

const createExactExpansion = (value: number, witness: Int32Array): Expansion => ({
  lower: value,
  upper: value,
  exact: true,
  witness: witness.sort(),
});

/** The exact expansion by exhaustive search, or undefined after MAX_SET_COUNT sets. */
function searchAllSets(graph: Graph, job: Job): Promise<Expansion | undefined> {
  const { vertexCount: n, offsets, neighbours } = graph;
  return withArena(job.backend, async (arena) => {
    const arenaGraph = {
      offsets: arena.ints(offsets),
      neighbours: arena.ints(neighbours),
      costs: arena.ints(new Int32Array(n).fill(1)),
    };
    const { handle, members, roots, slacks } = createSubsetSearch(arena, arenaGraph, {
      maxSetSize: n,
      roots: n,
    });
    roots.view.set(sequence(n));
    slacks.view.fill(n);
    arena.kernels.startSubsetSearch(handle, n, n >> 1, 1);
    const set = members.view;
    const [boundaries, volumes, positions] = [
      new Int32Array(n + 1),
      new Int32Array(n + 1),
      new Int32Array(n),
    ];
    let best = createExactExpansion(1, new Int32Array(0));
    for (let setCount = 1; setCount < MAX_SET_COUNT; setCount++) {
      const size = arena.kernels.advanceToSubset(handle);
      if (size === 0) return best;
      const v = set[size - 1];
      let inside = 0;
      for (let i = offsets[v]; i < offsets[v + 1]; i++)
        inside += Number(positions[neighbours[i]] < size && set[positions[neighbours[i]]] === neighbours[i]);
      positions[v] = size - 1;
      volumes[size] = volumes[size - 1] + degree(graph, v);
      boundaries[size] = boundaries[size - 1] + degree(graph, v) - 2 * inside;
      const ratio = boundaries[size] / volumes[size];
      if (ratio < best.upper || (ratio === 1 && best.witness.length === 0))
        best = createExactExpansion(ratio, set.slice(0, size));
      if (setCount % 65_536 === 0) await job.checkpoint();
    }
    return undefined;
  });
}

/** The component of `set` with the minimum ratio, among those with an edge. Its ratio is at most that of `set`. */
function findBestComponent(graph: Graph, set: Int32Array): { ratio: number; witness: Int32Array } {
  const isMember = new Uint8Array(graph.vertexCount);
  for (const v of set) isMember[v] = 1;
  const part = subgraph(graph, (v) => isMember[v] === 1);
  const { count, labels } = components(part.graph);
  const [volumes, inside] = [new Float64Array(count), new Float64Array(count)];
  labels.forEach((label, v) => {
    volumes[label] += degree(graph, part.vertices[v]);
    inside[label] += degree(part.graph, v);
  });
  const ratios = volumes.map((volume, label) => (volume > 0 ? 1 - inside[label] / volume : Infinity));
  const best = ratios.reduce((bestLabel, ratio, label) => (ratio < ratios[bestLabel] ? label : bestLabel), 0);
  return { ratio: ratios[best], witness: part.vertices.filter((_, v) => labels[v] === best) };
}

/**
 * The total-degree expansion of Galanis, Goldberg and Stewart. It is exact where the connected sets are few (about 26
 * vertices) or a component is such a set. Otherwise a sweep cut bounds it above, and below it is the spectral gap times
 * 1 - V / 2m, with V the total degree of the n / 2 vertices of highest degree; the gap is a Lanczos estimate.
 */
export async function computeTotalDegreeExpansion(graph: Graph, seed: number, job: Job): Promise<Expansion> {
  const { vertexCount: n, edgeCount: m } = graph;
  if (m === 0) return createExactExpansion(1, new Int32Array(0));
  const { count, vertices, starts } = components(graph);
  for (let c = 0; c < count; c++) {
    const size = starts[c + 1] - starts[c];
    if (size > 1 && 2 * size <= n) return createExactExpansion(0, vertices.slice(starts[c], starts[c + 1]));
  }
  const exactExpansion = n <= MAX_SEARCHED_VERTICES ? await searchAllSets(graph, job) : undefined;
  if (exactExpansion) return exactExpansion;

  // One component has all the edges, so the gap is its own.
  const steps = Math.max(40, Math.min(LANCZOS_STEPS, Math.floor(LANCZOS_WORK / (20 * (n + m)))));
  const { value, residual, vector } = await computeExtremeEigenvector(
    graph,
    { end: "second", steps, seed },
    job,
  );
  const { order, boundaries, volumes } = computeSweepCut(graph, vector);
  let best = { ratio: Infinity, from: 0, to: 0 };
  for (let size = 1; 2 * size <= n; size++) {
    const [low, high] = [
      boundaries[size] / volumes[size],
      boundaries[n - size] / (2 * m - volumes[n - size]),
    ];
    if (low < best.ratio) best = { ratio: low, from: 0, to: size };
    if (high < best.ratio) best = { ratio: high, from: n - size, to: n };
  }
  const { ratio, witness } = findBestComponent(graph, order.subarray(best.from, best.to));
  const maxVolume = degreeSequence(graph)
    .sort()
    .subarray(n - (n >> 1))
    .reduce((a, b) => a + b);
  const lower = Math.max(0, 1 - value - residual) * (1 - maxVolume / (2 * m));
  return { lower: Math.min(lower, ratio), upper: ratio, exact: false, witness };
}
