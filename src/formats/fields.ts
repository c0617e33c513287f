import { checkArity, optionsSchema, parseArgument } from "../core/schema.ts";
import type { Graph } from "../graph/graph.ts";
import { checkGraph } from "../graph/schema.ts";
import { tableEntries, type SiteValue } from "./options.ts";
import { readSiteValues, type ValueOptions } from "./site-values.ts";
import { decode, failAt } from "./text/bytes.ts";
import { readContent, type Content } from "./text/content.ts";
import { DecimalParser } from "./text/decimals.ts";

/** The values of a file that is one column or one row, under optional headings. Undefined for any other shape. */
function readList(
  bytes: Uint8Array,
  vertexCount: number,
  { decimal }: ValueOptions,
): Float64Array | undefined {
  const separators = decimal === "comma" ? /[\s;|"[\]]+/ : /[\s,;|"[\]]+/;
  const lines = decode(bytes, 0, bytes.length)
    .split(/\r\n?|\n/)
    .map((text, index) => ({
      cells: text
        .replace(/[#%].*/, "")
        .split(separators)
        .filter(Boolean),
      line: index + 1,
    }))
    .filter(({ cells }) => cells.length > 0);
  const rows = lines.slice(
    lines.findIndex(({ cells }) => cells.every((cell) => /^[+-]?([\d.,]|nan$|inf)/i.test(cell))),
  );
  const isRow = rows.length === 1 && rows[0].cells.length > 2;
  const isColumn = rows.length > 0 && rows.every(({ cells }) => cells.length === 1);
  if (!isRow && !isColumn) return undefined;
  const decimals = new DecimalParser(decimal);
  const values = rows.flatMap(({ cells, line }) =>
    cells.map((cell) => decimals.read(cell, () => `line ${line}`)),
  );
  if (values.length !== vertexCount)
    failAt(
      rows.at(-1)!.line,
      `the file has ${values.length} values, and the graph has ${vertexCount} vertices`,
    );
  return Float64Array.from(values);
}

/** Reads the `fields` of an Ising model: rows `vertex value`, or one value for each vertex in order. */
export async function readFields(
  content: Content,
  graph: Graph,
  options?: ValueOptions,
  ...extra: []
): Promise<SiteValue[] | Float64Array> {
  checkArity(extra, 0);
  const checked = parseArgument("options", optionsSchema(tableEntries), options);
  const { vertexCount } = checkGraph(graph);
  const list = await readContent(content, checked.fileName, (bytes) => readList(bytes, vertexCount, checked));
  return list ?? readSiteValues(content, { siteType: "vertex", graph }, options);
}
