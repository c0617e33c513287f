// The scalar version of uniform-colours.ts, a pair of colours at a time.
import { Ints } from "../machine";
import { nextBelow } from "../random";

export function makeUniformColours(stream: Ints, bytes: Ints, count: i32, q: i32): void {
  if (q === 256) return;
  const rejectionThreshold = 65536 % (q * q);
  for (let offset = 0; offset < 4 * count; offset++) {
    let colours = 0;
    for (let shift = 0; shift < 32; shift += 16) {
      const first = ((bytes[offset] >>> shift) & 65535) * q;
      const second = (first & 65535) * q;
      const pair =
        (second & 65535) < rejectionThreshold
          ? nextBelow(stream, q) | (nextBelow(stream, q) << 8)
          : (first >> 16) | ((second >> 16) << 8);
      colours |= pair << shift;
    }
    bytes[offset] = colours;
  }
}
