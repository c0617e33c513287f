import { deriveSeed } from "./random.ts";

function hashArray(_: string, value: unknown): unknown {
  if (!ArrayBuffer.isView(value)) return value;
  const words = new Int32Array(value.buffer, value.byteOffset, value.byteLength >> 2);
  let [a, b] = [words.length, 0];
  for (let i = 0; i < words.length; i++) {
    a = Math.imul(a ^ (a >>> 15) ^ words[i], 0x2c1b3c6d);
    b = Math.imul(b ^ (b >>> 13), 0x297a2d39) ^ a;
  }
  return [a, b];
}

/**
 * A 53-bit hash, in base 36, of JSON data and of the whole 32-bit words of typed arrays in it. It is not cryptographic.
 * Stored scans and checkpoints contain its results, so it must not change.
 */
export function hashData(data: unknown, seed = 0): string {
  return deriveSeed(seed, JSON.stringify(data, hashArray)).toString(36);
}
