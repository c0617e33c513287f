export { InputError, NoAnswerError, type ErrorCode } from "./core/errors.ts";
export { version } from "./core/version.ts";
export * from "./graph/index.ts";
export * from "./models/index.ts";
export type { Backend } from "./engine/arena.ts";
export type { Progress, RunOptions } from "./engine/job.ts";
export type { Estimate, Estimates, Guarantee, Interval, PhaseEstimate, Scan } from "./methods/method.ts";
export type { Provenance } from "./planner/solve.ts";
export * from "./graph/generators/index.ts";
export * from "./formats/index.ts";
export * from "./structure/index.ts";
export * from "./tasks/count/index.ts";
export * from "./tasks/polymers/index.ts";
export * from "./analysis/index.ts";
export * from "./analysis/scan/index.ts";
export * from "./stats/index.ts";
export { createBoundingChain, createChain, type BoundingChain, type Chain } from "./tasks/chain.ts";
export type { ChainCheckpoint } from "./tasks/chain-checkpoint.ts";
export { generateGraphAsync, readGraph, readGraphs, type CancelOptions } from "./tasks/load-graph.ts";
export { estimate, type EstimateResult } from "./tasks/estimate.ts";
export type {
  BoundingChainOptions,
  ChainOptions,
  EstimateOptions,
  MethodOptions,
  SampleOptions,
} from "./tasks/options.ts";
export { sample, type Forms, type Samples } from "./tasks/sample.ts";
export { fit, type FitOptions, type FitResult } from "./tasks/fit/index.ts";
