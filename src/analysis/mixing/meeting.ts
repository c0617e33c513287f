// The upper bound. The distance from the worst start after t steps is at most the probability that the bounding chain has
// not coalesced by then, so the mixing time is at most the quantile of the meeting time that leaves 1/(2e) above it.
import { log } from "../../core/elementary.ts";
import { deriveSeed } from "../../core/random.ts";
import { runBlocks } from "../../engine/blocks.ts";
import { estimateChainBytes } from "../../engine/chains/create.ts";
import type { Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import type { Estimate } from "../../methods/method.ts";
import type { Model } from "../../models/model.ts";
import { isOccupancyModel } from "../../models/registry.ts";
import { computeStudentQuantile } from "../../stats/distributions.ts";
import { computeMean, computeStandardError } from "../../stats/moments.ts";
import { MIXING_DISTANCE } from "../exact-mixing.ts";
import { estimateCouplingWork, createCoupling, type Coupling } from "./couplings.ts";
import {
  countFirstRoundBlocks,
  MANY_BLOCKS,
  getNextMeasurementStep,
  countSecondRoundBlocks,
  computeStepLimit,
  type TimeScale,
  type Settings,
} from "./schedule.ts";

/** A coupling with fewer chains than this runs several times in each block. */
const MIN_CHAINS = 8;
const LIMIT_SWEEPS = 2000;
const LIMIT_WORK = 5e8;
/** A bounding chain has stalled if, after this many sweeps and this much work, doubling the time leaves this fraction undecided. */
const STALL = { sweeps: 24, work: 2e8, fraction: 0.98 };

interface Spec {
  model: Model;
  timeScale: TimeScale;
  seed: number;
  limit: number;
  stopsOnStall: boolean;
}

/** The first measured step at which each chain had coalesced, or Infinity. */
async function runUntilCoalesced(
  coupling: Coupling,
  { timeScale, limit, stopsOnStall }: Spec,
  job: Job,
): Promise<number[]> {
  const times: number[] = [];
  let earlier = {
    steps: Math.max(STALL.sweeps * timeScale.sweep, STALL.work / timeScale.stepWork) / 4,
    undecided: Infinity,
  };
  for (let steps = 0; times.length < coupling.size && steps < limit;) {
    const next = Math.min(limit, getNextMeasurementStep(steps, timeScale));
    await job.runSteps(next - steps, timeScale.stepWork, coupling.advance);
    steps = next;
    for (const coalescedCount = coupling.size - coupling.countUncoalesced(); times.length < coalescedCount;)
      times.push(steps);
    if (!stopsOnStall || times.length > 0 || steps < 2 * earlier.steps) continue;
    const undecided = coupling.countUndecided();
    if (undecided > STALL.fraction * earlier.undecided) break;
    earlier = { steps, undecided };
  }
  return Array.from({ length: coupling.size }, (_, chain) => times[chain] ?? Infinity);
}

export const meetingProgram: Program<Spec, number[]> = {
  name: "meeting",
  open(spec, arena, job) {
    const coupling = createCoupling(spec.model, arena);
    return async (block) => {
      const times: number[] = [];
      while (times.length < MIN_CHAINS) {
        coupling.resetBounds(deriveSeed(spec.seed, times.length), block);
        times.push(...(times.includes(Infinity) ? [Infinity] : await runUntilCoalesced(coupling, spec, job)));
      }
      return times;
    };
  },
};

/**
 * Hoeffding's inequality, in its relative-entropy form, on the fraction of each block's chains that have not coalesced.
 * It assumes only that blocks are independent. The fractions are non-increasing, so it holds at the first significant time.
 */
function boundByHoeffding(blocks: number[][], risk: number): number {
  const times = Float64Array.from(blocks.flat()).sort();
  const isSignificant = (fraction: number): boolean =>
    fraction < MIXING_DISTANCE &&
    blocks.length *
      ((fraction && fraction * log(fraction / MIXING_DISTANCE)) +
        (1 - fraction) * log((1 - fraction) / (1 - MIXING_DISTANCE))) >=
      -log(risk);
  return times.find((_, index) => isSignificant(1 - (index + 1) / times.length)) ?? Infinity;
}

/**
 * For few blocks: by Cantelli's inequality the quantile is at most mean + k deviations, for any distribution. The mean of the
 * terms below is at least that, whatever centre and scale they use, and Student's interval across blocks bounds it.
 */
function boundByCantelli(blocks: number[][], risk: number, sweep: number): number {
  const k = Math.sqrt(1 / MIXING_DISTANCE - 1);
  const mean = computeMean(blocks.flat());
  const deviation = Math.sqrt(computeMean(blocks.flat().map((time) => (time - mean) ** 2))) || 1;
  if (mean === Infinity) return Infinity;
  const terms = blocks.map((times) =>
    computeMean(times.map((time) => time + (k * ((time - mean) ** 2 / deviation + deviation)) / 2)),
  );
  // A few blocks may agree by coincidence, but the last site's first update alone has a deviation of pi / sqrt(6) sweeps.
  const error = Math.max(computeStandardError(terms), (Math.PI * sweep) / Math.sqrt(6 * blocks.length));
  return Math.ceil(computeMean(terms) + computeStudentQuantile(1 - risk, blocks.length - 1) * error);
}

/** A confidence bound on the mixing time from each block's meeting times, or Infinity. */
export function boundFromMeetings(blocks: number[][], risk: number, sweep: number): number {
  return blocks.length >= MANY_BLOCKS ? boundByHoeffding(blocks, risk) : boundByCantelli(blocks, risk, sweep);
}

export interface Meeting {
  upper: number | null;
  /** The mean number of steps until the bounding chain coalesces, if every run did. */
  meetingTime: Estimate | null;
  blocks: number;
}

export async function estimateUpperBound(settings: Settings, sweep: number, job: Job): Promise<Meeting> {
  const { model } = settings;
  const timeScale = {
    sweep,
    stepWork: estimateCouplingWork(model) * (isOccupancyModel(model) ? 1 : MIN_CHAINS),
  };
  const limit = computeStepLimit(settings, timeScale, LIMIT_SWEEPS, LIMIT_WORK);
  const runRound = async (name: string, blocks: number, steps: number): Promise<number[][]> => {
    const spec = {
      model,
      timeScale,
      limit,
      seed: deriveSeed(settings.seed, name),
      stopsOnStall: settings.maxSweeps === undefined,
    };
    const results: number[][] = [];
    const workload = { blocks, work: steps * timeScale.stepWork, bytes: 3 * estimateChainBytes(model) };
    for await (const times of runBlocks(job, meetingProgram, spec, workload)) {
      job.reportProgress({
        phase: "coalescing the bounding chain",
        done: results.push(times),
        total: blocks,
      });
      if (blocks < MANY_BLOCKS && times.includes(Infinity)) break;
    }
    return results;
  };
  let blocks = await runRound("meeting", countFirstRoundBlocks(settings, timeScale), 50 * timeScale.sweep);
  const steps = computeMean(blocks.map((times) => Math.max(...times)));
  const extraBlocks = countSecondRoundBlocks(settings, steps, timeScale);
  if (extraBlocks > 0) blocks = await runRound("more meetings", extraBlocks, steps);

  const upper = boundFromMeetings(blocks, settings.errorProbability, timeScale.sweep);
  const means = blocks.map(computeMean);
  return {
    upper: upper < Infinity ? upper : null,
    meetingTime: means.includes(Infinity)
      ? null
      : { value: computeMean(means), error: computeStandardError(means) },
    blocks: blocks.length,
  };
}
