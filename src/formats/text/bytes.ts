import { InputError } from "../../core/errors.ts";

export const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const HASH = 35;
export const PERCENT = 37;
export const COMMA = 44;
export const ZERO = 48;

/** White space, and the DOS end-of-file byte. Other control characters are part of a name. */
export const isBlank = (byte: number): boolean =>
  byte <= SPACE && (byte === SPACE || byte <= CR || byte === 26);

/** The maximum size of a decompressed file: a typed array has at most 2^32 bytes. */
const MAX_FILE_BYTES = 4e9;

/** The maximum size of a name, number or cell. */
const MAX_WORD_BYTES = 1 << 20;

export function checkFileSize(bytes: number): void {
  if (bytes > MAX_FILE_BYTES)
    throw new InputError(
      `a file may hold ${MAX_FILE_BYTES / 1e9} GB at most, got ${bytes} bytes`,
      "SIZE_LIMIT",
    );
}

export function checkWordSize(bytes: number): void {
  if (bytes > MAX_WORD_BYTES)
    throw new InputError(`a name or value may have 1 MiB at most, got ${bytes} bytes`, "SIZE_LIMIT");
}

export function failAt(line: number, message: string): never {
  throw new InputError(`line ${line}: ${message}`);
}

/** The maximum nesting depth of lists, objects and elements. */
export const MAX_DEPTH = 200;

export function checkDepth(depth: number, line: number): void {
  if (depth > MAX_DEPTH) failAt(line, `the file nests more than ${MAX_DEPTH} deep`);
}

/** Text from a file, quoted and truncated for an error message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}...` : text);
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

/** The decoder's output for invalid UTF-8. */
export const REPLACEMENT_CHARACTER = "\ufffd";

export const decodeAll = (bytes: Uint8Array): string => decoder.decode(bytes);

export function decode(bytes: Uint8Array, from: number, to: number): string {
  checkWordSize(to - from);
  // Calling the decoder costs as much as joining a dozen characters.
  if (to - from <= 12) {
    let text = "";
    let i = from;
    for (; i < to && bytes[i] < 128; i++) text += String.fromCharCode(bytes[i]);
    if (i === to) return text;
  }
  return decodeAll(bytes.subarray(from, to));
}

export const encode = (text: string): Uint8Array => encoder.encode(text);

export const createDataView = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The first 256 KiB as text, for format detection. */
export const decodePrefix = (bytes: Uint8Array): string => decode(bytes, 0, Math.min(bytes.length, 1 << 18));

/** The offset of the first line break from `position` on, or else `limit`. */
export function findLineEnd(bytes: Uint8Array, position: number, limit = bytes.length): number {
  while (position < limit && bytes[position] !== LF && bytes[position] !== CR) position++;
  return position;
}

/** The offset just past the line break at `end`. */
export function skipLineBreak(bytes: Uint8Array, end: number): number {
  return end + 1 < bytes.length && bytes[end] === CR && bytes[end + 1] === LF ? end + 2 : end + 1;
}
