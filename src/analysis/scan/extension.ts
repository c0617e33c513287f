// Extending a stored scan. A row depends on its own values and not on the rest of the grid, so only its labels change.
import type { Axis, Value } from "./axes.ts";
import { formatCsvLine, type FlatRow } from "./flat-row.ts";
import { computeScanId, type Plan } from "./plan.ts";
import { describeGrid, getOptionColumn } from "./rows.ts";
import type { ScanFormat } from "./table.ts";

/**
 * For each stored row, its point in the plan. Undefined unless the rows come from a scan with the plan's settings,
 * on a grid within the plan's: the axes that the rows span must reproduce their id.
 */
export function mapStoredPoints(plan: Plan, storedRows: FlatRow[]): Map<number, number> | undefined {
  const rows = storedRows.toSorted((a, b) => Number(a.point) - Number(b.point));
  const getValue = (row: FlatRow, name: string): Value => row[getOptionColumn(name)];
  const columns = String(rows[0]["grid.vary"]).split(" ");
  if (columns.length !== plan.axes.length) return undefined;
  const axes = plan.axes
    .map(([name]): Axis => [name, [...new Set(rows.map((row) => getValue(row, name)))]])
    .sort(([a], [b]) => columns.indexOf(getOptionColumn(a)) - columns.indexOf(getOptionColumn(b)));
  const id = computeScanId({ ...plan, axes });
  if (rows.some((row) => row["grid.id"] !== id)) return undefined;
  const indices = plan.axes.map(([, values]) => new Map(values.map((value, index) => [value, index])));
  const findPoint = (row: FlatRow): number =>
    plan.axes.reduce(
      (point, [name, { length }], axis) => point * length + (indices[axis].get(getValue(row, name)) ?? NaN),
      0,
    );
  const points = new Map(rows.map((row) => [Number(row.point), findPoint(row)]));
  return points.values().some(Number.isNaN) ? undefined : points;
}

/** A stored line as a row of the plan. In both formats, `point` is the second field and `grid` is the last. */
export function relabelLine(text: string, point: number, plan: Plan, format: ScanFormat): string {
  const grid = describeGrid(plan);
  if (format === "jsonl") return JSON.stringify({ ...JSON.parse(text), point, grid });
  const [schema, , ...cells] = text.split(",");
  return [
    schema,
    point,
    ...cells.slice(0, -Object.keys(grid).length),
    formatCsvLine(grid, Object.keys(grid)),
  ].join();
}
