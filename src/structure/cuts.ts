// Weak cuts of a connected graph: bridges, pendant trees, gadgets, short cycles and bottlenecks.
// Percolation finds those with few edges, whatever lies behind them; a spectral sweep finds wider bottlenecks.
import { RECORD_HEADER_WORDS } from "../../assembly/polymers/percolation.ts";
import { exp, log } from "../core/elementary.ts";
import { createStream, deriveSeed, nextBelow, type Stream } from "../core/random.ts";
import type { Arena, Ints, Kernels } from "../engine/arena.ts";
import { withArena } from "../engine/backends.ts";
import { createRandomSource } from "../engine/chains/random-source.ts";
import { SLICE_WORK, type Job } from "../engine/job.ts";
import { degree, maxDegree, type Graph } from "../graph/graph.ts";
import { listBlocks } from "./bisection.ts";
import { computeExtremeEigenvector } from "./lanczos.ts";
import { computeSweepCut } from "./sweep-cut.ts";

/** A cut's vertices are kept up to this size. */
export const MAX_LISTED_SIZE = 32;

/** A connected set that has a cycle, or is a large tree, without the leaves that only add to its boundary. */
export interface Cut {
  size: number;
  /** The number of edges that leave it. */
  boundary: number;
  volume: number;
  vertices?: Int32Array;
  /** How many percolation trials cut it off. */
  hitCount: number;
}

export interface CutSearchResult {
  cuts: Cut[];
  trials: number;
  /** The probability that an edge is closed. A trial finds a set at least as often as its entire boundary is closed. */
  closeProbability: number;
  /** Whether most trials left no large component, as on paths and trees. The cuts are then too many to list. */
  isShattered: boolean;
}

export interface CutSearchOptions {
  seed: number;
  /** Cuts of up to this many edges should all be found, as far as `work` allows. */
  targetWidth: number;
  work: number;
  /** Cuts of more edges than this are not listed. */
  maxWidth: number;
  /** Called with each new cut. It may throw to end the search. */
  onCut(cut: Cut): void;
}

const LANES = 32;
/** The rounds of LANES trials that are flooded together, one in each word of a vector. */
const ROUNDS_PER_FLOOD = 4;
/** Each round has its own root. This many miss a given two-edge cut about once in a million. */
const MIN_ROUNDS = 8;
/** The expected number of trials that find a cut of `targetWidth` edges. */
const TARGET_HIT_COUNT = 12;
const RECORD_CAPACITY = 1 << 14;
const LANCZOS_STEPS = 40;
const MAX_SPARSE_DEGREE = 8;
/** On a larger graph only the first split would be made, which the sweep has found. */
const MAX_BISECTED_EDGES = 6e4;

/** Lists the connected sets of vertices that are marked in each of 32 lanes. */
class CutCollector {
  readonly search: ReturnType<Kernels["createCutSearch"]>;
  readonly adjacency: [offsets: Ints, neighbours: Ints];
  readonly disconnected: Ints;
  readonly cuts = new Map<number, Cut>();
  private readonly records: Ints;
  private readonly counts: Ints;

  constructor(
    private readonly graph: Graph,
    private readonly options: CutSearchOptions,
    private readonly arena: Arena,
  ) {
    const n = graph.vertexCount;
    this.adjacency = [arena.ints(graph.offsets), arena.ints(graph.neighbours)];
    this.disconnected = arena.ints(n);
    this.records = arena.ints(RECORD_CAPACITY + 2 * RECORD_HEADER_WORDS + MAX_LISTED_SIZE);
    this.counts = arena.ints(LANES);
    this.search = arena.kernels.createCutSearch(
      ...this.adjacency,
      n,
      this.disconnected,
      arena.ints(n),
      arena.ints(n),
      this.records,
      MAX_LISTED_SIZE,
    );
  }

  /** Returns how many vertices each lane has. */
  async collect(hitCount: number, job: Job): Promise<Int32Array> {
    const { kernels } = this.arena;
    const n = this.graph.vertexCount;
    this.counts.view.fill(0);
    await job.runSteps(n, 50, (count, done) =>
      kernels.countDisconnected(this.search, this.counts, done, done + count),
    );
    for (let v = 0; v < n; await job.checkpoint()) {
      v = kernels.collectCuts(this.search, this.options.maxWidth, v, RECORD_CAPACITY, SLICE_WORK);
      const records = this.records.view;
      for (let offset = 0; records[offset + 1] > 0;) {
        const size = records[offset + 1];
        const key = records[offset] * 2 ** 20 + (size % 2 ** 20);
        const end = offset + RECORD_HEADER_WORDS + (size <= MAX_LISTED_SIZE ? size : 0);
        const knownCut = this.cuts.get(key);
        if (knownCut) knownCut.hitCount += hitCount;
        else {
          const cut: Cut = { size, boundary: records[offset + 2], volume: records[offset + 3], hitCount };
          if (size <= MAX_LISTED_SIZE) cut.vertices = records.slice(offset + RECORD_HEADER_WORDS, end);
          this.cuts.set(key, cut);
          this.options.onCut(cut);
        }
        offset = end;
      }
    }
    return this.counts.view.slice();
  }
}

/** Marks, from each end of the second eigenvector, the best sweep cut in each of 16 ranges of size. */
async function markSweepCuts(graph: Graph, disconnected: Ints, seed: number, job: Job): Promise<void> {
  const { vector } = await computeExtremeEigenvector(
    graph,
    { end: "second", steps: LANCZOS_STEPS, seed },
    job,
  );
  const { order, boundaries, volumes } = computeSweepCut(graph, vector);
  const n = graph.vertexCount;
  const marks = disconnected.view;
  for (let lane = 0; lane < LANES; lane++) {
    const [range, fromTop] = [lane >> 1, lane & 1];
    const [minSize, maxSize] = [range, range + 1].map((k) => Math.round(exp((log(n / 2) * k) / (LANES / 2))));
    let [best, bestRatio] = [0, Infinity];
    for (let size = minSize; size <= maxSize; size++) {
      const ratio = fromTop
        ? boundaries[n - size] / (volumes[n] - volumes[n - size])
        : boundaries[size] / volumes[size];
      if (ratio < bestRatio) [best, bestRatio] = [size, ratio];
    }
    for (let i = 0; i < best; i++) marks[order[fromTop ? n - 1 - i : i]] |= 1 << lane;
  }
}

/** A few vertices around a random one. Starting from all of them, a trial is seldom cut off at its root. */
function drawRootBall({ vertexCount, offsets, neighbours }: Graph, stream: Stream): Set<number> {
  const size = Math.min(32, vertexCount / 64);
  const ball = new Set([neighbours[nextBelow(stream, neighbours.length)]]);
  for (const v of ball)
    for (let i = offsets[v]; i < offsets[v + 1] && ball.size < size; i++) ball.add(neighbours[i]);
  return ball;
}

/** Half of the edges are closed where that cuts off few vertices, and otherwise a quarter. */
function chooseHalvings(graph: Graph): number {
  let isolatedCount = 0;
  for (let v = 0; v < graph.vertexCount; v++) isolatedCount += 1 / (1 << Math.min(30, degree(graph, v)));
  return isolatedCount < 0.02 * graph.vertexCount ? 1 : 2;
}

/** Looks for the cuts of a connected graph with at least one edge. Time is O(n + m) for each 128 trials. */
export function findCuts(graph: Graph, options: CutSearchOptions, job: Job): Promise<CutSearchResult> {
  return withArena(job.backend, async (arena) => {
    const { kernels } = arena;
    const { vertexCount: n, offsets, neighbours } = graph;
    const collector = new CutCollector(graph, options, arena);
    const { search, disconnected } = collector;
    const halvings = chooseHalvings(graph);
    const closeProbability = 1 / (1 << halvings);
    const targetTrials = TARGET_HIT_COUNT * exp(-options.targetWidth * log(closeProbability));
    const [closed, unreached] = [neighbours.length, n].map((count) => arena.ints(ROUNDS_PER_FLOOD * count));
    const stale = arena.bytes(n);
    const source = createRandomSource(arena).handle;
    kernels.seedRandomSource(source, options.seed, 0);
    const roots = createStream(options.seed, 1);
    const rowWork = 3 + (2 * neighbours.length) / n;
    let [trials, shatteredCount, work] = [0, 0, 0];
    while (trials < MIN_ROUNDS * LANES || (trials < targetTrials && work < options.work)) {
      job.reportProgress({ phase: "searching for weak cuts", done: trials });
      await job.runSteps(neighbours.length, 8, (count, done) =>
        kernels.closeEdges(source, closed, halvings, done, done + count),
      );
      unreached.view.fill(-1);
      for (let round = 0; round < ROUNDS_PER_FLOOD; round++) {
        for (const v of drawRootBall(graph, roots)) {
          unreached.view[ROUNDS_PER_FLOOD * v + round] = 0;
          for (const u of neighbours.subarray(offsets[v], offsets[v + 1])) stale.view[u] = 1;
        }
      }
      for (let step = 1, changes = 1; changes > 0; step = -step) {
        changes = 0;
        await job.runSteps(n, 4 * rowWork, (count, done) => {
          const from = step > 0 ? done : n - 1 - done;
          changes += kernels.propagateReachability(
            ...collector.adjacency,
            unreached,
            closed,
            stale,
            from,
            step,
            count,
          );
        });
        // A flood takes as many passes as its slowest round, about a third more than the mean round.
        work += 0.75 * ROUNDS_PER_FLOOD * (1500 + n) + 2 * rowWork * changes;
      }
      for (let round = 0; round < ROUNDS_PER_FLOOD; round++) {
        kernels.selectTrials(search, unreached, round);
        for (const count of await collector.collect(1, job)) {
          shatteredCount += Number(3 * count > 2 * n);
          work += 200 + 25 * count + neighbours.length / 4;
        }
        trials += LANES;
        if (trials >= 2 * LANES && 4 * shatteredCount > 3 * trials)
          return { cuts: [], trials, closeProbability, isShattered: true };
      }
    }
    disconnected.view.fill(0);
    await markSweepCuts(graph, disconnected, deriveSeed(options.seed, "sweep"), job);
    await collector.collect(0, job);
    // Percolation misses the wide cuts around dense blocks, and the sweep finds only the one of least conductance.
    if (maxDegree(graph) > MAX_SPARSE_DEGREE && graph.edgeCount <= MAX_BISECTED_EDGES) {
      const blocks = (await listBlocks(graph, job)).filter(({ length }) => 2 * length <= n).slice(0, LANES);
      const marks = disconnected.view.fill(0);
      blocks.forEach((block, lane) => block.forEach((v) => (marks[v] |= 1 << lane)));
      await collector.collect(0, job);
    }
    return { cuts: [...collector.cuts.values()], trials, closeProbability, isShattered: false };
  });
}
