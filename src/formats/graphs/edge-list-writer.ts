import { InputError } from "../../core/errors.ts";
import { degree, type Graph } from "../../graph/graph.ts";
import { vertexName } from "../../graph/names.ts";
import type { Chunks } from "../options.ts";
import { escapeJson, createNameTable, quoteCell } from "../results/escape.ts";
import { quote } from "../text/bytes.ts";
import { writeChunks } from "../text/byte-writer.ts";
import { writeEdgeLines } from "./edge-lines.ts";

function formatName(name: string): string {
  if (/^$|^\s|\s$|[^\P{Cc}\t\n]/u.test(name))
    throw new InputError(`an edge list cannot hold the name ${quote(name)}: write GraphML`);
  return quoteCell(name);
}

/** The size and the isolated vertices are in comments, which other programs ignore. */
export function* writeEdgeList(graph: Graph): Chunks {
  const { vertexCount, edgeCount } = graph;
  if (!graph.names || vertexCount === 0) {
    yield `# n=${vertexCount}\n`;
    return yield* writeEdgeLines(graph, {});
  }
  const names = createNameTable(graph, formatName);
  yield `# vertices=${vertexCount} edges=${edgeCount}\n`;
  yield* writeChunks(vertexCount, (writer, v) => {
    if (degree(graph, v) === 0) writer.writeText(`# isolated="${escapeJson(vertexName(graph, v))}"\n`);
  });
  yield* writeEdgeLines(graph, { names });
}
