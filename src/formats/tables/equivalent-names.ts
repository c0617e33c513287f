// Spreadsheets and data frames write one id in several ways.
import { InputError } from "../../core/errors.ts";
import type { Graph } from "../../graph/graph.ts";
import { findVertex } from "../../graph/names.ts";
import { quote } from "../text/bytes.ts";
import { isNumber } from "../text/decimals.ts";
import { IdTable } from "../graphs/id-table.ts";

/** Unicode NFC, with zero-width spaces removed and other spaces replaced by U+0020. */
function normaliseName(name: string): string {
  return name
    .normalize()
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\p{Zs}/gu, " ")
    .trim();
}

/** An integer that was written as a float: `7.0` by pandas, `1e+05` by R, and `7.000e+00` by NumPy. */
const FLOAT_INTEGER = /^(\d+\.0+|\d(\.\d+)?[eE]\+\d+)$/;
const toInteger = (name: string): string =>
  FLOAT_INTEGER.test(name) && Number.isSafeInteger(Number(name)) ? String(Number(name)) : name;

/** The vertex with this name in any equivalent spelling, or -1. The exact name has priority. */
export function findEquivalentVertex(graph: Graph, name: string): number {
  const exact = findVertex(graph, name);
  if (exact >= 0) return exact;
  const normalised = toInteger(normaliseName(name));
  return Math.max(findVertex(graph, normalised), findVertex(graph, normalised.normalize("NFD")));
}

const MISSING = /^(NA|NaN|null|None|n\/a|#N\/A|#[A-Z/0]+[!?])$/i;

/** Whether every id in a column is written as in `7.0`, as pandas writes a column that has had a missing value. */
function isFloatColumn(ends: Int32Array, column: number, ids: IdTable): boolean {
  for (let i = column; i < ends.length; i += 2) if (!/^\d+\.0+$/.test(ids.getText(ends[i]))) return false;
  return true;
}

/** Gives one code to the spellings of one id, and refuses a missing value among numbers, which would become a hub. */
export function mergeEquivalentIds(ends: Int32Array, ids: IdTable): void {
  const { directLimit, limit } = ids;
  let missing: string | undefined;
  let isNumeric = true;
  for (let code = directLimit; code < limit && isNumeric; code++) {
    const name = ids.getText(code);
    if (MISSING.test(name)) missing = name;
    else isNumeric = isNumber(name.trim());
  }
  if (missing && isNumeric && ends.some((code) => isNumber(ids.getText(code))))
    throw new InputError(`${quote(missing)} among numbered vertices is a missing value: remove its rows`);
  const hasFloatColumn =
    limit > directLimit && isNumeric && (isFloatColumn(ends, 0, ids) || isFloatColumn(ends, 1, ids));
  const firstSpellings = new Map<number, number>();
  let replacements: Int32Array | undefined;
  for (let code = directLimit; code < limit; code++) {
    if (!isNumeric && ids.isTrimmedAscii(code)) continue;
    const name = ids.getText(code);
    const normalised =
      hasFloatColumn || (isNumeric && name.includes("+")) ? toInteger(name) : normaliseName(name);
    if (normalised === name) continue;
    // If the file never has the normal form of a name, its own first spelling stands.
    const normalisedCode = ids.getTextCode(normalised);
    if (normalisedCode >= limit && !isNumeric && normalised !== name.trim())
      firstSpellings.getOrInsert(normalisedCode, code);
    (replacements ??= new Int32Array(limit - directLimit).fill(-1))[code - directLimit] =
      firstSpellings.get(normalisedCode) ?? normalisedCode;
  }
  if (!replacements) return;
  for (let i = 0; i < ends.length; i++)
    if (ends[i] >= directLimit && replacements[ends[i] - directLimit] >= 0)
      ends[i] = replacements[ends[i] - directLimit];
}

/** Where names are typed, `Ann` and `ann` are likely one vertex; but `TP53` and `Tp53` are two genes. */
export function checkLetterCase(names: readonly string[]): void {
  if (names.every((name) => name === name.toLowerCase())) return;
  const folded = new IdTable(0, names.length);
  names.forEach((name, vertex) => {
    const first = folded.getTextCode(name.toLowerCase());
    if (first === vertex) return;
    throw new InputError(
      `${quote(names[first])} and ${quote(name)} differ only in letter case: spell them alike, or pass --names-from id if they are two vertices`,
    );
  });
}
