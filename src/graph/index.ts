// The public accessors of a graph. Internal code calls the unchecked functions that they wrap.
import { memoise } from "../core/memo.ts";
import { checkArity, checkCallbackArity, isIterable, parseArgument } from "../core/schema.ts";
import * as connectivity from "./components.ts";
import type { Graph } from "./graph.ts";
import * as adjacency from "./graph.ts";
import * as names from "./names.ts";
import { checkGraph, checkIndex, degreesSchema, vertexNameSchema } from "./schema.ts";

export type { GraphInfo } from "./components.ts";
export type { Graph };

export function degree(graph: Graph, vertex: number, ...extra: []): number {
  checkArity(extra, 0);
  return adjacency.degree(graph, checkIndex("vertex", vertex, checkGraph(graph).vertexCount));
}

/** The degree of every vertex, in order. */
export function degreeSequence(graph: Graph, ...extra: []): Int32Array {
  checkCallbackArity(extra);
  return adjacency.degreeSequence(checkGraph(graph));
}

/**
 * The mean excess degree, sum k (k - 1) / sum k: close to d on G(n, d/n), and D - 1 on a D-regular graph. It is the
 * growth rate of a random graph with these degrees, and certifies nothing about any other.
 */
export function branchingNumber(degrees: Iterable<number>, ...extra: []): number {
  checkCallbackArity(extra);
  return adjacency.branchingNumber(
    parseArgument("degrees", degreesSchema, isIterable(degrees) ? [...degrees] : degrees),
  );
}

/** Separate from the library's own array, so that a caller who changes it cannot change any result. */
const copyEdgeEnds = memoise((graph: Graph) => adjacency.edgeEnds(graph).slice());

/** The ends of edge e are `ends[2 e] < ends[2 e + 1]`. Every call for one graph returns the same array. */
export function edgeEnds(graph: Graph, ...extra: []): Int32Array {
  checkCallbackArity(extra);
  return copyEdgeEnds(checkGraph(graph));
}

/** The graph's size, and the loops and duplicate edges that were removed to make it simple. */
export function graphInfo(graph: Graph, ...extra: []): connectivity.GraphInfo {
  checkCallbackArity(extra);
  return connectivity.graphInfo(checkGraph(graph));
}

export function vertexName(graph: Graph, vertex: number, ...extra: []): string {
  checkArity(extra, 0);
  return names.vertexName(graph, checkIndex("vertex", vertex, checkGraph(graph).vertexCount));
}

/** The index of the vertex with this name, or -1. */
export function findVertex(graph: Graph, name: string | number, ...extra: []): number {
  checkArity(extra, 0);
  return names.findVertex(checkGraph(graph), parseArgument("name", vertexNameSchema, name));
}
