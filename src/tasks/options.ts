// The options of the tasks. Each schema validates them at the entry point, and gives their public type.
import * as v from "valibot";
import {
  booleanSchema,
  choiceSchema,
  integerSchema,
  isArrayOrTypedArray,
  type NumberArray,
  numberSchema,
  optionsSchema,
  positiveSchema,
  stringSchema,
} from "../core/schema.ts";
import { LANES } from "../engine/chains/chains.ts";
import { runEntries } from "../engine/run-options.ts";
import { observableEntries } from "../observables/index.ts";

const SAMPLE_METHODS = [
  "auto",
  "exact",
  "cftp",
  "glauber",
  "swendsen-wang",
  "kempe",
  "tempering",
  "multicanonical",
  "cliques",
  "worm",
  "phases",
  "population",
  "polymer",
  "polymer-enumerate",
] as const;

/** The maximum work of the call, in nominal seconds of one core. Default: 100, plus what the size and the precision require. */
const budget = v.optional(positiveSchema);

const runLengthEntries = {
  /** Fixes the run length of `glauber` (which it implies), `swendsen-wang` or `tempering`. Convergence is then not checked. */
  sweeps: v.optional(integerSchema(0, 2 ** 28)),
  /** How `glauber` visits sites: in a `sweep` (the default) or uniformly at `random`. */
  scan: v.optional(choiceSchema(["sweep", "random"]), "sweep"),
};

export const sampleEntries = {
  /** The number of samples. Default 1. Sample indices select random streams, in 32 bits. */
  samples: v.optional(integerSchema(1, 2 ** 31 - 1), 1),
  /** The algorithm. Default `auto`. */
  method: v.optional(choiceSchema(SAMPLE_METHODS), "auto"),
  form: v.optional(choiceSchema(["dense", "sparse", "statistic"]), "dense"),
  ...runLengthEntries,
  budget,
};

export const estimateEntries = {
  marginals: v.optional(booleanSchema, false),
  ...observableEntries,
  /** The target standard error of `errorField`. Without it, a fixed default amount of work is done. */
  error: v.optional(positiveSchema),
  /** Any `{ value, error }` field of the result, such as `binder` or `observables.NAME`. For an array such as `marginals`, `error` bounds the maximum. Default `mean`. */
  errorField: v.optional(stringSchema),
  /** The algorithm. Default `auto`. */
  method: v.optional(choiceSchema([...SAMPLE_METHODS, "weitz"]), "auto"),
  ...runLengthEntries,
  budget,
};

export const intervalEntries = {
  budget,
  /** The target half-width of the interval. Without it, a fixed default amount of work is done. */
  epsilon: v.optional(positiveSchema),
  /** The coverage probability of a statistical interval. Default 0.95. */
  confidence: v.optional(numberSchema(0.5, 0.999999), 0.95),
};

export const countEntries = {
  ...intervalEntries,
  /** The algorithm. Default `auto`. */
  method: v.optional(
    choiceSchema(["auto", "exact", "weitz", "polymer", "anneal", "phases", "population"]),
    "auto",
  ),
  /** The maximum number of digits of `count`; 0 for log Z alone. Default 1000, unless `auto` forecasts over 30 s for them. */
  digits: v.optional(integerSchema(0)),
  /** Whether to return the independence or matching polynomial, which requires the method `exact`. */
  polynomial: v.optional(booleanSchema),
};

const boundingChainEntries = { seed: runEntries.seed, backend: runEntries.backend };

export const sampleSchema = optionsSchema({ ...sampleEntries, ...runEntries });
export const estimateSchema = optionsSchema({ ...estimateEntries, ...runEntries });
export const countSchema = optionsSchema({ ...countEntries, ...runEntries });
export const boundingChainSchema = optionsSchema(boundingChainEntries);
export const spinsSchema = v.custom<NumberArray>(isArrayOrTypedArray, "an array of spins");
export const chainSchema = optionsSchema({
  /** Default `glauber`. */
  method: v.optional(choiceSchema(["glauber", "swendsen-wang"]), "glauber"),
  /** For `glauber`: sites in a fixed order (the default), or uniformly at random. */
  scan: runLengthEntries.scan,
  /** From 1 (the default) to 128 independent chains. More than one run on the lane kernels, and share a random scan's sites. */
  chains: v.optional(integerSchema(1, LANES), 1),
  /** The initial configuration: a spin for each site, for all chains or for one chain after another. Default: all 0. */
  spins: v.optional(spinsSchema),
  ...boundingChainEntries,
});
export const spinLayoutSchema = optionsSchema({
  /** Whether a site takes one bit, in rows of whole 32-bit words. Default: one byte. */
  packed: v.optional(booleanSchema, false),
});

export type SampleForm = v.InferOutput<typeof sampleEntries.form>;
export type SampleOptions<Form extends SampleForm = "dense"> = v.InferInput<typeof sampleSchema> & {
  form?: Form;
};
export type EstimateOptions = v.InferInput<typeof estimateSchema>;
export type CountOptions = v.InferInput<typeof countSchema>;
export type MethodOptions = Pick<EstimateOptions, "method" | "sweeps" | "scan">;
export type BoundingChainOptions = v.InferInput<typeof boundingChainSchema>;
export type ChainOptions = v.InferInput<typeof chainSchema>;
