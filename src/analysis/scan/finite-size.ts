// Finite-size scaling of a chart: crossings between successive sizes, and the data collapse.
import { InputError } from "../../core/errors.ts";
import { formatEstimate } from "../../stats/format.ts";
import type { AveragedPoint } from "./average.ts";
import { formatNumber } from "./chart.ts";
import { findCrossing } from "./crossing.ts";
import { getNumber, type FlatRow } from "./flat-row.ts";
import { getSymbol } from "./marks.ts";
import type { Chart, ChartPoint, Crossing, PlotOptions } from "./plot-options.ts";
import { groupRows, listDistinctValues, resolveColumn } from "./plot-rows.ts";

const SIZE_COLUMNS = ["side", "rows", "columns", "n", "graph.vertices"];

/** The column of the size L: the given one, or else the first of SIZE_COLUMNS that differs between rows. */
export function resolveSizeColumn(rows: FlatRow[], name?: string): string {
  const isComplete = (column: string): boolean => rows.every((row) => getNumber(row, column)! > 0);
  const candidates = (name === undefined ? SIZE_COLUMNS : [resolveColumn(rows, name)]).filter(isComplete);
  if (candidates.length === 0)
    throw new InputError(
      `the size must be positive in every row, and ${name ?? SIZE_COLUMNS.join(", ")} is not: name its column with --size`,
    );
  return candidates.find((column) => listDistinctValues(rows, column).length > 1) ?? candidates[0];
}

/** Between each curve and that of the next size with the same other settings. `row` is any row of the curve. */
export function listCrossings(
  curves: { row: FlatRow; label: string; points: AveragedPoint[] }[],
  by: string[],
  size: string,
  onNote?: (note: string) => void,
): Crossing[] {
  const curvesByRow = new Map(curves.map((curve) => [curve.row, curve]));
  const otherSettings = by.filter((column) => column !== size && !SIZE_COLUMNS.includes(column));
  const reasons: string[] = [];
  const crossings = groupRows([...curvesByRow.keys()], otherSettings).flatMap((family) => {
    const rows = family.toSorted((a, b) => Number(a[size]) - Number(b[size]));
    return rows.slice(1).flatMap((row, i): Crossing[] => {
      const [small, large] = [curvesByRow.get(rows[i])!, curvesByRow.get(row)!];
      const crossing = findCrossing(small.points, large.points);
      if (typeof crossing !== "string")
        return [
          {
            series: [small.label, large.label],
            sizes: [Number(rows[i][size]), Number(row[size])],
            ...crossing,
          },
        ];
      reasons.push(`no crossing of ${small.label} and ${large.label}: ${crossing}`);
      return [];
    });
  });
  if (crossings.length === 0)
    throw new InputError(
      reasons.join("; ") || `a crossing requires series of at least two values of ${size}`,
    );
  for (const reason of reasons) onNote?.(reason);
  return crossings;
}

export const listCrossingMarks = (crossings: Crossing[], x: string): NonNullable<Chart["marks"]> =>
  crossings.map((crossing) => ({
    x: crossing.value,
    label: `${crossing.sizes.join(" and ")} cross at ${getSymbol(x)} = ${formatEstimate(crossing)}`,
  }));

export const isCollapsed = ({ xCentre, xPower, yPower }: PlotOptions): boolean =>
  (xCentre ?? xPower ?? yPower) !== undefined;

/** (x - xCentre) L^xPower and y L^yPower. */
export function rescalePoint<Point extends ChartPoint>(
  point: Point,
  size: number,
  options: PlotOptions,
): Point {
  const { xCentre = 0, xPower = 0, yPower = 0 } = options;
  const scale = (y?: number): number | undefined => y && y * size ** yPower;
  const x = (point.x - xCentre) * size ** xPower;
  return { ...point, x, y: scale(point.y), lower: scale(point.lower), upper: scale(point.upper) };
}

export function formatRescaledLabel(symbol: string, size: string, power = 0, centre = 0): string {
  const shifted =
    centre === 0 ? symbol : `(${symbol} ${centre < 0 ? "+" : "−"} ${formatNumber(Math.abs(centre))})`;
  return power === 0 ? shifted : `${shifted} × ${size}^${formatNumber(power)}`;
}
