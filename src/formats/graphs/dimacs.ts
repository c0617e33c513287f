// DIMACS (.col, .clq, .mis, shortest paths, flows) and PACE (.gr), which is DIMACS with no letter before an edge.
import type { Graph } from "../../graph/graph.ts";
import { createNamesFromOne } from "../../graph/order.ts";
import type { Chunks, FileGraph, ReadOptions } from "../options.ts";
import { LF, quote, ZERO } from "../text/bytes.ts";
import { isNumber } from "../text/decimals.ts";
import { Scanner } from "../text/scanner.ts";
import { writeEdgeLines } from "./edge-lines.ts";
import { checkEdgeCount, createDeclaredRecords, isWeightRequested } from "./records.ts";

const [COMMENT, EDGE, ARC, NODE] = Array.from("cean", (letter) => letter.charCodeAt(0));

function readProblem(scanner: Scanner): [problem: string, vertices: number, edges: number] {
  while (scanner.seek() && /^[c#%]/i.test(String.fromCharCode(scanner.peek()))) scanner.skipLine();
  if (scanner.readWord().toLowerCase() !== "p")
    scanner.fail("a line `p edge VERTICES EDGES` must come first");
  const problem = scanner.readWord().toLowerCase();
  if (/^(w?cnf|sat|hs|htd)$/.test(problem)) scanner.fail(`the problem ${quote(problem)} is not a graph`);
  // One-sided crossing minimisation gives the sizes of its two sides.
  const leftCount = problem === "ocr" ? scanner.readInteger("the number of vertices") : 0;
  return [
    problem,
    leftCount + scanner.readInteger("the number of vertices"),
    scanner.readInteger("the number of edges"),
  ];
}

export function readDimacs(bytes: Uint8Array, options: ReadOptions): FileGraph {
  const scanner = new Scanner(bytes);
  const [problem, vertexCount, edgeCount] = readProblem(scanner);
  const records = createDeclaredRecords(scanner, vertexCount, edgeCount, options);
  const usesVertexWeights = isWeightRequested(options.vertexWeights);
  // An arc of a minimum-cost flow problem is `a SRC DST LOW CAP COST`.
  const columns = problem === "min" ? ["low", "capacity", "cost"] : ["weight"];
  const weightColumn =
    options.edgeWeights === undefined ? -1 : columns.indexOf(options.edgeWeights.toLowerCase());
  if (options.edgeWeights !== undefined && weightColumn < 0)
    scanner.fail(
      `the values of an edge are called ${columns.map(quote).join(", ")}, not ${quote(options.edgeWeights)}`,
    );
  // With a cutwidth on the problem line, a line for each vertex gives their order.
  if (problem === "ocr" && scanner.peek() !== LF)
    for (let i = 0; i < vertexCount; i++) {
      scanner.skipLine();
      scanner.seek(COMMENT);
      scanner.readVertex(vertexCount);
    }
  for (scanner.skipLine(); scanner.seek(COMMENT); scanner.skipLine()) {
    const first = scanner.peek();
    const letter = first | 32;
    if (letter === EDGE || letter === ARC || (first - ZERO) >>> 0 < 10) {
      if (first > ZERO + 9) scanner.position++;
      records.add(scanner.readVertex(vertexCount), scanner.readVertex(vertexCount));
      if (records.count === 1 && scanner.peek() !== LF)
        for (const column of columns) records.attributes.add(column);
      for (let i = 0; i < weightColumn; i++) scanner.readWord();
      if (weightColumn >= 0) records.addWeight(records.count - 1, scanner.readWord(), scanner.getLocation);
    } else if (letter === NODE) {
      scanner.position++;
      const vertex = scanner.readVertex(vertexCount);
      const value = scanner.readWord();
      if (isNumber(value)) records.attributes.add("weight");
      if (usesVertexWeights) records.addWeight(vertex, value, scanner.getLocation);
    } else {
      // Comments, and the format's notes on geometry and parameters.
      const word = scanner.readWord();
      if (!/^([C#%]|[dvx]$)/.test(word)) scanner.fail(`a line cannot start with ${quote(word)}`);
    }
  }
  const graph = records.build(vertexCount, createNamesFromOne(vertexCount));
  // Some files list each edge both ways and count it once.
  if (graph.edgeCount !== edgeCount) checkEdgeCount(scanner, edgeCount, records.count);
  return graph;
}

export function* writeDimacs(graph: Graph): Chunks {
  yield `p edge ${graph.vertexCount} ${graph.edgeCount}\n`;
  yield* writeEdgeLines(graph, { base: 1, prefix: "e " });
}
