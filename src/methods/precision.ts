// The one loop that runs a method until its error meets a target.
import { exp, log } from "../core/elementary.ts";
import { NoAnswerError } from "../core/errors.ts";
import { formatDuration } from "../engine/duration.ts";
import type { WorkBudget } from "./budget.ts";

export interface PrecisionTarget {
  /** The option, as messages name it. */
  name: string;
  value: number;
  /** The option's value is this multiple of `value`, for a field that is a multiple of what the method estimates. Default 1. */
  scale?: number;
}

/** An error in the units of the target's option. */
function formatError({ scale = 1 }: PrecisionTarget, error: number, digits = 2): string {
  return String(Number((scale * error).toPrecision(digits)));
}

/** A computation whose error falls with the work spent on it. */
export interface Refinable {
  /** The standard error or half-width of the current result, and the work that the result is made of. */
  readonly error: number;
  readonly work: number;
  /** Whether the current result took part in a convergence decision, and so must not be reported. */
  readonly isPilot?: boolean;
  /** Whether `extend(totalWork)` adds to the current result, instead of replacing it. */
  canReuse(totalWork: number): boolean;
  extend(totalWork: number): Promise<void>;
}

/** A precision that no amount of work would give. */
export function createPrecisionError(cause: string, reachable: number): NoAnswerError {
  return new NoAnswerError(`${cause}; ${reachable.toPrecision(2)} is within reach`);
}

/** A stage does this multiple of the forecast work, so that it seldom falls short and stopping selects nothing. */
const MARGIN = 1.25;
/** A stage multiplies the work by at most this, so that a long run is never planned from a very short one. */
const MAX_GROWTH = 32;
/** Below this work, bounds for unobserved events may dominate the error, and they fall as 1 / work. */
const SHORT_RUN_WORK = 2e8;
/** The error must halve while the work grows by this factor. */
const STALL_FACTOR = 256;

/** Extends a run in stages until its error is at most the target. The error is taken to fall as work^-exponent. */
export async function refineToPrecision(
  run: Refinable,
  target: PrecisionTarget,
  budget: WorkBudget,
): Promise<void> {
  const option = `${target.name} ${formatError(target, target.value, 12)}`;
  let exponent: number | undefined;
  let lastHalving = { error: run.error, work: run.work };
  while (run.isPilot || run.error > target.value) {
    const { error, work } = run;
    const ratio = error / target.value;
    const required = MARGIN * work * exp(log(ratio) / (exponent ?? 0.5));
    const isLast = required <= MAX_GROWTH * work;
    const stageWork = isLast ? required : Math.min(MAX_GROWTH * work, required / 8);
    const isProbe = !isLast && exponent === undefined && work < SHORT_RUN_WORK;
    const reused = run.canReuse(stageWork) ? work : 0;
    await budget.reserve({
      work: stageWork - reused,
      forecast: (isProbe ? Math.max(stageWork, ratio * work) : required) - reused,
      requiredWork: required,
      describeShortfall(availableWork) {
        // The offer leaves room for a poor forecast.
        const reachable = Math.min(error, 1.5 * error * Math.sqrt(work / availableWork));
        return `${option} requires about ${formatDuration(required)}; the budget allows ${formatDuration(availableWork)}, and ${formatError(target, reachable)} is within reach`;
      },
    });
    await run.extend(stageWork);
    if (run.work >= 4 * work) {
      const measured = log(error / run.error) / log(run.work / work);
      exponent = measured > 0.65 ? Math.min(1, measured) : 0.5;
    }
    if (2 * run.error <= lastHalving.error) lastHalving = { error: run.error, work: run.work };
    else if (run.error > target.value && run.work > STALL_FACTOR * lastHalving.work)
      throw createPrecisionError(
        `the error stopped falling above ${option}`,
        1.2 * (target.scale ?? 1) * run.error,
      );
  }
}

/** One independent run: its result, error and work. */
export interface Trial<Result> {
  result: Result;
  error: number;
  work: number;
}

/** `refineToPrecision` for a method whose runs cannot be pooled. Each trial has about the given work, and its own index. */
export async function repeatToPrecision<Result>(
  runTrial: (work: number, index: number) => Promise<Trial<Result>>,
  firstWork: number,
  target: PrecisionTarget | undefined,
  budget: WorkBudget,
): Promise<Result> {
  await budget.reserve({ work: firstWork });
  let index = 0;
  const run = {
    ...(await runTrial(firstWork, index)),
    canReuse: () => false,
    extend: async (work: number): Promise<void> => void Object.assign(run, await runTrial(work, ++index)),
  };
  if (target) await refineToPrecision(run, target, budget);
  return run.result;
}
