// The scalar version of random-bits.ts, on 32-bit words. Its output is identical.
import { Ints } from "../machine";

export function fillBiasedBits(
  generators: Ints,
  out: Ints,
  count: i32,
  precision: i32,
  complementMasks: Ints,
  encodings: Ints,
): void {
  for (let quarter = 0; quarter < 4; quarter++) {
    let a = generators[quarter];
    let b = generators[4 + quarter];
    let c = generators[8 + quarter];
    let counter = generators[12 + quarter];
    for (let i = 0; i < count; i++) {
      const first = (encodings[i] & 255) << 3;
      let x = complementMasks[first];
      for (let step = 1; step <= precision; step++) {
        const random = (a + b + counter) | 0;
        a = b ^ (b >>> 9);
        b = (c + (c << 3)) | 0;
        c = (((c << 21) | (c >>> 11)) + random) | 0;
        counter = (counter + 1) | 0;
        x = (x & random) ^ complementMasks[first + step];
      }
      out[4 * i + quarter] = x;
    }
    generators[quarter] = a;
    generators[4 + quarter] = b;
    generators[8 + quarter] = c;
    generators[12 + quarter] = counter;
  }
}

/** One step with these masks returns the random word unchanged. */
const IDENTITY_MASKS = Int32Array.of(-1, 0);
const ZERO_ENCODINGS = new Int32Array(4096);

export function fillRandom(generators: Ints, out: Ints, count: i32): void {
  fillBiasedBits(generators, out, count, 1, IDENTITY_MASKS, ZERO_ENCODINGS);
}
