import { nextUniform, seedStream } from "../../assembly/random.ts";
import { checkInteger } from "./checks.ts";

export { nextBelow, nextExponential, nextUniform, nextWord, shuffle } from "../../assembly/random.ts";

/** The state of one random generator. */
export type Stream = Int32Array;

export function createStream(seed: number, index = 0): Stream {
  const stream = new Int32Array(4);
  seedStream(stream, seed, index);
  return stream;
}

/** A seed for one named use, unrelated to the seed of any other path. Numbers in the path are 32-bit integers. */
export function deriveSeed(seed: number, ...path: (string | number)[]): number {
  const stream = new Int32Array(4);
  let derived = seed;
  const absorb = (word: number): void => {
    seedStream(stream, derived, word);
    derived = nextUniform(stream) * 2 ** 53;
  };
  for (const step of path) {
    if (typeof step === "number") absorb(step | 0);
    else for (let i = 0; i < step.length; i += 2) absorb((step.charCodeAt(i) << 16) | step.charCodeAt(i + 1));
  }
  return derived;
}

/** The user's seed, validated, or a random one. */
export function resolveSeed(seed?: number): number {
  return seed === undefined ? Math.floor(Math.random() * 2 ** 32) : checkInteger("seed", seed, 0);
}
