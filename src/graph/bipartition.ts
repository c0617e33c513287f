import { memoise } from "../core/memo.ts";
import { components } from "./components.ts";
import type { Graph } from "./graph.ts";

const NO_SIDE = 2;

/** The side, 0 or 1, of each vertex, or null if the graph has an odd cycle. The array is shared. */
export const findSides: (graph: Graph) => Uint8Array | null = memoise((graph: Graph) => {
  const { offsets, neighbours } = graph;
  const { vertices } = components(graph);
  const sides = new Uint8Array(graph.vertexCount).fill(NO_SIDE);
  for (let index = 0; index < vertices.length; index++) {
    const v = vertices[index];
    // In breadth-first order, only the first vertex of a component has no side when it is reached.
    if (sides[v] === NO_SIDE) sides[v] = 0;
    for (let i = offsets[v]; i < offsets[v + 1]; i++) {
      if (sides[neighbours[i]] === sides[v]) return null;
      sides[neighbours[i]] = 1 - sides[v];
    }
  }
  return sides;
});

/** `findSides` for a connected graph with an edge, whose sides are unique; else null. */
export function findBipartition(graph: Graph): Uint8Array | null {
  return graph.edgeCount === 0 || components(graph).count > 1 ? null : findSides(graph);
}
