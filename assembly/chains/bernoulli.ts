// Bernoulli(p) bits, 128 to a vector, exact to double precision and with no branch that depends on a random bit.
//
// `precision` uniform vectors combine into bits with probability t, a dyadic fraction near p. The difference is removed
// by corrections: a Poisson number of uniform positions in the buffer are set to 1 (or to 0, if t > p). Each position
// independently receives no correction with probability exp(-rate), so the rate log((1 - t) / (1 - p)), or log(t / p),
// gives exactly p.
import { log1p } from "../elementary";
import { copyWords, Floats, Ints, getPowerOfTwo, toInt } from "../machine";
import { nextUniform } from "../random";
import { fillBiasedBits, fillRandom } from "./random-bits";
import { nextPoisson } from "./poisson";
import { RandomSource, SOURCE_VECTORS } from "./random-source";

/** The vectors in the buffer. It fits in the L1 cache, and a bit position in it is a 16-bit index. */
export const CHUNK_VECTORS: i32 = 512;

/** The maximum number of binary digits of t. With a fugacity for each site, every site uses this many. */
const MAX_PRECISION: i32 = 7;
/** The time of one correction, relative to that of one uniform vector. */
const CORRECTION_COST: f64 = 0.8;
/**
 * An encoding has the numerator of t in its low byte, this flag if corrections set bits to 1, and from bit 16 an
 * acceptance threshold.
 */
const CORRECTS_TO_ONE: i32 = 256;

export class BernoulliSampler {
  precision: i32 = 1;
  /**
   * The mean number of corrections for each bit. With weights it is the maximum over the sites, and each site thins it.
   */
  correctionRate: f64 = 0;
  isWeighted: bool = false;
  /** With weights: each site's encoding, and the fraction of corrections that it accepts. */
  encodings: Ints | null = null;
  correctionFractions: Floats | null = null;

  constructor(
    public source: RandomSource,
    public complementMasks: Ints,
    public chunkEncodings: Ints,
    public buffer: Ints,
    /**
     * The sites of a sweep. The first `sortedCount` are 0, 1, 2 ..., so their encodings are copied instead of gathered.
     */
    public sweepOrder: Ints,
    public sortedCount: i32,
  ) {}
}

/** `complementMasks`, `chunkEncodings` and `buffer` have 8 * 129, CHUNK_VECTORS and 4 * CHUNK_VECTORS words. */
export function createBernoulliSampler(
  source: RandomSource,
  complementMasks: Ints,
  chunkEncodings: Ints,
  buffer: Ints,
  sweepOrder: Ints,
  sortedCount: i32,
): BernoulliSampler {
  return new BernoulliSampler(source, complementMasks, chunkEncodings, buffer, sweepOrder, sortedCount);
}

/**
 * Each step x = (x & random) ^ mask halves a probability and may complement it, so the masks follow the orbit of t
 * under the tent map, in reverse.
 */
function writeComplementMasks(complementMasks: Ints, numerator: i32, precision: i32): void {
  const denominator = 1 << precision;
  let t = numerator;
  for (let step = precision; step > 0; step--) {
    const complement = 2 * t > denominator;
    complementMasks[8 * numerator + step] = complement ? -1 : 0;
    t = 2 * (complement ? denominator - t : t);
  }
  complementMasks[8 * numerator] = t == 0 ? 0 : -1;
}

/**
 * Of the two fractions with `precision` digits next to p = fugacity / (1 + fugacity), encodes the one with the lower
 * correction rate.
 */
function encodeProbability(fugacity: f64, precision: i32): i32 {
  const denominator = 1 << precision;
  const floor = toInt((fugacity / (1 + fugacity)) * denominator);
  const lowerNumerator = floor < denominator ? floor : denominator - 1;
  return computeCorrectionOdds(fugacity, precision, lowerNumerator | CORRECTS_TO_ONE) <=
    computeCorrectionOdds(fugacity, precision, lowerNumerator + 1)
    ? lowerNumerator | CORRECTS_TO_ONE
    : lowerNumerator + 1;
}

/** exp(correction rate) - 1, in a form that is accurate at extreme fugacities. */
function computeCorrectionOdds(fugacity: f64, precision: i32, encoding: i32): f64 {
  const denominator = getPowerOfTwo(precision);
  const t = (encoding & 255) / denominator;
  return Math.max(0, encoding & CORRECTS_TO_ONE ? fugacity * (1 - t) - t : t / fugacity - (1 - t));
}

/** Sets p = fugacity / (1 + fugacity) for every site, with the precision that minimises the expected time. */
export function setFugacity(sampler: BernoulliSampler, fugacity: f64): void {
  let minCost = Infinity;
  let bestEncoding = 0;
  for (let precision = 0; precision <= MAX_PRECISION; precision++) {
    const encoding = encodeProbability(fugacity, precision);
    const correctionRate = log1p(computeCorrectionOdds(fugacity, precision, encoding));
    const cost = CORRECTION_COST * 128 * correctionRate + precision;
    if (cost >= minCost) continue;
    minCost = cost;
    bestEncoding = encoding;
    sampler.precision = precision;
    sampler.correctionRate = correctionRate;
  }
  sampler.isWeighted = false;
  writeComplementMasks(sampler.complementMasks, bestEncoding & 255, sampler.precision);
  for (let i = 0; i < CHUNK_VECTORS; i++) sampler.chunkEncodings[i] = bestEncoding;
}

/**
 * Sets a fugacity for each site. `correctionFractions` holds them on entry; the sampler overwrites and retains both
 * arrays.
 */
export function setSiteFugacities(
  sampler: BernoulliSampler,
  correctionFractions: Floats,
  encodings: Ints,
  siteCount: i32,
): void {
  let maxRate: f64 = 0;
  for (let site = 0; site < siteCount; site++) {
    encodings[site] = encodeProbability(correctionFractions[site], MAX_PRECISION);
    correctionFractions[site] = log1p(
      computeCorrectionOdds(correctionFractions[site], MAX_PRECISION, encodings[site]),
    );
    maxRate = Math.max(maxRate, correctionFractions[site]);
  }
  for (let site = 0; site < siteCount; site++) {
    correctionFractions[site] = maxRate > 0 ? correctionFractions[site] / maxRate : 0;
    encodings[site] |= toInt(Math.min(65535, correctionFractions[site] * 65536)) << 16;
  }
  for (let numerator = 0; numerator <= 1 << MAX_PRECISION; numerator++)
    writeComplementMasks(sampler.complementMasks, numerator, MAX_PRECISION);
  sampler.precision = MAX_PRECISION;
  sampler.correctionRate = maxRate;
  sampler.isWeighted = true;
  sampler.encodings = encodings;
  sampler.correctionFractions = correctionFractions;
}

/** Each random word gives the positions of two corrections. */
function applyUniformCorrections(sampler: BernoulliSampler, correctionCount: i32, positionMask: i32): void {
  const words = sampler.source.words;
  const buffer = sampler.buffer;
  const count = (correctionCount + 1) >> 1;
  fillRandom(sampler.source.generators, words, (count + 3) >> 2);
  // For an odd count, one position is repeated; corrections are idempotent.
  if (correctionCount & 1) words[0] = (words[0] & 0xffff) | (words[0] << 16);
  if (sampler.chunkEncodings[0] & CORRECTS_TO_ONE) {
    for (let i = 0; i < count; i++) {
      const word = words[i];
      buffer[(word & positionMask) >> 5] |= 1 << word;
      buffer[((word >>> 16) & positionMask) >> 5] |= 1 << (word >>> 16);
    }
  } else {
    for (let i = 0; i < count; i++) {
      const word = words[i];
      buffer[(word & positionMask) >> 5] &= ~(1 << word);
      buffer[((word >>> 16) & positionMask) >> 5] &= ~(1 << (word >>> 16));
    }
  }
}

/** If `accepted` is 1, sets the bit at `position` to the correction value of `encoding`. */
function correctBit(buffer: Ints, position: i32, encoding: i32, accepted: i32): void {
  const word = buffer[position >> 5];
  buffer[position >> 5] = word ^ ((word ^ ((encoding << 23) >> 31)) & (accepted << position));
}

/**
 * The low half of a random word is a position, and the high half is compared with the site's threshold. A tie
 * (probability 2^-16) draws more bits.
 */
function applyWeightedCorrections(
  sampler: BernoulliSampler,
  correctionCount: i32,
  positionMask: i32,
  order: Ints,
  from: i32,
  count: i32,
): void {
  const words = sampler.source.words;
  const buffer = sampler.buffer;
  const encodings = sampler.chunkEncodings;
  fillRandom(sampler.source.generators, words, (correctionCount + 3) >> 2);
  let tieCount = 0;
  for (let i = 0; i < correctionCount; i++) {
    const word = words[i];
    const encoding = encodings[(word & positionMask) >> 7];
    const difference = (word >>> 16) - (encoding >>> 16);
    if (difference == 0) words[tieCount++] = word;
    correctBit(buffer, word & positionMask, encoding, difference >>> 31);
  }
  for (let i = 0; i < tieCount; i++) {
    const slot = (words[i] & positionMask) >> 7;
    if (slot >= count) continue;
    const remainder = sampler.correctionFractions![order[from + slot]] * 65536 - (encodings[slot] >>> 16);
    if (nextUniform(sampler.source.stream) < remainder)
      correctBit(buffer, words[i] & positionMask, encodings[slot], 1);
  }
}

/**
 * Fills the buffer with a Bernoulli mask for each of the sites `order[from]` to `order[to - 1]`, at most CHUNK_VECTORS. Returns
 * their number.
 */
export function fillBernoulliMasks(sampler: BernoulliSampler, order: Ints, from: i32, to: i32): i32 {
  const count = to - from < CHUNK_VECTORS ? to - from : CHUNK_VECTORS;
  const chunkEncodings = sampler.chunkEncodings;
  if (sampler.isWeighted) {
    const encodings = sampler.encodings!;
    if (order == sampler.sweepOrder && from + count <= sampler.sortedCount)
      copyWords(chunkEncodings, encodings, from, count);
    else for (let i = 0; i < count; i++) chunkEncodings[i] = encodings[order[from + i]];
  }
  fillBiasedBits(
    sampler.source.generators,
    sampler.buffer,
    count,
    sampler.precision,
    sampler.complementMasks,
    chunkEncodings,
  );
  if (sampler.correctionRate == 0) return count;
  // The range of positions is a power of two, so that masked random bits are uniform. Positions past `count` vectors
  // are unused.
  let positionCount = 128;
  while (positionCount < 128 * count) positionCount <<= 1;
  const maxCorrectionCount = 4 * SOURCE_VECTORS;
  for (
    let remaining = nextPoisson(sampler.source.stream, sampler.correctionRate * positionCount);
    remaining > 0;
    remaining -= maxCorrectionCount
  ) {
    const correctionCount = remaining < maxCorrectionCount ? remaining : maxCorrectionCount;
    if (sampler.isWeighted)
      applyWeightedCorrections(sampler, correctionCount, positionCount - 1, order, from, count);
    else applyUniformCorrections(sampler, correctionCount, positionCount - 1);
  }
  return count;
}
