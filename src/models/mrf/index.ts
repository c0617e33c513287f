// A pairwise Markov random field: the weight is the product of the tables, to the power beta.
import * as v from "valibot";
import { gather } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { memoise } from "../../core/memo.ts";
import { optionsSchema, parseArgument } from "../../core/schema.ts";
import type { Graph } from "../../graph/graph.ts";
import { vertexName } from "../../graph/names.ts";
import { CONSTRAINT_PENALTY, createCoolingPath, getCoolingRange } from "../cooling.ts";
import { parameterSchema, type ModelDefinition } from "../definition.ts";
import { computeUniformMoments, forEachEdgeTable, sumTables, type Factors } from "../factors.ts";
import type { BaseModel } from "../model.ts";
import { resolvePins, siteValuesSchema } from "../site-values.ts";
import { quoteSite } from "../sites.ts";
import { copyPotentials, MAX_STATE_COUNT, type PotentialGraph, type Potentials } from "./potentials.ts";
import { parseTables } from "./tables.ts";

export interface MrfModel extends BaseModel {
  readonly kind: "mrf";
  readonly beta: number;
  readonly potentials: Potentials;
}

/** With a positive tilt, the power is beta - tilt, and a 0 in an edge's table has a finite energy. */
type TiltedModel = MrfModel & { readonly tilt?: number };

const BETA = { name: "beta", description: "inverse temperature", symbol: "β", min: 0, max: 700, default: 1 };
/** Below this beta, the energy that stands for a 0 would dwarf the others beyond the precision of a double. */
const MIN_CONSTRAINED_BETA = 1e-6;

const mrfSchema = optionsSchema({
  /** The power to which every table is raised. Default 1. */
  beta: v.optional(parameterSchema(BETA), BETA.default),
  /** The evidence: variables pinned to a state. */
  pins: v.nullish(siteValuesSchema),
  potentials: v.optional(v.unknown()),
});

export type MrfOptions = Omit<v.InferInput<typeof mrfSchema>, "potentials">;

/** The ranges of the finite energies, leaving out the states that a vertex's own table excludes. */
interface EnergyRanges {
  /** The largest in a table, and the root mean square over the edges. */
  maxTable: number;
  typicalEdge: number;
  /** Of the sum over a vertex's tables: the largest and the mean. */
  maxVertex: number;
  meanVertex: number;
  /** Whether an edge's table has a 0 there. */
  hasConstraints: boolean;
}

function measureEnergies(graph: Graph, potentials: Potentials): EnergyRanges {
  const { stateCounts, vertexOffsets, energies } = potentials;
  let [maxTable, squares, hasConstraints] = [0, 0, false];
  function measureTable(offset: number, size: number, isUsed: (index: number) => boolean): number {
    let [min, max] = [Infinity, -Infinity];
    for (let i = 0; i < size; i++) {
      if (!isUsed(i)) continue;
      if (energies[offset + i] === Infinity) hasConstraints = true;
      else [min, max] = [Math.min(min, energies[offset + i]), Math.max(max, energies[offset + i])];
    }
    maxTable = Math.max(maxTable, max - min);
    return Math.max(0, max - min);
  }
  const isPossible = (vertex: number, state: number): boolean =>
    energies[vertexOffsets[vertex] + state] < Infinity;
  const sums = Float64Array.from(stateCounts, (count, u) =>
    measureTable(vertexOffsets[u], count, (s) => isPossible(u, s)),
  );
  forEachEdgeTable(graph, potentials, (u, w, offset) => {
    const count = stateCounts[w];
    const range = measureTable(
      offset,
      stateCounts[u] * count,
      (i) => isPossible(u, Math.floor(i / count)) && isPossible(w, i % count),
    );
    sums[u] += range;
    sums[w] += range;
    squares += range * range;
  });
  return {
    maxTable,
    typicalEdge: Math.sqrt(squares / (graph.edgeCount || 1)),
    maxVertex: sums.reduce((max, sum) => Math.max(max, sum), 0),
    meanVertex: sums.reduce((total, sum) => total + sum, 0) / (graph.vertexCount || 1),
    hasConstraints,
  };
}

const rangesByPotentials = new WeakMap<Potentials, EnergyRanges>();
const getRanges = ({ graph, potentials }: MrfModel): EnergyRanges =>
  rangesByPotentials.getOrInsertComputed(potentials, () => measureEnergies(graph, potentials));

/** The energy of a 0 in a tilted model, above the finite ones of its table. No change of one vertex can repay it. */
function getPenalty(model: MrfModel): number {
  const { hasConstraints, maxVertex } = getRanges(model);
  return hasConstraints ? maxVertex + CONSTRAINT_PENALTY / Math.max(MIN_CONSTRAINED_BETA, model.beta) : 0;
}

const getFactors = memoise((model: TiltedModel): Factors => {
  const { graph, beta, tilt = 0, potentials } = model;
  const { energies, stateCounts, vertexOffsets, edgeOffsets } = potentials;
  const layout = { stateCounts, vertexOffsets, edgeOffsets };
  const statistics = energies.map((energy) => (energy < Infinity ? energy : 0));
  const logWeights = energies.map((energy) => (energy < Infinity ? (tilt - beta) * energy : -Infinity));
  const penalty = getPenalty(model);
  if (penalty > 0)
    forEachEdgeTable(graph, layout, (u, w, offset) => {
      const table = energies.subarray(offset, offset + stateCounts[u] * stateCounts[w]);
      const min = table.reduce((a, b) => Math.min(a, b));
      table.forEach((energy, i) => {
        if (energy < Infinity) return;
        statistics[offset + i] = penalty + (min < Infinity ? min : 0);
        if (tilt > 0) logWeights[offset + i] = (tilt - beta) * statistics[offset + i];
      });
    });
  return { ...layout, logWeights, statistics, logConstant: 0, statisticConstant: 0 };
});

function createModel(graph: Graph, options: unknown): MrfModel {
  const { beta, ...values } = parseArgument("options", mrfSchema, options);
  const source =
    graph.vertexCount > 0 ? (graph as PotentialGraph) : parseTables({ stateCounts: [], factors: [] });
  if (!values.potentials && !source.potentials)
    throw new InputError("the mrf model takes a UAI file, and this graph has no tables");
  const potentials = copyPotentials(graph, values.potentials ?? source.potentials);
  const pins = resolvePins({ siteType: "vertex", graph }, values.pins, MAX_STATE_COUNT);
  const invalid = pins?.findIndex((state, u) => state >= potentials.stateCounts[u]) ?? -1;
  if (invalid >= 0)
    throw new InputError(
      `the pin of ${quoteSite(vertexName(graph, invalid))} must be below its number of states (${potentials.stateCounts[invalid]}), got ${pins![invalid]}`,
    );
  const model = {
    kind: "mrf",
    siteType: "vertex",
    marginalType: "vertex",
    graph,
    beta,
    potentials,
    pins,
  } as const;
  if (beta < MIN_CONSTRAINED_BETA && getRanges(model).hasConstraints)
    throw new InputError(
      `beta must be at least ${MIN_CONSTRAINED_BETA} if a pairwise table has a 0, got ${beta}`,
    );
  return model;
}

export const mrfDefinition: ModelDefinition<TiltedModel> = {
  name: "mrf",
  title: "Markov field",
  siteType: "vertex",
  marginalType: "vertex",
  hasOnlyStateMarginals: true,
  statisticName: "energy",
  parameters: [BETA],
  controlParameter: BETA.name,
  createModel,
  getCapabilities: () => [],
  getFactors,
  describeWeights: () => ({
    formula: "(product of the tables)^beta; the energy is -log(product of the tables)",
    weightSource: "the tables",
  }),
  getObservables: (model) => ({
    scaled: {},
    jumpSize: getRanges(model).meanVertex + (model.tilt ? getPenalty(model) : 0),
    spinType: model.potentials.width === 2 ? "occupancy" : undefined,
    stateMarginalsField: "marginals",
  }),
  computeStatistic: (model, spins) =>
    sumTables(model.graph, getFactors(model), getFactors(model).statistics, spins),
  tiltModel: (model, tilt) => ({ ...model, tilt: (model.tilt ?? 0) + tilt }),
  getTemperingRange: (model) =>
    getCoolingRange(
      model.graph,
      (model.tilt ?? 0) - model.beta,
      getRanges(model).typicalEdge + getPenalty(model),
    ),
  getAnnealingPaths: (model) => [
    createCoolingPath(
      computeUniformMoments(model.graph, getFactors(model), model.pins),
      (model.tilt ?? 0) - model.beta,
      getRanges(model).maxTable + getPenalty(model),
    ),
  ],
  getStateCount: (model) => model.potentials.width,
  restrictArrays: ({ potentials }, { vertices, edges }) => ({
    potentials: {
      ...potentials,
      stateCounts: gather(potentials.stateCounts, vertices),
      vertexOffsets: gather(potentials.vertexOffsets, vertices),
      edgeOffsets: gather(potentials.edgeOffsets, edges),
    },
  }),
};
