// The JavaScript side of machine.ts, where each primitive is documented.

declare global {
  type bool = boolean;
  type u8 = number;
  type i32 = number;
  type f64 = number;
}

export type Bytes = Uint8Array;
export type Ints = Int32Array;
export type Floats = Float64Array;

const scratch = new DataView(new ArrayBuffer(8));

export const imul: (a: i32, b: i32) => i32 = Math.imul;

export function imulHigh(a: i32, b: i32): i32 {
  // The rounded product less its exact low word is within 2^12 of a multiple of 2^32.
  return (((a >>> 0) * (b >>> 0) - (Math.imul(a, b) >>> 0)) / 4294967296 + 0.5) | 0;
}

export function toInt(x: f64): i32 {
  return x | 0;
}

export function toUnsigned(word: i32): f64 {
  return word >>> 0;
}

export function countBits(word: i32): i32 {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function findLowestBit(word: i32): i32 {
  return 31 - Math.clz32(word & -word);
}

export function getExponent(x: f64): i32 {
  scratch.setFloat64(0, x);
  return (scratch.getInt32(0) >> 20) - 1023;
}

export function getPowerOfTwo(exponent: i32): f64 {
  scratch.setInt32(0, (exponent + 1023) << 20);
  scratch.setInt32(4, 0);
  return scratch.getFloat64(0);
}

export function loadWord(array: Ints, index: i32, offset: i32): i32 {
  return array[index + offset];
}

export function copyWords(target: Ints, source: Ints, from: i32, count: i32): void {
  target.set(source.subarray(from, from + count));
}
