// Uniform proper colourings: the antiferromagnetic Potts model at beta = -Infinity. Its tilts are Potts models.
import * as v from "valibot";
import { optionsSchema, parseArgument } from "../../core/schema.ts";
import { CONSTRAINT_PENALTY } from "../cooling.ts";
import { parameterSchema, type ModelDefinition } from "../definition.ts";
import type { BaseModel, PottsModel } from "../model.ts";
import { createPottsFactors } from "../potts/factors.ts";
import { pottsDefinition } from "../potts/index.ts";
import { resolvePins, siteValuesSchema } from "../site-values.ts";

/** Colourings of the vertices with 0 .. q - 1 in which the ends of every edge differ. Each has weight 1. */
export interface ColouringModel extends BaseModel {
  readonly kind: "colouring";
  readonly q: number;
}

const Q = { name: "q", description: "number of colours", symbol: "q", min: 1, max: 256, integer: true };

const colouringSchema = optionsSchema({
  /** The number of colours, from 1 to 256. */
  q: parameterSchema(Q),
  /** Vertices pinned to a colour from 0 to q - 1. */
  pins: v.nullish(siteValuesSchema),
});

export type ColouringOptions = v.InferInput<typeof colouringSchema>;

function toPotts(model: ColouringModel, tilt = 0): PottsModel {
  return { ...model, kind: "potts", marginalType: "edge", beta: tilt - CONSTRAINT_PENALTY };
}

export const colouringDefinition: ModelDefinition<ColouringModel> = {
  name: "colouring",
  title: "Colouring",
  siteType: "vertex",
  marginalType: "vertex",
  hasOnlyStateMarginals: true,
  statisticName: "monochromatic edges",
  parameters: [Q],
  controlParameter: Q.name,
  createModel(graph, options) {
    const { q, ...values } = parseArgument("options", colouringSchema, options);
    const pins = resolvePins({ siteType: "vertex", graph }, values.pins, q);
    return { kind: "colouring", siteType: "vertex", marginalType: "vertex", graph, q, pins };
  },
  getCapabilities: ({ pins }) => (pins ? ["potts-couplings"] : ["potts-couplings", "colour-symmetric"]),
  getFactors: ({ graph, q }) => createPottsFactors(graph, q, -Infinity),
  describeWeights: () => ({ formula: "1 for each proper colouring", weightSource: "uniform" }),
  getObservables: () => ({
    scaled: {},
    jumpSize: 0,
    spinType: "colour",
    stateMarginalsField: "colourMarginals",
  }),
  computeStatistic: (model, spins) => pottsDefinition.computeStatistic(toPotts(model), spins),
  tiltModel: (model, tilt) => (tilt > 0 ? (toPotts(model, tilt) as BaseModel as ColouringModel) : model),
  getTemperingRange: (model) => pottsDefinition.getTemperingRange(toPotts(model)),
  getAnnealingPaths: (model) => pottsDefinition.getAnnealingPaths(toPotts(model)),
  getStateCount: ({ q }) => q,
};
