// The method `worm`, for matchings at any fugacity and for perfect matchings. See docs/methods.md.
import { log } from "../../core/elementary.ts";
import { NoAnswerError } from "../../core/errors.ts";
import { deriveSeed } from "../../core/random.ts";
import { withArena } from "../../engine/backends.ts";
import { estimateWormBytes, estimateWormSweepWork, WormChains } from "../../engine/chains/worm.ts";
import type { Job } from "../../engine/job.ts";
import type { AnnealingPath } from "../../models/definition.ts";
import { computeVertexScaling, scaleEdgeWeights } from "../../models/matching/scaling.ts";
import { getMaxFugacity, type OccupancyModel } from "../../models/model.ts";
import { getDefinition, hasCapability } from "../../models/registry.ts";
import { addInQuadrature, computeMean } from "../../stats/moments.ts";
import type { Count, CountRequest, Method } from "../method.ts";
import { integratePath } from "./annealing/index.ts";
import { createAnnealer } from "./annealing/integral.ts";
import { createChainMethod } from "./chain-method.ts";
import { countByCliques, screenLowFugacity } from "./cliques.ts";
import { delegateToChains, type DynamicsType } from "./dynamics.ts";
import { Pilot, reservePilot } from "./pilot.ts";

export const wormDynamics: DynamicsType<null> = {
  name: "worm",
  getStepWork: (model) => estimateWormSweepWork(model as OccupancyModel),
  getBytes: (model) => estimateWormBytes(model as OccupancyModel),
  openDynamics(model, settings, { arena }) {
    const chains = new WormChains(model as OccupancyModel, arena);
    return {
      ...delegateToChains(chains),
      sweepsPerStep: 1,
      stepWork: this.getStepWork(model, settings),
      runSweeps: (sweepCount) => chains.runSweeps(sweepCount),
    };
  },
};

const annealer = createAnnealer(wormDynamics, null);

/** Up to this fugacity the lanes of `cliques` give far more effective samples for their work than worms do. */
const MAX_LANE_FUGACITY = 1000;

/** log Z by `cliques` up to MAX_LANE_FUGACITY, which is where the statistic varies most, and by worms from there. */
async function countMatchings(model: OccupancyModel, request: CountRequest, job: Job): Promise<Count> {
  const initialTilt = log(MAX_LANE_FUGACITY / getMaxFugacity(model));
  if (initialTilt >= 0) throw new NoAnswerError(`cliques are faster up to fugacity ${MAX_LANE_FUGACITY}`);
  // The tilt is quadratic in the position, so that the slope at the start is known to be 0.
  const path: AnnealingPath = {
    name: `lambda ${MAX_LANE_FUGACITY}`,
    initialLogZ: 0,
    initialSlope: 0,
    initialMean: 0,
    length: Math.sqrt(-initialTilt),
    getPoint: (position) => ({ tilt: initialTilt + position * position, gain: 2 * position, origin: 0 }),
  };
  const partRequest = { ...request, epsilon: request.epsilon && Math.SQRT1_2 * request.epsilon };
  const high = await integratePath(annealer, path, model, partRequest, job);
  const low = await countByCliques(getDefinition(model).tiltModel(model, initialTilt), partRequest, job);
  const value = low.logZ.value + high.logZ.value;
  const halfWidth = addInQuadrature(low.logZ.upper - low.logZ.value, high.logZ.upper - high.logZ.value);
  return {
    guarantee: "estimated",
    logZ: { value, lower: value - halfWidth, upper: value + halfWidth },
    details: high.details,
  };
}

/** A pilot must find at most this mean number of pairs of monomers. Otherwise the fugacity grows by FUGACITY_GROWTH. */
const MAX_PAIR_COUNT = 0.05;
const FUGACITY_GROWTH = 1e6;
const MAX_RELAXED_FUGACITY = 1e80;

/**
 * With scaled weights times a fugacity x, Z(x) = x^(n/2) Z / P(no monomer), and that probability is at least 1 - the
 * mean number of pairs of monomers. Once the mean is small it falls as 1 / x, so one more factor makes it negligible.
 */
async function countPerfectMatchings(model: OccupancyModel, request: CountRequest, job: Job): Promise<Count> {
  const { vertexCount } = model.graph;
  const stepWork = estimateWormSweepWork({ ...model, perfect: undefined });
  await reservePilot(request.budget, stepWork, undefined, 256 * stepWork);
  // Equal weights stay equal, since the lanes then have a control variate.
  const factors = model.weights
    ? computeVertexScaling(model)
    : new Float64Array(vertexCount).fill(1 / Math.sqrt(model.lambda));
  const weights = model.weights && scaleEdgeWeights(model, factors);
  const relaxModel = (lambda: number): OccupancyModel => ({
    ...model,
    perfect: undefined,
    lambda,
    weights: weights && weights.map((weight) => lambda * weight),
  });
  let fugacity = 1000 * vertexCount * vertexCount;
  for (let pairCount = Infinity; pairCount > MAX_PAIR_COUNT; fugacity *= FUGACITY_GROWTH) {
    if (fugacity > MAX_RELAXED_FUGACITY)
      throw new NoAnswerError(
        `${pairCount.toPrecision(2)} pairs of monomers remain at fugacity ${MAX_RELAXED_FUGACITY}`,
      );
    if (pairCount < Infinity) await reservePilot(request.budget, stepWork, undefined, 256 * stepWork);
    const relaxed = relaxModel(fugacity);
    const pilotRequest = { ...request, seed: deriveSeed(request.seed, "monomers") };
    const { means } = await withArena(job.backend, (arena) => {
      const dynamics = wormDynamics.openDynamics(relaxed, null, { arena, job });
      return new Pilot(relaxed, dynamics, pilotRequest, job).runToConvergence();
    });
    pairCount = vertexCount / 2 - computeMean(means);
  }
  const { logZ, ...answer } = await countMatchings(relaxModel(fugacity), request, job);
  const shift = factors.reduce((sum, factor) => sum + log(factor), (vertexCount / 2) * log(fugacity));
  const lower = logZ.lower - shift - (2 * MAX_PAIR_COUNT) / FUGACITY_GROWTH;
  return { ...answer, logZ: { value: logZ.value - shift, lower, upper: logZ.upper - shift } };
}

const common = {
  requiredCapabilities: ["matching"],
  handlesPerfectMatchings: true,
  // On a small graph every pilot has the same forecast, and the lanes give far more samples for it.
  premium: 1 / 4,
  screenModel: screenLowFugacity,
} as const;

export const wormMethods: Method[] = [
  { ...createChainMethod(wormDynamics, () => ({ settings: null })), ...common },
  {
    ...common,
    name: "anneal",
    variant: "worm",
    programs: [annealer.program],
    count: (model, request, job) =>
      (hasCapability(model, "perfect-matching") ? countPerfectMatchings : countMatchings)(
        model as OccupancyModel,
        request,
        job,
      ),
  },
];
