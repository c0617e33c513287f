// Pajek networks (.net) and projects (.paj): sections that start with a star.
import { InputError } from "../../core/errors.ts";
import { createNamesFromOne } from "../../graph/order.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { decode, LF, findLineEnd, PERCENT, quote, QUOTE, ZERO } from "../text/bytes.ts";
import { isNumber } from "../text/decimals.ts";
import { decodeEntities } from "../text/entities.ts";
import { Scanner } from "../text/scanner.ts";
import { selectLabelNames } from "./declared-graph.ts";
import { checkDeclaredSize, EdgeRecords, isWeightRequested } from "./records.ts";

const [STAR, MINUS, COLON] = [42, 45, 58];

/** What a project holds besides networks. Each has a `*Vertices` line of its own. */
const OTHER_OBJECTS = /^\*(partition|vector|permutation|cluster|hierarchy)$/;

/** Advances to the next line of this section, if there is one. */
function seekRow(scanner: Scanner): boolean {
  scanner.skipLine();
  return scanner.seek(PERCENT) && scanner.peek() !== STAR;
}

function readLabel(scanner: Scanner): string {
  if (scanner.peek() !== QUOTE) return decodeEntities(scanner.readWord());
  // A label whose quote is not closed ends with its line.
  const { bytes, position } = scanner;
  return decodeEntities(
    decode(bytes, position + 1, findLineEnd(bytes, position))
      .trimEnd()
      .split('"', 1)[0],
  );
}

/** Skips the `2:` that gives the relation of an edge. */
function skipRelation(scanner: Scanner): void {
  let end = scanner.position;
  while ((scanner.bytes[end] - ZERO) >>> 0 < 10) end++;
  if (scanner.bytes[end] === COLON) scanner.position = end + 1;
}

/** Reads from just after `*Vertices` up to the first section that is not this network's. */
function readNetwork(scanner: Scanner, earlierVertexCount: number, options: ReadOptions): FileGraph {
  const count = scanner.readInteger("the number of vertices");
  // A project's networks are all held at once.
  checkDeclaredSize(scanner.line, earlierVertexCount + count);
  const records = new EdgeRecords(options);
  // A two-mode network says how many vertices are of the first mode, and its matrix has only their rows.
  const firstMode = /^\d+$/.exec(scanner.readWord())?.[0];
  if (Number(firstMode) > count) scanner.fail(`the first mode cannot have ${firstMode} of ${count} vertices`);
  const isWeighted = isWeightRequested(options.edgeWeights);
  const labels: string[] = [];
  while (seekRow(scanner)) labels[scanner.readVertex(count)] = readLabel(scanner);

  // Unused weights are looked for among the first edges only.
  const needsWeight = (): boolean => isWeighted || records.count < 1000;

  /** A weight is optional: `2 3 c Red` has only a colour. */
  function addEdge(u: number, v: number, weight: string): void {
    if (weight && isNumber(weight)) {
      if (Number(weight) !== 1) records.attributes.add("weight");
      if (isWeighted) records.addWeight(records.count, weight, scanner.getLocation);
    }
    records.add(u, v);
  }

  function readMatrix(): void {
    const [rows, offset] = firstMode ? [Number(firstMode), Number(firstMode)] : [count, 0];
    scanner.skipLine();
    for (let u = 0; u < rows; u++) {
      for (let v = offset; v < count; v++) {
        if (!scanner.seek(PERCENT)) scanner.fail("the file ends before its matrix does");
        if (scanner.skipNumber("an entry")) addEdge(u, v, needsWeight() ? scanner.getLastWord() : "");
      }
    }
    if (scanner.seek(PERCENT) && scanner.peek() !== STAR) scanner.fail("there is more than the matrix holds");
  }

  while (!scanner.isAtEnd) {
    const start = scanner.position;
    const section = scanner.readWord().toLowerCase();
    if (/^\*(arcs|edges)(:|$)/.test(section)) {
      while (seekRow(scanner)) {
        skipRelation(scanner);
        addEdge(
          scanner.readVertex(count),
          scanner.readVertex(count),
          needsWeight() ? scanner.readWord() : "",
        );
      }
    } else if (/^\*(arcs|edges)list(:|$)/.test(section)) {
      while (seekRow(scanner))
        for (const u = scanner.readVertex(count); scanner.peek() !== LF;) {
          // A negative neighbour is an edge of weight -1.
          const isNegative = scanner.peek() === MINUS;
          if (isNegative) scanner.position++;
          addEdge(u, scanner.readVertex(count), isNegative ? "-1" : "");
        }
    } else if (/^\*matrix(:|$)/.test(section)) readMatrix();
    else {
      scanner.position = start;
      break;
    }
  }
  return records.build(
    count,
    (count > 0 && selectLabelNames(labels, count, options)) || createNamesFromOne(count),
  );
}

/** Vertices are named by their labels if each has its own, and else by their numbers. */
export function readPajek(bytes: Uint8Array, options: ReadOptions): FileGraph[] {
  if (![undefined, "id", "label"].includes(options.namesFrom))
    throw new InputError('in a Pajek file the names can come from "id" or "label"');
  const scanner = new Scanner(bytes);
  const graphs: FileGraph[] = [];
  let vertexCount = 0;
  let isInNetwork = true;
  while (scanner.seek(PERCENT)) {
    const section = scanner.readWord().toLowerCase();
    if (section === "*vertices" && isInNetwork) {
      graphs.push(readNetwork(scanner, vertexCount, options));
      vertexCount += graphs.at(-1)!.vertexCount;
      continue;
    }
    if (section === "*network") isInNetwork = true;
    else if (OTHER_OBJECTS.test(section)) isInNetwork = false;
    else if (isInNetwork && !/^\*(description|title)$/.test(section))
      scanner.fail(
        `${graphs.length > 0 ? "a known section" : "*Vertices"} must come here, not ${quote(section)}`,
      );
    while (seekRow(scanner));
  }
  if (graphs.length === 0) throw new InputError("the file has no *Vertices");
  return graphs;
}
