// The lists of terms from which Ising lanes are measured and flipped, by the kernels' indices. Replicas share them.
import { gather, orderByKey } from "../../../core/arrays.ts";
import { components } from "../../../graph/components.ts";
import { edgeEnds } from "../../../graph/graph.ts";
import type { SpinSystem } from "../../../models/ising/spin-system.ts";
import type { Arena, Ints } from "../../arena.ts";
import { getVertexOrder } from "./field-functions.ts";
import { PairSum } from "./pair-sum.ts";

/** The edge terms, sorted by their later end so that they read the state sequentially. */
export function createEdgeSum(system: SpinSystem, arena: Arena, scratch: Ints): PairSum {
  const { graph, couplings } = system;
  const { rank } = getVertexOrder(system);
  const ends = edgeEnds(graph).map((v) => rank[v]);
  const laterEnds = new Int32Array(graph.edgeCount);
  for (let e = 0; e < laterEnds.length; e++) laterEnds[e] = Math.max(ends[2 * e], ends[2 * e + 1]);
  const order = orderByKey(laterEnds, graph.vertexCount);
  const sortedEnds = new Int32Array(ends.length);
  for (let i = 0; i < ends.length; i++) sortedEnds[i] = ends[2 * order[i >> 1] + (i & 1)];
  return new PairSum(arena, scratch, sortedEnds, gather(couplings, order));
}

export interface FieldTerms {
  /** The terms h_v s_v, component after component. The other spin of each term is vertex n, which is always 1. */
  sum: PairSum;
  /** The vertices, component after component. */
  vertices: Ints;
  /** Each component with an edge, by its range of `vertices` and its range of terms. */
  ranges: Record<"from" | "to" | "firstTerm" | "endTerm", number>[];
}

export function createFieldTerms(system: SpinSystem, arena: Arena, scratch: Ints): FieldTerms {
  const { count, labels, starts } = components(system.graph);
  const { sites } = getVertexOrder(system);
  const vertices = orderByKey(gather(labels, sites), count);
  const [ends, fields]: number[][] = [[], []];
  const ranges: FieldTerms["ranges"] = [];
  for (let c = 0; c < count; c++) {
    const [from, to, firstTerm] = [starts[c], starts[c + 1], fields.length];
    for (let i = from; i < to; i++) {
      const field = system.fields[sites[vertices[i]]];
      if (field === 0) continue;
      ends.push(vertices[i], sites.length);
      fields.push(field);
    }
    if (to - from > 1) ranges.push({ from, to, firstTerm, endTerm: fields.length });
  }
  return {
    sum: new PairSum(arena, scratch, Int32Array.from(ends), Float64Array.from(fields)),
    vertices: arena.ints(vertices),
    ranges,
  };
}

/**
 * Edges whose products s_u s_v determine a configuration up to the flip of each component: a breadth-first forest.
 * They are pairs as `markPairs` reads them.
 */
export function listDiagnosticPairs(system: SpinSystem): Int32Array {
  const { graph } = system;
  const { rank } = getVertexOrder(system);
  const pairs: number[] = [];
  const isVisited = new Uint8Array(graph.vertexCount);
  for (const v of components(graph).vertices) {
    isVisited[v] = 1;
    let next = graph.offsets[v];
    while (next < graph.offsets[v + 1] && !isVisited[graph.neighbours[next]]) next++;
    if (next < graph.offsets[v + 1]) pairs.push(16 * rank[v], 16 * rank[graph.neighbours[next]]);
  }
  return Int32Array.from(pairs);
}
