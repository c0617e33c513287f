/** The cause of an error. Codes are stable between versions; messages are not. See docs/library.md. */
export type ErrorCode =
  | "INVALID_INPUT"
  | "INFEASIBLE"
  | "FILE_ERROR"
  | "SIZE_LIMIT"
  | "MEMORY_LIMIT"
  | "TIME_LIMIT"
  | "BUDGET_EXCEEDED"
  | "NOT_CONVERGED";

/** Invalid input, infeasible targets, or a size or memory limit. The command exits with 2. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly code: ErrorCode;

  constructor(message: string, code: ErrorCode = "INVALID_INPUT", options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/**
 * The error for a proof that a model has no configuration of positive weight, from `applyPins` or from any method. It
 * ends the planner's race at once. `count` then returns Z = 0, and the other tasks reject with it.
 */
export function createInfeasibleError(cause: string): InputError {
  return new InputError(`the model has no configuration: ${cause}`, "INFEASIBLE");
}

export function isInfeasibleError(error: unknown): error is InputError {
  return error instanceof InputError && error.code === "INFEASIBLE";
}

/** No trustworthy result: a convergence check failed, or the budget or time limit was reached. The command exits with 3. */
export class NoAnswerError extends Error {
  override readonly name = "NoAnswerError";
  readonly code: ErrorCode;

  constructor(message: string, code: ErrorCode = "NOT_CONVERGED", options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** An error as plain data. Structured cloning alone would drop its class and its code at a thread boundary. */
export interface PackedError {
  name: string;
  message: string;
  code?: ErrorCode;
}

export function packError(error: unknown): PackedError {
  if (error instanceof InputError || error instanceof NoAnswerError)
    return { name: error.name, message: error.message, code: error.code };
  return error instanceof Error
    ? { name: error.name, message: error.message }
    : { name: "Error", message: String(error) };
}

export function unpackError({ name, message, code }: PackedError): Error {
  if (name === "InputError") return new InputError(message, code);
  return name === "NoAnswerError" ? new NoAnswerError(message, code) : new Error(message);
}
