// Files with a number for some sites: weights and targets.
import { InputError } from "../core/errors.ts";
import { checkArity, optionsSchema, parseArgument } from "../core/schema.ts";
import { findEdge, type Graph } from "../graph/graph.ts";
import { findVertex, vertexName } from "../graph/names.ts";
import { type Sites } from "../graph/sites.ts";
import { sitesSchema, tableEntries, type SiteValue, type TableOptions } from "./options.ts";
import { needsFormulaEscape } from "./results/escape.ts";
import { findEquivalentVertex } from "./tables/equivalent-names.ts";
import { COMMA, failAt, quote, SPACE } from "./text/bytes.ts";
import { DecimalParser, isNumber } from "./text/decimals.ts";
import { findEndColumns, findFilledColumns, NAME_HEADING, normaliseHeading } from "./text/header.ts";
import { readFirstRows, Rows, type Row } from "./text/rows.ts";
import { openTable, SEMICOLON } from "./text/table.ts";
import { readContent, type Content } from "./text/content.ts";

export interface ValueOptions extends TableOptions {
  /** Names the file in errors. */
  fileName?: string;
}

const VALUE_HEADING =
  /^(value|weight|fugacity|lambda|λ|activity|target|field|h|bias|threshold|marginal|probability|p)s?$/;

/** The vertex with this name, in any equivalent spelling or with the apostrophe of `formatCsvCell`. */
export function findNamedVertex(graph: Graph, name: string): number {
  const unescaped =
    name.startsWith("'") && needsFormulaEscape(name.slice(1)) ? findVertex(graph, name.slice(1)) : -1;
  return unescaped >= 0 ? unescaped : findEquivalentVertex(graph, name);
}

/** The columns of the names and then of the value, by their headings if those are known words. */
function findHeadedColumns(
  { cells, line }: Row,
  nameCount: number,
  isBlankSeparated: boolean,
): number[] | undefined {
  const headings = cells.map(normaliseHeading);
  const filled = findFilledColumns(cells);
  if (filled.length <= nameCount) return undefined;
  const vertex = headings.findIndex((heading) => NAME_HEADING.test(heading));
  const named = nameCount === 2 ? findEndColumns(cells) : vertex < 0 ? undefined : [vertex];
  const values = filled.filter((i) => !named?.includes(i) && VALUE_HEADING.test(headings[i]));
  if (values.length > 1)
    failAt(
      line,
      `the values may be under ${quote(cells[values[0]])} or ${quote(cells[values[1]])}: keep one`,
    );
  if (isBlankSeparated && !named && values[0] < nameCount)
    failAt(line, `${quote(cells.join(" "))} may be a title or a header: start a title with #`);
  const sites = named ?? filled.filter((i) => i !== values[0]).slice(0, nameCount);
  const rest = filled.filter((i) => !sites.includes(i));
  if (values.length === 0 && rest.length > 1)
    failAt(line, 'the values may be in more than one column: give their column the heading "value"');
  return [...sites, values[0] ?? rest[0]];
}

async function readRows(
  bytes: Uint8Array,
  { siteType, graph }: Sites,
  options: ValueOptions,
): Promise<SiteValue[]> {
  const nameCount = siteType === "edge" ? 2 : 1;
  const form = nameCount === 2 ? "`u v value`" : "`vertex value`";
  const { separator } = options;
  const table = await openTable(bytes, {
    nameCount,
    isSpreadsheet: false,
    onAmbiguity: "separate",
    separator,
  });
  const first = readFirstRows(table);
  // A row of data names a vertex, or has the shape of one that does. Above it may be titles and a header.
  const isData = ({ cells }: Row): boolean => {
    const filled = cells.filter(Boolean);
    const hasVertex = filled.some((cell) => findNamedVertex(graph, cell) >= 0);
    const headed = filled.some((cell) => VALUE_HEADING.test(normaliseHeading(cell)));
    const hasNumber = filled.some(isNumber);
    return hasVertex
      ? hasNumber || !headed
      : filled.length > nameCount && filled.slice(nameCount).every(isNumber);
  };
  const headerIndex = first.findIndex(
    ({ cells }) =>
      !cells.some(isNumber) &&
      cells.length > nameCount &&
      cells.some((c) => VALUE_HEADING.test(normaliseHeading(c))),
  );
  const hasTitle =
    headerIndex > 0 && first.slice(0, headerIndex).every(({ cells }) => findNamedVertex(graph, cells[0]) < 0);
  const start = first.findIndex((row, i) => (!hasTitle || i > headerIndex) && isData(row));
  if (start < 0) throw new InputError(`the file has no rows ${form}`);
  // With spaces as separators, only the cell count distinguishes a title from a header.
  const isBlankSeparated = table.separator === SPACE;
  const isSameWidth =
    start > 0 && (!isBlankSeparated || first[start - 1].cells.length === first[start].cells.length);
  const headed = isSameWidth ? findHeadedColumns(first[start - 1], nameCount, isBlankSeparated) : undefined;
  const header = headed && first[start - 1].cells;
  const offset = first[start].cells.findIndex(Boolean);
  const columns = headed ?? Array.from({ length: nameCount + 1 }, (_, i) => offset + i);
  const width = header?.length ?? offset + nameCount + 1;

  const rows = new Rows(table);
  const getVertex = (cell: number): number => {
    const vertex = findNamedVertex(graph, rows.getText(cell));
    return vertex >= 0
      ? vertex
      : rows.fail(
          `the graph has no vertex ${quote(rows.getText(cell))}: if it is isolated, add it with --vertices FILE`,
        );
  };
  const decimals = new DecimalParser(options.decimal);
  const values: SiteValue[] = [];
  while (rows.nextFrom(first[start].line)) {
    const text = rows.getText(columns[nameCount]).trim();
    if (text === header?.[columns[nameCount]]) continue;
    const hasComment = isBlankSeparated && /^[#%]/.test(rows.getText(width));
    if (text === "" || (rows.count > width && !hasComment)) {
      const hint =
        table.separator === COMMA && text
          ? ": a decimal comma needs quotes, or semicolons between columns"
          : "";
      rows.fail(`a row must be ${form}, got ${quote(rows.getCells().join(" "))}${hint}`);
    }
    const u = getVertex(columns[0]);
    const v = nameCount === 2 ? getVertex(columns[1]) : -1;
    const site = v < 0 ? vertexName(graph, u) : ([vertexName(graph, u), vertexName(graph, v)] as const);
    if (v >= 0 && findEdge(graph, u, v) < 0) rows.fail(`the graph has no edge ${quote(String(site))}`);
    values.push([site, decimals.read(text, rows.getLocation)]);
  }
  decimals.check(table.separator === SEMICOLON);
  return values;
}

/** Reads weights or targets: rows `vertex value`, or `u v value` for a matching, with any usual separator. */
export async function readSiteValues(
  content: Content,
  sites: Sites,
  options?: ValueOptions,
  ...extra: []
): Promise<SiteValue[]> {
  checkArity(extra, 0);
  const checked = parseArgument("options", optionsSchema(tableEntries), options);
  parseArgument("model", sitesSchema, sites);
  return readContent(content, checked.fileName, (bytes) => readRows(bytes, sites, checked));
}
