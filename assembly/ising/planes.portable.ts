// The scalar version of planes.ts, with each vector as four words. Its output is identical.
import { findLowestBit, Ints } from "../machine";
import { FIELD_SUMS, INDICES, NOISE_CELLS, PARTIAL_COUNT, PLANES, readByte, TIES } from "./scratch";

function loadEntry(state: Ints, entry: i32, word: i32): i32 {
  return state[(entry >> 2) + word] ^ -(entry & 1);
}

export function gatherPlanes(state: Ints, entries: Ints, from: i32, to: i32, scratch: Ints): void {
  for (let i = from, index = PLANES; i < to; i++)
    for (let word = 0; word < 4; word++) scratch[index++] = loadEntry(state, entries[i], word);
}

export function countEntries(
  state: Ints,
  entries: Ints,
  from: i32,
  to: i32,
  scratch: Ints,
  target: i32,
): void {
  for (let word = 0; word < 4; word++) {
    let ones = 0;
    let twos = 0;
    let fours = 0;
    let eights = 0;
    for (let i = from; i < to; i++) {
      const bits = loadEntry(state, entries[i], word);
      eights |= fours & twos & ones & bits;
      fours ^= twos & ones & bits;
      twos ^= ones & bits;
      ones ^= bits;
    }
    scratch[target + word] = ones;
    scratch[target + 4 + word] = twos;
    scratch[target + 8 + word] = fours;
    scratch[target + 12 + word] = eights;
  }
}

export function addPartialCount(scratch: Ints, planeCount: i32): void {
  for (let word = 0; word < 4; word++) {
    for (let i = 0, carry = 0; i < planeCount; i++) {
      const a = scratch[PLANES + 4 * i + word];
      const b = i < 4 ? scratch[PARTIAL_COUNT + 4 * i + word] : 0;
      scratch[PLANES + 4 * i + word] = a ^ b ^ carry;
      carry = (a & b) | ((a ^ b) & carry);
    }
  }
}

export function transposePlanes(scratch: Ints, source: i32, target: i32): void {
  for (let word = 0; word < 4; word++) {
    const a = scratch[source + word];
    const b = scratch[source + 4 + word];
    const c = scratch[source + 8 + word];
    const d = scratch[source + 12 + word];
    for (let bit = 0; bit < 8; bit++)
      scratch[target + 4 * bit + word] =
        ((a >>> bit) & 0x01010101) |
        (((b >>> bit) & 0x01010101) << 1) |
        (((c >>> bit) & 0x01010101) << 2) |
        (((d >>> bit) & 0x01010101) << 3);
  }
}

/** Stores one word of decisions, and returns the bits for its bytes with ties. */
function storeDecisions(state: Ints, vertex: i32, word: i32, spins: i32, ties: i32, scratch: Ints): i32 {
  state[4 * vertex + word] = spins;
  scratch[TIES + word] = ties;
  let tieBytes = 0;
  for (let byte = 0; byte < 4; byte++) tieBytes |= (-((ties >>> (8 * byte)) & 255) >>> 31) << byte;
  return tieBytes << (4 * word);
}

export function compareThresholds(
  state: Ints,
  vertex: i32,
  tables: Ints,
  table: i32,
  random: Ints,
  spareMask: i32,
  scratch: Ints,
): i32 {
  let tieBytes = 0;
  for (let word = 0; word < 4; word++) {
    let spins = 0;
    let zeros = 0;
    for (let bit = 0; bit < 8; bit++) {
      const indices = scratch[INDICES + 4 * bit + word];
      const bytes = random[4 * bit + word] ^ 0x80808080;
      for (let shift = 0; shift < 32; shift += 8) {
        const threshold = readByte(tables, 4 * table + ((indices >>> shift) & 15)) ^ 128;
        const difference = ((bytes >>> shift) & 255) - threshold;
        spins |= (difference >>> 31) << (shift + bit);
        zeros |= ((0 - difference) >>> 31) << (shift + bit);
      }
    }
    for (let byte = 4 * word; spareMask != 0 && byte < 4 * word + 4; byte++) {
      const ties = ~(spins | zeros) & (255 << (byte << 3));
      if (ties == 0 || (ties & (ties - 1)) != 0) continue;
      const index = readByte(scratch, 4 * INDICES + 16 * (findLowestBit(ties) & 7) + byte);
      const difference =
        (readByte(random, 128 + byte) ^ 128) - (readByte(tables, 4 * table + 16 + index) ^ 128);
      if (difference < 0) spins |= ties;
      if (difference > 0) zeros |= ties;
    }
    tieBytes |= storeDecisions(state, vertex, word, spins, ~(spins | zeros), scratch);
  }
  return tieBytes;
}

const terms = new Int32Array(16);

export function addFieldTerms(tables: Ints, table: i32, isFirst: bool, scratch: Ints): void {
  for (let index = 0; index < 16; index++)
    terms[index] = readByte(tables, 4 * table + index) | (readByte(tables, 4 * table + 16 + index) << 8);
  for (let word = 0; word < 64; word++) {
    const indices = scratch[INDICES + (word >> 1)] >>> (word << 4);
    const sums = isFirst ? 0 : scratch[FIELD_SUMS + word];
    scratch[FIELD_SUMS + word] =
      ((sums + terms[indices & 15]) & 0xffff) | (((sums >>> 16) + terms[(indices >>> 8) & 15]) << 16);
  }
}

export function compareFields(
  state: Ints,
  vertex: i32,
  noise: Ints,
  shift: i32,
  margin: i32,
  random: Ints,
  scratch: Ints,
): i32 {
  let tieBytes = 0;
  for (let word = 0; word < 4; word++) {
    let spins = 0;
    let zeros = 0;
    for (let lane = 0; lane < 32; lane++) {
      const half = 16 * (lane & 7) + 4 * word + (lane >> 3);
      const sum = ((scratch[FIELD_SUMS + (half >> 1)] >> (half << 4)) << 16) >> 16;
      const cell = noise[(random[half >> 1] >>> ((half << 4) + 2)) & (NOISE_CELLS - 1)];
      // x 2^shift > y exactly if x > floor(y / 2^shift), and x 2^shift < y exactly if x <= floor((y - 1) / 2^shift).
      spins |= (((cell >> (16 + shift)) - sum + margin) >>> 31) << lane;
      zeros |= ((sum + margin - 1 - ((((cell << 16) >> 16) - 1) >> shift)) >>> 31) << lane;
    }
    tieBytes |= storeDecisions(state, vertex, word, spins, ~(spins | zeros), scratch);
  }
  return tieBytes;
}

export function markPairs(
  state: Ints,
  pairs: Ints,
  from: i32,
  count: i32,
  out: Ints,
  target: i32,
  _scratch: Ints,
): void {
  for (let i = 0; i < count; i++) {
    const first = pairs[2 * (from + i)];
    const second = pairs[2 * (from + i) + 1];
    for (let word = 0; word < 4; word++)
      out[target + 4 * i + word] = loadEntry(state, first, word) ^ loadEntry(state, second, word);
  }
}
