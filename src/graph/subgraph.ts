import { buildGraph } from "./build.ts";
import { edgeEnds, type Graph } from "./graph.ts";

/** A graph without names, with the index of each of its vertices and edges in the parent graph. */
export interface Subgraph {
  graph: Graph;
  vertices: Int32Array;
  edges: Int32Array;
}

/** Keeps the chosen vertices, and the chosen edges among those between them. Both keep their order. O(n + m). */
export function subgraph(
  graph: Graph,
  keepsVertex: (vertex: number) => boolean,
  keepsEdge: (edge: number) => boolean = () => true,
): Subgraph {
  const renumbered = new Int32Array(graph.vertexCount).fill(-1);
  const vertices = new Int32Array(graph.vertexCount);
  let vertexCount = 0;
  for (let v = 0; v < graph.vertexCount; v++)
    if (keepsVertex(v)) vertices[(renumbered[v] = vertexCount++)] = v;

  const ends = edgeEnds(graph);
  const keptEnds = new Int32Array(ends.length);
  const edges = new Int32Array(graph.edgeCount);
  let edgeCount = 0;
  for (let e = 0; e < graph.edgeCount; e++) {
    const u = renumbered[ends[2 * e]];
    const v = renumbered[ends[2 * e + 1]];
    if (u < 0 || v < 0 || !keepsEdge(e)) continue;
    keptEnds[2 * edgeCount] = u;
    keptEnds[2 * edgeCount + 1] = v;
    edges[edgeCount++] = e;
  }
  return {
    graph: buildGraph(vertexCount, keptEnds.subarray(0, 2 * edgeCount)),
    vertices: vertices.slice(0, vertexCount),
    edges: edges.slice(0, edgeCount),
  };
}
