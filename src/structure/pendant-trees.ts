import { memoise } from "../core/memo.ts";
import { edgeEnds, type Graph } from "../graph/graph.ts";
import { FREE } from "../models/model.ts";

export interface PeeledLeaves {
  /** Three words for each removed vertex, children first: the vertex, its parent or -1, and the edge between them. */
  links: Int32Array;
  /** The remaining degree of each selected vertex, or -1 if it was removed. */
  degrees: Int32Array;
}

/** Repeatedly removes the unpinned vertices of degree 0 or 1, in the components where `isSelected` holds. O(n + m). */
export function peelLeaves(
  graph: Graph,
  pins: Int16Array | null,
  isSelected: (v: number) => boolean,
): PeeledLeaves {
  const n = graph.vertexCount;
  const ends = edgeEnds(graph);
  // One allocation, since that dominates the time on a small graph. The XOR of a leaf's edge indices is its only edge.
  const memory = new Int32Array(5 * n);
  const [degrees, edgeXors, links] = [
    memory.subarray(0, n),
    memory.subarray(n, 2 * n),
    memory.subarray(2 * n),
  ];
  for (let e = 0; e < graph.edgeCount; e++) {
    const u = ends[2 * e];
    if (!isSelected(u)) continue;
    const v = ends[2 * e + 1];
    degrees[u]++;
    degrees[v]++;
    edgeXors[u] ^= e;
    edgeXors[v] ^= e;
  }
  let length = 0;
  for (let start = 0; start < n; start++) {
    if (!isSelected(start)) continue;
    for (let v = start; degrees[v] >>> 1 === 0 && !(pins && pins[v] !== FREE);) {
      const edge = edgeXors[v];
      const parent = degrees[v] === 0 ? -1 : ends[2 * edge] ^ ends[2 * edge + 1] ^ v;
      degrees[v] = -1;
      links[length++] = v;
      links[length++] = parent;
      links[length++] = edge;
      if ((v = parent) < 0) break;
      degrees[parent]--;
      edgeXors[parent] ^= edge;
    }
  }
  return { links: links.slice(0, length), degrees };
}

/** The peeled vertices that have a parent, children first, and the parent of every vertex or -1. The arrays are shared. */
export const findPendantTrees: (graph: Graph) => { peeled: Int32Array; parents: Int32Array } = memoise(
  (graph: Graph) => {
    const { links } = peelLeaves(graph, null, () => true);
    const parents = new Int32Array(graph.vertexCount).fill(-1);
    let count = 0;
    for (let i = 0; i < links.length; i += 3)
      if ((parents[links[i]] = links[i + 1]) >= 0) links[count++] = links[i];
    return { peeled: links.slice(0, count), parents };
  },
);
