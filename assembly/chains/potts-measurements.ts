// Measurements of Potts chains, in the layout of potts-lanes.ts.
import { Bytes, Ints } from "../machine";

/**
 * Sets each chain's byte of `counts` to the number of vertices in [from, to) that have `colour`. Requires to - from <=
 * 255.
 */
export function countColour(
  colours: Bytes,
  stride: i32,
  from: i32,
  to: i32,
  colour: i32,
  counts: Bytes,
): void {
  const target = i8x16.splat(colour as i8);
  for (let first = 0; first != stride; first += 16) {
    let count = i32x4.splat(0);
    const end = changetype<usize>(colours) + to * stride + first;
    for (let address = changetype<usize>(colours) + from * stride + first; address != end; address += stride)
      count = i8x16.sub(count, i8x16.eq(target, v128.load(address)));
    v128.store(changetype<usize>(counts) + first, count);
  }
}

/** Shifts each byte of `bits` left, and sets its low bit where the vectors at addresses `u` and `v` are equal. */
function shiftInAgreement(bits: v128, u: usize, v: usize): v128 {
  return i8x16.sub(i8x16.add(bits, bits), i8x16.eq(v128.load(u), v128.load(v)));
}

function shiftInFourAgreements(bits: v128, u: usize, v: usize): v128 {
  const two = inline.always(
    shiftInAgreement(inline.always(shiftInAgreement(bits, u + 48, v + 48)), u + 32, v + 32),
  );
  return inline.always(shiftInAgreement(inline.always(shiftInAgreement(two, u + 16, v + 16)), u, v));
}

/** For each edge, a vector in which bit j of byte b says whether the ends agree in byte b of their j-th vectors. */
export function markAgreement(ends: Ints, edgeCount: i32, colours: Bytes, depth: i32, out: Ints): void {
  const stride = depth << 4;
  for (let e = 0; e < edgeCount; e++) {
    const u = changetype<usize>(colours) + ends[2 * e] * stride;
    const v = changetype<usize>(colours) + ends[2 * e + 1] * stride;
    let bits = i32x4.splat(0);
    if (depth == 8)
      bits = inline.always(
        shiftInFourAgreements(inline.always(shiftInFourAgreements(bits, u + 64, v + 64)), u, v),
      );
    else
      for (let address = stride - 16; address >= 0; address -= 16)
        bits = inline.always(shiftInAgreement(bits, u + address, v + address));
    v128.store(changetype<usize>(out) + (e << 4), bits);
  }
}
