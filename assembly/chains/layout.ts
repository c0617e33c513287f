// Conversions between the kernels' layout (site-major, renumbered) and the user's (chain-major).
import { Bytes, Ints } from "../machine";
import { nextBelow } from "../random";

/** Replaces each item by its rank. */
export function renumberItems(items: Ints, count: i32, rank: Ints): void {
  for (let i = 0; i < count; i++) items[i] = rank[items[i]];
}

/** Writes the colours of `count` vertices from `from` on as one row of `rowLength` bytes for each chain. */
export function exportBytes(
  colours: Bytes,
  depth: i32,
  rank: Ints,
  from: i32,
  count: i32,
  rows: Bytes,
  rowLength: i32,
): void {
  for (let i = 0; i < count; i++) {
    let offset = rank[from + i] * depth * 16;
    for (let vector = 0; vector < depth; vector++) {
      for (let byte = 0; byte < 16; byte++) rows[(byte * depth + vector) * rowLength + i] = colours[offset++];
    }
  }
}

/** Exchanges the bits of `mask`, which repeats every `maskWords` words (a power of two), between two states. */
export function exchangeMasked(first: Ints, second: Ints, wordCount: i32, mask: Ints, maskWords: i32): void {
  for (let i = 0; i < wordCount; i++) {
    const difference = (first[i] ^ second[i]) & mask[i & (maskWords - 1)];
    first[i] ^= difference;
    second[i] ^= difference;
  }
}

/** Fills `out` with `count` independent uniform choices from the first `choiceCount` items. */
export function chooseSites(stream: Ints, items: Ints, choiceCount: i32, out: Ints, count: i32): void {
  // Two loops, so that the cache misses of the second overlap.
  for (let i = 0; i < count; i++) out[i] = nextBelow(stream, choiceCount);
  for (let i = 0; i < count; i++) out[i] = items[out[i]];
}

/**
 * Copies chains within each site's `siteBytes` bytes. A move is four words: the byte and the bit offset of its source,
 * then of its destination. A chain has the bits `valueMask` at that offset. No source may be a destination.
 */
export function copyChains(
  state: Bytes,
  siteCount: i32,
  siteBytes: i32,
  moves: Ints,
  moveCount: i32,
  valueMask: i32,
): void {
  for (let site = 0; site < siteCount; site++) {
    const base = site * siteBytes;
    for (let move = 0; move < 4 * moveCount; move += 4) {
      const value = ((state[base + moves[move]] as i32) >> moves[move + 1]) & valueMask;
      const destination = base + moves[move + 2];
      const shift = moves[move + 3];
      state[destination] = (((state[destination] as i32) & ~(valueMask << shift)) | (value << shift)) as u8;
    }
  }
}
