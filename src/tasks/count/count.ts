import { InputError, isInfeasibleError, NoAnswerError } from "../../core/errors.ts";
import { parseOptions } from "../../core/schema.ts";
import { version } from "../../core/version.ts";
import { shouldRunInWorker, runInWorker } from "../../engine/run-in-worker.ts";
import { Job, WORK_PER_SECOND } from "../../engine/job.ts";
import { findInitialStates } from "../../methods/mcmc/initial-states/index.ts";
import type { Count, CountRequest, Interval, Method } from "../../methods/method.ts";
import type { Model, OccupancyModel, PerfectMatchingModel, PottsModel } from "../../models/model.ts";
import { getDefinition, hasCapability, parseModel } from "../../models/registry.ts";
import { Budget } from "../../planner/budget.ts";
import { solveModel, type Provenance, type Solution } from "../../planner/solve.ts";
import { countSchema, type CountOptions } from "../options.ts";
import { countDigits, computePolynomial } from "./decimal.ts";

export type { CountOptions };

export interface CountResult extends Provenance {
  /** The natural log of Z. The bounds equal the value where it is exact to rounding. */
  logZ: Interval;
  /** With the guarantee `estimated`: how often the interval holds log Z. */
  confidence?: number;
  /** Z in decimal, where it is an integer known exactly and has at most `digits` digits. */
  count?: string;
  /** In decimal, the number of independent sets or matchings of each size that obey the pins. */
  polynomial?: string[];
}

/** The result for a model that is proved to have no configuration. `details.reason` states the proof. */
export interface ZeroCountResult extends Omit<CountResult, "logZ"> {
  logZ: null;
  count: "0";
}

const DEFAULT_DIGITS = 1000;
const DEFAULT_DIGITS_WORK = 30 * WORK_PER_SECOND;

/** An exact answer is worth this much work, even where an interval could be had for less. */
const EXACT_REQUIREMENTS = {
  task: "count",
  samples: 0,
  workPerSite: 2e4,
  spareWork: 4 * WORK_PER_SECOND,
} as const;
/** A statistical log Z is rejected if it is this many half-widths below a rigorous lower bound. */
const MAX_BOUND_DEFICIT = 4;

/** A method that missed a heavy phase gives too low a log Z, which the mean-field bound of that phase exposes. */
async function countWithBound(method: Method, model: Model, request: CountRequest, job: Job): Promise<Count> {
  const answer = await method.count!(model, request, job);
  if (answer.guarantee !== "estimated") return answer;
  const { value, upper } = answer.logZ;
  const { logZLowerBound } = await findInitialStates(model, job);
  if (value + MAX_BOUND_DEFICIT * (upper - value) + 1e-9 * Math.abs(value) >= logZLowerBound) return answer;
  throw new NoAnswerError(
    `log Z came out as ${value.toPrecision(6)}, below the mean-field lower bound ${logZLowerBound.toPrecision(6)}`,
  );
}

/** The independent parts add, and so does the weight of the occupied pins. */
function addParts({ parts, reduction, provenance }: Solution<Count>): Interval {
  const sum = (end: keyof Interval): number =>
    parts.reduce((total, { answer }) => total + answer.logZ[end], reduction.logWeight);
  const added = parts.length > 1 || reduction.occupied.length > 0;
  if (provenance.guarantee !== "certified" || !added)
    return { value: sum("value"), lower: sum("lower"), upper: sum("upper") };
  // A proved interval must also hold the rounding of the exact terms, each a sum of at most one log for each site.
  const terms = parts[0].part.model.graph.vertexCount + reduction.occupied.length;
  const slack = (8 + terms) * Number.EPSILON * (Math.abs(reduction.logWeight) + Math.abs(sum("upper")));
  return { value: sum("value"), lower: sum("lower") - slack, upper: sum("upper") + slack };
}

function createZeroResult({ message }: InputError, { seed, backend }: Job): ZeroCountResult {
  const details = { reason: message };
  return { version, seed, backend, method: "exact", guarantee: "exact", details, logZ: null, count: "0" };
}

/**
 * The partition function Z: the total weight of the configurations that obey the pins. It is exact where elimination is
 * affordable, and otherwise an interval that is proved or statistical, as `guarantee` says. See docs/counting.md.
 */
export function count(
  model: PerfectMatchingModel,
  ...rest: [options?: CountOptions]
): Promise<CountResult | ZeroCountResult>;
export function count(
  model: OccupancyModel | PottsModel,
  ...rest: [options?: CountOptions]
): Promise<CountResult>;
/** A model with hard constraints may have no configuration, and `logZ` is then null. */
export function count(
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- the first overload must precede that of its supertype
  model: Model,
  ...rest: [options?: CountOptions]
): Promise<CountResult | ZeroCountResult>;
export async function count(
  model: Model,
  ...rest: [options?: CountOptions]
): Promise<CountResult | ZeroCountResult> {
  model = parseModel(model);
  const options = parseOptions(countSchema, rest);
  if (shouldRunInWorker(options)) return runInWorker("count", model, options);
  const job = new Job(options);
  const { epsilon, confidence, digits = DEFAULT_DIGITS } = options;
  let { method } = options;
  if (options.polynomial) {
    if (hasCapability(model, "perfect-matching"))
      throw new InputError(
        "polynomial counts matchings of every size, so it does not take the option perfect",
      );
    if (!hasCapability(model, "exclusion"))
      throw new InputError(`polynomial is for the hardcore and matching models, got ${model.kind}`);
    if (model.weights)
      throw new InputError("the polynomial counts configurations by size, so it takes no weights");
    if (method !== "auto" && method !== "exact")
      throw new InputError(`the polynomial needs the method exact, not ${method}`);
    method = "exact";
  }

  const budget = new Budget(options.budget, model.graph);
  const solveCount = (fullModel: Model): Promise<Solution<Count>> =>
    solveModel(
      fullModel,
      {
        method,
        exactRequirements: EXACT_REQUIREMENTS,
        budget,
        runMethod: (selected, part, request) =>
          countWithBound(selected, part, { ...request, epsilon, confidence }, job),
      },
      job,
    );
  let solution: Solution<Count>;
  try {
    solution = await solveCount(model);
  } catch (error) {
    if (isInfeasibleError(error)) return createZeroResult(error, job);
    throw error;
  }
  const result: CountResult = Object.assign(solution.provenance, { logZ: addParts(solution) });
  if (result.guarantee === "estimated") result.confidence = confidence;
  if (result.guarantee === "exact" && digits > 0 && result.logZ.value / Math.LN10 < digits + 1e-6) {
    const maxWork = method === "auto" && options.digits === undefined ? DEFAULT_DIGITS_WORK : Infinity;
    const decimal =
      getDefinition(model).countExactly?.(model)?.toString() ??
      (await countDigits(model, solution, Math.min(maxWork, budget.remainingWork), job));
    if (decimal && decimal.length <= digits) result.count = decimal;
  }
  if (options.polynomial && hasCapability(model, "exclusion")) {
    const plain = model.lambda === 1 ? solution : await solveCount({ ...model, lambda: 1 });
    result.polynomial = await computePolynomial(plain, job);
  }
  return result;
}
