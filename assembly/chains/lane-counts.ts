// Sums over an array of 128-bit vectors, in which each bit belongs to one chain.
import { Ints } from "../machine";

/** Adds the two nibbles of each byte of `nibbles` to the byte counters for bits `bit` and `bit + 4`. */
function flushNibbles(bytes: usize, bit: i32, nibbles: v128, lowNibbles: v128): void {
  const offset = bytes + (bit << 4);
  v128.store(offset, i8x16.add(v128.load(offset), v128.and(nibbles, lowNibbles)));
  v128.store(offset, i8x16.add(v128.load(offset, 64), v128.and(i32x4.shr_u(nibbles, 4), lowNibbles)), 64);
}

/**
 * Sets `counts[k]` to the number of vectors with bit k, through counters of four bits, then of eight.
 * `counts` has 128 words, and then 32 of scratch that are zero between calls.
 */
export function countLanes(vectors: Ints, count: i32, counts: Ints): void {
  const bytes = changetype<usize>(counts) + 512;
  memory.fill(changetype<usize>(counts), 0, 512);
  // Computed from a run-time value, since V8 would rebuild constant vectors in every iteration of the loop.
  const lowBits = i32x4.splat(0x11111111 + counts[128]);
  const lowNibbles = i32x4.splat(0x0f0f0f0f + counts[128]);
  for (let from = 0; from < count; from += 255) {
    for (let run = from; run < min(count, from + 255); run += 15) {
      let n0 = i32x4.splat(0);
      let n1 = n0;
      let n2 = n0;
      let n3 = n0;
      const end = changetype<usize>(vectors) + (min(count, run + 15) << 4);
      for (let offset = changetype<usize>(vectors) + (run << 4); offset != end; offset += 16) {
        const x = v128.load(offset);
        n0 = i32x4.add(n0, v128.and(x, lowBits));
        n1 = i32x4.add(n1, v128.and(i32x4.shr_u(x, 1), lowBits));
        n2 = i32x4.add(n2, v128.and(i32x4.shr_u(x, 2), lowBits));
        n3 = i32x4.add(n3, v128.and(i32x4.shr_u(x, 3), lowBits));
      }
      inline.always(flushNibbles(bytes, 0, n0, lowNibbles));
      inline.always(flushNibbles(bytes, 1, n1, lowNibbles));
      inline.always(flushNibbles(bytes, 2, n2, lowNibbles));
      inline.always(flushNibbles(bytes, 3, n3, lowNibbles));
    }
    for (let byte = 0; byte < 16; byte++) {
      for (let bit = 0; bit < 8; bit++) counts[8 * byte + bit] += load<u8>(bytes + (bit << 4) + byte) as i32;
    }
    memory.fill(bytes, 0, 128);
  }
}

/**
 * Adds the population count of each byte of `vectors` to the same byte of `byteCounts`, which overflows after 31 calls.
 */
export function addByteCounts(vectors: Ints, count: i32, byteCounts: Ints): void {
  for (let offset: usize = 0, end = (count as usize) << 4; offset != end; offset += 16) {
    const sums = changetype<usize>(byteCounts) + offset;
    v128.store(
      sums,
      i8x16.add(v128.load(sums), i8x16.popcnt(v128.load(changetype<usize>(vectors) + offset))),
    );
  }
}

/** Adds each byte of `byteCounts` to its own word of `totals`, and clears it. */
export function flushByteCounts(byteCounts: Ints, count: i32, totals: Ints): void {
  for (let word = 0; word < 4 * count; word++) {
    const bytes = v128.load32_zero(changetype<usize>(byteCounts) + (word << 2));
    const offset = changetype<usize>(totals) + (word << 4);
    v128.store(
      offset,
      i32x4.add(v128.load(offset), i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes))),
    );
    byteCounts[word] = 0;
  }
}
