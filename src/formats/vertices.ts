// Isolated vertices, which an edge list cannot hold.
import { InputError } from "../core/errors.ts";
import { edgeEnds, findEdge } from "../graph/graph.ts";
import { vertexName } from "../graph/names.ts";
import { buildOrderedGraph } from "../graph/order.ts";
import type { FileGraph } from "./options.ts";
import { findEquivalentVertex } from "./tables/equivalent-names.ts";
import { failAt, quote, SPACE } from "./text/bytes.ts";
import { isNumber } from "./text/decimals.ts";
import { findFilledColumns, NAME_HEADING, normaliseHeading } from "./text/header.ts";
import { readFirstRows, Rows } from "./text/rows.ts";
import { openTable } from "./text/table.ts";

/** The graph with its edges renumbered as `ends`, in a larger set of vertices. */
export function replaceVertices(
  graph: FileGraph,
  vertexCount: number,
  ends: Int32Array,
  names: FileGraph["names"],
): FileGraph {
  const { loopsDropped, duplicatesMerged, couplings } = graph;
  if (couplings?.energy)
    throw new InputError("a binary quadratic model lists its own variables, so it takes no --vertices");
  const replaced = buildOrderedGraph(vertexCount, ends, names);
  const weights = couplings?.weights?.slice();
  couplings?.weights?.forEach(
    (weight, e) => (weights![findEdge(replaced, ends[2 * e], ends[2 * e + 1])] = weight),
  );
  return {
    ...graph,
    inputNames: undefined,
    ...replaced,
    ...(weights && { couplings: { ...couplings, weights } }),
    loopsDropped,
    duplicatesMerged,
  };
}

/** The graph with those of the named vertices that it lacks. */
export function addVertices(graph: FileGraph, vertices: ArrayLike<string | number>): FileGraph {
  const added = new Set(Array.from(vertices, String).filter((name) => findEquivalentVertex(graph, name) < 0));
  if (added.size === 0) return graph;
  const names = Array.from({ length: graph.vertexCount }, (_, v) => vertexName(graph, v)).concat([...added]);
  return replaceVertices(graph, names.length, edgeEnds(graph).slice(), names);
}

/** One name in each row: in the column headed `vertex`, `id`, `name` or the like, else in the first. */
export async function parseVertexNames(bytes: Uint8Array): Promise<string[]> {
  const table = await openTable(bytes, { nameCount: 1, isSpreadsheet: false, onAmbiguity: "separate" });
  const sample = readFirstRows(table);
  const findColumn = (cells: string[]): number =>
    cells.findIndex((cell) => NAME_HEADING.test(normaliseHeading(cell)));
  const isBlankSeparated = table.separator === SPACE;
  const header = sample.find(
    ({ cells }, i) =>
      findColumn(cells) >= 0 &&
      !cells.some(isNumber) &&
      (!isBlankSeparated || cells.length <= (sample[i + 1]?.cells.length ?? 1)),
  );
  const [first, ...rest] = sample;
  if (!first) throw new InputError("the file has no vertices");
  const column = header ? findColumn(header.cells) : findFilledColumns(first.cells)[0];
  const isUnlike = (cell: string, i: number): boolean =>
    !/\d/.test(cell) && rest.every(({ cells }) => /\d/.test(cells[i]));
  if (
    !header &&
    (rest.length > 0 ? first.cells.some((cell, i) => cell && isUnlike(cell, i)) : first.cells.length > 2)
  )
    failAt(
      first.line,
      `${quote(first.cells.join(" "))} may not be one vertex: write one vertex in each row, under the heading "vertex"`,
    );
  const names: string[] = [];
  for (const rows = new Rows(table); rows.nextFrom((header?.line ?? 0) + 1);) {
    const isOneName =
      isBlankSeparated &&
      !(header && header.cells.length > 1) &&
      !rows.isQuoted &&
      !/^([#%]|$)/.test(rows.getText(1)) &&
      !isNumber(rows.getText(1));
    names.push(
      isOneName ? rows.getCells().join(" ") : rows.getText(column) || rows.fail("the vertex has no name"),
    );
  }
  return names;
}
