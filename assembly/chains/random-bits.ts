// Four independent sfc32 generators (see ../random.ts), one in each 32-bit lane of a vector. The step is repeated in
// both functions so that the state stays in registers.
//   generators: | a0 a1 a2 a3 | b0 b1 b2 b3 | c0 c1 c2 c3 | counters |
import { Ints } from "../machine";

/**
 * Fills `count` vectors. Each starts as a mask and then takes `precision` steps x = (x & random) ^ mask. The masks of
 * vector i start at `complementMasks[8 * (encodings[i] & 255)]`.
 */
export function fillBiasedBits(
  generators: Ints,
  out: Ints,
  count: i32,
  precision: i32,
  complementMasks: Ints,
  encodings: Ints,
): void {
  const state = changetype<usize>(generators);
  let a = v128.load(state);
  let b = v128.load(state, 16);
  let c = v128.load(state, 32);
  let counter = v128.load(state, 48);
  const one = v128.load(state, 64);
  for (let i = 0; i < count; i++) {
    let mask = changetype<usize>(complementMasks) + ((encodings[i] & 255) << 5);
    let x = v128.load32_splat(mask);
    for (const last = mask + (precision << 2); mask != last; mask += 4) {
      const random = i32x4.add(i32x4.add(a, counter), b);
      a = v128.xor(b, i32x4.shr_u(b, 9));
      b = i32x4.add(c, i32x4.shl(c, 3));
      c = i32x4.add(v128.or(i32x4.shl(c, 21), i32x4.shr_u(c, 11)), random);
      counter = i32x4.add(counter, one);
      x = v128.xor(v128.and(x, random), v128.load32_splat(mask, 4));
    }
    v128.store(changetype<usize>(out) + (i << 4), x);
  }
  v128.store(state, a);
  v128.store(state, b, 16);
  v128.store(state, c, 32);
  v128.store(state, counter, 48);
}

/** Fills `count` vectors, at most 4096, with uniform bits. */
export function fillRandom(generators: Ints, out: Ints, count: i32): void {
  const state = changetype<usize>(generators);
  let a = v128.load(state);
  let b = v128.load(state, 16);
  let c = v128.load(state, 32);
  let counter = v128.load(state, 48);
  const one = v128.load(state, 64);
  for (let address = changetype<usize>(out), end = address + (count << 4); address != end; address += 16) {
    const random = i32x4.add(i32x4.add(a, counter), b);
    a = v128.xor(b, i32x4.shr_u(b, 9));
    b = i32x4.add(c, i32x4.shl(c, 3));
    c = i32x4.add(v128.or(i32x4.shl(c, 21), i32x4.shr_u(c, 11)), random);
    counter = i32x4.add(counter, one);
    v128.store(address, random);
  }
  v128.store(state, a);
  v128.store(state, b, 16);
  v128.store(state, c, 32);
  v128.store(state, counter, 48);
}
