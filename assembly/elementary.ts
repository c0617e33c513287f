// exp and log from IEEE arithmetic alone. The built-in ones differ in the last bit between WebAssembly and
// JavaScript engines, which would let a seed give different results. These are accurate to about 2 units in the last place.
import { getExponent, getPowerOfTwo, toInt } from "./machine";

// log 2 in two parts: the first has 21 trailing zero bits, so its product with an exponent is exact.
const LOG2_HIGH: f64 = 0.6931471803691238;
const LOG2_LOW: f64 = 1.9082149292705877e-10;

/** (exp(r) - 1) / r for |r| <= 0.35, by its Taylor series. */
function evaluateExpSeries(r: f64): f64 {
  const r2 = r * r;
  const r4 = r2 * r2;
  const low = 1 / 2.0 + r * (1 / 6.0) + r2 * (1 / 24.0 + r * (1 / 120.0));
  const middle = 1 / 720.0 + r * (1 / 5040.0) + r2 * (1 / 40320.0 + r * (1 / 362880.0));
  const high = 1 / 3628800.0 + r * (1 / 39916800.0) + r2 * (1 / 479001600.0 + r * (1 / 6227020800.0));
  return 1 + r * (low + r4 * (middle + r4 * high));
}

/** log((1 + s) / (1 - s)) for |s| <= 0.172, by its Taylor series. */
function evaluateLogSeries(s: f64): f64 {
  const z = s * s;
  const z2 = z * z;
  const z4 = z2 * z2;
  const low = 1 / 3.0 + z * (1 / 5.0) + z2 * (1 / 7.0 + z * (1 / 9.0));
  const middle = 1 / 11.0 + z * (1 / 13.0) + z2 * (1 / 15.0 + z * (1 / 17.0));
  return 2 * s + 2 * s * z * (low + z4 * (middle + z4 * (1 / 19.0 + z * (1 / 21.0))));
}

export function exp(x: f64): f64 {
  if (x != x) return x;
  if (x > 710) return Infinity;
  if (x < -746) return 0;
  const k = toInt(Math.floor(x * 1.4426950408889634 + 0.5));
  const r = x - LOG2_HIGH * k - LOG2_LOW * k;
  // Two factors, because 2^k alone may be out of range where the result is not.
  return (1 + r * evaluateExpSeries(r)) * getPowerOfTwo(k >> 1) * getPowerOfTwo(k - (k >> 1));
}

export function expm1(x: f64): f64 {
  return Math.abs(x) < 0.35 ? x * evaluateExpSeries(x) : exp(x) - 1;
}

export function log(x: f64): f64 {
  if (!(x > 0)) return x == 0 ? -Infinity : NaN;
  if (x == Infinity) return x;
  const shift = x < 1e-300 ? 128 : x > 1e300 ? -128 : 0;
  const normal = x * getPowerOfTwo(shift);
  const exponent = getExponent(normal * 1.4142135623730951);
  const mantissa = normal * getPowerOfTwo(-exponent);
  const k = exponent - shift;
  return LOG2_HIGH * k + (LOG2_LOW * k + evaluateLogSeries((mantissa - 1) / (mantissa + 1)));
}

export function log1p(x: f64): f64 {
  return Math.abs(x) < 0.29 ? evaluateLogSeries(x / (2 + x)) : log(1 + x);
}
