// The sfc32 generator (Doty-Humphrey, PractRand). A stream is four words: three of chaotic state and a counter.
import { log } from "./elementary";
import { Ints, imul, imulHigh, toInt, toUnsigned } from "./machine";

/** A bijection of 32-bit words in which every input bit reaches every output bit (MurmurHash3's finaliser). */
export function mixBits(word: i32): i32 {
  let x = imul(word ^ (word >>> 16), -2048144789);
  x = imul(x ^ (x >>> 13), -1028477387);
  return x ^ (x >>> 16);
}

/** Initialises `stream` from `seed` (an integer below 2^53) and `index`. Distinct pairs give distinct streams. */
export function seedStream(stream: Ints, seed: f64, index: i32): void {
  const high = Math.floor(seed / 4294967296.0);
  const a = mixBits(toInt(seed - high * 4294967296.0 - 2147483648.0));
  const b = mixBits(toInt(high) ^ a);
  stream[0] = a;
  stream[1] = b;
  stream[2] = mixBits((index + b) | 0);
  stream[3] = 1;
  for (let i = 0; i < 12; i++) nextWord(stream);
}

/** 32 uniform bits. */
export function nextWord(stream: Ints): i32 {
  const b = stream[1];
  const c = stream[2];
  const counter = stream[3];
  const word = (stream[0] + b + counter) | 0;
  stream[0] = b ^ (b >>> 9);
  stream[1] = (c + (c << 3)) | 0;
  stream[2] = (((c << 21) | (c >>> 11)) + word) | 0;
  stream[3] = (counter + 1) | 0;
  return word;
}

/** Uniform on the multiples of 2^-53 in [0, 1). */
export function nextUniform(stream: Ints): f64 {
  const high: f64 = nextWord(stream) >>> 5;
  const low: f64 = nextWord(stream) >>> 6;
  return (high * 67108864.0 + low) * (1 / 9007199254740992.0);
}

/** Exactly uniform on 0 .. bound - 1, for 0 < bound < 2^31 (Lemire's multiply and reject). */
export function nextBelow(stream: Ints, bound: i32): i32 {
  let word = nextWord(stream);
  let low = imul(word, bound);
  if (low >= 0 && low < bound) {
    const rejectionThreshold = toInt(toUnsigned(-bound) - Math.floor(toUnsigned(-bound) / bound) * bound);
    while (low >= 0 && low < rejectionThreshold) {
      word = nextWord(stream);
      low = imul(word, bound);
    }
  }
  return imulHigh(word, bound);
}

/** Exponential with mean 1. */
export function nextExponential(stream: Ints): f64 {
  return -log(1 - nextUniform(stream));
}

/** Puts `items[from]` up to `items[to - 1]` in uniformly random order. */
export function shuffle(stream: Ints, items: Ints, from: i32, to: i32): void {
  for (let i = to - 1; i > from; i--) {
    const j = from + nextBelow(stream, i - from + 1);
    const item = items[i];
    items[i] = items[j];
    items[j] = item;
  }
}
