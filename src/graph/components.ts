import { memoise } from "../core/memo.ts";
import { maxDegree, type Graph } from "./graph.ts";

/** Connected components, numbered in order of their lowest vertex. The arrays are shared: do not change them. */
export interface Components {
  count: number;
  /** The component of each vertex. */
  labels: Int32Array;
  /** Component c is `vertices[starts[c]]` up to `vertices[starts[c + 1] - 1]`, in breadth-first order. */
  vertices: Int32Array;
  starts: Int32Array;
}

export const components: (graph: Graph) => Components = memoise(
  ({ vertexCount, offsets, neighbours }: Graph) => {
    const labels = new Int32Array(vertexCount).fill(-1);
    const vertices = new Int32Array(vertexCount);
    const starts = [0];
    let tail = 0;
    for (let root = 0; root < vertexCount; root++) {
      if (labels[root] >= 0) continue;
      const label = starts.length - 1;
      labels[root] = label;
      vertices[tail] = root;
      for (let head = tail++; head < tail; head++) {
        const v = vertices[head];
        for (let i = offsets[v], end = offsets[v + 1]; i < end; i++) {
          const u = neighbours[i];
          if (labels[u] >= 0) continue;
          labels[u] = label;
          vertices[tail++] = u;
        }
      }
      starts.push(tail);
    }
    return { count: starts.length - 1, labels, vertices, starts: Int32Array.from(starts) };
  },
);

/** The index of the first component of maximum size. */
export function findLargestComponent(graph: Graph): number {
  const { count, starts } = components(graph);
  let largest = 0;
  for (let c = 1; c < count; c++)
    if (starts[c + 1] - starts[c] > starts[largest + 1] - starts[largest]) largest = c;
  return largest;
}

export interface GraphInfo {
  vertices: number;
  edges: number;
  components: number;
  maxDegree: number;
  loopsDropped: number;
  duplicatesMerged: number;
}

/** What was read, and what was dropped or merged to make the graph simple. */
export function graphInfo(graph: Graph): GraphInfo {
  return {
    vertices: graph.vertexCount,
    edges: graph.edgeCount,
    components: components(graph).count,
    maxDegree: maxDegree(graph),
    loopsDropped: graph.loopsDropped,
    duplicatesMerged: graph.duplicatesMerged,
  };
}
