import { InputError, NoAnswerError } from "../core/errors.ts";
import { WORK_PER_SECOND } from "../engine/job.ts";
import { BudgetError } from "../methods/budget.ts";
import { DEFAULT_PILOT_WORK } from "./budget.ts";

export interface Failure {
  label: string;
  error: NoAnswerError | InputError;
}

/** A suggested budget allows for a poor forecast, and for the other methods' pilots. */
const SUGGESTION_MARGIN = 3;

/** A pilot does not know the cost of the run that follows it, so its suggestion is never below the default budget. */
function computeSuggestedWork(error: Failure["error"], spentWork: number): number {
  if (!(error instanceof BudgetError)) return Infinity;
  return Math.max(spentWork + SUGGESTION_MARGIN * error.requiredWork, error.isPilot ? DEFAULT_PILOT_WORK : 0);
}

/** One line for each method, and then the budget that should suffice. A lone size limit stays an InputError. */
export function createRefusal(failures: Failure[], spentWork: number): Error {
  if (failures.length === 1 && failures[0].error instanceof InputError) return failures[0].error;
  const lines = [
    "no method gave a trustworthy result",
    ...failures.map(({ label, error }) => `  ${label}: ${error.message}`),
  ];
  const limits = failures.filter(({ error }) => error instanceof InputError);
  if (limits.length === failures.length) return new InputError(lines.join("\n"), limits.at(-1)!.error.code);
  const work = Math.min(...failures.map(({ error }) => computeSuggestedWork(error, spentWork)));
  if (work === Infinity) return new NoAnswerError([...lines, "No --budget is known to suffice."].join("\n"));
  const seconds = Number((work / WORK_PER_SECOND).toPrecision(2));
  return new NoAnswerError([...lines, `--budget ${seconds} should suffice.`].join("\n"), "BUDGET_EXCEEDED");
}
