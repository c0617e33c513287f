import { Gunzip, Gzip } from "fflate/browser";
import { InputError } from "../../core/errors.ts";
import type { Chunks } from "../options.ts";
import { checkFileSize, encode, createDataView } from "./bytes.ts";

/** The compression ratio is limited beyond UNCHECKED_BYTES. Graph files reach 3 to 50, and a gzip bomb about 1000. */
const UNCHECKED_BYTES = 32 << 20;
const MAX_RATIO = 200;

/** Deflate compresses at most 1032 to 1, so a step decompresses to 17 MB at most. */
const STEP_BYTES = 1 << 14;

/** Row k is the CRC-32 of a byte followed by k zero bytes, which lets the sum advance a word at a time. */
const CRC = new Int32Array(4 * 256);
for (let i = 0; i < CRC.length; i++) {
  let sum = i < 256 ? i : CRC[i - 256];
  for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  CRC[i] = sum;
}

function computeCrc32(bytes: Uint8Array): number {
  const words = createDataView(bytes);
  let sum = -1;
  let i = 0;
  for (; i + 4 <= bytes.length; i += 4) {
    sum ^= words.getInt32(i, true);
    sum =
      CRC[768 + (sum & 255)] ^
      CRC[512 + ((sum >>> 8) & 255)] ^
      CRC[256 + ((sum >>> 16) & 255)] ^
      CRC[sum >>> 24];
  }
  for (; i < bytes.length; i++) sum = (sum >>> 8) ^ CRC[(sum ^ bytes[i]) & 255];
  return ~sum;
}

const createCorruptionError = (): InputError => new InputError("the gzip data is damaged or cut off");

export function gunzip(compressed: Uint8Array): Uint8Array {
  const outputs: Uint8Array[] = [];
  const memberEnds: [packed: number, unpacked: number][] = [];
  let size = 0;
  const stream = new Gunzip((output) => {
    outputs.push(output);
    size += output.length;
  });
  stream.onmember = (offset) => memberEnds.push([offset, size]);
  // Zeros may pad the file, but the size that ends the last member may have up to three of its own.
  const paddingStart = compressed.findLastIndex((byte) => byte !== 0) + 1;
  const length = Math.min(compressed.length, paddingStart + 3);
  for (let from = 0; from < length; from += STEP_BYTES) {
    const to = Math.min(length, from + STEP_BYTES);
    try {
      stream.push(compressed.subarray(from, to), to === length);
    } catch {
      throw createCorruptionError();
    }
    checkFileSize(size);
    if (size > UNCHECKED_BYTES && size > MAX_RATIO * to)
      throw new InputError(
        `the gzip data grows more than ${MAX_RATIO} times: if it is a graph, decompress it first`,
      );
  }
  memberEnds.push([paddingStart, size]);

  const bytes = new Uint8Array(size);
  outputs.reduce((offset, output) => (bytes.set(output, offset), offset + output.length), 0);
  // fflate does not verify the checksum or the size, and a changed digit would be another graph.
  const trailers = createDataView(compressed);
  let start = 0;
  for (const [index, [trailerEnd, end]] of memberEnds.entries()) {
    const checksum = computeCrc32(bytes.subarray(start, end));
    const isTrailerEnd = (offset: number): boolean =>
      offset >= 18 &&
      offset <= compressed.length &&
      trailers.getInt32(offset - 8, true) === checksum &&
      trailers.getUint32(offset - 4, true) === end - start;
    // The trailer of an empty last member is all zeros, as is the byte before it.
    const zeroCount = index + 1 < memberEnds.length ? 0 : 9;
    if (!Array.from({ length: zeroCount + 1 }, (_, i) => trailerEnd + i).some(isTrailerEnd))
      throw createCorruptionError();
    start = end;
  }
  return bytes;
}

export async function* gzip(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const outputs: Uint8Array[] = [];
  // With no time stamp, a seed fixes the file's bytes.
  const stream = new Gzip({ level: 1, mtime: 0 }, (output) => outputs.push(output));
  for await (const chunk of chunks) {
    stream.push(typeof chunk === "string" ? encode(chunk) : chunk);
    yield* outputs.splice(0);
  }
  stream.push(new Uint8Array(0), true);
  yield* outputs;
}
