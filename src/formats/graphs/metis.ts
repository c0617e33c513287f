// METIS: `n m [fmt [ncon]]`, then a line for each vertex with its neighbours. A blank line is an isolated vertex.
import { InputError } from "../../core/errors.ts";
import { createNamesFromOne } from "../../graph/order.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { LF, PERCENT, quote } from "../text/bytes.ts";
import { Scanner } from "../text/scanner.ts";
import { mixBits } from "./id-table.ts";
import { checkEdgeCount, createDeclaredRecords, isWeightRequested } from "./records.ts";

const computeChecksum = (vertex: number): number => mixBits(mixBits(vertex + 1));

/** In Chaco, the hundreds digit of `fmt` means that each line starts with its vertex, which may span several lines. */
export function readMetis(bytes: Uint8Array, options: ReadOptions, isChaco: boolean): FileGraph {
  const scanner = new Scanner(bytes);
  scanner.seek(PERCENT);
  const vertexCount = scanner.readInteger("the number of vertices");
  const edgeCount = scanner.readInteger("the number of edges");
  const records = createDeclaredRecords(scanner, vertexCount, edgeCount, options);
  const format = scanner.readWord();
  if (!/^[01]{0,3}$/.test(format))
    scanner.fail(`fmt must be up to three digits 0 or 1, got ${quote(format)}`);
  const [hasSizes, hasVertexWeights, hasEdgeWeights] = Array.from(
    format.padStart(3, "0"),
    (digit) => digit === "1",
  );
  const constraintCount = scanner.peek() === LF ? 1 : Math.max(1, scanner.readInteger("ncon"));
  const [usesVertexWeights, usesEdgeWeights] = [
    isWeightRequested(options.vertexWeights),
    isWeightRequested(options.edgeWeights),
  ];
  if (hasVertexWeights || hasEdgeWeights) records.attributes.add("weight");
  const isNumbered = hasSizes && isChaco;
  const readValue = (): string => scanner.readWord() || scanner.fail("a weight is missing");

  // For each vertex, a checksum of the higher vertices that it lists, less that of the ones that list it.
  const checksumDifferences = new Int32Array(vertexCount);
  let loopCount = 0;
  let u = 0;
  for (scanner.skipLine(); !scanner.isAtEnd; scanner.skipLine()) {
    const first = scanner.peek();
    if (first === PERCENT || (first === LF && (u === vertexCount || isNumbered))) continue;
    const number = isNumbered ? scanner.readVertex(vertexCount) : u;
    const isContinued = number === u - 1;
    if (isContinued) u--;
    if (number !== u) scanner.fail(`expected vertex ${u + 1}, got ${number + 1}`);
    if (u === vertexCount) scanner.fail(`there are more lines than the ${vertexCount} declared vertices`);
    if (hasSizes && !isChaco) readValue();
    for (let i = 0; hasVertexWeights && !isContinued && i < constraintCount; i++) {
      const weight = readValue();
      if (usesVertexWeights && i === 0) records.addWeight(u, weight, scanner.getLocation);
    }
    while (scanner.peek() !== LF) {
      const v = scanner.readVertex(vertexCount);
      const weight = hasEdgeWeights ? readValue() : "";
      if (v < u) checksumDifferences[v] -= computeChecksum(u);
      else {
        if (v === u) loopCount++;
        else checksumDifferences[u] += computeChecksum(v);
        if (usesEdgeWeights) records.addWeight(records.count, weight, scanner.getLocation);
        records.add(u, v);
      }
    }
    if (records.count - loopCount > edgeCount)
      scanner.fail(`there are more edges than the ${edgeCount} declared`);
    u++;
  }
  // Editors drop blank lines from a file's end, and the counts show whether that is all that is missing.
  const asymmetricVertex = checksumDifferences.findIndex((sum) => sum !== 0);
  if (u < vertexCount && (asymmetricVertex >= 0 || hasVertexWeights))
    checkEdgeCount(scanner, vertexCount, u, "vertices");
  if (asymmetricVertex >= 0)
    throw new InputError(
      `the vertices that vertex ${asymmetricVertex + 1} lists are not the ones that list it`,
    );
  if (records.count !== edgeCount) checkEdgeCount(scanner, edgeCount, records.count - loopCount);
  return records.build(vertexCount, createNamesFromOne(vertexCount));
}
