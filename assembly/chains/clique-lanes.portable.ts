// The scalar version of clique-lanes.ts, with each vector as four words.
import { Ints } from "../machine";
import type { CliqueBlocks } from "./clique-blocks";

function toggleCliques(blocks: CliqueBlocks, state: Ints, site: i32, word: i32): void {
  const { siteOffsets, cliques, occupied } = blocks;
  for (let i = siteOffsets[site]; i < siteOffsets[site + 1]; i++)
    occupied[4 * cliques[i] + word] ^= state[4 * site + word];
}

export function markOccupiedCliques(blocks: CliqueBlocks, state: Ints): void {
  for (let i = 0; i < 4 * blocks.siteCount; i++) toggleCliques(blocks, state, i >> 2, i & 3);
}

function rotateWord(blocks: CliqueBlocks, state: Ints, from: i32, to: i32, word: i32): void {
  const { siteOffsets, cliques, order, entrySites, occupied, masks } = blocks;
  for (let position = from; position < to; position++)
    toggleCliques(blocks, state, entrySites[order[position]], word);
  let carry = 0;
  for (let position = from; position < to; position++) {
    const site = entrySites[order[position]];
    let active = masks[4 * position + word];
    for (let i = siteOffsets[site]; i < siteOffsets[site + 1]; i++)
      active &= ~occupied[4 * cliques[i] + word];
    const particles = state[4 * site + word];
    masks[4 * position + word] = active |= particles;
    state[4 * site + word] = carry & active;
    carry = (carry & ~active) | particles;
  }
  for (let position = from; position < to; position++) {
    const site = entrySites[order[position]];
    state[4 * site + word] |= carry & masks[4 * position + word];
    carry &= ~masks[4 * position + word];
    toggleCliques(blocks, state, site, word);
  }
}

export function rotateParticles(blocks: CliqueBlocks, state: Ints): void {
  const { blockCount, blockOffsets } = blocks;
  for (let block = 0; block < blockCount; block++)
    for (let word = 0; word < 4; word++)
      rotateWord(blocks, state, blockOffsets[block], blockOffsets[block + 1], word);
}
