// The thresholds in the rows of scans, as marks on a chart.
import type { ParameterSpec } from "../../models/definition.ts";
import { findParameter } from "../../models/registry.ts";
import { computeMean } from "../../stats/moments.ts";
import { formatNumber } from "./chart.ts";
import type { Chart } from "./plot-options.ts";
import { getNumber, type FlatRow } from "./flat-row.ts";

/** The parameter that a column such as `lambdaRatio` divides by its threshold. */
export const findRatioParameter = (column: string): ParameterSpec | undefined =>
  column.endsWith("Ratio") ? findParameter(column.slice(0, -"Ratio".length)) : undefined;

export function getSymbol(column: string): string {
  const symbol = findRatioParameter(column)?.symbol;
  return symbol ? `${symbol}/${symbol}c` : (findParameter(column)?.symbol ?? column);
}

/** Thresholds within this ratio, such as those of two samples of one random graph, share a mark. */
const SAME_THRESHOLD = 1.01;
const MAX_SPREAD = 0.1;

export function listThresholdMarks(
  groups: FlatRow[][],
  seriesPerGroup: number,
  x: string,
  { logX, onNote }: { logX?: boolean; onNote?: (note: string) => void },
): Chart["marks"] {
  const xs = groups
    .flat()
    .map((row) => getNumber(row, x)!)
    .sort((a, b) => a - b);
  const [low, high] = [xs[0], xs.at(-1)!];
  const marks: NonNullable<Chart["marks"]> = [];
  if (findRatioParameter(x)) marks.push({ x: 1, label: "threshold" });
  groups.forEach((rows, i) => {
    const thresholdRows = rows.filter((row) => getNumber(row, `threshold.${x}`));
    if (thresholdRows.length === 0) return;
    const values = thresholdRows.map((row) => getNumber(row, `threshold.${x}`)!);
    const meanThreshold = computeMean(values);
    if (values.some((value) => Math.abs(value / meanThreshold - 1) > MAX_SPREAD))
      return onNote?.("a series whose rows have different thresholds gets no mark");
    const existingMark = marks.find(
      (mark) => Math.max(mark.x / meanThreshold, meanThreshold / mark.x) < SAME_THRESHOLD,
    );
    if (existingMark) existingMark.series = undefined;
    else {
      const label = `threshold ${getSymbol(x)} = ${formatNumber(meanThreshold, 4)}, ${thresholdRows[0]["threshold.of"]}`;
      marks.push({ x: meanThreshold, label, series: groups.length > 1 ? i * seriesPerGroup : undefined });
    }
  });
  // The axis extends to a threshold only if the data still spans at least half of it.
  const visibleRange = logX ? [low / (high / low), high * (high / low)] : [2 * low - high, 2 * high - low];
  return marks.filter(
    (mark) =>
      (mark.x >= visibleRange[0] && mark.x <= visibleRange[1]) ||
      void onNote?.(`not drawn, as it is far outside the range of the data: ${mark.label}`),
  );
}
