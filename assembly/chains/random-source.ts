import { Ints } from "../machine";
import { nextWord, seedStream } from "../random";

/** Random words in bulk, from the four generators of random-bits.ts, and singly, from a scalar stream. */
export class RandomSource {
  constructor(
    public stream: Ints,
    public generators: Ints,
    /** SOURCE_VECTORS vectors of scratch for words in bulk. */
    public words: Ints,
  ) {}
}

export const SOURCE_VECTORS: i32 = 256;

/** The arrays hold 4, 20 and 4 * SOURCE_VECTORS words. */
export function createRandomSource(stream: Ints, generators: Ints, words: Ints): RandomSource {
  return new RandomSource(stream, generators, words);
}

export function seedRandomSource(source: RandomSource, seed: f64, index: i32): void {
  seedStream(source.stream, seed, index);
  // After the counters comes their increment: V8 would rebuild a vector constant in every iteration of the loop.
  for (let i = 0; i < 20; i++) source.generators[i] = i < 16 ? nextWord(source.stream) : 1;
}
