import { sequence } from "../../core/arrays.ts";
import type { Model } from "../../models/model.ts";
import { getDefinition } from "../../models/registry.ts";
import { viewAsBytes, type Arena, type Bytes, type Ints } from "../arena.ts";
import { BUNDLES, Chains, copyStrips, type Indicators, type Rows } from "./chains.ts";
import type { VertexLayout } from "./layout.ts";
import { isFree } from "./potts-steps.ts";

/** An odd number of cache lines, so that the rows of a strip do not compete for the same sets. */
const STRIP_BYTES = 1088;

/** Chains with a byte for each vertex in each chain: see assembly/chains/potts-lanes.ts for the layout. */
export abstract class ByteChains<M extends Model> extends Chains<M> {
  /** A row for each vertex, and then one in which every chain has state 1. */
  protected readonly states: Bytes;
  protected readonly stateCount: number;
  private readonly words: Ints;
  private readonly countScratch: Bytes;
  private strip: Bytes | undefined;
  private counts: Ints | undefined;
  private colourMasks: Ints | undefined;

  constructor(
    protected readonly model: M,
    arena: Arena,
    protected readonly layout: VertexLayout,
    depth: number,
  ) {
    const { vertexCount } = model.graph;
    const vertexIndices = sequence(vertexCount);
    const free = model.pins ? vertexIndices.filter((i) => isFree(model, layout.sites[i])) : vertexIndices;
    super(arena, depth, free, free.length);
    this.stateCount = getDefinition(model).getStateCount(model);
    this.words = arena.ints(((vertexCount + 1) * this.chainCount) / 4);
    this.states = viewAsBytes(this.words);
    this.states.view.fill(1, vertexCount * this.chainCount);
    this.countScratch = arena.bytes(this.chainCount);
  }

  initialiseStates(configurations: readonly Uint8Array[] = []): void {
    const { sites } = this.layout;
    const { model, chainCount } = this;
    const bytes = this.states.view.fill(0, 0, sites.length * chainCount);
    const words = this.words.view;
    for (let i = 0; i < sites.length; i++) {
      if (!isFree(model, sites[i])) bytes.fill(model.pins![sites[i]], i * chainCount, (i + 1) * chainCount);
      else if (configurations.length > 0) {
        for (let b = 0; b < BUNDLES; b++)
          bytes[i * chainCount + b] = configurations[(b * configurations.length) >> 4][sites[i]];
        for (let offset = (i * chainCount) / 4 + 4; offset < ((i + 1) * chainCount) / 4; offset++)
          words[offset] = words[offset - 4];
      }
    }
  }

  /** Whether vertex v has colour c, for the user's site index `v * q + c`. */
  override getStateIndicators(): Indicators {
    const [q, { graph }] = [this.stateCount, this.model];
    const count = graph.vertexCount * q;
    const vectors = (this.colourMasks ??= this.arena.ints(4 * count));
    vectors.view.fill(0);
    this.kernels.markColours(this.states, graph.vertexCount, this.depth, q, vectors);
    const { sites } = this.layout;
    return {
      vectors,
      count,
      get sites() {
        return sequence(count).map((i) => sites[Math.floor(i / q)] * q + (i % q));
      },
    };
  }

  /** For each chain, a row with the number of vertices of each colour. */
  override countStates(): Int32Array | undefined {
    const [q, { graph }] = [this.stateCount, this.model];
    this.counts ??= this.arena.ints(this.chainCount * q);
    this.counts.view.fill(0);
    this.kernels.countColours(this.states, graph.vertexCount, this.depth, q, this.counts, this.countScratch);
    return this.counts.view.slice();
  }

  exportRows(count: number): Rows {
    const sites = this.model.graph.vertexCount;
    const stripBytes = Math.min(sites, STRIP_BYTES);
    const strip = (this.strip ??= this.arena.bytes(this.chainCount * stripBytes));
    const rows = {
      packed: false,
      sites,
      rowBytes: sites,
      data: new Uint8Array(sites * count),
      statistics: this.computeStatistics().slice(0, count),
    };
    return copyStrips(
      rows,
      count,
      () => strip.view,
      stripBytes,
      (from) => {
        this.kernels.exportBytes(
          this.states,
          this.depth,
          this.layout.rank,
          from,
          Math.min(stripBytes, sites - from),
          strip,
          stripBytes,
        );
      },
    );
  }

  protected getStateArrays(): Ints[] {
    return [this.words];
  }

  protected markChain(mask: Uint8Array, chain: number): number {
    mask[BUNDLES * (chain % this.depth) + Math.floor(chain / this.depth)] = 255;
    return this.chainCount / 4;
  }
}
