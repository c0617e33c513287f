import { SOURCE_VECTORS } from "../../../assembly/chains/random-source.ts";
import type { Arena, Ints, Kernels } from "../arena.ts";

/** The random generators of one set of chains: see assembly/chains/random-source.ts. */
export interface RandomSource {
  handle: ReturnType<Kernels["createRandomSource"]>;
  /** The scalar stream within it. */
  stream: Ints;
  generators: Ints;
}

export function createRandomSource(arena: Arena): RandomSource {
  const stream = arena.ints(4);
  const generators = arena.ints(20);
  return {
    stream,
    generators,
    handle: arena.kernels.createRandomSource(stream, generators, arena.ints(4 * SOURCE_VECTORS)),
  };
}

/** The words of several arrays, one array after another. */
export const joinWords = (arrays: Ints[]): number[] => arrays.flatMap(({ view }) => [...view]);

/** The inverse of `joinWords`. Further words are ignored. */
export function splitWords(words: readonly number[], arrays: Ints[]): void {
  let offset = 0;
  for (const { view } of arrays) view.set(words.slice(offset, (offset += view.length)));
}
