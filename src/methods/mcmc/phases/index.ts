// The method `phases`: the distribution as a mixture of phases that chains do not move between. See docs/methods.md.
import { expm1, log1p } from "../../../core/elementary.ts";
import { NoAnswerError } from "../../../core/errors.ts";
import { createStream, deriveSeed, nextUniform } from "../../../core/random.ts";
import { runBlocks } from "../../../engine/blocks.ts";
import type { Job } from "../../../engine/job.ts";
import type { Capability } from "../../../models/definition.ts";
import { removeNames, type Model } from "../../../models/model.ts";
import { getDefinition } from "../../../models/registry.ts";
import { computeMean, RARE_EVENT_COUNT } from "../../../stats/moments.ts";
import { DIRECT_REQUEST, type Batch, type Expectations, type Method, type Request } from "../../method.ts";
import { refineToPrecision, type PrecisionTarget } from "../../precision.ts";
import { createAnnealer, type Annealer, type PathIntegral } from "../annealing/integral.ts";
import { isInPhase } from "../annealing/node-run.ts";
import { checkConvergence, PRODUCTION_CRITERIA } from "../convergence.ts";
import { createMeasuringProgram } from "../estimate.ts";
import { computeExpectations } from "../expectations.ts";
import { glauberDynamics } from "../glauber.ts";
import { poolMeasurements, type Measurement, type Recording } from "../measurement.ts";
import { roundUpToEven } from "../pilot.ts";
import { createSamplingProgram, prepareBatches } from "../sample.ts";
import { clusterDynamics } from "../swendsen-wang.ts";
import { estimateProbability, mixExpectations, type Mixture } from "./mixture.ts";
import { findPhases } from "./search.ts";
import { addLogs, computeProbabilities, weighPhases, type WeightedPhase } from "./weights.ts";

/** A block in one phase is at least this many windows long, and costs at least BLOCK_WORK. */
const BLOCK_WINDOWS = 2;
const BLOCK_WORK = 5e7;
/** A stage extends the sources of variance above this fraction of the largest, by at most MAX_GROWTH times. */
const MIN_TERM_FRACTION = 1 / 4;
const MAX_GROWTH = 6;
/** Samples need each phase's probability to 0.3 of their own sampling error, within these bounds. */
const PROBABILITY_ERROR = { min: 0.002, max: 0.01, fraction: 0.3 };

/** The phases of one model, with the two things that further work improves: their weights, and the measurements in them. */
class PhaseSum<Settings> {
  readonly measurements: Measurement[] = [];
  private stage = 0;

  private constructor(
    private readonly annealer: Annealer<Settings>,
    private readonly model: Model,
    readonly phases: WeightedPhase<Settings>[],
    private readonly exitSteps: number,
    private readonly request: Request,
    private readonly job: Job,
  ) {}

  static async create<Settings>(
    annealer: Annealer<Settings>,
    model: Model,
    request: Request & { confidence?: number; epsilon?: number },
    job: Job,
  ): Promise<PhaseSum<Settings>> {
    if (model.siteType === "edge" || !getDefinition(model).getGroundStatePath)
      throw new NoAnswerError("the model has no ordered phases");
    const { phases, exitSteps } = await findPhases(annealer, model, request, job);
    const weighted = await weighPhases(annealer, model, phases, { confidence: 0.95, ...request }, job);
    return new PhaseSum(annealer, model, weighted, exitSteps, request, job);
  }

  get stepWork(): number {
    return this.annealer.type.getStepWork(this.model, this.annealer.settings);
  }

  /** By detailed balance, the weight outside a phase is at most the rate of leaving it times the time to return. */
  get mixture(): Mixture {
    const { probabilities, perturbed } = computeProbabilities(this.phases.map(({ integral }) => integral));
    const rates = this.phases.map(({ window, integral }, phase) => {
      const own = this.measurements[phase];
      const steps = 3 * window.steps + integral.targetSteps + (own ? own.blockCount * own.steps : 0);
      return (probabilities[phase] * RARE_EVENT_COUNT) / (steps * window.blockSize);
    });
    return { probabilities, perturbed, unlistedProbability: this.exitSteps * rates.reduce((a, b) => a + b) };
  }

  get details(): Expectations["details"] {
    return { dynamics: this.annealer.type.name, phases: this.phases.length };
  }

  /** Adds about `work` of measurement to each phase. A chain that leaves its phase ends the method. */
  async measurePhases(work: number, recording: Recording): Promise<void> {
    const { model, stepWork, job } = this;
    const { type, settings } = this.annealer;
    for (const [phase, { window, windowSweeps, state }] of this.phases.entries()) {
      const steps = roundUpToEven(Math.max(BLOCK_WINDOWS * window.steps, BLOCK_WORK / stepWork));
      const seed = deriveSeed(this.request.seed, "measurement", this.stage++);
      const spec = {
        model: removeNames(model),
        settings,
        seed,
        state,
        steps,
        recording,
        burnInSweeps: windowSweeps / 2,
      };
      const workload = {
        blocks: Math.max(1, Math.ceil(work / steps / stepWork)),
        work: steps * stepWork,
        bytes: 3 * type.getBytes(model, settings),
      };
      for await (const block of runBlocks(job, createMeasuringProgram(type), spec, workload))
        this.measurements[phase] = this.measurements[phase]
          ? poolMeasurements(this.measurements[phase], block)
          : block;
      const measurement = this.measurements[phase];
      const stays = measurement.means.every((mean) =>
        isInPhase(mean, computeMean(window.means), computeMean(measurement.variances)),
      );
      const failure = stays
        ? checkConvergence({ measurement }, PRODUCTION_CRITERIA).failure
        : "a chain left its phase";
      if (failure) throw new NoAnswerError(`in a longer run within one phase, ${failure}`);
    }
  }

  /** Extends whichever of the weights and the measurements has a large part in the error, until it meets the target. */
  async refine(
    target: PrecisionTarget,
    computeError: (mixture: Mixture) => Promise<number> | number,
    recording: Recording,
  ): Promise<void> {
    const getMeasuredWork = (): number =>
      this.stepWork * this.measurements.reduce((sum, { blockCount, steps }) => sum + blockCount * steps, 0);
    let integrals: PathIntegral<Settings>[] = [];
    let extendsMeasurements = false;
    const run = {
      error: 0,
      work: 0,
      canReuse: () => true,
      update: async (): Promise<void> => {
        const { mixture } = this;
        const computeVariance = async (uncertainPhase?: number): Promise<number> => {
          const perturbed = mixture.perturbed.map((pair, phase) =>
            phase === uncertainPhase ? pair : [mixture.probabilities],
          );
          const error = await computeError({ ...mixture, perturbed });
          return error * error;
        };
        run.error = await computeError(mixture);
        const within = await computeVariance();
        const terms = [
          ...(await Array.fromAsync(
            this.phases.keys(),
            async (phase) => (await computeVariance(phase)) - within,
          )),
          within,
        ];
        const threshold = MIN_TERM_FRACTION * Math.max(...terms);
        integrals = this.phases
          .filter((_, phase) => terms[phase] >= threshold)
          .map(({ integral }) => integral);
        extendsMeasurements = within >= threshold;
        run.work = integrals.reduce(
          (sum, { work }) => sum + work,
          extendsMeasurements ? Math.max(BLOCK_WORK, getMeasuredWork()) : 0,
        );
      },
      extend: async (totalWork: number): Promise<void> => {
        const factor = Math.min(MAX_GROWTH, totalWork / run.work);
        for (const integral of integrals) await integral.extend(factor * integral.work);
        if (extendsMeasurements)
          await this.measurePhases(((factor - 1) * getMeasuredWork()) / this.phases.length, recording);
        await run.update();
      },
    };
    await run.update();
    await refineToPrecision(run, target, this.request.budget);
  }
}

function createPhaseMethod<Settings>(annealer: Annealer<Settings>, capability: Capability): Method {
  const { type, settings } = annealer;
  const samplingProgram = createSamplingProgram(type);
  return {
    name: "phases",
    requiredCapabilities: [capability],
    programs: [annealer.program, createMeasuringProgram(type), samplingProgram],
    byComponent: true,

    async count(model, request, job) {
      const epsilon = request.epsilon && request.epsilon / (request.partCount ?? 1);
      const sum = await PhaseSum.create(annealer, model, { ...request, epsilon }, job);
      // The half-width adds up how far log Z would rise if each phase were at the top of its interval.
      const computeHalfWidth = ({ probabilities, perturbed, unlistedProbability }: Mixture): number =>
        sum.phases.reduce(
          (total, { integral }, phase) =>
            total +
            (perturbed[phase].length > 1 ? log1p(probabilities[phase] * expm1(integral.halfWidth)) : 0),
          unlistedProbability,
        );
      if (epsilon) await sum.refine({ name: "epsilon", value: epsilon }, computeHalfWidth, {});
      else for (const { integral } of sum.phases) await integral.refine();
      const [value, halfWidth] = [
        addLogs(sum.phases.map(({ integral }) => integral.value)),
        computeHalfWidth(sum.mixture),
      ];
      return {
        guarantee: "estimated",
        logZ: { value, lower: value - halfWidth, upper: value + halfWidth },
        details: sum.details,
      };
    },

    async estimate(model, request, job) {
      const { target, marginals, stateMarginals, partCount = 1 } = request;
      const sum = await PhaseSum.create(annealer, model, request, job);
      const recording = { drawLayout: request.drawLayout, sites: true, states: stateMarginals };
      const mix = (mixture: Mixture): Omit<Expectations, "guarantee"> =>
        mixExpectations(
          mixture,
          sum.measurements.map((measurement) => computeExpectations(model, measurement, { marginals })),
          request.seed,
        );
      await sum.measurePhases(0, recording);
      if (target)
        await sum.refine(
          { ...target, value: target.value / Math.sqrt(partCount) },
          (mixture) => target.computeError(model, mix(mixture)),
          recording,
        );
      else for (const { integral } of sum.phases.length > 1 ? sum.phases : []) await integral.refine();
      return { guarantee: "estimated", ...mix(sum.mixture), details: sum.details };
    },

    async sample(model, request, job) {
      const { samples, seed, budget } = request;
      const sum = await PhaseSum.create(annealer, model, request, job);
      const { min, max, fraction } = PROBABILITY_ERROR;
      const target = {
        name: "the error of a phase's probability",
        value: Math.max(min, Math.min(max, fraction / Math.sqrt(samples))),
      };
      await sum.refine(
        target,
        (mixture) => Math.max(...sum.phases.map((_, phase) => estimateProbability(mixture, phase).error)),
        {},
      );
      const [{ window, windowSweeps }] = sum.phases;
      const cost = { work: window.steps * sum.stepWork, bytes: 3 * type.getBytes(model, settings) };
      await budget.reserve({ work: Math.ceil(samples / window.blockSize) * cost.work });
      const openers = await Promise.all(
        sum.phases.map(({ state }, phase) => {
          const start = { seed: deriveSeed(seed, "samples", phase), state, burnInSweeps: windowSweeps };
          return prepareBatches(
            samplingProgram,
            { model, settings, samples, blockSize: window.blockSize, ...start },
            cost,
            DIRECT_REQUEST.budget,
            job,
          );
        }),
      );
      return {
        guarantee: "estimated",
        details: sum.details,
        batches: () =>
          interleaveSamples(
            openers.map((open) => open()),
            sum.mixture.probabilities,
            samples,
            seed,
          ),
      };
    },
  };
}

/** Takes each sample from the stream of a phase that is drawn with its probability. */
async function* interleaveSamples(
  streams: AsyncIterable<Batch>[],
  probabilities: number[],
  samples: number,
  seed: number,
): AsyncGenerator<Batch> {
  const stream = createStream(deriveSeed(seed, "phase labels"));
  const cursors = streams.map((batches) => ({
    batches: batches[Symbol.asyncIterator](),
    batch: undefined as Batch | undefined,
    row: 0,
  }));
  try {
    for (let done = 0; done < samples; done++) {
      let remainder = nextUniform(stream);
      const cursor = cursors.find((_, phase) => (remainder -= probabilities[phase]) < 0) ?? cursors[0];
      if (!cursor.batch || ++cursor.row === cursor.batch.size)
        Object.assign(cursor, { batch: (await cursor.batches.next()).value, row: 0 });
      const { batch, row } = cursor;
      yield { size: 1, statistic: () => batch!.statistic(row), spins: () => batch!.spins(row) };
    }
  } finally {
    for (const { batches } of cursors) await batches.return?.();
  }
}

const forFerromagnets = createPhaseMethod(
  createAnnealer(clusterDynamics, { addsSweep: true, balancesWork: true }),
  "ferromagnetic",
);

export const phaseMethods: Method[] = [
  createPhaseMethod(createAnnealer(glauberDynamics, { scan: "sweep" }), "exclusion"),
  forFerromagnets,
  // Near a first-order transition, annealing needs one path for each phase.
  {
    ...forFerromagnets,
    name: "anneal",
    variant: "by phase",
    // A metastable phase can outlast the other variants' pilots, and yet decay in the search for phases.
    count(model, request, job) {
      const relaxed = { ...request, allowsOnePhase: true };
      return forFerromagnets.count!(model, relaxed, job);
    },
    programs: [],
    manualTasks: ["sample", "estimate", "count"],
  },
];
