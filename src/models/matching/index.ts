import * as v from "valibot";
import { booleanSchema, optionsSchema, parseArgument } from "../../core/schema.ts";
import { edgeEnds, findEdge, getNeighbours, type Graph } from "../../graph/graph.ts";
import type { ModelDefinition } from "../definition.ts";
import type { OccupancyModel } from "../model.ts";
import { defineOccupancyModel, occupancyEntries } from "../occupancy.ts";
import { reducePerfectMatching } from "./perfect.ts";

const matchingSchema = optionsSchema({
  ...occupancyEntries,
  /** Whether only the matchings that cover every vertex have weight. */
  perfect: v.optional(booleanSchema),
});

export type MatchingOptions = v.InferInput<typeof matchingSchema>;

const getEnds = (graph: Graph, edge: number): Int32Array => edgeEnds(graph).subarray(2 * edge, 2 * edge + 2);

const monomerDimer = defineOccupancyModel({
  name: "matching",
  title: "Matching",
  siteType: "edge",
  statisticName: "matched edges",
  marginalEvent: "an edge is matched",
  exclusion: {
    configurationName: "matchings",
    listConflicts: (graph, edge) =>
      Array.from(getEnds(graph, edge))
        .flatMap((end) => Array.from(getNeighbours(graph, end), (u) => findEdge(graph, u, end)))
        .filter((other) => other !== edge)
        .sort((a, b) => a - b),
    // The edges at each vertex are a clique.
    getCliqueCover: (graph) => ({
      sites: edgeEnds(graph).map((_, halfEdge) => halfEdge >> 1),
      cliques: edgeEnds(graph),
      cliqueCount: graph.vertexCount,
    }),
  },
  listBlockedVertices: getEnds,
});

export const matchingDefinition: ModelDefinition<OccupancyModel> = {
  ...monomerDimer,
  switches: [{ name: "perfect", description: "only the matchings that cover every vertex" }],
  createModel(graph, options) {
    const { perfect, ...rest } = parseArgument("options", matchingSchema, options);
    const model = monomerDimer.createModel(graph, rest);
    return perfect ? { ...model, perfect } : model;
  },
  getCapabilities: ({ perfect }) => ["matching", perfect ? "perfect-matching" : "exclusion"],
  extraEstimates: ["monomerDensity"],
  getObservables(model) {
    const observables = monomerDimer.getObservables(model);
    const n = model.graph.vertexCount;
    const monomerDensity = { source: "mean", factor: -2 / (n || 1), offset: Math.sign(n) } as const;
    return {
      ...observables,
      scaled: { ...observables.scaled, monomerDensity },
      // Every perfect matching has n / 2 edges.
      ...(model.perfect && { jumpSize: 0 }),
    };
  },
  applyPins(model) {
    const reduction = monomerDimer.applyPins!(model);
    if (!model.perfect) return reduction;
    return reducePerfectMatching(
      reduction ?? { free: { model, vertices: null, edges: null }, occupied: [], logWeight: 0 },
    );
  },
};
