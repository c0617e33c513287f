import * as at from "../../../assembly/polymers/configuration.ts";
import type { Arena, Floats, Ints, Kernels } from "../../engine/arena.ts";
import { SLICE_WORK, type Job } from "../../engine/job.ts";
import type { PottsModel } from "../../models/model.ts";

export { SURVIVOR_WORDS } from "../../../assembly/polymers/configuration.ts";

/** A polymer has fewer than half of the vertices. */
export function getMaxPolymerSize({ graph }: PottsModel): number {
  return (graph.vertexCount - 1) >> 1;
}

/**
 * Estimates from part of a run. A polymer's energy is its number of bichromatic edges. Each field but `proposals` is
 * the expected sum of that quantity over the polymers of one configuration.
 */
export interface Averages {
  proposals: number;
  size: number;
  energy: number;
  squaredEnergy: number;
}

/** A Markov chain in continuous time on the polymers of a connected Potts model. Colour 0 is the ground colour. */
export abstract class PolymerChain {
  /** The rate of proposals. */
  abstract readonly rate: number;
  protected readonly kernels: Kernels;
  protected readonly state: ReturnType<Kernels["createConfiguration"]>;
  protected readonly offsets: Ints;
  protected readonly neighbours: Ints;
  private readonly counters: Floats;
  private readonly vertexCount: number;
  private readonly stream: Ints;
  private readonly survivorWords: Ints;
  private readonly edgeAccumulators: Floats;

  constructor(model: PottsModel, arena: Arena, tracksEdges: boolean) {
    const { vertexCount: n, offsets, neighbours } = model.graph;
    this.kernels = arena.kernels;
    [this.offsets, this.neighbours] = [arena.ints(offsets), arena.ints(neighbours)];
    [this.stream, this.counters] = [arena.ints(4), arena.floats(at.COUNTER_COUNT)];
    this.survivorWords = arena.ints(at.SURVIVOR_WORDS * n);
    this.vertexCount = n;
    this.edgeAccumulators = arena.floats(tracksEdges ? 2 * neighbours.length : 0);
    this.state = this.kernels.createConfiguration(
      this.offsets,
      this.neighbours,
      model.q,
      getMaxPolymerSize(model),
      this.stream,
      this.counters,
      arena.floats(2 * (n + 1)),
      arena.ints(n),
      this.survivorWords,
      this.edgeAccumulators,
      Number(tracksEdges),
    );
    this.kernels.resetConfiguration(this.state, n);
  }

  /** Runs for about `work`. Returns 1 at a stopping condition, else 0. */
  protected abstract runSlice(work: number): number;

  /** Starts a run from the ground state that depends only on `seed` and `index`. O(n). */
  start(seed: number, index = 0): void {
    this.counters.view.fill(0);
    this.kernels.resetConfiguration(this.state, this.vertexCount);
    this.kernels.seedStream(this.stream, seed, index);
  }

  /** Returns to the ground state, and continues with the same random stream. O(1). */
  clear(): void {
    this.kernels.clearPolymers(this.state);
  }

  /** Runs for `time`. If that is infinite, it stops after `maxProposals`, and `survivors` is then empty. */
  async advance(time: number, job: Job, maxProposals = Infinity): Promise<void> {
    this.kernels.setHorizon(this.state, time, maxProposals);
    while (!this.runSlice(SLICE_WORK)) await job.checkpoint();
  }

  /** Resets `averages` and `edgeSums`. */
  resetAverages(): void {
    this.counters.view.fill(0, at.PROPOSAL_COUNT);
    this.edgeAccumulators.view.fill(0);
  }

  get averages(): Averages {
    const counters = this.counters.view;
    const proposals = counters[at.PROPOSAL_COUNT];
    const scale = this.rate / Math.max(1, proposals);
    return {
      proposals,
      size: scale * counters[at.SIZE_SUM],
      energy: scale * counters[at.ENERGY_SUM],
      squaredEnergy: scale * counters[at.SQUARED_ENERGY_SUM],
    };
  }

  /** See assembly/polymers/configuration.ts for both of these. The views are valid until the chain advances. */
  get edgeSums(): Float64Array {
    return this.edgeAccumulators.view;
  }

  get survivors(): Int32Array {
    return this.survivorWords.view.subarray(0, at.SURVIVOR_WORDS * this.counters.view[at.SURVIVOR_COUNT]);
  }

  /** The current number of bichromatic edges, in time proportional to the size of the polymers. */
  get bichromatic(): number {
    const { survivors } = this;
    let sum = 0;
    for (let i = 2; i < survivors.length; i += at.SURVIVOR_WORDS) sum += survivors[i];
    return sum;
  }

  /** The work since `start`. */
  get work(): number {
    return this.counters.view[at.WORK];
  }
}
