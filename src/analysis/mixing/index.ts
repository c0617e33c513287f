// Bounds on the mixing time of a Markov chain, and its local relaxation times, on graphs of any size: see docs/analysis.md.
import { InputError } from "../../core/errors.ts";
import { parseOptions } from "../../core/schema.ts";
import { version } from "../../core/version.ts";
import { shouldRunInWorker, runInWorker } from "../../engine/run-in-worker.ts";
import { Job } from "../../engine/job.ts";
import type { Estimate } from "../../methods/method.ts";
import { removeNames, type Model } from "../../models/model.ts";
import { getSiteIndices, reduceModel } from "../../models/parts.ts";
import { hasCapability, parseSingleSiteModel } from "../../models/registry.ts";
import { siteName, type Site } from "../../models/sites.ts";
import type { Provenance } from "../../planner/solve.ts";
import { mixingSchema, type MixingOptions } from "../options.ts";
import { measureLocalTimes, selectSites, type LocalTimes } from "./local.ts";
import { estimateUpperBound } from "./meeting.ts";
import { preparePolymers } from "./polymer.ts";
import { estimateLowerBound } from "./separation.ts";
import { prepareChains } from "./stepped-chains.ts";

export interface MixingResult extends Provenance {
  confidence: number;
  /** The mixing time in single-site steps: to distance 1/(2e) from the worst start. `upper` is null if unknown. */
  steps: { lower: number; upper: number | null };
  /** The steps in a sweep, which for Glauber dynamics is the number of free sites, and the same bounds in sweeps. */
  stepsPerSweep: number;
  sweeps: { lower: number; upper: number | null };
  /** The mean steps until the bounding chain coalesces; null if it did not. */
  meetingTime: Estimate | null;
  /** Of the model's statistic, in steps; null if the starts never merged, or the run was too short to estimate it. */
  autocorrelationTime: Estimate | null;
  /** False if the starts were still distinguishable at the end, so that a longer run would raise the lower bound. */
  merged: boolean;
  blocks: { lower: number; upper: number };
  /** For each of `sites`, and then of `topSites`. */
  local?: LocalTimes[];
}

/**
 * Confidence bounds on the mixing time of a chain, by default Glauber dynamics with uniformly random free sites: above from the time that
 * a bounding chain takes to coalesce, and below from a statistic that distinguishes two initial states.
 */
export async function mixing(fullModel: Model, ...rest: [options?: MixingOptions]): Promise<MixingResult> {
  fullModel = parseSingleSiteModel(fullModel);
  const options = parseOptions(mixingSchema, rest);
  if (shouldRunInWorker(options)) return runInWorker("mixing", fullModel, options);
  const job = new Job(options);
  const { confidence, lowerOnly, blocks, maxSweeps } = options;
  const method = options.method === "auto" ? "glauber" : options.method;
  const { free } = reduceModel(fullModel);
  const model = removeNames(free.model);
  const sites = selectSites(fullModel, free, options.sites, options.topSites);
  const getName = (site: number): Site => siteName(fullModel, getSiteIndices(free)?.[site] ?? site);
  const isPolymer = method.startsWith("polymer");
  if (isPolymer && sites.length > 0)
    throw new InputError(`sites and topSites require a chain on spins, not the method ${method}`);
  const settings = {
    model,
    seed: job.seed,
    lowerOnly,
    errorProbability: (1 - confidence) / 2,
    blocks,
    maxSweeps,
  };
  const polymers = isPolymer ? await preparePolymers(model, method, job) : undefined;
  const setting = polymers
    ? { model, timeScale: polymers.timeScale }
    : await prepareChains(model, method, job);
  const { timeScale, dynamics } = setting;
  const hasBoundingChain =
    method === "glauber" && (hasCapability(model, "exclusion") || hasCapability(model, "ferromagnetic"));
  const upperResult =
    !hasBoundingChain || settings.lowerOnly
      ? { upper: polymers?.upper ?? null, meetingTime: null, blocks: 0 }
      : await estimateUpperBound(settings, timeScale.sweep, job);
  const lowerResult = await estimateLowerBound(
    { ...settings, dynamics, polymers: polymers?.spec },
    timeScale,
    job,
  );
  const { upper, meetingTime } = upperResult;
  const { merged, autocorrelationTime } = lowerResult;
  const lower = Math.max(lowerResult.lower, polymers?.lower ?? 1);
  return {
    version,
    seed: job.seed,
    backend: job.backend,
    method,
    guarantee: "estimated",
    confidence,
    steps: { lower, upper },
    stepsPerSweep: timeScale.sweep,
    sweeps: { lower: lower / timeScale.sweep, upper: upper && upper / timeScale.sweep },
    meetingTime,
    autocorrelationTime,
    merged,
    blocks: { lower: lowerResult.blocks, upper: upperResult.blocks },
    ...(sites.length > 0 && { local: await measureLocalTimes(setting, getName, sites, settings, job) }),
  };
}
