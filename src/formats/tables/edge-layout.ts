// Where the edges of a table start, and which columns hold them.
import { InputError } from "../../core/errors.ts";
import type { ReadOptions } from "../options.ts";
import { quote } from "../text/bytes.ts";
import { isNumber } from "../text/decimals.ts";
import { findEndColumns, findFilledColumns, normaliseHeading, type ColumnPair } from "../text/header.ts";
import { MAX_HEADER_ROWS, splitLine, type Row, type Sample } from "../text/rows.ts";
import { checkEndColumns, hasDictionary, hasRowNames } from "./columns.ts";
import { findHeadedEnds, isHeaderRow, parseSizeLine, type SizeLine } from "./header-row.ts";

export interface Layout {
  /** The sampled rows that are edges. */
  body: Row[];
  header?: string[];
  size?: SizeLine;
  ends: ColumnPair;
  /** Whether the options or the standard headings give `ends`. */
  isExplicit: boolean;
  /** A column, or a key of the dictionary that ends each row. */
  weight?: number | string;
  group?: number;
}

const isColumnNumber = (name: string): boolean => /^[1-9]\d*$/.test(name);

function findHeading(name: string, header: string[] = []): number {
  return header.includes(name)
    ? header.indexOf(name)
    : header.findIndex((cell) => cell && normaliseHeading(cell) === normaliseHeading(name));
}

/** A column by its heading, or by its number from 1. */
function resolveColumn(name: string, header: string[] | undefined): number {
  const isNumbered = isColumnNumber(name) && Number(name) <= (header?.length ?? Infinity) + 1;
  const index = isNumbered ? Number(name) - 1 : findHeading(name, header);
  if (index >= 0) return index;
  throw new InputError(
    header
      ? `no column is headed ${quote(name)}: the headings are ${quote(header.join(", "))}`
      : `the file has no header, so give a column by its number, such as 3, not as ${quote(name)}`,
  );
}

/** The index of the row that has the headings of the ends, or those that the options name; else -1. */
export function findKnownHeader({ rows }: Sample, options: ReadOptions): number {
  if (options.header === false) return -1;
  const { sourceColumn, targetColumn, groupBy, edgeWeights } = options;
  const names = [sourceColumn, targetColumn, groupBy, edgeWeights].filter(
    (name) => name && !isColumnNumber(name),
  );
  for (const [index, row] of rows.slice(0, MAX_HEADER_ROWS).entries()) {
    const { cells } = row;
    if (cells.length === 1 || hasDictionary(row)) continue;
    if (cells.slice(0, 2).every(isNumber)) break;
    if (!cells.some(isNumber) && names.some((name) => findHeading(name!, cells) >= 0)) return index;
    if ((index === 0 || findEndColumns(cells)) && findHeadedEnds(cells, rows.slice(index + 1))) return index;
  }
  return -1;
}

/** The index of the first row that is not a title: one cell in a spreadsheet, or words above another number of numbers. */
function skipTitles({ table, rows }: Sample): number {
  const last = rows.at(-1)?.cells ?? [];
  const isTitle = ({ cells }: Row): boolean =>
    table.isSpreadsheet
      ? findFilledColumns(cells).length === 1 && !cells.some(isNumber)
      : last.every(isNumber) && !/\d/.test(cells.join()) && ![0, 1].includes(last.length - cells.length);
  const index = rows.findIndex((row) => !isTitle(row));
  return Math.max(0, index);
}

/** The header in the last comment above the rows, as SNAP and `numpy.savetxt` write it. */
function findCommentHeader({ table, comments }: Sample, [first]: Row[]): string[] | undefined {
  const text = comments.findLast(({ line }) => line < first?.line)?.text.replace(/^[#%\s]+/, "");
  const cells = text ? splitLine(table, text) : undefined;
  return cells?.length === first?.cells.length ? cells : undefined;
}

/** `isDeclared` is true if the file says that it is an edge list, so that its first columns are the ends. */
export function findLayout(sample: Sample, options: ReadOptions, isDeclared: boolean): Layout {
  const { sourceColumn, targetColumn, groupBy, edgeWeights } = options;
  const headerIndex = findKnownHeader(sample, options);
  const mayHaveTitles = options.header === undefined || sample.table.isSpreadsheet;
  const rows = sample.rows.slice(headerIndex >= 0 ? headerIndex : mayHaveTitles ? skipTitles(sample) : 0);
  const [first] = rows;
  if (!first) return { body: [], ends: [0, 1], isExplicit: false };

  const resolveColumns = (headings?: string[]): (number | undefined)[] =>
    [sourceColumn, targetColumn, groupBy].map((name) =>
      name === undefined ? undefined : resolveColumn(name, headings),
    );
  /** The given columns, and otherwise the first unused ones of `preferred` and of `cells`. */
  function selectEnds(given: (number | undefined)[], cells: string[], preferred: number[] = []): ColumnPair {
    if (rows.every((row) => row.cells.length > 2 && /^<?(-+|=+|–)>?$/.test(row.cells[1]))) preferred = [0, 2];
    const unused = [...new Set([...preferred, ...findFilledColumns(cells), 0, 1, 2])].filter(
      (i) => !given.includes(i),
    );
    return [given[0] ?? unused.shift()!, given[1] ?? unused.shift()!];
  }

  const commentHeader = findCommentHeader(sample, rows);
  const hasHeader =
    headerIndex >= 0 ||
    (options.header ??
      isHeaderRow(sample.table, rows, selectEnds(resolveColumns(commentHeader ?? first.cells), first.cells)));
  const body = rows.slice(hasHeader ? 1 : 0);
  const size = hasHeader ? parseSizeLine(first) : undefined;
  let header = hasHeader && !size && first.cells.length > 1 ? first.cells : undefined;
  const isGiven = isDeclared || (sourceColumn ?? targetColumn) !== undefined;
  if (header && hasRowNames(header, body, isGiven)) header = ["", ...header];

  const headings = header ?? commentHeader;
  const headedEnds = headings && findHeadedEnds(headings, body);
  const given = resolveColumns(headings);
  const ends = selectEnds(given, header ?? body[0]?.cells ?? [], headedEnds);
  if (ends[0] === ends[1]) throw new InputError(`the source and the target are both column ${ends[0] + 1}`);
  if (!isGiven && !headedEnds && !size) checkEndColumns(body, ends, header, given[2]);
  const isKey =
    edgeWeights === undefined || (body.some(hasDictionary) && findHeading(edgeWeights, headings) < 0);
  return {
    body,
    header: header ?? (headedEnds && headings),
    size,
    ends,
    isExplicit: isGiven || Boolean(headedEnds && findEndColumns(headings)),
    weight: isKey ? edgeWeights : resolveColumn(edgeWeights, headings),
    group: given[2],
  };
}
