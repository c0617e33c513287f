// Checks that the rows of a table of unknown format are edges with attributes.
import { InputError } from "../../core/errors.ts";
import { failAt, quote, SPACE } from "../text/bytes.ts";
import { isNumber, toNumber } from "../text/decimals.ts";
import { splitLine, type Row, type Rows, type Sample } from "../text/rows.ts";
import { computeOverlap, getColumn, hasDictionary, isDistinct, isInteger, isText } from "./columns.ts";
import type { Layout } from "./edge-layout.ts";

/** The number of columns beyond which a table without a header is not taken for edges. */
const MAX_WIDTH = 10;

const isFractional = (values: string[]): boolean =>
  values.every(isNumber) && 2 * values.filter((value) => toNumber(value) % 1 !== 0).length >= values.length;

/** Trivial Graph Format has rows `id label`, a line `#`, and then edges between those ids. */
function isTgf(rows: Row[], comments: Sample["comments"]): boolean {
  const separator = comments.find(({ text, line }) => text === "#" && line > rows[0].line);
  const { vertices = [], edges = [] } = Object.groupBy(rows, ({ line }) =>
    line < (separator?.line ?? 0) ? "vertices" : "edges",
  );
  const ids = new Set(getColumn(vertices, 0));
  return (
    ids.size > 0 &&
    !vertices.some(({ cells }) => ids.has(cells[1])) &&
    edges.every(({ cells }) => ids.has(cells[0]) && ids.has(cells[1]))
  );
}

/** Throws if the sample has the shape of something else. */
export function checkShape({ comments, isComplete }: Sample, { body, ends, header }: Layout): void {
  const rows = body.map(({ cells }) => cells);
  const ids = ends.flatMap((i) => getColumn(body, i));
  const widths = new Set(rows.map(({ length }) => length));
  const width = Math.max(...widths);
  const isIntegers = rows.flat().every(isInteger);
  const isWide = rows.length > 2 && widths.size === 1 && width > 3;
  const names = new Set(ids);
  const isList = (id: string): boolean =>
    /[ ,;]/.test(id) && id.split(/[ ,;]+/).every((part) => isInteger(part) || names.has(part));
  const isTransposed = (): boolean =>
    (isIntegers || isText(rows.flat())) &&
    (width > 4 || (width > 2 && computeOverlap(rows[0], rows[1] ?? []) >= (width > 3 ? 0.5 : 1)));
  const rules: [isViolated: boolean, reason: string][] = [
    [width === 1, `it has one column, such as ${quote(rows[0][0])}`],
    [isTgf(body, comments), "it looks like Trivial Graph Format, which is not read"],
    [
      rows.length > 2 &&
        width > 2 &&
        (ids.filter((id) => /^[01]$/.test(id)).length > 0.8 * ids.length ||
          (isText(getColumn(body, 0)) &&
            rows.filter(([name]) => header?.includes(name)).length > rows.length / 2)),
      "it looks like a damaged matrix (--format adjacency gives the line)",
    ],
    [
      ids.some(isList) && !ids.every((id) => /[ ,;]/.test(id)),
      `a cell such as ${quote(ids.find(isList) ?? "")} holds several vertices (write each list as \`v: a, b\`)`,
    ],
    [
      rows.every(([first, second]) => /^\(\d+, \d+\)$/.test(first) && isNumber(second ?? "")),
      "it looks like a printed sparse matrix",
    ],
    [isIntegers && widths.size > 2, `its rows have from ${Math.min(...widths)} to ${width} integers`],
    [
      isWide && rows.every((cells) => Number(cells[1]) === width - 2),
      "its second column counts the cells that follow",
    ],
    [isWide && rows.every((cells, i) => toNumber(cells[i]) === 0), "it looks like a truncated matrix"],
    [
      isWide && rows.every((cells) => cells.slice(1).every((cell) => /^[01]$/.test(cell))),
      "it looks like a matrix with a column of labels",
    ],
    [
      isComplete && !header && rows.length <= 2 && widths.size === 1 && isTransposed(),
      `its edges may be in its ${width} columns (transpose it)`,
    ],
    [!header && width > MAX_WIDTH && rows[0].every(isNumber), `it has ${width} columns of numbers`],
    [ends.some((i) => isFractional(getColumn(body, i))), "its vertex ids would be fractions"],
    [
      !header && width > 2 && !body.some(hasDictionary) && isText(rows.flat()) && isDistinct(rows.flat()),
      "it has only words, none of which recurs",
    ],
    [
      rows.every((cells) => /^[([{][^)\]}]*$/.test(cells[0]) && /[)\]}],?$/.test(cells.at(-1)!)),
      "its brackets are split between columns",
    ],
  ];
  const reason = rules.find(([isViolated]) => isViolated)?.[1];
  if (reason)
    throw new InputError(
      `the file is not a graph: ${reason}; if each row is an edge, pass --format edgelist`,
    );
}

/** Throws if the cells of this row from `width` on may be part of a name, or further vertices. */
export function checkExtraCells(rows: Rows, { header, ends }: Layout, width: number): void {
  if ((header && rows.table.separator !== SPACE) || ends.every((i) => isNumber(rows.getText(i)))) return;
  const extra = rows.getText(width);
  const endsWithDictionary = rows.getText(rows.count - 1).startsWith("{");
  if (
    rows.count > width + 1 && endsWithDictionary
      ? !/^[#%]/.test(extra)
      : extra && !isNumber(extra) && !/^[#%{]/.test(extra)
  )
    rows.fail(
      `${quote(rows.getCells().join(" "))} has more words than an edge: quote names that have spaces, or use another separator`,
    );
}

/** Throws if the row that `rows` read last is shorter than the others and lacks its line break. */
export function checkLastRow(rows: Rows, { body, header, ends }: Layout): void {
  const earlier = body.filter(({ line }) => line < rows.line);
  const width = earlier[0]?.width;
  const isUniform = earlier.every(
    ({ cells, width: own }) => own === width && !cells.some((cell) => /^[#%]/.test(cell)),
  );
  if (
    earlier.length + (header ? 1 : 0) < 2 ||
    !isUniform ||
    rows.table.bytes.at(-1)! <= SPACE ||
    /^[#%]/.test(rows.getText(0))
  )
    return;
  if (rows.width > Math.max(...ends) && rows.width < width)
    rows.fail(`the last row has ${rows.width} of ${width} cells and no line break, so the file is truncated`);
}

/** Throws if one of the comments, which have no space after their # or %, may be an edge. */
export function checkComments({ table, comments }: Sample, body: Row[]): void {
  if (table.comments !== undefined || getColumn(body, 0).every(isNumber)) return;
  const names = new Set(body.flatMap(({ cells }) => cells.slice(0, 2)));
  for (const { text, line } of comments) {
    const cells = splitLine(table, text.replace(/\{.*/, "{"));
    if (cells.length !== body[0].cells.length) continue;
    if (line > body[0].line || cells.at(-1) === "{" || cells.some((cell) => names.has(cell)))
      failAt(line, `${quote(cells[0])} may be a name or a comment: pass --no-comments or --comments`);
  }
}
