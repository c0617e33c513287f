// A configuration of positive weight, by backtracking with arc consistency. The next vertex is one with the fewest states
// left (for colourings, DSATUR), and each restart begins at the vertex that has failed most often. If that fails, a
// local search follows.
import { createInfeasibleError, NoAnswerError } from "../core/errors.ts";
import { createStream, nextBelow, type Stream } from "../core/random.ts";
import { degree } from "../graph/graph.ts";
import { isStateAllowed, listNeighbourTables, sumTables, type Factors } from "./factors.ts";
import { searchLocally } from "./local-search.ts";
import type { Model } from "./model.ts";
import { getDefinition, getFactors, hasCapability } from "./registry.ts";

/** A search may read this many table entries, in addition to SEARCH_PASSES times those of one descent. */
const BASE_WORK = 3e7;
const SEARCH_PASSES = 8;
/** The local search may read this many entries for each edge, in addition to BASE_WORK. */
const LOCAL_WORK_PER_EDGE = 3000;
const FIRST_FAILURE_LIMIT = 64;

export class FeasibilitySearch {
  /** The number of table entries read so far. */
  work = 0;
  private readonly factors: Factors;
  private readonly width: number;
  private readonly tables: Int32Array;
  /** 1 at `v * width + s` while v can have state s, and how many states each vertex has left. */
  private readonly domains: Uint8Array;
  private readonly sizes: Int32Array;
  private readonly failureCounts: Float64Array;
  /** The removed entries of `domains`, in order. */
  private readonly trail: number[] = [];
  /** By number of states left, a stack of vertices. An entry is stale if that number has since changed. */
  private stacks: number[][] = [];
  private hasBacktrackingFailed = false;
  private readonly changed: number[] = [];

  constructor(private readonly model: Model) {
    const { graph, pins } = model;
    this.factors = getFactors(model);
    this.width = getDefinition(model).getStateCount(model);
    this.tables = listNeighbourTables(graph, this.factors);
    this.domains = new Uint8Array(graph.vertexCount * this.width);
    this.sizes = new Int32Array(graph.vertexCount);
    this.failureCounts = Float64Array.from(this.sizes, (_, v) => degree(graph, v) / graph.vertexCount);
    for (let v = 0; v < graph.vertexCount; v++) {
      for (let s = 0; s < this.factors.stateCounts[v]; s++)
        this.sizes[v] += this.domains[v * this.width + s] = Number(isStateAllowed(this.factors, pins, v, s));
      this.changed.push(v);
    }
    if (this.sizes.includes(0) || !this.propagateChanges())
      throw createInfeasibleError("the constraints exclude every state of some vertex");
    this.trail.length = 0;
  }

  /** A random feasible configuration, or undefined at the work limit. Throws INFEASIBLE if it proves that there is none. */
  findState(stream: Stream): Uint8Array | undefined {
    const { vertexCount, edgeCount } = this.model.graph;
    const workLimit = this.work + BASE_WORK + SEARCH_PASSES * (vertexCount + 4 * edgeCount) * this.width ** 2;
    for (
      let failureLimit = FIRST_FAILURE_LIMIT;
      !this.hasBacktrackingFailed && this.work < workLimit;
      failureLimit *= 1.5
    ) {
      const state = this.searchTree(stream, failureLimit, workLimit);
      this.undoTo(0);
      if (state) return state;
    }
    this.hasBacktrackingFailed = true;
    const { domains, width, tables } = this;
    const localWork = BASE_WORK + LOCAL_WORK_PER_EDGE * edgeCount;
    return searchLocally(this.model.graph, this.factors, { domains, width, tables }, stream, localWork);
  }

  private searchTree(stream: Stream, failureLimit: number, workLimit: number): Uint8Array | undefined {
    const { domains, sizes, width, failureCounts } = this;
    const isSymmetric = hasCapability(this.model, "colour-symmetric");
    this.stacks = [];
    sizes.forEach((_, v) => this.enqueue(v));
    this.work += 10 * sizes.length;
    const root = failureCounts.reduce((best, count, v) => (count > failureCounts[best] ? v : best), 0);
    const decisions: { vertex: number; state: number; trailLength: number; usedCount: number }[] = [];
    // With symmetric colours, those that no decision has used are interchangeable, so one stands for them all.
    let usedCount = isSymmetric ? 0 : width;
    for (let v = sizes[root] > 1 ? root : this.takeVertex(); v >= 0; v = this.takeVertex()) {
      let state = -1;
      for (let rank = nextBelow(stream, sizes[v]); rank >= 0;) rank -= domains[v * width + ++state];
      state = Math.min(state, usedCount);
      decisions.push({ vertex: v, state, trailLength: this.trail.length, usedCount });
      usedCount = Math.max(usedCount, state + 1);
      for (let s = 0; s < width; s++) if (s !== state) this.removeState(v, s);
      while (!this.propagateChanges()) {
        const last = decisions.pop();
        if (!last) throw createInfeasibleError("an exhaustive search found none of positive weight");
        if (--failureLimit < 0 || this.work > workLimit) return undefined;
        this.undoTo(last.trailLength);
        usedCount = last.usedCount;
        for (let s = last.state; s < (last.state === usedCount ? width : last.state + 1); s++)
          this.removeState(last.vertex, s);
      }
    }
    return Uint8Array.from(sizes, (_, v) => domains.indexOf(1, v * width) - v * width);
  }

  private enqueue(v: number): void {
    if (this.sizes[v] > 1) (this.stacks[this.sizes[v]] ??= []).push(v);
  }

  /** An undecided vertex with the fewest states, or -1. */
  private takeVertex(): number {
    for (let size = 2; size < this.stacks.length; size++)
      for (let v; (v = this.stacks[size]?.pop()) !== undefined;) if (this.sizes[v] === size) return v;
    return -1;
  }

  private removeState(v: number, state: number): void {
    if (!this.domains[v * this.width + state]) return;
    this.domains[v * this.width + state] = 0;
    this.sizes[v]--;
    this.trail.push(v * this.width + state);
    if (this.changed.at(-1) !== v) this.changed.push(v);
  }

  private undoTo(trailLength: number): void {
    while (this.trail.length > trailLength) {
      const index = this.trail.pop()!;
      const v = Math.floor(index / this.width);
      this.domains[index] = 1;
      this.sizes[v]++;
      this.enqueue(v);
    }
  }

  /** Removes every state that some neighbour's states all exclude. Returns false if a vertex has none left. */
  private propagateChanges(): boolean {
    const { domains, width, tables, changed } = this;
    const { offsets, neighbours } = this.model.graph;
    const { stateCounts, logWeights } = this.factors;
    for (let u; (u = changed.pop()) !== undefined;) {
      if (this.sizes[u] === 0) {
        this.failureCounts[u]++;
        changed.length = 0;
        return false;
      }
      this.enqueue(u);
      const ownCount = stateCounts[u];
      for (let i = offsets[u]; i < offsets[u + 1]; i++) {
        const v = neighbours[i];
        const ownStride = u < v ? stateCounts[v] : 1;
        const otherStride = u < v ? 1 : ownCount;
        for (let t = 0; t < stateCounts[v]; t++) {
          if (!domains[v * width + t]) continue;
          const row = tables[i] + t * otherStride;
          let s = 0;
          while (s < ownCount && !(domains[u * width + s] && logWeights[row + s * ownStride] > -Infinity))
            s++;
          this.work += 2 + s;
          if (s === ownCount) this.removeState(v, t);
        }
        if (this.sizes[v] === 0) break;
      }
    }
    return true;
  }
}

export const createSearchFailure = (): NoAnswerError =>
  new NoAnswerError("backtracking and local search found no configuration of positive weight to start from");

/** Where a chain starts by default: state 0 at each free vertex if that has positive weight, else the result of a search. */
export function findDefaultState(model: Model): Uint8Array {
  const factors = getFactors(model);
  const state = new Uint8Array(model.graph.vertexCount).map((_, v) => Math.max(0, model.pins?.[v] ?? 0));
  if (sumTables(model.graph, factors, factors.logWeights, state) > -Infinity) return state;
  const found = new FeasibilitySearch(model).findState(createStream(0));
  if (!found) throw createSearchFailure();
  return found;
}
