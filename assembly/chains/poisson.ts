import { exp, log } from "../elementary";
import { Ints, toInt } from "../machine";
import { nextUniform } from "../random";

/** log k!, directly for small k and by Stirling's series, which is then accurate to rounding, for the rest. */
function computeLogFactorial(k: f64): f64 {
  if (k < 20) {
    let product: f64 = 1;
    for (let factor: f64 = 2; factor <= k; factor++) product *= factor;
    return log(product);
  }
  const z = 1 / (k * k);
  const series = (1 / 12.0 - z * (1 / 360.0 - z * (1 / 1260.0 - z * (1 / 1680.0)))) / k;
  return (k + 0.5) * log(k) - k + 0.9189385332046728 + series;
}

/** A Poisson variate: by inversion for a small mean, else by Hörmann's transformed rejection (PTRS, 1993). */
export function nextPoisson(stream: Ints, mean: f64): i32 {
  if (mean < 10) {
    let remainder = nextUniform(stream);
    let mass = exp(-mean);
    let k = 0;
    while (remainder >= mass && mass > 0) {
      remainder -= mass;
      mass *= mean / ++k;
    }
    return k;
  }
  const b = 0.931 + 2.53 * Math.sqrt(mean);
  const a = 0.02483 * b - 0.059;
  while (true) {
    const u = nextUniform(stream) - 0.5;
    const v = nextUniform(stream);
    const us = 0.5 - Math.abs(u);
    const k = Math.floor(((2 * a) / us + b) * u + mean + 0.43);
    if (us >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return toInt(k);
    if (k < 0 || (us < 0.013 && v > us)) continue;
    const scaledV = (v * (1.1239 + 1.1328 / (b - 3.4))) / (a / (us * us) + b);
    if (log(scaledV) <= k * log(mean) - mean - computeLogFactorial(k)) return toInt(k);
  }
}
