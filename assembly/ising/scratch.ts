// The scratch memory of the Ising lane kernels. Offsets are in 32-bit words, and a vector is four words.
//
// Chain 8 b + j is bit j of byte b in a bit plane. Where each chain has a byte, it is byte b of vector j. Where each has
// 16 bits, it is half-word 16 j + b.
import { Ints } from "../machine";

/** A vector of zeros and one of ones: a neighbour's vector is complemented by the one that its sign bit selects. */
export const SIGN_MASKS: i32 = 0;
/** Vectors of the bytes 0x55, 0x33 and 0x0f. V8 would rebuild a vector constant at every use. */
export const BYTE_MASKS: i32 = 8;
/** The chains that a comparison left undecided. */
export const TIES: i32 = 20;
/** Four planes of a partial count. */
export const PARTIAL_COUNT: i32 = 24;
/** A 16-bit local field for each chain. */
export const FIELD_SUMS: i32 = 48;
/** INDEX_GROUPS groups of 8 vectors, each with a table index from 0 to 15 for each chain. */
export const INDICES: i32 = 112;
export const INDEX_GROUPS: i32 = 8;
/** Bit planes, up to the end of the array. There are at least 4 * INDEX_GROUPS. */
export const PLANES: i32 = 368;

/** The logistic distribution is split into this many cells of equal probability. */
export const NOISE_CELLS: i32 = 2048;

export function initialiseIsingScratch(scratch: Ints): void {
  for (let word = 0; word < 4; word++) {
    scratch[SIGN_MASKS + 4 + word] = -1;
    scratch[BYTE_MASKS + word] = 0x55555555;
    scratch[BYTE_MASKS + 4 + word] = 0x33333333;
    scratch[BYTE_MASKS + 8 + word] = 0x0f0f0f0f;
  }
}

export function readByte(words: Ints, byteIndex: i32): i32 {
  return (words[byteIndex >> 2] >>> (byteIndex << 3)) & 255;
}
