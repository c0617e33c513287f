import { InputError } from "../../core/errors.ts";
import { checkGraphSize } from "../../graph/build.ts";
import type { Graph } from "../../graph/graph.ts";
import {
  checkWordSize,
  decode,
  decodeAll,
  quote,
  SPACE,
  REPLACEMENT_CHARACTER,
  ZERO,
} from "../text/bytes.ts";
import { ByteWriter } from "../text/byte-writer.ts";

/** Well below the maximum string length. */
const MAX_JOINED_BYTES = 1 << 28;

/** The value of a decimal integer with no leading 0 and at most 15 digits, or else -1. */
function parseCanonicalInteger(bytes: Uint8Array, from: number, to: number): number {
  if (to === from || to - from > 15 || (bytes[from] === ZERO && to - from > 1)) return -1;
  let value = 0;
  for (let i = from; i < to; i++) {
    const digit = bytes[i] - ZERO;
    if (digit < 0 || digit > 9) return -1;
    value = 10 * value + digit;
  }
  return value;
}

export function mixBits(word: number): number {
  const product = Math.imul(word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/**
 * Gives each distinct id in a file a code. An integer below `directLimit` is its own code, and any other id gets the
 * next code from `directLimit` up. Ids stay bytes in a table of our own: a Map holds only 2^24 keys, and needs strings.
 */
export class IdTable {
  private count = 0;
  private readonly pool = new ByteWriter();
  private readonly scratch = new ByteWriter();
  private readonly offsets = [0];
  /** Open addressing. A slot is three words of key (see `getCode`), then the id's number plus one. */
  private slots: Int32Array;
  /** Prevents crafted hash collisions. No result depends on it. */
  private readonly salt = (Math.random() * 2 ** 32) | 0;

  /** Whether the ids are declared to be the integers below `directLimit`. */
  isClosed = false;

  /** `expectedCount` is the number of ids that will not be their own codes. */
  constructor(
    readonly directLimit: number,
    expectedCount = 0,
  ) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(6 * expectedCount + 64)));
  }

  /** For a file of this size: a table by code then costs a few times the file at most. */
  static forSize(size: number): IdTable {
    return new IdTable(Math.min(2 ** 27, size + 64));
  }

  static forRange(count: number): IdTable {
    return Object.assign(new IdTable(count), { isClosed: true });
  }

  /** Every code so far is below this. */
  get limit(): number {
    return this.directLimit + this.count;
  }

  getCode(bytes: Uint8Array, from: number, to: number): number {
    const value = parseCanonicalInteger(bytes, from, to);
    if (value >= 0 && value < this.directLimit) return value;
    // A short id is its own key, so that finding it costs one cache miss. A 1 in front marks its length.
    // A longer id's key is its hash, with a first word of -1, which no short id has.
    const isShort = to - from <= 11;
    let a = isShort ? 0 : -1;
    let b = 0;
    let c = isShort ? 1 : this.salt;
    if (isShort) {
      for (let i = from; i < to; i++) {
        a = (a << 8) | (b >>> 24);
        b = (b << 8) | (c >>> 24);
        c = (c << 8) | bytes[i];
      }
    } else for (let i = from; i < to; i++) c = mixBits(c ^ bytes[i]);
    const { slots } = this;
    const mask = slots.length - 4;
    let slot = this.computeHash(a, b, c) & mask;
    for (; slots[slot + 3] !== 0; slot = (slot + 4) & mask) {
      if (slots[slot] !== a || slots[slot + 1] !== b || slots[slot + 2] !== c) continue;
      const id = slots[slot + 3] - 1;
      if (isShort || this.hasBytes(id, bytes, from, to)) return this.directLimit + id;
    }
    slots[slot] = a;
    slots[slot + 1] = b;
    slots[slot + 2] = c;
    slots[slot + 3] = ++this.count;
    checkWordSize(to - from);
    this.pool.reserve(to - from);
    for (let i = from; i < to; i++) this.pool.writeByte(bytes[i]);
    this.offsets.push(this.pool.length);
    if (6 * this.count > slots.length) this.grow();
    return this.limit - 1;
  }

  getTextCode(text: string): number {
    const { scratch } = this;
    scratch.length = 0;
    scratch.writeText(text);
    return this.getCode(scratch.bytes, 0, scratch.length);
  }

  getText(code: number): string {
    const id = code - this.directLimit;
    return id < 0 ? String(code) : decode(this.pool.bytes, this.offsets[id], this.offsets[id + 1]);
  }

  isTrimmedAscii(code: number): boolean {
    const { bytes } = this.pool;
    const [start, end] = [this.offsets[code - this.directLimit], this.offsets[code - this.directLimit + 1]];
    for (let i = start; i < end; i++) if (bytes[i] > 127) return false;
    return bytes[start] > SPACE && bytes[end - 1] > SPACE;
  }

  /** The names of the vertices with these codes, in the smallest form that a graph can hold them in. */
  getNames(codes: Int32Array): Graph["names"] {
    if (codes.every((code, v) => code === v) && codes.length <= this.directLimit) return null;
    const integers = new Float64Array(codes.length);
    for (let v = 0; v < codes.length; v++) {
      const id = codes[v] - this.directLimit;
      integers[v] =
        id < 0 ? codes[v] : parseCanonicalInteger(this.pool.bytes, this.offsets[id], this.offsets[id + 1]);
      if (integers[v] < 0) return this.getTexts(codes);
    }
    return integers;
  }

  getTexts(codes: Int32Array): string[] {
    const { directLimit, offsets, pool } = this;
    // Where each byte is one character, slicing one string is several times as fast as decoding each.
    const all = pool.length <= MAX_JOINED_BYTES ? decodeAll(pool.bytes.subarray(0, pool.length)) : "";
    const texts = [];
    for (let v = 0; v < codes.length; v++) {
      const id = codes[v] - directLimit;
      const text =
        id >= 0 && all.length === pool.length
          ? all.slice(offsets[id], offsets[id + 1])
          : this.getText(codes[v]);
      if (text.includes(REPLACEMENT_CHARACTER))
        throw new InputError(`the name ${quote(text)} is not in UTF-8: save the file as UTF-8`);
      texts.push(text);
    }
    return texts;
  }

  private computeHash(a: number, b: number, c: number): number {
    return mixBits(mixBits(mixBits(a ^ this.salt) ^ b) ^ c) << 2;
  }

  private hasBytes(id: number, bytes: Uint8Array, from: number, to: number): boolean {
    let offset = this.offsets[id];
    if (this.offsets[id + 1] - offset !== to - from) return false;
    while (from < to && this.pool.bytes[offset++] === bytes[from]) from++;
    return from === to;
  }

  private grow(): void {
    checkGraphSize(this.count, 0);
    const old = this.slots;
    const slots = (this.slots = new Int32Array(2 * old.length));
    const mask = slots.length - 4;
    for (let i = 0; i < old.length; i += 4) {
      if (old[i + 3] === 0) continue;
      let slot = this.computeHash(old[i], old[i + 1], old[i + 2]) & mask;
      while (slots[slot + 3] !== 0) slot = (slot + 4) & mask;
      for (let word = 0; word < 4; word++) slots[slot + word] = old[i + word];
    }
  }
}

/**
 * Leaves each code's vertex, plus one, in `numbers`. With no branch on what is loaded, cache misses overlap.
 * Returns the number of vertices, and a bound on the codes below `directLimit` that is less than twice the highest.
 */
function renumber(
  ends: Int32Array,
  numbers: Int32Array,
  directLimit: number,
  start: number,
  step: number,
  first: number,
): [count: number, highest: number] {
  let count = 0;
  let codeBound = 0;
  for (let i = start; i < ends.length; i += step) {
    const code = ends[i];
    const newMask = (numbers[code] - 1) >> 31;
    count = (count - newMask) | 0;
    codeBound |= code & ((code - directLimit) >> 31);
    ends[i] = ((numbers[code] |= count & newMask) + first - 1) | 0;
  }
  return [count, codeBound];
}

/**
 * Replaces every `step`-th code from `start` on by a vertex number, counted from `first` in order of first
 * appearance. Returns the code of each new vertex.
 */
export function numberByAppearance(
  ends: Int32Array,
  { directLimit, limit }: IdTable,
  start = 0,
  step = 1,
  first = 0,
): Int32Array {
  // Untouched pages of this array are never committed.
  const numbers = new Int32Array(limit);
  const [count, codeBound] = renumber(ends, numbers, directLimit, start, step, first);
  const codes = new Int32Array(count + 1);
  const invert = (from: number, to: number): void => {
    for (let code = from; code < to; code++) codes[numbers[code]] = code;
  };
  invert(0, Math.min(codeBound + 1, directLimit));
  invert(directLimit, limit);
  return codes.subarray(1);
}
