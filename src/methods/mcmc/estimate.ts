// Expectations from chains. Only a production run is reported: it continues the pilot's chains, but takes no part in the
// decision that they have converged. Stopping at the first window that passes, and reporting it, would select lucky windows.
import { deriveSeed } from "../../core/random.ts";
import { withArena } from "../../engine/backends.ts";
import { runBlocks } from "../../engine/blocks.ts";
import type { Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import { getMarginalCount, removeNames, type Model } from "../../models/model.ts";
import type { EstimateRequest, Expectations } from "../method.ts";
import { refineToPrecision, type Refinable } from "../precision.ts";
import { startBlock, type BlockStart, type Dynamics, type DynamicsType } from "./dynamics.ts";
import { computeExpectations, computeTraceDiagnostics, type ExpectationOptions } from "./expectations.ts";
import { Accumulator, poolMeasurements, type Measurement, type Recording } from "./measurement.ts";
import { MAX_WINDOW_STEPS, MIN_WINDOW_STEPS, Pilot, reservePilot, roundUpToEven } from "./pilot.ts";

/** The work of a production run with no target error, within MIN_WINDOW_STEPS and MAX_DEFAULT_STEPS. */
const DEFAULT_WORK = 5e7;
const MAX_DEFAULT_STEPS = 2048;
/** A loose target still gets this much. Much shorter runs on small graphs miss large excursions, and covered only 90%. */
const MIN_WORK = 1.5e7;
const MIN_PERFECT_STEPS = 8;
/** A block is at least this many times as long as its burn-in, and costs at least MIN_BLOCK_WORK. */
const MIN_BLOCK_WINDOWS = 8;
const MIN_BLOCK_WORK = 1e8;
const MAX_BLOCKS = 64;
/** A window is at least 16 autocorrelation times long, so more draws than this from one would add memory but no precision. */
const MAX_DRAWS_PER_WINDOW = 64;

interface MeasuringSpec<Settings> extends BlockStart {
  model: Model;
  settings: Settings;
  steps: number;
  recording: Recording;
}

export function createMeasuringProgram<Settings>(
  type: DynamicsType<Settings>,
): Program<MeasuringSpec<Settings>, Measurement> {
  return {
    name: `measure by ${type.name}`,
    open(spec, arena, job) {
      const dynamics = type.openDynamics(spec.model, spec.settings, { arena, job });
      const accumulator = new Accumulator(dynamics, spec.recording);
      return async (block) => {
        await startBlock(dynamics, spec, block, job);
        return accumulator.measureSteps(spec.steps, job);
      };
    },
  };
}

export interface ChainSetup<Settings> {
  model: Model;
  type: DynamicsType<Settings>;
  settings: Settings;
  /** The work of `initialiseChains`. */
  initialWork: number;
  program: Program<MeasuringSpec<Settings>, Measurement>;
}

/** Chains in equilibrium, with a measurement from which the production run is planned. */
interface Equilibrium {
  dynamics: Dynamics;
  accumulator: Accumulator;
  measurement: Measurement;
  /** The minimum length of a production run. */
  minSteps: number;
}

class ProductionRun<Settings> implements Refinable {
  measurement: Measurement;
  error = Infinity;
  isPilot = true;
  private stage = 0;

  constructor(
    private readonly setup: ChainSetup<Settings>,
    private readonly equilibrium: Equilibrium,
    private readonly request: EstimateRequest,
    private readonly job: Job,
  ) {
    this.measurement = equilibrium.measurement;
  }

  get work(): number {
    return this.measurement.blockCount * this.measurement.steps * this.equilibrium.dynamics.stepWork;
  }

  canReuse(totalWork: number): boolean {
    return !this.isPilot && totalWork < 4 * this.work;
  }

  async updateError(): Promise<void> {
    const { model } = this.setup;
    this.error = await this.request.target!.computeError(
      model,
      computeExpectations(model, this.measurement, this.request),
    );
  }

  async extend(totalWork: number): Promise<void> {
    const { dynamics, accumulator, minSteps, measurement: window } = this.equilibrium;
    const totalSteps = Math.max(minSteps, totalWork / dynamics.stepWork);
    const maxSteps = Math.max(
      MIN_BLOCK_WINDOWS * window.steps,
      MIN_BLOCK_WORK / dynamics.stepWork,
      // A block's draws are limited by memory, so beyond that their error falls only with the number of blocks.
      this.request.target!.source === "draws" ? 0 : totalSteps / MAX_BLOCKS,
    );
    const blockCount = Math.ceil(totalSteps / Math.min(MAX_WINDOW_STEPS, maxSteps));
    const steps = roundUpToEven(totalSteps / blockCount);
    if (this.canReuse(totalWork)) {
      const previous = this.measurement;
      await this.measureBlocks(
        Math.max(1, Math.ceil(totalSteps / previous.steps) - previous.blockCount),
        previous.steps,
        previous,
      );
    } else if (blockCount > 1) await this.measureBlocks(blockCount, steps);
    else this.measurement = await accumulator.measureSteps(steps, this.job, "measuring");
    this.isPilot = false;
    await this.updateError();
  }

  /** Each block is a fresh set of perfect samples, or a copy of the chains that runs on for one window to decorrelate. */
  private async measureBlocks(blocks: number, steps: number, pooled?: Measurement): Promise<void> {
    const { model, type, settings, initialWork, program } = this.setup;
    const { dynamics, measurement: window } = this.equilibrium;
    const burnInSteps = type.startsStationary ? 0 : window.steps;
    const spec = {
      model: removeNames(model),
      settings,
      seed: deriveSeed(this.request.seed, "production", window.steps, this.stage++),
      state: type.startsStationary ? undefined : dynamics.exportState(),
      burnInSweeps: burnInSteps * dynamics.sweepsPerStep,
      steps,
      recording: {
        draws: true,
        drawLayout: this.request.drawLayout,
        minDrawInterval: Math.floor(burnInSteps / MAX_DRAWS_PER_WINDOW),
        sites: window.sites !== undefined,
        states: window.states !== undefined,
      },
    };
    const work = initialWork + (burnInSteps + steps) * dynamics.stepWork;
    const bytes = 2 * type.getBytes(model, settings) + 100 * getMarginalCount(model);
    let done = 0;
    for await (const block of runBlocks(this.job, program, spec, { blocks, work, bytes })) {
      this.measurement = pooled = pooled ? poolMeasurements(pooled, block) : block;
      this.job.reportProgress({ phase: "measuring", done: ++done, total: blocks });
    }
  }
}

async function measureToTarget<Settings>(
  setup: ChainSetup<Settings>,
  equilibrium: Equilibrium,
  request: EstimateRequest,
  job: Job,
): Promise<Measurement> {
  const run = new ProductionRun(setup, equilibrium, request, job);
  // A run from perfect samples is not a convergence check, so it may be reported if it already meets the target.
  run.isPilot = !setup.type.startsStationary;
  await run.updateError();
  await refineToPrecision(run, request.target!, request.budget);
  return run.measurement;
}

function getDefaultSteps(stepWork: number, { target }: EstimateRequest): number {
  return roundUpToEven(
    Math.min(MAX_DEFAULT_STEPS, Math.max(MIN_WINDOW_STEPS, (target ? MIN_WORK : DEFAULT_WORK) / stepWork)),
  );
}

function summariseRun(
  model: Model,
  measurement: Measurement,
  request: EstimateRequest,
  burnIn: number,
  sweepsPerStep: number,
): Omit<Expectations, "guarantee"> {
  const details = { chains: measurement.means.length, burnIn, sweeps: measurement.steps * sweepsPerStep };
  return {
    ...computeExpectations(model, measurement, request),
    details: { ...details, ...computeTraceDiagnostics(measurement) },
  };
}

async function estimateWithPilot<Settings>(
  setup: ChainSetup<Settings>,
  request: EstimateRequest & ExpectationOptions,
  job: Job,
): Promise<Expectations> {
  const { model, type, settings } = setup;
  const stepWork = type.getStepWork(model, settings);
  const defaultSteps = getDefaultSteps(stepWork, request);
  const firstSteps = Math.max(MIN_WINDOW_STEPS, roundUpToEven(defaultSteps / 2));
  await reservePilot(request.budget, stepWork, firstSteps, defaultSteps * stepWork);
  return withArena(job.backend, async (arena) => {
    const dynamics = type.openDynamics(model, settings, { arena, job });
    const { sweepsPerStep } = dynamics;
    const pilot = new Pilot(model, dynamics, request, job, firstSteps);
    const { accumulator } = pilot;
    for (;;) {
      const window = await pilot.runToConvergence();
      request = { ...request, excursion: pilot.excursion };
      const minSteps = Math.max(window.steps, defaultSteps);
      if (!request.target) await request.budget.reserve({ work: minSteps * stepWork });
      const measurement = await (request.target
        ? measureToTarget(setup, { dynamics, accumulator, measurement: window, minSteps }, request, job)
        : accumulator.measureSteps(minSteps, job, "measuring"));
      if (await pilot.acceptProduction(measurement))
        return {
          guarantee: "estimated",
          ...summariseRun(model, measurement, request, pilot.elapsedSteps * sweepsPerStep, sweepsPerStep),
        };
    }
  });
}

/** From perfect samples, or for exactly the user's number of sweeps, of which the first half is not measured. */
async function estimateWithoutPilot<Settings>(
  setup: ChainSetup<Settings>,
  request: EstimateRequest,
  job: Job,
): Promise<Expectations> {
  const { model, type, settings, initialWork } = setup;
  const { sweeps, marginals, stateMarginals, target, budget } = request;
  const stepWork = type.getStepWork(model, settings);
  // Perfect samples are measured for about as long as they took to draw, and have no pilot to pay for. They are
  // independent and stationary at any length, so for a target on the mean a short run comes first.
  const defaultSteps = roundUpToEven(
    target?.source === "mean"
      ? Math.max(MIN_PERFECT_STEPS, Math.min(MIN_WINDOW_STEPS + 8, MIN_WORK / stepWork))
      : Math.max(
          (0.75 * initialWork) / stepWork,
          MIN_WINDOW_STEPS + 8,
          getDefaultSteps(stepWork / 2, request),
        ),
  );
  await budget.reserve({ work: initialWork + (sweeps === undefined ? defaultSteps : sweeps / 2) * stepWork });
  return withArena(job.backend, async (arena) => {
    const opened = type.openDynamics(model, settings, { arena, job });
    const sweepsPerStep = Math.min(opened.sweepsPerStep, Math.ceil((sweeps ?? Infinity) / 2));
    const steps =
      sweeps === undefined ? defaultSteps : Math.max(1, Math.floor(sweeps / 2 / sweepsPerStep) || 0);
    const burnInSweeps = sweeps === undefined ? 0 : sweeps - steps * sweepsPerStep;
    await startBlock(opened, { seed: deriveSeed(request.seed, "first"), burnInSweeps }, 0, job);
    const dynamics = { ...opened, sweepsPerStep };
    const accumulator = new Accumulator(dynamics, {
      draws: true,
      drawLayout: request.drawLayout,
      sites: marginals,
      states: stateMarginals,
    });
    let measurement = await accumulator.measureSteps(steps, job, "measuring");
    if (target)
      measurement = await measureToTarget(
        setup,
        { dynamics, accumulator, measurement, minSteps: steps },
        request,
        job,
      );
    return {
      guarantee: sweeps === undefined ? "estimated" : "unchecked",
      ...summariseRun(model, measurement, request, burnInSweeps, sweepsPerStep),
    };
  });
}

export function estimateByChains<Settings>(
  setup: ChainSetup<Settings>,
  request: EstimateRequest,
  job: Job,
): Promise<Expectations> {
  const isPiloted = request.sweeps === undefined && !setup.type.startsStationary;
  return (isPiloted ? estimateWithPilot : estimateWithoutPilot)(setup, request, job);
}
