// Under an exclusion constraint a product distribution lives on the subsets of one feasible set S, and at best has
// F = the sum over S of log(1 + fugacity). So the ascent seeks a feasible set of maximum total score log(1 + fugacity).
import { log1p } from "../../../core/elementary.ts";
import { siteCount } from "../../../graph/sites.ts";
import type { OccupancyModel } from "../../../models/model.ts";
import { GROUP_COUNT } from "../convergence.ts";
import { fillGreedily } from "./greedy.ts";
import { createIndependentSetSolver } from "./independent-sets.ts";
import { createMatchingSolver } from "./matchings.ts";
import { sortByFreeEnergy, type InitialStates, type Optimum, type Search } from "./search.ts";

export interface ExclusionSolver {
  /** Orders of the sites whose greedy sets lie far apart. */
  orders: Int32Array[];
  /** An order whose greedy set has a high total score. */
  maximiseScore(scores: Float64Array): Promise<Int32Array>;
  /** The same from a random point, or undefined once the work is spent. */
  restartAscent?(scores: Float64Array): Promise<Int32Array | undefined>;
}

/** Each is subtracted in turn from the scores of the best set, to find the phases that compete with it, at any distance. */
const PENALTIES = [1, 8];
const MAX_RESTARTS = 64;

function computeDistance(a: Uint8Array, b: Uint8Array): number {
  let distance = 0;
  for (let site = 0; site < a.length; site++) distance += a[site] ^ b[site];
  return distance;
}

/** Adds the candidate that is farthest from all the states, until there are GROUP_COUNT. */
function addFarthestStates(states: Uint8Array[], candidates: Uint8Array[]): Uint8Array[] {
  const distances = candidates.map(() => Infinity);
  for (let next = 0; next < GROUP_COUNT; next++) {
    states[next] ??= candidates[distances.indexOf(Math.max(...distances))];
    candidates.forEach(
      (candidate, i) => (distances[i] = Math.min(distances[i], computeDistance(candidate, states[next]))),
    );
  }
  return states;
}

export async function searchExclusionStates(model: OccupancyModel, search: Search): Promise<InitialStates> {
  const scores = model.weights?.map(log1p) ?? new Float64Array(siteCount(model)).fill(log1p(model.lambda));
  const solver = await (model.siteType === "vertex" ? createIndependentSetSolver : createMatchingSolver)(
    model,
    search,
  );
  const optima: Optimum[] = [];
  async function addOptimum(order: Int32Array): Promise<Uint8Array> {
    const state = fillGreedily(model, order);
    let freeEnergy = 0;
    for (let site = 0; site < state.length; site++) freeEnergy += state[site] * scores[site];
    optima.push({ state, freeEnergy });
    await search.job.checkpoint();
    return state;
  }

  for (const order of solver.orders) await addOptimum(order);
  await addOptimum(await solver.maximiseScore(scores));
  const [{ state: incumbent }] = sortByFreeEnergy(optima);
  const alternatives: Uint8Array[] = [];
  for (const penalty of PENALTIES) {
    const penalised = scores.slice();
    for (let site = 0; site < scores.length; site++)
      penalised[site] -= incumbent[site] * Math.min(penalty, 0.99 * scores[site]);
    alternatives.push(await addOptimum(await solver.maximiseScore(penalised)));
  }
  for (
    let restart = 0, order;
    restart < MAX_RESTARTS && (order = await solver.restartAscent?.(scores));
    restart++
  )
    await addOptimum(order);

  const ranked = sortByFreeEnergy(optima);
  const required = [new Uint8Array(scores.length), ...new Set([ranked[0].state, ...alternatives])];
  return {
    states: addFarthestStates(
      required,
      ranked.map(({ state }) => state),
    ),
    logZLowerBound: ranked[0].freeEnergy,
  };
}
