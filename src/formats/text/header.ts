// Common column headings.
import { isNumber } from "./decimals.ts";

export type ColumnPair = [number, number];

/** A heading without its case, spaces and punctuation. */
export const normaliseHeading = (heading: string): string =>
  heading
    .slice(0, 256)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

const parsePairs = (text: string): string[][] => text.split(",").map((pair) => pair.split(" "));

const END_WORDS = parsePairs(
  "source target,from to,src dst,src dest,src tgt,src trg,source destination,source dest,origin destination," +
    "origin dest,sender receiver,tail head,parent child,subject object",
);
const SUFFIXES = parsePairs("1 2,0 1,a b,u v,i j,x y");
const AFFIXES = [...END_WORDS, ["start", "end"], ["left", "right"], ...SUFFIXES];
const NOUN = "(?:node|vertex)?(?:id|name|label)?";
const END = new RegExp(`^(?:${NOUN}(${END_WORDS.flat().join("|")})${NOUN}|(?:node|vertex|id)([12abuvij]))$`);

export const NAME_HEADING = /^(vertex|vertices|nodes?|sites?|links?|ids?|names?|labels?)(id|name)?$/;

export const isIndexHeading = (heading: string): boolean =>
  /^(x|unnamed0|key|(edge|link|bond|interaction|row)?(id|idx|index|no|nr|number)?)$/.test(
    normaliseHeading(heading),
  );

/** The columns with a standard pair of headings for the ends of an edge, such as `Source ID` and `Target ID`. */
export function findEndColumns(cells: string[]): ColumnPair | undefined {
  if (cells.every(isNumber)) return undefined;
  const words = cells.map((cell) => END.exec(normaliseHeading(cell))?.slice(1).join(""));
  return [...END_WORDS, ...SUFFIXES]
    .map((pair) => pair.map((word) => words.indexOf(word)) as ColumnPair)
    .find((columns) => !columns.includes(-1));
}

/** The common part of two headings that differ as `atom1` and `atom2`, or as `from_stop` and `to_stop`, do. */
export function findHeadingStem(first = "", second = ""): string | undefined {
  const [a, b] = [normaliseHeading(first), normaliseHeading(second)];
  if (isNumber(first) || isNumber(second)) return undefined;
  for (const [x, y] of AFFIXES)
    for (let i = a.indexOf(x); i >= 0; i = a.indexOf(x, i + 1)) {
      const [prefix, suffix] = [a.slice(0, i), a.slice(i + x.length)];
      const isWord = x.length > 1 || (/^(\p{L}{3,}|v|x|)$/u.test(prefix) && /^(id|name)?$/.test(suffix));
      if (isWord && b === prefix + y + suffix) return prefix + suffix;
    }
  return undefined;
}

/** The columns of a row that are not empty. */
export const findFilledColumns = (cells: string[]): number[] => cells.flatMap((cell, i) => (cell ? [i] : []));
