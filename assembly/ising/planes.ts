// The vector operations of the Ising lane kernels: see lanes.ts for the algorithm and scratch.ts for the layout.
// An entry is 16 times a vertex, plus 1 if its vector is to be complemented.
import { Ints } from "../machine";
import { BYTE_MASKS, FIELD_SUMS, INDICES, NOISE_CELLS, PARTIAL_COUNT, PLANES, TIES } from "./scratch";

function getAddress(words: Ints, index: i32): usize {
  return changetype<usize>(words) + (index << 2);
}

function loadEntry(state: Ints, entry: i32, scratch: Ints): v128 {
  return v128.xor(
    v128.load(changetype<usize>(state) + (entry & -16)),
    v128.load(changetype<usize>(scratch) + ((entry & 1) << 4)),
  );
}

/** Copies the vectors of `entries[from]` to `entries[to - 1]` to the planes. */
export function gatherPlanes(state: Ints, entries: Ints, from: i32, to: i32, scratch: Ints): void {
  for (let i = from, plane = getAddress(scratch, PLANES); i < to; i++, plane += 16)
    v128.store(plane, inline.always(loadEntry(state, entries[i], scratch)));
}

/** Adds the vectors of at most 15 entries with carry-save adders, into the four planes at `scratch[target]`. */
export function countEntries(
  state: Ints,
  entries: Ints,
  from: i32,
  to: i32,
  scratch: Ints,
  target: i32,
): void {
  let next = getAddress(entries, from);
  const end = getAddress(entries, to);
  let ones = i32x4.splat(0);
  let twos = ones;
  let fours = ones;
  let eights = ones;
  if ((to - from) & 1) {
    ones = inline.always(loadEntry(state, load<i32>(next), scratch));
    next += 4;
  }
  for (; next != end; next += 8) {
    const a = inline.always(loadEntry(state, load<i32>(next), scratch));
    const b = inline.always(loadEntry(state, load<i32>(next, 4), scratch));
    const parity = v128.xor(a, b);
    const carry = v128.or(v128.and(a, b), v128.and(parity, ones));
    const secondCarry = v128.and(twos, carry);
    ones = v128.xor(ones, parity);
    twos = v128.xor(twos, carry);
    eights = v128.or(eights, v128.and(fours, secondCarry));
    fours = v128.xor(fours, secondCarry);
  }
  const planes = getAddress(scratch, target);
  v128.store(planes, ones);
  v128.store(planes, twos, 16);
  v128.store(planes, fours, 32);
  v128.store(planes, eights, 48);
}

/** Adds the partial count to the count in the first `planeCount` planes. */
export function addPartialCount(scratch: Ints, planeCount: i32): void {
  let carry = i32x4.splat(0);
  for (let i = 0; i < planeCount; i++) {
    const plane = getAddress(scratch, PLANES + 4 * i);
    const a = v128.load(plane);
    const b = v128.load(getAddress(scratch, i < 4 ? PARTIAL_COUNT + 4 * i : 0));
    const parity = v128.xor(a, b);
    v128.store(plane, v128.xor(parity, carry));
    carry = v128.or(v128.and(a, b), v128.and(parity, carry));
  }
}

function storeNibbles(address: usize, nibbles: v128, mask: v128): void {
  v128.store(address, v128.and(nibbles, mask));
  v128.store(address, v128.and(i32x4.shr_u(nibbles, 4), mask), 64);
}

/** Transposes the four planes at `scratch[source]` into a 4-bit index for each chain, at `scratch[target]`. */
export function transposePlanes(scratch: Ints, source: i32, target: i32): void {
  const planes = getAddress(scratch, source);
  const masks = getAddress(scratch, BYTE_MASKS);
  let a = v128.load(planes);
  let b = v128.load(planes, 16);
  let c = v128.load(planes, 32);
  let d = v128.load(planes, 48);
  let mask = v128.load(masks);
  let first = v128.and(v128.xor(i32x4.shr_u(a, 1), b), mask);
  let second = v128.and(v128.xor(i32x4.shr_u(c, 1), d), mask);
  a = v128.xor(a, i32x4.add(first, first));
  b = v128.xor(b, first);
  c = v128.xor(c, i32x4.add(second, second));
  d = v128.xor(d, second);
  mask = v128.load(masks, 16);
  first = v128.and(v128.xor(i32x4.shr_u(a, 2), c), mask);
  second = v128.and(v128.xor(i32x4.shr_u(b, 2), d), mask);
  mask = v128.load(masks, 32);
  const indices = getAddress(scratch, target);
  inline.always(storeNibbles(indices, v128.xor(a, i32x4.shl(first, 2)), mask));
  inline.always(storeNibbles(indices + 16, v128.xor(b, i32x4.shl(second, 2)), mask));
  inline.always(storeNibbles(indices + 32, v128.xor(c, first), mask));
  inline.always(storeNibbles(indices + 48, v128.xor(d, second), mask));
}

/** Shifts each byte left, and sets its low bit where `mask` is set. */
function appendBit(bits: v128, mask: v128): v128 {
  return i8x16.sub(i8x16.add(bits, bits), mask);
}

function storeDecisions(state: Ints, vertex: i32, spins: v128, ties: v128, scratch: Ints): i32 {
  v128.store(getAddress(state, 4 * vertex), spins);
  v128.store(getAddress(scratch, TIES), ties);
  return i8x16.bitmask(i8x16.eq(ties, i32x4.splat(0))) ^ 0xffff;
}

/**
 * Sets the vertex to 1 in the chains whose signed byte, in the first 8 vectors of `random`, is below the byte that their
 * index selects from the 16 at `tables[table]`. Equal bytes are ties. With `spareMask` -1, a tie that is alone in its
 * byte of the plane compares that byte of the ninth vector with the next 16 of the table, so each random bit serves at
 * most one chain. Returns a bit for each byte of TIES that is not 0.
 */
export function compareThresholds(
  state: Ints,
  vertex: i32,
  tables: Ints,
  table: i32,
  random: Ints,
  spareMask: i32,
  scratch: Ints,
): i32 {
  const thresholds = v128.load(getAddress(tables, table));
  const indices = getAddress(scratch, INDICES);
  const bytes = changetype<usize>(random);
  let spins = i32x4.splat(0);
  let ties = spins;
  let tieIndices = spins;
  for (let offset = 64; offset >= 0; offset -= 64) {
    const index3 = v128.load(indices + offset, 48);
    const index2 = v128.load(indices + offset, 32);
    const threshold3 = i8x16.swizzle(thresholds, index3);
    const threshold2 = i8x16.swizzle(thresholds, index2);
    const bytes3 = v128.load(bytes + offset, 48);
    const bytes2 = v128.load(bytes + offset, 32);
    const tie3 = i8x16.eq(threshold3, bytes3);
    const tie2 = i8x16.eq(threshold2, bytes2);
    spins = appendBit(appendBit(spins, i8x16.gt_s(threshold3, bytes3)), i8x16.gt_s(threshold2, bytes2));
    ties = appendBit(appendBit(ties, tie3), tie2);
    tieIndices = v128.or(tieIndices, v128.or(v128.and(tie3, index3), v128.and(tie2, index2)));
    const index1 = v128.load(indices + offset, 16);
    const index0 = v128.load(indices + offset);
    const threshold1 = i8x16.swizzle(thresholds, index1);
    const threshold0 = i8x16.swizzle(thresholds, index0);
    const bytes1 = v128.load(bytes + offset, 16);
    const bytes0 = v128.load(bytes + offset);
    const tie1 = i8x16.eq(threshold1, bytes1);
    const tie0 = i8x16.eq(threshold0, bytes0);
    spins = appendBit(appendBit(spins, i8x16.gt_s(threshold1, bytes1)), i8x16.gt_s(threshold0, bytes0));
    ties = appendBit(appendBit(ties, tie1), tie0);
    tieIndices = v128.or(tieIndices, v128.or(v128.and(tie1, index1), v128.and(tie0, index0)));
  }
  // Without this step, 4 updates in 10 would have a tie, and the branch on it would be mispredicted.
  const isAlone = i8x16.eq(v128.and(ties, i8x16.neg(ties)), ties);
  const singleTies = v128.and(v128.and(ties, isAlone), i32x4.splat(spareMask));
  const secondThresholds = i8x16.swizzle(v128.load(getAddress(tables, table), 16), tieIndices);
  const spareBytes = v128.load(bytes, 128);
  spins = v128.or(spins, v128.and(singleTies, i8x16.gt_s(secondThresholds, spareBytes)));
  ties = v128.xor(ties, v128.andnot(singleTies, i8x16.eq(secondThresholds, spareBytes)));
  return inline.always(storeDecisions(state, vertex, spins, ties, scratch));
}

function addTerms(lowBytes: v128, highBytes: v128, indices: usize, sums: usize, isFirst: bool): void {
  const index = v128.load(indices);
  const low = i8x16.swizzle(lowBytes, index);
  const high = i8x16.swizzle(highBytes, index);
  const first = i8x16.shuffle(low, high, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
  const second = i8x16.shuffle(low, high, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
  v128.store(sums, isFirst ? first : i16x8.add(first, v128.load(sums)));
  v128.store(sums, isFirst ? second : i16x8.add(second, v128.load(sums, 16)), 16);
}

function addTermsUnrolled(tables: Ints, table: i32, isFirst: bool, scratch: Ints): void {
  const low = v128.load(getAddress(tables, table));
  const high = v128.load(getAddress(tables, table), 16);
  const indices = getAddress(scratch, INDICES);
  const sums = getAddress(scratch, FIELD_SUMS);
  inline.always(addTerms(low, high, indices, sums, isFirst));
  inline.always(addTerms(low, high, indices + 16, sums + 32, isFirst));
  inline.always(addTerms(low, high, indices + 32, sums + 64, isFirst));
  inline.always(addTerms(low, high, indices + 48, sums + 96, isFirst));
  inline.always(addTerms(low, high, indices + 64, sums + 128, isFirst));
  inline.always(addTerms(low, high, indices + 80, sums + 160, isFirst));
  inline.always(addTerms(low, high, indices + 96, sums + 192, isFirst));
  inline.always(addTerms(low, high, indices + 112, sums + 224, isFirst));
}

/**
 * Adds to each chain's field sum, or if `isFirst` sets it to, the 16-bit number that its index selects. The low bytes
 * of the 16 numbers are at `tables[table]`, and the high bytes follow.
 */
export function addFieldTerms(tables: Ints, table: i32, isFirst: bool, scratch: Ints): void {
  if (isFirst) inline.always(addTermsUnrolled(tables, table, true, scratch));
  else inline.always(addTermsUnrolled(tables, table, false, scratch));
}

/** The noise cells of the four random half-words at `address`. Bits 2 and up of a half-word select the cell. */
function gatherCells(noise: usize, address: usize): v128 {
  const mask = 4 * (NOISE_CELLS - 1);
  let cells = v128.load32_zero(noise + ((load<u16>(address) as i32) & mask));
  cells = v128.load32_lane(noise + ((load<u16>(address, 2) as i32) & mask), cells, 1);
  cells = v128.load32_lane(noise + ((load<u16>(address, 4) as i32) & mask), cells, 2);
  return v128.load32_lane(noise + ((load<u16>(address, 6) as i32) & mask), cells, 3);
}

function extractLowerBounds(first: v128, second: v128): v128 {
  return extractUpperBounds(i32x4.shl(first, 16), i32x4.shl(second, 16));
}

function extractUpperBounds(first: v128, second: v128): v128 {
  return i16x8.narrow_i32x4_s(i32x4.shr_s(first, 16), i32x4.shr_s(second, 16));
}

/**
 * Sets the vertex to 1 in the chains whose field sum is above their cell of logistic noise by more than `margin`, and
 * to 0 where it is that far below. The others are ties. A word of `noise` has the lower and the upper bound of a cell,
 * in units 2^shift times smaller. Returns a bit for each byte of TIES that is not 0.
 */
export function compareFields(
  state: Ints,
  vertex: i32,
  noise: Ints,
  shift: i32,
  margin: i32,
  random: Ints,
  scratch: Ints,
): i32 {
  const margins = i16x8.splat(margin as i16);
  const cells = changetype<usize>(noise);
  let spins = i32x4.splat(0);
  let zeros = spins;
  for (let offset = 224; offset >= 0; offset -= 32) {
    const address = changetype<usize>(random) + offset;
    const sums = getAddress(scratch, FIELD_SUMS) + offset;
    const a = inline.always(gatherCells(cells, address));
    const b = inline.always(gatherCells(cells, address + 8));
    const c = inline.always(gatherCells(cells, address + 16));
    const d = inline.always(gatherCells(cells, address + 24));
    let firstLow = i16x8.sub_sat_s(v128.load(sums), margins);
    let firstHigh = i16x8.add_sat_s(v128.load(sums), margins);
    let secondLow = i16x8.sub_sat_s(v128.load(sums, 16), margins);
    let secondHigh = i16x8.add_sat_s(v128.load(sums, 16), margins);
    for (let i = 0; i < shift; i++) {
      firstLow = i16x8.add_sat_s(firstLow, firstLow);
      firstHigh = i16x8.add_sat_s(firstHigh, firstHigh);
      secondLow = i16x8.add_sat_s(secondLow, secondLow);
      secondHigh = i16x8.add_sat_s(secondHigh, secondHigh);
    }
    const isAbove = i8x16.narrow_i16x8_s(
      i16x8.gt_s(firstLow, extractUpperBounds(a, b)),
      i16x8.gt_s(secondLow, extractUpperBounds(c, d)),
    );
    const isBelow = i8x16.narrow_i16x8_s(
      i16x8.gt_s(extractLowerBounds(a, b), firstHigh),
      i16x8.gt_s(extractLowerBounds(c, d), secondHigh),
    );
    spins = appendBit(spins, isAbove);
    zeros = appendBit(zeros, isBelow);
  }
  return inline.always(storeDecisions(state, vertex, spins, v128.not(v128.or(spins, zeros)), scratch));
}

/** Writes `count` vectors from `out[target]` on: for each pair from `from` on, the XOR of an entry and 16 times a vertex. */
export function markPairs(
  state: Ints,
  pairs: Ints,
  from: i32,
  count: i32,
  out: Ints,
  target: i32,
  scratch: Ints,
): void {
  for (let i = 0; i < count; i++) {
    const pair = getAddress(pairs, 2 * (from + i));
    const second = v128.load(changetype<usize>(state) + load<i32>(pair, 4));
    v128.store(
      getAddress(out, target + 4 * i),
      v128.xor(inline.always(loadEntry(state, load<i32>(pair), scratch)), second),
    );
  }
}
