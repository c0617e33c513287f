// Transposes bit-sliced chains into rows. 32 vectors are four 32 by 32 bit matrices, one in each 32-bit lane:
//   before: vector s, lane k, bit c = site s of chain 32 k + c
//   after:  vector c, lane k, bit s = the same
import { Ints } from "../machine";

/** The bits to exchange between the blocks of `size` bits of two rows. */
function getDifference(first: v128, second: v128, size: i32, mask: v128): v128 {
  return v128.and(v128.xor(i32x4.shr_u(first, size), second), mask);
}

/** Two rounds of block swaps, of sizes `2 * size` and `size`, on four rows at a time. */
function swapBlocks(matrix: usize, size: i32, outerMask: v128, innerMask: v128): void {
  for (let row = 0; row < 32; row = (row + 3 * size + 1) & ~(3 * size)) {
    const address = matrix + (row << 4);
    let a = v128.load(address);
    let b = v128.load(address + 16 * size);
    let c = v128.load(address + 32 * size);
    let d = v128.load(address + 48 * size);
    let difference = inline.always(getDifference(a, c, 2 * size, outerMask));
    a = v128.xor(a, i32x4.shl(difference, 2 * size));
    c = v128.xor(c, difference);
    difference = inline.always(getDifference(b, d, 2 * size, outerMask));
    b = v128.xor(b, i32x4.shl(difference, 2 * size));
    d = v128.xor(d, difference);
    difference = inline.always(getDifference(a, b, size, innerMask));
    v128.store(address, v128.xor(a, i32x4.shl(difference, size)));
    v128.store(address + 16 * size, v128.xor(b, difference));
    difference = inline.always(getDifference(c, d, size, innerMask));
    v128.store(address + 32 * size, v128.xor(c, i32x4.shl(difference, size)));
    v128.store(address + 48 * size, v128.xor(d, difference));
  }
}

function storeLanes(address: usize, laneStride: usize, words: v128): void {
  v128.store32_lane(address, words, 0);
  v128.store32_lane(address + laneStride, words, 1);
  v128.store32_lane(address + 2 * laneStride, words, 2);
  v128.store32_lane(address + 3 * laneStride, words, 3);
}

/**
 * Writes the spins of `count` sites from `from` on as 128 rows of `rowWords` words. A rank of -1 stands for a site
 * that is 0 in every chain, and -2 for one that is 1. `scratch` has 128 words.
 */
export function exportBits(
  state: Ints,
  rank: Ints,
  from: i32,
  count: i32,
  rows: Ints,
  rowWords: i32,
  scratch: Ints,
): void {
  const matrix = changetype<usize>(scratch);
  const rowBytes = (rowWords as usize) << 2;
  // Computed from a run-time value, since V8 would rebuild constant vectors in every iteration of the loop.
  const zero = count >> 31;
  const mask16 = i32x4.splat(0x0000ffff + zero);
  const mask8 = i32x4.splat(0x00ff00ff + zero);
  const mask4 = i32x4.splat(0x0f0f0f0f + zero);
  const mask2 = i32x4.splat(0x33333333 + zero);
  const mask1 = i32x4.splat(0x55555555 + zero);
  for (let word = 0; 32 * word < count; word++) {
    for (let bit = 0; bit < 32; bit++) {
      const index = 32 * word + bit < count ? rank[from + 32 * word + bit] : -1;
      if (index >= 0) v128.store(matrix + (bit << 4), v128.load(changetype<usize>(state) + (index << 4)));
      else v128.store(matrix + (bit << 4), i32x4.splat(index + 1));
    }
    inline.always(swapBlocks(matrix, 8, mask16, mask8));
    inline.always(swapBlocks(matrix, 2, mask4, mask2));
    let address = changetype<usize>(rows) + (word << 2);
    for (let row = 0; row < 32; row += 2, address += 2 * rowBytes) {
      const even = v128.load(matrix + (row << 4));
      const odd = v128.load(matrix + (row << 4), 16);
      const difference = inline.always(getDifference(even, odd, 1, mask1));
      inline.always(storeLanes(address, 32 * rowBytes, v128.xor(even, i32x4.shl(difference, 1))));
      inline.always(storeLanes(address + rowBytes, 32 * rowBytes, v128.xor(odd, difference)));
    }
  }
}
