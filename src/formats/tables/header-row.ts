// Whether a row of an edge list is a header.
import { encode, failAt, quote, SPACE } from "../text/bytes.ts";
import { isNumber } from "../text/decimals.ts";
import {
  findEndColumns,
  findHeadingStem,
  isIndexHeading,
  NAME_HEADING,
  normaliseHeading,
  type ColumnPair,
} from "../text/header.ts";
import { countRows, Rows, type Row, type Table } from "../text/rows.ts";
import { getColumn, hasDictionary, isInteger } from "./columns.ts";

/** What a first line `n`, `n m` or `n n m` declares. */
export interface SizeLine {
  vertexCount: number;
  edgeCount?: number;
  line: number;
}

export function parseSizeLine({ cells, line }: Row): SizeLine | undefined {
  // NetworKit writes `p n m u u 0`.
  const isNetworKit = /^p \d+ \d+ [ud] [uw] [01]$/.test(cells.join(" "));
  const numbers = isNetworKit || (cells.length === 3 && cells[0] === cells[1]) ? cells.slice(1, 3) : cells;
  if (numbers.length > 2 || !numbers.every(isInteger) || numbers.join() === "0,1") return undefined;
  const [vertexCount, edgeCount] = numbers.map(Number);
  return { vertexCount, edgeCount, line };
}

/** A name without its number or last letter. */
const getStem = (name = ""): string =>
  isNumber(name) ? name : normaliseHeading(name).replace(/(\d+|.)$/, "");

/**
 * The ends by their headings: a standard pair in any columns, or a pair such as `atom1,atom2` in the first two after
 * any index. Numbered headings that resemble the names below, as `node1,node2` above `node2,node3` do, are an edge.
 */
export function findHeadedEnds(cells: string[], body: Row[]): ColumnPair | undefined {
  const standard = findEndColumns(cells);
  if (standard && !/[12abuvij]$/.test(normaliseHeading(cells[standard[0]]))) return standard;
  const isPair = (i: number): boolean => findHeadingStem(cells[i], cells[i + 1]) !== undefined;
  const first = isPair(0) ? 0 : isIndexHeading(cells[0]) && isPair(1) ? 1 : -1;
  if (!standard && (first < 0 || body.length === 0 || cells.some(isNumber) || hasDictionary(body[0])))
    return undefined;
  const ends = standard ?? [first, first + 1];
  const stems = ends.map((i) => getStem(cells[i]));
  const rows = body.map((row) => row.cells).filter((row) => row.join() !== cells.join());
  const isSimilar = rows.some((row) => ends.some((i) => stems.includes(getStem(row[i]))));
  return isSimilar || findHeadingStem(rows[0]?.[ends[0]], rows[0]?.[ends[1]]) ? undefined : ends;
}

/** How many of `names`, up to `max`, occur in the columns `ends` below `line`. */
function countRecurring(table: Table, names: string[], ends: ColumnPair, line: number, max: number): number {
  const missing = names.map(encode);
  for (const rows = new Rows(table); names.length - missing.length < max && rows.nextFrom(line + 1);)
    for (let i = missing.length - 1; i >= 0; i--)
      if (rows.hasBytes(ends[0], missing[i]) || rows.hasBytes(ends[1], missing[i])) missing.splice(i, 1);
  return names.length - missing.length;
}

function failAmbiguous({ cells, line }: Row, alternative = "a header"): never {
  failAt(line, `${quote(cells.join(" "))} may be ${alternative} or an edge: pass --header or --no-header`);
}

/** Whether the first row is `n m`, given the `ids` in the `body` below it. Throws if it may also be an edge. */
function isSizeRow(table: Table, first: Row, body: Row[], ids: string[]): boolean {
  const { vertexCount = 0, edgeCount = 0 } = parseSizeLine(first) ?? {};
  if (first.cells[0] === "p") return vertexCount > 0;
  if (body.length > 2 * edgeCount) return false;
  const isNamed = !ids.some(isNumber);
  const limit = vertexCount + (ids.includes("0") ? 0 : 1);
  if (!isNamed && !ids.every((id) => isInteger(id) && Number(id) < limit)) return false;
  const rowCount = countRows(table, first.line + 1);
  // Gset has `n m` above rows `u v weight`, where an edge would have a weight too.
  if (rowCount <= edgeCount && body.every(({ cells }) => cells.length > first.cells.length))
    return rowCount === edgeCount || failAmbiguous(first, "the size of a truncated graph,");
  const isListedTwice = rowCount === 2 * edgeCount && rowCount > 4;
  return (rowCount === edgeCount || isListedTwice) && failAmbiguous(first, "the vertex and edge counts,");
}

/** Whether a first row without known headings is a header. Throws if it may be either. */
export function isHeaderRow(table: Table, [first, ...body]: Row[], ends: ColumnPair): boolean {
  const { cells, line } = first;
  if (body.length === 0) return table.isSpreadsheet && !cells.some(isNumber) && failAmbiguous(first);
  if (cells.length === 1 && body.some((row) => row.cells.length > 1))
    failAt(
      line,
      `an edge needs two vertices: if ${quote(cells[0])} is a title or the vertex count, pass --header`,
    );
  // pandas and R leave the heading of their index column empty, or out.
  if (/^(|Unnamed: 0)$/.test(cells[0]) && body[0].cells[0] !== "") return true;
  if (first.isQuoted && body[0].isQuoted && body.every((row) => row.cells.length === cells.length + 1))
    return true;
  const ids = ends.flatMap((i) => getColumn(body, i));
  if (isSizeRow(table, first, body, ids)) return true;

  const names = ends.map((i) => cells[i] ?? "");
  const countNames = (max: number): number => countRecurring(table, names, ends, line, max);
  // The default headings of pandas are 0, 1, ...
  if (table.separator !== SPACE && cells.every((cell, i) => cell === String(i))) {
    if (!ids.includes("2") && countNames(1) === 0) return !ids.some(isNumber) || failAmbiguous(first);
    if (cells.length > 2 && body.length > 2 && !getColumn(body, 2).some(isInteger)) return true;
  }
  if (names.every(isNumber) || hasDictionary(first)) return false;
  if (NAME_HEADING.test(normaliseHeading(cells[0])) && !cells.some(isNumber) && countNames(1) === 0)
    return true;
  const isAboveNumbers = ids.every(isNumber);
  // `nodes 5` or `Run 2`.
  if (
    isAboveNumbers &&
    names.some(isNumber) &&
    countRecurring(
      table,
      names.filter((name) => !isNumber(name)),
      ends,
      line,
      1,
    ) === 0
  )
    failAmbiguous(first);
  const headsNumbers = cells.some(
    (cell, i) => !ends.includes(i) && cell && !isNumber(cell) && isNumber(body[0].cells[i] ?? ""),
  );
  const isWords = !names.some(isNumber);
  const resemblesIds = (name: string): boolean => ids.some((id) => getStem(id) === getStem(name));
  if (table.isSpreadsheet) {
    if (!headsNumbers && names.every((name) => /\d/.test(name) && resemblesIds(name))) return false;
    const recurring = countNames(2);
    if ((recurring === 2 && !headsNumbers) || (cells.some(isNumber) && (!isAboveNumbers || recurring > 0)))
      return false;
    return (recurring === 0 && isWords && (isAboveNumbers || headsNumbers)) || failAmbiguous(first);
  }
  // Programs write such lists mostly without a header, so only words that look unlike the ids raise a doubt.
  const isHeadingLike = (name: string): boolean => /^[\p{L}_ .-]{3,}\d?$/u.test(name) && !resemblesIds(name);
  const isSuspect =
    headsNumbers || (isWords && isAboveNumbers) || (!cells.some(isNumber) && names.every(isHeadingLike));
  if (!isSuspect || countNames(1) > 0) return false;
  return (
    (!/\d/.test(cells.join()) && (headsNumbers || (isAboveNumbers && body.length > 1))) ||
    failAmbiguous(first)
  );
}
