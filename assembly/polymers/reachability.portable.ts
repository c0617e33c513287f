// The scalar version of reachability.ts, with each vector as four words.
import { Bytes, Ints } from "../machine";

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
    let changedWords = 0;
    for (let word = 0; word < 4; word++) {
      let lanes = unreached[4 * v + word];
      for (let i = start; i < end; i++) lanes &= unreached[4 * neighbours[i] + word] | closed[4 * i + word];
      if (lanes != unreached[4 * v + word]) changedWords++;
      unreached[4 * v + word] = lanes;
    }
    if (changedWords == 0) continue;
    changeCount += changedWords;
    for (let i = start; i < end; i++) stale[neighbours[i]] = 1;
  }
  return changeCount;
}
