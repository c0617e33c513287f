import { checkChoice } from "../../core/checks.ts";
import { InputError } from "../../core/errors.ts";
import { COMMA, decodePrefix, findLineEnd, QUOTE, SPACE, TAB } from "./bytes.ts";
import { isNumber } from "./decimals.ts";
import { findEndColumns } from "./header.ts";
import type { Table } from "./rows.ts";

export const SEMICOLON = 59;
const SEPARATORS = { tab: TAB, semicolon: SEMICOLON, comma: COMMA, pipe: 124, space: SPACE };
type SeparatorName = keyof typeof SEPARATORS;
const SEPARATOR_NAMES = Object.keys(SEPARATORS) as SeparatorName[];

interface TableHints {
  /** The number of names at the start of a row. */
  nameCount: number;
  /** Whether the extension or the format is CSV or TSV. */
  isSpreadsheet: boolean;
  /** Whether to throw, or to use the other separator, if spaces would split the rows too. */
  onAmbiguity: "ask" | "separate";
  separator?: string;
}

/** The first lines that hold data, with each quoted string reduced to its letters. */
function sampleLines(text: string): string[] {
  const lines = text
    .replace(/^[ \t]*[#%][ \t#%].*/gm, "")
    .replace(
      /(?<=^|[\s,;|])"((?:[^"]|""){0,4096})"/g,
      (_, inside: string) => inside.replace(/[^a-z]/gi, "") || "q",
    )
    .split(/[\r\n]+/, 200)
    .map((line) =>
      line
        .slice(0, 4096)
        .replace(/(?<=^|\s)\((?:[^()]|\([^()]*\))*\)(?=\s|$)/g, "q")
        .trim(),
    )
    .filter((line) => /[^\s,;|]/.test(line));
  const data = lines.filter((line) => !/^[#%]/.test(line));
  return data.length > 0 ? data : lines;
}

const splitWords = (line: string): string[] => line.replace(/\s[#%].*/, "").split(/\s+/);

/** Whether the line is names and then numbers or a Python dictionary, between blanks, with the mark in no name. */
function splitsAtBlanks(line: string, mark: string, nameCount: number): boolean {
  const words = splitWords(line);
  const [ends, rest] = [words.slice(0, nameCount), words.slice(nameCount)];
  if (ends.length < nameCount || ends.some((word) => word.includes(mark)) || rest[0]?.startsWith(mark))
    return false;
  return ends.every(isNumber) || rest.every(isNumber) || rest[0].startsWith("{");
}

const isHeaded = (lines: string[], mark: string): boolean =>
  lines.slice(0, 12).some((line) => findEndColumns(line.split(mark)));

function failAmbiguous(name: string): never {
  throw new InputError(
    `the columns may be separated by ${name}s or by spaces: pass --separator ${name} or --separator space`,
  );
}

/** For lines of which most have a tab: whether only tabs separate, so that a name may have spaces in it. */
function isTabSeparated(lines: string[], { nameCount, onAmbiguity }: TableHints): boolean {
  const rows = lines.map((line) => line.split("\t").map((cell) => cell.trim()));
  const hasSpaces = rows.some(
    (cells) => cells.length > 1 && cells.slice(0, 2).some((cell) => cell.includes(" ")),
  );
  const isAligned =
    rows.some((cells) => cells[1] === "") &&
    new Set(rows.map((cells) => cells.filter(Boolean).length)).size === 1;
  // Some lines may have spaces instead, or several tabs for alignment.
  if (!hasSpaces) return rows.every((cells) => cells.length > 1) && !isAligned;
  if (lines.every((line) => splitWords(line).slice(0, 2).every(isNumber))) return false;
  const isPairs = rows.every(
    (cells) => cells.length === 2 && splitWords(cells[0]).length === 2 && isNumber(cells[1]),
  );
  return !(isPairs && nameCount === 2) || (onAmbiguity === "ask" && failAmbiguous("tab"));
}

function findSeparator(lines: string[], hints: TableHints): number {
  // Titles may come first, so the later rows decide.
  const body = lines.slice(Math.min(10, lines.length >> 1));
  for (const name of SEPARATOR_NAMES.slice(0, -1)) {
    const mark = String.fromCharCode(SEPARATORS[name]);
    const marked = body.filter((line) => line.includes(mark));
    if (marked.length === 0 || 2 * marked.length < body.length) continue;
    if (hints.isSpreadsheet || isHeaded(lines, mark)) return SEPARATORS[name];
    if (name === "tab") return isTabSeparated(lines, hints) ? TAB : SPACE;
    if (marked.every((line) => splitsAtBlanks(line, mark, hints.nameCount))) continue;
    const hasNoBlanks = (line: string): boolean =>
      line.split(mark, 2).every((cell) => !/\s/.test(cell.trim()));
    if (hints.onAmbiguity === "separate" || lines.some((line) => line.includes(mark) && hasNoBlanks(line)))
      return SEPARATORS[name];
    if (marked.length === body.length) failAmbiguous(name);
  }
  return SPACE;
}

/** Detects the separator, and loads the CSV parser if the file has a quote. */
export async function openTable(bytes: Uint8Array, hints: TableHints): Promise<Table> {
  const text = decodePrefix(bytes);
  // Excel declares the separator in a first line `sep=;`.
  const declared = /^"?sep=([\t,;|])/i.exec(text)?.[1].charCodeAt(0);
  if (declared) bytes = bytes.subarray(findLineEnd(bytes, 0));
  const lines = sampleLines(text);
  const given = SEPARATOR_NAMES.find((name) => String.fromCharCode(SEPARATORS[name]) === hints.separator);
  const separator =
    hints.separator === undefined
      ? (declared ?? findSeparator(lines, hints))
      : SEPARATORS[given ?? checkChoice("separator", hints.separator, SEPARATOR_NAMES)];
  const isSpreadsheet =
    separator !== SPACE && (separator !== TAB || hints.isSpreadsheet || isHeaded(lines, "\t"));
  const parseRecords = bytes.includes(QUOTE) ? (await import("./csv.ts")).parseRecords : undefined;
  return { bytes, separator, isSpreadsheet, parseRecords };
}
