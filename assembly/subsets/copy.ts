import { Ints } from "../machine";

/**
 * Writes `copyCount` copies of the first `count` words of `source`, from `target[offset]`, `stride` >= `count` words
 * apart. Each copy may read and write up to three extra words, but never corrupts another copy.
 */
export function repeatWords(
  target: Ints,
  offset: i32,
  source: Ints,
  count: i32,
  stride: i32,
  copyCount: i32,
): void {
  const from = changetype<usize>(source);
  const step = (stride as usize) << 2;
  let to = changetype<usize>(target) + ((offset as usize) << 2);
  if (count > 4 && count <= 8) {
    const low = v128.load(from);
    const high = v128.load(from, 16);
    for (; copyCount > 0; copyCount--, to += step) {
      v128.store(to, low);
      v128.store(to, high, 16);
    }
  } else if (count <= 4) {
    const low = v128.load(from);
    for (; copyCount > 0; copyCount--, to += step) v128.store(to, low);
  } else {
    for (; copyCount > 0; copyCount--, to += step)
      for (let byte: usize = 0; byte < (count as usize) << 2; byte += 16)
        v128.store(to + byte, v128.load(from + byte));
  }
}
