// The average of a result over the graphs, and the repeated runs, at one point of a scan.
import { computeMean, computeStandardError } from "../../stats/moments.ts";
import type { ChartPoint } from "./plot-options.ts";

export interface MeasuredPoint extends ChartPoint {
  /** The same for rows on one graph. */
  graph: string;
}

export interface AveragedPoint extends ChartPoint {
  error: number;
  graphCount: number;
}

const propagateErrors = (errors: number[]): number =>
  Math.sqrt(errors.reduce((sum, error) => sum + error * error, 0)) / errors.length;

/**
 * One point for each x, ascending. Graphs have equal weights. Over several graphs the error is the standard error of
 * their values, which includes the error of each, and is at least what those errors alone give.
 */
export function averagePoints(points: MeasuredPoint[]): AveragedPoint[] {
  const averages = Array.from(
    Map.groupBy(points, ({ x }) => x),
    ([x, repeats]): AveragedPoint => {
      const graphs = [...Map.groupBy(repeats, ({ graph }) => graph).values()];
      const values = graphs.map((runs) => computeMean(runs.map(({ y }) => y)));
      const errors = graphs.map((runs) =>
        propagateErrors(runs.map(({ y, lower = y, upper = y }) => (upper - lower) / 2)),
      );
      const y = computeMean(values);
      const error = Math.max(propagateErrors(errors), graphs.length > 1 ? computeStandardError(values) : 0);
      const bar = repeats.some(({ unchecked }) => unchecked)
        ? { unchecked: true }
        : { lower: y - error, upper: y + error };
      return { x, y, error, ...bar, graphCount: graphs.length };
    },
  );
  return averages.sort((a, b) => a.x - b.x);
}
