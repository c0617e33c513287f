import { checkChoice } from "../core/checks.ts";
import { checkArity } from "../core/schema.ts";
import type { Graph } from "../graph/graph.ts";
import { checkGraph } from "../graph/schema.ts";
import { writeGraph6 } from "./graphs/graph6.ts";
import { writeGraphml } from "./graphs/graphml-writer.ts";
import type { Chunks } from "./options.ts";

const WRITERS = {
  edgelist: async () => (await import("./graphs/edge-list-writer.ts")).writeEdgeList,
  graphml: () => writeGraphml,
  "matrix-market": async () => (await import("./graphs/matrix-market.ts")).writeMatrixMarket,
  dimacs: async () => (await import("./graphs/dimacs.ts")).writeDimacs,
  graph6: () => writeGraph6,
};

export type GraphOutputFormat = keyof typeof WRITERS;
export const GRAPH_OUTPUT_FORMATS = Object.keys(WRITERS) as GraphOutputFormat[];

/** The graph as a file. An edge list and GraphML keep the names; the others number the vertices in order. */
export async function* encodeGraph(format: GraphOutputFormat, graph: Graph, ...extra: []): Chunks {
  checkArity(extra, 0);
  yield* (await WRITERS[checkChoice("format", format, GRAPH_OUTPUT_FORMATS)]())(checkGraph(graph));
}
