// Perfect matchings: the matchings that cover every vertex.
import { sequence } from "../../core/arrays.ts";
import { log } from "../../core/elementary.ts";
import { createInfeasibleError } from "../../core/errors.ts";
import { components } from "../../graph/components.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { subgraph } from "../../graph/subgraph.ts";
import { findPerfectMatching, markUsableEdges } from "../../graph/perfect-matching.ts";
import type { Reduction } from "../definition.ts";
import { getFugacity, type OccupancyModel } from "../model.ts";

/**
 * Continues the reduction by pins: removes the edges that no fractional perfect matching has, and then the isolated
 * edges, which every perfect matching has. What is left has a perfect matching, and no vertex of degree below 2.
 */
export function reducePerfectMatching({
  free,
  occupied,
  logWeight,
}: Reduction<OccupancyModel>): Reduction<OccupancyModel> {
  const { model } = free;
  const { graph } = model;
  const scope = free.edges ? "after the pins and the weights of 0 are applied, " : "";
  const { starts } = components(graph);
  const oddSize = starts
    .subarray(1)
    .map((end, c) => end - starts[c])
    .find((size) => size % 2 === 1);
  if (oddSize) throw createInfeasibleError(`${scope}a component has an odd number of vertices (${oddSize})`);
  const mates = findPerfectMatching(graph, sequence(graph.edgeCount));
  if (!mates) throw createInfeasibleError(`${scope}a maximum matching leaves vertices uncovered`);

  const isUsable = markUsableEdges(graph, mates);
  const ends = edgeEnds(graph);
  const degrees = new Int32Array(graph.vertexCount);
  ends.forEach((v, halfEdge) => (degrees[v] += isUsable[halfEdge >> 1]));
  const forced = sequence(graph.edgeCount).filter((e) => isUsable[e] && degrees[ends[2 * e]] === 1);
  if (forced.length === 0 && !isUsable.includes(0)) return { free, occupied, logWeight };

  const part = subgraph(
    graph,
    (v) => degrees[v] > 1,
    (e) => isUsable[e] === 1,
  );
  const toFullEdge = (edge: number): number => free.edges?.[edge] ?? edge;
  return {
    free: {
      model: {
        ...model,
        graph: part.graph,
        weights: model.weights && Float64Array.from(part.edges, (edge) => model.weights![edge]),
      },
      vertices: part.vertices.map((v) => free.vertices?.[v] ?? v),
      edges: part.edges.map(toFullEdge),
    },
    occupied: [...occupied, ...forced.map(toFullEdge)],
    logWeight: forced.reduce((sum, edge) => sum + log(getFugacity(model, edge)), logWeight),
  };
}
