import * as v from "valibot";
import { gather } from "../../core/arrays.ts";
import { numberSchema, optionsSchema, parseArgument } from "../../core/schema.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { parameterSchema, type ModelDefinition, type Observables } from "../definition.ts";
import { FREE, type BaseModel, type PottsModel } from "../model.ts";
import { resolvePins, resolveSiteValues, siteValuesSchema } from "../site-values.ts";
import { createPottsFactors } from "./factors.ts";
import {
  getAnnealingPaths,
  getGroundStatePath,
  getTemperingRange,
  isFerromagnetic,
  MAX_BETA,
  tiltModel,
} from "./paths.ts";

const Q = { name: "q", description: "number of colours", symbol: "q", min: 2, max: 256, integer: true };
const BETA = { name: "beta", description: "inverse temperature", symbol: "β", min: -MAX_BETA, max: MAX_BETA };
const MAX_WEIGHT = 1e6;

const pottsSchema = optionsSchema({
  /** The number of colours, from 2 to 256. */
  q: parameterSchema(Q),
  /** The inverse temperature: a monochromatic edge multiplies the weight by exp(beta). */
  beta: parameterSchema(BETA),
  /** A factor on beta by edge name, or one for every edge in order. Default 1. */
  weights: v.nullish(siteValuesSchema),
  /** Vertices pinned to a colour from 0 to q - 1. */
  pins: v.nullish(siteValuesSchema),
});

export type PottsOptions = v.InferInput<typeof pottsSchema>;

/** For results that are theorems about the ferromagnetic Potts model itself. */
export const isPottsModel = (model: BaseModel): model is PottsModel =>
  model.kind === "potts" && isFerromagnetic(model as PottsModel);

function getObservables({ graph, q, beta, pins, weights }: PottsModel): Observables {
  const totalWeight = weights?.reduce((sum, weight) => sum + Math.abs(weight), 0) ?? graph.edgeCount;
  const n = graph.vertexCount || 1;
  return {
    scaled: {
      density: { source: "mean", factor: 1 / (graph.edgeCount || 1) },
      heatCapacity: { source: "variance", factor: (beta * beta) / n },
    },
    jumpSize: Math.max(totalWeight / (graph.edgeCount || 1), (2 * totalWeight) / n),
    orderParameter: {
      compute: (counts) => ((q * counts.reduce((max, count) => Math.max(max, count))) / n - 1) / (q - 1),
      step: q / (q - 1) / n,
    },
    spinType: "colour",
    // Without pins every colour has probability 1 / q.
    stateMarginalsField: pins ? "colourMarginals" : undefined,
  };
}

function computeStatistic({ graph, weights }: PottsModel, spins: Uint8Array): number {
  const ends = edgeEnds(graph);
  let total = 0;
  for (let i = 0; i < ends.length; i += 2)
    total += Number(spins[ends[i]] === spins[ends[i + 1]]) * (weights ? weights[i >> 1] : 1);
  return total;
}

function countExactly({ graph, q, beta, pins }: PottsModel): bigint | undefined {
  if (beta !== 0 && graph.edgeCount > 0) return undefined;
  return BigInt(q) ** BigInt(pins?.filter((spin) => spin === FREE).length ?? graph.vertexCount);
}

export const pottsDefinition: ModelDefinition<PottsModel> = {
  name: "potts",
  title: "Potts",
  siteType: "vertex",
  marginalType: "edge",
  statisticName: "monochromatic edges",
  marginalEvent: "an edge’s ends agree",
  extraChains: ["swendsen-wang"],
  extraEstimates: ["magnetisation", "susceptibility", "heatCapacity", "binder"],
  parameters: [Q, BETA],
  weightType: "edge",
  controlParameter: BETA.name,
  createModel(graph, options) {
    const { q, beta, ...values } = parseArgument("options", pottsSchema, options);
    const pins = resolvePins({ siteType: "vertex", graph }, values.pins, q);
    const model = { kind: "potts", siteType: "vertex", marginalType: "edge", graph, q, beta, pins } as const;
    if (!values.weights) return model;
    const schema = numberSchema(-MAX_WEIGHT, MAX_WEIGHT);
    const weights = resolveSiteValues({ siteType: "edge", graph }, "weight", values.weights, schema);
    return { ...model, weights: weights.map((weight) => (Number.isNaN(weight) ? 1 : weight)) };
  },
  getCapabilities: (model) => [
    isFerromagnetic(model) ? "ferromagnetic" : "potts-couplings",
    ...(model.pins ? [] : (["colour-symmetric"] as const)),
  ],
  getFactors: ({ graph, q, beta, weights }) => createPottsFactors(graph, q, beta, weights),
  describeWeights: ({ weights }) =>
    weights
      ? {
          formula: "exp(beta * sum of the weights of the monochromatic edges)",
          weightSource: "a weight for each edge, 1 where none is given",
        }
      : { formula: "exp(beta * monochromatic edges)", weightSource: "uniform" },
  restrictArrays: ({ weights }, { edges }) => (weights ? { weights: gather(weights, edges) } : {}),
  getObservables,
  computeStatistic,
  tiltModel,
  getTemperingRange,
  getAnnealingPaths,
  getGroundStatePath: (model, groundState) => getGroundStatePath(model, computeStatistic(model, groundState)),
  countExactly,
  getStateCount: ({ q }) => q,
};
