// Recursive spectral bisection. It finds blocks that are dense inside and loosely joined, however many edges join them.
import { gather, sequence } from "../core/arrays.ts";
import { memoiseAsync } from "../core/memo.ts";
import type { Job } from "../engine/job.ts";
import { components, findLargestComponent } from "../graph/components.ts";
import type { Graph } from "../graph/graph.ts";
import { subgraph } from "../graph/subgraph.ts";
import { computeExtremeEigenvector } from "./lanczos.ts";
import { computeSweepCut } from "./sweep-cut.ts";

const LANCZOS_STEPS = 24;
const MIN_SPLIT_SIZE = 8;
const MAX_SPLITS = 16;
/** After the first split, splitting goes on until the blocks have had this many edges in all: about 15 ms. */
const MAX_SPLIT_EDGES = 6e4;

/** 1 for the vertices on one side of the sweep cut of least conductance, or in the largest component. */
async function bisectGraph(graph: Graph, job: Job): Promise<Uint8Array> {
  const { count, labels } = components(graph);
  const largest = findLargestComponent(graph);
  if (count > 1) return Uint8Array.from(labels, (label) => Number(label === largest));
  const { vector } = await computeExtremeEigenvector(
    graph,
    { end: "second", steps: LANCZOS_STEPS, seed: 0 },
    job,
  );
  const { order, boundaries, volumes } = computeSweepCut(graph, vector);
  const getConductance = (size: number): number =>
    boundaries[size] / Math.min(volumes[size], 2 * graph.edgeCount - volumes[size]);
  let best = 1;
  for (let size = 2; size < order.length; size++)
    if (getConductance(size) < getConductance(best)) best = size;
  const sides = new Uint8Array(order.length);
  for (const v of order.subarray(0, best)) sides[v] = 1;
  return sides;
}

/** The vertices of both sides of each split, breadth first. The arrays are shared: do not change them. */
export const listBlocks: (graph: Graph, job: Job) => Promise<Int32Array[]> = memoiseAsync(
  async (graph: Graph, job: Job) => {
    const blocks = [{ graph, vertices: sequence(graph.vertexCount) }];
    let splitEdges = 0;
    for (const parent of blocks) {
      if (parent.vertices.length < MIN_SPLIT_SIZE || parent.graph.edgeCount === 0) continue;
      if (blocks.length > 2 * MAX_SPLITS || splitEdges > MAX_SPLIT_EDGES) break;
      splitEdges += parent.graph.edgeCount;
      const sides = await bisectGraph(parent.graph, job);
      for (const side of [0, 1]) {
        const block = subgraph(parent.graph, (v) => sides[v] === side);
        blocks.push({ graph: block.graph, vertices: gather(parent.vertices, block.vertices) });
      }
    }
    return blocks.slice(1).map(({ vertices }) => vertices);
  },
);
