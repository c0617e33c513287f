import * as v from "valibot";
import {
  choiceSchema,
  functionSchema,
  integerSchema,
  optionsSchema,
  positiveSchema,
  seedSchema,
  type Schema,
} from "../core/schema.ts";
import { BACKENDS } from "./arena.ts";

export interface Progress {
  /** What is being done, in a few words. */
  phase: string;
  done: number;
  /** Absent if the length of the phase is not known in advance. */
  total?: number;
  /** A message to show the user once, such as the expected time. */
  note?: string;
}

/** The entries that the options schema of every task has. */
export const runEntries = {
  /** With the back end, it fixes the result. Default: a random seed, which the result reports. */
  seed: seedSchema,
  /** `wasm` (the default), or `js` for the pure-TypeScript build of the kernels. */
  backend: v.optional(choiceSchema(BACKENDS)),
  /** The maximum number of threads; 1 keeps the work on the calling thread. Default: set by the cores and the job size. */
  workers: v.optional(integerSchema(1, 1024)),
  /** Seconds after which the run stops with a NoAnswerError of code TIME_LIMIT. It never changes a result. */
  timeLimit: v.optional(positiveSchema),
  signal: v.optional(v.instance(AbortSignal, "an AbortSignal") as Schema<AbortSignal>),
  onProgress: v.optional(functionSchema<(progress: Progress) => void>()),
};

export const runSchema = optionsSchema(runEntries);

/** Options that every task takes. */
export type RunOptions = v.InferInput<typeof runSchema>;
