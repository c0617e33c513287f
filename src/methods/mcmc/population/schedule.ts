// Finds a schedule that is slow enough. Forward runs alone cannot show that they missed a phase, so chains also run in
// reverse from the dispersed initial states. By Crooks' identity the weight of a reverse trajectory is that which a forward
// one into the same phase would have: if it is far above the forward runs' weights, they would never have reached it.
import { deriveSeed } from "../../../core/random.ts";
import { runBlocks } from "../../../engine/blocks.ts";
import type { Job } from "../../../engine/job.ts";
import type { Program } from "../../../engine/program.ts";
import { removeNames, type Model } from "../../../models/model.ts";
import { getDefinition } from "../../../models/registry.ts";
import { computeMean, computeVariance, splitEvenly } from "../../../stats/moments.ts";
import type { Request } from "../../method.ts";
import { GROUP_COUNT } from "../convergence.ts";
import type { DynamicsType } from "../dynamics.ts";
import { findInitialStates } from "../initial-states/index.ts";
import {
  adaptKnots,
  BURN_IN_FRACTION,
  SEGMENT_COUNT,
  STEPS_PER_RUNG,
  type PopulationRun,
  type PopulationSpec,
} from "./run.ts";

/** A result takes at least this many independent populations. */
export const MIN_POPULATIONS = 32;
const FIRST_RUNGS_PER_SEGMENT = 4;
/** The maximum mean of log(Z / weight) over the forward trajectories. Resampling copes with this much. */
const MAX_DISSIPATION = 5;
/** The reverse trajectories from any initial state may dissipate this much more than the forward ones. */
const MAX_HYSTERESIS = 2;
/** Dissipation falls as 1 / length. If it falls by less than this factor while the length doubles, there is a barrier. */
const MIN_DECAY = 0.8;
/** So is there if the reverse dissipation is this many times its limit. */
const MAX_ASYMMETRY = 3;

export interface PopulationType<Settings> {
  type: DynamicsType<Settings>;
  settings: Settings;
  program: Program<PopulationSpec<Settings>, PopulationRun>;
}

export class Schedule<Settings> {
  readonly easyTilt: number;
  readonly stepWork: number;
  private knots: number[];
  private rungsPerSegment = FIRST_RUNGS_PER_SEGMENT;
  private stage = 0;

  constructor(
    private readonly population: PopulationType<Settings>,
    private readonly model: Model,
    private readonly request: Request,
    private readonly job: Job,
  ) {
    this.easyTilt = getDefinition(model).getTemperingRange(model).easyTilt;
    this.knots = Array.from(
      { length: SEGMENT_COUNT + 1 },
      (_, knot) => this.easyTilt * (1 - knot / SEGMENT_COUNT),
    );
    this.stepWork = population.type.getStepWork(model, population.settings);
  }

  get steps(): number {
    return SEGMENT_COUNT * this.rungsPerSegment * STEPS_PER_RUNG;
  }

  /** The work of one population, with a half more for weights and resampling. */
  get populationWork(): number {
    return (1.5 + BURN_IN_FRACTION) * this.steps * this.stepWork;
  }

  get details(): { sweeps: number; rungs: number } {
    return { sweeps: 2 * this.steps, rungs: this.steps / STEPS_PER_RUNG };
  }

  /** Runs populations with fresh random numbers. */
  runPopulations(
    blocks: number,
    options: Partial<PopulationSpec<Settings>> = {},
  ): AsyncGenerator<PopulationRun> {
    const { model, knots, rungsPerSegment } = this;
    const { type, settings, program } = this.population;
    const spec = {
      model: removeNames(model),
      settings,
      knots,
      rungsPerSegment,
      seed: deriveSeed(this.request.seed, "stage", this.stage++),
      ...options,
    };
    return runBlocks(this.job, program, spec, {
      blocks,
      work: this.populationWork,
      bytes: 3 * type.getBytes(model, settings),
    });
  }

  lengthen(): void {
    this.rungsPerSegment *= 2;
  }

  /** Doubles the schedule until it passes. If the forecast exceeds the budget first, the reservation rejects. */
  async calibrate(): Promise<void> {
    let [excess, isStalled, failure] = [1, false, ""];
    for (;;) {
      await this.request.budget.reserve({
        work: 3 * this.populationWork,
        forecast:
          (MIN_POPULATIONS + 6) *
          this.populationWork *
          Math.max(1, (isStalled ? 2 : 1 / 2) * Math.min(8, excess)),
        isPilot: true,
        isStalled,
        ...(failure && { describeShortfall: () => failure }),
      });
      const { states } = await findInitialStates(this.model, this.job);
      this.job.reportProgress({ phase: `population annealing, ${this.details.sweeps} sweeps`, done: 0 });
      const [{ logRatio }, forward, reverse] = await Array.fromAsync(
        this.runPopulations(3, { kinds: ["resampled", "forward", "reverse"], initialStates: states }),
      );
      // A few chains that fall into a light phase raise the mean dissipation, but excuse no hysteresis.
      const dissipation = Math.max(0, logRatio - computeMean(forward.logWeights));
      const allowance =
        MAX_HYSTERESIS + Math.min(MAX_DISSIPATION, dissipation, computeVariance(forward.logWeights) / 2);
      const reverseDissipation =
        Math.max(...splitEvenly(reverse.logWeights, GROUP_COUNT).map(computeMean)) - logRatio;
      const previous = failure ? excess : Infinity;
      excess = Math.max(dissipation / MAX_DISSIPATION, reverseDissipation / allowance);
      if (excess <= 1) return;
      isStalled =
        excess > MIN_DECAY * previous || reverseDissipation > MAX_ASYMMETRY * (MAX_HYSTERESIS + dissipation);
      failure = `in ${this.details.sweeps} sweeps the dissipation is ${dissipation.toPrecision(2)} forward and ${reverseDissipation.toPrecision(2)} in reverse; the limits are ${MAX_DISSIPATION} and ${allowance.toPrecision(2)}`;
      this.knots = adaptKnots(this.knots, forward.frictions);
      this.lengthen();
    }
  }
}
