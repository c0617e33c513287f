// Quick proofs that targets cannot be met. Sites that exclude each other have probabilities that sum to less than 1.
import { edgeEnds, findEdge, getNeighbours, type Graph } from "../../graph/graph.ts";
import type { OccupancyModel } from "../../models/model.ts";

/** A sum this close to 1 would need infinite fugacities too, but for rounding. */
const MAX_CLIQUE_SUM = 1 - 1e-12;

const sumTargets = (targets: Float64Array, sites: readonly number[]): number =>
  sites.reduce((sum, site) => sum + (targets[site] || 0), 0);

/** A clique grown greedily from each vertex, in descending order of the neighbours' targets. */
function* listGreedyCliques(graph: Graph, targets: Float64Array): Generator<number[]> {
  for (let v = 0; v < graph.vertexCount; v++) {
    const others = Array.from(getNeighbours(graph, v)).filter((u) => targets[u] > 0);
    if (!(targets[v] + sumTargets(targets, others) >= MAX_CLIQUE_SUM)) continue;
    const clique = [v];
    for (const u of others.sort((a, b) => targets[b] - targets[a])) {
      if (clique.every((member) => findEdge(graph, member, u) >= 0)) clique.push(u);
    }
    yield clique;
  }
}

/** The edges at each vertex where their targets sum to 1 or more. */
function* listSaturatedStars(graph: Graph, targets: Float64Array): Generator<number[]> {
  const loads = new Float64Array(graph.vertexCount);
  edgeEnds(graph).forEach((v, end) => (loads[v] += targets[end >> 1] || 0));
  for (let v = 0; v < graph.vertexCount; v++) {
    if (loads[v] >= MAX_CLIQUE_SUM) yield Array.from(getNeighbours(graph, v), (u) => findEdge(graph, u, v));
  }
}

/** Some sites of which at most one can be occupied, yet whose targets (NaN where there is none) sum to 1 or more. */
export function findViolatedClique(
  { siteType, graph }: OccupancyModel,
  targets: Float64Array,
): { sites: number[]; sum: number } | undefined {
  for (const sites of (siteType === "vertex" ? listGreedyCliques : listSaturatedStars)(graph, targets)) {
    const sum = sumTargets(targets, sites);
    if (sum >= MAX_CLIQUE_SUM) return { sites: sites.filter((site) => targets[site] > 0), sum };
  }
  return undefined;
}
