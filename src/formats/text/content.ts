import { InputError } from "../../core/errors.ts";
import { createArgumentError } from "../../core/schema.ts";
import { checkFileSize, encode } from "./bytes.ts";

/** A file's content: text, or bytes that may be gzipped. */
export type Content = string | Uint8Array | ArrayBuffer;

const startsWith = (bytes: Uint8Array, ...prefix: number[]): boolean =>
  prefix.every((mark, i) => bytes[i] === mark);

/** Control characters that no text file holds. */
const isBinary = (byte: number): boolean => byte < 9 || (byte > 13 && byte < 26);

/**
 * Calls `parse` with the content as UTF-8 without a byte-order mark, and puts the file name in front of its errors.
 * `isArray` is true for a NumPy array, which is converted to CSV without a header.
 */
export async function readContent<T>(
  content: Content,
  fileName: string | undefined,
  parse: (bytes: Uint8Array, isArray: boolean) => T | Promise<T>,
): Promise<T> {
  try {
    const bytes = await decompress(content);
    const isArray = startsWith(bytes, 0x93, ...encode("NUMPY"));
    return await parse(
      isArray ? (await import("./npy.ts")).convertNpyToCsv(bytes) : checkText(bytes),
      isArray,
    );
  } catch (error) {
    throw addFileName(fileName, error);
  }
}

async function decompress(content: Content): Promise<Uint8Array> {
  let bytes: Uint8Array;
  if (typeof content === "string") bytes = encode(content);
  else if (content instanceof ArrayBuffer) bytes = new Uint8Array(content);
  // A plain view, which keeps the readers' loops monomorphic: Buffer is a subclass.
  else if (ArrayBuffer.isView(content))
    bytes = new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  else throw createArgumentError("content", "a string, a Uint8Array or an ArrayBuffer", content);
  checkFileSize(bytes.length);
  return startsWith(bytes, 0x1f, 0x8b) ? (await import("./gzip.ts")).gunzip(bytes) : bytes;
}

function checkText(bytes: Uint8Array): Uint8Array {
  if (startsWith(bytes, 0xff, 0xfe) || startsWith(bytes, 0xfe, 0xff))
    throw new InputError("the file is in UTF-16: save it as UTF-8");
  if (bytes.subarray(0, 4096).some(isBinary))
    throw new InputError("this is a binary file, not text or gzipped text");
  return startsWith(bytes, 0xef, 0xbb, 0xbf) ? bytes.subarray(3) : bytes;
}

/** The error with the name of the file in front, if it is about the input. */
export function addFileName<E>(fileName: string | undefined, error: E): E | InputError {
  return fileName && error instanceof InputError
    ? new InputError(`${fileName}: ${error.message}`, error.code)
    : error;
}
