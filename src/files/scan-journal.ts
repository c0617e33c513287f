// The file of a scan. A row is one line, appended in one write, so a kill can at worst truncate the last line.
import { appendFileSync, statSync, truncateSync } from "node:fs";
import type { FlatRow } from "../analysis/scan/flat-row.ts";
import { forEachRow, splitLines, type ScanFormat } from "../analysis/scan/table.ts";
import { InputError } from "../core/errors.ts";
import { LF, decodePrefix } from "../formats/text/bytes.ts";
import { addFileName } from "../formats/text/content.ts";
import { toFileError } from "./errors.ts";
import { readFileBytes } from "./read.ts";
import { writeFileSafely } from "./write.ts";

/** How a scan's file starts. No other file is ever changed. */
const FILE_PREFIXES: Record<ScanFormat, string> = { jsonl: '{"schema":1,"point":', csv: "schema,point," };
const LINES_PER_CHUNK = 1000;

export class Journal {
  /** The first line of a CSV file. */
  header: string | undefined;
  /** The text of each point's row. */
  readonly lines = new Map<number, string>();
  /** The byte length of the complete lines. */
  private completeBytes = 0;
  /** Whether the file holds each row once, in order. */
  private isSorted = true;
  private lastPoint = -1;
  private fileSignature: string;

  constructor(private readonly path: string) {
    this.fileSignature = this.readSignature();
  }

  /** Reads the rows of an earlier run, without modifying the file. */
  async readRows(format: ScanFormat, onRow: (row: FlatRow) => void): Promise<void> {
    if (this.fileSignature === "") return;
    const bytes = await readFileBytes(this.path);
    const start = decodePrefix(bytes);
    if (!start.startsWith(FILE_PREFIXES[format]) && !FILE_PREFIXES[format].startsWith(start))
      throw new InputError(
        `${this.path} exists and is not a scan's own ${format} file: choose another --out`,
      );
    this.completeBytes = bytes.lastIndexOf(LF) + 1;
    this.isSorted = this.completeBytes === bytes.length;
    const completeLines = bytes.subarray(0, this.completeBytes);
    const texts = new Map(splitLines(completeLines));
    try {
      await forEachRow(completeLines, (row, line) => {
        if (!this.lines.has(row.point as number)) onRow(row);
        this.recordLine(row.point as number, texts.get(line)!);
      });
    } catch (error) {
      throw addFileName(this.path, error);
    }
    if (format === "csv" && this.lines.size > 0) this.header = texts.get(1);
  }

  async appendRow(point: number, text: string): Promise<void> {
    this.recordLine(point, text);
    if (this.lines.size === 1) return this.rewriteFile();
    this.checkUnchanged();
    try {
      if (statSync(this.path).size > this.completeBytes) truncateSync(this.path, this.completeBytes);
      appendFileSync(this.path, `${text}\n`);
    } catch (error) {
      throw toFileError("write", this.path, error);
    }
    this.completeBytes += Buffer.byteLength(text) + 1;
    this.fileSignature = `${statSync(this.path).ino} ${this.completeBytes}`;
  }

  /** Puts the rows in the order of their points, so that the file is the same however the scan was run. */
  async sortRows(): Promise<void> {
    if (!this.isSorted || this.lines.size === 0) await this.rewriteFile();
  }

  /** Moves every row to a new point, and replaces the file in one step. */
  async relabelRows(
    points: Map<number, number>,
    relabel: (text: string, point: number) => string,
  ): Promise<void> {
    const rows = [...this.lines];
    this.lines.clear();
    for (const [point, text] of rows) this.recordLine(points.get(point)!, relabel(text, points.get(point)!));
    this.isSorted = false;
    await this.rewriteFile();
  }

  private recordLine(point: number, text: string): void {
    this.isSorted &&= point > this.lastPoint;
    this.lastPoint = point;
    this.lines.set(point, text);
  }

  private async rewriteFile(): Promise<void> {
    const sorted = [...this.lines].sort(([a], [b]) => a - b).map(([, text]) => `${text}\n`);
    if (this.header) sorted.unshift(`${this.header}\n`);
    await writeFileSafely(this.path, this.splitIntoChunks(sorted));
    this.completeBytes = sorted.reduce((bytes, text) => bytes + Buffer.byteLength(text), 0);
    this.fileSignature = `${statSync(this.path).ino} ${this.completeBytes}`;
  }

  private *splitIntoChunks(lines: string[]): Generator<string> {
    for (let i = 0; i < lines.length; i += LINES_PER_CHUNK)
      yield lines.slice(i, i + LINES_PER_CHUNK).join("");
    this.checkUnchanged();
  }

  private readSignature(): string {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size}` : "";
  }

  /** Detects a concurrent writer. A lock file is unsuitable, since a killed process would leave it behind. */
  private checkUnchanged(): void {
    if (this.readSignature() !== this.fileSignature)
      throw new InputError(`another process has changed ${this.path}: give each shard a file of its own`);
  }
}
