// One chain on the scalar kernels, which give the same bits on both back ends.
import { UPDATE_BATCH_SIZE } from "../../../assembly/chains/occupancy.ts";
import { sequence } from "../../core/arrays.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { siteCount } from "../../graph/sites.ts";
import type { Model, OccupancyModel, PottsModel } from "../../models/model.ts";
import type { Arena, Bytes, Floats, Ints, Kernels } from "../arena.ts";
import { isFree, PottsSteps } from "./potts-steps.ts";
import { createRandomSource, joinWords, splitWords, type RandomSource } from "./random-source.ts";

/** The maximum number of updates in one call, since a kernel counts them in 32 bits. */
const MAX_STEPS = 2 ** 30;

/** The words of a RandomSource. */
export const SOURCE_WORDS = 24;

export abstract class SingleChain<M extends Model = Model> {
  protected readonly kernels: Kernels;
  protected readonly source: RandomSource;
  /** The next site of a sweep in order. */
  protected cursor = 0;

  constructor(
    arena: Arena,
    /** The number of sites that a sweep updates. */
    readonly freeSiteCount: number,
  ) {
    this.kernels = arena.kernels;
    this.source = createRandomSource(arena);
  }

  abstract setParameters(model: M): void;
  abstract getSpins(): Uint8Array;
  /** `spins` must be feasible, and agree with the pins. */
  abstract setSpins(spins: Uint8Array): void;
  /** Swendsen-Wang steps, for a model with a random-cluster representation. */
  stepClusters?(count: number): void;
  protected abstract clearState(): void;
  protected abstract runKernel(stepCount: number): void;

  /** Resets to the empty set, or to colour 0 on every free vertex, with a new random stream. */
  restart(seed: number, index: number): void {
    this.kernels.seedRandomSource(this.source.handle, seed, index);
    this.cursor = 0;
    this.clearState();
  }

  /** The state of the random generators, then the position in the sweep. With the spins, they determine the trajectory. */
  exportGenerators(): number[] {
    return [...joinWords([this.source.stream, this.source.generators]), this.cursor];
  }

  /** With SOURCE_WORDS words, the position in the sweep is unchanged. */
  importGenerators(words: readonly number[]): void {
    splitWords(words, [this.source.stream, this.source.generators]);
    this.cursor = words[SOURCE_WORDS] ?? this.cursor;
  }

  /** Runs `steps` single-site updates. */
  runSteps(stepCount: number): void {
    for (let remaining = this.freeSiteCount > 0 ? stepCount : 0; remaining > 0; remaining -= MAX_STEPS) {
      const count = Math.min(remaining, MAX_STEPS);
      this.runKernel(count);
      this.cursor = (this.cursor + count) % this.freeSiteCount;
    }
  }
}

abstract class OccupancyChain extends SingleChain<OccupancyModel> {
  protected readonly queue: ReturnType<Kernels["createUpdateQueue"]>;
  private readonly probabilities: Floats;
  private readonly entries: Ints;
  private readonly queuePosition: Ints;

  constructor(model: OccupancyModel, arena: Arena, isRandomScan: boolean) {
    super(arena, siteCount(model));
    this.probabilities = arena.floats(model.weights ? this.freeSiteCount : 1);
    this.entries = arena.ints(UPDATE_BATCH_SIZE);
    this.queuePosition = arena.ints(2);
    this.queue = this.kernels.createUpdateQueue(
      this.source.handle,
      this.freeSiteCount,
      Number(isRandomScan),
      this.probabilities,
      model.weights ? -1 : 0,
      this.entries,
    );
    this.setParameters(model);
  }

  setParameters({ lambda, weights }: OccupancyModel): void {
    this.probabilities.view.set(
      (weights ?? Float64Array.of(lambda)).map((fugacity) => fugacity / (1 + fugacity)),
    );
    this.kernels.discardUpdates(this.queue, this.cursor);
  }

  /** Updates that were drawn and not yet applied are part of the generators' state. */
  override exportGenerators(): number[] {
    this.kernels.getQueuePosition(this.queue, this.queuePosition);
    return [...super.exportGenerators(), ...joinWords([this.queuePosition, this.entries])];
  }

  override importGenerators(words: readonly number[]): void {
    super.importGenerators(words);
    if (words.length === SOURCE_WORDS) return this.kernels.discardUpdates(this.queue, this.cursor);
    splitWords(words.slice(SOURCE_WORDS + 1), [this.queuePosition, this.entries]);
    this.kernels.setQueuePosition(this.queue, this.queuePosition);
  }

  override restart(seed: number, index: number): void {
    super.restart(seed, index);
    this.kernels.discardUpdates(this.queue, 0);
  }
}

export class HardcoreChain extends OccupancyChain {
  private readonly offsets: Ints;
  private readonly neighbours: Ints;
  private readonly rows: Ints;
  private readonly occupied: Bytes;

  constructor(model: OccupancyModel, arena: Arena, isRandomScan: boolean) {
    super(model, arena, isRandomScan);
    this.offsets = arena.ints(model.graph.offsets);
    this.neighbours = arena.ints(model.graph.neighbours);
    this.rows = arena.ints(8 * (this.freeSiteCount + 1));
    this.occupied = arena.bytes(this.freeSiteCount + 3);
    this.kernels.writePaddedRows(this.offsets, this.neighbours, this.freeSiteCount, this.rows, this.occupied);
  }

  getSpins(): Uint8Array {
    return this.occupied.view.slice(0, this.freeSiteCount);
  }

  setSpins(spins: Uint8Array): void {
    this.occupied.view.set(spins);
  }

  protected clearState(): void {
    this.occupied.view.fill(0, 0, this.freeSiteCount);
  }

  protected runKernel(steps: number): void {
    this.kernels.updateHardcore(this.queue, this.offsets, this.neighbours, this.rows, this.occupied, steps);
  }
}

export class MatchingChain extends OccupancyChain {
  private readonly ends: Ints;
  private readonly covered: Bytes;
  private readonly matched: Bytes;

  constructor(model: OccupancyModel, arena: Arena, isRandomScan: boolean) {
    super(model, arena, isRandomScan);
    this.ends = arena.ints(edgeEnds(model.graph));
    this.covered = arena.bytes(model.graph.vertexCount);
    this.matched = arena.bytes(this.freeSiteCount);
  }

  getSpins(): Uint8Array {
    return this.matched.view.slice();
  }

  setSpins(spins: Uint8Array): void {
    this.matched.view.set(spins);
    const covered = this.covered.view.fill(0);
    this.ends.view.forEach((vertex, halfEdge) => (covered[vertex] |= spins[halfEdge >> 1]));
  }

  protected clearState(): void {
    this.covered.view.fill(0);
    this.matched.view.fill(0);
  }

  protected runKernel(steps: number): void {
    this.kernels.updateMatching(this.queue, this.ends, this.covered, this.matched, steps);
  }
}

export class PottsChain extends SingleChain<PottsModel> {
  readonly steps: PottsSteps;
  private readonly colours: Bytes;
  private readonly vertices: Ints;

  constructor(
    private readonly model: PottsModel,
    arena: Arena,
    private readonly isRandomScan: boolean,
  ) {
    const { graph } = model;
    const vertexIndices = sequence(graph.vertexCount);
    const free = model.pins ? vertexIndices.filter((v) => isFree(model, v)) : vertexIndices;
    super(arena, free.length);
    this.vertices = arena.ints(free);
    this.colours = arena.bytes(graph.vertexCount);
    const arenaGraph = {
      offsets: arena.ints(graph.offsets),
      neighbours: arena.ints(graph.neighbours),
      rank: arena.ints(vertexIndices),
    };
    this.steps = new PottsSteps(model, arena, arenaGraph, this.source.stream, this.colours, 1);
  }

  setParameters({ beta }: PottsModel): void {
    this.steps.setBeta(beta);
  }

  override stepClusters(count: number): void {
    this.steps.stepClusters(0, count);
  }

  getSpins(): Uint8Array {
    return this.colours.view.slice();
  }

  setSpins(spins: Uint8Array): void {
    this.colours.view.set(spins);
  }

  protected clearState(): void {
    const view = this.colours.view.fill(0);
    this.model.pins?.forEach((colour, v) => (view[v] = Math.max(0, colour)));
  }

  protected runKernel(steps: number): void {
    this.kernels.updatePotts(
      this.steps.heatBath,
      this.colours,
      this.vertices,
      this.freeSiteCount,
      Number(this.isRandomScan),
      this.cursor,
      steps,
    );
  }
}
