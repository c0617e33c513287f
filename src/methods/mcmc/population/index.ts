// Population annealing (Hukushima and Iba 2003; Machta 2010), as a wrapper of any dynamics. It finds coexisting phases
// and their weights wherever they separate continuously. See docs/methods.md.
import { exp } from "../../../core/elementary.ts";
import { createStream, deriveSeed, nextUniform } from "../../../core/random.ts";
import type { Job } from "../../../engine/job.ts";
import type { Model } from "../../../models/model.ts";
import { getDefinition } from "../../../models/registry.ts";
import { computeStudentQuantile } from "../../../stats/distributions.ts";
import { addInQuadrature, computeVariance } from "../../../stats/moments.ts";
import type { Method, Request } from "../../method.ts";
import { refineToPrecision, type PrecisionTarget } from "../../precision.ts";
import { countByGlauber } from "../annealing/index.ts";
import { glauberDynamics, type GlauberSettings } from "../glauber.ts";
import { roundUpToEven } from "../pilot.ts";
import { PopulationPool } from "./pool.ts";
import { createPopulationProgram, type PopulationSpec } from "./run.ts";
import { MIN_POPULATIONS, Schedule, type PopulationType } from "./schedule.ts";

/** Below this effective fraction a few populations dominate, and the spread between them understates the error. */
const MIN_EFFECTIVE_FRACTION = 0.55;
/** Chains are measured at the target for this fraction of the schedule. */
const MEASURED_FRACTION = 1 / 4;
/** The fraction of epsilon that goes to log Z at the easy tilt. */
const EASY_FRACTION = 0.4;
/** Rejection sampling of populations is exact up to this many standard deviations above their mean log weight. */
const REJECTION_DEVIATIONS = 3;

const byGlauber: PopulationType<GlauberSettings> = {
  type: glauberDynamics,
  settings: { scan: "sweep" },
  program: createPopulationProgram(glauberDynamics),
};

interface Goal {
  getOptions?(schedule: Schedule<GlauberSettings>): Partial<PopulationSpec<GlauberSettings>>;
  target?: PrecisionTarget;
  computeError?(pool: PopulationPool): Promise<number> | number;
}

/** Calibrates a schedule, and pools fresh populations on it until the target is met. */
async function poolPopulations(
  model: Model,
  { getOptions, target, computeError }: Goal,
  request: Request,
  job: Job,
): Promise<[PopulationPool, Schedule<GlauberSettings>]> {
  const schedule = new Schedule(byGlauber, model, request, job);
  for (; ; schedule.lengthen()) {
    await schedule.calibrate();
    const pool = new PopulationPool(model);
    const run = {
      error: 0,
      work: 0,
      canReuse: () => true,
      async extend(totalWork: number): Promise<void> {
        const total = Math.ceil(totalWork / schedule.populationWork);
        for await (const population of schedule.runPopulations(
          total - pool.logRatios.length,
          getOptions?.(schedule),
        )) {
          pool.add(population);
          job.reportProgress({ phase: "populations", done: pool.logRatios.length, total });
        }
        run.work = total * schedule.populationWork;
        run.error =
          target && pool.effectiveFraction >= MIN_EFFECTIVE_FRACTION ? await computeError!(pool) : 0;
      },
    };
    await request.budget.reserve({ work: MIN_POPULATIONS * schedule.populationWork, isPilot: true });
    await run.extend((MIN_POPULATIONS - 0.5) * schedule.populationWork);
    if (target) await refineToPrecision(run, target, request.budget);
    if (pool.effectiveFraction >= MIN_EFFECTIVE_FRACTION) return [pool, schedule];
  }
}

export const population: Method = {
  name: "population",
  requiredCapabilities: [],
  programs: [byGlauber.program],

  async count(model, request, job) {
    const { epsilon, confidence } = request;
    const computeError = ({ logRatio, logRatios }: PopulationPool): number =>
      computeStudentQuantile((1 + confidence) / 2, logRatios.length / 2) * logRatio.error;
    const target =
      epsilon === undefined
        ? undefined
        : { name: "epsilon", value: Math.sqrt(1 - EASY_FRACTION * EASY_FRACTION) * epsilon };
    const [pool, schedule] = await poolPopulations(model, { target, computeError }, request, job);
    const easyModel = getDefinition(model).tiltModel(model, schedule.easyTilt);
    const { logZ } = await countByGlauber(
      easyModel,
      { ...request, epsilon: epsilon && EASY_FRACTION * epsilon },
      job,
    );
    const value = logZ.value + pool.logRatio.value;
    const halfWidth = addInQuadrature(logZ.upper - logZ.value, computeError(pool));
    return {
      guarantee: "estimated",
      logZ: { value, lower: value - halfWidth, upper: value + halfWidth },
      details: { populations: pool.logRatios.length, ...schedule.details },
    };
  },

  async estimate(model, request, job) {
    const { target, marginals, stateMarginals } = request;
    const recording = { drawLayout: request.drawLayout, sites: marginals, states: stateMarginals };
    const goal: Goal = {
      getOptions: ({ steps }) => ({
        measurement: { steps: roundUpToEven(MEASURED_FRACTION * steps), recording },
      }),
      target,
      computeError: (pool) => target!.computeError(model, pool.computeExpectations()),
    };
    const [pool, schedule] = await poolPopulations(model, goal, request, job);
    return {
      guarantee: "estimated",
      ...pool.computeExpectations(),
      details: { populations: pool.logRatios.length, ...schedule.details },
    };
  },

  /** The chains of a population share ancestors, so each gives one sample, which is accepted in proportion to its weight. */
  async sample(model, request, job) {
    const { samples, seed, budget } = request;
    const [pool, schedule] = await poolPopulations(model, {}, request, job);
    const logMargin = REJECTION_DEVIATIONS * Math.sqrt(computeVariance(pool.logRatios));
    const maxLogRatio = pool.logRatio.value + logMargin;
    await budget.reserve({ work: samples * exp(logMargin) * schedule.populationWork });
    return {
      guarantee: "estimated",
      details: schedule.details,
      async *batches() {
        const stream = createStream(deriveSeed(seed, "rejection"));
        for (let remaining = samples, round = 0; remaining > 0; round++) {
          const options = { drawsSample: true, seed: deriveSeed(seed, "samples", round) };
          for await (const { logRatio, sample } of schedule.runPopulations(
            Math.ceil(remaining * exp(logMargin)),
            options,
          )) {
            if (nextUniform(stream) >= exp(logRatio - maxLogRatio)) continue;
            yield {
              size: 1,
              statistic: () => getDefinition(model).computeStatistic(model, sample!),
              spins: () => sample!.slice(),
            };
            if (--remaining === 0) return;
          }
        }
      },
    };
  },
};
