// log Z of a connected Potts model: log q + beta m + the log of the polymer partition function.
// With each polymer's weight multiplied by z^size, the derivative of that log is the mean number of coloured vertices over z.
import { log } from "../../core/elementary.ts";
import { createStream, deriveSeed } from "../../core/random.ts";
import { runBlocks } from "../../engine/blocks.ts";
import type { Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import type { PottsModel } from "../../models/model.ts";
import type { Count, CountRequest } from "../method.ts";
import { createPrecisionError, repeatToPrecision, type Trial } from "../precision.ts";
import { computeSingletonMass, estimateWorkload } from "./dynamics.ts";
import { GrownChain, type GrownSpec } from "./grown.ts";
import { summariseReplicates, integrateActivity, REPLICATES, allocateStrata } from "./integral.ts";
import { boundUnproposedMass, computeBurnInTime } from "./modes.ts";
import { prepareGrown } from "./prepare-grown.ts";

interface Spec {
  chain: GrownSpec;
  seed: number;
  burnInTime: number;
  strata: number;
  /** How many proposals are measured at each activity. */
  proposals: number;
}

const DEFAULT_WORK = 2e8;
/** With an epsilon, the first run is a pilot of this much work, unless it happens to be enough. */
const PILOT_WORK = 2e7;
/** The maximum gap between the polymer and Potts log Z that an interval includes, and its maximum fraction of epsilon. */
const MAX_GAP = 0.01;
const GAP_FRACTION = 0.25;

export const countProgram: Program<Spec, number> = {
  name: "polymer-count",
  open({ chain: spec, seed, burnInTime, strata, proposals }, arena, job) {
    const chain = new GrownChain(spec, arena);
    return (block) => {
      chain.start(seed, block);
      // Runs are counted in proposals, each of which has the stationary distribution. A count within a fixed time would be biased.
      return integrateActivity(
        strata,
        createStream(deriveSeed(seed, "activities"), block),
        async (activity) => {
          chain.setActivity(activity);
          await chain.advance(Infinity, job, Math.ceil(burnInTime * (1 + activity * chain.rate)));
          chain.resetAverages();
          await chain.advance(Infinity, job, proposals);
          return chain.averages.size;
        },
      );
    };
  },
};

export async function countByPolymers(
  model: PottsModel,
  { seed, epsilon, confidence, budget, partCount: componentCount = 1 }: CountRequest,
  job: Job,
): Promise<Count> {
  const targetWidth = epsilon && epsilon / componentCount;
  const limit = Math.min(MAX_GAP / componentCount, GAP_FRACTION * (targetWidth ?? Infinity));
  const targetDivergence = Math.max(Number.EPSILON, Math.min(limit / 10, 1e-4 * computeSingletonMass(model)));
  const prepared = await prepareGrown(model, { seed, target: targetDivergence, limit }, job);
  const { modes, rate, workPerTime } = prepared;
  const burnInTime = computeBurnInTime(modes, targetDivergence);
  const ground = log(model.q) + model.beta * model.graph.edgeCount;
  // The gap may have either sign: the polymer model lacks some colourings, and has others twice.
  const gapBound =
    boundUnproposedMass(modes, Math.min(Number.MAX_VALUE, PILOT_WORK / workPerTime), 0) +
    prepared.undetectableMass +
    4 * Number.EPSILON * ground;
  if (targetWidth && gapBound > 0.75 * targetWidth) {
    throw createPrecisionError(
      `a half-width of ${targetWidth} is below the gap between the polymer and Potts models`,
      2 * gapBound,
    );
  }

  const proposalWork = rate > 0 ? workPerTime / rate : Infinity;
  const burnIn = burnInTime * (1 + rate / 2);
  const runTrial = async (work: number, round: number): Promise<Trial<Count>> => {
    const { strata, proposals, total } = allocateStrata(work / proposalWork, burnIn);
    const spec = {
      chain: prepared.spec,
      seed: deriveSeed(seed, "runs", round),
      burnInTime,
      strata,
      proposals,
    };
    const workload = estimateWorkload(
      prepared,
      REPLICATES,
      rate > 0 ? (2 * strata * (burnIn + proposals)) / rate : 0,
    );
    const replicates: number[] = [];
    for await (const replicate of runBlocks(job, countProgram, spec, workload))
      job.reportProgress({
        phase: "annealing the polymers",
        done: replicates.push(replicate),
        total: REPLICATES,
      });
    const { value, halfWidth: samplingError } = summariseReplicates(replicates, confidence, rate / total);
    const logZ = {
      value: ground + value,
      lower: ground + Math.max(0, value - samplingError - gapBound) - 4 * Number.EPSILON * ground,
      upper: ground + value + samplingError + gapBound,
    };
    const details = {
      ...prepared.details,
      polymerLogZ: value,
      allowance: gapBound,
      strata,
      proposals: total,
    };
    // The samplingError is scaled so that it meets epsilon just when the total half-width does.
    const scale = targetWidth ? targetWidth / (targetWidth - gapBound) : 1;
    return {
      result: { guarantee: "estimated", logZ, details },
      error: scale * samplingError,
      work: rate > 0 ? total * proposalWork : work,
    };
  };
  return repeatToPrecision(
    runTrial,
    Math.min(targetWidth ? PILOT_WORK : DEFAULT_WORK, budget.remainingWork / 2),
    targetWidth ? { name: "epsilon", value: targetWidth } : undefined,
    budget,
  );
}
