// A method spends work only after the planner has granted it. See "Budget" in docs/methods.md.
import { NoAnswerError } from "../core/errors.ts";

export interface Reservation {
  /** The work that the method does before its next reservation. */
  work: number;
  /** The estimated work from here to a result, by which methods are compared. Default: `work`. */
  forecast?: number;
  /** The work from which a refusal suggests a budget, if `forecast` is only a lower bound. Default: `forecast`. */
  requiredWork?: number;
  /** Whether the method may yet fail or prove much slower, so that `forecast` is optimistic. */
  isPilot?: boolean;
  /** Whether the pilot shows no progress, so that no budget is known to suffice. */
  isStalled?: boolean;
  /** The method's line of a refusal, if the forecast exceeds `availableWork`. */
  describeShortfall?(availableWork: number): string;
}

export interface WorkBudget {
  /** What is left of a budget that the user set, or Infinity. */
  readonly remainingWork: number;
  /** Resolves when no other method is cheaper. It rejects if the forecast exceeds the budget, or another method finished. */
  reserve(reservation: Reservation): Promise<void>;
}

/** The failure of a method that a larger budget would, or might, cure. */
export class BudgetError extends NoAnswerError {
  /** `requiredWork` is Infinity if no budget is known to suffice. With `isPilot` it is only a lower bound. */
  constructor(
    message: string,
    readonly requiredWork: number,
    readonly isPilot = false,
  ) {
    super(message, requiredWork < Infinity ? "BUDGET_EXCEEDED" : "NOT_CONVERGED");
  }
}
