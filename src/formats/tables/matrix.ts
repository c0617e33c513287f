// Adjacency and biadjacency matrices, with or without row and column labels. An entry other than 0 is an edge.
import { InputError } from "../../core/errors.ts";
import { checkGraphSize } from "../../graph/build.ts";
import { mixBits } from "../graphs/id-table.ts";
import { createBipartiteNames, EdgeRecords, isWeightRequested } from "../graphs/records.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { quote, ZERO } from "../text/bytes.ts";
import { isNumber, toNumber } from "../text/decimals.ts";
import { normaliseHeading } from "../text/header.ts";
import { countRows, Rows, type Row, type Sample } from "../text/rows.ts";
import { SEMICOLON } from "../text/table.ts";
import { getColumn, isDistinct, isInteger } from "./columns.ts";
import type { Match } from "./infer.ts";

interface Shape {
  body: Row[];
  columnCount: number;
  columnLabels?: string[];
  /** 1 if each row starts with its label, else 0. */
  offset: number;
}

/** R and pandas write a logical matrix in words. An empty cell is 0. */
const parseEntry = (text: string): number =>
  /^(false|)$/i.test(text) ? 0 : /^true$/i.test(text) ? 1 : toNumber(text);
const isEntry = (text: string): boolean => !Number.isNaN(parseEntry(text));

function findShape({ table, rows }: Sample, { header }: ReadOptions): Shape {
  // Titles, and a line `n` or `n n`, are skipped.
  const isSize = (cells: string[], width = 0): boolean =>
    cells.length < 3 && width > 2 && cells.every((cell) => cell === String(width));
  const start = rows.findIndex(
    ({ cells }, i) => (cells.length > 1 || isNumber(cells[0])) && !isSize(cells, rows[i + 1]?.cells.length),
  );
  const body = rows.slice(Math.max(0, start));
  if (body.length === 0) throw new InputError("the file has no matrix");
  const [{ cells, line }, second = body[0]] = body;
  const isOneShort = second.cells.length === cells.length + 1;
  const hasCorner =
    !isOneShort &&
    (cells[0] === "" || (!isEntry(cells[0]) && (second.cells[0] === cells[1] || !isEntry(second.cells[0]))));
  const offset = isOneShort || hasCorner || !isEntry(second.cells[0]) ? 1 : 0;
  // pandas heads the columns with the numbers of the vertices.
  const isNumbered = (): boolean =>
    cells.length > 2 &&
    cells.every(isInteger) &&
    isDistinct(cells) &&
    (cells.length > 4 || cells.join().startsWith("0,1,2") || cells.join().startsWith("1,2,3")) &&
    body.length <= cells.length + 1 &&
    countRows(table, line) === cells.length + 1;
  const hasHeader =
    header ??
    (isOneShort ||
      cells[0] === "" ||
      (second.cells[0] === cells[1] && hasCorner) ||
      !cells.slice(offset).every(isEntry) ||
      isNumbered());
  const labels = cells.slice(hasCorner || !hasHeader ? offset : 0);
  return {
    body: body.slice(hasHeader ? 1 : 0),
    columnCount: labels.length,
    columnLabels: hasHeader ? labels : undefined,
    offset,
  };
}

/** Records each entry (i, j) as the edge from i to j, and summarises the values. */
function readEntries(
  { table }: Sample,
  { body, columnCount, offset }: Shape,
  options: ReadOptions,
  maxRowCount: number,
): { records: EdgeRecords; rowLabels: string[]; isBinary: boolean; isSymmetric: boolean } {
  const records = new EdgeRecords(options);
  records.hasSemicolons = table.separator === SEMICOLON;
  const isWeighted = isWeightRequested(options.edgeWeights);
  const rowLabels: string[] = [];
  let [isBinary, asymmetry] = [true, 0];
  for (const rows = new Rows(table); rows.nextFrom(body[0]?.line ?? Infinity);) {
    const i = rowLabels.push(offset ? rows.getText(0) : "") - 1;
    if (i === maxRowCount)
      rows.fail(`an adjacency matrix with ${i} columns must have ${i} rows, and this is one more`);
    // A spreadsheet may leave its zeros empty, so only a row with a label may be short.
    if (rows.count > columnCount + offset || (!offset && rows.count < columnCount))
      rows.fail(`a row of this matrix needs ${columnCount} entries, got ${rows.count - offset}`);
    const { bytes, starts, ends } = rows;
    for (let cell = offset; cell < rows.count; cell++) {
      if (ends[cell] === starts[cell] + 1 && bytes[starts[cell]] === ZERO) continue;
      const [text, j] = [rows.getText(cell), cell - offset];
      const value = parseEntry(text);
      if (Number.isNaN(value)) rows.fail(`${quote(text)} is not a number`);
      if (value === 0) continue;
      isBinary &&= value === 1;
      asymmetry =
        (asymmetry + Math.sign(i - j) * mixBits(mixBits(mixBits(i + j) ^ Math.abs(i - j)) ^ (value * 1e6))) |
        0;
      if (isWeighted) records.addWeight(records.count, value === 1 ? 1 : text, rows.getLocation);
      records.add(i, j);
    }
  }
  if (!isBinary) records.attributes.add("weight");
  return { records, rowLabels, isBinary, isSymmetric: asymmetry === 0 };
}

/** The vertex names that the row and column labels agree on. R turns the heading `1` into `X1`, and `a b` into `a.b`. */
function mergeLabels(rowLabels: string[], { columnLabels, offset }: Shape): string[] | null {
  if (!offset || !columnLabels) return offset ? rowLabels : (columnLabels ?? null);
  const isDefault = (labels: string[]): boolean =>
    [0, 1].some((base) => labels.every((label, i) => label.replace(/^[VX]/, "") === String(i + base)));
  const index = rowLabels.findIndex(
    (label, i) =>
      ![normaliseHeading(label), `x${normaliseHeading(label)}`].includes(normaliseHeading(columnLabels[i])),
  );
  if (index < 0 || isDefault(columnLabels)) return rowLabels;
  if (isDefault(rowLabels)) return columnLabels;
  throw new InputError(
    `row ${index + 1} is named ${quote(rowLabels[index])}, but column ${index + 1} is ${quote(columnLabels[index])}`,
  );
}

function readSquare(
  sample: Sample,
  shape: Shape,
  options: ReadOptions,
): { graph: FileGraph; isBinary: boolean; isSymmetric: boolean; hasSameLabels: boolean } {
  const size = shape.columnCount;
  checkGraphSize(size, 0);
  const { records, rowLabels, ...summary } = readEntries(sample, shape, options, size);
  if (rowLabels.length < size)
    throw new InputError(`the matrix has ${size} columns, but ends after ${rowLabels.length} rows`);
  // The columns may be in another order than the rows.
  const rowIndices = new Map(rowLabels.map((label, i) => [label, i]));
  const order = shape.columnLabels?.map((label) => rowIndices.get(label));
  const isPermuted = order && new Set(order).size === size && !order.includes(undefined);
  const { ends } = records;
  if (isPermuted) for (let i = 1; i < ends.length; i += 2) ends[i] = order[ends[i]]!;
  const names = isPermuted ? rowLabels : mergeLabels(rowLabels, shape);
  if (names && !isDistinct(names))
    throw new InputError("two rows or columns of the matrix have the same name");
  // The two entries of an edge are not duplicates.
  const graph = { ...records.build(size, names), duplicatesMerged: 0 };
  return {
    graph,
    ...summary,
    hasSameLabels: Boolean(isPermuted),
  };
}

export const readAdjacency = (sample: Sample, options: ReadOptions): FileGraph =>
  readSquare(sample, findShape(sample, options), options).graph;

export function matchAdjacency(sample: Sample, options: ReadOptions): Match | undefined {
  const shape = findShape(sample, options);
  const size = shape.columnCount;
  if (size < 2 || shape.body.length > size) return undefined;
  const { graph, isBinary, isSymmetric, hasSameLabels } = readSquare(sample, shape, options);
  const isLoopless = graph.loopsDropped === 0;
  const isLarge = size > 2 || shape.offset === 1;
  const isNamed = hasSameLabels && (size > 4 || !isNumber(shape.columnLabels![0]));
  if (isNamed || (isLarge && (isLoopless ? isSymmetric || isBinary || size > 3 : isSymmetric && isBinary)))
    return { graph, confidence: "certain" };
  return isBinary || (isLoopless && size > 2) || size > 4 ? { graph, confidence: "possible" } : undefined;
}

/** Rows are one side of a bipartite graph, and columns the other. */
export function readBiadjacency(sample: Sample, options: ReadOptions): FileGraph {
  const shape = findShape(sample, options);
  const { records, rowLabels } = readEntries(sample, shape, options, Infinity);
  const { ends } = records;
  for (let i = 1; i < ends.length; i += 2) ends[i] += rowLabels.length;
  const labels = [...rowLabels, ...(shape.columnLabels ?? [""])];
  const names =
    labels.every(Boolean) && isDistinct(labels)
      ? labels
      : createBipartiteNames(rowLabels.length, shape.columnCount);
  return records.build(names.length, names);
}

/** A rectangle of numbers may also be an incidence matrix or plain data, so it is never read without the flag. */
export function matchBiadjacency(sample: Sample, options: ReadOptions): Match | undefined {
  const { body, columnCount, columnLabels, offset } = findShape(sample, options);
  const entries = body.map(({ cells }) => cells.slice(offset).map(parseEntry));
  const values = entries.flat();
  if (
    body.length < 2 ||
    values.some(Number.isNaN) ||
    body.some(({ width }) => width !== columnCount + offset)
  )
    return undefined;
  const isBinary = values.every((value) => value === 0 || value === 1);
  const zeroFraction = values.filter((value) => value === 0).length / values.length;
  // An edge list would have the loop 0 - 0.
  const isSparse = columnCount > 3 && zeroFraction > 0.3 && entries.some(([u, v]) => u === 0 && v === 0);
  const isLabelled =
    columnLabels && offset === 1 && !isNumber(body[0].cells[0]) && isDistinct(getColumn(body, 0));
  const isPossible = isLabelled
    ? columnCount > 1 && (zeroFraction > 0 || sample.rows[0].cells[0] === "")
    : isSparse || (isBinary && (columnCount > 2 || body.length > 3));
  return isPossible ? { confidence: "possible" } : undefined;
}
