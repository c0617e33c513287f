// Multicanonical cluster dynamics (the multibondic algorithm of Janke and Kappler, 1995), for first-order transitions.
// Swendsen-Wang steps run with the weight of b bonds multiplied by exp(g(b)), where g >= 0 fills the valley of P(b) between
// the phases. A sweep goes on until a state is accepted, with probability exp(-g(b)). The accepted states form a Markov
// chain with the model's own distribution, so they need no reweighting, and an error in g costs time alone.
import { exp, expm1, log } from "../../../core/elementary.ts";
import { NoAnswerError } from "../../../core/errors.ts";
import { createStream, deriveSeed, nextUniform } from "../../../core/random.ts";
import { BUNDLES } from "../../../engine/chains/chains.ts";
import { createChains, estimateChainBytes, estimateClusterWork } from "../../../engine/chains/create.ts";
import type { PottsChains } from "../../../engine/chains/potts.ts";
import type { PottsModel } from "../../../models/model.ts";
import type { Method } from "../../method.ts";
import { createChainMethod } from "../chain-method.ts";
import { delegateToChains, type DynamicsType } from "../dynamics.ts";
import { measureBondProfile, type BondProfile } from "./free-energy.ts";

export interface MultibondicSettings {
  /** g(b), for b from 0 to the number of edges. */
  biases: Float64Array;
  /** By S: the slope of g at the typical b, by which the proposal of bonds is tilted. */
  slopes: Float64Array;
  /** The expected number of cluster steps for each accepted state. */
  stepsPerSweep: number;
  /** The budget is charged for the expected steps. A block of chains may exceed them by this much work. */
  maxOverrunWork: number;
}

/** The 32 chains are the fewest that give sound errors. */
const DEPTH = 2;
/** Successive states are so correlated that a sweep may as well accept several. */
const ACCEPTANCES_PER_SWEEP = 8;
/** A sweep cannot be interrupted, and one that is this long has met a barrier that the number of bonds does not show. */
const MAX_SWEEP_WORK = 2e9;

/** Piecewise linear through points with ascending x, and constant beyond them. */
function tabulate(xs: number[], ys: number[], length: number): Float64Array {
  let next = 0;
  return new Float64Array(length).map((_, x) => {
    while (next < xs.length && xs[next] <= x) next++;
    if (next === 0 || next === xs.length) return ys[Math.max(0, next - 1)];
    return ys[next - 1] + ((x - xs[next - 1]) / (xs[next] - xs[next - 1])) * (ys[next] - ys[next - 1]);
  });
}

/** Raises P(b) to its maximum between its first and last peaks. Outside them g is constant. */
export function flattenProfile(
  { bonds, statistics, logProbabilities }: BondProfile,
  edgeCount: number,
): Omit<MultibondicSettings, "maxOverrunWork"> {
  const isPeak = (value: number, level: number): boolean =>
    !(logProbabilities[level - 1] > value || logProbabilities[level + 1] > value);
  const [first, last] = [logProbabilities.findIndex(isPeak), logProbabilities.findLastIndex(isPeak)];
  const max = Math.max(...logProbabilities);
  const biases = logProbabilities.map(
    (_, level) => max - logProbabilities[Math.min(last, Math.max(first, level))],
  );
  const slopes = biases.map((_, level) => {
    const [lower, upper] = [Math.max(0, level - 1), Math.min(biases.length - 1, level + 1)];
    return (biases[upper] - biases[lower]) / Math.max(1, bonds[upper] - bonds[lower]);
  });
  const sumWeights = (getBias: (level: number) => number): number =>
    logProbabilities.reduce((sum, value, level) => sum + exp(value + getBias(level) - max), 0);
  return {
    biases: tabulate(bonds, biases, edgeCount + 1),
    slopes: tabulate(statistics, slopes, edgeCount + 1),
    stepsPerSweep: (ACCEPTANCES_PER_SWEEP * sumWeights((level) => biases[level])) / sumWeights(() => 0),
  };
}

export const multibondicDynamics: DynamicsType<MultibondicSettings> = {
  name: "multicanonical",
  getStepWork: (model, { stepsPerSweep }) =>
    BUNDLES * DEPTH * (stepsPerSweep + 1) * estimateClusterWork(model),
  getBytes: (model) => estimateChainBytes(model, DEPTH),
  openDynamics(model, settings, { arena }) {
    const { biases, slopes } = settings;
    const { kernels } = arena;
    const chains = createChains(model, arena, DEPTH) as PottsChains;
    const { clusters, colours } = chains.steps;
    const odds = expm1((model as PottsModel).beta);
    const dropProbabilities = slopes.map((slope) => 1 / (1 + exp(log(odds) + slope)));
    const maxSteps = MAX_SWEEP_WORK / estimateClusterWork(model);
    const maxOverrunSteps = settings.maxOverrunWork / estimateClusterWork(model);
    let stream = createStream(0);
    let overrunSteps = 0;

    function runSweep(lane: number): void {
      kernels.loadClusterLane(clusters, colours, chains.chainCount, lane);
      // An accepted state has the model's own distribution, in which the bonds are independent given the colours.
      let bondCount = kernels.drawBonds(clusters, kernels.listMonochromaticEdges(clusters), 1 / (1 + odds));
      kernels.buildClusters(clusters, bondCount);
      kernels.recolourClusters(clusters);
      overrunSteps -= settings.stepsPerSweep;
      for (let step = 0, accepted = 0; accepted < ACCEPTANCES_PER_SWEEP; step++) {
        if (++overrunSteps > maxOverrunSteps)
          throw new NoAnswerError("its sweeps exceed the expected cluster updates by more than the budget");
        if (step > maxSteps)
          throw new NoAnswerError(`a chain stayed near ${bondCount} bonds for ${step} cluster updates`);
        const statistic = kernels.listMonochromaticEdges(clusters);
        const proposed = kernels.drawBonds(clusters, statistic, dropProbabilities[statistic]);
        // Metropolis-Hastings. After a rejection the previous clusters are recoloured.
        if (
          nextUniform(stream) <
          exp(biases[proposed] - biases[bondCount] - slopes[statistic] * (proposed - bondCount))
        )
          kernels.buildClusters(clusters, (bondCount = proposed));
        kernels.recolourClusters(clusters);
        if (nextUniform(stream) < exp(-biases[bondCount])) accepted++;
      }
      kernels.storeClusterLane(clusters, colours, chains.chainCount, lane);
    }

    return {
      ...delegateToChains(chains),
      sweepsPerStep: 1,
      stepWork: this.getStepWork(model, settings),
      reseed(seed, block) {
        chains.reseed(seed, block);
        stream = createStream(deriveSeed(seed, "acceptance"), block);
        overrunSteps = 0;
      },
      runSweeps(sweepCount) {
        for (let sweep = 0; sweep < sweepCount; sweep++) {
          for (let lane = 0; lane < chains.chainCount; lane++) runSweep(lane);
          if (model.pins) chains.resampleSymmetry();
        }
      },
    };
  },
};

export const multicanonical: Method = {
  ...createChainMethod(multibondicDynamics, async (model, request, job) => {
    const profile = await measureBondProfile(model as PottsModel, request, job);
    const settings = flattenProfile(profile, model.graph.edgeCount);
    if (request.hasAlternatives && settings.biases.every((bias) => bias < 1))
      throw new NoAnswerError("the number of bonds has no barrier to flatten");
    return {
      settings: { ...settings, maxOverrunWork: request.budget.remainingWork },
      details: { clusterUpdatesPerSweep: Math.round(settings.stepsPerSweep) },
    };
  }),
  requiredCapabilities: ["ferromagnetic"],
  hasRunLength: false,
  // Its forecast is that of a full run, where other chains' forecasts are only lower bounds.
  premium: 2,
};
