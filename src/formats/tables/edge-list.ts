// A row for each edge: whitespace-separated lists (SNAP, KONECT, networkx), CSV and TSV.
import { InputError } from "../../core/errors.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { findVertex, vertexName } from "../../graph/names.ts";
import { createNamesFromOne } from "../../graph/order.ts";
import { IdTable, numberByAppearance } from "../graphs/id-table.ts";
import { checkDeclaredSize, createBipartiteNames, EdgeRecords } from "../graphs/records.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { COMMA, encode, failAt, quote } from "../text/bytes.ts";
import { isNumber } from "../text/decimals.ts";
import { isIndexHeading } from "../text/header.ts";
import { OPEN_BRACE, Rows, type Sample } from "../text/rows.ts";
import { SEMICOLON } from "../text/table.ts";
import { addVertices, replaceVertices } from "../vertices.ts";
import { hasDictionary, parseDictionary } from "./columns.ts";
import { checkComments, checkExtraCells, checkLastRow, checkShape } from "./edge-checks.ts";
import { findLayout, type Layout } from "./edge-layout.ts";
import type { SizeLine } from "./header-row.ts";
import { readIntegerPairs } from "./integer-pairs.ts";
import { parsePreamble, type Preamble } from "./preamble.ts";
import { checkLetterCase, mergeEquivalentIds } from "./equivalent-names.ts";

/** The edges of one graph. */
interface Group {
  ids: IdTable;
  records: EdgeRecords;
}

function findUnusedColumns({ body, header, ends, weight, group }: Layout): string[] {
  const unused = new Set<string>();
  for (const { cells } of body)
    for (const [i, cell] of cells.entries()) {
      if (i > 1 && /^[#%]/.test(cell)) break;
      if (ends.includes(i) || i === weight || i === group || (i === 0 && header && isIndexHeading(header[0])))
        continue;
      if (isNumber(cell) || /^[+-]?(nan|inf(inity)?)$/i.test(cell)) unused.add(header?.[i] || String(i + 1));
      else if (cell.startsWith("{"))
        for (const [key, value] of parseDictionary(cell)) if (isNumber(value)) unused.add(key);
    }
  return [...unused];
}

function readRows(sample: Sample, layout: Layout, getGroup: (rows: Rows) => Group, isStrict: boolean): void {
  const { table } = sample;
  const { body, header, weight, ends } = layout;
  const [from, to] = ends;
  const comments: Sample["comments"] = [];
  const rows = new Rows(table, (text, line) => {
    if (/^.[^\s#%]/.test(text) && comments.length < 100) comments.push({ text, line });
  });
  const getCode = (ids: IdTable, cell: number): number =>
    rows.isEmpty(cell)
      ? rows.fail(`an edge needs two vertices, got ${quote(rows.getCells().join(" "))}`)
      : ids.getCode(rows.bytes, rows.starts[cell], rows.ends[cell]);
  const getWeight = (): string =>
    typeof weight === "number"
      ? rows.getText(weight)
      : (parseDictionary(rows.getText(rows.count - 1)).get(weight!) ?? "");
  // Concatenated files repeat their header.
  const headings =
    header && !isNumber(header[from] ?? "") ? ends.map((i) => encode(header[i] ?? "")) : undefined;
  const widths = body.map((row) => (hasDictionary(row) ? 0 : row.width));
  const width = header?.length ?? Math.max(from + 1, to + 1, Math.min(...widths));
  const isFastPath = from === 0 && to === 1 && weight === undefined && layout.group === undefined;
  while (rows.nextFrom(body[0]?.line ?? Infinity)) {
    if (headings && rows.hasBytes(from, headings[0]) && rows.hasBytes(to, headings[1])) continue;
    if (rows.count > width) {
      if (
        header &&
        table.separator === COMMA &&
        (weight !== undefined || !isNumber(rows.getText(rows.count - 1)))
      )
        rows.fail(
          "this row has more cells than the header: a name or a number with a comma in it needs quotes",
        );
      const isDictionary = rows.count === width + 1 && rows.bytes[rows.starts[width]] === OPEN_BRACE;
      if (isStrict && !isDictionary) checkExtraCells(rows, layout, width);
    }
    const { ids, records } = getGroup(rows);
    const u = getCode(ids, from);
    const v = getCode(ids, to);
    if (ids.isClosed && Math.max(u, v) >= ids.directLimit)
      rows.fail(
        `the vertex ${quote(ids.getText(Math.max(u, v)))} is not among the ${ids.directLimit} declared, which count from 0`,
      );
    if (typeof weight === "number" && records.requiresWeights && rows.isEmpty(weight))
      rows.fail(`the weight in column ${weight + 1} is missing`);
    if (weight !== undefined) records.addWeight(records.count, getWeight(), rows.getLocation);
    records.add(u, v);
    if (isFastPath && u < ids.directLimit) readIntegerPairs(rows, ids.directLimit, records);
  }
  if (!isStrict) return;
  checkComments({ ...sample, comments }, body);
  checkLastRow(rows, layout);
}

/** KONECT numbers each side of a bipartite graph from 1, so the same id on the two sides is two vertices. */
function buildBipartite({ records, ids }: Group): FileGraph {
  const left = ids.getTexts(numberByAppearance(records.ends, ids, 0, 2));
  const right = ids.getTexts(numberByAppearance(records.ends, ids, 1, 2, left.length));
  const names = left.map((name) => `L${name}`).concat(right.map((name) => `R${name}`));
  return records.build(names.length, names);
}

/** The graph under a first line `n m`. Its vertices count from 1, unless there is a 0. */
function buildSized({ records, ids }: Group, { vertexCount, edgeCount, line }: SizeLine): FileGraph {
  checkDeclaredSize(line, vertexCount);
  const { ends, count } = records;
  if (edgeCount !== undefined && count !== edgeCount && count !== 2 * edgeCount)
    failAt(line, `${edgeCount} edges are declared, but ${count} follow`);
  const base = ends.includes(0) ? 0 : 1;
  for (let i = 0; i < ends.length; i++) {
    const vertex = (ends[i] < ids.directLimit ? ends[i] : Number(ids.getText(ends[i]))) - base;
    if (!(Number.isInteger(vertex) && vertex >= 0 && vertex < vertexCount))
      failAt(
        line,
        `${vertexCount} vertices are declared, and ${quote(ids.getText(ends[i]))} is not among them`,
      );
    ends[i] = vertex;
  }
  return records.build(vertexCount, base === 0 ? null : createNamesFromOne(vertexCount));
}

/** Adds the isolated vertices that a comment declares, if the ids are numbers in that range. */
function addDeclaredVertices(graph: FileGraph, { vertexCounts }: Preamble): FileGraph {
  const [leftCount = 0, rightCount] = vertexCounts;
  const total = leftCount + (rightCount ?? 0);
  if (graph.vertexCount >= total) return graph;
  const base = findVertex(graph, 0) >= 0 ? 0 : 1;
  const indices = Int32Array.from({ length: graph.vertexCount }, (_, v) => {
    const [, side, id] =
      (rightCount === undefined ? /^()(0|[1-9]\d*)$/ : /^([LR])([1-9]\d*)$/).exec(vertexName(graph, v)) ?? [];
    const index = Number(id) - base;
    if (index < (side === "R" ? rightCount : leftCount)) return side === "R" ? leftCount + index : index;
    throw new InputError(
      `a comment declares ${total} vertices, but the edges have ${graph.vertexCount}: ` +
        "list the isolated ones with --vertices FILE, or remove the comment",
    );
  });
  const names =
    rightCount !== undefined
      ? createBipartiteNames(leftCount, rightCount)
      : base === 0
        ? null
        : createNamesFromOne(total);
  return replaceVertices(
    graph,
    total,
    edgeEnds(graph).map((v) => indices[v]),
    names,
  );
}

/** `isStrict` refuses rows that are unlikely to be edges, for a file that is not known to be an edge list. */
export function readEdgeList(sample: Sample, options: ReadOptions, isStrict = false): FileGraph[] {
  const { table } = sample;
  const preamble = parsePreamble(sample);
  const { idLimit, edgeCount, isolated, isOwn } = preamble;
  const isHeaderless = isOwn || (preamble.isEdgeList && sample.rows[0]?.cells.every(isNumber));
  const layout = findLayout(sample, isHeaderless ? { ...options, header: false } : options, isHeaderless);
  if (isStrict && !layout.isExplicit && layout.body.length > 0) checkShape(sample, layout);

  const unusedColumns = findUnusedColumns(layout);
  // A column of couplings that holds no number must be an error, and not a graph without weights.
  const isOtherColumn = (index: number): boolean => !layout.ends.includes(index) && index !== layout.group;
  if (options.couplings && layout.weight === undefined)
    unusedColumns.push(
      ...(layout.header ?? []).filter((name, i) => isOtherColumn(i) && /^(weight|coupling)s?$/i.test(name)),
    );
  function createGroup(fileSize: number): Group {
    const records = new EdgeRecords(options, fileSize / 10);
    records.hasSemicolons = table.separator === SEMICOLON;
    for (const column of unusedColumns) records.attributes.add(column);
    return { records, ids: idLimit === undefined ? IdTable.forSize(fileSize) : IdTable.forRange(idLimit) };
  }
  const { group: groupColumn, size } = layout;
  const singleGroup = groupColumn === undefined ? createGroup(table.bytes.length) : undefined;
  const groups = new Map<string | undefined, Group>(singleGroup && [[undefined, singleGroup]]);
  const getGroup = (rows: Rows): Group =>
    singleGroup ??
    groups.getOrInsertComputed(
      rows.getText(groupColumn!).trim() ||
        rows.fail(`column ${groupColumn! + 1}, which names the graph, is empty`),
      () => createGroup(0),
    );
  readRows(sample, layout, getGroup, isStrict);
  if (singleGroup && edgeCount && singleGroup.records.count < edgeCount.value)
    throw new InputError(
      `the file ends after ${singleGroup.records.count} edges, before those that ${quote(edgeCount.comment)} ` +
        "declares: if it was shortened on purpose, remove that comment",
    );
  const isDeclared =
    idLimit !== undefined || size || isolated.length + preamble.vertexCounts.length > 0 || options.vertices;
  if (layout.body.length === 0 && !(singleGroup && isDeclared))
    throw new InputError("the file has no edges: a graph without any is written `# n=K`");

  function buildGroup(group: Group): FileGraph {
    const { records, ids } = group;
    if (idLimit !== undefined) return records.build(idLimit, null);
    if (size) return buildSized(group, size);
    if (preamble.konect === "bip") return buildBipartite(group);
    const isVerbatim = isOwn || options.namesFrom === "id";
    if (!isVerbatim) mergeEquivalentIds(records.ends, ids);
    const codes = numberByAppearance(records.ends, ids);
    const graph = records.build(codes.length, ids.getNames(codes));
    if (!isVerbatim && table.isSpreadsheet && Array.isArray(graph.names)) checkLetterCase(graph.names);
    return addVertices(graph, isolated);
  }
  if (singleGroup)
    return [addDeclaredVertices(addVertices(buildGroup(singleGroup), options.vertices ?? []), preamble)];
  return Array.from(groups, ([name, group]) => ({ ...buildGroup(group), name }));
}
