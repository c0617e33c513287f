// LEDA: a header, the vertex count, a line `|{label}|` for each vertex, the edge count, and lines `u v reverse |{value}|`.
import { createNamesFromOne } from "../../graph/order.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { decode, HASH, findLineEnd } from "../text/bytes.ts";
import { isNumber } from "../text/decimals.ts";
import { Scanner } from "../text/scanner.ts";
import { selectLabelNames } from "./declared-graph.ts";
import { checkEdgeCount, createDeclaredRecords, isWeightRequested } from "./records.ts";

const MINUS = 45;

export function readLeda(bytes: Uint8Array, options: ReadOptions): FileGraph {
  const scanner = new Scanner(bytes);
  const advance = (): boolean => (scanner.skipLine(), scanner.seek(HASH));
  const readValue = (): string =>
    /\|\{(.*)\}\|/.exec(decode(bytes, scanner.position, findLineEnd(bytes, scanner.position)))?.[1] ??
    scanner.fail("expected |{...}|");
  scanner.seek(HASH);
  // The signature, the two value types, and an optional line -1 (directed) or -2.
  for (let i = 0; i < 3 || scanner.peek() === MINUS; i++) advance();
  const vertexCount = scanner.readInteger("the number of vertices");
  const records = createDeclaredRecords(scanner, vertexCount, 0, options);
  const labels = Array.from({ length: vertexCount }, () => (advance(), readValue()));
  advance();
  const edgeCount = scanner.readInteger("the number of edges");
  const isWeighted = isWeightRequested(options.edgeWeights);
  while (advance()) {
    records.add(scanner.readVertex(vertexCount), scanner.readVertex(vertexCount));
    const value = readValue();
    if (isNumber(value)) records.attributes.add("weight");
    if (isWeighted) records.addWeight(records.count - 1, value, scanner.getLocation);
  }
  checkEdgeCount(scanner, edgeCount, records.count);
  return records.build(
    vertexCount,
    selectLabelNames(labels, vertexCount, options) ?? createNamesFromOne(vertexCount),
  );
}
