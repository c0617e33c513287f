// Glynn's formula (2010): perm(A) = 2^(1 - n) * the sum, over signs d with d_n = 1, of prod_i d_i * prod_j sum_i d_i A_ij.
// The column sums over the first rows are tabulated, and those over the others are recomputed for each pass through the
// table. Unlike a Gray code, that accumulates no rounding error and leaves the products independent of each other.
import { countBits, Floats } from "../machine";
import { reduceModulo } from "./modular";

/** Writes the column sums over rows `from` up to `to - 1`, of which those at the set bits of `signs` are negated. */
export function sumSignedRows(
  matrix: Floats,
  size: i32,
  from: i32,
  to: i32,
  signs: i32,
  sums: Floats,
  offset: i32,
): void {
  for (let column = 0; column < size; column++) sums[offset + column] = 0;
  for (let row = from; row < to; row++) {
    const sign: f64 = (signs >> (row - from)) & 1 ? -1 : 1;
    for (let column = 0; column < size; column++) sums[offset + column] += sign * matrix[row * size + column];
  }
}

/**
 * Adds to `totals[0]` the terms whose signs after the first `tableRows` >= 2 rows are `from` up to `to - 1`, and to
 * `totals[1]` their absolute values. With `prime` > 0 the sum is modular, and a product is reduced after each `runLength`
 * factors. `table` has `sumSignedRows` of the first rows for each of their signs.
 */
export function addGlynnTerms(
  matrix: Floats,
  size: i32,
  table: Floats,
  tableRows: i32,
  from: i32,
  to: i32,
  prime: f64,
  runLength: i32,
  sums: Floats,
  totals: Floats,
): void {
  const inverse = 1 / prime;
  for (let signs = from; signs < to; signs++) {
    sumSignedRows(matrix, size, tableRows, size, signs, sums, 0);
    let total: f64 = 0;
    let absoluteTotal: f64 = 0;
    for (let entry = 0; entry < 1 << tableRows; entry += 4) {
      const offset = entry * size;
      let a: f64 = 1;
      let b: f64 = 1;
      let c: f64 = 1;
      let d: f64 = 1;
      for (let column = 0; column < size;) {
        for (const end = column + runLength < size ? column + runLength : size; column < end; column++) {
          const sum = sums[column];
          a *= sum + table[offset + column];
          b *= sum + table[offset + size + column];
          c *= sum + table[offset + 2 * size + column];
          d *= sum + table[offset + 3 * size + column];
        }
        if (prime == 0) continue;
        a = reduceModulo(a, prime, inverse);
        b = reduceModulo(b, prime, inverse);
        c = reduceModulo(c, prime, inverse);
        d = reduceModulo(d, prime, inverse);
      }
      total += (1 - 2 * ((countBits(entry) + countBits(signs)) & 1)) * (a - b - c + d);
      absoluteTotal += Math.abs(a) + Math.abs(b) + Math.abs(c) + Math.abs(d);
    }
    totals[0] = prime > 0 ? reduceModulo(totals[0] + total, prime, inverse) : totals[0] + total;
    totals[1] += absoluteTotal;
  }
}
