// The vector part of clique-blocks.ts. Chain k is bit k of every vector.
//   state: | site 0 | site 1 | ...      occupied: | clique 0 | clique 1 | ...      masks: | position 0 | position 1 | ...
import { Ints } from "../machine";
import { CliqueBlocks } from "./clique-blocks";

/** Adds or removes the particles of `site` in its cliques. */
function toggleCliques(blocks: CliqueBlocks, site: i32, particles: v128): void {
  const occupied = changetype<usize>(blocks.occupied);
  const cliques = blocks.cliques;
  for (let i = blocks.siteOffsets[site], end = blocks.siteOffsets[site + 1]; i < end; i++) {
    const address = occupied + (cliques[i] << 4);
    v128.store(address, v128.xor(v128.load(address), particles));
  }
}

export function markOccupiedCliques(blocks: CliqueBlocks, state: Ints): void {
  for (let site = 0; site < blocks.siteCount; site++)
    inline.always(toggleCliques(blocks, site, v128.load(changetype<usize>(state) + (site << 4))));
}

/** In each block, moves the particle to the next active member. Overwrites `masks` with the active members. */
export function rotateParticles(blocks: CliqueBlocks, state: Ints): void {
  const base = changetype<usize>(state);
  const occupied = changetype<usize>(blocks.occupied);
  const masks = changetype<usize>(blocks.masks);
  const siteOffsets = blocks.siteOffsets;
  const cliques = blocks.cliques;
  const order = blocks.order;
  const entrySites = blocks.entrySites;
  for (let block = 0; block < blocks.blockCount; block++) {
    const from = blocks.blockOffsets[block];
    const to = blocks.blockOffsets[block + 1];
    for (let position = from; position < to; position++) {
      const site = entrySites[order[position]];
      inline.always(toggleCliques(blocks, site, v128.load(base + (site << 4))));
    }
    // `carry` has the lanes whose particle has left its site and not yet met an active one.
    let carry = i32x4.splat(0);
    for (let position = from; position < to; position++) {
      const site = entrySites[order[position]];
      let active = v128.load(masks + (position << 4));
      for (let i = siteOffsets[site], end = siteOffsets[site + 1]; i < end; i++)
        active = v128.andnot(active, v128.load(occupied + (cliques[i] << 4)));
      const particles = v128.load(base + (site << 4));
      active = v128.or(active, particles);
      v128.store(masks + (position << 4), active);
      v128.store(base + (site << 4), v128.and(carry, active));
      carry = v128.or(v128.andnot(carry, active), particles);
    }
    for (let position = from; position < to; position++) {
      const site = entrySites[order[position]];
      const active = v128.load(masks + (position << 4));
      const particles = v128.or(v128.load(base + (site << 4)), v128.and(carry, active));
      carry = v128.andnot(carry, active);
      v128.store(base + (site << 4), particles);
      inline.always(toggleCliques(blocks, site, particles));
    }
  }
}
