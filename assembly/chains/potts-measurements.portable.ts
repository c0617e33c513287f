// The scalar version of potts-measurements.ts.
import { Bytes, Ints } from "../machine";

export function countColour(
  colours: Bytes,
  stride: i32,
  from: i32,
  to: i32,
  colour: i32,
  counts: Bytes,
): void {
  for (let lane = 0; lane < stride; lane++) {
    let count = 0;
    for (let v = from; v < to; v++) count += ((colours[v * stride + lane] ^ colour) - 1) >>> 31;
    counts[lane] = count;
  }
}

export function markAgreement(ends: Ints, edgeCount: i32, colours: Bytes, depth: i32, out: Ints): void {
  const stride = depth << 4;
  for (let e = 0; e < edgeCount; e++) {
    const u = ends[2 * e] * stride;
    const v = ends[2 * e + 1] * stride;
    for (let word = 0; word < 4; word++) {
      let bits = 0;
      for (let vector = 0; vector < depth; vector++) {
        for (let byte = 0, lane = 16 * vector + 4 * word; byte < 4; byte++, lane++) {
          bits |= (((colours[u + lane] ^ colours[v + lane]) - 1) >>> 31) << (8 * byte + vector);
        }
      }
      out[4 * e + word] = bits;
    }
  }
}
