import * as v from "valibot";
import { InputError } from "../core/errors.ts";
import { createArgumentError, parseArgument, type Schema } from "../core/schema.ts";
import { edgeEnds, findEdge, type Graph } from "../graph/graph.ts";
import { findVertex, vertexName } from "../graph/names.ts";
import { isVertexName } from "../graph/schema.ts";
import type { Sites } from "../graph/sites.ts";

/** A vertex by its name, or an edge by the names of its ends. */
export type Site = string | [string, string];
export type SiteInput = string | number | readonly [string | number, string | number];

export function edgeName(graph: Graph, edge: number): [string, string] {
  const ends = edgeEnds(graph);
  return [vertexName(graph, ends[2 * edge]), vertexName(graph, ends[2 * edge + 1])];
}

export function siteName({ siteType, graph }: Sites, site: number): Site {
  return siteType === "edge" ? edgeName(graph, site) : vertexName(graph, site);
}

/** A site as it is quoted in a message. */
export function quoteSite(site: SiteInput): string {
  return JSON.stringify(String(site));
}

const isPair = (site: unknown): boolean =>
  Array.isArray(site) && site.length === 2 && site.every(isVertexName);

export const siteSchema: Schema<SiteInput> = v.pipe(
  v.custom<SiteInput>(
    (site) => isVertexName(site) || isPair(site),
    "a vertex name, or a pair of them for an edge",
  ),
  v.transform((site) => (typeof site === "object" ? ([site[0], site[1]] as const) : site)),
);

function findNamedEdge(graph: Graph, from: string | number, to: string | number): number {
  const [source, target] = [findVertex(graph, from), findVertex(graph, to)];
  return source < 0 || target < 0 ? -1 : findEdge(graph, source, target);
}

/** The edge that a pair of names or the text `u,v` means. Names may hold commas themselves, so every split is tried. */
export function resolveEdge(graph: Graph, site: SiteInput): number {
  if (!isVertexName(site) && !isPair(site)) parseArgument("an edge", siteSchema, site);
  const text = String(site);
  const candidates =
    typeof site === "object"
      ? [findNamedEdge(graph, site[0], site[1])]
      : Array.from(text.matchAll(/,/g), ({ index }) => {
          const [from, to] = [text.slice(0, index), text.slice(index + 1)];
          const edge = findNamedEdge(graph, from, to);
          return edge >= 0 ? edge : findNamedEdge(graph, from.trim(), to.trim());
        });
  const found = [...new Set(candidates)].filter((edge) => edge >= 0);
  if (found.length > 1) throw new InputError(`${quoteSite(site)} could name more than one edge`);
  if (found.length === 0) throw new InputError(`the graph has no edge ${quoteSite(site)}`);
  return found[0];
}

export function resolveSite({ siteType, graph }: Sites, site: SiteInput): number {
  if (siteType === "edge") return resolveEdge(graph, site);
  if (!isVertexName(site)) throw createArgumentError("a vertex", "a name, as a string or a number", site);
  const vertex = findVertex(graph, site);
  if (vertex < 0) throw new InputError(`the graph has no vertex ${quoteSite(site)}`);
  return vertex;
}
