// A flood from the roots of 128 percolation trials. Trial t is bit t of every vector.
//   unreached: | vertex 0 | vertex 1 | ...      closed: a vector for each entry of `neighbours`
import { Bytes, Ints } from "../machine";

/** One relaxation pass over the stale vertices among `count`, `step` apart. Returns the number of words that changed. */
export function propagateReachability(
  offsets: Ints,
  neighbours: Ints,
  unreached: Ints,
  closed: Ints,
  stale: Bytes,
  from: i32,
  step: i32,
  count: i32,
): i32 {
  let changeCount = 0;
  for (let v = from, to = from + step * count; v != to; v += step) {
    if (stale[v] == 0) continue;
    stale[v] = 0;
    const start = offsets[v];
    const end = offsets[v + 1];
    const base = changetype<usize>(unreached);
    const previous = v128.load(base + (v << 4));
    let lanes = previous;
    for (let i = start; i < end; i++) {
      const isClosed = v128.load(changetype<usize>(closed) + (i << 4));
      lanes = v128.and(lanes, v128.or(v128.load(base + (neighbours[i] << 4)), isClosed));
    }
    v128.store(base + (v << 4), lanes);
    const changedWords = popcnt<i32>(i32x4.bitmask(i32x4.ne(lanes, previous)));
    if (changedWords == 0) continue;
    changeCount += changedWords;
    for (let i = start; i < end; i++) stale[neighbours[i]] = 1;
  }
  return changeCount;
}
