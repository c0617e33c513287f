// Block updates on the cliques of a conflict graph, for 128 lanes. See docs/methods.md.
//
// In each lane, a member of a block is active if it is occupied, or if it has no occupied neighbour outside the block
// and wins a Bernoulli trial with a probability in proportion to its fugacity. Given the active set, the particle is
// uniform on it. So moving it to the next active member, cyclically, leaves the distribution invariant.
import { Ints } from "../machine";
import { shuffle } from "../random";
import { BernoulliSampler, CHUNK_VECTORS, fillBernoulliMasks } from "./bernoulli";
import { markOccupiedCliques, rotateParticles } from "./clique-lanes";

/** In a fixed order a particle takes the square of the size to cross a block, so larger blocks than this are shuffled. */
const MAX_ORDERED_SIZE: i32 = 12;

export class CliqueBlocks {
  constructor(
    /** Site s is in the cliques `cliques[siteOffsets[s]]` up to `cliques[siteOffsets[s + 1] - 1]`, which cover its conflicts. */
    public siteCount: i32,
    public siteOffsets: Ints,
    public cliques: Ints,
    /** Block b has the entries `order[blockOffsets[b]]` up to `order[blockOffsets[b + 1] - 1]`, each of one site. */
    public blockCount: i32,
    public blockOffsets: Ints,
    public order: Ints,
    public entrySites: Ints,
    /** A vector for each clique: the lanes in which it has a particle. */
    public occupied: Ints,
    /** A vector for each position of `order`. */
    public masks: Ints,
  ) {}
}

export function createCliqueBlocks(
  siteCount: i32,
  siteOffsets: Ints,
  cliques: Ints,
  blockCount: i32,
  blockOffsets: Ints,
  order: Ints,
  entrySites: Ints,
  occupied: Ints,
  masks: Ints,
): CliqueBlocks {
  return new CliqueBlocks(
    siteCount,
    siteOffsets,
    cliques,
    blockCount,
    blockOffsets,
    order,
    entrySites,
    occupied,
    masks,
  );
}

/** Updates every block once. `sampler` has a probability for each entry, and `occupied` must be all zero. */
export function sweepCliqueBlocks(blocks: CliqueBlocks, sampler: BernoulliSampler, state: Ints): void {
  const blockOffsets = blocks.blockOffsets;
  for (let block = 0; block < blocks.blockCount; block++)
    if (blockOffsets[block + 1] - blockOffsets[block] > MAX_ORDERED_SIZE)
      shuffle(sampler.source.stream, blocks.order, blockOffsets[block], blockOffsets[block + 1]);
  const masks = blocks.masks;
  const buffer = sampler.buffer;
  for (let from = 0, to = blockOffsets[blocks.blockCount]; from < to; from += CHUNK_VECTORS) {
    const wordCount = 4 * fillBernoulliMasks(sampler, blocks.order, from, to);
    for (let word = 0; word < wordCount; word++) masks[4 * from + word] = buffer[word];
  }
  markOccupiedCliques(blocks, state);
  rotateParticles(blocks, state);
}
