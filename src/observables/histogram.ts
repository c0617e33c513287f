// The distribution of the statistic.
import { readStatistic } from "../methods/draws.ts";
import type { Estimate } from "../methods/method.ts";
import type { GroupSums } from "../stats/jackknife.ts";
import { addInQuadrature } from "../stats/moments.ts";
import { boundRareEvents, type JoinedDraws, type Observable } from "./observable.ts";

export interface HistogramFields {
  /** P(statistic) for each value that occurred, ascending; or the probability of the bin that is centred on it. */
  histogram?: (Estimate & { statistic: number })[];
  /** Present if the histogram has bins. */
  histogramBinWidth?: number;
}

/** A statistic that is not an integer has at most about this many bins, and none if it takes no more values. */
const MAX_BINS = 64;
/** Sums of the same terms in another order differ by less than this fraction of the largest statistic. */
const RELATIVE_ROUNDING = 1e-10;

const roundDecimal = (value: number): number => Number(value.toPrecision(12));

/** The smallest of 1, 2 and 5 times a power of ten that is at least `width`. */
function roundUpWidth(width: number): number {
  const power = Number(`1e${width.toExponential().split("e")[1]}`);
  return roundDecimal([1, 2, 5, 10].find((digit) => digit * power >= width)! * power);
}

/** The spacing of the grid to which the statistics are rounded, and whether that merges different values. */
function chooseGrid(statistics: Float64Array): { spacing: number; hasBins: boolean } {
  if (statistics.every(Number.isInteger)) return { spacing: 1, hasBins: false };
  const min = statistics.reduce((a, b) => Math.min(a, b));
  const max = statistics.reduce((a, b) => Math.max(a, b));
  const spacing = roundUpWidth(RELATIVE_ROUNDING * Math.max(-min, max));
  const values = new Set<number>();
  // Bins would hold unequal numbers of the levels of a discrete spectrum, so one with few levels keeps them.
  const hasBins = statistics.some((statistic) => values.add(Math.round(statistic / spacing)).size > MAX_BINS);
  return { spacing: hasBins ? roundUpWidth((max - min) / MAX_BINS) : spacing, hasBins };
}

function estimateHistogram(draws: JoinedDraws): HistogramFields {
  const { jackknife } = draws;
  const statistics = new Float64Array(jackknife.rowCount).map((_, row) => readStatistic(draws, row));
  const { spacing, hasBins } = chooseGrid(statistics);
  const bins = new Map<number, GroupSums>();
  const createSums = (): GroupSums => jackknife.createSums();
  statistics.forEach((statistic, row) =>
    jackknife.addValue(bins.getOrInsertComputed(Math.round(statistic / spacing), createSums), row, 1),
  );
  const histogram = [...bins]
    .sort(([a], [b]) => a - b)
    .map(([bin, sums]) => {
      const { value, error } = jackknife.estimateMean(sums);
      return {
        statistic: roundDecimal(bin * spacing),
        value,
        error: addInQuadrature(error, boundRareEvents(draws, 1)),
      };
    });
  return { histogram, ...(hasBins && { histogramBinWidth: spacing }) };
}

export const histogramObservable: Observable = {
  errorFields: ["histogram"],
  rowWork: 40,
  estimateFields: estimateHistogram,
};
