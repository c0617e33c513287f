import jStat from "jstat";
import { expect } from "vitest";

/** A correct sampler fails a test at this level once in a million seeds. */
export const SIGNIFICANCE = 1e-6;

export function countKeys(keys) {
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** The p-value of Pearson's test of counts against a distribution, both Maps with the same keys. Rare outcomes are pooled. */
export function computeGoodnessOfFit(counts, distribution) {
  let total = 0;
  for (const [key, count] of counts) {
    if (!(distribution.get(key) > 0)) return 0;
    total += count;
  }
  const cells = [];
  for (const [key, probability] of [...distribution].sort((a, b) => a[1] - b[1])) {
    if (!(cells.at(-1)?.expected < 20)) cells.push({ expected: 0, observed: 0 });
    cells.at(-1).expected += total * probability;
    cells.at(-1).observed += counts.get(key) ?? 0;
  }
  const statistic = jStat.sum(cells.map(({ expected, observed }) => (observed - expected) ** 2 / expected));
  return cells.length < 2 ? 1 : 1 - jStat.chisquare.cdf(statistic, cells.length - 1);
}

/**
 * An estimate lies within 5 standard errors of `expected` (an exact one, within rounding), and its error is at most
 * `maxError`. Without that bound, any value would pass with a large enough error.
 */
export function expectWithin({ value, error }, expected, maxError) {
  expect(error, "standard error").toBeLessThanOrEqual(maxError);
  const rounding = 1e-10 * Math.max(1, Math.abs(expected));
  expect(Math.abs(value - expected), `distance of ${value} from ${expected}`).toBeLessThanOrEqual(
    5 * error + rounding,
  );
}

/** The relative error in a sampler's parameter that `expectUnbiased` detects. */
const RELATIVE_BIAS = 0.01;
/** A correct sampler exceeds this z-score once in 16,000 seeds. */
const CRITICAL_Z = 4;
/** The biased sampler's expected z-score. It is detected with probability Phi(7 - 4) = 99.87%. */
const BIASED_Z = 7;

/**
 * A z-test on the mean of a sufficient statistic with the exact `mean` and `variance`, and a control of the same size
 * that must fail it. `drawMean(sampleCount, scale)` averages the statistic over independent samples, with the
 * parameter multiplied by `scale`. The mean moves by `variance * logSlope` per unit of log(scale): `logSlope` is 1
 * for a fugacity, and beta for an inverse temperature.
 */
export async function expectUnbiased(drawMean, { mean, variance, logSlope = 1 }) {
  const sampleCount = Math.ceil((BIASED_Z / (RELATIVE_BIAS * logSlope)) ** 2 / variance);
  const computeZScore = async (scale) =>
    Math.abs((await drawMean(sampleCount, scale)) - mean) / Math.sqrt(variance / sampleCount);
  expect(await computeZScore(1), "z-score").toBeLessThan(CRITICAL_Z);
  // Downwards for beta, since the variance falls quickly as beta grows in an ordered phase.
  const scale = logSlope === 1 ? 1 + RELATIVE_BIAS : 1 - RELATIVE_BIAS;
  expect(await computeZScore(scale), "z-score of the biased control").toBeGreaterThan(CRITICAL_Z);
}

/**
 * The z-scores (value - expected) / error of independent runs of one case have a mean square near 1, by a chi-squared
 * test at the level 1e-4. With 32 runs it rejects halved errors 98 times in 100. Errors may be conservative by a
 * factor of up to `maxInflation`.
 */
export function expectCalibrated(zScores, maxInflation = 1.25) {
  const computeQuantile = (probability) => jStat.chisquare.inv(probability, zScores.length) / zScores.length;
  const meanSquare = jStat.mean(zScores.map((z) => z * z));
  expect(meanSquare, "mean squared z-score").toBeLessThan(computeQuantile(1 - 1e-4));
  expect(meanSquare, "mean squared z-score").toBeGreaterThan(computeQuantile(1e-4) / maxInflation ** 2);
}

/** The z-score that a 95% interval implies for `expected`. */
export const computeIntervalZScore = ({ value, lower, upper }, expected) =>
  (value - expected) / ((upper - lower) / 2 / 1.96);
