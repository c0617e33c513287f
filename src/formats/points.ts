// The file of `points:FILE`: rows `name x y` or `name x y z`.
import { InputError } from "../core/errors.ts";
import { checkArity, optionsSchema, parseArgument } from "../core/schema.ts";
import type { NamedPoint } from "../graph/generators/geometric.ts";
import { tableEntries } from "./options.ts";
import type { ValueOptions } from "./site-values.ts";
import { failAt, quote } from "./text/bytes.ts";
import { readContent, type Content } from "./text/content.ts";
import { DecimalParser, isNumber } from "./text/decimals.ts";
import { findFilledColumns, NAME_HEADING, normaliseHeading } from "./text/header.ts";
import { readFirstRows, Rows, type Row } from "./text/rows.ts";
import { openTable, SEMICOLON } from "./text/table.ts";

const FORM = "`name x y` or `name x y z`";

/** The columns of the name and the coordinates, if the row has the headings x and y. */
function findHeadedColumns({ cells, line }: Row): number[] | undefined {
  const headings = cells.map((cell) => normaliseHeading(cell.replace(/\s*[([].*/, "")));
  const axes = ["x", "y", "z"].map((axis) => headings.indexOf(axis));
  if (axes[0] < 0 || axes[1] < 0) return undefined;
  const others = headings
    .keys()
    .filter((i) => !axes.includes(i))
    .toArray();
  const name =
    others.find((i) => NAME_HEADING.test(headings[i])) ?? others.find((i) => cells[i]) ?? others[0];
  if (name === undefined) failAt(line, `the header has no column of names: rows must be ${FORM}`);
  return [name, ...axes.filter((column) => column >= 0)];
}

async function readRows(bytes: Uint8Array, { separator, decimal }: ValueOptions): Promise<NamedPoint[]> {
  const table = await openTable(bytes, {
    nameCount: 1,
    isSpreadsheet: false,
    onAmbiguity: "separate",
    separator,
  });
  const first = readFirstRows(table);
  const header = first.find((row) => !row.cells.some(isNumber) && findHeadedColumns(row));
  // A row with one coordinate, or with an invalid one, is still data: skipping it as a title would lose a point.
  const isData = ({ cells }: Row): boolean => {
    const filled = cells.filter(Boolean);
    return (
      filled.length <= 4 && 2 * filled.slice(1).filter(isNumber).length >= Math.max(1, filled.length - 1)
    );
  };
  const start = first.find((row) => (header ? row.line > header.line : isData(row)));
  if (!start) throw new InputError(`the file has no rows ${FORM}`);
  const columns = header ? findHeadedColumns(header)! : findFilledColumns(start.cells);
  const width = header?.cells.length ?? start.cells.length;
  const decimals = new DecimalParser(decimal);
  const points: NamedPoint[] = [];
  for (const rows = new Rows(table); rows.nextFrom(start.line);) {
    const [name, ...coordinates] = columns.map((column) => rows.getText(column));
    const hasExtraCell = rows.count > width && !/^[#%]/.test(rows.getText(width));
    if (columns.length < 3 || hasExtraCell || !name || coordinates.includes(""))
      rows.fail(
        `every row must be ${FORM}, with as many cells as the first, got ${quote(rows.getCells().join(" "))}`,
      );
    points.push([
      name,
      ...(coordinates.map((text) => decimals.read(text, rows.getLocation)) as [number, number]),
    ]);
  }
  decimals.check(table.separator === SEMICOLON);
  return points;
}

/** Reads the points of `fromPoints`, with any usual separator. Under a header with x and y, other columns are ignored. */
export async function readPoints(
  content: Content,
  options?: ValueOptions,
  ...extra: []
): Promise<NamedPoint[]> {
  checkArity(extra, 0);
  const checked = parseArgument("options", optionsSchema(tableEntries), options);
  return readContent(content, checked.fileName, (bytes) => readRows(bytes, checked));
}
