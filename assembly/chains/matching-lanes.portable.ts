// The scalar version of matching-lanes.ts, with each vector as four words.
import { Ints } from "../machine";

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
    const u = ends[2 * e] << 2;
    const v = ends[2 * e + 1] << 2;
    for (let word = 0; word < 4; word++) {
      const previous = state[(e << 2) + word];
      const otherAtU = covered[u + word] ^ previous;
      const otherAtV = covered[v + word] ^ previous;
      const matched = bernoulliMasks[(i << 2) + word] & ~(otherAtU | otherAtV);
      bernoulliMasks[(i << 2) + word] = otherAtU | otherAtV;
      state[(e << 2) + word] = matched;
      covered[u + word] = otherAtU | matched;
      covered[v + word] = otherAtV | matched;
    }
  }
}

export function gatherLaterEdges(ends: Ints, vertexBounds: Ints, bounds: Ints, edgeCount: i32): void {
  for (let e = edgeCount - 1; e >= 0; e--) {
    const u = ends[2 * e] << 3;
    const v = ends[2 * e + 1] << 3;
    for (let word = 4; word < 8; word++) {
      const upper = bounds[(e << 3) + word];
      bounds[(e << 3) + word] = vertexBounds[u + word] | vertexBounds[v + word];
      vertexBounds[u + word] |= upper;
      vertexBounds[v + word] |= upper;
    }
  }
}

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
    for (let word = 0; word < 4; word++) {
      const u = (ends[2 * e] << 3) + word;
      const v = (ends[2 * e + 1] << 3) + word;
      const edge = (e << 3) + word;
      const mask = bernoulliMasks[(i << 2) + word];
      const lowerAtU = vertexBounds[u] ^ bounds[edge];
      const lowerAtV = vertexBounds[v] ^ bounds[edge];
      const lower = mask & ~(bounds[edge + 4] | vertexBounds[u + 4] | vertexBounds[v + 4]);
      const upper = mask & ~(lowerAtU | lowerAtV);
      bounds[edge] = lower;
      bounds[edge + 4] = upper;
      vertexBounds[u] = lowerAtU | lower;
      vertexBounds[u + 4] |= upper;
      vertexBounds[v] = lowerAtV | lower;
      vertexBounds[v + 4] |= upper;
    }
  }
}
