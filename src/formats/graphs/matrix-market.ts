import type { Graph } from "../../graph/graph.ts";
import { createNamesFromOne } from "../../graph/order.ts";
import type { Chunks, FileGraph, ReadOptions } from "../options.ts";
import { LF, PERCENT } from "../text/bytes.ts";

import { Scanner } from "../text/scanner.ts";
import { writeEdgeLines } from "./edge-lines.ts";
import { checkEdgeCount, createBipartiteNames, createDeclaredRecords, isWeightRequested } from "./records.ts";

/** An entry other than 0 is an edge. The banner may be missing, as in some public collections. */
export function readMatrixMarket(bytes: Uint8Array, options: ReadOptions): FileGraph {
  const scanner = new Scanner(bytes);
  scanner.seek();
  const words =
    scanner.peek() === PERCENT ? Array.from({ length: 5 }, () => scanner.readWord().toLowerCase()) : [];
  const [, object = "matrix", layout = "coordinate", field = "", symmetry] = /^%+matrixmarket$/.test(words[0])
    ? words
    : [];
  if (object !== "matrix" || !/^(coordinate|array)$/.test(layout))
    scanner.fail("the banner must continue with `matrix coordinate` or `matrix array`");
  if (words.length > 0) scanner.skipLine();
  scanner.seek(PERCENT);
  const rowCount = scanner.readInteger("the number of rows");
  const columnCount = scanner.readInteger("the number of columns");
  const isBipartite = options.format?.toLowerCase() === "biadjacency";
  if (rowCount !== columnCount && !isBipartite)
    scanner.fail(
      `an adjacency matrix must be square, not ${rowCount} by ${columnCount}: for a bipartite graph, pass --format biadjacency`,
    );
  const isTriangular = /symmetric|hermitian/.test(symmetry);
  const isComplex = field === "complex";
  const entryCount = layout === "array" ? 0 : scanner.readInteger("the number of entries");
  const offset = isBipartite ? rowCount : 0;
  const records = createDeclaredRecords(scanner, offset + columnCount, entryCount, options);
  const isWeighted = isWeightRequested(options.edgeWeights);

  function readEntry(i: number, j: number, hasValue: boolean): void {
    let isEdge = !hasValue || scanner.skipNumber("the value of this entry");
    if (isWeighted && isEdge && hasValue)
      records.addWeight(records.count, scanner.getLastWord(), scanner.getLocation);
    if (isComplex && scanner.skipNumber("the imaginary part")) {
      if (isWeighted) scanner.fail(`a weight must be real, got the imaginary part ${scanner.getLastWord()}`);
      isEdge = true;
    }
    if (!isEdge) return;
    if (hasValue && records.count === 0) records.attributes.add("weight");
    records.add(i, offset + j);
    if (isBipartite && isTriangular && i !== j) records.add(j, offset + i);
  }

  scanner.skipLine();
  if (layout === "array") {
    // Entries by column: all of them, or those under the diagonal.
    for (let j = 0; j < columnCount && rowCount > 0; j++)
      for (let i = !isTriangular ? 0 : symmetry === "skew-symmetric" ? j + 1 : j; i < rowCount; i++) {
        if (!scanner.seek(PERCENT)) scanner.fail("the file ends before its matrix does");
        readEntry(i, j, true);
      }
    if (scanner.seek(PERCENT))
      scanner.fail(`there is more than a ${rowCount} by ${columnCount} matrix holds`);
  } else {
    let count = 0;
    for (let hasValues; scanner.seek(PERCENT); scanner.skipLine(), count++) {
      const i = scanner.readVertex(rowCount);
      const j = scanner.readVertex(columnCount);
      // Some public files declare values and have none at all.
      hasValues ??= field !== "pattern" && (scanner.peek() !== LF || (field !== "" && scanner.isAtEnd));
      readEntry(i, j, hasValues);
    }
    checkEdgeCount(scanner, entryCount, count, "entries");
  }
  return records.build(
    offset + columnCount,
    isBipartite ? createBipartiteNames(rowCount, columnCount) : createNamesFromOne(rowCount),
  );
}

export function* writeMatrixMarket(graph: Graph): Chunks {
  const { vertexCount, edgeCount } = graph;
  yield `%%MatrixMarket matrix coordinate pattern symmetric\n${vertexCount} ${vertexCount} ${edgeCount}\n`;
  yield* writeEdgeLines(graph, { base: 1, isHigherFirst: true });
}
