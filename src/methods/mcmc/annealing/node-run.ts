// One run at one quadrature node: fresh chains burn in at a point of the path, and are then measured.
import { BUNDLES } from "../../../engine/chains/chains.ts";
import { OccupancyChains } from "../../../engine/chains/occupancy.ts";
import type { Job } from "../../../engine/job.ts";
import type { Program } from "../../../engine/program.ts";
import type { Model } from "../../../models/model.ts";
import { getDefinition, hasCapability } from "../../../models/registry.ts";
import { computeMean, RARE_EVENT_COUNT } from "../../../stats/moments.ts";
import { checkConvergence, PRODUCTION_CRITERIA } from "../convergence.ts";
import { advanceSweeps, type Dynamics, type DynamicsType } from "../dynamics.ts";
import { Accumulator, type Measurement } from "../measurement.ts";
import { roundUpToEven } from "../pilot.ts";

/** How chains are run at every node of a path. It is plain data. */
export interface NodeSettings<Settings> {
  model: Model;
  settings: Settings;
  /** The chains are split evenly between these. */
  initialStates: Uint8Array[];
  /** If present, converged chains start again from these ground states to be measured. Empty means spin 0 throughout. */
  restartStates?: Uint8Array[];
  /** Whether no chain may stray from the others, as it would by leaving a metastable phase. */
  staysInPhase?: boolean;
  /** See AnnealingPath. */
  tiltedSites?: Uint8Array;
  minBurnIn: number;
  maxBurnIn: number;
}

export interface NodeOrder {
  tilt: number;
  /** An even number. */
  steps: number;
  minBurnIn: number;
}

export type NodeProgram<Settings> = Program<
  NodeSettings<Settings> & { seed: number; orders: NodeOrder[] },
  NodeRun
>;

export interface NodeRun {
  steps: number;
  burnIn: number;
  /** The check that failed, if the chains did not converge and stay so. */
  failure?: string;
  /** By chain: an estimate of the statistic's mean, and a control variate with mean 0. */
  means: Float64Array;
  controls: Float64Array;
  /** The variance of the statistic, and how much one rare event would move an estimate in the step that has it. */
  variance: number;
  jumpSize: number;
}

/** The burn-in that a node takes untested. On graphs so large that this buys few steps, the tests have high power. */
export const UNTESTED_BURN_IN_WORK = 1e8;
/** A test that fails by chance during burn-in costs one doubling. */
const BURN_IN_LEVEL = 0.01;
/** The burn-in grows with the run, so that its bias falls faster than the error. */
const BURN_IN_FRACTION = 1 / 16;
/** A chain whose mean is this many standard deviations of the statistic from a phase's mean is in another phase. */
const MAX_PHASE_DEVIATIONS = 5;
/** An event that is this much rarer, in log, than at the target adds nothing to the integral. */
const MAX_LOG_SUPPRESSION = 16;

export function isInPhase(mean: number, phaseMean: number, phaseVariance: number): boolean {
  return Math.abs(mean - phaseMean) <= MAX_PHASE_DEVIATIONS * Math.sqrt(phaseVariance + 1);
}

/** The windows are too short for variance ratios. */
function findFailure(
  measurement: Measurement,
  { staysInPhase, jumpSize }: { staysInPhase: boolean; jumpSize: number },
  level: number,
): string | undefined {
  const [mean, variance] = [
    computeMean(measurement.means),
    computeMean(measurement.variances) + jumpSize * jumpSize,
  ];
  if (staysInPhase && !measurement.means.every((own) => isInPhase(own, mean, variance)))
    return "a chain left its phase";
  return checkConvergence({ measurement }, { level, ratioSlack: Infinity }).failure;
}

type Estimates = Pick<NodeRun, "means" | "controls" | "jumpSize"> & { measurement: Measurement };

/** With one fugacity for all sites there is a control variate: occupied - p * unblocked has mean 0, with p = lambda / (1 + lambda). */
async function measureNode(model: Model, dynamics: Dynamics, steps: number, job: Job): Promise<Estimates> {
  const { chains } = dynamics;
  if (!(hasCapability(model, "exclusion") && !model.weights && chains instanceof OccupancyChains)) {
    const measurement = await new Accumulator(dynamics).measureSteps(steps, job);
    const { jumpSize } = getDefinition(model).getObservables(model);
    return { measurement, means: measurement.means, controls: new Float64Array(chains.chainCount), jumpSize };
  }
  // Every sweep is measured, since the two sums must cover the same updates.
  const sweeps = steps * dynamics.sweepsPerStep;
  const blocked = new Float64Array(chains.chainCount);
  function runSweeps(): void {
    (chains as OccupancyChains).sweepCountingBlocked(blocked);
    if (dynamics.runAuxiliaryMoves) dynamics.runAuxiliaryMoves();
    else chains.shuffleHubs();
  }
  const measurement = await new Accumulator({ ...dynamics, sweepsPerStep: 1, runSweeps }).measureSteps(
    sweeps,
    job,
  );
  const probability = model.lambda / (1 + model.lambda);
  const means = blocked.map((sum) => probability * (chains.freeSiteCount - sum / sweeps));
  const meanDegree = Math.max(1, (2 * model.graph.edgeCount) / model.graph.vertexCount);
  return {
    measurement,
    means,
    controls: measurement.means.map((mean, chain) => mean - means[chain]),
    jumpSize: probability * meanDegree,
  };
}

/** The part of the statistic that lies on some sites, by bundle of chains. */
async function measureSites(
  accumulator: Accumulator,
  sites: Uint8Array,
  steps: number,
  job: Job,
): Promise<Estimates> {
  const measurement = await accumulator.measureSteps(steps, job);
  const depth = measurement.blockSize / BUNDLES;
  const means = accumulator.sites!.computeOverlaps(sites).map((total) => total / depth / steps);
  return { measurement, means, controls: new Float64Array(BUNDLES), jumpSize: 1 / depth };
}

export function createNodeProgram<Settings>(type: DynamicsType<Settings>): NodeProgram<Settings> {
  return {
    name: `anneal by ${type.name}`,
    open(
      {
        model,
        settings,
        initialStates,
        restartStates,
        staysInPhase = false,
        tiltedSites,
        maxBurnIn,
        seed,
        orders,
      },
      arena,
      job,
    ) {
      const dynamics = type.openDynamics(model, settings, { arena, job });
      const accumulator = new Accumulator(dynamics);
      const siteAccumulator = tiltedSites && new Accumulator(dynamics, { sites: true });
      const phaseCheck = { staysInPhase, jumpSize: getDefinition(model).getObservables(model).jumpSize };
      return async (block) => {
        const { tilt, steps, minBurnIn } = orders[block];
        const tilted = getDefinition(model).tiltModel(model, tilt, tiltedSites);
        dynamics.setModel(tilted);
        dynamics.reseed(seed, block);
        await dynamics.initialiseChains(initialStates);
        let burnIn = roundUpToEven(Math.max(minBurnIn, BURN_IN_FRACTION * steps) / 2);
        await advanceSweeps(dynamics, burnIn * dynamics.sweepsPerStep, job);
        // A bias that a window cannot detect has decayed by the same factor again when that window ends.
        const firstWindow = burnIn;
        let failure: string | undefined;
        do failure = findFailure(await accumulator.measureSteps(burnIn, job), phaseCheck, BURN_IN_LEVEL);
        while ((burnIn *= 2) < Math.max(maxBurnIn, steps) && failure);
        // Where a window failed, the relaxation is slow and the first one to pass may have done so by chance.
        if (!failure && burnIn > 2 * firstWindow && burnIn * dynamics.stepWork <= UNTESTED_BURN_IN_WORK) {
          await advanceSweeps(dynamics, burnIn * dynamics.sweepsPerStep, job);
          burnIn *= 2;
        }
        if (restartStates) {
          await dynamics.initialiseChains(restartStates);
          await advanceSweeps(dynamics, burnIn * dynamics.sweepsPerStep, job);
        }
        const { measurement, ...estimates } = await (siteAccumulator
          ? measureSites(siteAccumulator, tiltedSites, steps, job)
          : measureNode(tilted, dynamics, steps, job));
        failure = findFailure(measurement, phaseCheck, failure ? BURN_IN_LEVEL : PRODUCTION_CRITERIA.level);
        // A positive tilt suppresses a deficit j of the statistic by exp(-tilt * j), so unobserved ones cannot be large.
        const jumpSize = Math.min(
          estimates.jumpSize,
          tilt > 0 ? Math.max(1, MAX_LOG_SUPPRESSION / tilt) : Infinity,
        );
        return {
          ...estimates,
          jumpSize,
          steps,
          burnIn,
          failure,
          variance: computeMean(measurement.variances),
        };
      };
    },
  };
}

export interface NodeEstimate {
  mean: number;
  /** The variance of `mean`: from the spread between chains, plus the square of a bound for unobserved events. */
  variance: number;
  steps: number;
  chainCount: number;
}

/** The statistic's mean from the runs at one node: the regression of the chains' means on their controls, at control 0. */
export function poolRuns(runs: NodeRun[]): NodeEstimate {
  const sumTerms = (term: (mean: number, control: number, weight: number) => number): number =>
    runs.reduce(
      (sum, { means, controls, steps }) =>
        means.reduce((part, mean, i) => part + steps * term(mean, controls[i], steps), sum),
      0,
    );
  const weight = sumTerms(() => 1);
  const chainCount = runs.length * runs[0].means.length;
  const [y, x] = [sumTerms((mean) => mean) / weight, sumTerms((_, control) => control) / weight];
  const controlSquares = sumTerms((_, control) => (control - x) * (control - x));
  // Controls that hardly differ, as when no site was ever occupied, do not determine the slope.
  const slope =
    controlSquares > weight * x * x
      ? sumTerms((mean, control) => (control - x) * (mean - y)) / controlSquares
      : 0;
  const squares = sumTerms((mean, control, steps) => {
    const residual = mean - y - slope * (control - x);
    return steps * residual * residual;
  });
  const rareEventBound = (RARE_EVENT_COUNT * runs[0].jumpSize) / weight;
  return {
    mean: y - slope * x,
    variance: (squares / weight / weight) * (chainCount / (chainCount - 3)) + rareEventBound * rareEventBound,
    steps: weight / runs[0].means.length,
    chainCount,
  };
}
