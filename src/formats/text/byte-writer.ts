import { encode, ZERO } from "./bytes.ts";

/** The approximate size of an output chunk. */
const CHUNK_BYTES = 1 << 20;

/** Encoded strings: string i is from `offsets[i]` to `offsets[i + 1]`. The end is padded for 32-bit reads. */
export interface StringTable {
  readonly words: DataView;
  readonly offsets: Uint32Array;
  readonly maxLength: number;
}

/** A growing buffer of bytes. `writeByte`, `writeInteger` and `writeEntry` require a prior `reserve`. */
export class ByteWriter {
  bytes = new Uint8Array(256);
  words = new DataView(this.bytes.buffer);
  length = 0;

  get isFull(): boolean {
    return this.length >= CHUNK_BYTES;
  }

  /** What was written since the last call. */
  takeChunk(): Uint8Array {
    const chunk = this.bytes.slice(0, this.length);
    this.length = 0;
    return chunk;
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  writeText(text: string): void {
    this.reserve(text.length);
    const { bytes } = this;
    let i = 0;
    for (let code; i < text.length && (code = text.charCodeAt(i)) < 128; i++) bytes[this.length++] = code;
    if (i < text.length) this.append(encode(text.slice(i)));
  }

  reserve(count: number): void {
    // Copying by words may overrun by three bytes.
    const required = this.length + count + 3;
    if (required <= this.bytes.length) return;
    const larger = new Uint8Array(Math.max(required, Math.min(2 * this.bytes.length, 2 ** 32 - 1)));
    larger.set(this.bytes.subarray(0, this.length));
    this.bytes = larger;
    this.words = new DataView(larger.buffer);
  }

  writeByte(byte: number): void {
    this.bytes[this.length++] = byte;
  }

  /** `value` is an integer from 0 to 2^31 - 1. */
  writeInteger(value: number): void {
    let end = this.length + 1;
    for (let bound = 10; bound <= value; bound *= 10) end++;
    for (let index = end - 1; index >= this.length; index--) {
      const tens = (value / 10) | 0;
      this.bytes[index] = ZERO + value - 10 * tens;
      value = tens;
    }
    this.length = end;
  }

  writeEntry({ words, offsets }: StringTable, index: number): void {
    const from = offsets[index];
    const size = offsets[index + 1] - from;
    for (let i = 0; i < size; i += 4)
      this.words.setInt32(this.length + i, words.getInt32(from + i, true), true);
    this.length += size;
  }
}

/** Encodes `count` texts once, for writers that repeat them. */
export function createStringTable(
  count: number,
  write: (writer: ByteWriter, index: number) => void,
): StringTable {
  const writer = new ByteWriter();
  const offsets = new Uint32Array(count + 1);
  let maxLength = 0;
  for (let i = 0; i < count; i++) {
    write(writer, i);
    offsets[i + 1] = writer.length;
    maxLength = Math.max(maxLength, writer.length - offsets[i]);
  }
  return { words: writer.words, offsets, maxLength };
}

/** The bytes of `count` items, in chunks. */
export function* writeChunks(
  count: number,
  write: (writer: ByteWriter, index: number) => void,
): Generator<Uint8Array> {
  const writer = new ByteWriter();
  const fill = (from: number): number => {
    while (from < count && !writer.isFull) write(writer, from++);
    return from;
  };
  for (let done = 0; done < count;) {
    done = fill(done);
    yield writer.takeChunk();
  }
}
