// How a graph is renumbered for the lane kernels. Results always are returned in the user's order.
import { orderByKey } from "../../core/arrays.ts";
import { memoise } from "../../core/memo.ts";
import { components } from "../../graph/components.ts";
import { degree, degreeSequence, edgeEnds, maxDegree, type Graph } from "../../graph/graph.ts";
import type { Arena, Ints } from "../arena.ts";

/** Around a vertex of more than this degree, sweeps in one fixed order mix slowly: see Chains.shuffleHubs. */
const HUB_DEGREE = 12;

export interface Layout {
  /** The user's index of each of the kernels' sites, and the inverse permutation. */
  sites: Int32Array;
  rank: Ints;
  /** Sites from this one on are at hubs. */
  firstHub: number;
}

export interface VertexLayout extends Layout {
  offsets: Ints;
  neighbours: Ints;
}

export interface EdgeLayout extends Layout {
  ends: Ints;
}

function createRanks(sites: Int32Array, arena: Arena): Ints {
  const rank = arena.ints(sites.length);
  const { view } = rank;
  for (let i = 0; i < sites.length; i++) view[sites[i]] = i;
  return rank;
}

/** Vertices are sorted by degree within blocks of this size. */
const SORT_BLOCK_SIZE = 8192;

/**
 * The order of a sweep. Equal degrees are adjacent, which makes the length of each neighbour loop predictable, and hubs
 * are last. A large graph is ordered breadth first, so that the edges of a spanning tree read memory sequentially: that
 * saves from an eighth of the time at degree 5 to a half at degree 3. The array is shared: do not change it.
 */
export const computeSweepOrder: (graph: Graph) => Int32Array = memoise((graph: Graph) => {
  const keys = degreeSequence(graph);
  if (keys.length <= SORT_BLOCK_SIZE) return orderByKey(keys, maxDegree(graph) + 1);
  const { vertices } = components(graph);
  const blockCount = Math.ceil(keys.length / SORT_BLOCK_SIZE);
  for (let i = 0; i < keys.length; i++)
    keys[vertices[i]] +=
      (HUB_DEGREE + 1) * (keys[vertices[i]] > HUB_DEGREE ? blockCount : Math.floor(i / SORT_BLOCK_SIZE));
  return orderByKey(keys, (HUB_DEGREE + 1) * blockCount + maxDegree(graph) + 1, vertices);
});

function copyRows(graph: Graph, rank: Int32Array, offsets: Int32Array, neighbours: Int32Array): void {
  const { vertexCount, offsets: from, neighbours: original } = graph;
  for (let v = 0; v < vertexCount; v++) offsets[rank[v] + 1] = from[v + 1] - from[v];
  for (let i = 0; i < vertexCount; i++) offsets[i + 1] += offsets[i];
  for (let v = 0; v < vertexCount; v++) {
    for (let i = from[v], end = from[v + 1], offset = offsets[rank[v]]; i < end; i++)
      neighbours[offset++] = original[i];
  }
}

/** The arrays of the default layout, which a call sets up for its pilot and again for each later stage. */
const cachedLayouts = new WeakMap<
  Graph,
  Record<"sites" | "rank" | "offsets" | "neighbours", Int32Array> & { firstHub: number }
>();

/** `sites` replaces the default order of a sweep. */
export function createVertexLayout(graph: Graph, arena: Arena, sites?: Int32Array): VertexLayout {
  if (sites) return renumberVertices(graph, arena, sites);
  const cached = cachedLayouts.get(graph);
  if (cached)
    return {
      ...cached,
      rank: arena.ints(cached.rank),
      offsets: arena.ints(cached.offsets),
      neighbours: arena.ints(cached.neighbours),
    };
  const layout = renumberVertices(graph, arena, computeSweepOrder(graph));
  const [rank, offsets, neighbours] = [layout.rank, layout.offsets, layout.neighbours].map(({ view }) =>
    view.slice(),
  );
  cachedLayouts.set(graph, { ...layout, rank, offsets, neighbours });
  return layout;
}

function renumberVertices(graph: Graph, arena: Arena, sites: Int32Array): VertexLayout {
  const rank = createRanks(sites, arena);
  const offsets = arena.ints(graph.vertexCount + 1);
  const neighbours = arena.ints(2 * graph.edgeCount);
  copyRows(graph, rank.view, offsets.view, neighbours.view);
  arena.kernels.renumberItems(neighbours, 2 * graph.edgeCount, rank);
  let firstHub = 0;
  while (firstHub < sites.length && degree(graph, sites[firstHub]) <= HUB_DEGREE) firstHub++;
  return { sites, rank, firstHub, offsets, neighbours };
}

/** Updates at the same vertex have a data dependency, so consecutive edges are interleaved with this stride. */
const EDGE_STRIDE = 16;

const computeEdgeOrder = memoise((graph: Graph): Omit<Layout, "rank"> => {
  const { edgeCount } = graph;
  const original = edgeEnds(graph);
  const isHub = new Uint8Array(graph.vertexCount);
  for (let v = 0; v < isHub.length; v++) isHub[v] = Number(degree(graph, v) > HUB_DEGREE);
  const sites = new Int32Array(edgeCount);
  let firstHub = 0;
  let last = edgeCount;
  for (let tile = 0; tile < edgeCount; tile += EDGE_STRIDE * EDGE_STRIDE) {
    const end = Math.min(edgeCount, tile + EDGE_STRIDE * EDGE_STRIDE);
    for (let start = tile; start < Math.min(end, tile + EDGE_STRIDE); start++) {
      for (let e = start; e < end; e += EDGE_STRIDE)
        sites[isHub[original[2 * e]] | isHub[original[2 * e + 1]] ? --last : firstHub++] = e;
    }
  }
  return { sites, firstHub };
});

export function createEdgeLayout(graph: Graph, arena: Arena): EdgeLayout {
  const { edgeCount } = graph;
  const original = edgeEnds(graph);
  const { sites, firstHub } = computeEdgeOrder(graph);
  const rank = createRanks(sites, arena);
  const ends = arena.ints(2 * edgeCount);
  const { view } = ends;
  for (let i = 0; i < edgeCount; i++) {
    view[2 * i] = original[2 * sites[i]];
    view[2 * i + 1] = original[2 * sites[i] + 1];
  }
  return { sites, rank, firstHub, ends };
}
