// The shape of an analysis, and the builder that collects its sections.
import { InputError, NoAnswerError } from "../../core/errors.ts";
import type { Backend } from "../../engine/arena.ts";
import { Job, type RunOptions } from "../../engine/job.ts";
import type { Guarantee } from "../../methods/method.ts";
import type { Site } from "../../models/sites.ts";
import type { PolymerConditions } from "../../structure/polymer-conditions.ts";
import type { DegreeConditions, TreeExcess } from "../degree-conditions.ts";
import type { ExactMixing } from "../exact-mixing.ts";
import type { GlauberMatrix } from "../glauber-matrix.ts";
import { type AnalyzeOptions } from "../options.ts";
import type { PaperBounds } from "../paper-bounds.ts";
import type { BlockComponents } from "../random-blocks.ts";
import type { WalkNode } from "../walk-tree.ts";

export type Status = "exact" | "lower bound" | "upper bound" | "bounds" | "estimate";

/** See docs/analysis.md for each quantity. Those that were skipped are absent. */
export interface Sections {
  threshold: Partial<Record<"branching" | "criticalFugacity" | "chi" | "criticalBeta" | "ratio", number>>;
  branching: { d: number; max: number; mean: number; length: number; values?: number[] };
  walkTree: {
    root: Site;
    size: number;
    pinnedLeaves: number;
    marginal: number;
    totalInfluence: number;
    treeInfluence: number;
    nodes?: (Omit<WalkNode, "site"> & { site: Site })[];
    influences?: number[];
  };
  blocks: BlockComponents;
  influence: {
    signedLargestEigenvalue: number;
    spectralRadius?: number;
    maxRowSum?: number;
    weightedNorm?: number;
    /** Of a sampled `signedLargestEigenvalue`. */
    error?: number;
    samples?: number;
    sites?: Site[];
    signed?: number[][];
  };
  pinnings: {
    spectralIndependence: number;
    phi: number;
    marginalStability: number;
    completeSpectralIndependence: number;
    xi: number;
  };
  entropy: { tensorisation: number; blockFactorisation?: number; blockSize?: number };
  glauber: Partial<ExactMixing> & {
    sites: number;
    states: number;
    spectralGap: number;
    matrix?: Pick<GlauberMatrix, "moves"> & { states: Site[][]; stationary: number[]; diagonal: number[] };
  };
  paperBounds: PaperBounds;
  expansion: {
    lower: number;
    upper: number;
    witnessSize: number;
    witnessExcess?: number;
    witness?: string[];
  };
  degrees: DegreeConditions;
  treeExcess: TreeExcess;
  polymer: PolymerConditions;
  /** What `sample` would do. `method` is null if nothing succeeds; without a trial, `preference` is the order of attempts. */
  auto: { method?: string | null; guarantee?: Guarantee; preference: readonly string[] };
}

export interface Analysis extends Partial<Sections> {
  version: string;
  seed: number;
  backend: Backend;
  /** The status of each quantity, by its path, such as `glauber.spectralGap`. */
  status: Record<string, Status>;
  skipped: { quantity: string; reason: string }[];
  /** Whether the instance is inside a proved regime, and which method `auto` would take. */
  conclusion: string;
}

export class ReportBuilder {
  readonly sections: Partial<Sections> = {};
  readonly status: Analysis["status"] = {};
  readonly skipped: Analysis["skipped"] = [];
  readonly job: Job;
  private readonly started = performance.now();

  constructor(readonly options: AnalyzeOptions) {
    this.job = new Job(options);
  }

  /** Options for one part, with the seed of the analysis and the remaining time. */
  get runOptions(): RunOptions {
    const { backend, workers, signal, onProgress, timeLimit } = this.options;
    const remainingSeconds =
      timeLimit && Math.max(1e-3, timeLimit - (performance.now() - this.started) / 1000);
    return { seed: this.job.seed, backend, workers, signal, onProgress, timeLimit: remainingSeconds };
  }

  /** Adds values of one status to a section. Without a status they are context, such as a setting or raw data. */
  add<Name extends keyof Sections>(name: Name, status: Status | null, values: Partial<Sections[Name]>): void {
    this.sections[name] = { ...this.sections[name], ...values } as Sections[Name];
    for (const key of Object.keys(values)) if (status) this.status[`${name}.${key}`] = status;
  }

  skip(quantity: string, reason: string): void {
    this.skipped.push({ quantity, reason });
  }

  /** Returns the result of `compute`, or records its error as the reason for skipping. */
  async computeOrSkip<T>(quantity: string, compute: () => Promise<T> | T): Promise<T | undefined> {
    await this.job.checkpoint();
    this.job.reportProgress({ phase: quantity, done: 0 });
    try {
      return await compute();
    } catch (error) {
      this.job.throwIfStopped();
      if (!(error instanceof InputError || error instanceof NoAnswerError)) throw error;
      this.skip(quantity, error.message);
      return undefined;
    }
  }
}
