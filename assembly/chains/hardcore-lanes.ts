// Hard-core updates on 128 independent chains. A vertex has one vector, and chain k is bit k of every vector.
//   state:  | vertex 0 | vertex 1 | ...
//   bounds: | lower 0 | upper 0 | lower 1 | upper 1 | ...
import { Ints } from "../machine";

/**
 * Updates the `count` vertices from `order[from]`. Each consumes one vector of `bernoulliMasks`, which is overwritten
 * with the chains in which it was blocked.
 */
export function updateVertices(
  offsets: Ints,
  neighbours: Ints,
  state: Ints,
  bernoulliMasks: Ints,
  order: Ints,
  from: i32,
  count: i32,
): void {
  const base = changetype<usize>(state);
  for (let i = 0; i < count; i++) {
    const v = order[from + i];
    let next = changetype<usize>(neighbours) + (offsets[v] << 2);
    const end = changetype<usize>(neighbours) + (offsets[v + 1] << 2);
    let blocked = i32x4.splat(0);
    for (; next + 4 < end; next += 8) {
      const pair = v128.or(
        v128.load(base + (load<i32>(next) << 4)),
        v128.load(base + (load<i32>(next, 4) << 4)),
      );
      blocked = v128.or(blocked, pair);
    }
    if (next < end) blocked = v128.or(blocked, v128.load(base + (load<i32>(next) << 4)));
    const mask = changetype<usize>(bernoulliMasks) + (i << 4);
    v128.store(base + (v << 4), v128.andnot(v128.load(mask), blocked));
    v128.store(mask, blocked);
  }
}

/**
 * The bounding chain's update: lower = mask & ~(neighbours' upper bounds), upper = mask & ~(neighbours' lower bounds).
 */
export function updateVertexBounds(
  offsets: Ints,
  neighbours: Ints,
  bounds: Ints,
  bernoulliMasks: Ints,
  order: Ints,
  from: i32,
  count: i32,
): void {
  const base = changetype<usize>(bounds);
  for (let i = 0; i < count; i++) {
    const v = order[from + i];
    let next = changetype<usize>(neighbours) + (offsets[v] << 2);
    const end = changetype<usize>(neighbours) + (offsets[v + 1] << 2);
    let neighbourLower = i32x4.splat(0);
    let neighbourUpper = i32x4.splat(0);
    for (; next != end; next += 4) {
      const neighbour = base + (load<i32>(next) << 5);
      neighbourLower = v128.or(neighbourLower, v128.load(neighbour));
      neighbourUpper = v128.or(neighbourUpper, v128.load(neighbour, 16));
    }
    const mask = v128.load(changetype<usize>(bernoulliMasks) + (i << 4));
    v128.store(base + (v << 5), v128.andnot(mask, neighbourUpper));
    v128.store(base + (v << 5), v128.andnot(mask, neighbourLower), 16);
  }
}
