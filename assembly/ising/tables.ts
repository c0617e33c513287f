// The tables of the Ising lane kernels. They depend on beta, and vertices with the same local field function share them.
import { exp, log } from "../elementary";
import { Floats, getPowerOfTwo, Ints, toInt } from "../machine";
import { NOISE_CELLS } from "./scratch";

/**
 * A field function gives a vertex's local field from its bit planes: terms[first] + the sum of terms[first + 1 + i]
 * over the planes i that are set. Its record has these members.
 */
export const FIRST_TERM: i32 = 0;
export const PLANE_COUNT: i32 = 1;
/** The index in `tables` of 8 words for each group of four planes. */
export const FIRST_TABLE: i32 = 2;
/** With more than four planes: the unit of its field sums is 2^shift / NOISE_SCALE. */
export const SHIFT: i32 = 3;
export const RECORD_WORDS: i32 = 4;

/** Log odds are fixed-point numbers with this many units to 1. */
const NOISE_SCALE: f64 = 512;
/** Beyond the logit of any uniform number that is drawn. */
const MAX_NOISE: i32 = 24000;
/** With a larger margin the sums could overflow, so every chain is made a tie. */
const MAX_MARGIN: i32 = 16000;

export function computeLogistic(logOdds: f64): f64 {
  return 1 / (1 + exp(-logOdds));
}

/** A bound on the rounding error of a field sum: half a unit for each group of four planes. */
export function getMargin(planeCount: i32): i32 {
  const margin = (planeCount + 7) >> 3;
  return margin > MAX_MARGIN ? 32767 : margin;
}

/** Writes the bounds of each cell of the logistic distribution: the lower one in the low half of a word. */
export function writeNoiseCells(noise: Ints): void {
  let lower = -MAX_NOISE;
  for (let cell = 1; cell < NOISE_CELLS; cell++) {
    const boundary = toInt(Math.floor(NOISE_SCALE * log((cell as f64) / ((NOISE_CELLS - cell) as f64))));
    noise[cell - 1] = (lower & 0xffff) | (boundary << 16);
    lower = boundary;
  }
  noise[NOISE_CELLS - 1] = (lower & 0xffff) | (MAX_NOISE << 16);
}

/** Sets `sums[target + index]` to `base` plus the terms that the four bits of `index` select, of `count` from `first`. */
export function listSubsetSums(
  terms: Floats,
  first: i32,
  count: i32,
  base: f64,
  sums: Floats,
  target: i32,
): void {
  sums[target] = base;
  for (let bit = 0; bit < 4; bit++) {
    const term: f64 = bit < count ? terms[first + bit] : 0;
    for (let index = 0; index < 1 << bit; index++)
      sums[target + (1 << bit) + index] = sums[target + index] + term;
  }
}

/** Entry `index` of a table has one byte in each half of the table. Entries must be written in order. */
function writeEntry(tables: Ints, table: i32, index: i32, firstByte: i32, secondByte: i32): void {
  const word = table + (index >> 2);
  tables[word] = (tables[word] >>> 8) | (firstByte << 24);
  tables[word + 4] = (tables[word + 4] >>> 8) | (secondByte << 24);
}

/**
 * With at most four planes, the table has the first 16 binary digits of P(spin = 1): the high byte and the low byte,
 * each less 128. With more, each table has a group's rounded contribution to the log odds: the low byte and the high byte.
 */
export function writeIsingTables(
  records: Ints,
  recordCount: i32,
  terms: Floats,
  beta: f64,
  tables: Ints,
  sums: Floats,
): void {
  for (let record = 0; record < RECORD_WORDS * recordCount; record += RECORD_WORDS) {
    const first = records[record + FIRST_TERM];
    const planeCount = records[record + PLANE_COUNT];
    const table = records[record + FIRST_TABLE];
    if (planeCount <= 4) {
      listSubsetSums(terms, first + 1, planeCount, terms[first], sums, 0);
      for (let index = 0; index < 16; index++) {
        const digits = toInt(Math.min(65535, 65536 * computeLogistic(2 * beta * sums[index])));
        writeEntry(tables, table, index, (digits >> 8) ^ 128, digits ^ 128);
      }
      continue;
    }
    // The terms of the planes are positive, so the extreme fields have no plane set, or all of them.
    let maxField = terms[first];
    for (let i = 1; i <= planeCount; i++) maxField += terms[first + i];
    const range = 2 * beta * NOISE_SCALE * Math.max(maxField, -terms[first]);
    const margin = getMargin(planeCount);
    let shift = 0;
    while (margin <= MAX_MARGIN && range > getPowerOfTwo(shift) * (32760 - margin)) shift++;
    records[record + SHIFT] = shift < 15 ? shift : 15;
    const scale: f64 = margin <= MAX_MARGIN ? 2 * beta * NOISE_SCALE * getPowerOfTwo(-shift) : 0;
    for (let plane = 0; plane < planeCount; plane += 4) {
      listSubsetSums(terms, first + 1 + plane, planeCount - plane, plane == 0 ? terms[first] : 0, sums, 0);
      for (let index = 0; index < 16; index++) {
        const units = toInt(Math.floor(scale * sums[index] + 0.5));
        writeEntry(tables, table + 2 * plane, index, units, units >> 8);
      }
    }
  }
}
