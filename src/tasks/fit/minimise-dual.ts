// With x the logs of the fugacities, log Z(x) - targets . x is convex, and its gradient is the marginals minus the targets.
// It is at least the entropy of any distribution with those marginals, so a negative value proves that there is none.
import { dot } from "../../core/arrays.ts";
import { exp, log } from "../../core/elementary.ts";
import { NoAnswerError } from "../../core/errors.ts";
import type { Job } from "../../engine/job.ts";
import { DIRECT_REQUEST } from "../../methods/method.ts";
import { exact } from "../../methods/exact/index.ts";
import { getFugacity, type OccupancyModel } from "../../models/model.ts";
import { MAX_FUGACITY } from "../../models/occupancy.ts";
import { getDefinition } from "../../models/registry.ts";
import { estimateIn, type EstimateResult } from "../estimate.ts";
import type { EstimateOptions } from "../options.ts";
import { QuasiNewton } from "./quasi-newton.ts";

const MAX_ROUNDS = { exact: 400, sampled: 60 };
/** Exact marginals are cheap, so they are fitted this much more closely than was asked. */
const EXACT_TIGHTENING = 1e-4;
/** The maximum change of a log fugacity in one round, and its maximum initial offset from the log odds of its target. */
const INITIAL_STEP_LIMIT = 1.5;
const MAX_GUESS_OFFSET = 3;
const MAX_LOG = log(MAX_FUGACITY) - 1e-9;

export interface Iterate {
  weights: Float64Array;
  result: EstimateResult;
  /** The greatest distance of a marginal from its target, with three standard errors added. */
  deviation: number;
  relativeDeviation: number;
  /** The maximum ratio of that distance to the site's tolerance, and its site. */
  toleranceRatio: number;
  worstSite: number;
}

export interface Descent {
  /** The best point that was reached. */
  best?: Iterate;
  /** Whether the targets were proved impossible. */
  infeasible: boolean;
  /** A site that fell short of its target at the greatest fugacity that a model may have. */
  atLimit?: number;
  /** The error with which `estimate` failed at some iterate. */
  failure?: NoAnswerError;
}

/** The fugacities that would be right on a tree (the Bethe approximation), clamped by MAX_GUESS_OFFSET. */
function computeInitialGuess(model: OccupancyModel, targets: Float64Array): Float64Array {
  const { sites, cliques, cliqueCount } = getDefinition(model).exclusion!.getCliqueCover(model.graph);
  const extra = new Float64Array(targets.length);
  const loads = new Float64Array(cliqueCount);
  sites.forEach((site, i) => (loads[cliques[i]] += targets[site] || 0));
  sites.forEach((site, i) => (extra[site] += log((1 - (targets[site] || 0)) / (1 - loads[cliques[i]]))));
  return targets.map((target, site) =>
    target > 0 ? log(target / (1 - target)) + Math.min(MAX_GUESS_OFFSET, extra[site] || 0) : 0,
  );
}

const computeMaxNorm = (values: Float64Array): number =>
  values.reduce((max, value) => Math.max(max, Math.abs(value)), 0);

async function isProvedInfeasible(
  model: OccupancyModel,
  targets: Float64Array,
  logs: Float64Array,
  job: Job,
): Promise<boolean> {
  const { logZ } = await exact.count(model, { ...DIRECT_REQUEST, confidence: 1 }, job);
  const targetTerm = dot(
    logs,
    targets.map((target) => target || 0),
  );
  return logZ.value - targetTerm < -1e-9 * (1 + Math.abs(targetTerm));
}

/** Moves the fugacities of a reduced model toward targets, which are NaN for sites that keep theirs. */
export async function minimiseDual(
  model: OccupancyModel,
  targets: Float64Array,
  getTolerance: (target: number) => number,
  method: EstimateOptions["method"],
  job: Job,
): Promise<Descent> {
  const maskUntargeted = (values: Float64Array): Float64Array =>
    values.map((value, site) => (targets[site] > 0 ? value : 0));
  const count = targets.filter((target) => target > 0).length;
  const tolerances = targets.map(getTolerance);
  const divideBy = (values: Float64Array, divisors: Float64Array): Float64Array =>
    maskUntargeted(values.map((value, site) => value / divisors[site]));
  /** In units of each site's tolerance. */
  const computeRootMeanSquare = (values: Float64Array): number => {
    const scaled = divideBy(values, tolerances);
    return Math.sqrt(dot(scaled, scaled) / (count || 1));
  };
  const newton = new QuasiNewton(maskUntargeted(targets.map((target) => 1 / (target * (1 - target)))));
  // The worst of many sites lies several errors out, and its fugacity was set from a measurement as noisy.
  let minNoise = 1 / (3 + 2 * Math.sqrt(2 * log(2 * count + 2)));
  let logs = computeInitialGuess(model, targets);
  let last: { logs: Float64Array; gradient: Float64Array } | undefined;
  let [best, error, stepLimit]: [Iterate | undefined, number | undefined, number] = [
    undefined,
    undefined,
    INITIAL_STEP_LIMIT,
  ];

  for (let round = 0; ; round++) {
    const weights = logs.map((value, site) => (targets[site] > 0 ? exp(value) : getFugacity(model, site)));
    const result: EstimateResult | NoAnswerError = await estimateIn(
      job.fork("fit", round),
      { ...model, weights },
      { method, marginals: true, omitsObservables: true, error },
    ).catch((failure: unknown) => {
      if (failure instanceof NoAnswerError && !job.stopped) return failure;
      throw failure;
    });
    if (result instanceof NoAnswerError) return { best, infeasible: false, failure: result };
    const errors = maskUntargeted(result.marginals!.errors);
    const gradient = maskUntargeted(result.marginals!.values.map((value, site) => value - targets[site]));
    const distances = gradient.map((value, site) => Math.abs(value) + 3 * errors[site]);
    const deviation = computeMaxNorm(distances);
    const ratios = divideBy(distances, tolerances);
    const toleranceRatio = computeMaxNorm(ratios);
    if (!best || toleranceRatio < best.toleranceRatio) {
      const relativeDeviation = computeMaxNorm(divideBy(distances, targets));
      const worstSite = ratios.indexOf(toleranceRatio);
      best = { weights, result, deviation, relativeDeviation, toleranceRatio, worstSite };
    }
    job.reportProgress({ phase: `fitting, within ${deviation.toPrecision(2)}: round`, done: round + 1 });

    const isExact = result.guarantee === "exact";
    if (toleranceRatio <= (isExact ? EXACT_TIGHTENING : 1)) return { best, infeasible: false };
    if (isExact && round % 4 === 3 && (await isProvedInfeasible({ ...model, weights }, targets, logs, job)))
      return { best, infeasible: true };
    const atLimit = logs.findIndex((value, site) => value === MAX_LOG && gradient[site] < -tolerances[site]);
    if (round >= MAX_ROUNDS[isExact ? "exact" : "sampled"])
      return { best, infeasible: false, ...(atLimit >= 0 && { atLimit }) };

    const noise = computeRootMeanSquare(errors);
    if (last) {
      const [before, step] = [last.gradient, logs.map((value, site) => value - last!.logs[site])];
      const change = gradient.map((value, site) => value - before[site]);
      if (computeRootMeanSquare(change) > 4 * noise) newton.updateHessian(step, change);
      // A step that stopped well short of the minimum along its line doubles the step limit.
      const slope = dot(step, gradient) / -dot(step, before);
      stepLimit =
        slope < -0.5 && isExact
          ? 2 * stepLimit
          : slope > 0.5
            ? computeMaxNorm(step) / 2
            : Math.min(INITIAL_STEP_LIMIT, 2 * stepLimit);
    }
    const isWithinNoise = computeRootMeanSquare(gradient) < 2 * noise;
    if (isWithinNoise && noise <= 1.1 * minNoise) minNoise *= 0.85;
    if (noise > 0)
      error =
        result.mean.error * Math.min(1, Math.max(minNoise, computeRootMeanSquare(gradient) / 8) / noise) ||
        undefined;

    const step = newton.step(gradient);
    const length = Math.min(isWithinNoise ? 0.6 : 1, stepLimit / computeMaxNorm(step));
    last = { logs, gradient };
    logs = logs.map((value, site) => Math.max(-MAX_LOG, Math.min(MAX_LOG, value + length * step[site])));
  }
}
