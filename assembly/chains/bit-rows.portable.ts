// The scalar version of bit-rows.ts.
import { Ints } from "../machine";

/** Transposes the 32 by 32 bit matrix at `offset` by recursive block swaps. */
function transposeBits(matrix: Ints, offset: i32): void {
  for (let size = 16, mask = 0xffff; size != 0; size >>= 1, mask ^= mask << size) {
    for (let row = 0; row < 32; row = (row + size + 1) & ~size) {
      const swapped = ((matrix[offset + row] >>> size) ^ matrix[offset + row + size]) & mask;
      matrix[offset + row] ^= swapped << size;
      matrix[offset + row + size] ^= swapped;
    }
  }
}

export function exportBits(
  state: Ints,
  rank: Ints,
  from: i32,
  count: i32,
  rows: Ints,
  rowWords: i32,
  scratch: Ints,
): void {
  for (let word = 0; 32 * word < count; word++) {
    for (let bit = 0; bit < 32; bit++) {
      const index = 32 * word + bit < count ? rank[from + 32 * word + bit] : -1;
      for (let quarter = 0; quarter < 4; quarter++)
        scratch[32 * quarter + bit] = index >= 0 ? state[4 * index + quarter] : index + 1;
    }
    for (let offset = 0; offset < 128; offset += 32) transposeBits(scratch, offset);
    for (let lane = 0; lane < 128; lane++) rows[lane * rowWords + word] = scratch[lane];
  }
}
