// Sums over lists of sites and of pairs of sites, for 128 configurations at once. A site has one 128-bit vector in each
// bit plane of its spin: the vector of plane p is number `p * planeLength + site`.
import { countBits, Floats, Ints } from "../machine";
import { exportBits } from "./bit-rows";

/** Transposes 128 rows of `rowVectors` vectors into a vector for each bit. `ranks` and `scratch` have 128 words, `block` 512. */
export function transposeRows(
  rows: Ints,
  rowVectors: i32,
  vectors: Ints,
  ranks: Ints,
  block: Ints,
  scratch: Ints,
): void {
  for (let column = 0; column < rowVectors; column++) {
    // Transposition is its own inverse, so the export of chains does it, on 128 by 128 bits at a time.
    for (let row = 0; row < 128; row++) ranks[row] = row * rowVectors + column;
    exportBits(rows, ranks, 0, 128, block, 4, scratch);
    for (let word = 0; word < 512; word++) vectors[512 * column + word] = block[word];
  }
}

/** For each of `sites[from]` to `sites[to - 1]`, writes a vector that marks the configurations in which it has `state`. */
export function markState(
  vectors: Ints,
  planeLength: i32,
  planeCount: i32,
  sites: Ints,
  from: i32,
  to: i32,
  state: i32,
  out: Ints,
): void {
  for (let i = from; i < to; i++) {
    let word0 = -1;
    let word1 = -1;
    let word2 = -1;
    let word3 = -1;
    for (let plane = 0; plane < planeCount; plane++) {
      const offset = 4 * (plane * planeLength + sites[i]);
      const complement = ((state >> plane) & 1) - 1;
      word0 &= vectors[offset] ^ complement;
      word1 &= vectors[offset + 1] ^ complement;
      word2 &= vectors[offset + 2] ^ complement;
      word3 &= vectors[offset + 3] ^ complement;
    }
    const target = 4 * (i - from);
    out[target] = word0;
    out[target + 1] = word1;
    out[target + 2] = word2;
    out[target + 3] = word3;
  }
}

/** Adds to `sums[site]` the weight times the number of configurations with bit 1 at the site. */
export function addSiteCounts(vectors: Ints, siteCount: i32, weight: f64, sums: Floats): void {
  for (let site = 0; site < siteCount; site++) {
    let count = 0;
    for (let word = 4 * site; word < 4 * site + 4; word++) count += countBits(vectors[word]);
    sums[site] += weight * (count as f64);
  }
}

/** Column c has the pairs `offsets[c]` to `offsets[c + 1] - 1` of `ends`. Counts its pairs of unequal spins, in all configurations. */
export function countDisagreements(
  vectors: Ints,
  planeLength: i32,
  planeCount: i32,
  ends: Ints,
  offsets: Ints,
  columnCount: i32,
  out: Floats,
): void {
  for (let column = 0; column < columnCount; column++) {
    let count: f64 = 0;
    for (let pair = offsets[column], end = offsets[column + 1]; pair < end; pair++) {
      let word0 = 0;
      let word1 = 0;
      let word2 = 0;
      let word3 = 0;
      for (let plane = 0; plane < planeCount; plane++) {
        const u = 4 * (plane * planeLength + ends[2 * pair]);
        const v = 4 * (plane * planeLength + ends[2 * pair + 1]);
        word0 |= vectors[u] ^ vectors[v];
        word1 |= vectors[u + 1] ^ vectors[v + 1];
        word2 |= vectors[u + 2] ^ vectors[v + 2];
        word3 |= vectors[u + 3] ^ vectors[v + 3];
      }
      count += (countBits(word0) + countBits(word1) + countBits(word2) + countBits(word3)) as f64;
    }
    out[column] = count;
  }
}

/** Adds to `out[c]` the factor times the sum of a[u] b[v] + a[v] b[u] over the pairs uv of column c. */
export function addPairProducts(
  a: Floats,
  b: Floats,
  ends: Ints,
  offsets: Ints,
  columnCount: i32,
  factor: f64,
  out: Floats,
): void {
  for (let column = 0; column < columnCount; column++) {
    let sum: f64 = 0;
    for (let pair = offsets[column], end = offsets[column + 1]; pair < end; pair++) {
      const u = ends[2 * pair];
      const v = ends[2 * pair + 1];
      sum += a[u] * b[v] + a[v] * b[u];
    }
    out[column] += factor * sum;
  }
}
