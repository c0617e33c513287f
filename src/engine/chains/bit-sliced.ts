import type { Model } from "../../models/model.ts";
import { viewAsBytes, type Arena, type Ints } from "../arena.ts";
import { BUNDLES, Chains, copyStrips, LANES, type Indicators, type Rows } from "./chains.ts";
import type { Layout } from "./layout.ts";

/** An odd number of cache lines, so that the rows of a strip do not compete for the same sets. */
const STRIP_WORDS = 144;

/** 128 chains of a model with two states. Each site has one vector, and chain k is bit k of it. */
export abstract class BitSlicedChains<M extends Model, L extends Layout = Layout> extends Chains<M> {
  protected abstract readonly vectors: Ints;
  private strip: { words: Ints; scratch: Ints } | undefined;

  constructor(
    arena: Arena,
    readonly layout: L,
    sweepOrder: Int32Array,
    depth = LANES / BUNDLES,
  ) {
    super(arena, depth, sweepOrder, layout.firstHub);
  }

  /** Recomputes the arrays that are derived from the sites' vectors. */
  rebuildAuxiliaryState(): void {}

  initialiseStates(configurations: readonly Uint8Array[] = []): void {
    this.vectors.view.fill(0, 0, 4 * this.layout.sites.length);
    const bytes = viewAsBytes(this.vectors).view;
    const { sites } = this.layout;
    const width = BUNDLES / configurations.length;
    configurations.forEach((spins, index) => {
      for (let i = 0; i < sites.length; i++) {
        for (let offset = BUNDLES * i + index * width, end = offset + width; offset < end; offset++)
          bytes[offset] = -spins[sites[i]];
      }
    });
    this.rebuildAuxiliaryState();
  }

  getIndicators(): Indicators {
    return { vectors: this.vectors, count: this.layout.sites.length, sites: this.layout.sites };
  }

  exportRows(count: number): Rows {
    const sites = this.layout.sites.length;
    const rowBytes = 4 * Math.ceil(sites / 32);
    const data = new Uint8Array(rowBytes * count);
    this.writeBitRows(data, count, this.layout.rank);
    return { packed: true, sites, rowBytes, data, statistics: this.computeStatistics().slice(0, count) };
  }

  /** Writes a row of whole 32-bit words for each of the first `count` chains, with a bit for each entry of `rank`: see exportBits. */
  writeBitRows(data: Uint8Array, count: number, rank: Ints): void {
    const sites = rank.view.length;
    const rowWords = Math.ceil(sites / 32);
    const stripWords = Math.min(rowWords, STRIP_WORDS);
    if (!this.strip || this.strip.words.view.length < LANES * stripWords)
      this.strip = { words: this.arena.ints(LANES * stripWords), scratch: this.arena.ints(LANES) };
    const { words, scratch } = this.strip;
    copyStrips(
      { data, rowBytes: 4 * rowWords },
      count,
      () => viewAsBytes(words).view,
      4 * stripWords,
      (byte) => {
        const from = 8 * byte;
        const length = Math.min(32 * stripWords, sites - from);
        this.kernels.exportBits(this.vectors, rank, from, length, words, stripWords, scratch);
      },
    );
  }

  protected getStateArrays(): Ints[] {
    return [this.vectors];
  }

  protected markChain(mask: Uint8Array, chain: number): number {
    mask[chain >> 3] |= 1 << (chain & 7);
    return 4;
  }
}
