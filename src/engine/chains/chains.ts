import { CHUNK_VECTORS } from "../../../assembly/chains/bernoulli.ts";
import { deriveSeed } from "../../core/random.ts";
import type { Model } from "../../models/model.ts";
import { viewAsBytes, type Arena, type Ints, type Kernels } from "../arena.ts";
import { createRandomSource, joinWords, splitWords, type RandomSource } from "./random-source.ts";

/** Chains in a full vector. They form BUNDLES bundles, one to each byte, and site occupancies are counted by bundle. */
export const LANES = 128;
export const BUNDLES = 16;

const RANDOM_SCAN_BATCH = 8 * CHUNK_VECTORS;

/** Vectors of bits with one bit for each chain. Chain number `b * depth + j` is bit j of byte b. */
export interface Indicators {
  vectors: Ints;
  count: number;
  /** The user's index of each vector, where that is not its position. */
  sites: Int32Array | null;
}

/** Configurations as one row of `rowBytes` for each chain, with a bit or a byte for each site in the user's order. */
export interface Rows {
  packed: boolean;
  sites: number;
  rowBytes: number;
  data: Uint8Array;
  statistics: Float64Array;
}

/** The spins in one row, a byte each. */
export function unpackRow(
  { packed, sites, rowBytes, data }: Omit<Rows, "statistics">,
  row: number,
): Uint8Array {
  const first = row * rowBytes;
  if (!packed) return data.slice(first, first + sites);
  const spins = new Uint8Array(sites);
  // A view of a tiny array would move it off the JavaScript heap, which costs more than the loop saves.
  const fullByteCount = sites > 256 ? sites >> 3 : 0;
  if (fullByteCount > 0) {
    const words = new Int32Array(spins.buffer, 0, 2 * fullByteCount);
    for (let i = 0; i < fullByteCount; i++) {
      words[2 * i] = Math.imul(data[first + i] & 15, 0x204081) & 0x1010101;
      words[2 * i + 1] = Math.imul(data[first + i] >> 4, 0x204081) & 0x1010101;
    }
  }
  for (let site = 8 * fullByteCount; site < sites; site++)
    spins[site] = (data[first + (site >> 3)] >> (site & 7)) & 1;
  return spins;
}

/** Up to 128 independent chains of Glauber dynamics for one model, updated together. Each method is synchronous. */
export abstract class Chains<M extends Model = Model> {
  readonly chainCount: number;
  protected readonly kernels: Kernels;
  protected readonly source: RandomSource;
  /** CHUNK_VECTORS vectors, for the random bits of the next updates. */
  protected readonly buffer: Ints;
  protected readonly order: Ints;
  private readonly orderStream: Ints;
  private readonly hubs: Int32Array;
  private readonly laneCounts: Ints;
  private randomBatch: Ints | undefined;
  private mask: Ints | undefined;
  private moves: Ints | undefined;
  private chainPositions: Record<"siteBytes" | "byte" | "shift" | "valueMask", number>[] | undefined;

  /** `sweepOrder` lists the kernels' indices of the sites that are updated; those from `firstHub` on are at hubs. */
  constructor(
    readonly arena: Arena,
    /** Chains in each bundle: 1, 2, 4 or 8. */
    readonly depth: number,
    sweepOrder: Int32Array,
    private readonly firstHub: number,
    /** The number of sites that a sweep updates. */
    readonly freeSiteCount = sweepOrder.length,
  ) {
    this.chainCount = BUNDLES * depth;
    this.kernels = arena.kernels;
    this.source = createRandomSource(arena);
    this.orderStream = arena.ints(4);
    this.buffer = arena.ints(4 * CHUNK_VECTORS);

    this.order = arena.ints(sweepOrder);
    this.hubs = sweepOrder.slice(firstHub);
    this.laneCounts = arena.ints(LANES + 32);
    this.reseed(0, 0);
  }

  /** Sets the parameters from a model of the same graph and pins. The state is unchanged. */
  abstract setParameters(model: M): void;

  /**
   * Splits the chains evenly, in order, between the given configurations (1, 2, 4, 8 or 16 of them).
   * With none, every chain is empty or has colour 0. Pinned sites keep their spins.
   */
  abstract initialiseStates(configurations?: readonly Uint8Array[]): void;

  /** Updates the sites `sites[from]` up to `sites[to - 1]`, given by the kernels' indices, in every chain. */
  abstract updateSites(sites: Ints, from: number, to: number): void;

  /** The terms of the statistic, whose means are the marginals. Valid until the next update. */
  abstract getIndicators(): Indicators;

  /** The configurations of the first `count` chains. */
  abstract exportRows(count: number): Rows;

  /** Another set of chains that shares this one's copy of the graph. It must be seeded and started. */
  abstract createReplica(model: M): Chains<M>;

  /** For models with more than two states: whether site v has state s, at the user's index `v * stateCount + s`. */
  getStateIndicators?(): Indicators;

  /** For models with an order parameter: for each chain, a row with the number of sites in each state. */
  countStates?(): Int32Array | undefined;

  /** Indicators that only the convergence check reads, where those of the marginals would hide a stuck chain. */
  getDiagnosticIndicators?(): Indicators;

  /** Swendsen-Wang steps of every chain, for a model with a random-cluster representation. */
  stepClusters?(count: number): void;

  /** Resamples a global symmetry of each component, such as its ordered colour, which single-site updates cannot do. */
  resampleSymmetry?(): void;

  /** The arrays that make up the state. */
  protected abstract getStateArrays(): Ints[];

  /** Sets the bits of `mask` that belong to a chain, and returns the mask's period in words. */
  protected abstract markChain(mask: Uint8Array, chain: number): number;

  /** Afterwards, the trajectory depends only on the state, `seed` and `index`. */
  reseed(seed: number, index: number): void {
    this.kernels.seedRandomSource(this.source.handle, seed, index);
    this.kernels.seedStream(this.orderStream, deriveSeed(seed, 0), index);
    this.order.view.set(this.hubs, this.firstHub);
  }

  /** The state of every random generator. With the configurations, it determines the trajectory until `shuffleHubs`. */
  exportGenerators(): number[] {
    return joinWords([this.source.stream, this.source.generators, this.orderStream]);
  }

  importGenerators(words: readonly number[]): void {
    splitWords(words, [this.source.stream, this.source.generators, this.orderStream]);
  }

  /** Gives each chain its own configuration. Pinned sites keep their spins. */
  importConfigurations(getConfiguration: (chain: number) => Uint8Array): void {
    const merged = this.getStateArrays().map(({ view }) => new Int32Array(view.length));
    for (let j = 0; j < this.depth; j++) {
      const chains = Array.from({ length: BUNDLES }, (_, bundle) => bundle * this.depth + j);
      this.initialiseStates(chains.map(getConfiguration));
      const mask = new Int32Array(LANES / 4);
      const [period] = chains.map((chain) => this.markChain(new Uint8Array(mask.buffer), chain));
      this.getStateArrays().forEach(({ view }, index) => {
        const words = merged[index];
        for (let i = 0; i < view.length; i++) words[i] |= view[i] & mask[i & (period - 1)];
      });
    }
    this.importState(merged);
  }

  runSweeps(count = 1): void {
    for (let i = 0; i < count; i++) this.updateSites(this.order, 0, this.freeSiteCount);
  }

  /**
   * Shuffles the sites at hubs. In a fixed order, the one occupied site of a clique or a star moves O(1) positions in a
   * sweep, so its relaxation time is the square of the size.
   */
  shuffleHubs(): void {
    if (this.hubs.length > 1)
      this.kernels.shuffle(this.orderStream, this.order, this.firstHub, this.freeSiteCount);
  }

  /** Passes batches of uniformly random sites to the callback, until the given number of steps is reached. */
  forEachRandomBatch(stepCount: number, visit: (sites: Ints, count: number) => void): void {
    this.randomBatch ??= this.arena.ints(RANDOM_SCAN_BATCH);
    for (
      let remaining = this.freeSiteCount > 0 ? stepCount : 0;
      remaining > 0;
      remaining -= RANDOM_SCAN_BATCH
    ) {
      const count = Math.min(remaining, RANDOM_SCAN_BATCH);
      this.kernels.chooseSites(this.orderStream, this.order, this.freeSiteCount, this.randomBatch, count);
      visit(this.randomBatch, count);
    }
  }

  /** Random-scan updates. All chains take the same sites, so they are independent only once they have mixed. */
  runRandomSteps(stepCount: number): void {
    this.forEachRandomBatch(stepCount, (sites, count) => this.updateSites(sites, 0, count));
  }

  /** The statistic of each chain. */
  computeStatistics(
    out = new Float64Array(this.chainCount),
    { vectors, count } = this.getIndicators(),
  ): Float64Array {
    this.kernels.countLanes(vectors, count, this.laneCounts);
    const { view } = this.laneCounts;
    for (let bundle = 0, chain = 0; bundle < BUNDLES; bundle++) {
      for (let j = 0; j < this.depth; j++) out[chain++] = view[8 * bundle + j];
    }
    return out;
  }

  /** A copy of the configurations of all chains, in the kernels' layout. */
  exportState(): Int32Array[] {
    return this.getStateArrays().map(({ view }) => view.slice());
  }

  /** Restores what `exportState` gave for chains of the same graph and depth. */
  importState(arrays: readonly Int32Array[]): void {
    this.getStateArrays().forEach(({ view }, i) => view.set(arrays[i]));
  }

  /** Replaces each chain by a copy of its parent. A chain that is a parent must be its own. */
  resampleChains(parents: Int32Array): void {
    this.chainPositions ??= Array.from(parents, (_, chain) => {
      const mask = new Uint8Array(LANES);
      const siteBytes = 4 * this.markChain(mask, chain);
      const byte = mask.findIndex(Boolean);
      const shift = 31 - Math.clz32(mask[byte] & -mask[byte]);
      return { siteBytes, byte, shift, valueMask: mask[byte] >> shift };
    });
    const moves = (this.moves ??= this.arena.ints(4 * LANES));
    let moveCount = 0;
    parents.forEach((parent, chain) => {
      const [source, destination] = [this.chainPositions![parent], this.chainPositions![chain]];
      if (parent !== chain)
        moves.view.set([source.byte, source.shift, destination.byte, destination.shift], 4 * moveCount++);
    });
    const [{ siteBytes, valueMask }] = this.chainPositions;
    for (const array of this.getStateArrays())
      this.kernels.copyChains(
        viewAsBytes(array),
        array.view.byteLength / siteBytes,
        siteBytes,
        moves,
        moveCount,
        valueMask,
      );
  }

  /** Swaps the chosen chains with the same chains of a replica. */
  exchangeChains(other: Chains<M>, isSwapped: (chain: number) => boolean): void {
    this.mask ??= this.arena.ints(LANES / 4);
    const { buffer, byteOffset } = this.mask.view.fill(0);
    const mask = new Uint8Array(buffer, byteOffset, LANES);
    let period = 0;
    for (let chain = 0; chain < this.chainCount; chain++)
      if (isSwapped(chain)) period = this.markChain(mask, chain);
    if (period === 0) return;
    const otherArrays = other.getStateArrays();
    this.getStateArrays().forEach((array, i) =>
      this.kernels.exchangeMasked(array, otherArrays[i], array.view.length, this.mask!, period),
    );
  }
}

/** Copies rows out of an arena a strip of columns at a time, so that the arena never holds a second copy of the state. */
export function copyStrips<R extends Pick<Rows, "rowBytes" | "data">>(
  rows: R,
  count: number,
  getStrip: () => Uint8Array,
  stripBytes: number,
  fillStrip: (firstByte: number) => void,
): R {
  for (let offset = 0; offset < rows.rowBytes; offset += stripBytes) {
    fillStrip(offset);
    const view = getStrip();
    const length = Math.min(stripBytes, rows.rowBytes - offset);
    if (length === rows.rowBytes && length === stripBytes) rows.data.set(view.subarray(0, count * length));
    else
      for (let row = 0; row < count; row++)
        rows.data.set(
          view.subarray(row * stripBytes, row * stripBytes + length),
          row * rows.rowBytes + offset,
        );
  }
  return rows;
}
