import { InputError } from "../../core/errors.ts";
import { checkGraphSize } from "../../graph/build.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { failAt, quote, REPLACEMENT_CHARACTER } from "../text/bytes.ts";
import { IdTable } from "./id-table.ts";
import { EdgeRecords } from "./records.ts";

/**
 * The labels as names, if every vertex has one of its own. If not, that is an error where the user asked for them,
 * and otherwise the ids are the names.
 */
export function selectLabelNames(
  labels: string[],
  count: number,
  { namesFrom }: ReadOptions,
): string[] | undefined {
  if (namesFrom === "id") return undefined;
  const seen = new IdTable(0, labels.length);
  for (let v = 0; v < count; v++) {
    const label = labels[v];
    const problem = !label
      ? "a vertex has none"
      : label.includes(REPLACEMENT_CHARACTER)
        ? `${quote(label)} is not in UTF-8`
        : seen.getTextCode(label) !== v && `two vertices have ${quote(label)}`;
    if (!problem) continue;
    if (namesFrom === undefined) return undefined;
    throw new InputError(`the attribute ${quote(namesFrom)} cannot name the vertices: ${problem}`);
  }
  return labels;
}

/**
 * A graph from a file that declares each vertex with an id, before or after the edges that use it.
 * A `location` is a line number, or any positive number that `findLine` maps to one.
 */
export class DeclaredGraph {
  readonly ids: IdTable;
  readonly records: EdgeRecords;
  /** By vertex, where the file has them. */
  readonly labels: string[] = [];
  private readonly codes: number[] = [];
  /** For each id: its vertex plus one, or minus the location of its first use while it is not declared. */
  private numbers = new Int32Array(16);

  constructor(
    fileSize: number,
    private readonly options: ReadOptions,
    private readonly findLine: (location: number, elementType: "vertex" | "edge") => number = (location) =>
      location,
  ) {
    this.ids = IdTable.forSize(fileSize >>> 2);
    this.records = new EdgeRecords(options);
  }

  /** Declares a vertex, and returns its number. */
  addVertex(code: number, location: number): number {
    const slot = this.getSlot(code);
    if (this.numbers[slot] > 0)
      failAt(
        this.findLine(location, "vertex"),
        `the vertex ${quote(this.ids.getText(code))} is declared twice`,
      );
    checkGraphSize((this.numbers[slot] = this.codes.push(code)), 0);
    return this.codes.length - 1;
  }

  /** Adds an edge, and returns the number of its record. */
  addEdge(source: number, target: number, location: number): number {
    this.markUsed(source, location);
    this.markUsed(target, location);
    this.records.add(source, target);
    return this.records.count - 1;
  }

  build(): FileGraph {
    const { ends } = this.records;
    for (let i = 0; i < ends.length; i++) {
      const number = this.numbers[this.getSlot(ends[i])];
      if (number < 0)
        failAt(
          this.findLine(-number, "edge"),
          `an edge goes to ${quote(this.ids.getText(ends[i]))}, which is not declared`,
        );
      ends[i] = number - 1;
    }
    const { length } = this.codes;
    const names =
      selectLabelNames(this.labels, length, this.options) ?? this.ids.getNames(Int32Array.from(this.codes));
    return this.records.build(length, names);
  }

  private markUsed(code: number, location: number): void {
    const slot = this.getSlot(code);
    this.numbers[slot] ||= -location;
  }

  /** Integer ids and text ids are interleaved, so that the table grows only with the ids in use. */
  private getSlot(code: number): number {
    const { directLimit } = this.ids;
    const slot = code < directLimit ? 2 * code : 2 * (code - directLimit) + 1;
    if (slot >= this.numbers.length) {
      const larger = new Int32Array(2 * slot);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    return slot;
  }
}
