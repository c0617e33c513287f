// The Potts heat-bath step: a vertex takes colour c with probability proportional to exp(beta * its neighbours of
// colour c).
//
// With b = exp(-beta), weights are relative to the most frequent colour, which has `maxCount` neighbours, so that they
// cannot overflow. The candidates are:
// - if q <= 3, or the degree is above 4 and at least q - 1: the colours, each with weight b^(maxCount - its count);
// - otherwise the neighbours, then a uniform colour. The r-th neighbour of its colour (its rank) has weight b^(maxCount
//   - r) (1 - b), and the uniform colour q b^maxCount. For each colour these sum to the weight above.
import { Bytes, Floats, Ints } from "../machine";
import { nextBelow, nextUniform, nextWord } from "../random";

/** Up to this degree, the lane kernel has a table for each pattern of neighbours. */
export const MAX_TABULATED_DEGREE: i32 = 4;

/** Up to this many colours, the candidates are always the colours. */
export const MAX_DIRECT_COLOURS: i32 = 3;
/** Returned in place of a colour that the caller must draw uniformly from all q. */
export const UNIFORM_COLOUR: i32 = -1;

export class HeatBath {
  /** 1 - b, stored separately so that it is accurate at small beta. */
  oneMinusB: f64 = 0;

  constructor(
    public stream: Ints,
    public offsets: Ints,
    public neighbours: Ints,
    public q: i32,
    /** b^k for k from 0 to the maximum degree. */
    public powers: Floats,
    /** Scratch: q counts, all zero between steps, then q + 4 ranks. */
    public counts: Ints,
    /** Scratch: q + 4 entries. */
    public cumulativeWeights: Floats,
  ) {}
}

export function createHeatBath(
  stream: Ints,
  offsets: Ints,
  neighbours: Ints,
  q: i32,
  powers: Floats,
  counts: Ints,
  cumulativeWeights: Floats,
): HeatBath {
  return new HeatBath(stream, offsets, neighbours, q, powers, counts, cumulativeWeights);
}

export function setHeatBathParameters(heatBath: HeatBath, b: f64, oneMinusB: f64, maxDegree: i32): void {
  heatBath.oneMinusB = oneMinusB;
  heatBath.powers[0] = 1;
  for (let k = 1; k <= maxDegree; k++) heatBath.powers[k] = heatBath.powers[k - 1] * b;
}

function findFirstAbove(cumulativeWeights: Floats, last: i32, x: f64): i32 {
  let index = 0;
  for (let i = 0; i < last; i++) index += +(cumulativeWeights[i] <= x);
  return index;
}

export function hasColourCandidates(q: i32, degree: i32): bool {
  return q <= MAX_DIRECT_COLOURS || (degree > MAX_TABULATED_DEGREE && q <= degree + 1);
}

/** Writes the cumulative weights of the colours, clears their counts, and returns the total weight. */
export function accumulateColourWeights(heatBath: HeatBath, maxCount: i32): f64 {
  const powers = heatBath.powers;
  const cumulativeWeights = heatBath.cumulativeWeights;
  const counts = heatBath.counts;
  let total: f64 = 0;
  for (let colour = 0, q = heatBath.q; colour < q; colour++) {
    cumulativeWeights[colour] = total += powers[maxCount - counts[colour]];
    counts[colour] = 0;
  }
  return total;
}

/** Writes the cumulative weights of the neighbours, from their ranks, and returns the total weight. */
export function accumulateNeighbourWeights(heatBath: HeatBath, degree: i32, maxCount: i32): f64 {
  const powers = heatBath.powers;
  const cumulativeWeights = heatBath.cumulativeWeights;
  const counts = heatBath.counts;
  const q = heatBath.q;
  let total: f64 = 0;
  for (let i = 0; i < degree; i++)
    cumulativeWeights[i] = total += powers[maxCount - counts[q + i]] * heatBath.oneMinusB;
  return total + powers[maxCount] * q;
}

/**
 * The new colour of v, or UNIFORM_COLOUR, where vertex u has colour `colours[u * stride + lane]`. `randomPrefix` is the
 * first 15 bits of the uniform variate that selects the candidate; more bits are drawn only on a tie.
 */
export function drawColour(
  heatBath: HeatBath,
  colours: Bytes,
  stride: i32,
  lane: i32,
  v: i32,
  randomPrefix: i32,
): i32 {
  const neighbours = heatBath.neighbours;
  const counts = heatBath.counts;
  const cumulativeWeights = heatBath.cumulativeWeights;
  const q = heatBath.q;
  const first = heatBath.offsets[v];
  const degree = heatBath.offsets[v + 1] - first;
  const byColour = hasColourCandidates(q, degree);
  let maxCount = 0;
  for (let i = 0; i < degree; i++) {
    const colour = colours[neighbours[first + i] * stride + lane] as i32;
    const rank = counts[colour] + 1;
    counts[colour] = rank;
    if (!byColour) counts[q + i] = rank;
    maxCount -= (maxCount - rank) & ((maxCount - rank) >> 31);
  }

  const total = byColour
    ? accumulateColourWeights(heatBath, maxCount)
    : accumulateNeighbourWeights(heatBath, degree, maxCount);
  for (let i = 0; i < degree && !byColour; i++) counts[colours[neighbours[first + i] * stride + lane]] = 0;

  const last = byColour ? q - 1 : degree;
  const intervalWidth = total * (1 / 32768.0);
  let chosen = findFirstAbove(cumulativeWeights, last, intervalWidth * randomPrefix);
  if (chosen < last && cumulativeWeights[chosen] < intervalWidth * (randomPrefix + 1)) {
    chosen = findFirstAbove(
      cumulativeWeights,
      last,
      intervalWidth * (nextUniform(heatBath.stream) + randomPrefix),
    );
  }
  if (byColour) return chosen;
  return chosen == last ? UNIFORM_COLOUR : (colours[neighbours[first + chosen] * stride + lane] as i32);
}

/**
 * Runs `stepCount` updates of one chain on the `count` vertices in `freeVertices`: in a random scan, or in order from
 * `cursor`.
 */
export function updatePotts(
  heatBath: HeatBath,
  colours: Bytes,
  freeVertices: Ints,
  count: i32,
  isRandomScan: i32,
  cursor: i32,
  stepCount: i32,
): void {
  let index = cursor - 1;
  for (let step = 0; step < stepCount; step++) {
    index = isRandomScan ? nextBelow(heatBath.stream, count) : index + 1 < count ? index + 1 : 0;
    const colour = drawColour(heatBath, colours, 1, 0, freeVertices[index], nextWord(heatBath.stream) >>> 17);
    colours[freeVertices[index]] = (
      colour == UNIFORM_COLOUR ? nextBelow(heatBath.stream, heatBath.q) : colour
    ) as u8;
  }
}
