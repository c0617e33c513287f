// Hard-core and monomer-dimer updates on 32 chains, in a quarter of the memory of 128. On a large graph memory access
// dominates the time. Chain k is bit k of every word.
//   state: | site 0 | site 1 | ...        bounds: | lower 0 | upper 0 | lower 1 | upper 1 | ...
// Each function replaces the Bernoulli masks of its last chunk, in the sampler's buffer, by the chains that were blocked.
import { countBits, Ints, loadWord } from "../machine";
import { CHUNK_VECTORS, BernoulliSampler, fillBernoulliMasks } from "./bernoulli";

export const COMPACT_LANES: i32 = 32;

/** The mask of a chunk's site i is word `i << shift`. With one fugacity for all sites, a vector covers four. */
function getMaskShift(sampler: BernoulliSampler): i32 {
  return sampler.isWeighted ? 2 : 0;
}

function getChunkSize(sampler: BernoulliSampler): i32 {
  return (4 * CHUNK_VECTORS) >> getMaskShift(sampler);
}

/** Draws the masks for a chunk of the sites `order[from]` to `order[to - 1]`, and returns its length. */
function fillChunk(sampler: BernoulliSampler, order: Ints, from: i32, to: i32): i32 {
  const shift = getMaskShift(sampler);
  const maxCount = getChunkSize(sampler);
  const count = to - from < maxCount ? to - from : maxCount;
  fillBernoulliMasks(sampler, order, from, from + (((count << shift) + 3) >> 2));
  return count;
}

/** The OR of the words of `neighbours[from]` to `neighbours[to - 1]`. It is unrolled, since V8 checks the stack in every iteration. */
export function combineNeighbours(words: Ints, neighbours: Ints, from: i32, to: i32): i32 {
  let combined = 0;
  let next = from;
  for (; next + 3 < to; next += 4) {
    combined |= words[loadWord(neighbours, next, 0)] | words[loadWord(neighbours, next, 1)];
    combined |= words[loadWord(neighbours, next, 2)] | words[loadWord(neighbours, next, 3)];
  }
  if ((to - next) & 2)
    combined |= words[loadWord(neighbours, next, 0)] | words[loadWord(neighbours, next, 1)];
  if ((to - next) & 1) combined |= words[neighbours[to - 1]];
  return combined;
}

export function updateCompactVertices(
  sampler: BernoulliSampler,
  offsets: Ints,
  neighbours: Ints,
  state: Ints,
  order: Ints,
  from: i32,
  to: i32,
): void {
  const masks = sampler.buffer;
  const shift = getMaskShift(sampler);
  for (let start = from; start < to; start += getChunkSize(sampler)) {
    const count = fillChunk(sampler, order, start, to);
    for (let i = 0; i < count; i++) {
      const v = order[start + i];
      const blocked = combineNeighbours(state, neighbours, offsets[v], offsets[v + 1]);
      state[v] = masks[i << shift] & ~blocked;
      masks[i] = blocked;
    }
  }
}

export function updateCompactEdges(
  sampler: BernoulliSampler,
  ends: Ints,
  covered: Ints,
  state: Ints,
  order: Ints,
  from: i32,
  to: i32,
): void {
  const masks = sampler.buffer;
  const shift = getMaskShift(sampler);
  for (let start = from; start < to; start += getChunkSize(sampler)) {
    const count = fillChunk(sampler, order, start, to);
    for (let i = 0; i < count; i++) {
      const e = order[start + i];
      const u = ends[2 * e];
      const v = ends[2 * e + 1];
      const otherAtU = covered[u] ^ state[e];
      const otherAtV = covered[v] ^ state[e];
      const matched = masks[i << shift] & ~(otherAtU | otherAtV);
      masks[i] = otherAtU | otherAtV;
      state[e] = matched;
      covered[u] = otherAtU | matched;
      covered[v] = otherAtV | matched;
    }
  }
}

/** Updates the bounds of the vertices below `to` in turn. `order` must be 0, 1, 2 ... */
export function updateCompactBounds(
  sampler: BernoulliSampler,
  offsets: Ints,
  neighbours: Ints,
  bounds: Ints,
  order: Ints,
  to: i32,
): void {
  const masks = sampler.buffer;
  const shift = getMaskShift(sampler);
  for (let start = 0; start < to; start += getChunkSize(sampler)) {
    const count = fillChunk(sampler, order, start, to);
    for (let v = start, next = offsets[start]; v < start + count; v++) {
      let neighbourLower = 0;
      let neighbourUpper = 0;
      for (const end = offsets[v + 1]; next < end; next++) {
        const offset = 2 * neighbours[next];
        neighbourLower |= bounds[offset];
        neighbourUpper |= bounds[offset + 1];
      }
      const mask = masks[(v - start) << shift];
      bounds[2 * v] = mask & ~neighbourUpper;
      bounds[2 * v + 1] = mask & ~neighbourLower;
    }
  }
}

/** As countUndecided. */
export function countCompactUndecided(bounds: Ints, siteCount: i32, limit: f64): f64 {
  let count: f64 = 0;
  for (let v = 0; v < siteCount && count < limit; v++) count += countBits(bounds[2 * v] ^ bounds[2 * v + 1]);
  return count;
}

/** Moves the four pairs of bits of the low byte to the low bits of four bytes. */
function spreadPairs(word: i32): i32 {
  const nibbles = ((word & 255) | ((word & 255) << 12)) & 0x000f000f;
  return (nibbles | (nibbles << 6)) & 0x03030303;
}

/** Writes a vector for each site, in which chain `2 b + j` is bit j of byte b. */
export function spreadCompactLanes(state: Ints, siteCount: i32, vectors: Ints): void {
  for (let site = 0; site < siteCount; site++) {
    const word = state[site];
    vectors[4 * site] = spreadPairs(word);
    vectors[4 * site + 1] = spreadPairs(word >> 8);
    vectors[4 * site + 2] = spreadPairs(word >> 16);
    vectors[4 * site + 3] = spreadPairs(word >> 24);
  }
}
