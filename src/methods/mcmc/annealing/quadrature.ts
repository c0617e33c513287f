// The nine-point Clenshaw-Curtis rule for noisy values. It has both ends among its points, so no step can hide between
// two panels, and its error shows in the last coefficients of the Chebyshev series through the values.
const ORDER = 8;

/** cos(k pi / 8) from square roots, which every engine rounds alike. */
const QUARTER = [1, Math.sqrt(2 + Math.SQRT2) / 2, Math.SQRT1_2, Math.sqrt(2 - Math.SQRT2) / 2];
const HALF = [...QUARTER, 0, ...QUARTER.toReversed().map((cosine) => -cosine)];
const cosine = (k: number): number => HALF[Math.min(k % 16, 16 - (k % 16))];
const halvedAtEnds = (k: number): number => (k % ORDER === 0 ? 0.5 : 1);

/** The points in a panel from 0 to 1. */
export const POINTS = HALF.map((value) => (1 - value) / 2);

/** Row j turns the values into coefficient j of the series. */
const SERIES = POINTS.map((_, j) =>
  POINTS.map((_, k) => (2 / ORDER) * halvedAtEnds(j) * halvedAtEnds(k) * cosine(j * k)),
);

export const WEIGHTS = POINTS.map((_, k) =>
  SERIES.reduce((sum, row, j) => (j % 2 === 0 ? sum + row[k] / (1 - j * j) : sum), 0),
);

/** A coefficient counts by as much as it exceeds this many standard errors. */
const NOISE_DEVIATIONS = 2.5;

/**
 * The rule's error on a panel of length 1, beyond what noise explains. For a step it is at most twice the last two
 * coefficients; the faster the series falls, the further below them it is.
 */
export function estimateQuadratureError(values: number[], variances: number[]): number {
  const getMagnitude = (j: number): number => {
    const coefficient = SERIES[j].reduce((sum, factor, k) => sum + factor * values[k], 0);
    const variance = SERIES[j].reduce((sum, factor, k) => sum + factor * factor * variances[k], 0);
    return Math.max(0, Math.abs(coefficient) - NOISE_DEVIATIONS * Math.sqrt(variance));
  };
  const [lower, middle, last] = [3, 5, 7].map((j) => getMagnitude(j) + getMagnitude(j + 1));
  // Aliasing can cancel the last two coefficients, so they count at least as much as the decay before them predicts.
  const tail = Math.max(last, middle < lower ? (middle * middle) / lower : middle);
  return tail === 0 ? 0 : 2 * tail * Math.min(1, (6 * tail) / (lower + middle));
}
