import { isRecord } from "../../core/schema.ts";
import { formatCsvCell } from "../../formats/results/escape.ts";

/** A row with no nesting. Values that are undefined, null or not finite are omitted, and a list of objects is JSON text. */
export type FlatRow = Record<string, number | string>;

export const getNumber = (row: FlatRow, column: string): number | undefined => {
  const value = row[column] === undefined || row[column] === "" ? NaN : Number(row[column]);
  return Number.isFinite(value) ? value : undefined;
};

export function flattenRow(row: object, prefix = "", flat: FlatRow = Object.create(null)): FlatRow {
  for (const [name, value] of Object.entries(row)) {
    if (value === undefined || value === null || (typeof value === "number" && !Number.isFinite(value)))
      continue;
    if (Array.isArray(value))
      flat[prefix + name] = value.some(isRecord) ? JSON.stringify(value) : value.join(" ");
    else if (typeof value === "object") flattenRow(value, `${prefix}${name}.`, flat);
    else flat[prefix + name] = typeof value === "number" ? value : String(value);
  }
  return flat;
}

/** One line with no line break, even in a cell, so that a complete row can be recognised by its final line break. */
export function formatCsvLine(row: object, columns: string[]): string {
  const flat = flattenRow(row);
  const formatCell = (value: string | number = ""): string =>
    typeof value === "number" || value === "" ? String(value) : formatCsvCell(value.replace(/\p{Cc}/gu, " "));
  return columns.map((column) => formatCell(flat[column])).join();
}
