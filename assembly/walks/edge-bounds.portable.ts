// The scalar version of edge-bounds.ts on 32-bit words.
import { Ints } from "../machine";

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
  for (let k = 0; k < count; k++) {
    const e = order[from + k];
    for (let word = 0; word < 4; word++) {
      let neighbourLower = (bounds[8 * e + word] = 0);
      let neighbourUpper = (bounds[8 * e + word + 4] = 0);
      for (let half = 2 * e; half < 2 * e + 2; half++) {
        for (let i = offsets[ends[half]], end = offsets[ends[half] + 1]; i < end; i++) {
          neighbourLower |= bounds[8 * incident[i] + word];
          neighbourUpper |= bounds[8 * incident[i] + word + 4];
        }
      }
      bounds[8 * e + word] = bernoulliMasks[4 * k + word] & ~neighbourUpper;
      bounds[8 * e + word + 4] = bernoulliMasks[4 * k + word] & ~neighbourLower;
    }
  }
}
