// What Galanis, Goldberg and Stewart ask of a degree sequence, and the tree excess by which they bound expansion.
import { InputError } from "../core/errors.ts";
import { checkArity, checkCallbackArity, parseArgument } from "../core/schema.ts";
import { degree, maxDegree, type Graph } from "../graph/graph.ts";
import { findVertex } from "../graph/names.ts";
import { checkGraph } from "../graph/schema.ts";
import { quoteSite } from "../models/sites.ts";
import { vertexNamesSchema } from "./options.ts";

export interface DegreeConditions {
  minDegree: number;
  maxDegree: number;
  /** n^(1/50), the maximum that the paper allows. It reaches 3 only at n = 7.2e23. */
  degreeCap: number;
  /** The mean of the squared degrees: the minimum d for which the sequence is sparse enough. */
  meanSquare: number;
  minDegreeHolds: boolean;
  maxDegreeHolds: boolean;
}

/** Where the graph stands against Definition 1 of the paper: every degree from 3 to n^(1/50). */
export function degreeConditions(graph: Graph, ...extra: []): DegreeConditions {
  checkCallbackArity(extra);
  const n = checkGraph(graph).vertexCount;
  let minDegree = maxDegree(graph);
  let squares = 0;
  for (let v = 0; v < n; v++) {
    minDegree = Math.min(minDegree, degree(graph, v));
    squares += degree(graph, v) ** 2;
  }
  const degreeCap = n ** (1 / 50);
  return {
    minDegree,
    maxDegree: maxDegree(graph),
    degreeCap,
    meanSquare: squares / Math.max(1, n),
    minDegreeHolds: minDegree >= 3,
    maxDegreeHolds: maxDegree(graph) <= degreeCap,
  };
}

export interface TreeExcess {
  size: number;
  totalDegree: number;
  innerEdges: number;
  /** The inner edges beyond those of a tree on the set: `innerEdges - (size - 1)`. */
  excess: number;
}

/** The tree excess of the subgraph on the named vertices. It can be negative if they are not connected. */
export function treeExcess(graph: Graph, names: Iterable<string | number>, ...extra: []): TreeExcess {
  checkArity(extra, 0);
  const inSet = new Uint8Array(checkGraph(graph).vertexCount);
  let [size, totalDegree, innerEdges] = [0, 0, 0];
  for (const name of parseArgument("names", vertexNamesSchema, names)) {
    const v = findVertex(graph, name);
    if (v < 0) throw new InputError(`the graph has no vertex ${quoteSite(name)}`);
    if (inSet[v]) continue;
    inSet[v] = 1;
    size++;
    totalDegree += degree(graph, v);
    for (let i = graph.offsets[v]; i < graph.offsets[v + 1]; i++) innerEdges += inSet[graph.neighbours[i]];
  }
  if (size === 0) throw new InputError("names must list at least one vertex, got none");
  return { size, totalDegree, innerEdges, excess: innerEdges - (size - 1) };
}
