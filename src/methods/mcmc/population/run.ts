// One population: chains follow a schedule of tilts, with importance weights exp(sum of tilt increment * statistic).
import { exp } from "../../../core/elementary.ts";
import { createStream, deriveSeed, nextBelow, nextUniform, type Stream } from "../../../core/random.ts";
import { unpackRow } from "../../../engine/chains/chains.ts";
import type { Job } from "../../../engine/job.ts";
import type { Program } from "../../../engine/program.ts";
import type { Model } from "../../../models/model.ts";
import { getDefinition } from "../../../models/registry.ts";
import { computeLogMeanExp, computeVariance } from "../../../stats/moments.ts";
import { advanceSweeps, type Dynamics, type DynamicsType } from "../dynamics.ts";
import { Accumulator, type Measurement, type Recording } from "../measurement.ts";

/** Changing the parameters can cost as much as a step, so they change once in this many. */
export const STEPS_PER_RUNG = 2;
/** The schedule is adapted in this many segments with equal numbers of rungs. */
export const SEGMENT_COUNT = 32;
/** The burn-in at the first tilt, as a fraction of the schedule. */
export const BURN_IN_FRACTION = 1 / 8;
/** Chains are resampled when their effective number falls below this fraction. */
const MIN_EFFECTIVE_FRACTION = 0.7;

/** `resampled` is population annealing. The other two keep their weights, and the reverse one starts at the target. */
export type RunKind = "resampled" | "forward" | "reverse";

export interface PopulationSpec<Settings> {
  model: Model;
  settings: Settings;
  seed: number;
  /** The tilts at the ends of the segments, from the easy tilt to 0. */
  knots: number[];
  rungsPerSegment: number;
  /** By block. Blocks beyond it are `resampled`. */
  kinds?: RunKind[];
  /** For a reverse run. */
  initialStates?: Uint8Array[];
  /** What a resampled run records at the target. */
  measurement?: { steps: number; recording: Recording };
  drawsSample?: boolean;
}

export interface PopulationRun {
  /** The log of an unbiased estimate of Z(target) / Z(easy tilt), from a run that is not reversed. */
  logRatio: number;
  /** By chain, since the last resampling. */
  logWeights: Float64Array;
  /** By segment, from a forward run: the variance of the statistic times its autocorrelation time, in rungs. */
  frictions: Float64Array;
  measurement?: Measurement;
  sample?: Uint8Array;
}

/** Systematic resampling. A chain that has offspring keeps its own lane, so that only the others are overwritten. */
export function drawParents(weights: Float64Array, stream: Stream): Int32Array {
  const scale = weights.length / weights.reduce((sum, weight) => sum + weight);
  const parents = new Int32Array(weights.length).fill(-1);
  const extraParents: number[] = [];
  for (let chain = 0, drawn = 0, cumulative = nextUniform(stream); chain < weights.length; chain++) {
    for (
      cumulative += scale * weights[chain];
      drawn < Math.min(weights.length, Math.floor(cumulative));
      drawn++
    ) {
      if (parents[chain] < 0) parents[chain] = chain;
      else extraParents.push(chain);
    }
  }
  // Rounding can leave the last lane without a parent.
  return parents.map((parent, chain) => (parent >= 0 ? parent : (extraParents.pop() ?? chain)));
}

async function runPopulation<Settings>(
  dynamics: Dynamics,
  spec: PopulationSpec<Settings>,
  block: number,
  job: Job,
): Promise<PopulationRun> {
  const { model, knots, rungsPerSegment } = spec;
  const { chains, sweepsPerStep } = dynamics;
  const kind = spec.kinds?.[block] ?? "resampled";
  const rungCount = SEGMENT_COUNT * rungsPerSegment;
  const getTilt = (rung: number): number => {
    const position = (kind === "reverse" ? rungCount - rung : rung) / rungsPerSegment;
    const segment = Math.min(SEGMENT_COUNT - 1, Math.floor(position));
    return knots[segment + 1] - (segment + 1 - position) * (knots[segment + 1] - knots[segment]);
  };
  const setRung = (rung: number): void =>
    dynamics.setModel(getDefinition(model).tiltModel(model, getTilt(rung)));
  const stream = createStream(deriveSeed(spec.seed, "resampling"), block);
  const [statistics, logWeights, segmentSums] = Array.from(
    { length: 3 },
    () => new Float64Array(chains.chainCount),
  );
  const frictions = new Float64Array(SEGMENT_COUNT);
  let logRatio = 0;

  function resampleIfDegenerate(minFraction: number): void {
    const logMean = computeLogMeanExp(logWeights);
    const weights = logWeights.map((logWeight) => exp(logWeight - logMean));
    if (weights.length / weights.reduce((sum, weight) => sum + weight * weight, 0) >= minFraction) return;
    dynamics.resampleChains(drawParents(weights, stream));
    logRatio += logMean;
    logWeights.fill(0);
  }

  setRung(0);
  dynamics.reseed(spec.seed, block);
  await dynamics.initialiseChains(kind === "reverse" ? spec.initialStates : undefined);
  await advanceSweeps(dynamics, BURN_IN_FRACTION * rungCount * STEPS_PER_RUNG * sweepsPerStep, job);
  await job.runSteps(rungCount, STEPS_PER_RUNG * dynamics.stepWork, (count, done) => {
    for (let rung = done + 1; rung <= done + count; rung++) {
      const increment = (kind === "reverse" ? -1 : 1) * (getTilt(rung) - getTilt(rung - 1));
      chains.computeStatistics(statistics);
      for (let chain = 0; chain < statistics.length; chain++) {
        logWeights[chain] += increment * statistics[chain];
        segmentSums[chain] += statistics[chain];
      }
      if (rung % rungsPerSegment === 0) {
        frictions[rung / rungsPerSegment - 1] = computeVariance(segmentSums) / rungsPerSegment;
        segmentSums.fill(0);
      }
      if (kind === "resampled" && (rung % 4 === 0 || rung === rungCount))
        resampleIfDegenerate(rung < rungCount ? MIN_EFFECTIVE_FRACTION : Infinity);
      setRung(rung);
      dynamics.runSweeps(STEPS_PER_RUNG * sweepsPerStep);
    }
  });
  // Chains with hard constraints verify here that none is still violated.
  if (kind === "resampled") chains.computeStatistics(statistics);
  const sample = spec.drawsSample
    ? unpackRow(chains.exportRows(chains.chainCount), nextBelow(stream, chains.chainCount))
    : undefined;
  return { logRatio: logRatio + computeLogMeanExp(logWeights), logWeights, frictions, sample };
}

export function createPopulationProgram<Settings>(
  type: DynamicsType<Settings>,
): Program<PopulationSpec<Settings>, PopulationRun> {
  return {
    name: `population by ${type.name}`,
    open(spec, arena, job) {
      const dynamics = type.openDynamics(spec.model, spec.settings, { arena, job });
      const accumulator = new Accumulator(dynamics, spec.measurement?.recording);
      return async (block) => {
        const run = await runPopulation(dynamics, spec, block, job);
        return {
          ...run,
          measurement: spec.measurement && (await accumulator.measureSteps(spec.measurement.steps, job)),
        };
      };
    },
  };
}

/** Moves the knots so that every segment has the same thermodynamic length, the integral of sqrt(friction) d tilt. */
export function adaptKnots(knots: number[], frictions: Float64Array): number[] {
  const lengths = frictions.map(
    (friction, segment) => Math.sqrt(friction) * Math.abs(knots[segment + 1] - knots[segment]),
  );
  // A fifth of the rungs stay where they were, so that no stretch in which nothing was seen is left empty.
  const floor = lengths.reduce((sum, length) => sum + length) / SEGMENT_COUNT / 4 || 1;
  const total = lengths.reduce((sum, length) => sum + length + floor, 0);
  let [segment, passed] = [0, 0];
  return knots.map((knot, index) => {
    if (index === 0 || index === SEGMENT_COUNT) return knot;
    const position = (total * index) / SEGMENT_COUNT;
    while (passed + lengths[segment] + floor < position) passed += lengths[segment++] + floor;
    return (
      knots[segment] +
      ((position - passed) / (lengths[segment] + floor)) * (knots[segment + 1] - knots[segment])
    );
  });
}
