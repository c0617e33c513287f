// The method `anneal`: log Z by integrating the mean of the statistic from a model whose Z is known. See docs/counting.md.
import { NoAnswerError } from "../../../core/errors.ts";
import { createStream, deriveSeed } from "../../../core/random.ts";
import { withArena } from "../../../engine/backends.ts";
import type { Job } from "../../../engine/job.ts";
import type { AnnealingPath } from "../../../models/definition.ts";
import type { Model } from "../../../models/model.ts";
import { getDefinition, hasCapability } from "../../../models/registry.ts";
import { computeMean } from "../../../stats/moments.ts";
import { isDisorderUnstable } from "../../../structure/potts-order.ts";
import type { Count, CountRequest, Method } from "../../method.ts";
import { selectDepth } from "../few-chains.ts";
import { glauberDynamics } from "../glauber.ts";
import { addInfeasibleStates } from "../initial-states/factors.ts";
import { findInitialStates } from "../initial-states/index.ts";
import { kempeDynamics } from "../kempe.ts";
import { Pilot, reservePilot } from "../pilot.ts";
import { clusterDynamics, screenFrustration } from "../swendsen-wang.ts";
import { createAnnealer, DEFAULT_WORK, MIN_STEPS, PathIntegral, type Annealer } from "./integral.ts";
import { UNTESTED_BURN_IN_WORK } from "./node-run.ts";

/** A node may burn in for this many of the pilot's windows, or for this work. */
const MAX_BURN_IN = { windows: 16, work: 2e8 };

/**
 * Checks that the dynamics mixes at the target, then integrates along the model's path whose start is the `rank`-th
 * nearest to it, or along the given path.
 */
export async function integratePath<Settings>(
  annealer: Annealer<Settings>,
  rank: number | AnnealingPath | undefined,
  model: Model,
  request: CountRequest,
  job: Job,
): Promise<Count> {
  const { type, settings } = annealer;
  const paths = typeof rank === "object" ? [rank] : getDefinition(model).getAnnealingPaths(model);
  if (paths[0].length < Number.EPSILON) {
    // The slope cannot change by more than rounding on so short a path.
    const value = paths[0].initialLogZ + paths[0].length * paths[0].initialSlope;
    return { guarantee: "exact", logZ: { value, lower: value, upper: value } };
  }
  if (typeof rank === "number" && rank >= paths.length)
    throw new NoAnswerError("the model has no second path");
  const stepWork = type.getStepWork(model, settings);
  await reservePilot(
    request.budget,
    stepWork,
    undefined,
    Math.min(DEFAULT_WORK, request.budget.remainingWork) / 4 + 64 * stepWork,
  );
  const window = await withArena(job.backend, (arena) =>
    new Pilot(model, type.openDynamics(model, settings, { arena, job }), request, job).runToConvergence(),
  );
  const mean = computeMean(window.means);
  const path =
    typeof rank !== "number"
      ? paths[0]
      : paths.toSorted((a, b) => Math.abs(a.initialMean - mean) - Math.abs(b.initialMean - mean))[rank];
  // Near the ground state one domain left over from a disordered start outweighs the signal, yet is too rare for a test.
  const restarts = path.startsOrdered;
  const nodeSettings = {
    model,
    initialStates: addInfeasibleStates(
      model,
      (await findInitialStates(model, job)).states,
      createStream(deriveSeed(request.seed, "relaxed states")),
    ),
    restartStates: restarts ? [] : undefined,
    minBurnIn: Math.max(
      MIN_STEPS,
      Math.min(window.steps / (restarts ? 1.5 : 3), UNTESTED_BURN_IN_WORK / stepWork),
    ),
    maxBurnIn: Math.max(MAX_BURN_IN.windows * window.steps, MAX_BURN_IN.work / stepWork),
  };
  const integral = new PathIntegral(path, annealer, nodeSettings, request, job);
  await integral.refine();
  const { value, halfWidth } = integral;
  return {
    guarantee: "estimated",
    logZ: { value, lower: value - halfWidth, upper: value + halfWidth },
    details: { dynamics: type.name, ...integral.details },
  };
}

const byGlauber = createAnnealer(glauberDynamics, { scan: "sweep" });
const byClusters = createAnnealer(clusterDynamics, { addsSweep: true });
const byClustersAndSweeps = createAnnealer(clusterDynamics, { addsSweep: true, balancesWork: true });
const byKempeChains = createAnnealer(kempeDynamics, null);
const withClusters = {
  name: "anneal",
  requiredCapabilities: ["ferromagnetic"],
  programs: [byClusters.program],
} as const;

/** Along the model's first path, by Glauber dynamics. */
export function countByGlauber(model: Model, request: CountRequest, job: Job): Promise<Count> {
  const settings = { ...byGlauber.settings, depth: selectDepth(model, request) };
  return integratePath({ ...byGlauber, settings }, undefined, model, request, job);
}

export const annealingMethods: Method[] = [
  {
    name: "anneal",
    variant: "glauber",
    requiredCapabilities: [],
    programs: [byGlauber.program],
    async count(model, request, job) {
      if (hasCapability(model, "ferromagnetic") && isDisorderUnstable(model))
        throw new NoAnswerError(`single-site updates mix slowly in the ordered phase, at beta ${model.beta}`);
      return countByGlauber(model, request, job);
    },
  },
  {
    ...withClusters,
    variant: "swendsen-wang",
    count: (...parameters) => integratePath(byClusters, 0, ...parameters),
  },
  {
    ...withClusters,
    variant: "swendsen-wang",
    requiredCapabilities: ["binary-spins"],
    screenModel: screenFrustration,
    count: (...parameters) => integratePath(byClustersAndSweeps, 0, ...parameters),
  },
  {
    ...withClusters,
    variant: "longer path",
    premium: 1 / 16,
    count: (...parameters) => integratePath(byClusters, 1, ...parameters),
  },
  {
    name: "anneal",
    variant: "kempe",
    requiredCapabilities: ["potts-couplings"],
    programs: [byKempeChains.program],
    count: (...parameters) => integratePath(byKempeChains, undefined, ...parameters),
  },
];
