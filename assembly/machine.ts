// The few primitives that differ between WebAssembly and JavaScript: see machine.portable.ts for the other side.
// An array here is a bare pointer into memory that the host laid out. It has no length and no bounds check.

export type Bytes = StaticArray<u8>;
export type Ints = StaticArray<i32>;
export type Floats = StaticArray<f64>;

/** The low 32 bits of a * b. In JavaScript, `*` would round them away. */
export function imul(a: i32, b: i32): i32 {
  return a * b;
}

/** The high 32 bits of the product of two unsigned words. */
export function imulHigh(a: i32, b: i32): i32 {
  // By way of the signed product: asc 0.28 at -O3 turns the unsigned widening of a loaded i32 into a signed load.
  return ((((a as i64) * (b as i64)) >> 32) as i32) + ((a >> 31) & b) + ((b >> 31) & a);
}

/** Truncates toward zero; `x` must fit in 32 signed bits. */
export function toInt(x: f64): i32 {
  return x as i32;
}

export function toUnsigned(word: i32): f64 {
  return word as u32 as f64;
}

export function countBits(word: i32): i32 {
  return popcnt<i32>(word);
}

/** The position of the lowest set bit of a non-zero word. */
export function findLowestBit(word: i32): i32 {
  return ctz<i32>(word);
}

/** The unbiased binary exponent of a positive normal number. */
export function getExponent(x: f64): i32 {
  return ((reinterpret<i64>(x) >> 52) as i32) - 1023;
}

/** 2^exponent, for exponents from -1022 to 1023. */
export function getPowerOfTwo(exponent: i32): f64 {
  return reinterpret<f64>(((exponent + 1023) as i64) << 52);
}

/** `array[index + offset]` for a small constant offset, which then costs no instruction. */
export function loadWord(array: Ints, index: i32, offset: i32): i32 {
  return load<i32>(changetype<usize>(array) + (index << 2) + (offset << 2));
}

/** Copies `count` words from `source[from]` on to the start of `target`. */
export function copyWords(target: Ints, source: Ints, from: i32, count: i32): void {
  memory.copy(changetype<usize>(target), changetype<usize>(source) + (from << 2), count << 2);
}
