// Vertex names as each kind of output writes them.
import type { Graph } from "../../graph/graph.ts";
import { vertexName } from "../../graph/names.ts";
import { createStringTable, type StringTable } from "../text/byte-writer.ts";

const escapeCharacter = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** A cell in quotes, if it would otherwise be split or taken for a comment. */
export function quoteCell(text: string): string {
  return /[\s",;|]|^[#%{]|^$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Whether a spreadsheet would evaluate the text as a formula, ignoring any leading apostrophes. */
export const needsFormulaEscape = (text: string): boolean =>
  /^'*(\s*[=+\-@]|[\t\r])/.test(text) && !/^-\d+$/.test(text);

/** A cell of CSV. An apostrophe goes before what a spreadsheet would run as a formula. */
export function formatCsvCell(text: string): string {
  return quoteCell(needsFormulaEscape(text) ? `'${text}` : text);
}

/** The inside of a JSON string, with the control characters escaped that JSON would leave to reach a terminal. */
export function escapeJson(text: string): string {
  return JSON.stringify(text)
    .slice(1, -1)
    .replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escapeCharacter);
}

const XML_ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** The inside of an XML attribute. Characters that XML cannot hold in any form are escaped, as in `\u0001`. */
export function escapeXml(text: string): string {
  return text
    .replace(
      /[&<>"\t\n\r\x7f-\x9f]/g,
      (character) => XML_ENTITIES[character] ?? `&#${character.charCodeAt(0)};`,
    )
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, escapeCharacter);
}

/** Every vertex's name, escaped, between two fixed texts. Integers need no escaping in any format. */
export function createNameTable(
  graph: Graph,
  escape: (name: string) => string,
  prefix = "",
  suffix = "",
): StringTable {
  const { names } = graph;
  return createStringTable(graph.vertexCount, (writer, v) => {
    writer.writeText(prefix);
    if (names) writer.writeText(names instanceof Float64Array ? vertexName(graph, v) : escape(names[v]));
    else {
      writer.reserve(10);
      writer.writeInteger(v);
    }
    writer.writeText(suffix);
  });
}
