import type * as v from "valibot";
import { createStream, deriveSeed, resolveSeed, type Stream } from "../../core/random.ts";
import { optionsSchema, seedSchema } from "../../core/schema.ts";
import type { Graph } from "../graph.ts";

export interface RandomGraph extends Graph {
  /** `exact`: drawn from the stated distribution. `approximate`: by a Markov chain that converges to it. */
  readonly uniform: "exact" | "approximate";
}

export const randomGraphSchema = optionsSchema({
  /** Fixes the graph, on any machine. Default: a random seed. */
  seed: seedSchema,
});

export type RandomGraphOptions = v.InferInput<typeof randomGraphSchema>;

/** Derived, so that a graph and a run that are given the same seed share no random numbers. */
export function createGraphStream({ seed }: RandomGraphOptions): Stream {
  return createStream(deriveSeed(resolveSeed(seed), "generator"));
}
