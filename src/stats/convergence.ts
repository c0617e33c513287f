// Rank-normalised split R-hat and bulk effective sample size, from Vehtari, Gelman, Simpson, Carpenter and Bürkner,
// "Rank-normalization, folding, and localization: an improved R-hat for assessing convergence of MCMC" (2021).
import { InputError } from "../core/errors.ts";
import { computeNormalQuantile } from "./distributions.ts";
import { computeMean, splitEvenly, computeVariance } from "./moments.ts";

/** Draws of one quantity: a row of equal length for each chain. */
export type Draws = readonly ArrayLike<number>[];

/** Each chain's first and last halves, one after another. The middle draw of an odd number is dropped. */
function splitChains(chains: Draws): Float64Array {
  const length = chains[0]?.length ?? 0;
  if (length < 4 || chains.some((chain) => chain.length !== length)) {
    throw new InputError("diagnostics need chains of equal length, with at least 4 draws each");
  }
  const half = length >> 1;
  const draws = new Float64Array(2 * half * chains.length);
  chains.forEach((chain, c) => {
    for (let i = 0; i < half; i++) {
      draws[2 * c * half + i] = chain[i];
      draws[(2 * c + 1) * half + i] = chain[length - half + i];
    }
  });
  return draws;
}

/** The distinct values in order, each with how often it occurs. */
function computeHistogram(draws: Float64Array): [value: number, count: number][] {
  const counts = new Map<number, number>();
  for (const draw of draws) counts.set(draw, (counts.get(draw) ?? 0) + 1);
  return [...counts].sort((a, b) => a[0] - b[0]);
}

/** Replaces each draw by the normal score of its rank; ties share their mean rank. */
function computeNormalScores(draws: Float64Array): Float64Array {
  const scores = new Map<number, number>();
  let below = 0;
  for (const [value, count] of computeHistogram(draws)) {
    scores.set(value, computeNormalQuantile((below + (count + 1) / 2 - 3 / 8) / (draws.length + 1 / 4)));
    below += count;
  }
  return draws.map((draw) => scores.get(draw)!);
}

function computeMedian(draws: Float64Array): number {
  let below = 0;
  let lower: number | undefined;
  for (const [value, count] of computeHistogram(draws)) {
    below += count;
    if (2 * below >= draws.length) lower ??= value;
    if (2 * below > draws.length) return (lower! + value) / 2;
  }
  return NaN;
}

const isConstant = (draws: Float64Array): boolean => draws.every((draw) => draw === draws[0]);

/** The mean variance within a chain, and the estimate of the whole variance that the differences between chains add to. */
function computeVariances(chains: Float64Array[]): { within: number; total: number } {
  const within = computeMean(chains.map(computeVariance));
  return { within, total: within * (1 - 1 / chains[0].length) + computeVariance(chains.map(computeMean)) };
}

/** The greater of the bulk and tail R-hat, or null where the quantity never changed. */
export function rHat(chains: Draws): number | null {
  const draws = splitChains(chains);
  if (isConstant(draws)) return null;
  const centre = computeMedian(draws);
  const versions = [draws, draws.map((draw) => Math.abs(draw - centre))].filter(
    (version) => !isConstant(version),
  );
  return Math.max(
    ...versions.map((version) => {
      const { within, total } = computeVariances(
        splitEvenly(computeNormalScores(version), 2 * chains.length),
      );
      return Math.sqrt(total / within);
    }),
  );
}

/** The bulk effective sample size, or null where the quantity never changed. */
export function effectiveSampleSize(chains: Draws): number | null {
  const draws = splitChains(chains);
  if (isConstant(draws)) return null;
  const halves = splitEvenly(computeNormalScores(draws), 2 * chains.length);
  const { within, total } = computeVariances(halves);
  const { length } = halves[0];
  for (const half of halves) {
    const mean = computeMean(half);
    for (let i = 0; i < length; i++) half[i] -= mean;
  }
  const correlation = (lag: number): number => {
    let sum = 0;
    for (const half of halves) for (let i = lag; i < length; i++) sum += half[i] * half[i - lag];
    return 1 - (within - sum / draws.length) / total;
  };

  // Geyer's initial monotone sequence: pairs of lags count for as long as they are positive, and may not grow.
  let time = -1;
  let even = 1;
  let pair = 1 + correlation(1);
  for (let lag = 2, ceiling = pair; lag < length - 2 && pair > 0; lag += 2) {
    time += 2 * (ceiling = Math.min(ceiling, pair));
    even = correlation(lag);
    pair = even + correlation(lag + 1);
  }
  if (even > 0 || pair >= 0) time += even;
  return draws.length / Math.max(time, 1 / Math.log10(draws.length));
}
