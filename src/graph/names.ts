import { memoise } from "../core/memo.ts";
import type { Graph } from "./graph.ts";

export function vertexName(graph: Graph, vertex: number): string {
  return String(graph.names ? graph.names[vertex] : vertex);
}

const getNameIndex = memoise((names: readonly string[] | Float64Array) => {
  // A Map holds at most 2^24 entries, fewer than a graph may have vertices.
  const maps: Map<string, number>[] = [];
  for (let v = 0; v < names.length; v++) (maps[v >> 23] ??= new Map()).set(String(names[v]), v);
  return maps;
});

/** The vertex with this name, or -1. */
export function findVertex(graph: Graph, name: string | number): number {
  const text = String(name);
  if (!graph.names)
    return /^(0|[1-9]\d*)$/.test(text) && Number(text) < graph.vertexCount ? Number(text) : -1;
  for (const map of getNameIndex(graph.names)) {
    const vertex = map.get(text);
    if (vertex !== undefined) return vertex;
  }
  return -1;
}
