import * as v from "valibot";
import { checkInteger } from "../core/checks.ts";
import { createArgumentError, integerSchema, numberArraySchema, type Schema } from "../core/schema.ts";
import type { Graph } from "./graph.ts";

/** Checks in O(1) that the arrays agree with the counts. The adjacency itself is trusted. */
function isGraph(value: unknown): value is Graph {
  const { vertexCount, edgeCount, offsets, neighbours, names } = (value ?? {}) as Graph;
  return (
    offsets instanceof Int32Array &&
    neighbours instanceof Int32Array &&
    offsets.length - 1 === vertexCount &&
    neighbours.length / 2 === edgeCount &&
    offsets[vertexCount] === neighbours.length &&
    (names === null || names?.length === vertexCount)
  );
}

const GRAPH_RULE = "a graph from toGraph, readGraph or a generator";

export const graphSchema: Schema<Graph> = v.custom(isGraph, GRAPH_RULE);
export const degreesSchema = numberArraySchema(integerSchema(0, 2 ** 31 - 1));

export const isVertexName = (name: unknown): name is string | number =>
  typeof name === "string" || Number.isFinite(name);

export const vertexNameSchema: Schema<string | number> = v.custom(isVertexName, "a string or a number");

// These two do not allocate for a valid argument, since users call the accessors once for each site.

export function checkGraph(graph: unknown): Graph {
  if (isGraph(graph)) return graph;
  throw createArgumentError("graph", GRAPH_RULE, graph);
}

export const checkIndex = (name: string, index: number, length: number): number =>
  checkInteger(name, index, 0, length - 1);
