import { computeMean } from "../../stats/moments.ts";
import type { Ensemble } from "./ensembles.ts";
import type { TimeScale } from "./schedule.ts";

const MAX_MEASUREMENTS = 1024;
const MIN_SWEEPS = 24;
/** A small model is measured for this many times as long as its starts took to merge, within this much work. */
const MERGE_TIMES = 200;
const WORK_BUDGET = 1e7;
/** Where a step updates every site, the starts merge within a few autocorrelation times, so the run must be longer. */
const GLOBAL_MERGE_TIMES = 16;
/** The sum of correlations stops at this many autocorrelation times (Sokal's window). */
const WINDOW = 5;

/**
 * The integrated autocorrelation time of the statistic, 1/2 + the sum of its correlations over lags of 1, 2 ... steps.
 * Null if it never changed, or if the run is too short for it. The ensemble's halves merged after `mergeSteps`.
 */
export async function measureAutocorrelationTime(
  ensemble: Ensemble,
  mergeSteps: number,
  { sweep, stepWork }: TimeScale,
): Promise<number | null> {
  const steps = Math.max(
    MIN_SWEEPS * sweep,
    sweep === 1 ? GLOBAL_MERGE_TIMES * mergeSteps : mergeSteps / 2,
    Math.min(MERGE_TIMES * mergeSteps, WORK_BUDGET / stepWork),
  );
  const spacing = Math.ceil(Math.max(sweep / 4, steps / MAX_MEASUREMENTS));
  await ensemble.advance(Math.ceil(steps / 8));
  const rows: Float64Array[] = [];
  while (rows.length * spacing < steps) {
    await ensemble.advance(spacing);
    rows.push(ensemble.computeStatistics());
  }

  const mean = computeMean(rows.map(computeMean));
  const chains = rows[0].length;
  const series = new Float64Array(rows.length * chains);
  rows.forEach((row, index) =>
    row.forEach((value, chain) => (series[index * chains + chain] = value - mean)),
  );
  const computeCovariance = (lag: number): number => {
    let sum = 0;
    for (let i = lag * chains; i < series.length; i++) sum += series[i] * series[i - lag * chains];
    return sum / (rows.length - lag);
  };
  const variance = computeCovariance(0);
  for (let lag = 1, time = 1 / 2; variance > 0 && lag < 0.75 * rows.length; lag++) {
    time += computeCovariance(lag) / variance;
    if (lag >= WINDOW * time) return time * spacing;
  }
  return null;
}
