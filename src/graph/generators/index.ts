export { randomBipartite } from "./bipartite.ts";
export { fromDegrees, randomRegular } from "./degrees.ts";
export { fromPoints, randomGeometric, type NamedPoint } from "./geometric.ts";
export { gnp, type GnpOptions } from "./gnp.ts";
export { complete, cycle, grid, honeycomb, torus, triangular } from "./lattice.ts";
export { plantedHubs, type PlantedHubsOptions } from "./planted-hubs.ts";
export { powerLaw, type PowerLawOptions } from "./power-law.ts";
export type { RandomGraph, RandomGraphOptions } from "./random-graph.ts";
export { degreesFileOf, generateGraph, getGraphSeed, isGeneratorSpec, listGenerators } from "./spec.ts";
