import type { Job } from "../engine/job.ts";
import type { Program } from "../engine/program.ts";
import type { Capability } from "../models/definition.ts";
import type { Model } from "../models/model.ts";
import type { WorkBudget } from "./budget.ts";
import type { Configure } from "./mcmc/chain-method.ts";
import type { DynamicsType } from "./mcmc/dynamics.ts";
import type { DrawLayout, Draws } from "./draws.ts";
import type { PrecisionTarget } from "./precision.ts";

/** How far an answer can be trusted, from strongest to weakest: see docs/guarantees.md. */
export const GUARANTEES = ["exact", "certified", "estimated", "unchecked"] as const;
export type Guarantee = (typeof GUARANTEES)[number];

export type Scan = "sweep" | "random";

/** A number with its standard error, which is 0 when exact. A certified one also has bounds, rounded outward. */
export interface Estimate {
  value: number;
  error: number;
  lower?: number;
  upper?: number;
}

export interface Interval {
  value: number;
  lower: number;
  upper: number;
}

/** An Estimate for each site. */
export interface Estimates {
  values: Float64Array;
  errors: Float64Array;
  lower?: Float64Array;
  upper?: Float64Array;
}

/** What every answer says of itself. */
export interface Answer {
  guarantee: Guarantee;
  /** With `certified`: a bound on the distance between the law that was sampled and the model's own. */
  totalVariation?: number;
  /** Run lengths and diagnostics, reported to the user as they are. */
  details?: Record<string, number | string | boolean | null>;
}

export type Task = "sample" | "estimate" | "count";

export interface Request {
  /** The method takes every random number from seeds derived from this one, never from the job's. */
  seed: number;
  budget: WorkBudget;
  /** Whether other methods compete: the method may then take exact shortcuts, and decline where it is a poor choice. */
  hasAlternatives: boolean;
  /** With `byComponent`: how many components share the target error, epsilon or distance. */
  partCount?: number;
}

/** For code that calls one method directly, outside the planner. */
export const DIRECT_REQUEST: Request = {
  seed: 0,
  budget: { remainingWork: Infinity, reserve: async () => {} },
  hasAlternatives: false,
};

export interface SampleRequest extends Request {
  samples: number;
  /** A run length that the user fixed, in which case nothing is checked or claimed. */
  sweeps?: number;
  scan: Scan;
}

/** A configuration as the sites whose spin is not `ground`. */
export interface SparseSpins {
  ground: number;
  sites: Int32Array;
  spins: Uint8Array;
}

/** Some independent configurations, kept in whatever compact form they were drawn in. */
export interface Batch {
  readonly size: number;
  statistic(index: number): number;
  /** A fresh array with the spin of every site. */
  spins(index: number): Uint8Array;
  /** Given by methods that can do it in less than the time of `spins`. */
  sparse?(index: number): SparseSpins;
  /** From polymer dynamics: the number of vertices of each polymer. */
  polymerSizes?(index: number): number[];
}

export interface Sampler extends Answer {
  /** Batches that hold exactly the requested number of samples between them. */
  batches(): AsyncIterable<Batch>;
}

/** A target for the standard error of one field of the result. */
export interface ErrorTarget extends PrecisionTarget {
  /** The member of Expectations that the field is computed from. */
  source: "mean" | "variance" | "marginals" | "stateMarginals" | "draws";
  /** The error that the expectations of one part of the model contribute to the field. */
  computeError(part: Model, expectations: Omit<Expectations, "guarantee">): Promise<number>;
}

export interface EstimateRequest extends Request {
  marginals: boolean;
  /** Whether `stateMarginals` is required. */
  stateMarginals?: boolean;
  /** What to record of single configurations. */
  drawLayout?: DrawLayout;
  /** Further quantities by row, with their names, which the convergence check of chains includes. */
  listCheckedColumns?(draws: Draws): Promise<[name: string, values: Float64Array][]>;
  /** Without it, the method does a fixed default amount of work. */
  target?: ErrorTarget;
  sweeps?: number;
  scan: Scan;
}

export interface PhaseEstimate {
  probability: Estimate;
  /** Of the statistic, within the phase. */
  mean: Estimate;
}

export interface Expectations extends Answer {
  mean: Estimate;
  variance: Estimate;
  /** If requested: the mean of each term of the statistic, by vertex or by edge. */
  marginals?: Estimates;
  /** If requested: P(site v has state s) at `v * stateCount + s`. A part whose states are symmetric may omit it. */
  stateMarginals?: Estimates;
  /** If the request has a `drawLayout`. A method that omits them has them taken from its samples. */
  draws?: Draws;
  /** If the result is a sum over coexisting phases. */
  phases?: PhaseEstimate[];
}

export interface CountRequest extends Request {
  /** The target half-width of the interval for log Z. Without it, the method does a fixed default amount of work. */
  epsilon?: number;
  confidence: number;
}

export interface Count extends Answer {
  logZ: Interval;
}

/**
 * One algorithm. It is given a reduced model (models/parts.ts) with at least one site and any number of components.
 * Each task reserves its work from `request.budget` stage by stage, beginning before anything costly, so that the
 * planner can interleave methods. A method that fails throws a NoAnswerError, or past a size limit an InputError.
 */
export interface Method {
  /** Variants of one method share a name, and compete with each other when the user selects it. */
  readonly name: string;
  readonly variant?: string;
  readonly requiredCapabilities: readonly Capability[];
  /** Whether it is correct for a model with the capability `perfect-matching`. */
  readonly handlesPerfectMatchings?: boolean;
  /** What it runs on worker threads. */
  readonly programs: readonly Program<never, unknown>[];
  /** For a Markov chain method: its dynamics, which `mixing` measures. */
  readonly dynamics?: { type: DynamicsType<unknown>; configure: Configure<unknown> };
  /** The planner prefers the method until it costs this many times more than another. Default 1. */
  readonly premium?: number;
  /** If the method is likely to finish before elimination is even planned: the work for which `auto` tries it first. */
  getShortcutWork?(model: Model): number | undefined;
  /** The tasks in which its guarantee is `exact`. */
  readonly exactTasks?: readonly Task[];
  /** The tasks in which it runs only when selected by name. */
  readonly manualTasks?: readonly Task[];
  /** Whether it accepts `sweeps`. */
  readonly hasRunLength?: boolean;
  /** Whether it takes one connected component at a time. Small components then go to elimination. */
  readonly byComponent?: boolean;
  /** Called first if there are alternatives. It throws a NoAnswerError, in O(n + m) time, where the method is a poor choice. */
  screenModel?(model: Model, task: Task): void;
  /** Does every check before it resolves, so that no sample is returned and then retracted. */
  sample?(model: Model, request: SampleRequest, job: Job): Promise<Sampler>;
  estimate?(model: Model, request: EstimateRequest, job: Job): Promise<Expectations>;
  count?(model: Model, request: CountRequest, job: Job): Promise<Count>;
}
