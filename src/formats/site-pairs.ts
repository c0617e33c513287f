// Files with two sites in each row.
import { InputError } from "../core/errors.ts";
import { checkArity, optionsSchema, parseArgument } from "../core/schema.ts";
import { findEdge } from "../graph/graph.ts";
import { vertexName } from "../graph/names.ts";
import type { Sites } from "../graph/sites.ts";
import type { Site } from "../models/sites.ts";
import { sitesSchema, tableEntries } from "./options.ts";
import { findNamedVertex, type ValueOptions } from "./site-values.ts";
import { failAt, quote, SPACE } from "./text/bytes.ts";
import { readContent, type Content } from "./text/content.ts";
import { isNumber } from "./text/decimals.ts";
import { findEndColumns, findFilledColumns } from "./text/header.ts";
import { readFirstRows, Rows, type Row } from "./text/rows.ts";
import { openTable } from "./text/table.ts";

async function readRows(
  bytes: Uint8Array,
  { siteType, graph }: Sites,
  { separator }: ValueOptions,
): Promise<[Site, Site][]> {
  const nameCount = siteType === "edge" ? 4 : 2;
  const form = siteType === "edge" ? "two edges, `u v x y`" : "two vertices, `u v`";
  const table = await openTable(bytes, {
    nameCount,
    isSpreadsheet: false,
    onAmbiguity: "separate",
    separator,
  });
  const isBlankSeparated = table.separator === SPACE;
  const isVertex = (cell: string): boolean => cell !== "" && findNamedVertex(graph, cell) >= 0;
  // A row of data starts with a vertex, or has the shape of one that does. Above it may be titles and a header.
  const isData = ({ cells }: Row): boolean => {
    const filled = cells.filter(Boolean);
    if (filled.length === 0) return false;
    return (
      isVertex(filled[0]) ||
      filled.every(isNumber) ||
      ((filled.length === nameCount || !isBlankSeparated) && filled.some(isVertex))
    );
  };
  const first = readFirstRows(table);
  const start = first.findIndex(isData);
  if (start < 0) throw new InputError(`the file has no rows of ${form} with vertices of the graph`);
  const { cells, line } = first[start];
  if (findEndColumns(cells) && cells.filter(Boolean).every(isVertex) && cells.some((cell) => cell.length > 1))
    failAt(
      line,
      `${quote(cells.join(" "))} may be a header or a pair: start a header with #, or put one above a pair`,
    );
  const header = first[start - 1]?.cells;
  const headed = header?.length === cells.length && nameCount === 2 ? findEndColumns(header) : undefined;

  const pairs: [Site, Site][] = [];
  for (const rows = new Rows(table); rows.nextFrom(line);) {
    const own = rows.getCells();
    if (own.join() === header?.join()) continue;
    const commentIndex = isBlankSeparated
      ? own.findIndex((cell, i) => i >= nameCount && /^[#%]/.test(cell))
      : -1;
    const columns = headed ?? findFilledColumns(commentIndex < 0 ? own : own.slice(0, commentIndex));
    if (columns.length !== nameCount) rows.fail(`a row must be ${form}, got ${quote(own.join(" "))}`);
    const vertices = columns.map((column) => {
      const vertex = findNamedVertex(graph, rows.getText(column));
      return vertex >= 0 ? vertex : rows.fail(`the graph has no vertex ${quote(rows.getText(column))}`);
    });
    const names = vertices.map((vertex) => vertexName(graph, vertex));
    const getEdge = (i: number): Site =>
      findEdge(graph, vertices[i], vertices[i + 1]) >= 0
        ? [names[i], names[i + 1]]
        : rows.fail(`the graph has no edge ${quote(`${names[i]},${names[i + 1]}`)}`);
    pairs.push(siteType === "edge" ? [getEdge(0), getEdge(2)] : [names[0], names[1]]);
  }
  return pairs;
}

/** Reads the `pairs` of an estimate: rows `u v`, or `u v x y` for two edges of a matching, with any usual separator. */
export async function readSitePairs(
  content: Content,
  sites: Sites,
  options?: ValueOptions,
  ...extra: []
): Promise<[Site, Site][]> {
  checkArity(extra, 0);
  const checked = parseArgument("options", optionsSchema(tableEntries), options);
  parseArgument("model", sitesSchema, sites);
  return readContent(content, checked.fileName, (bytes) => readRows(bytes, sites, checked));
}
