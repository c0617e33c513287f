// Statistics of the columns in a sample of rows, and the check that two of them are the ends of the edges.
import { InputError } from "../../core/errors.ts";
import { isNumber, toNumber } from "../text/decimals.ts";
import { isIndexHeading, NAME_HEADING, normaliseHeading, type ColumnPair } from "../text/header.ts";
import type { Row } from "../text/rows.ts";

export const isInteger = (text: string): boolean => /^\d+$/.test(text);
export const isDistinct = (values: string[]): boolean => new Set(values).size === values.length;
export const isText = (values: string[]): boolean => values.every((value) => value && !isNumber(value));
export const getColumn = (rows: Row[], index: number): string[] =>
  rows.map(({ cells }) => cells[index] ?? "");

/** Whether the row ends with a Python dictionary, in which networkx writes attributes. */
export const hasDictionary = ({ cells }: Row): boolean => cells.at(-1)!.startsWith("{");

/** The entries of such a dictionary, other than strings and containers. */
export function parseDictionary(text: string): Map<string, string> {
  const entries = text.matchAll(/'([^']*)': (?:np\.\w+\()?([-+.\w]+)/g);
  return new Map(Array.from(entries, ([, key, value]) => [key, value]));
}

const isConsecutive = (values: string[]): boolean =>
  values.length > 1 &&
  values.every((value, i) => isInteger(value) && Number(value) === Number(values[0]) + i);

/** The Jaccard index of the two sets of values. */
export function computeOverlap(a: string[], b: string[]): number {
  const [first, second] = [new Set(a), new Set(b)];
  return first.intersection(second).size / first.union(second).size;
}

/** Whether every row but the last starts with two consecutive numbers, in one direction, as the edges of a path or a cycle do. */
export const isPath = (rows: Row[]): boolean =>
  [1, -1].some((step) =>
    rows.slice(0, -1).every(({ cells }) => Number(cells[1]) - Number(cells[0]) === step),
  );

/** Whether the first column may be a row number or a timestamp, with the ends in the next two. */
function hasIndexColumn(rows: Row[]): boolean {
  const [keys, sources, targets] = [0, 1, 2].map((i) => getColumn(rows, i));
  const ids = [...sources, ...targets];
  if (rows.length < 2 || !keys.every(isNumber)) return false;
  if (isText(ids)) return isConsecutive(keys) || computeOverlap(sources, targets) > 0;
  const countLoops = (ends: string[]): number => ends.filter((end, i) => end === sources[i]).length;
  if (!ids.every(isInteger) || isPath(rows) || countLoops(targets) > rows.length / 10) return false;
  if (isConsecutive(keys) && countLoops(keys) > 0) return true;
  // A tree as rows `child parent weight`.
  if (sources.every((parent, i) => Number(parent) < Number(keys[i]) && Number(parent) >= Number(keys[0]) - 1))
    return false;
  const times = keys.map(toNumber);
  const isTimestamp =
    times[0] > Math.max(...ids.map(Number)) &&
    times.at(-1)! > times[0] &&
    times.every((time, i) => time >= (times[i - 1] ?? 0));
  // The two ends draw on one set of ids, and so overlap more than a key and an end do.
  return (
    (isTimestamp || isConsecutive(keys)) &&
    computeOverlap(sources, targets) > computeOverlap(keys, sources) / 2
  );
}

const formatFlags = ([i, j]: ColumnPair): string => `--source-column ${i + 1} --target-column ${j + 1}`;

function failAmbiguous(first: ColumnPair, second: ColumnPair): never {
  throw new InputError(
    `the ends of the edges may be in columns ${first[0] + 1} and ${first[1] + 1}, or ${second[0] + 1} and ${second[1] + 1}: ` +
      `pass ${formatFlags(first)} or ${formatFlags(second)}`,
  );
}

/**
 * Whether the header lacks the heading of the first column, as with R's row names, and not that of the last.
 * Throws if it may be either, unless `isGiven` says that the options name the ends.
 */
export function hasRowNames(header: string[], rows: Row[], isGiven: boolean): boolean {
  const [keys, sources, targets] = [0, 1, 2].map((i) => getColumn(rows, i));
  if (
    rows.length === 0 ||
    !rows.every(({ cells }) => cells.length === header.length + 1) ||
    !isDistinct(keys)
  )
    return false;
  if (rows[0].isQuoted || hasIndexColumn(rows) || (keys.every(isInteger) && isText([...sources, ...targets])))
    return true;
  const isSuspect = isConsecutive(keys) && targets.every(isInteger) && computeOverlap(sources, targets) > 0;
  return isSuspect && !isGiven && failAmbiguous([1, 2], [0, 1]);
}

/** A pair of columns other than `from` and `to` that may hold the ends. */
function findOtherEnds(columns: string[][], [from, to]: ColumnPair, group?: number): ColumnPair | undefined {
  const isDisjoint = computeOverlap(columns[from], columns[to]) === 0;
  const countValues = (i: number): number => new Set(columns[i]).size;
  for (let j = to + 1; j < columns.length; j++)
    for (let i = from; i < j; i++) {
      if (i === group || j === group || isText(columns[i]) !== isText(columns[j])) continue;
      // `a binds b`, or `layer 1 2`: the third of the first three columns is a label.
      const isLabelled = isDisjoint && j === to + 1 && isText(columns[i === to ? from : to]);
      if (
        isLabelled &&
        i === from &&
        countValues(to) === 1 &&
        countValues(j) > columns[j].length / 2 &&
        !columns[j].some((cell) => /\d\.\d/.test(cell))
      )
        return [i, j];
      const isCandidate = isText(columns[j]) ? isDisjoint || i <= to : isLabelled;
      if (isCandidate && computeOverlap(columns[i], columns[j]) > 0) return [i, j];
    }
  return undefined;
}

/** Throws if the default `ends`, which are the first two columns, may not be the ends of the edges. */
export function checkEndColumns(rows: Row[], ends: ColumnPair, header?: string[], group?: number): void {
  const width = Math.min(8, ...rows.map((row) => (hasDictionary(row) ? 2 : row.cells.length)));
  const [from, to] = ends;
  if (rows.length < 2 || width <= Math.max(from, to)) return;
  const columns = Array.from({ length: width }, (_, i) => getColumn(rows, i));
  const isDisjoint = computeOverlap(columns[from], columns[to]) === 0;
  const isHeadedIndex =
    header !== undefined && isIndexHeading(header[from] ?? "") && isDistinct(columns[from]);
  const isIndexed = hasIndexColumn(rows) || (isHeadedIndex && (isDisjoint || isConsecutive(columns[0])));
  const other =
    to === 1 && width > 2 && group !== 2 && isIndexed
      ? ([1, 2] as ColumnPair)
      : findOtherEnds(columns, ends, group);
  if (other) failAmbiguous(other, ends);
  const isHeadedName = NAME_HEADING.test(normaliseHeading(header?.[from] ?? "")) && isDistinct(columns[from]);
  const isNumberedNames = isConsecutive(columns[from]) && isText(columns[to]) && isDistinct(columns[to]);
  if (isDisjoint && (isHeadedIndex || isHeadedName || isNumberedNames))
    throw new InputError(
      `this looks like a table of vertices: if its rows are edges, pass ${formatFlags(ends)}`,
    );
}
