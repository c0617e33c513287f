import { CR, decode, failAt, LF, findLineEnd, skipLineBreak, quote, QUOTE, SPACE, ZERO } from "./bytes.ts";
import { isNumber, toNumber } from "./decimals.ts";

/** A cursor over the words of a file whose lines may be of any length, and whose blank lines may matter. */
export class Scanner {
  position = 0;
  line = 1;
  /** Where the last word started. It ends at `position`. */
  start = 0;

  constructor(readonly bytes: Uint8Array) {}

  get isAtEnd(): boolean {
    return this.position >= this.bytes.length;
  }

  /** The next byte of this line that is not blank, or LF at its end. */
  peek(): number {
    const { bytes } = this;
    for (; this.position < bytes.length; this.position++) {
      const byte = bytes[this.position];
      if (byte > SPACE) return byte;
      if (byte === LF || byte === CR) break;
    }
    return LF;
  }

  skipLine(): void {
    this.position = skipLineBreak(this.bytes, findLineEnd(this.bytes, this.position));
    if (!this.isAtEnd) this.line++;
  }

  /** Advances to the next word, skipping blank lines and comments that start with `comment`. False at the end. */
  seek(comment = LF): boolean {
    for (let byte; !this.isAtEnd; this.skipLine())
      if ((byte = this.peek()) !== LF && byte !== comment) return true;
    return false;
  }

  /** The next word of this line, or "". */
  readWord(): string {
    this.peek();
    const { bytes } = this;
    this.start = this.position;
    while (!this.isAtEnd && bytes[this.position] > SPACE) this.position++;
    return this.getLastWord();
  }

  /** Skips a quoted string, whose content is then from `start + 1` to `position - 1`. */
  skipQuoted(): void {
    const { bytes } = this;
    this.start = this.position;
    const end = bytes.indexOf(QUOTE, this.start + 1);
    if (end < 0) this.fail("a quote is never closed");
    for (
      let index = findLineEnd(bytes, this.start, end);
      index < end;
      index = findLineEnd(bytes, skipLineBreak(bytes, index), end)
    )
      this.line++;
    this.position = end + 1;
  }

  /** The next word, which must be a non-negative integer. `description` names it in errors. */
  readInteger(description: string): number {
    this.peek();
    const { bytes } = this;
    const start = this.position;
    const end = Math.min(bytes.length, start + 9);
    let index = start;
    let value = 0;
    for (let digit; index < end && (digit = bytes[index] - ZERO) >>> 0 < 10; index++)
      value = 10 * value + digit;
    if (index > start && (index === bytes.length || bytes[index] <= SPACE)) {
      this.position = index;
      return value;
    }
    const word = this.readWord();
    if (/^\+?\d+(\.\d*)?(e[+-]?\d+)?$/i.test(word) && Number.isInteger(Number(word))) return Number(word);
    return this.fail(
      word
        ? `${description} must be a non-negative integer, got ${quote(word)}`
        : `${description} is missing`,
    );
  }

  /** Skips the next word, which is a number, and returns whether it is other than 0. */
  skipNumber(description: string): boolean {
    if (this.peek() === LF) this.fail(`${description} is missing: the file may be truncated`);
    const { bytes } = this;
    const first = bytes[(this.start = this.position)];
    while (bytes[this.position] > SPACE) this.position++;
    if (first > ZERO && first <= ZERO + 9) return true;
    // A digit from 1 to 9 before any exponent shows a nonzero value without decoding it.
    for (let i = this.start; i < this.position && bytes[i] <= ZERO + 9; i++) if (bytes[i] > ZERO) return true;
    const word = this.getLastWord();
    return (
      word !== "0" &&
      (isNumber(word)
        ? toNumber(word) !== 0
        : /^[-+]?(inf|nan)/i.test(word) || this.fail(`${quote(word)} is not a number`))
    );
  }

  getLastWord(): string {
    return decode(this.bytes, this.start, this.position);
  }

  /** Reads a 1-based vertex number, and returns its 0-based index. */
  readVertex(count: number): number {
    const vertex = this.readInteger("a vertex");
    if (vertex < 1 || vertex > count)
      this.fail(`the vertex ${vertex} is not among the ${count} declared, which count from 1`);
    return vertex - 1;
  }

  readonly getLocation = (): string => `line ${this.line}`;

  fail(message: string): never {
    return failAt(this.line, message);
  }
}
