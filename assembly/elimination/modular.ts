// Arithmetic modulo a prime below 2^23, in doubles. A residue is at most about 2^22 in size and of either sign, so a
// sum of MAX_RUN_LENGTH products of two is exact.
import { Floats, toInt } from "../machine";

export const MAX_RUN_LENGTH: i32 = 256;

/** Adding and then subtracting this rounds a double below 2^51 to the nearest integer. */
export const ROUNDING_CONSTANT: f64 = 6755399441055744.0;

export function reduceModulo(x: f64, prime: f64, inverse: f64): f64 {
  return x - (x * inverse + ROUNDING_CONSTANT - ROUNDING_CONSTANT) * prime;
}

/** Replaces a polynomial's values at 0, 1 ... count - 1 by its coefficients, by Newton's differences. O(count^2). */
export function interpolateResidues(values: Floats, count: i32, prime: f64, reciprocals: Floats): void {
  const inverse = 1 / prime;
  reciprocals[1] = 1;
  for (let k = 1; k < count; k++) {
    // prime = quotient * k + remainder, so 1/k = -quotient / remainder.
    const quotient = Math.floor(prime / k);
    if (k > 1)
      reciprocals[k] = reduceModulo(-quotient * reciprocals[toInt(prime - quotient * k)], prime, inverse);
    for (let i = count - 1; i >= k; i--)
      values[i] = reduceModulo((values[i] - values[i - 1]) * reciprocals[k], prime, inverse);
  }
  for (let k = count - 2; k > 0; k--)
    for (let i = k; i < count - 1; i++)
      values[i] = reduceModulo(values[i] - values[i + 1] * k, prime, inverse);
}
