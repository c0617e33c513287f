// Clique block updates on the lanes of a hard-core or matching model: see assembly/chains/clique-blocks.ts.
import { CHUNK_VECTORS } from "../../../assembly/chains/bernoulli.ts";
import { gather, orderByKey, sequence } from "../../core/arrays.ts";
import { deriveSeed } from "../../core/random.ts";
import { siteCount } from "../../graph/sites.ts";
import type { OccupancyModel } from "../../models/model.ts";
import { getDefinition } from "../../models/registry.ts";
import { coverByCliques } from "../../graph/clique-cover.ts";
import type { Floats, Ints, Kernels } from "../arena.ts";
import type { OccupancyChains } from "./occupancy.ts";
import { createRandomSource, type RandomSource } from "./random-source.ts";

/** A site in k cliques costs k^2 in a sweep, so one in more than this many is in no block. */
const MAX_SITE_CLIQUES = 16;
/** The probability that the heaviest member of a block is active. Below 1, so that the rotation is not periodic. */
const MAX_PROBABILITY = 7 / 8;

/** The cliques of each site and the sites of each block, by the user's indices. It is plain data. */
export interface BlockPlan {
  cliqueCount: number;
  /** The entries of the cover. */
  sites: Int32Array;
  cliques: Int32Array;
  blockOffsets: Int32Array;
  entrySites: Int32Array;
  sweepWork: number;
}

function countKeys(keys: Int32Array, bound: number): Int32Array {
  const counts = new Int32Array(bound);
  for (const key of keys) counts[key]++;
  return counts;
}

function accumulateOffsets(counts: Int32Array): Int32Array {
  const offsets = new Int32Array(counts.length + 1);
  counts.forEach((count, i) => (offsets[i + 1] = offsets[i] + count));
  return offsets;
}

/** The blocks are the stars of the vertices for matchings, and greedy maximal cliques for independent sets. */
export function planBlocks(model: OccupancyModel): BlockPlan {
  const { graph } = model;
  const cover =
    model.siteType === "edge" ? getDefinition(model).exclusion!.getCliqueCover(graph) : coverByCliques(graph);
  const { sites, cliques, cliqueCount } = cover;
  const cliqueCounts = countKeys(sites, siteCount(model));
  const eligible = orderByKey(cliques, cliqueCount).filter((i) => cliqueCounts[sites[i]] <= MAX_SITE_CLIQUES);
  const sizes = countKeys(gather(cliques, eligible), cliqueCount);
  const entrySites = gather(
    sites,
    eligible.filter((i) => sizes[cliques[i]] > 1),
  );
  return {
    ...cover,
    blockOffsets: accumulateOffsets(sizes.filter((size) => size > 1)),
    entrySites,
    sweepWork: entrySites.reduce((work, site) => work + 12 + 4 * cliqueCounts[site], 500 + 3 * sites.length),
  };
}

export function estimateBlockBytes({ cliqueCount, sites, entrySites }: BlockPlan): number {
  return 16 * cliqueCount + 8 * sites.length + 40 * entrySites.length;
}

export class CliqueBlockUpdater {
  private readonly source: RandomSource;
  private readonly sampler: ReturnType<Kernels["createBernoulliSampler"]>;
  private readonly blocks: ReturnType<Kernels["createCliqueBlocks"]>;
  private readonly order: Ints;
  private readonly occupied: Ints;
  private weights: { odds: Floats; encodings: Ints } | undefined;

  constructor(
    private readonly chains: OccupancyChains,
    private readonly plan: BlockPlan,
  ) {
    const { arena, layout, freeSiteCount } = chains;
    const { blockOffsets, entrySites } = plan;
    const rank = layout.rank.view.slice();
    const rankedSites = plan.sites.map((site) => rank[site]);
    this.source = createRandomSource(arena);
    this.order = arena.ints(sequence(entrySites.length));
    this.occupied = arena.ints(4 * plan.cliqueCount);
    this.sampler = arena.kernels.createBernoulliSampler(
      this.source.handle,
      arena.ints(8 * 129),
      arena.ints(CHUNK_VECTORS),
      arena.ints(4 * CHUNK_VECTORS),
      this.order,
      0,
    );
    this.blocks = arena.kernels.createCliqueBlocks(
      freeSiteCount,
      arena.ints(accumulateOffsets(countKeys(rankedSites, freeSiteCount))),
      arena.ints(gather(plan.cliques, orderByKey(rankedSites, freeSiteCount))),
      blockOffsets.length - 1,
      arena.ints(blockOffsets),
      this.order,
      arena.ints(entrySites.map((site) => rank[site])),
      this.occupied,
      arena.ints(4 * entrySites.length),
    );
  }

  setParameters({ weights }: OccupancyModel): void {
    const { arena } = this.chains;
    const toOdds = (probability: number): number => probability / (1 - probability);
    if (!weights) return arena.kernels.setFugacity(this.sampler, toOdds(MAX_PROBABILITY));
    const { blockOffsets, entrySites } = this.plan;
    const { odds, encodings } = (this.weights ??= {
      odds: arena.floats(entrySites.length),
      encodings: arena.ints(entrySites.length),
    });
    const { view } = odds;
    for (let block = 0; block + 1 < blockOffsets.length; block++) {
      const [from, to] = [blockOffsets[block], blockOffsets[block + 1]];
      let max = Number.MIN_VALUE;
      for (let i = from; i < to; i++) max = Math.max(max, weights[entrySites[i]]);
      for (let i = from; i < to; i++) view[i] = toOdds(MAX_PROBABILITY * (weights[entrySites[i]] / max));
    }
    arena.kernels.setSiteFugacities(this.sampler, odds, encodings, entrySites.length);
  }

  reseed(seed: number, index: number): void {
    this.chains.arena.kernels.seedRandomSource(this.source.handle, deriveSeed(seed, "cliques"), index);
    this.order.view.set(sequence(this.plan.entrySites.length));
  }

  sweepBlocks(): void {
    const { chains } = this;
    this.occupied.view.fill(0);
    chains.arena.kernels.sweepCliqueBlocks(this.blocks, this.sampler, chains.getIndicators().vectors);
    chains.rebuildAuxiliaryState();
  }
}
