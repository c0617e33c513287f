// Uniform colours from random bits, by Lemire's method on 16 bits for each pair of colours. It rejects far fewer draws
// than 8 bits for each colour would, and each rejection costs a mispredicted branch.
//   | 16 random bits | ...   becomes   | colour, colour | ...
import { Ints } from "../machine";
import { nextBelow } from "../random";

/** The high half of each product with q, shifted up by 8 bits and with other bits below. */
function multiplyHigh(random: v128, q: v128, lowBytes: v128): v128 {
  return i16x8.add(
    i16x8.mul(i16x8.shr_u(random, 8), q),
    i16x8.shr_u(i16x8.mul(v128.and(random, lowBytes), q), 8),
  );
}

/** Converts `count` vectors of random bits to uniform colours, in place. A rejected pair is redrawn. */
export function makeUniformColours(stream: Ints, bytes: Ints, count: i32, q: i32): void {
  if (q == 256) return;
  const factor = i16x8.splat(q as i16);
  // Flipping the top bit of both sides turns an unsigned comparison into a signed one, which is one instruction.
  const signBit = i16x8.splat((32768 + (q >> 8)) as i16);
  const rejectionThreshold = v128.xor(i16x8.splat((65536 % (q * q)) as i16), signBit);
  const lowBytes = i16x8.splat((255 + (q >> 8)) as i16);
  for (let offset = changetype<usize>(bytes), end = offset + (count << 4); offset != end; offset += 16) {
    let rejectedBytes = 0;
    // An inner loop with no call in it keeps its constants in registers.
    for (; offset != end && rejectedBytes == 0; offset += 16) {
      const random = v128.load(offset);
      const lowProducts = i16x8.mul(random, factor);
      const first = i16x8.shr_u(inline.always(multiplyHigh(random, factor, lowBytes)), 8);
      v128.store(
        offset,
        v128.or(first, v128.andnot(inline.always(multiplyHigh(lowProducts, factor, lowBytes)), lowBytes)),
      );
      rejectedBytes = i8x16.bitmask(
        i16x8.gt_s(rejectionThreshold, v128.xor(i16x8.mul(lowProducts, factor), signBit)),
      );
    }
    for (offset -= 16; rejectedBytes != 0; rejectedBytes &= rejectedBytes - 1)
      store<u8>(offset + ctz<i32>(rejectedBytes), nextBelow(stream, q));
  }
}
