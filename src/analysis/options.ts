// The arguments of the analysis functions. Each schema validates them at the entry point, and gives their public type.
import * as v from "valibot";
import {
  booleanSchema,
  integerSchema,
  isIterable,
  numberArraySchema,
  numberSchema,
  optionsSchema,
  positiveSchema,
} from "../core/schema.ts";
import { runEntries } from "../engine/run-options.ts";
import { vertexNameSchema } from "../graph/schema.ts";
import { siteSchema } from "../models/sites.ts";
import { intervalEntries, sampleEntries } from "../tasks/options.ts";
import { MIN_BLOCKS } from "./mixing/schedule.ts";

export const vertexNamesSchema = v.pipe(
  v.custom<Iterable<string | number>>(isIterable, "a list of vertex names"),
  v.transform((names) => [...names]),
  v.array(vertexNameSchema),
);

/** The options of `analyze` that apply only to the hard-core and matching models. */
export const occupancyEntries = {
  /** The d of lambda_c(d), chi(d) and the branching values. Default: the graph's branching number. */
  branching: v.optional(numberSchema(0)),
  /** The root of the walk tree. Default: the first free site. With it, a tree above the size limit is an error. */
  root: v.optional(siteSchema),
  /** The depth at which the walk tree is truncated. With it, a tree above the size limit is an error. */
  depth: v.optional(integerSchema(0)),
  /** Sites in a random block. Default: the free sites over twice the branching number, so that its components are small. */
  blockSize: v.optional(integerSchema(1)),
  /** Fields range up to 1 + xi. Default 1. */
  xi: v.optional(positiveSchema),
  /** The number of samples for the influence estimate. With it, `analyze` samples on a graph of any size. */
  samples: v.optional(integerSchema(64, 1e7)),
};

const { branching, root, depth, xi, samples } = occupancyEntries;

export const influenceSchema = optionsSchema({ branching, ...runEntries });
export const influenceEstimateSchema = optionsSchema({
  samples,
  method: sampleEntries.method,
  ...runEntries,
});
export const completeIndependenceSchema = optionsSchema({ xi, ...runEntries });
export const walkTreeSchema = optionsSchema({ root, depth });

export const analyzeSchema = optionsSchema({
  ...occupancyEntries,
  /** The names of the vertices whose tree excess is computed. Default: all. */
  set: v.optional(vertexNamesSchema),
  /** Adds the large results: the walk tree's nodes, both matrices, and the values by vertex and by site. */
  data: v.optional(booleanSchema),
  ...runEntries,
});

const MAX_LOCAL_SITES = 64;

export const mixingEntries = {
  /** The chain to measure: `glauber`, which `auto` means too, or any other method that runs a Markov chain. */
  method: sampleEntries.method,
  /** The probability that both bounds hold. Default 0.95. */
  confidence: intervalEntries.confidence,
  /** Runs with independent site orders for each bound, at least 4. Default: 256 on small graphs, down to 4 on large ones. */
  blocks: v.optional(integerSchema(MIN_BLOCKS, 4096)),
  /** The maximum run length in sweeps. Default: set by the work of a sweep, and less if the bounding chain stalls. */
  maxSweeps: v.optional(positiveSchema),
  /** Skips the upper bound and the autocorrelation time, which take most of the work. */
  lowerOnly: v.optional(booleanSchema, false),
  /** Sites whose local relaxation times are measured. */
  sites: v.optional(
    v.pipe(
      v.array(siteSchema, "an array of sites"),
      v.maxLength(MAX_LOCAL_SITES, `at most ${MAX_LOCAL_SITES} sites`),
    ),
  ),
  /** The same for this many sites with the most neighbours. */
  topSites: v.optional(integerSchema(1, MAX_LOCAL_SITES)),
};

export const mixingSchema = optionsSchema({ ...mixingEntries, ...runEntries });

export const polymerConditionsSchema = optionsSchema({
  /** The result of `totalDegreeExpansion` on the model's graph, which is otherwise computed. */
  expansion: v.optional(
    v.object(
      {
        lower: numberSchema(),
        upper: numberSchema(0),
        exact: booleanSchema,
        witness: v.pipe(
          numberArraySchema(integerSchema(0)),
          v.transform((vertices) => Int32Array.from(vertices)),
        ),
      },
      "a result of totalDegreeExpansion",
    ),
  ),
  ...runEntries,
});

const nonNegative = v.optional(numberSchema(0));

/** Quantities that have been computed exactly on the instance. */
export const knownFiguresSchema = optionsSchema({
  eta: nonNegative,
  phi: nonNegative,
  spectralGap: nonNegative,
  /** The log of the minimum probability of a state. */
  logLeast: v.optional(numberSchema()),
  marginalStability: nonNegative,
  blockSize: occupancyEntries.blockSize,
  xi,
  /** Accepted, and not used, so that a result of `spectralIndependence` can be passed as it is. */
  witness: v.optional(numberArraySchema()),
});

export type AnalyzeOptions = v.InferInput<typeof analyzeSchema>;
export type MixingOptions = v.InferInput<typeof mixingSchema>;
export type KnownFigures = v.InferInput<typeof knownFiguresSchema>;
export type InfluenceOptions = v.InferInput<typeof influenceSchema>;
export type InfluenceEstimateOptions = v.InferInput<typeof influenceEstimateSchema>;
export type CompleteIndependenceOptions = v.InferInput<typeof completeIndependenceSchema>;
export type WalkTreeOptions = v.InferInput<typeof walkTreeSchema>;
export type PolymerConditionsOptions = v.InferInput<typeof polymerConditionsSchema>;
