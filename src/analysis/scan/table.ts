// Reads rows from JSON Lines or CSV. In CSV a nested field such as `mean.value` is a column.
import type * as v from "valibot";
import { InputError } from "../../core/errors.ts";
import { optionsSchema, parseOptions } from "../../core/schema.ts";
import type { TableOptions } from "../../formats/options.ts";
import { tableEntries } from "../../formats/options.ts";
import { decode, failAt, findLineEnd, decodePrefix, skipLineBreak } from "../../formats/text/bytes.ts";
import { DecimalParser, isNumber } from "../../formats/text/decimals.ts";
import { readFirstRows, Rows } from "../../formats/text/rows.ts";
import { openTable, SEMICOLON } from "../../formats/text/table.ts";
import { readContent, type Content } from "../../formats/text/content.ts";
import { flattenRow, type FlatRow } from "./flat-row.ts";
import { listAllColumns } from "./rows.ts";

export const SCAN_FORMATS = ["jsonl", "csv"] as const;
export type ScanFormat = (typeof SCAN_FORMATS)[number];

/** The lines of a file, numbered from 1. */
export function* splitLines(bytes: Uint8Array): Generator<[line: number, text: string]> {
  for (let line = 1, from = 0; from < bytes.length; line++) {
    const to = findLineEnd(bytes, from);
    yield [line, decode(bytes, from, to)];
    from = skipLineBreak(bytes, to);
  }
}

type RowCallback = (row: FlatRow, line: number) => void;

function readJsonLines(bytes: Uint8Array, onRow: RowCallback): void {
  for (const [line, text] of splitLines(bytes)) {
    if (!text.trim()) continue;
    let row: FlatRow;
    try {
      row = flattenRow(JSON.parse(text));
    } catch {
      failAt(line, "this is not a whole JSON object (if a scan was killed, run it again to repair the file)");
    }
    onRow(row, line);
  }
}

const THOUSANDS_SPACE = /(?<=\d)\s(?=\d{3}\b)/g;
/** These stay text, as they are in JSON. */
const LONG_INTEGERS = ["count", "polynomial"];

async function readCsv(
  bytes: Uint8Array,
  onRow: RowCallback,
  decimal: TableOptions["decimal"],
): Promise<void> {
  const table = await openTable(bytes, { nameCount: 0, isSpreadsheet: true, onAmbiguity: "separate" });
  // Title rows may precede the header, which is the widest row before the numbers start.
  const first = readFirstRows(table);
  const hasNumber = ({ cells }: (typeof first)[number]): boolean => cells.some(isNumber);
  const countCells = ({ cells }: (typeof first)[number]): number => cells.filter(Boolean).length;
  const header = first.filter((row) => !hasNumber(row)).sort((a, b) => countCells(b) - countCells(a))[0];
  if (!header) throw new InputError("the file has no header row that names its columns");
  // A spreadsheet's user may have changed the case of our headings.
  const knownColumns = new Map(listAllColumns().map((name) => [name.toLowerCase(), name]));
  const normaliseHeading = (heading: string): string => knownColumns.get(heading.toLowerCase()) ?? heading;
  let columns = header.cells.map(normaliseHeading);
  const decimals = new DecimalParser(decimal);
  for (const rows = new Rows(table); rows.next();) {
    if (rows.line <= header.line) continue;
    const cells = rows.getCells();
    // Concatenated files repeat the header.
    if (cells[0] === header.cells[0] && !cells.some(isNumber) && cells.length > 1) {
      columns = cells.map(normaliseHeading);
      continue;
    }
    if (cells.length > columns.length)
      rows.fail(`this row has ${cells.length} cells and the header ${columns.length}`);
    const row: FlatRow = Object.create(null);
    cells.forEach((cell, i) => {
      const digits = cell.replace(THOUSANDS_SPACE, "");
      const numeric = isNumber(digits) && !LONG_INTEGERS.includes(columns[i]);
      if (cell) row[columns[i]] = numeric ? decimals.read(digits, () => `line ${rows.line}`) : cell;
    });
    onRow(row, rows.line);
  }
  decimals.check(table.separator === SEMICOLON);
}

/** A trace of shape (chain, draw, observable). The file has no names, so observable i after the first is `observable{i}`. */
async function readNpyTrace(bytes: Uint8Array, onRow: RowCallback): Promise<void> {
  const { parseNpy } = await import("../../formats/text/npy.ts");
  const { shape, data, fortranOrder } = parseNpy(bytes);
  const [chainCount, drawCount, columnCount] = shape;
  if (
    shape.length !== 3 ||
    fortranOrder ||
    !(data instanceof Float64Array) ||
    data.length !== chainCount * drawCount * columnCount
  )
    throw new InputError(
      `a trace must be float64 of shape (chain, draw, observable) in C order, got shape (${shape.join(", ")})`,
    );
  for (let index = 0; index < chainCount * drawCount; index++) {
    const row: FlatRow = { chain: Math.floor(index / drawCount), draw: index % drawCount };
    for (let column = 0; column < columnCount; column++)
      row[column === 0 ? "statistic" : `observable${column}`] = data[index * columnCount + column];
    onRow(row, index + 1);
  }
}

export async function forEachRow(
  bytes: Uint8Array,
  onRow: RowCallback,
  decimal?: TableOptions["decimal"],
): Promise<void> {
  const start = decodePrefix(bytes).trimStart();
  if (start.startsWith("{")) readJsonLines(bytes, onRow);
  else if (start) await readCsv(bytes, onRow, decimal);
}

const readScanSchema = optionsSchema({ fileName: tableEntries.fileName, decimal: tableEntries.decimal });

/** The rows of a scan's file, in either format. JSON lines that other commands printed, and traces, are read too. */
export async function readScan(
  content: Content,
  ...rest: [options?: v.InferInput<typeof readScanSchema>]
): Promise<FlatRow[]> {
  const { fileName, decimal } = parseOptions(readScanSchema, rest);
  const rows: FlatRow[] = [];
  // `readContent` would convert an array to a table, which has two dimensions.
  if (content instanceof Uint8Array && decodePrefix(content.subarray(1, 6)) === "NUMPY")
    await readNpyTrace(content, (row) => rows.push(row));
  else await readContent(content, fileName, (bytes) => forEachRow(bytes, (row) => rows.push(row), decimal));
  return rows;
}
