// The bounding chain for matchings with edges in any order, on 128 lanes.
//   bounds: | lower 0 | upper 0 | lower 1 | upper 1 | ...
import { Ints } from "../machine";

/**
 * Updates the `count` edges from `order[from]`: lower = mask & ~(adjacent upper bounds), and upper = mask & ~(adjacent
 * lower bounds). `incident` lists the edges at each vertex.
 */
export function updateBoundsByNeighbours(
  offsets: Ints,
  incident: Ints,
  ends: Ints,
  bounds: Ints,
  bernoulliMasks: Ints,
  order: Ints,
  from: i32,
  count: i32,
): void {
  const base = changetype<usize>(bounds);
  const zero = i32x4.splat(0);
  for (let k = 0; k < count; k++) {
    const e = order[from + k];
    const target = base + ((e as usize) << 5);
    // The edge is in both lists, so it is cleared first.
    v128.store(target, zero);
    v128.store(target, zero, 16);
    let neighbourLower = zero;
    let neighbourUpper = zero;
    for (let half = 2 * e; half < 2 * e + 2; half++) {
      for (let i = offsets[ends[half]], end = offsets[ends[half] + 1]; i < end; i++) {
        const other = base + ((incident[i] as usize) << 5);
        neighbourLower = v128.or(neighbourLower, v128.load(other));
        neighbourUpper = v128.or(neighbourUpper, v128.load(other, 16));
      }
    }
    const mask = v128.load(changetype<usize>(bernoulliMasks) + (k << 4));
    v128.store(target, v128.andnot(mask, neighbourUpper));
    v128.store(target, v128.andnot(mask, neighbourLower), 16);
  }
}
