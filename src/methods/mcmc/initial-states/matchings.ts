// Heavy matchings. Glauber dynamics finds long augmenting paths itself unless the fugacities on them are high, so
// Edmonds' algorithm runs on the edges above a threshold, which rises until the algorithm is affordable.
import blossom from "edmonds-blossom-fixed";
import { estimateSweepWork } from "../../../engine/chains/create.ts";
import { components } from "../../../graph/components.ts";
import { degree, edgeEnds } from "../../../graph/graph.ts";
import { subgraph } from "../../../graph/subgraph.ts";
import { getFugacity, getMaxFugacity, type OccupancyModel } from "../../../models/model.ts";
import type { ExclusionSolver } from "./exclusion.ts";
import { drawPermutation, orderDescending } from "./greedy.ts";
import type { Search } from "./search.ts";

const MIN_THRESHOLD = 4;
const THRESHOLD_GROWTH = 8;
/** Edmonds' algorithm takes about this work times n (n + m) on a component, and cannot be interrupted. */
export const BLOSSOM_WORK = 20;
export const MAX_BLOSSOM_WORK = 5e8;
/** The algorithm is exact on integer weights. */
export const SCORE_SCALE = 1024;

/** Edges, each with its ends' indices within its component. */
type Component = { edge: number; u: number; v: number }[];

/** The components of the edges above the lowest affordable threshold. A chain holds such an edge for `threshold` sweeps. */
function listHeavyComponents(model: OccupancyModel, search: Search): Component[] {
  for (
    let threshold = MIN_THRESHOLD;
    threshold <= getMaxFugacity(model);
    threshold *= model.weights ? THRESHOLD_GROWTH : Infinity
  ) {
    const { graph, edges } = subgraph(
      model.graph,
      () => true,
      (edge) => getFugacity(model, edge) >= threshold,
    );
    const { labels, vertices, starts } = components(graph);
    const localIndices = new Int32Array(graph.vertexCount);
    vertices.forEach((v, index) => (localIndices[v] = index - starts[labels[v]]));
    const edgeCounts = new Int32Array(starts.length);
    const ends = edgeEnds(graph);
    for (let e = 0; e < edges.length; e++) edgeCounts[labels[ends[2 * e]]]++;
    const sizes = starts.subarray(1).map((end, c) => end - starts[c]);
    const work = BLOSSOM_WORK * sizes.reduce((sum, size, c) => sum + size * (size + edgeCounts[c]), 0);
    const holdingTime = model.weights ? threshold : model.lambda;
    if (work > Math.min(MAX_BLOSSOM_WORK, search.remainingWork + holdingTime * estimateSweepWork(model)))
      continue;
    const halfEdges = Array.from(edges, (edge, e) => ({
      edge,
      u: localIndices[ends[2 * e]],
      v: localIndices[ends[2 * e + 1]],
    }));
    return [...Map.groupBy(halfEdges, (_, e) => labels[ends[2 * e]]).values()];
  }
  return [];
}

export async function createMatchingSolver(model: OccupancyModel, search: Search): Promise<ExclusionSolver> {
  const { graph } = model;
  const ends = edgeEnds(graph);
  const degreeSums = new Float64Array(graph.edgeCount);
  for (let e = 0; e < degreeSums.length; e++)
    degreeSums[e] = degree(graph, ends[2 * e]) + degree(graph, ends[2 * e + 1]);
  const heavyComponents = listHeavyComponents(model, search);
  return {
    orders: [orderDescending(degreeSums), drawPermutation(graph.edgeCount, search.stream)].flatMap(
      (order) => [order, order.toReversed()],
    ),
    async maximiseScore(scores) {
      const priorities = scores.slice();
      const maxScore = scores.reduce((max, score) => Math.max(max, score));
      for (const component of heavyComponents) {
        const mates = blossom(
          component.map(({ edge, u, v }) => [u, v, Math.round(SCORE_SCALE * scores[edge])]),
        );
        for (const { edge, u, v } of component) if (mates[u] === v) priorities[edge] = 2 * maxScore;
        await search.job.checkpoint();
      }
      return orderDescending(priorities);
    },
  };
}
