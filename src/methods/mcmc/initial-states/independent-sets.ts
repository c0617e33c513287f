// Heavy independent sets, by relaxing occupation probabilities and rounding them greedily.
import { orderByKey } from "../../../core/arrays.ts";
import { expm1 } from "../../../core/elementary.ts";
import { memoiseAsync } from "../../../core/memo.ts";
import { createStream, nextBelow, nextUniform } from "../../../core/random.ts";
import type { Job } from "../../../engine/job.ts";
import { components } from "../../../graph/components.ts";
import { degreeSequence, maxDegree, type Graph } from "../../../graph/graph.ts";
import type { OccupancyModel } from "../../../models/model.ts";
import { computeLowestAdjacencyPair } from "../../../structure/lanczos.ts";
import type { ExclusionSolver } from "./exclusion.ts";
import { orderDescending } from "./greedy.ts";
import type { Search } from "./search.ts";

const LANCZOS_STEPS = 32;
const ASCENT_SWEEPS = 8;

/** Vertices at even distance from their component's root, then the rest: the two sides of a bipartite graph. */
function orderByParity(graph: Graph): Int32Array {
  const { offsets, neighbours } = graph;
  const sides = new Float64Array(graph.vertexCount);
  for (const v of components(graph).vertices) {
    sides[v] ||= 1;
    for (let i = offsets[v]; i < offsets[v + 1]; i++) sides[neighbours[i]] ||= -sides[v];
  }
  return orderDescending(sides);
}

/** The extreme entries of the lowest adjacency eigenvector point to a large independent set. */
const listStructuralOrders = memoiseAsync(async (graph: Graph, job: Job) => {
  const { vector } = await computeLowestAdjacencyPair(graph, createStream(0), LANCZOS_STEPS, job);
  return [
    orderByKey(degreeSequence(graph), maxDegree(graph) + 1),
    orderByParity(graph),
    orderDescending(vector),
  ];
});

/** One damped sweep of p_v = x / (1 + x), with x = fugacity_v times the product over the neighbours u of 1 - p_u. */
function relaxProbabilities({ offsets, neighbours }: Graph, fugacities: Float64Array, p: Float64Array): void {
  for (let v = 0; v < p.length; v++) {
    let odds = fugacities[v];
    for (let i = offsets[v]; i < offsets[v + 1]; i++) odds *= 1 - p[neighbours[i]];
    p[v] = (p[v] + odds / (1 + odds)) / 2;
  }
}

/** Each vertex's fraction of the total score of its closed neighbourhood. */
function computeScoreFractions({ offsets, neighbours }: Graph, scores: Float64Array): Float64Array {
  const fractions = new Float64Array(scores.length);
  for (let v = 0; v < scores.length; v++) {
    let total = scores[v];
    for (let i = offsets[v]; i < offsets[v + 1]; i++) total += scores[neighbours[i]];
    fractions[v] = scores[v] / total || 0;
  }
  return fractions;
}

export async function createIndependentSetSolver(
  { graph }: OccupancyModel,
  search: Search,
): Promise<ExclusionSolver> {
  const { stream, job } = search;
  const ascentWork = graph.vertexCount * 80 + ASCENT_SWEEPS * (8 * graph.vertexCount + 4 * graph.edgeCount);
  async function ascend(scores: Float64Array, p: Float64Array, seedVertex?: number): Promise<Int32Array> {
    const fugacities = scores.map(expm1);
    for (let sweep = 0; sweep < ASCENT_SWEEPS; sweep++) {
      // Conditioning on one vertex of a hidden set removes many of the vertices that hide it.
      if (seedVertex !== undefined)
        for (let i = graph.offsets[seedVertex]; i < graph.offsets[seedVertex + 1]; i++)
          fugacities[graph.neighbours[i]] = p[graph.neighbours[i]] = 0;
      relaxProbabilities(graph, fugacities, p);
      await job.checkpoint();
    }
    return orderDescending(p);
  }

  return {
    orders: (await listStructuralOrders(graph, job)).flatMap((order) => [order, order.toReversed()]),
    async maximiseScore(scores) {
      const p = computeScoreFractions(graph, scores);
      return (await search.spendWork(ascentWork)) ? ascend(scores, p) : orderDescending(p);
    },
    async restartAscent(scores) {
      if (!(await search.spendWork(ascentWork))) return undefined;
      const p = computeScoreFractions(graph, scores).map((fraction) => fraction * nextUniform(stream));
      return ascend(scores, p, nextBelow(stream, p.length));
    },
  };
}
