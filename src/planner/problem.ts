import type { ExactRequirements } from "../methods/exact/index.ts";
import type { Answer, Method, Request } from "../methods/method.ts";
import type { Model } from "../models/model.ts";
import type { Part } from "../models/parts.ts";
import type { Budget } from "./budget.ts";

/** What a task asks of the planner. */
export interface Problem<A extends Answer> {
  /** The method that the user named, or `auto`. */
  method: string;
  /** The task, and the work for which an exact result is preferred without trying any other method. */
  exactRequirements: ExactRequirements;
  /** Whether the job is small enough for `auto` to try `Method.getShortcutWork` before it plans elimination. */
  allowsShortcuts?: boolean;
  budget: Budget;
  /** `model` is `part.model`. */
  runMethod(method: Method, model: Model, request: Request, part: Part): Promise<A>;
}

export interface SolvedPart<A extends Answer> {
  part: Part;
  method: string;
  answer: A;
}
