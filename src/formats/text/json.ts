// JSON whose lists may be too long for one string: they are split between items, and JSON.parse reads the chunks.
import { checkDepth, COMMA, failAt, findLineEnd, MAX_DEPTH, skipLineBreak, QUOTE, SPACE } from "./bytes.ts";

const BACKSLASH = 92;
const OPEN_LIST = 91;
const OPEN_OBJECT = 123;

const CHUNK_BYTES = 1 << 16;
const MAX_ITEM_BYTES = 1 << 28;

const decoder = new TextDecoder();

function findLineNumber(bytes: Uint8Array, offset: number): number {
  while (bytes[offset] <= SPACE && offset + 1 < bytes.length) offset++;
  let line = 1;
  for (
    let index = findLineEnd(bytes, 0, offset);
    index < offset;
    index = findLineEnd(bytes, skipLineBreak(bytes, index), offset)
  )
    line++;
  return line;
}

/** Calls `visit` with the extent of each member of the list or object that opens at `start`, until it returns true. Returns where it stopped. */
function forEachMember(
  bytes: Uint8Array,
  start: number,
  visit: (from: number, to: number) => unknown,
): number {
  let from = start + 1;
  let depth = 1;
  for (let index = from; index < bytes.length; index++) {
    const byte = bytes[index];
    if (byte === QUOTE) {
      for (index++; index < bytes.length && bytes[index] !== QUOTE; index++)
        if (bytes[index] === BACKSLASH) index++;
    } else if (byte === COMMA && depth === 1) {
      if (visit(from, index)) return index;
      from = index + 1;
    } else if ((byte | 32) === OPEN_OBJECT) {
      if (++depth > MAX_DEPTH) checkDepth(depth, findLineNumber(bytes, index));
    } else if ((byte | 32) === OPEN_OBJECT + 2 && --depth === 0) {
      if (byte !== bytes[start] + 2)
        failAt(findLineNumber(bytes, index), "bad JSON: the brackets do not match");
      if (from > start + 1 || bytes.subarray(from, index).some((byte) => byte > SPACE)) visit(from, index);
      return index + 1;
    }
  }
  return failAt(findLineNumber(bytes, bytes.length - 1), "the JSON is cut off");
}

const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|[-+\w.]+/g;

/** Long integers would lose digits, and Python writes NaN and Infinity, which JSON lacks: all become strings. */
const UNSAFE_LITERAL = /[-:,[\s]\d{16}|NaN|Infinity/;
const quoteUnsafeLiteral = (token: string): string =>
  /^-?(\d{16,}|NaN|Infinity)$/.test(token) ? `"${token}"` : token;

function parseChunk(bytes: Uint8Array, from: number, to: number, brackets: string): unknown {
  if (to - from > MAX_ITEM_BYTES)
    failAt(findLineNumber(bytes, from), "a JSON value may be 256 MiB long at most");
  const text = decoder.decode(bytes.subarray(from, to));
  try {
    if (text.trim() === "") return undefined;
    return JSON.parse(
      brackets[0] +
        (UNSAFE_LITERAL.test(text) ? text.replace(TOKENS, quoteUnsafeLiteral) : text) +
        brackets[1],
    );
  } catch {
    return undefined;
  }
}

export function parseJson(bytes: Uint8Array): unknown {
  const start = bytes.findIndex((byte) => byte > SPACE);
  // This checks the brackets and the depth.
  if ((bytes[start] | 32) === OPEN_OBJECT) forEachMember(bytes, start, () => false);
  const values = parseChunk(bytes, 0, bytes.length, "[]") as unknown[] | undefined;
  return values?.length === 1 ? values[0] : failAt(1, "bad JSON");
}

/** A list in a JSON file, parsed in chunks. */
export class JsonList {
  constructor(
    private readonly bytes: Uint8Array,
    private readonly start: number,
    /** Where the next key of the top object should start. */
    private readonly limit: number,
  ) {}

  forEach(visit: (item: unknown, index: number) => void): void {
    const { bytes } = this;
    let index = 0;
    let members: number[] = [];
    const flush = (): void => {
      const items = parseChunk(bytes, members[0], members.at(-1)!, "[]") as unknown[] | undefined;
      if (!items) {
        const invalidIndex = members.findIndex(
          (from, i) => i % 2 === 0 && !parseChunk(bytes, from, members[i + 1], "[]"),
        );
        failAt(
          findLineNumber(bytes, members[Math.max(0, invalidIndex)]),
          "bad JSON in the item that starts here",
        );
      }
      for (const item of items) visit(item, index++);
      members = [];
    };
    const end = forEachMember(bytes, this.start, (from, to) => {
      members.push(from, to);
      if (to - members[0] > CHUNK_BYTES) flush();
    });
    if (members.length > 0) flush();
    if (bytes.subarray(end, this.limit).some((byte) => byte > SPACE))
      failAt(findLineNumber(bytes, end), "bad JSON: a comma is missing");
  }

  getFirst(): unknown {
    let first: unknown[] | undefined;

    forEachMember(
      this.bytes,
      this.start,
      (from, to) => (first ??= (parseChunk(this.bytes, from, to, "[]") as unknown[]) ?? []),
    );
    return first?.[0];
  }

  findLine(index: number): number {
    let offset = this.start;
    forEachMember(this.bytes, this.start, (from) => {
      if (index-- === 0) offset = from;
    });
    return findLineNumber(this.bytes, offset);
  }
}

/** The lists that the file's top object has under these keys. The rest is only checked to be JSON. */
export function findLists(bytes: Uint8Array, keys: string[]): Map<string, JsonList> {
  const start = bytes.findIndex((byte) => byte > SPACE);
  const lists = new Map<string, JsonList>();
  if (bytes[start] !== OPEN_OBJECT) return lists;
  const end = forEachMember(bytes, start, (from, to) => {
    const member = bytes.subarray(from, to);
    const open = member.indexOf(OPEN_LIST);
    const key = /^\s*"(\w+)"\s*:\s*$/.exec(
      decoder.decode(member.subarray(0, Math.min(Math.max(0, open), 4096))),
    )?.[1];
    if (key !== undefined && keys.includes(key) && !lists.has(key))
      lists.set(key, new JsonList(bytes, from + open, to));
    else if (key !== undefined && lists.has(key))
      failAt(findLineNumber(bytes, from), `"${key}" is there twice`);
    else if (!parseChunk(bytes, from, to, "{}"))
      failAt(findLineNumber(bytes, from), "bad JSON in the value that starts here");
  });
  if (bytes.subarray(end).some((byte) => byte > SPACE))
    failAt(findLineNumber(bytes, end), "there is more after the JSON object");
  return lists;
}
