// The live model in each view, behind one interface. A step has a fixed length, so the frame rate cannot affect a run.
import {
  createBoundingChain,
  createChain,
  sample,
  siteCount,
  type Chain,
  type Model,
  type OccupancyModel,
} from "spinlane";
import { getModelInfo } from "../settings.ts";
import { alignColours, countSymmetricColours, updateGroundColour } from "./colours.ts";

/** What a picture shows. */
export interface Configuration {
  spins: Uint8Array;
  /** Whether the spin 2 means undecided. */
  isBounds?: boolean;
  /** The colour to leave blank, so that the polymers stand out. */
  groundColour?: number;
}

export interface Animation {
  readonly chainCount: number;
  /** A power of two. */
  readonly stepsPerSweep: number;
  /** `index` is the number of earlier steps. */
  runStep(index: number): void | Promise<void>;
  setParameter(value: number): void;
  getConfiguration(): Configuration;
  /** A chain's statistic, or the number of undecided sites. */
  computeStatistic(chain: number): number;
}

/** On a small graph, chains that are not drawn fill the histogram while the drawn one moves slowly enough to watch. */
const MAX_SIZE_FOR_LANES = 12_000;
const LANES = 128;
/** Up to this many sites, a sweep is drawn in several steps. */
const MAX_SITES_FOR_PARTIAL_SWEEPS = 2500;
const PARTIAL_STEPS_PER_SWEEP = 16;

function startChains(model: Model, method: "glauber" | "swendsen-wang", seed: number): Chain {
  const chains = siteCount(model) + model.graph.edgeCount / 4 <= MAX_SIZE_FOR_LANES ? LANES : 1;
  return createChain(model, { method, seed, chains, scan: chains > 1 ? "random" : "sweep" });
}

function createGlauberAnimation(model: Model, seed: number): Animation {
  const chain = startChains(model, "glauber", seed);
  const sites = siteCount(model);
  const stepsPerSweep =
    chain.chains > 1 && sites <= MAX_SITES_FOR_PARTIAL_SWEEPS ? PARTIAL_STEPS_PER_SWEEP : 1;
  const countUpdates = (steps: number): number => Math.floor((steps * sites) / stepsPerSweep);
  return {
    chainCount: chain.chains,
    stepsPerSweep,
    runStep: (index) =>
      stepsPerSweep === 1 ? chain.sweep() : chain.update(countUpdates(index + 1) - countUpdates(index)),
    setParameter: chain.setParameter,
    getConfiguration: () => ({ spins: chain.spins() }),
    computeStatistic: chain.statistic,
  };
}

function createPolymerAnimation(model: Model, seed: number): Animation {
  const glauber = createGlauberAnimation(model, seed);
  let groundColour = 0;
  return {
    ...glauber,
    runStep(index) {
      void glauber.runStep(index);
      if ((index + 1) % glauber.stepsPerSweep === 0)
        groundColour = updateGroundColour(groundColour, glauber.getConfiguration().spins);
    },
    getConfiguration: () => ({ ...glauber.getConfiguration(), groundColour }),
  };
}

function createClusterAnimation(model: Model, seed: number): Animation {
  const chain = startChains(model, "swendsen-wang", seed);
  const colourCount = countSymmetricColours(model);
  let spins = chain.spins();
  return {
    chainCount: chain.chains,
    stepsPerSweep: 1,
    runStep() {
      chain.sweep();
      spins = colourCount ? alignColours(chain.spins(), spins, colourCount) : chain.spins();
    },
    setParameter: chain.setParameter,
    getConfiguration: () => ({ spins }),
    computeStatistic: chain.statistic,
  };
}

/** How many sweeps the finished picture stays before the bounds open again. */
const RESTART_DELAY_SWEEPS = 15;

function createBoundsAnimation(model: Model, seed: number): Animation {
  const chain = createBoundingChain(model as OccupancyModel, { seed });
  let spins = chain.spins();
  let sweepsSinceCoalescence = 0;
  return {
    chainCount: 1,
    stepsPerSweep: 1,
    runStep() {
      sweepsSinceCoalescence = spins.includes(2) ? 0 : sweepsSinceCoalescence + 1;
      if (sweepsSinceCoalescence > RESTART_DELAY_SWEEPS) chain.restart();
      else chain.sweep();
      spins = chain.spins();
    },
    setParameter: chain.setParameter,
    getConfiguration: () => ({ spins, isBounds: true }),
    computeStatistic: () => spins.reduce((count, spin) => count + (spin >> 1), 0),
  };
}

const MAX_BATCH_SAMPLES = 64;
const MAX_BATCH_SITES = 2e5;
/** In nominal seconds. It is small because the picture waits for a batch. */
const DEFAULT_BATCH_BUDGET = 3;

/** A step shows the next independent sample. They are drawn in batches, each seeded by the index of its first step. */
async function createSampleAnimation(
  model: Model,
  seed: number,
  budget = DEFAULT_BATCH_BUDGET,
): Promise<Animation> {
  const { controlParameter } = getModelInfo({ model: model.kind });
  const samples = Math.min(MAX_BATCH_SAMPLES, Math.ceil(MAX_BATCH_SITES / siteCount(model)));
  const drawBatch = (offset: number): Promise<{ spins: Uint8Array; statistic: number }[]> =>
    Array.fromAsync(sample(model, { samples, seed: (seed + offset) % 2 ** 53, budget, workers: 1 }));
  const getControlValue = (): unknown => Reflect.get(model, controlParameter);
  let [batch, batchValue] = [await drawBatch(0), getControlValue()];
  let current = batch.shift()!;
  return {
    chainCount: 1,
    stepsPerSweep: 1,
    async runStep(index) {
      if (batch.length === 0 || batchValue !== getControlValue())
        [batch, batchValue] = [await drawBatch(index + 1), getControlValue()];
      current = batch.shift()!;
    },
    setParameter: (value) => (model = { ...model, [controlParameter]: value }),
    getConfiguration: () => ({ spins: current.spins }),
    computeStatistic: () => current.statistic,
  };
}

/** By the setting `view`. */
export const ANIMATIONS: Record<
  string,
  (model: Model, seed: number, budget?: number) => Animation | Promise<Animation>
> = {
  samples: createSampleAnimation,
  glauber: createGlauberAnimation,
  polymers: createPolymerAnimation,
  "swendsen-wang": createClusterAnimation,
  bounds: createBoundsAnimation,
};
