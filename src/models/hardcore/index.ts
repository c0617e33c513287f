import { findBipartition } from "../../graph/bipartition.ts";
import { edgeEnds, getNeighbours } from "../../graph/graph.ts";
import type { ModelDefinition, Observables } from "../definition.ts";
import type { OccupancyModel } from "../model.ts";
import { defineOccupancyModel } from "../occupancy.ts";

const independentSets = defineOccupancyModel({
  name: "hardcore",
  title: "Hard-core",
  siteType: "vertex",
  statisticName: "occupied vertices",
  marginalEvent: "a vertex is occupied",
  exclusion: {
    configurationName: "independent sets",
    listConflicts: (graph, vertex) => [...getNeighbours(graph, vertex)],
    // Each edge is a clique of its two ends.
    getCliqueCover: (graph) => ({
      sites: edgeEnds(graph),
      cliques: edgeEnds(graph).map((_, halfEdge) => halfEdge >> 1),
      cliqueCount: graph.edgeCount,
    }),
  },
  listBlockedVertices: getNeighbours,
});

/** On a connected bipartite graph, the staggered order parameter M = 2 |N_left - N_right| / n. */
function getObservables(model: OccupancyModel): Observables {
  const siteClasses = findBipartition(model.graph);
  const step = 2 / model.graph.vertexCount;
  return {
    ...independentSets.getObservables(model),
    ...(siteClasses && {
      orderParameter: { compute: (counts) => step * Math.abs(counts[0] - counts[1]), step, siteClasses },
    }),
  };
}

export const hardcoreDefinition: ModelDefinition<OccupancyModel> = {
  ...independentSets,
  extraEstimates: ["magnetisation", "susceptibility", "binder"],
  getObservables,
};
