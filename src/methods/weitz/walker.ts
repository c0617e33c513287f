// Runs the walk-tree kernel on chosen roots, on this thread or on workers.
import { FRAME_FLOATS, FRAME_INTS, ROOT_FLOATS } from "../../../assembly/walks/weitz.ts";
import type { Arena } from "../../engine/arena.ts";
import { SLICE_WORK, type Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import { degree, maxDegree, type Graph } from "../../graph/graph.ts";
import { getFugacity, type OccupancyModel } from "../../models/model.ts";

export { ROOT_FLOATS };

export const WORK_PER_VISIT = 10;
export const MAX_BATCH = 2 ** 14;
const MAX_DEPTH = 2 ** 14;

/** Branches with weight below `threshold` are truncated, and all branches once a root has had `maxVisits` visits. */
export interface Truncation {
  threshold: number;
  maxVisits: number;
}

export interface Odds {
  /** For each root: bounds on its odds, the slopes of those bounds, and its visits. */
  results: Float64Array;
  /** With `Trees.edges`: bounds on each half-edge's term in the odds, in root order. */
  terms: Float64Array;
}

export interface Trees {
  model: OccupancyModel;
  /** With ranks, each root is taken in the graph without the vertices of lower rank. */
  ranks: Int32Array | null;
  edges: boolean;
}

/** Visits each half-edge. Rows are sorted, so an edge's second half is the next unvisited entry of its row. */
export function forEachHalfEdge(
  { vertexCount, offsets, neighbours }: Graph,
  visit: (half: number, edge: number, vertex: number) => void,
): void {
  const next = offsets.slice(0, vertexCount);
  for (let u = 0, edge = 0; u < vertexCount; u++) {
    for (let i = next[u]; i < offsets[u + 1]; i++, edge++) {
      visit(i, edge, u);
      visit(next[neighbours[i]]++, edge, neighbours[i]);
    }
  }
}

/** Ranks that delete a vertex of the highest remaining degree each time, which shrinks the later trees fastest. */
export function computeDeletionRanks(graph: Graph): Int32Array {
  const { vertexCount, offsets, neighbours } = graph;
  const remainingDegrees = new Int32Array(vertexCount);
  const heads = new Int32Array(maxDegree(graph) + 1).fill(-1);
  const links = new Int32Array(vertexCount);
  const insertVertex = (v: number): void => {
    links[v] = heads[remainingDegrees[v]];
    heads[remainingDegrees[v]] = v;
  };
  for (let v = 0; v < vertexCount; v++) {
    remainingDegrees[v] = degree(graph, v);
    insertVertex(v);
  }
  const ranks = new Int32Array(vertexCount);
  for (let k = heads.length - 1, rank = 0; k >= 0; k--) {
    while (heads[k] >= 0) {
      const v = heads[k];
      heads[k] = links[v];
      if (remainingDegrees[v] < k) insertVertex(v);
      else {
        ranks[v] = rank++;
        for (let i = offsets[v]; i < offsets[v + 1]; i++) remainingDegrees[neighbours[i]]--;
      }
    }
  }
  return ranks;
}

function createTables(model: OccupancyModel): {
  fugacities: Float64Array;
  minEmptyProbabilities: Float64Array;
  edgeFractions: Float64Array;
} {
  const { graph } = model;
  // An upper bound on each vertex's odds in every subgraph.
  const maxOdds = new Float64Array(graph.vertexCount);
  let fugacities = maxOdds;
  let edgeFractions = new Float64Array(0);
  if (model.siteType === "vertex") {
    for (let v = 0; v < maxOdds.length; v++) maxOdds[v] = getFugacity(model, v);
  } else {
    fugacities = new Float64Array(graph.neighbours.length);
    edgeFractions = new Float64Array(graph.neighbours.length);
    forEachHalfEdge(graph, (half, edge, v) => (maxOdds[v] += fugacities[half] = getFugacity(model, edge)));
    // P(unmatched) if all its neighbours had the same total fugacity: the fixed point of p = 1 / (1 + odds * p).
    const emptyProbabilities = maxOdds.map((odds) => 2 / (1 + Math.sqrt(1 + 4 * odds)));
    forEachHalfEdge(graph, (half, _, v) => {
      const u = graph.neighbours[half];
      // This lower limit applies next to a far heavier edge, which the walk may have deleted.
      const uniformFraction = Math.min(1, fugacities[half]) / (2 * degree(graph, u) * degree(graph, v));
      edgeFractions[half] = Math.max(
        fugacities[half] * emptyProbabilities[v] * emptyProbabilities[u],
        uniformFraction,
      );
    });
  }
  const minEmptyProbabilities = maxOdds.map(
    (odds, v) => (1 - 2 * Number.EPSILON) / (1 + odds * (1 + Number.EPSILON * degree(graph, v))),
  );
  return { fugacities, minEmptyProbabilities, edgeFractions };
}

/** Computes the odds of at most MAX_BATCH roots. */
export type Walker = (roots: Int32Array, truncation: Truncation) => Promise<Odds>;

export function createWalker({ model, ranks, edges }: Trees, arena: Arena, job: Job): Walker {
  const { vertexCount, offsets, neighbours } = model.graph;
  const { fugacities, minEmptyProbabilities, edgeFractions } = createTables(model);
  const maxDepth = Math.min(MAX_DEPTH, vertexCount);
  const tree = arena.kernels.createWalkTree(
    arena.ints(offsets),
    arena.ints(neighbours),
    arena.floats(fugacities),
    arena.floats(minEmptyProbabilities),
    arena.floats(edgeFractions),
    arena.ints(ranks ?? vertexCount),
    arena.ints(vertexCount),
    arena.ints(FRAME_INTS * (maxDepth + 1)),
    arena.floats(FRAME_FLOATS * (maxDepth + 1)),
    maxDepth,
    Number(model.siteType === "edge"),
  );
  const batch = arena.ints(Math.min(MAX_BATCH, vertexCount));
  const results = arena.floats(ROOT_FLOATS * batch.view.length);
  const allTerms = arena.floats(2 * edgeFractions.length);
  const telescope = Number(ranks !== null);
  const visitBudget = SLICE_WORK / WORK_PER_VISIT;

  return async (roots, { threshold, maxVisits }) => {
    batch.view.set(roots);
    const { computeOddsBounds } = arena.kernels;
    while (
      !computeOddsBounds(
        tree,
        batch,
        roots.length,
        telescope,
        threshold,
        maxVisits,
        visitBudget,
        results,
        allTerms,
      )
    ) {
      await job.checkpoint();
    }
    const rows = edges ? roots : roots.subarray(0, 0);
    const terms = new Float64Array(2 * rows.reduce((sum, v) => sum + degree(model.graph, v), 0));
    const { view } = allTerms;
    let next = 0;
    for (const v of rows) for (let i = 2 * offsets[v]; i < 2 * offsets[v + 1]; i++) terms[next++] = view[i];
    return { results: results.view.slice(0, ROOT_FLOATS * roots.length), terms };
  };
}

export interface Pass {
  trees: Trees;
  roots: Int32Array;
  rootsPerBlock: number;
  truncation: Truncation;
}

export const getBlockRoots = ({ roots, rootsPerBlock }: Pass, block: number): Int32Array =>
  roots.subarray(block * rootsPerBlock, (block + 1) * rootsPerBlock);

export const walkProgram: Program<Pass, Odds> = {
  name: "weitz",
  open(pass, arena, job) {
    const walker = createWalker(pass.trees, arena, job);
    return (block) => walker(getBlockRoots(pass, block), pass.truncation);
  },
};
