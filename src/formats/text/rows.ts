import {
  COMMA,
  CR,
  decode,
  failAt,
  HASH,
  isBlank,
  LF,
  findLineEnd,
  skipLineBreak,
  PERCENT,
  quote,
  QUOTE,
  SPACE,
  TAB,
} from "./bytes.ts";
import type { parseRecords } from "./csv.ts";
import { isNumber } from "./decimals.ts";
import { ByteWriter } from "./byte-writer.ts";

const [OPEN_PARENTHESIS, CLOSE_PARENTHESIS, APOSTROPHE, CLOSE_BRACE] = [40, 41, 39, 125];
export const OPEN_BRACE = 123;

/** More than an adjacency matrix within the limit on a file's size can have. */
const MAX_CELLS = 100_000;

export interface Table {
  readonly bytes: Uint8Array;
  /** SPACE means any run of spaces and tabs. */
  readonly separator: number;
  /** Whether it is CSV or TSV, in which `#tag,x` is a row and not a comment. */
  readonly isSpreadsheet: boolean;
  /** Whether every line that starts with # or % is a comment, or none is. */
  readonly comments?: boolean;
  /** The CSV parser, which is loaded if the file has a quote. */
  readonly parseRecords?: typeof parseRecords;
}

/**
 * A cursor over the rows of a table, which skips comments and empty rows. It splits lines at the separator without
 * copying. A row in which quotes change the split goes to the CSV parser.
 */
export class Rows {
  /** Cell i of the current row is `bytes[starts[i]]` to `bytes[ends[i] - 1]`, trimmed unless it was quoted. */
  bytes: Uint8Array;
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  /** The number of cells without, and with, the empty ones at the end. */
  count = 0;
  width = 0;
  /** Whether the first cell was quoted. */
  isQuoted = false;
  line = 0;
  /** The offset and the number of the next line. */
  position = 0;
  nextLine = 1;
  private records?: Map<number, string[]>;
  private readonly scratch = new ByteWriter();

  constructor(
    readonly table: Table,
    private readonly onComment?: (text: string, line: number) => void,
  ) {
    this.bytes = table.bytes;
  }

  next(): boolean {
    const { bytes, separator, parseRecords } = this.table;
    while (this.position < bytes.length) {
      const start = this.position;
      this.bytes = bytes;
      this.line = this.nextLine++;
      const end = separator === SPACE ? this.splitAtBlanks(start) : this.splitAt(separator, start);
      this.position = skipLineBreak(bytes, end);
      if (this.count === 0) continue;
      const first = bytes[this.starts[0]];
      if ((first === HASH || first === PERCENT) && this.isComment(start, end)) continue;
      this.isQuoted = first === QUOTE;
      if (parseRecords && !this.stripQuotes()) this.parseRecord(start);
      // Edge lists mix tabs and spaces between numbers.
      else if (this.count === 1 && separator === TAB && /^\d+ +\d/.test(this.getText(0)))
        this.splitAtBlanks(start);
      while (this.count > 0 && this.isEmpty(this.count - 1)) this.count--;
      if (this.count > 0) return true;
    }
    return false;
  }

  /** Moves to the next row that starts on `firstLine` or later. */
  nextFrom(firstLine: number): boolean {
    while (this.next()) if (this.line >= firstLine) return true;
    return false;
  }

  getText(cell: number): string {
    return cell < this.count ? decode(this.bytes, this.starts[cell], this.ends[cell]) : "";
  }

  getCells(): string[] {
    const cells = [];
    for (let cell = 0; cell < this.count; cell++) cells.push(this.getText(cell));
    return cells;
  }

  isEmpty(cell: number): boolean {
    return cell >= this.count || this.starts[cell] === this.ends[cell];
  }

  hasBytes(cell: number, expected: Uint8Array): boolean {
    const start = this.starts[cell];
    if (cell >= this.count || this.ends[cell] - start !== expected.length) return false;
    for (let i = 0; i < expected.length; i++) if (this.bytes[start + i] !== expected[i]) return false;
    return true;
  }

  readonly getLocation = (): string => `line ${this.line}`;

  fail(message: string): never {
    return failAt(this.line, message);
  }

  private isComment(start: number, end: number): boolean {
    const { comments, isSpreadsheet } = this.table;
    const text = decode(this.bytes, start, Math.min(end, start + (1 << 20))).trim();
    if (comments === false && /^.[^\s#%]/.test(text)) return false;
    if (!comments && isSpreadsheet && this.width > 1 && !/^.[\s#%]/.test(text)) {
      if (isNumber(this.getText(0).slice(1)))
        this.fail(`${quote(this.getText(0))} may be a name or a comment: pass --no-comments or --comments`);
      return false;
    }
    this.onComment?.(text, this.line);
    return true;
  }

  /** Removes the quotes around whole cells. Returns false if a quoted cell holds a separator, quote or line break. */
  private stripQuotes(): boolean {
    const { bytes, starts, ends } = this;
    for (let cell = 0; cell < this.count; cell++) {
      if (bytes[starts[cell]] !== QUOTE || starts[cell] === ends[cell]) continue;
      let closing = ++starts[cell];
      while (closing < ends[cell] && bytes[closing] !== QUOTE) closing++;
      if (closing !== --ends[cell]) return false;
    }
    return true;
  }

  private parseRecord(start: number): void {
    const { table, line, scratch } = this;
    if (!this.records?.has(line)) this.records = table.parseRecords!(table, start, line);
    const cells = this.records.get(line)!;
    scratch.length = 0;
    cells.forEach((text, cell) => {
      this.starts[cell] = scratch.length;
      scratch.writeText(text);
      this.ends[cell] = scratch.length;
      for (let i = text.indexOf("\n"); i >= 0; i = text.indexOf("\n", i + 1), this.nextLine++)
        this.position = skipLineBreak(table.bytes, findLineEnd(table.bytes, this.position));
    });
    this.bytes = scratch.bytes;
    this.count = this.width = cells.length;
  }

  /** A Python tuple is one cell, and so is a dictionary at the end of the line: networkx writes both with spaces. */
  private splitAtBlanks(position: number): number {
    const { bytes, starts, ends } = this;
    const { length } = bytes;
    let count = 0;
    for (let byte; position < length && (byte = bytes[position]) !== LF && byte !== CR;) {
      if (isBlank(byte)) position++;
      else {
        starts[count] = position;
        if (byte === OPEN_PARENTHESIS) position = this.findTupleEnd(position);
        else if (
          byte === OPEN_BRACE &&
          count > 0 &&
          (bytes[position + 1] === APOSTROPHE || bytes[position + 1] === CLOSE_BRACE)
        )
          for (position = findLineEnd(bytes, position); isBlank(bytes[position - 1]);) position--;
        while (position < length && !isBlank(bytes[position])) position++;
        ends[count++] = position;
        this.checkWidth(count);
      }
    }
    this.count = this.width = count;
    return position;
  }

  private findTupleEnd(start: number): number {
    const { bytes } = this;
    for (let i = start, depth = 0; i < start + 1024 && bytes[i] >= SPACE; i++) {
      if (bytes[i] === OPEN_PARENTHESIS) depth++;
      else if (bytes[i] === CLOSE_PARENTHESIS && --depth === 0)
        return bytes[i + 1] > SPACE || !bytes.subarray(start, i).includes(COMMA) ? start : i;
    }
    return start;
  }

  private splitAt(separator: number, position: number): number {
    const { bytes, starts, ends } = this;
    const end = findLineEnd(bytes, position);
    let cell = (this.count = 0);
    for (; position <= end; position++) {
      let from = position;
      while (position < end && bytes[position] !== separator) position++;
      let to = position;
      while (from < to && (bytes[from] === SPACE || bytes[from] === TAB)) from++;
      while (from < to && (bytes[to - 1] === SPACE || bytes[to - 1] === TAB)) to--;
      starts[cell] = from;
      ends[cell++] = to;
      if (from < to) this.count = cell;
      this.checkWidth(cell);
    }
    this.width = cell;
    return end;
  }

  private checkWidth(width: number): void {
    if (width === MAX_CELLS) this.fail(`a row must have fewer than ${MAX_CELLS} columns`);
  }
}

export interface Row {
  cells: string[];
  line: number;
  width: number;
  isQuoted: boolean;
}

/** The start of a table, from which its layout is inferred. */
export interface Sample {
  table: Table;
  rows: Row[];
  comments: { text: string; line: number }[];
  /** Whether `rows` is the whole table. */
  isComplete: boolean;
}

/** The number of rows among which titles and a header are looked for. */
export const MAX_HEADER_ROWS = 12;

export function sampleTable(table: Table, maxCells = 1000): Sample {
  const sample: Sample = { table, rows: [], comments: [], isComplete: false };
  const rows = new Rows(table, (text, line) => sample.comments.push({ text, line }));
  for (let cellCount = 0; rows.next(); cellCount += rows.count) {
    if (sample.rows.length >= MAX_HEADER_ROWS && cellCount >= maxCells) return sample;
    sample.rows.push({ cells: rows.getCells(), line: rows.line, width: rows.width, isQuoted: rows.isQuoted });
  }
  return { ...sample, isComplete: true };
}

export const readFirstRows = (table: Table): Row[] => sampleTable(table, 0).rows;

/** The cells of a comment, which has no quotes. */
export const splitLine = ({ separator }: Table, text: string): string[] =>
  text.split(separator === SPACE ? /\s+/ : String.fromCharCode(separator)).map((cell) => cell.trim());

export function countRows(table: Table, firstLine: number): number {
  let count = 0;
  for (const rows = new Rows(table); rows.nextFrom(firstLine);) count++;
  return count;
}
