// Bounding chains with sites in any order, for mixing times. Once the bounds coalesce, every initial state has reached
// the same state under the same random numbers.
import { CHUNK_VECTORS, BernoulliSampler, fillBernoulliMasks } from "../chains/bernoulli";
import { Floats, Ints } from "../machine";
import { nextBelow, nextUniform } from "../random";
import { updateBoundsByNeighbours } from "./edge-bounds";

/** Updates the matching bounds of the edges `order[from]` up to `order[to - 1]`. */
export function updateMatchingBounds(
  sampler: BernoulliSampler,
  offsets: Ints,
  incident: Ints,
  ends: Ints,
  bounds: Ints,
  order: Ints,
  from: i32,
  to: i32,
): void {
  for (let start = from; start < to; start += CHUNK_VECTORS) {
    updateBoundsByNeighbours(
      offsets,
      incident,
      ends,
      bounds,
      sampler.buffer,
      order,
      start,
      fillBernoulliMasks(sampler, order, start, to),
    );
  }
}

/** Sets four words to the lanes in which some site's bounds differ. */
export function findUncoalescedLanes(bounds: Ints, siteCount: i32, lanes: Ints): void {
  for (let word = 0; word < 4; word++) lanes[word] = 0;
  for (let site = 0; site < siteCount && (lanes[0] & lanes[1] & lanes[2] & lanes[3]) != -1; site++) {
    for (let word = 0; word < 4; word++) lanes[word] |= bounds[8 * site + word] ^ bounds[8 * site + 4 + word];
  }
}

/**
 * The Potts bounding chain on one lane, with colour q for unknown. A vertex takes each colour with its minimum
 * probability over the colours of its unknown neighbours, attained when they all have the most frequent other colour;
 * otherwise it becomes unknown. Runs `stepCount` updates at uniform choices among the first `choiceCount` of `sites`,
 * and returns the change in the number of unknown vertices. `powers[k]` is exp(-beta k), and `counts` has q + 1
 * entries.
 */
export function updatePottsBounds(
  stream: Ints,
  offsets: Ints,
  neighbours: Ints,
  q: i32,
  powers: Floats,
  counts: Ints,
  colours: Ints,
  sites: Ints,
  choiceCount: i32,
  stepCount: i32,
): i32 {
  let change = 0;
  for (let step = 0; step < stepCount; step++) {
    const v = sites[nextBelow(stream, choiceCount)];
    for (let c = 0; c <= q; c++) counts[c] = 0;
    for (let i = offsets[v], end = offsets[v + 1]; i < end; i++) counts[colours[neighbours[i]]]++;
    let mode = 0;
    let second = 1;
    for (let c = 1; c < q; c++) {
      if (counts[c] > counts[mode]) {
        second = mode;
        mode = c;
      } else if (counts[c] > counts[second]) second = c;
    }
    // `total` is relative to the mode with every unknown neighbour in its colour, and `modeTotal` to `referenceCount`.
    const maxCount = counts[mode];
    const unknownCount = counts[q];
    const maxSecondCount = counts[second] + unknownCount;
    const referenceCount = maxSecondCount > maxCount ? maxSecondCount : maxCount;
    let total: f64 = 1;
    let modeTotal = powers[referenceCount - maxSecondCount];
    for (let c = 0; c < q; c++) {
      if (c != mode) total += powers[maxCount + unknownCount - counts[c]];
      if (c != second) modeTotal += powers[referenceCount - counts[c]];
    }
    let variate = nextUniform(stream) - powers[referenceCount - maxCount] / modeTotal;
    let colour = variate < 0 ? mode : q;
    variate *= total;
    for (let c = 0; c < q && colour == q; c++) {
      if (c == mode) continue;
      variate -= powers[maxCount + unknownCount - counts[c]];
      if (variate < 0) colour = c;
    }
    change += (colour == q ? 1 : 0) - (colours[v] == q ? 1 : 0);
    colours[v] = colour;
  }
  return change;
}
