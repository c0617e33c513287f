// Perfect matchings that are heavy and far apart. Each favours the edges that the earlier ones did not use.
import blossom from "edmonds-blossom-fixed";
import { log } from "../../../core/elementary.ts";
import { nextExponential } from "../../../core/random.ts";
import { edgeEnds } from "../../../graph/graph.ts";
import { computeVertexScaling, scaleEdgeWeights } from "../../../models/matching/scaling.ts";
import { getFugacity, type OccupancyModel } from "../../../models/model.ts";
import { findPerfectMatching } from "../../../graph/perfect-matching.ts";
import { GROUP_COUNT } from "../convergence.ts";
import { orderDescending } from "./greedy.ts";
import { BLOSSOM_WORK, MAX_BLOSSOM_WORK, SCORE_SCALE } from "./matchings.ts";
import type { InitialStates, Search } from "./search.ts";

/** Subtracted from the log weight of an edge for each earlier state that has it. The first states are optimal under it. */
const PENALTIES = [0, 1, 8];
const MIN_SCORE = -700;

export async function searchPerfectMatchings(model: OccupancyModel, search: Search): Promise<InitialStates> {
  const { graph } = model;
  const ends = edgeEnds(graph);
  const scores = scaleEdgeWeights(model, computeVertexScaling(model)).map((weight) =>
    weight > 0 ? Math.max(MIN_SCORE, log(weight)) : MIN_SCORE,
  );
  const useCounts = new Uint8Array(graph.edgeCount);
  const blossomWork = BLOSSOM_WORK * graph.vertexCount * (graph.vertexCount + graph.edgeCount);

  function findMates(index: number): ArrayLike<number> {
    const penalised = scores.map((score, e) => score - (PENALTIES[index] ?? 1) * useCounts[e]);
    if (model.weights && index < PENALTIES.length && blossomWork <= MAX_BLOSSOM_WORK) {
      const toInteger = (score: number): number => Math.round(SCORE_SCALE * (score - 2 * MIN_SCORE));
      return blossom(
        Array.from(penalised, (score, e) => [ends[2 * e], ends[2 * e + 1], toInteger(score)]),
        true,
      );
    }
    // Gumbel noise makes each greedy choice a draw in proportion to the weights.
    const priorities = penalised.map((score) => score - log(1e-9 + nextExponential(search.stream)));
    return findPerfectMatching(graph, orderDescending(priorities))!;
  }

  const states: Uint8Array[] = [];
  let logZLowerBound = -Infinity;
  while (states.length < GROUP_COUNT) {
    const mates = findMates(states.length);
    const state = useCounts.map((_, e) => Number(mates[ends[2 * e]] === ends[2 * e + 1]));
    state.forEach((spin, e) => (useCounts[e] += spin));
    const logWeight = state.reduce((sum, spin, e) => (spin ? sum + log(getFugacity(model, e)) : sum), 0);
    logZLowerBound = Math.max(logZLowerBound, logWeight);
    states.push(state);
    await search.job.checkpoint();
  }
  return { states, logZLowerBound };
}
