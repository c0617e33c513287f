// 32 chains of a hard-core or matching model, a word for each site: see assembly/chains/compact-lanes.ts.
import { CHUNK_VECTORS } from "../../../assembly/chains/bernoulli.ts";
import { COMPACT_LANES } from "../../../assembly/chains/compact-lanes.ts";
import type { OccupancyModel } from "../../models/model.ts";
import type { Arena, Ints } from "../arena.ts";
import { BUNDLES, LANES, type Indicators } from "./chains.ts";
import type { EdgeLayout, Layout, VertexLayout } from "./layout.ts";
import { OccupancyChains } from "./occupancy.ts";

export const COMPACT_DEPTH = COMPACT_LANES / BUNDLES;

/** `vectors` is only scratch here, for the readers that take a vector for each site. */
abstract class CompactChains<L extends Layout> extends OccupancyChains<L> {
  /** Padded with zeros to whole vectors. */
  protected readonly words: Ints;
  private readonly indicators: Indicators;
  private readonly wordCounts: Ints;

  constructor(model: OccupancyModel, arena: Arena, layout: L) {
    super(model, arena, layout, false, COMPACT_DEPTH);
    this.words = arena.ints(4 * Math.ceil(this.freeSiteCount / 4));
    this.wordCounts = arena.ints(LANES + 32);
    const { kernels, words, vectors, freeSiteCount: count } = this;
    this.indicators = {
      count,
      sites: layout.sites,
      get vectors() {
        kernels.spreadCompactLanes(words, count, vectors);
        return vectors;
      },
    };
  }

  override initialiseStates(configurations: readonly Uint8Array[] = []): void {
    const words = this.words.view.fill(0);
    const { sites } = this.layout;
    const width = COMPACT_LANES / configurations.length;
    configurations.forEach((spins, index) => {
      const mask = (-1 >>> (COMPACT_LANES - width)) << (index * width);
      for (let i = 0; i < sites.length; i++) words[i] |= -spins[sites[i]] & mask;
    });
    this.rebuildAuxiliaryState();
  }

  override getIndicators(): Indicators {
    return this.indicators;
  }

  override computeStatistics(
    out = new Float64Array(this.chainCount),
    indicators = this.indicators,
  ): Float64Array {
    if (indicators !== this.indicators) return super.computeStatistics(out, indicators);
    return this.addLaneCounts(this.words, this.freeSiteCount, out.fill(0));
  }

  /** The model must have one fugacity, so that a chunk is a full buffer. */
  override sweepCountingBlocked(blocked: Float64Array): void {
    for (let from = 0; from < this.freeSiteCount; from += 4 * CHUNK_VECTORS) {
      const count = Math.min(4 * CHUNK_VECTORS, this.freeSiteCount - from);
      this.updateSites(this.order, from, from + count);
      this.buffer.view.fill(0, count);
      this.addLaneCounts(this.buffer, count, blocked);
    }
  }

  override writeBitRows(data: Uint8Array, count: number, rank: Ints): void {
    const [words, vectors] = [this.words.view, this.vectors.view];
    for (let i = 0; i < this.freeSiteCount; i++) vectors[4 * i] = words[i];
    super.writeBitRows(data, count, rank);
  }

  protected override getStateArrays(): Ints[] {
    return [this.words];
  }

  protected override markChain(mask: Uint8Array, chain: number): number {
    super.markChain(mask, chain);
    return 1;
  }

  private addLaneCounts(words: Ints, count: number, sums: Float64Array): Float64Array {
    this.kernels.countLanes(words, Math.ceil(count / 4), this.wordCounts);
    const { view } = this.wordCounts;
    for (let lane = 0; lane < LANES; lane++) sums[lane % COMPACT_LANES] += view[lane];
    return sums;
  }
}

export class CompactHardcoreChains extends CompactChains<VertexLayout> {
  private bounds: Ints | undefined;
  private boundedCount = 0;

  updateSites(sites: Ints, from: number, to: number): void {
    const { offsets, neighbours } = this.layout;
    this.kernels.updateCompactVertices(this.sampler, offsets, neighbours, this.words, sites, from, to);
  }

  /** See HardcoreChains, here and below. */
  override initialiseBounds(boundedCount = this.freeSiteCount): void {
    const bounds = (this.bounds ??= this.arena.ints(2 * this.freeSiteCount)).view.fill(0);
    for (let v = 0; v < boundedCount; v++) bounds[2 * v + 1] = -1;
    this.boundedCount = boundedCount;
  }

  sweepBounds(): void {
    const { offsets, neighbours } = this.layout;
    this.kernels.updateCompactBounds(
      this.sampler,
      offsets,
      neighbours,
      this.bounds!,
      this.order,
      this.boundedCount,
    );
  }

  override countUndecided(limit = Infinity): number {
    return this.kernels.countCompactUndecided(this.bounds!, this.freeSiteCount, limit);
  }

  override copyBoundsToState(): void {
    const [words, bounds] = [this.words.view, this.bounds!.view];
    for (let v = 0; v < this.freeSiteCount; v++) words[v] = bounds[2 * v];
  }

  updateUnboundedSites(): void {
    this.updateSites(this.order, this.boundedCount, this.freeSiteCount);
  }

  createReplica(model: OccupancyModel): CompactHardcoreChains {
    return new CompactHardcoreChains(model, this.arena, this.layout);
  }
}

export class CompactMatchingChains extends CompactChains<EdgeLayout> {
  private readonly covered: Ints;

  constructor(model: OccupancyModel, arena: Arena, layout: EdgeLayout) {
    super(model, arena, layout);
    this.covered = arena.ints(model.graph.vertexCount);
  }

  updateSites(sites: Ints, from: number, to: number): void {
    this.kernels.updateCompactEdges(
      this.sampler,
      this.layout.ends,
      this.covered,
      this.words,
      sites,
      from,
      to,
    );
  }

  sweepBounds(): never {
    throw new Error("compact matching chains have no bounds");
  }

  createReplica(model: OccupancyModel): CompactMatchingChains {
    return new CompactMatchingChains(model, this.arena, this.layout);
  }

  override rebuildAuxiliaryState(): void {
    const [covered, ends, words] = [this.covered.view.fill(0), this.layout.ends.view, this.words.view];
    for (let i = 0; i < ends.length; i++) covered[ends[i]] |= words[i >> 1];
  }

  protected override getStateArrays(): Ints[] {
    return [this.words, this.covered];
  }
}
