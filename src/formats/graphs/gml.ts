// GML, from M. Himsolt, "GML: A portable Graph File Format": keys with numbers, quoted texts or lists in brackets.
import { InputError } from "../../core/errors.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { checkDepth, decode, failAt, HASH, quote, QUOTE, SPACE } from "../text/bytes.ts";
import { isNumber } from "../text/decimals.ts";
import { decodeEntities } from "../text/entities.ts";
import { Scanner } from "../text/scanner.ts";
import { DeclaredGraph } from "./declared-graph.ts";

const OPEN = 91;
const CLOSE = 93;

/** Skips a key or a number, which a bracket may follow with no space. */
function skipWord(scanner: Scanner): void {
  const { bytes } = scanner;
  let offset = (scanner.start = scanner.position);
  for (
    let byte;
    offset < bytes.length &&
    (byte = bytes[offset]) > SPACE &&
    byte !== OPEN &&
    byte !== CLOSE &&
    byte !== QUOTE;
  )
    offset++;
  scanner.position = offset;
}

/** The text of the value that was just skipped. */
function getValueText({ bytes, start, position }: Scanner): string {
  return bytes[start] === QUOTE
    ? decodeEntities(decode(bytes, start + 1, position - 1))
    : decode(bytes, start, position);
}

/**
 * Reads the list that the scanner is in, to its end. `visit` gets each key, with the scanner just past its value or
 * just inside its list, and says whether it has read that list.
 */
function readList(scanner: Scanner, depth: number, visit?: (key: string, isList: boolean) => boolean): void {
  const { bytes, line } = scanner;
  checkDepth(depth, line);
  while (scanner.seek(HASH)) {
    if (depth > 0 && scanner.peek() === CLOSE) return void scanner.position++;
    skipWord(scanner);
    const key = decode(bytes, scanner.start, scanner.position);
    if (!/^[a-z_]/i.test(key)) scanner.fail(`a key must come here, not ${quote(key || scanner.readWord())}`);
    if (!scanner.seek(HASH) || scanner.peek() === CLOSE) scanner.fail(`${quote(key)} has no value`);
    const first = scanner.peek();
    if (first === OPEN) scanner.position++;
    else if (first === QUOTE) scanner.skipQuoted();
    else skipWord(scanner);
    if (!visit?.(key, first === OPEN) && first === OPEN) readList(scanner, depth + 1);
  }
  if (depth > 0) scanner.fail(`the file ends inside the list that opens on line ${line}`);
}

function readOneGraph(scanner: Scanner, options: ReadOptions): FileGraph {
  const { bytes } = scanner;
  const graph = new DeclaredGraph(bytes.length, options);
  const { ids, records, labels } = graph;
  const labelKey = options.namesFrom ?? "label";
  const getCode = (): number =>
    bytes[scanner.start] === QUOTE
      ? ids.getTextCode(getValueText(scanner))
      : ids.getCode(bytes, scanner.start, scanner.position);

  let [id, source, target, label, weight] = [-1, -1, -1, "", ""];
  let isNode = false;
  const readField = (key: string, isList: boolean): boolean => {
    if (isList) return false;
    if (key === "source") source = getCode();
    else if (key === "target") target = getCode();
    else if (key === "id" && isNode) id = getCode();
    else if (
      key !== "id" &&
      bytes[scanner.start] !== QUOTE &&
      !records.attributes.has(key) &&
      key !== labelKey &&
      isNumber(getValueText(scanner))
    )
      records.attributes.add(key);
    if (key === labelKey) label = getValueText(scanner);
    if (key === (isNode ? options.vertexWeights : options.edgeWeights)) weight = getValueText(scanner);
    return false;
  };
  readList(scanner, 1, (key, isList) => {
    if (!isList || (key !== "node" && key !== "edge")) return false;
    const { line } = scanner;
    id = source = target = -1;
    label = weight = "";
    isNode = key === "node";
    readList(scanner, 2, readField);
    let index: number;
    if (!isNode) {
      if (source < 0 || target < 0) failAt(line, "an edge needs a source and a target");
      index = graph.addEdge(source, target, line);
    } else {
      // The format lets an isolated node go without an id.
      index = graph.addVertex(id < 0 ? ids.getTextCode(label || `node ${labels.length + 1}`) : id, line);
      labels.push(label);
    }
    if (weight) records.addWeight(index, weight, () => `line ${line}`);
    return true;
  });
  return graph.build();
}

/** Vertices are named by their labels if each has its own, as networkx writes them, and else by their ids. */
export function readGml(bytes: Uint8Array, options: ReadOptions): FileGraph[] {
  const scanner = new Scanner(bytes);
  const graphs: FileGraph[] = [];
  readList(
    scanner,
    0,
    (key, isList) => key === "graph" && isList && graphs.push(readOneGraph(scanner, options)) > 0,
  );
  if (graphs.length === 0) throw new InputError("the file has no `graph [ ... ]`");
  return graphs;
}
