// Chains in two halves that start far apart, with a statistic that distinguishes the halves.
import { sequence } from "../../core/arrays.ts";
import type { Arena } from "../../engine/arena.ts";
import { unpackRow, Chains } from "../../engine/chains/chains.ts";
import { BitSlicedChains } from "../../engine/chains/bit-sliced.ts";
import type { Job } from "../../engine/job.ts";
import { components } from "../../graph/components.ts";
import { fillGreedily } from "../../methods/mcmc/initial-states/greedy.ts";
import { findInitialStates } from "../../methods/mcmc/initial-states/index.ts";
import type { OccupancyModel } from "../../models/model.ts";
import { getDefinition, hasCapability, isOccupancyModel } from "../../models/registry.ts";
import { openSteppedChains, type ChainSetting } from "./stepped-chains.ts";

export interface Ensemble {
  /** The run depends only on `seed` and `index`. */
  start(seed: number, index: number): Promise<void> | void;
  advance(steps: number): Promise<void>;
  /** For each chain, a number that starts higher in the first half than in the second. */
  computeContrasts(): Float64Array;
  /** For each chain, the model's statistic. */
  computeStatistics(): Float64Array;
}

/** Two maximal sets, the second avoiding the first: on a bipartite graph, its sides. The first prefers `firstSites`. */
function buildMaximalSets(model: OccupancyModel, firstSites: number[]): Uint8Array[] {
  const moveToFront = (sites: Int32Array, isFirst: (site: number) => boolean): Int32Array =>
    Int32Array.from([...sites.filter(isFirst), ...sites.filter((site) => !isFirst(site))]);
  const order =
    model.siteType === "vertex" ? components(model.graph).vertices : sequence(model.graph.edgeCount);
  const first = fillGreedily(
    model,
    moveToFront(order, (site) => firstSites.includes(site)),
  );
  return [
    first,
    fillGreedily(
      model,
      moveToFront(order, (site) => !first[site]),
    ),
  ];
}

/** Cluster moves can permute the states of all sites in one step, so only the statistic distinguishes their starts. */
const contrastsStatistic = ({ model, dynamics }: ChainSetting): boolean =>
  dynamics !== undefined && !isOccupancyModel(model);

/** The initial configurations of the two halves. */
export async function selectStarts(
  setting: ChainSetting,
  job: Job,
  firstSites: number[] = [],
): Promise<Uint8Array[]> {
  const { model } = setting;
  if (isOccupancyModel(model)) return buildMaximalSets(model, firstSites);
  if (!setting.dynamics && hasCapability(model, "ferromagnetic"))
    return [0, 1].map((colour) => new Uint8Array(model.graph.vertexCount).fill(colour));
  const { states } = await findInitialStates(model, job);
  if (!setting.dynamics && hasCapability(model, "binary-spins")) {
    // The candidate of least energy, and its global flip.
    const candidates = [states[0].map(() => 0), ...states];
    const energies = candidates.map((state) => getDefinition(setting.model).computeStatistic(model, state));
    const first = candidates[energies.indexOf(Math.min(...energies))];
    return [first, first.map((spin) => 1 - spin)];
  }
  const scores = states.map((state) =>
    contrastsStatistic(setting)
      ? getDefinition(setting.model).computeStatistic(model, state)
      : state.reduce((sum, spin, site) => sum + Number(spin === states[0][site]), 0),
  );
  return [Math.max(...scores), Math.min(...scores)].map((score) => states[scores.indexOf(score)]);
}

/** The contrast is the overlap with the first start, less that with the second, where the two differ. */
function createOverlapContrast(chains: Chains, [first, second]: Uint8Array[]): () => Float64Array {
  const { arena, chainCount } = chains;
  if (chains instanceof BitSlicedChains) {
    const { sites } = chains.layout;
    const differing = sequence(sites.length).filter((i) => first[sites[i]] !== second[sites[i]]);
    const count = differing.length;
    const listed = arena.ints(differing.map((i) => 2 * i + first[sites[i]]));
    const vectors = arena.ints(4 * count);
    return () => {
      arena.kernels.gatherAgreement(chains.getIndicators().vectors, listed, count, vectors);
      // Not the override of Ising chains, whose statistic is not a count of indicators.
      return Chains.prototype.computeStatistics.call(chains, undefined, { vectors, count, sites: null });
    };
  }
  if (chains.countStates?.() && first.every((spin, site) => spin === 0 && second[site] === 1)) {
    return () => {
      const counts = chains.countStates!()!;
      const stateCount = counts.length / chainCount;
      return new Float64Array(chainCount).map(
        (_, chain) => counts[chain * stateCount] - counts[chain * stateCount + 1],
      );
    };
  }
  return () => {
    const rows = chains.exportRows(chainCount);
    return new Float64Array(chainCount).map((_, chain) => {
      const spins = unpackRow(rows, chain);
      let sum = 0;
      for (let site = 0; site < spins.length; site++)
        sum += Number(spins[site] === first[site]) - Number(spins[site] === second[site]);
      return sum;
    });
  };
}

export function createEnsemble(
  setting: ChainSetting,
  starts: Uint8Array[],
  arena: Arena,
  job: Job,
): Ensemble {
  const { chains, start, advance } = openSteppedChains(setting, arena, job);
  const computeStatistics = (): Float64Array => chains.computeStatistics();
  return {
    start: (seed, index) => start(seed, index, starts),
    advance,
    computeContrasts: contrastsStatistic(setting) ? computeStatistics : createOverlapContrast(chains, starts),
    computeStatistics,
  };
}
