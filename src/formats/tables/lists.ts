// A row for each vertex, with its neighbours: adjacency lists, and their variants in Cytoscape (SIF) and igraph (LGL).
import { InputError } from "../../core/errors.ts";
import { createNamesFromOne } from "../../graph/order.ts";
import { IdTable, numberByAppearance } from "../graphs/id-table.ts";
import { EdgeRecords, isWeightRequested } from "../graphs/records.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { quote } from "../text/bytes.ts";
import { isNumber } from "../text/decimals.ts";
import { Rows, type Row, type Sample } from "../text/rows.ts";
import { getColumn, isDistinct, isInteger, isPath, parseDictionary } from "./columns.ts";
import type { Match } from "./infer.ts";

/** A graph from rows of names. The vertices that head a list come first, in that order. */
class ListGraph {
  readonly records: EdgeRecords;
  readonly ids: IdTable;
  readonly heads: number[] = [];
  readonly rows: Rows;

  constructor({ table }: Sample, options: ReadOptions, onComment?: (text: string) => void) {
    this.records = new EdgeRecords(options);
    this.ids = IdTable.forSize(table.bytes.length);
    this.rows = new Rows(table, onComment);
  }

  getCode(cell: number): number {
    const { rows } = this;
    return this.ids.getCode(rows.bytes, rows.starts[cell], rows.ends[cell]);
  }

  /** Joins the latest head to the vertices in the cells from `from` to `to - 1`. */
  addNeighbours(from: number, to = this.rows.count): void {
    for (let cell = from; cell < to; cell++)
      if (!this.rows.isEmpty(cell)) this.records.add(this.heads.at(-1)!, this.getCode(cell));
  }

  build(): FileGraph {
    const { records, heads, ids } = this;
    const all = new Int32Array(heads.length + records.ends.length);
    all.set(heads);
    all.set(records.ends, heads.length);
    const codes = numberByAppearance(all, ids);
    records.ends.set(all.subarray(heads.length));
    return records.build(codes.length, ids.getNames(codes));
  }
}

/** Whether each edge is in the lists of both its ends. */
const isSymmetric = (graph: FileGraph): boolean =>
  graph.edgeCount > 0 && graph.duplicatesMerged === graph.edgeCount && graph.loopsDropped === 0;

const dropMirrorCount = (graph: FileGraph): FileGraph =>
  isSymmetric(graph) ? { ...graph, duplicatesMerged: 0 } : graph;

/** networkx's `write_multiline_adjlist`: a row `vertex count`, then that many rows `neighbour {attributes}`. */
function readMultilineLists(sample: Sample, options: ReadOptions): FileGraph {
  const lists = new ListGraph(sample, options);
  const { rows, records } = lists;
  while (rows.next()) {
    if (rows.count !== 2 || !isInteger(rows.getText(1)))
      rows.fail(`expected \`vertex count\`, got ${quote(rows.getCells().join(" "))}`);
    lists.heads.push(lists.getCode(0));
    for (let remaining = Number(rows.getText(1)); remaining > 0; remaining--) {
      if (!rows.next() || !rows.getText(1).startsWith("{")) rows.fail("expected `neighbour {attributes}`");
      for (const [key, value] of parseDictionary(rows.getText(1)))
        if (key === options.edgeWeights) records.addWeight(records.count, value, rows.getLocation);
        else if (isNumber(value)) records.attributes.add(key);
      lists.addNeighbours(0, 1);
    }
  }
  return lists.build();
}

const isFromNetworkx = ({ comments }: Sample): boolean => comments[1]?.text.startsWith("# GMT ");

const isMultiline = (sample: Sample): boolean =>
  sample.rows.some(({ cells }) => cells[1]?.startsWith("{")) ||
  (isFromNetworkx(sample) && sample.rows.every(({ cells }) => cells[1] === "0" && cells.length === 2));

/** The sampled rows below any header, which is words above integers unless the options say otherwise. */
function getListRows({ rows }: Sample, { header }: ReadOptions): Row[] {
  const isNumbered = ({ cells }: Row): boolean => cells.filter(Boolean).every(isInteger);
  return rows.slice(
    (header ?? (rows.length > 2 && !rows[0].cells.some(isNumber) && rows.slice(1).every(isNumbered))) ? 1 : 0,
  );
}

/** `isStrict` requires each vertex to head one row at most. */
function readLists(
  sample: Sample,
  options: ReadOptions,
  isStrict: boolean,
): { graph: FileGraph; listCount: number } {
  const lists = new ListGraph(sample, options);
  const { rows, heads } = lists;
  const seen = new Set<number>();
  const firstLine = getListRows(sample, options)[0]?.line ?? Infinity;
  while (rows.nextFrom(firstLine)) {
    if (rows.isEmpty(0)) rows.fail("a list must start with its vertex");
    if (heads.push(lists.getCode(0)) > seen.add(heads.at(-1)!).size && isStrict)
      rows.fail(`${quote(rows.getText(0))} heads two lists: do the names have spaces?`);
    lists.addNeighbours(1);
  }
  return { graph: lists.build(), listCount: heads.length };
}

export function readAdjacencyLists(sample: Sample, options: ReadOptions): FileGraph {
  if (isMultiline(sample)) return readMultilineLists(sample, options);
  const { graph, listCount } = readLists(sample, options, isFromNetworkx(sample));
  if (graph.vertexCount > listCount && isFromNetworkx(sample))
    throw new InputError(
      "networkx writes a list for each vertex, and some here have none: the file is truncated, or its names have spaces",
    );
  return dropMirrorCount(graph);
}

export function matchAdjacencyLists(
  sample: Sample,
  options: ReadOptions,
  hasColons: boolean,
): Match | undefined {
  if (isMultiline(sample)) return { graph: readMultilineLists(sample, options), confidence: "certain" };
  const rows = getListRows(sample, options);
  const heads = getColumn(rows, 0);
  const isNumbered = heads.every(isInteger);
  const isId = (cell: string): boolean =>
    isInteger(cell) ? heads.some(isInteger) : !isNumbered && !isNumber(cell) && !/^[#%{]/.test(cell);
  if (rows.length < 2 || !isDistinct(heads) || !rows.every(({ cells }) => cells.filter(Boolean).every(isId)))
    return undefined;
  const widths = new Set(rows.map(({ cells }) => cells.length));
  const isRagged = widths.size > 1 || hasColons;
  if (!isRagged && (rows[0].cells.length < 3 || !rows.every(({ cells }) => isDistinct(cells))))
    return undefined;
  // The row names of pandas and R.
  const [first, ...rest] = sample.rows;
  if (
    first.cells[0] === "" ||
    (first.isQuoted && rest.every(({ cells }) => cells.length === first.cells.length + 1))
  )
    return undefined;
  // A path or a cycle with integer weights.
  const isWeightedPath = !isRagged && isPath(rows);
  if (isWeightedPath && !sample.isComplete && widths.has(3)) return undefined;

  const { graph, listCount } = readLists(sample, options, true);
  const createMatch = (confidence: Match["confidence"]): Match => ({
    graph: dropMirrorCount(graph),
    confidence,
  });
  const isClosed = graph.vertexCount === listCount;
  if (hasColons)
    return createMatch(
      isNumbered || graph.vertexCount < listCount + graph.edgeCount ? "certain" : "possible",
    );
  // A lone cell in the first row may be a title or the vertex count.
  if (
    rows[0].cells.length === 1 &&
    !/^[01]$/.test(heads[0]) &&
    graph.offsets.some((offset, v) => offset === graph.offsets[v + 1])
  )
    return createMatch("possible");
  if (isSymmetric(graph)) return createMatch(isWeightedPath && widths.has(3) ? "plausible" : "certain");
  // networkx lists each edge once, so its last list is empty.
  if (widths.has(1)) return createMatch(isClosed ? "certain" : "possible");
  if (graph.loopsDropped > 0 || (isWeightedPath && (!isClosed || widths.has(3)))) return undefined;
  if (isClosed) return createMatch("plausible");
  return isRagged || (!widths.has(3) && graph.vertexCount < 2 * listCount)
    ? createMatch("possible")
    : undefined;
}

/** Line i lists the neighbours of vertex i, which count from 1 unless there is a 0. */
export function readNeighbourLists({ table, rows: [first] }: Sample, options: ReadOptions): FileGraph {
  const records = new EdgeRecords(options);
  let [count, min, max] = [0, 1, 0];
  for (const rows = new Rows(table); rows.next();) {
    count = rows.line - first.line + 1;
    for (const cell of rows.getCells()) {
      if (!isInteger(cell) || Number(cell) > table.bytes.length)
        rows.fail(`${quote(cell)} is not the number of a line`);
      records.add(count - 1, Number(cell));
      [min, max] = [Math.min(min, Number(cell)), Math.max(max, Number(cell))];
    }
  }
  if (max - min >= count) throw new InputError(`the vertex ${max} has no line: there are ${count}`);
  const { ends } = records;
  for (let i = 1; i < ends.length; i += 2) ends[i] -= min;
  return records.build(count, min === 0 ? null : createNamesFromOne(count));
}

export function matchNeighbourLists(sample: Sample, options: ReadOptions): Match | undefined {
  const lists = new Map(
    sample.rows.map(({ cells, line }) => [line - sample.rows[0].line, cells.map(Number)]),
  );
  const isMirrored = (base: number): boolean =>
    lists
      .entries()
      .every(([u, list]) =>
        list.every((v) => v - base !== u && (lists.get(v - base)?.includes(u + base) ?? !sample.isComplete)),
      );
  // The lists of a union of cycles are also its edges, up to isomorphism, unless a list is repeated.
  const isPairs = sample.rows.every(({ cells }) => cells.length === 2);
  if (
    (isPairs && isDistinct(sample.rows.map(({ cells }) => cells.join()))) ||
    !(isMirrored(0) || isMirrored(1))
  )
    return undefined;
  const graph = readNeighbourLists(sample, options);
  return isSymmetric(graph)
    ? { graph: dropMirrorCount(graph), confidence: isPairs ? "possible" : "certain" }
    : undefined;
}

/** Rows `source interaction target...`, or an isolated vertex. */
export function readSif(sample: Sample, options: ReadOptions): FileGraph {
  const lists = new ListGraph(sample, options);
  for (const { rows } = lists; rows.next(); lists.addNeighbours(2)) {
    if (rows.count === 2 || rows.isEmpty(0))
      rows.fail(`a row must be \`source interaction target\`, got ${quote(rows.getCells().join(" "))}`);
    lists.heads.push(lists.getCode(0));
  }
  return lists.build();
}

export function matchSif({ rows }: Sample): Match | undefined {
  const interactions = rows.flatMap(({ cells }) => cells.slice(1, 2));
  const names = new Set(rows.flatMap(({ cells }) => cells.toSpliced(1, 1)));
  const isSif =
    rows.every(({ cells }) => cells.length !== 2 && !cells.at(-1)!.startsWith("{")) &&
    rows.some(({ cells }) => cells.length !== rows[0].cells.length);
  return isSif &&
    !isDistinct(interactions) &&
    interactions.every((word) => !isNumber(word) && !names.has(word))
    ? { confidence: "possible" }
    : undefined;
}

/** A line `# vertex`, then a row `neighbour [weight]` for each of its edges. */
export function readLgl(sample: Sample, options: ReadOptions): FileGraph {
  const lists: ListGraph = new ListGraph(sample, options, (text) =>
    lists.heads.push(lists.ids.getTextCode(text.slice(1).trim())),
  );
  const isWeighted = isWeightRequested(options.edgeWeights);
  for (const { rows, records } = lists; rows.next(); lists.addNeighbours(0, 1)) {
    if (lists.heads.length === 0 || rows.count > 2)
      rows.fail("expected `# vertex`, then rows `neighbour [weight]`");
    if (rows.count === 2) records.attributes.add("weight");
    if (isWeighted) records.addWeight(records.count, rows.getText(1), rows.getLocation);
  }
  return lists.build();
}

export function matchLgl(sample: Sample, options: ReadOptions): Match | undefined {
  const { comments, rows } = sample;
  const isLgl =
    comments[0]?.line < rows[0].line &&
    comments.every(({ text }) => /^# \S+$/.test(text)) &&
    rows.every(({ cells }) => cells.length === 1 || (cells.length === 2 && isNumber(cells[1])));
  if (!isLgl) return undefined;
  const names = new Set(getColumn(rows, 0));
  const isLinked = comments.some(({ text }) => names.has(text.slice(2)));
  const hasWeights = rows.some(({ cells }) => cells.length === 2);
  const hasIntegerRows = rows.every(({ cells }) => cells.every(isInteger));
  if (hasWeights && hasIntegerRows && !comments.every(({ text }) => isInteger(text.slice(2))))
    return undefined;
  const isCertain = hasWeights ? isLinked && !hasIntegerRows : comments.length > 1;
  return { graph: readLgl(sample, options), confidence: isCertain ? "certain" : "possible" };
}
