// The hard-core bounding chain on 16 lanes. It uses an eighth of the memory of 128 lanes, and on a large graph memory
// access dominates the time.
//   bounds: a word for each vertex, with the lower bounds in its low half and the upper bounds in its high half
import { countBits, Ints } from "../machine";
import { CHUNK_VECTORS, BernoulliSampler, fillBernoulliMasks } from "./bernoulli";
import { combineNeighbours } from "./compact-lanes";

export const NARROW_LANES: i32 = 16;

/** Updates the bounds of the vertices below `count` in turn. `order` must be 0, 1, 2 ... */
export function updateNarrowBounds(
  sampler: BernoulliSampler,
  offsets: Ints,
  neighbours: Ints,
  bounds: Ints,
  order: Ints,
  count: i32,
): void {
  const buffer = sampler.buffer;
  // With one fugacity for all sites, one Bernoulli vector covers four sites.
  const shift = sampler.isWeighted ? 2 : 0;
  const chunkSize = (4 * CHUNK_VECTORS) >> shift;
  for (let first = 0; first < count; first += chunkSize) {
    const end = count - first < chunkSize ? count : first + chunkSize;
    fillBernoulliMasks(sampler, order, first, first + ((((end - first) << shift) + 3) >> 2));
    for (let v = first; v < end; v++) {
      const neighbourBounds = combineNeighbours(bounds, neighbours, offsets[v], offsets[v + 1]);
      const bernoulliMask = buffer[(v - first) << shift] & 0xffff;
      bounds[v] =
        (bernoulliMask | (bernoulliMask << 16)) & ~((neighbourBounds << 16) | (neighbourBounds >>> 16));
    }
  }
}

/** As countUndecided. */
export function countNarrowUndecided(bounds: Ints, siteCount: i32, limit: f64): f64 {
  let count: f64 = 0;
  for (let v = 0; v < siteCount && count < limit; v++)
    count += countBits((bounds[v] ^ (bounds[v] >>> 16)) & 0xffff);
  return count;
}

/** Makes the lower bounds the first 16 chains of a state, and the other chains empty. */
export function copyNarrowBoundsToState(bounds: Ints, siteCount: i32, state: Ints): void {
  for (let i = 0; i < 4 * siteCount; i++) state[i] = (i & 3) == 0 ? bounds[i >> 2] & 0xffff : 0;
}
