import type { Graph } from "./graph.ts";

export type SiteType = "vertex" | "edge";

/** The vertices or the edges of a graph, as the carriers of a configuration's spins. Every model has these fields. */
export interface Sites {
  readonly siteType: SiteType;
  readonly graph: Graph;
}

/** The number of spins in a configuration. */
export function siteCount({ siteType, graph }: Sites): number {
  return siteType === "edge" ? graph.edgeCount : graph.vertexCount;
}
