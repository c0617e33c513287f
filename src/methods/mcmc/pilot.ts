// Runs chains from dispersed initial states, in windows of growing length, until one window passes the convergence check.
import { deriveSeed } from "../../core/random.ts";
import type { Job } from "../../engine/job.ts";
import type { Model } from "../../models/model.ts";
import { getDefinition } from "../../models/registry.ts";
import type { WorkBudget } from "../budget.ts";
import { createCountLayout } from "../draws.ts";
import type { EstimateRequest, Request } from "../method.ts";
import {
  checkConvergence,
  GROUP_COUNT,
  PILOT_CRITERIA,
  PRODUCTION_CRITERIA,
  type Diagnosis,
  type Evidence,
} from "./convergence.ts";
import { advanceSweeps, type Dynamics } from "./dynamics.ts";
import { estimateExcursion, type Excursion } from "./excursion.ts";
import { findInitialStates } from "./initial-states/index.ts";
import { Accumulator, type Measurement } from "./measurement.ts";

export const MIN_WINDOW_STEPS = 24;
/** Tallies count 8 chains a step in 31 bits. */
export const MAX_WINDOW_STEPS = 2 ** 27;
/** The burn-in before the first window, as a fraction of it. Later windows have the earlier ones as burn-in. */
const BURN_IN_FRACTION = 2 / 3;
/** The steps that remain before a result, as a multiple of the window that will pass: earlier windows, it, and production. */
const REMAINING_WINDOWS = 2.5;
/** A variance ratio above SATURATED_RATIO, or that falls by less than MIN_DECAY in a window, shows only that tau >> T. */
const SATURATED_RATIO = 0.6;
const MIN_DECAY = 0.9;
const STALL_FACTOR = 4;

export const roundUpToEven = (value: number): number => 2 * Math.ceil(value / 2);

/** Reserves the first window of a pilot. Call it before the dynamics is opened, which on a large graph is costly too. */
export function reservePilot(
  budget: WorkBudget,
  stepWork: number,
  steps = MIN_WINDOW_STEPS,
  productionWork = steps * stepWork,
): Promise<void> {
  const work = (1 + BURN_IN_FRACTION) * steps * stepWork;
  return budget.reserve({ work, forecast: work + productionWork, isPilot: true });
}

const formatCount = (count: number): string => Number(count.toPrecision(2)).toLocaleString("en-GB");

export class Pilot {
  /** It also serves a production run that continues these chains. */
  readonly accumulator: Accumulator;
  elapsedSteps = 0;
  /** After convergence, if the model has a minor phase. */
  excursion: Excursion | undefined;
  private initialStatistics: Float64Array | undefined;
  private readonly history: Pick<Measurement, "means" | "steps">[] = [];
  private previousSlowness = Infinity;
  private testFailureCount = 0;

  /** `steps` is the length of the first window, for which `reservePilot` has been called. By default initial states are searched for. */
  constructor(
    private readonly model: Model,
    private readonly dynamics: Dynamics,
    private readonly request: Request &
      Pick<EstimateRequest, "stateMarginals" | "drawLayout" | "listCheckedColumns">,
    private readonly job: Job,
    private steps = MIN_WINDOW_STEPS,
    private initialStates?: Uint8Array[],
  ) {
    this.accumulator = new Accumulator(dynamics, {
      draws: true,
      drawLayout: request.drawLayout ?? createCountLayout(model),
      sites: true,
      states: request.stateMarginals,
    });
  }

  /** Returns the window that passed. If the forecast exceeds the budget first, the reservation rejects. */
  async runToConvergence(): Promise<Measurement> {
    const { model, dynamics, job } = this;
    if (this.elapsedSteps === 0) {
      this.initialStates ??= (await findInitialStates(model, job)).states;
      dynamics.reseed(deriveSeed(this.request.seed, "pilot"), 0);
      await dynamics.initialiseChains(this.initialStates);
      this.elapsedSteps = Math.ceil(BURN_IN_FRACTION * this.steps);
      if ((await findInitialStates(model, job)).hasMinorPhase) {
        this.initialStatistics = dynamics.chains.computeStatistics();
        this.history.push(await new Accumulator(dynamics).measureSteps(this.elapsedSteps, job));
      } else await advanceSweeps(dynamics, this.elapsedSteps * dynamics.sweepsPerStep, job);
    }
    // An overlap is a sum of marginals, so it is defined if those are the means of the spins.
    const computeOverlaps = (): Float64Array[] =>
      model.marginalType === model.siteType && this.initialStates!.length === GROUP_COUNT
        ? this.initialStates!.map((state) => this.accumulator.sites!.computeOverlaps(state))
        : [];
    for (;;) {
      this.elapsedSteps += this.steps;
      const phase = `checking ${this.elapsedSteps * dynamics.sweepsPerStep} sweeps`;
      const measurement = await this.accumulator.measureSteps(this.steps, job, phase);
      const diagnosis = checkConvergence(
        { ...(await this.collectEvidence(measurement)), computeOverlaps },
        PILOT_CRITERIA,
      );
      this.history.push({ means: measurement.means, steps: measurement.steps });
      this.excursion = this.initialStatistics && estimateExcursion(this.initialStatistics, this.history);
      if (!diagnosis.failure) return measurement;
      await this.reserveNextWindow(diagnosis);
    }
  }

  /** Whether a production run agrees with the pilot's verdict. If not, the pilot must go on with a longer window. */
  async acceptProduction(measurement: Measurement): Promise<boolean> {
    const diagnosis = checkConvergence(await this.collectEvidence(measurement), PRODUCTION_CRITERIA);
    if (!diagnosis.failure) return true;
    this.steps = measurement.steps;
    await this.reserveNextWindow(diagnosis);
    return false;
  }

  private async collectEvidence(measurement: Measurement): Promise<Evidence> {
    const { model } = this;
    const definition = getDefinition(model);
    const { orderParameter, stateMarginalsField } = definition.getObservables(model);
    return {
      measurement,
      // A staggered order parameter is a sum of marginals, which the check of the sites covers.
      orderParameter:
        orderParameter && !orderParameter.siteClasses
          ? { ...orderParameter, stateCount: definition.getStateCount(model) }
          : undefined,
      userColumns: await this.request.listCheckedColumns?.(measurement.draws!),
      checksStateCounts: stateMarginalsField !== undefined,
    };
  }

  private async reserveNextWindow({ failure, slowness, ratio }: Diagnosis): Promise<void> {
    const { steps, elapsedSteps } = this;
    const { stepWork, sweepsPerStep } = this.dynamics;
    this.testFailureCount = slowness > 1 ? 0 : this.testFailureCount + 1;
    const isStalled =
      slowness > 1
        ? ratio > SATURATED_RATIO || slowness > MIN_DECAY * this.previousSlowness
        : this.testFailureCount > 2;
    this.previousSlowness = slowness;
    const growth = slowness > 1 ? Math.min(2, Math.max(1.4, 1.25 * slowness)) : 2;
    const requiredSteps =
      REMAINING_WINDOWS * steps * Math.max(growth, slowness) * (isStalled ? STALL_FACTOR : 1 / (1 - ratio));
    this.steps = roundUpToEven(growth * steps);
    await this.request.budget.reserve({
      work: this.steps * stepWork,
      forecast: this.steps > MAX_WINDOW_STEPS ? Infinity : requiredSteps * stepWork,
      isPilot: true,
      isStalled,
      describeShortfall(availableWork) {
        const [elapsed, tau, available, required] = [
          elapsedSteps,
          (ratio / (1 - ratio)) * steps,
          availableWork / stepWork,
          requiredSteps,
        ].map((count) => formatCount(count * sweepsPerStep));
        if (isStalled || slowness <= 1) return `after ${elapsed} sweeps ${failure}`;
        return `autocorrelation time is about ${tau} sweeps; the budget allows ${available} more sweeps, and ${required} are required`;
      },
    });
  }
}
