// A table of unknown format is tried under each interpretation, and is read only if they agree on one graph.
import { InputError } from "../../core/errors.ts";
import { vertexName } from "../../graph/names.ts";
import { isSmiles, type GraphFormat } from "../detect.ts";
import { readMetis } from "../graphs/metis.ts";
import { catchInputError } from "../graphs/records.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { encode, decodePrefix, SPACE } from "../text/bytes.ts";
import { findEndColumns } from "../text/header.ts";
import { sampleTable, type Sample } from "../text/rows.ts";
import { openTable } from "../text/table.ts";
import { getColumn, isInteger } from "./columns.ts";
import { findKnownHeader } from "./edge-layout.ts";
import { readEdgeList } from "./edge-list.ts";
import { matchAdjacencyLists, matchLgl, matchNeighbourLists, matchSif } from "./lists.ts";
import { matchAdjacency, matchBiadjacency } from "./matrix.ts";
import { parsePreamble } from "./preamble.ts";

/** An interpretation that accounts for every cell. */
export interface Match {
  /**
   * `certain`: redundancy in the file (symmetry, labels, counts) confirms it, so it excludes the other two.
   * `plausible`: it is used if no other match gives a different graph.
   * `possible`: it is used only when the user names the format, and it blocks a plausible match with another graph.
   */
  confidence: "certain" | "plausible" | "possible";
  graph?: FileGraph;
}

type Matcher = (sample: Sample, options: ReadOptions, hasColons: boolean) => Match | undefined;

const createMetisMatcher =
  (isChaco: boolean): Matcher =>
  ({ table, rows }, options) => {
    const { cells } = rows[0];
    if (
      options.header !== undefined ||
      cells.length > 4 ||
      !cells.every(isInteger) ||
      !(Number(cells[1]) > 0)
    )
      return undefined;
    if (isChaco && !/^1[01]{2}$/.test(cells[2])) return undefined;
    const isPairs = rows.every((row) => row.cells.length === 2);
    return { graph: readMetis(table.bytes, options, isChaco), confidence: isPairs ? "possible" : "certain" };
  };

const INTERPRETATIONS: [GraphFormat, description: string, Matcher][] = [
  ["adjacency", "an adjacency matrix", matchAdjacency],
  ["biadjacency", "a biadjacency matrix", matchBiadjacency],
  ["metis", "METIS", createMetisMatcher(false)],
  ["chaco", "Chaco", createMetisMatcher(true)],
  ["sif", "SIF", matchSif],
  ["adjlist", "adjacency lists", matchAdjacencyLists],
  ["neighbours", "the neighbours of one vertex on each line", matchNeighbourLists],
  ["lgl", "LGL", matchLgl],
  ["smiles", "SMILES", matchSmiles],
];

/** Whether the two have the same vertices and edges, in the same order. */
const isSameGraph = (a?: FileGraph, b?: FileGraph): boolean =>
  a !== undefined &&
  a.vertexCount === b?.vertexCount &&
  a.offsets.every(
    (offset, v) => offset === b.offsets[v] && (v === 0 || vertexName(a, v - 1) === vertexName(b, v - 1)),
  ) &&
  a.neighbours.every((vertex, i) => vertex === b.neighbours[i]);

/** Whether the lines are lists such as `1: 2 3` or `1 -> [2, 3]`. */
function isPunctuatedList(bytes: Uint8Array): boolean {
  const lines = decodePrefix(bytes.subarray(0, 1 << 14))
    .split(/[\r\n]+/, 100)
    .filter((line) => /^\s*[^\s#%]/.test(line));
  const hasColons =
    lines.length > 0 && lines.every((line) => /^\s*([^\s:,]+ *:(\s[^:]*|$)|\d+:[\d\s,]*)$/.test(line));
  return (
    hasColons ||
    (lines.every((line) => /^\s*\S+ ->/.test(line)) && lines.some((line) => /^[^{"]*,/.test(line)))
  );
}

function stripListPunctuation(bytes: Uint8Array): Uint8Array {
  const marks = encode(":,;[]{}");
  const isArrow = (i: number): boolean => bytes[i] === 45 && bytes[i + 1] === 62;
  return bytes.map((byte, i) => (marks.includes(byte) || isArrow(i) || isArrow(i - 1) ? SPACE : byte));
}

/** Rows `SMILES name`. Atom symbols are names of vertices too, so only a ring or a branch is conclusive. */
function matchSmiles({ rows }: Sample): Match | undefined {
  const formulas = getColumn(rows, 0);
  if (
    !formulas.every(isSmiles) ||
    formulas.every(({ length }) => length < 2) ||
    getColumn(rows, 1).some((name) => formulas.includes(name))
  )
    return undefined;
  return {
    confidence: formulas.some((text) => text.length > 4 && /[(=]|\d[A-Za-z]/.test(text))
      ? "certain"
      : "possible",
  };
}

/** Splits a file of the expected format into cells, and samples its rows. */
export async function sampleGraphTable(
  bytes: Uint8Array,
  options: ReadOptions,
  format?: GraphFormat,
): Promise<Sample> {
  const stripped = format === "adjlist" && isPunctuatedList(bytes) ? stripListPunctuation(bytes) : undefined;
  const { comments, separator = stripped && "space" } = options;
  const isSpreadsheet = format === "csv" || format === "tsv";
  const onAmbiguity = format === "adjacency" ? "separate" : "ask";
  const table = await openTable(stripped ?? bytes, { nameCount: 2, isSpreadsheet, onAmbiguity, separator });
  return sampleTable({ ...table, comments });
}

/** The format of a table, with its graphs if they were read on the way. `hint` is the format of the file's extension. */
export async function inferFormat(
  bytes: Uint8Array,
  options: ReadOptions,
  hint?: GraphFormat,
): Promise<{ format: GraphFormat; graphs?: FileGraph[] }> {
  const { sourceColumn, targetColumn, groupBy, edgeWeights, vertexWeights } = options;
  const hasColumnOptions =
    (sourceColumn ?? targetColumn ?? groupBy) !== undefined || isInteger(edgeWeights ?? "");
  const hasColons = !hasColumnOptions && isPunctuatedList(bytes);
  const sample = await sampleGraphTable(bytes, options, hasColons ? "adjlist" : hint);
  const { table, rows } = sample;
  const edgeFormat = table.isSpreadsheet ? "csv" : "edgelist";
  const header = rows[findKnownHeader(sample, options)];
  if (
    hasColumnOptions ||
    rows.length === 0 ||
    (header && findEndColumns(header.cells)) ||
    parsePreamble(sample).isEdgeList
  )
    return {
      format: edgeFormat,
      graphs: vertexWeights === undefined ? readEdgeList(sample, options, true) : undefined,
    };

  // The structure alone decides the format: weights that a format lacks must not exclude it.
  const structural = { ...options, edgeWeights: undefined, vertexWeights: undefined };
  const matches = INTERPRETATIONS.flatMap(([format, description, match]) => {
    if (hasColons && format !== "adjlist") return [];
    const result = catchInputError(() => match(sample, structural, hasColons));
    return result && !(result instanceof InputError) ? [{ ...result, format, description }] : [];
  });
  const certain = matches.filter(({ confidence }) => confidence === "certain");
  const candidates = certain.length > 0 ? certain : matches;
  const edgeList =
    certain.length > 0 || hasColons
      ? undefined
      : catchInputError(() => readEdgeList(sample, { ...options, vertexWeights: undefined }, true)[0]);
  if (edgeList && !(edgeList instanceof InputError))
    candidates.unshift({
      graph: edgeList,
      confidence: "plausible",
      format: edgeFormat,
      description: "an edge list",
    });
  const best = candidates.find(({ confidence }) => confidence !== "possible");
  if (best && candidates.every((other) => other === best || isSameGraph(best.graph, other.graph))) {
    const isComplete =
      best.graph && (best.graph === edgeList || (edgeWeights ?? vertexWeights) === undefined);
    return { format: best.format, graphs: isComplete ? [best.graph!] : undefined };
  }
  if (candidates.length === 0)
    throw (
      edgeList ?? new InputError("the file is not a graph: its `name: value` lines are not adjacency lists")
    );
  const choices = candidates
    .map(({ description, format }) => `${description} (--format ${format})`)
    .join(" or ");
  throw new InputError(
    edgeList instanceof InputError
      ? `the file is not a graph, unless it is ${choices}; as an edge list, ${edgeList.message.replace("the file is not a graph: ", "")}`
      : `the file may be ${choices}: pass one of these flags`,
  );
}
