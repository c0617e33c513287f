import { sequence } from "../../core/arrays.ts";
import type { Arena } from "../../engine/arena.ts";
import { runBlocks } from "../../engine/blocks.ts";
import type { Job } from "../../engine/job.ts";
import type { Interval } from "../method.ts";
import {
  MAX_BATCH,
  createWalker,
  ROOT_FLOATS,
  getBlockRoots,
  walkProgram,
  WORK_PER_VISIT,
  type Truncation,
  type Odds,
  type Pass,
  type Trees,
  type Walker,
} from "./walker.ts";

/** Covers the roundings in a term and in a compensated sum of terms; the absolute part covers underflow. */
const RELATIVE_MARGIN = 16 * Number.EPSILON;
const ABSOLUTE_MARGIN = 1e-290;

export const roundDown = (x: number): number => Math.max(0, x * (1 - RELATIVE_MARGIN) - ABSOLUTE_MARGIN);
export const roundUp = (x: number): number => x * (1 + RELATIVE_MARGIN) + ABSOLUTE_MARGIN;

/** Below this much work, a pass is not worth copying the graph for other threads. */
const MAX_LOCAL_WORK = 3e8;
const BLOCK_WORK = 2e7;
const WORK_PER_ROOT = 100;

/** Kahan's summation of terms that are not negative, whose error does not grow with their number. */
function computeKahanSum(count: number, computeTerm: (index: number) => number): number {
  let sum = 0;
  let compensation = 0;
  for (let i = 0; i < count; i++) {
    const corrected = computeTerm(i) - compensation;
    const next = sum + corrected;
    compensation = next - sum - corrected;
    sum = next;
  }
  return sum;
}

/** A walk tree for every vertex, and the resulting bounds on the sum over vertices of `computeTerm(odds)`. */
export class WalkForest {
  readonly size: number;
  /** The kernel's results for each vertex: see `Odds`. */
  readonly results: Float64Array;
  /** With `trees.edges`, bounds on each half-edge's term in its vertex's odds. */
  readonly terms: Float64Array;
  spentWork = 0;
  /** The threshold at which each tree was last truncated. */
  private readonly thresholds: Float64Array;
  private readonly walker: Walker;

  /** `computeTerm` must increase with the odds. */
  constructor(
    private readonly trees: Trees,
    private readonly computeTerm: (odds: number) => number,
    arena: Arena,
    readonly job: Job,
  ) {
    const { vertexCount, edgeCount } = trees.model.graph;
    this.size = vertexCount;
    this.results = new Float64Array(ROOT_FLOATS * vertexCount);
    this.terms = new Float64Array(trees.edges ? 4 * edgeCount : 0);
    this.thresholds = new Float64Array(vertexCount).fill(Infinity);
    this.walker = createWalker(trees, arena, job);
  }

  getLowerTerm(v: number): number {
    return this.computeTerm(this.results[ROOT_FLOATS * v]);
  }

  getUpperTerm(v: number): number {
    return this.computeTerm(this.results[ROOT_FLOATS * v + 1]);
  }

  getVisitCount(v: number): number {
    return this.results[ROOT_FLOATS * v + 4];
  }

  getWork(v: number): number {
    return WORK_PER_ROOT + WORK_PER_VISIT * this.getVisitCount(v);
  }

  computeInterval(): Interval {
    const lower = roundDown(computeKahanSum(this.size, (v) => this.getLowerTerm(v)));
    const upper = roundUp(computeKahanSum(this.size, (v) => this.getUpperTerm(v)));
    return { value: (lower + upper) / 2, lower, upper };
  }

  /** Recomputes the trees of `vertices` (default: all) with `truncation`, unless they are already that deep. */
  async expandTrees(truncation: Truncation, getWork: number, vertices?: Int32Array): Promise<void> {
    const candidates = vertices ?? sequence(this.size);
    const roots = candidates.filter((v) => this.thresholds[v] > truncation.threshold);
    const rootsPerBlock = Math.max(
      1,
      Math.min(MAX_BATCH, Math.floor((BLOCK_WORK * candidates.length) / getWork)),
    );
    const pass = { trees: this.trees, roots, rootsPerBlock, truncation };
    const blocks = Math.ceil(roots.length / rootsPerBlock);
    let block = 0;
    for await (const odds of this.runPass(pass, blocks, getWork)) {
      this.storeResults(getBlockRoots(pass, block++), odds, truncation);
      if (!vertices) this.job.reportProgress({ phase: "walking trees", done: block, total: blocks });
    }
  }

  private async *runPass(pass: Pass, blocks: number, getWork: number): AsyncGenerator<Odds> {
    if (getWork > MAX_LOCAL_WORK && blocks > 1 && this.job.workers !== 1) {
      const { vertexCount, edgeCount } = this.trees.model.graph;
      const bytes = 64 * vertexCount + 128 * edgeCount;
      yield* runBlocks(this.job, walkProgram, pass, { blocks, work: getWork / blocks, bytes });
      return;
    }
    for (let block = 0; block < blocks; block++) {
      await this.job.checkpoint();
      yield await this.walker(getBlockRoots(pass, block), pass.truncation);
    }
  }

  private storeResults(roots: Int32Array, { results, terms }: Odds, truncation: Truncation): void {
    const { offsets } = this.trees.model.graph;
    for (let index = 0, next = 0; index < roots.length; index++) {
      const v = roots[index];
      for (let k = 0; k < ROOT_FLOATS; k++)
        this.results[ROOT_FLOATS * v + k] = results[ROOT_FLOATS * index + k];
      if (this.trees.edges)
        for (let i = 2 * offsets[v]; i < 2 * offsets[v + 1]; i++) this.terms[i] = terms[next++];
      this.thresholds[v] = truncation.threshold;
      this.spentWork += this.getWork(v);
    }
  }
}
