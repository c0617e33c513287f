// Monomer-dimer updates on 128 independent chains. Chain k is bit k of every vector.
//   state:   | edge 0 | edge 1 | ...          covered: | vertex 0 | vertex 1 | ...
//   bounds:  | lower 0 | upper 0 | ...        vertexBounds: | union of lower bounds 0 | union of upper bounds so far 0 | ...
// `covered` makes an update O(1) at any degree, with no line graph.
import { Ints } from "../machine";

/**
 * Updates the `count` edges from `order[from]`. Each consumes one vector of `bernoulliMasks`, which is overwritten with
 * the chains in which it was blocked.
 */
export function updateEdges(
  ends: Ints,
  covered: Ints,
  state: Ints,
  bernoulliMasks: Ints,
  order: Ints,
  from: i32,
  count: i32,
): void {
  for (let i = 0; i < count; i++) {
    const e = order[from + i];
    const u = changetype<usize>(covered) + (ends[2 * e] << 4);
    const v = changetype<usize>(covered) + (ends[2 * e + 1] << 4);
    const edge = changetype<usize>(state) + (e << 4);
    const previous = v128.load(edge);
    const otherAtU = v128.xor(v128.load(u), previous);
    const otherAtV = v128.xor(v128.load(v), previous);
    const mask = changetype<usize>(bernoulliMasks) + (i << 4);
    const blocked = v128.or(otherAtU, otherAtV);
    const matched = v128.andnot(v128.load(mask), blocked);
    v128.store(mask, blocked);
    v128.store(edge, matched);
    v128.store(u, v128.or(otherAtU, matched));
    v128.store(v, v128.or(otherAtV, matched));
  }
}

/**
 * The upper bound is not a matching, so one bit at a vertex cannot say whether another upper edge touches it.
 * In a sweep in index order those edges are either earlier, and already updated, or later. This pass replaces each
 * edge's upper bound, which the sweep does not need, by the union of the later ones that touch it.
 */
export function gatherLaterEdges(ends: Ints, vertexBounds: Ints, bounds: Ints, edgeCount: i32): void {
  for (let e = edgeCount - 1; e >= 0; e--) {
    const u = changetype<usize>(vertexBounds) + (ends[2 * e] << 5);
    const v = changetype<usize>(vertexBounds) + (ends[2 * e + 1] << 5);
    const edge = changetype<usize>(bounds) + (e << 5);
    const upper = v128.load(edge, 16);
    const upperAtU = v128.load(u, 16);
    const upperAtV = v128.load(v, 16);
    v128.store(edge, v128.or(upperAtU, upperAtV), 16);
    v128.store(u, v128.or(upperAtU, upper), 16);
    v128.store(v, v128.or(upperAtV, upper), 16);
  }
}

/** Updates the bounds of edges `from` to `from + count - 1`, as part of a sweep that gatherLaterEdges has prepared. */
export function updateEdgeBounds(
  ends: Ints,
  vertexBounds: Ints,
  bounds: Ints,
  bernoulliMasks: Ints,
  from: i32,
  count: i32,
): void {
  for (let i = 0; i < count; i++) {
    const e = from + i;
    const u = changetype<usize>(vertexBounds) + (ends[2 * e] << 5);
    const v = changetype<usize>(vertexBounds) + (ends[2 * e + 1] << 5);
    const edge = changetype<usize>(bounds) + (e << 5);
    const mask = v128.load(changetype<usize>(bernoulliMasks) + (i << 4));
    const lowerAtU = v128.xor(v128.load(u), v128.load(edge));
    const lowerAtV = v128.xor(v128.load(v), v128.load(edge));
    const upperAtU = v128.load(u, 16);
    const upperAtV = v128.load(v, 16);
    const lower = v128.andnot(mask, v128.or(v128.load(edge, 16), v128.or(upperAtU, upperAtV)));
    const upper = v128.andnot(mask, v128.or(lowerAtU, lowerAtV));
    v128.store(edge, lower);
    v128.store(edge, upper, 16);
    v128.store(u, v128.or(lowerAtU, lower));
    v128.store(u, v128.or(upperAtU, upper), 16);
    v128.store(v, v128.or(lowerAtV, lower));
    v128.store(v, v128.or(upperAtV, upper), 16);
  }
}
