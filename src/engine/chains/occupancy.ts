import { CHUNK_VECTORS } from "../../../assembly/chains/bernoulli.ts";
import { NARROW_LANES } from "../../../assembly/chains/narrow-bounds.ts";
import { sequence } from "../../core/arrays.ts";
import { siteCount } from "../../graph/sites.ts";
import type { OccupancyModel } from "../../models/model.ts";
import { viewAsBytes, type Arena, type Floats, type Ints, type Kernels } from "../arena.ts";
import { BitSlicedChains } from "./bit-sliced.ts";
import { BUNDLES, LANES } from "./chains.ts";
import type { EdgeLayout, Layout, VertexLayout } from "./layout.ts";

/**
 * 128 bit-sliced chains of a hard-core or matching model without pins. They may have space for the bounding chain,
 * which replaces the state from `initialiseBounds` to `copyBoundsToState`.
 */
export abstract class OccupancyChains<L extends Layout = Layout> extends BitSlicedChains<OccupancyModel, L> {
  protected readonly vectors: Ints;
  protected readonly sampler: ReturnType<Kernels["createBernoulliSampler"]>;
  private weights: { correctionFractions: Floats; encodings: Ints } | undefined;

  constructor(model: OccupancyModel, arena: Arena, layout: L, hasBounds: boolean, depth?: number) {
    super(arena, layout, sequence(siteCount(model)), depth);
    this.sampler = this.kernels.createBernoulliSampler(
      this.source.handle,
      arena.ints(8 * 129),
      arena.ints(CHUNK_VECTORS),
      this.buffer,
      this.order,
      layout.firstHub,
    );
    this.vectors = arena.ints((hasBounds ? 8 : 4) * this.freeSiteCount);
    this.setParameters(model);
  }

  /** One sweep of the bounds, over the sites that have bounds. */
  abstract sweepBounds(): void;

  setParameters({ lambda, weights }: OccupancyModel): void {
    if (!weights) return this.kernels.setFugacity(this.sampler, lambda);
    const { correctionFractions, encodings } = (this.weights ??= {
      correctionFractions: this.arena.floats(this.freeSiteCount),
      encodings: this.arena.ints(this.freeSiteCount),
    });
    const { view } = correctionFractions;
    const { sites } = this.layout;
    for (let i = 0; i < sites.length; i++) view[i] = weights[sites[i]];
    this.kernels.setSiteFugacities(this.sampler, correctionFractions, encodings, this.freeSiteCount);
  }

  /** One sweep, which adds to `blocked[chain]` the number of its updates in which a neighbour was occupied. */
  sweepCountingBlocked(blocked: Float64Array): void {
    const counts = new Float64Array(LANES);
    for (let from = 0; from < this.freeSiteCount; from += CHUNK_VECTORS) {
      const count = Math.min(CHUNK_VECTORS, this.freeSiteCount - from);
      this.updateSites(this.order, from, from + count);
      this.computeStatistics(counts, { vectors: this.buffer, count, sites: null });
      for (let chain = 0; chain < LANES; chain++) blocked[chain] += counts[chain];
    }
  }

  /** Starts the bounding chain, with every site undecided. */
  initialiseBounds(): void {
    this.kernels.initialiseBounds(this.vectors, this.freeSiteCount, this.freeSiteCount);
  }

  /** The number of undecided sites, summed over the chains. Counting stops at the given limit. */
  countUndecided(limit = Infinity): number {
    return this.kernels.countUndecided(this.vectors, this.freeSiteCount, limit);
  }

  /** The bounds of one chain in the user's order: 0 or 1 where decided, else 2. */
  getBounds(chain: number): Uint8Array {
    const bytes = viewAsBytes(this.vectors).view;
    const spins = new Uint8Array(this.freeSiteCount);
    this.layout.sites.forEach((site, i) => {
      const offset = 2 * BUNDLES * i + (chain >> 3);
      spins[site] = 2 * ((bytes[offset + BUNDLES] >> (chain & 7)) & 1) - ((bytes[offset] >> (chain & 7)) & 1);
    });
    return spins;
  }

  /** Makes the lower bound the state. */
  copyBoundsToState(): void {
    this.kernels.copyBoundsToState(this.vectors, this.freeSiteCount);
    this.rebuildAuxiliaryState();
  }
}

export class HardcoreChains extends OccupancyChains<VertexLayout> {
  protected boundedCount = 0;

  updateSites(sites: Ints, from: number, to: number): void {
    const { offsets, neighbours } = this.layout;
    this.kernels.updateHardcoreLanes(this.sampler, offsets, neighbours, this.vectors, sites, from, to);
  }

  /** Only that many leading vertices of the layout have bounds; the others stay empty until `updateUnboundedSites`. */
  override initialiseBounds(boundedCount = this.freeSiteCount): void {
    this.kernels.initialiseBounds(this.vectors, (this.boundedCount = boundedCount), this.freeSiteCount);
  }

  updateBounds(sites: Ints, from: number, to: number): void {
    const { offsets, neighbours } = this.layout;
    this.kernels.updateHardcoreBounds(this.sampler, offsets, neighbours, this.vectors, sites, from, to);
  }

  sweepBounds(): void {
    this.updateBounds(this.order, 0, this.boundedCount);
  }

  /** Updates, once each and in order, the vertices that have no bounds. */
  updateUnboundedSites(): void {
    this.updateSites(this.order, this.boundedCount, this.freeSiteCount);
  }

  createReplica(model: OccupancyModel): HardcoreChains {
    return new HardcoreChains(model, this.arena, this.layout, false);
  }
}

/** Hard-core chains of which only the first NARROW_LANES have bounds. The others are empty after coalescence. */
export class NarrowBoundedChains extends HardcoreChains {
  private readonly narrowBounds: Ints;

  constructor(model: OccupancyModel, arena: Arena, layout: VertexLayout) {
    super(model, arena, layout, false);
    this.narrowBounds = arena.ints(this.freeSiteCount);
  }

  override initialiseBounds(boundedCount = this.freeSiteCount): void {
    this.narrowBounds.view.fill(0).fill(-1 << NARROW_LANES, 0, (this.boundedCount = boundedCount));
  }

  override sweepBounds(): void {
    const { offsets, neighbours } = this.layout;
    this.kernels.updateNarrowBounds(
      this.sampler,
      offsets,
      neighbours,
      this.narrowBounds,
      this.order,
      this.boundedCount,
    );
  }

  override countUndecided(limit = Infinity): number {
    return this.kernels.countNarrowUndecided(this.narrowBounds, this.freeSiteCount, limit);
  }

  override copyBoundsToState(): void {
    this.kernels.copyNarrowBoundsToState(this.narrowBounds, this.freeSiteCount, this.vectors);
  }
}

export class MatchingChains extends OccupancyChains<EdgeLayout> {
  private readonly covered: Ints;
  private readonly vertexCount: number;

  constructor(model: OccupancyModel, arena: Arena, layout: EdgeLayout, hasBounds: boolean) {
    super(model, arena, layout, hasBounds);
    this.vertexCount = model.graph.vertexCount;
    this.covered = arena.ints((hasBounds ? 8 : 4) * this.vertexCount);
  }

  updateSites(sites: Ints, from: number, to: number): void {
    this.kernels.updateMatchingLanes(
      this.sampler,
      this.layout.ends,
      this.covered,
      this.vectors,
      sites,
      from,
      to,
    );
  }

  override initialiseBounds(): void {
    super.initialiseBounds();
    this.covered.view.fill(0);
  }

  sweepBounds(): void {
    this.kernels.sweepMatchingBounds(
      this.sampler,
      this.layout.ends,
      this.covered,
      this.vectors,
      this.order,
      this.freeSiteCount,
      this.vertexCount,
    );
  }

  createReplica(model: OccupancyModel): MatchingChains {
    return new MatchingChains(model, this.arena, this.layout, false);
  }

  override rebuildAuxiliaryState(): void {
    this.covered.view.fill(0);
    this.kernels.markCoveredVertices(this.layout.ends, this.covered, this.vectors, this.freeSiteCount);
  }

  protected override getStateArrays(): Ints[] {
    return [this.vectors, this.covered];
  }
}
