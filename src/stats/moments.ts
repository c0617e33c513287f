import { exp, log } from "../core/elementary.ts";
import { computeFisherTail } from "./distributions.ts";

/** What never happened in M independent draws may yet have probability 3 / M, which two errors of RARE_EVENT_COUNT / M cover. */
export const RARE_EVENT_COUNT = 1.5;

export function computeMean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

/** The unbiased sample variance. */
export function computeVariance(values: ArrayLike<number>): number {
  const mean = computeMean(values);
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += (values[i] - mean) * (values[i] - mean);
  return sum / (values.length - 1);
}

/** The standard error of the mean of independent values. */
export function computeStandardError(values: ArrayLike<number>): number {
  return Math.sqrt(computeVariance(values) / values.length);
}

/** The error of a sum of two independent terms. Math.hypot may differ between engines in the last bit. */
export function addInQuadrature(a: number, b: number): number {
  return Math.sqrt(a * a + b * b);
}

/** Splits values into `count` runs of equal length. */
export function splitEvenly<T extends Float64Array | Int32Array>(values: T, count: number): T[] {
  const length = values.length / count;
  return Array.from({ length: count }, (_, run) => values.subarray(run * length, (run + 1) * length) as T);
}

/** The p-value, by one-way analysis of variance, of the hypothesis that groups of equal size share one mean. */
export function testEqualMeans(groups: readonly ArrayLike<number>[]): number {
  const size = groups[0].length;
  const between = size * computeVariance(groups.map(computeMean));
  const within = computeMean(groups.map(computeVariance));
  // Rounding alone can make equal groups differ by a few units in the last place.
  if (Math.sqrt(between) <= 1e-12 * Math.abs(computeMean(groups[0]))) return 1;
  return computeFisherTail(between / within, groups.length - 1, groups.length * (size - 1));
}

/** The two-sided p-value, by Student's test, of the hypothesis that independent values have mean 0. */
export function testZeroMean(values: ArrayLike<number>): number {
  const mean = computeMean(values);
  return mean === 0
    ? 1
    : computeFisherTail((mean * mean * values.length) / computeVariance(values), 1, values.length - 1);
}

/** The log of the mean of exp(value), without overflow. */
export function computeLogMeanExp(values: Float64Array): number {
  const max = Math.max(...values);
  return max + log(computeMean(values.map((value) => exp(value - max))));
}
