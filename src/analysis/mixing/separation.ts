// The lower bound. If the chain has mixed by step t, its distributions from any two starts are within 2/(2e) of each other from
// then on. So an event whose probability differs by more shows that it has not, and no sample from equilibrium is needed.
import { deriveSeed } from "../../core/random.ts";
import { runBlocks } from "../../engine/blocks.ts";
import { estimateChainBytes } from "../../engine/chains/create.ts";
import type { Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import type { Estimate } from "../../methods/method.ts";
import { computeStudentQuantile } from "../../stats/distributions.ts";
import { computeMean, computeStandardError } from "../../stats/moments.ts";
import { MIXING_DISTANCE } from "../exact-mixing.ts";
import { measureAutocorrelationTime } from "./autocorrelation.ts";
import { createEnsemble, selectStarts } from "./ensembles.ts";
import { createPolymerEnsemble } from "./polymer.ts";
import {
  countFirstRoundBlocks,
  getNextMeasurementStep,
  countSecondRoundBlocks,
  computeStepLimit,
  type TimeScale,
  type Settings,
} from "./schedule.ts";

const LIMIT_SWEEPS = 200;
const LIMIT_WORK = 2e8;
/** A block's halves have merged when the event's probabilities in them differ by less than this. */
const MERGED_SEPARATION = MIXING_DISTANCE;
const TIMED_BLOCKS = 8;

interface Spec extends Pick<Settings, "model" | "polymers" | "dynamics"> {
  starts: Uint8Array[];
  timeScale: TimeScale;
  seed: number;
  /** A block runs for at least `minSteps` steps, and then until its halves merge or it has taken `limit`. */
  minSteps: number;
  limit: number;
  /** How many blocks go on to measure the autocorrelation time. */
  timedBlocks: number;
}

interface Block {
  /** The step count and the contrast of each chain, at each measurement. */
  measurements: { steps: number; contrasts: Float64Array }[];
  merged: boolean;
  autocorrelationTime: number | null;
}

/** P(contrast > level) in the first half of the chains, minus the same in the second half. */
function computeSeparation(contrasts: Float64Array, level: number): number {
  const half = contrasts.length / 2;
  return (
    contrasts.reduce((sum, contrast, chain) => sum + (contrast > level ? (chain < half ? 1 : -1) : 0), 0) /
    half
  );
}

export const separationProgram: Program<Spec, Block> = {
  name: "separation",
  open({ model, polymers, dynamics, starts, timeScale, seed, minSteps, limit, timedBlocks }, arena, job) {
    const ensemble = polymers
      ? createPolymerEnsemble(polymers, arena, timeScale, job)
      : createEnsemble({ model, dynamics, timeScale }, starts, arena, job);
    return async (block) => {
      await ensemble.start(seed, block);
      const measurements: Block["measurements"] = [];
      let [steps, merged] = [0, false];
      while (steps < minSteps || (steps < limit && !merged)) {
        const next = getNextMeasurementStep(steps, timeScale);
        await ensemble.advance(next - steps);
        const contrasts = ensemble.computeContrasts();
        measurements.push({ steps: (steps = next), contrasts });
        merged ||= computeSeparation(contrasts, computeMean(contrasts)) < MERGED_SEPARATION;
      }
      const timed = merged && block < timedBlocks;
      return {
        measurements,
        merged,
        autocorrelationTime: timed ? await measureAutocorrelationTime(ensemble, steps, timeScale) : null,
      };
    };
  },
};

/**
 * The last step up to which every measurement rejects mixing, or 0. This is a fixed-sequence test, so its error
 * probability is that of one test: it errs only if it errs at the first measurement after the mixing time.
 */
function findLastUnmixedStep(blocks: Block[], risk: number): number {
  const quantile = computeStudentQuantile(1 - risk, blocks.length - 1);
  let last = 0;
  for (let index = 0; blocks.every(({ measurements }) => index < measurements.length); index++) {
    const rows = blocks.map(({ measurements }) => measurements[index].contrasts);
    const level = computeMean(rows.map(computeMean));
    const gaps = rows.map((contrasts) => computeSeparation(contrasts, level));
    if (computeMean(gaps) - quantile * computeStandardError(gaps) <= 2 * MIXING_DISTANCE) break;
    last = blocks[0].measurements[index].steps;
  }
  return last;
}

export interface Separation {
  lower: number;
  /** Whether the halves merged in every block. If not, the bound is only as long as the run. */
  merged: boolean;
  autocorrelationTime: Estimate | null;
  blocks: number;
}

export async function estimateLowerBound(
  settings: Settings,
  timeScale: TimeScale,
  job: Job,
): Promise<Separation> {
  const { model, polymers, dynamics } = settings;
  const starts = polymers ? [] : await selectStarts({ model, dynamics, timeScale }, job);
  const timedBlocks = settings.lowerOnly ? 0 : TIMED_BLOCKS;
  const runRound = async (
    name: string,
    blocks: number,
    minSteps: number,
    limit: number,
  ): Promise<Block[]> => {
    const spec = {
      model,
      polymers,
      dynamics,
      starts,
      timeScale,
      seed: deriveSeed(settings.seed, name),
      minSteps,
      limit,
      timedBlocks,
    };
    const workload = {
      blocks,
      work: Math.max(minSteps, 40 * timeScale.sweep) * timeScale.stepWork,
      bytes: 3 * estimateChainBytes(model),
    };
    const results: Block[] = [];
    for await (const block of runBlocks(job, separationProgram, spec, workload))
      job.reportProgress({
        phase: "separating the initial states",
        done: results.push(block),
        total: blocks,
      });
    return results;
  };
  const limit = computeStepLimit(settings, timeScale, LIMIT_SWEEPS, LIMIT_WORK);
  let blocks = await runRound("separation", countFirstRoundBlocks(settings, timeScale), 0, limit);
  const merged = blocks.every((block) => block.merged);
  const steps = Math.max(...blocks.map(({ measurements }) => measurements.at(-1)!.steps));
  // Measuring the chains costs about as much as updating them.
  const extraBlocks = countSecondRoundBlocks(settings, 2 * steps, timeScale);
  if (extraBlocks > 0) blocks = await runRound("more separations", extraBlocks, steps, steps);

  const times = blocks.flatMap((block) => block.autocorrelationTime ?? []);
  const resolved = merged && 2 * times.length > Math.min(blocks.length, TIMED_BLOCKS);
  return {
    lower: findLastUnmixedStep(blocks, settings.errorProbability) + 1,
    merged,
    autocorrelationTime: resolved ? { value: computeMean(times), error: computeStandardError(times) } : null,
    blocks: blocks.length,
  };
}
