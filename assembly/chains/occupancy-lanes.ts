// Glauber dynamics and its bounding chain on 128 lanes. Bernoulli masks are generated and consumed a chunk at a time.
import { countBits, Ints } from "../machine";
import { CHUNK_VECTORS, BernoulliSampler, fillBernoulliMasks } from "./bernoulli";
import { updateVertexBounds, updateVertices } from "./hardcore-lanes";
import { updateEdgeBounds, gatherLaterEdges, updateEdges } from "./matching-lanes";

/** Updates the vertices `order[from]` up to `order[to - 1]`. */
export function updateHardcoreLanes(
  sampler: BernoulliSampler,
  offsets: Ints,
  neighbours: Ints,
  state: Ints,
  order: Ints,
  from: i32,
  to: i32,
): void {
  for (let start = from; start < to; start += CHUNK_VECTORS) {
    updateVertices(
      offsets,
      neighbours,
      state,
      sampler.buffer,
      order,
      start,
      fillBernoulliMasks(sampler, order, start, to),
    );
  }
}

export function updateHardcoreBounds(
  sampler: BernoulliSampler,
  offsets: Ints,
  neighbours: Ints,
  bounds: Ints,
  order: Ints,
  from: i32,
  to: i32,
): void {
  for (let start = from; start < to; start += CHUNK_VECTORS) {
    updateVertexBounds(
      offsets,
      neighbours,
      bounds,
      sampler.buffer,
      order,
      start,
      fillBernoulliMasks(sampler, order, start, to),
    );
  }
}

export function updateMatchingLanes(
  sampler: BernoulliSampler,
  ends: Ints,
  covered: Ints,
  state: Ints,
  order: Ints,
  from: i32,
  to: i32,
): void {
  for (let start = from; start < to; start += CHUNK_VECTORS) {
    updateEdges(
      ends,
      covered,
      state,
      sampler.buffer,
      order,
      start,
      fillBernoulliMasks(sampler, order, start, to),
    );
  }
}

function clearUpperVertexBounds(vertexBounds: Ints, vertexCount: i32): void {
  for (let v = 0; v < vertexCount; v++) for (let word = 4; word < 8; word++) vertexBounds[8 * v + word] = 0;
}

/** One sweep of the bounds. `order` must be 0, 1, 2 ... */
export function sweepMatchingBounds(
  sampler: BernoulliSampler,
  ends: Ints,
  vertexBounds: Ints,
  bounds: Ints,
  order: Ints,
  edgeCount: i32,
  vertexCount: i32,
): void {
  clearUpperVertexBounds(vertexBounds, vertexCount);
  gatherLaterEdges(ends, vertexBounds, bounds, edgeCount);
  clearUpperVertexBounds(vertexBounds, vertexCount);
  for (let start = 0; start < edgeCount; start += CHUNK_VECTORS)
    updateEdgeBounds(
      ends,
      vertexBounds,
      bounds,
      sampler.buffer,
      start,
      fillBernoulliMasks(sampler, order, start, edgeCount),
    );
}

/** Rebuilds `covered`, which must be all zero, from the edges. */
export function markCoveredVertices(ends: Ints, covered: Ints, state: Ints, edgeCount: i32): void {
  for (let e = 0; e < edgeCount; e++) {
    for (let word = 0; word < 4; word++) {
      covered[4 * ends[2 * e] + word] |= state[4 * e + word];
      covered[4 * ends[2 * e + 1] + word] |= state[4 * e + word];
    }
  }
}

/** Sets the bounds of the first `undecidedCount` sites to [0, 1], and of the others to 0. */
export function initialiseBounds(bounds: Ints, undecidedCount: i32, siteCount: i32): void {
  for (let i = 0; i < 8 * siteCount; i++) bounds[i] = (i & 4) != 0 && i >> 3 < undecidedCount ? -1 : 0;
}

/** Counts the sites whose bounds differ, summed over the lanes. Returns early once the count reaches `limit`. */
export function countUndecided(bounds: Ints, siteCount: i32, limit: f64): f64 {
  let count: f64 = 0;
  for (let site = 0; site < siteCount && count < limit; site++) {
    let laneCount = 0;
    for (let i = 8 * site; i < 8 * site + 4; i++) laneCount += countBits(bounds[i] ^ bounds[i + 4]);
    count += laneCount;
  }
  return count;
}

/** Converts coalesced bounds into a state, in place. */
export function copyBoundsToState(bounds: Ints, siteCount: i32): void {
  for (let i = 0; i < 4 * siteCount; i++) bounds[i] = bounds[2 * i - (i & 3)];
}
