// The autocorrelation function of one observable at logarithmically spaced lags (a multiple-tau correlator), and the
// times that follow from it. Memory is logarithmic in the run length, and errors are jackknifed over blocks.
import { log } from "../../core/elementary.ts";
import type { Estimate } from "../../methods/method.ts";
import { Jackknife } from "../../stats/jackknife.ts";
import { addInQuadrature } from "../../stats/moments.ts";

/** Level l keeps this many of every 2^l-th measurement, and from level 1 on covers the upper half of their lags. */
const LEVEL_LENGTH = 16;
const HALF_LEVEL = LEVEL_LENGTH / 2;

/** The lag, in measurements, of an entry of the variogram. */
const getLag = (index: number): number =>
  index < LEVEL_LENGTH ? index : (HALF_LEVEL + (index % HALF_LEVEL)) << (Math.floor(index / HALF_LEVEL) - 1);

export class Correlator {
  private readonly levels: Float64Array[][] = [];
  private readonly squaredDifferences: number[] = [0];
  private readonly pairCounts: number[] = [1];
  private measurementCount = 0;
  private valueCount = 0;
  private sum = 0;
  private squareSum = 0;

  /** Adds the observable's value in each chain. It keeps the array. */
  addMeasurement(values: Float64Array): void {
    for (const value of values) {
      this.sum += value;
      this.squareSum += value * value;
    }
    this.valueCount += values.length;
    this.measurementCount++;
    for (let level = 0; this.measurementCount % 2 ** level === 0; level++) {
      const history = (this.levels[level] ??= []);
      if (history.unshift(values) > LEVEL_LENGTH) history.pop();
      for (let lag = level === 0 ? 1 : HALF_LEVEL; lag < history.length; lag++) {
        const [index, earlier] = [HALF_LEVEL * level + lag, history[lag]];
        let sum = 0;
        for (let chain = 0; chain < values.length; chain++)
          sum += (values[chain] - earlier[chain]) * (values[chain] - earlier[chain]);
        this.squaredDifferences[index] = (this.squaredDifferences[index] ?? 0) + sum;
        this.pairCounts[index] = (this.pairCounts[index] ?? 0) + values.length;
      }
    }
  }

  /** E[f], E[f^2], and then the variogram E[(f(t + lag) - f(t))^2] / 2 at each lag from 0. */
  computeMoments(): Float64Array {
    const variogram = this.squaredDifferences.map((sum, index) => sum / this.pairCounts[index] / 2);
    return Float64Array.of(this.sum / this.valueCount, this.squareSum / this.valueCount, ...variogram);
  }
}

/** Times are in measurements. The variance is about the mean of all chains, so chains that are stuck apart stay correlated. */
export type CorrelationTimes =
  | { status: "resolved"; integrated: Estimate; exponential?: Estimate }
  | { status: "rare" }
  | { status: "slow"; lag: number; correlation: number };

/** The sum runs to this multiple of the first lag at which the correlation is within two errors of 0. */
const WINDOW_FACTOR = 1.5;
/** The run must be this many windows long. */
const MIN_WINDOWS = 4;
const MAX_CORRELATION_ERROR = 0.05;
/** The decay rate is read up to the last lag at which the correlation exceeds this many errors. */
const MIN_SIGNAL_TO_NOISE = 15;

const computeCorrelation = (moments: number[], index: number): number =>
  1 - moments[2 + index] / (moments[1] - moments[0] * moments[0]);

/** A function of the moments, pooled over the blocks. */
function computeJackknife(blocks: Float64Array[], compute: (moments: number[]) => number): Estimate {
  const columns = Array.from(blocks[0], (_, index) => Float64Array.from(blocks, (block) => block[index]));
  return new Jackknife(blocks.length, blocks.length).estimateFunction(columns, compute);
}

/** `blocks` holds the moments of independent runs of `measurementCount` measurements each. With `skipsSteps`, they are over a step apart. */
export function computeCorrelationTimes(
  blocks: Float64Array[],
  measurementCount: number,
  skipsSteps: boolean,
): CorrelationTimes {
  if (blocks.some(([mean, meanSquare]) => meanSquare <= mean * mean)) return { status: "rare" };
  const correlations: Estimate[] = [];
  for (let index = 0; getLag(index) <= measurementCount / MIN_WINDOWS; index++)
    correlations.push(computeJackknife(blocks, (moments) => computeCorrelation(moments, index)));
  const decayed = correlations.findIndex(({ value, error }) => value < 2 * error);
  if (correlations[decayed]?.error > MAX_CORRELATION_ERROR) return { status: "rare" };
  const findLagIndex = (lag: number): number => correlations.findIndex((_, index) => getLag(index) >= lag);
  const window = decayed < 0 ? -1 : findLagIndex(WINDOW_FACTOR * getLag(decayed));
  if (window < 0)
    return { status: "slow", lag: getLag(correlations.length - 1), correlation: correlations.at(-1)!.value };

  // The trapezoidal rule, which at unit spacing is 1/2 + the sum of the correlations.
  const integrated = computeJackknife(blocks, (moments) => {
    let sum = 0;
    for (let index = 1; index <= window; index++)
      sum +=
        (getLag(index) - getLag(index - 1)) *
        (computeCorrelation(moments, index - 1) + computeCorrelation(moments, index));
    return sum / 2;
  });
  // The rule's error on the first interval: about its bias for an exponential, and the whole area if the decay is faster than one lag.
  if (skipsSteps) integrated.error = addInQuadrature(integrated.error, (1 - correlations[1].value) ** 2 / 2);
  const last = correlations.findIndex(({ value, error }) => value < MIN_SIGNAL_TO_NOISE * error) - 1;
  if (last < 1) return { status: "resolved", integrated };
  const first = findLagIndex(Math.floor(getLag(last) / 2));
  const exponential = computeJackknife(
    blocks,
    (moments) =>
      (getLag(last) - getLag(first)) /
      log(computeCorrelation(moments, first) / computeCorrelation(moments, last)),
  );
  return {
    status: "resolved",
    integrated,
    exponential: exponential.value > exponential.error ? exponential : undefined,
  };
}
