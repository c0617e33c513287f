import { gather } from "../../core/arrays.ts";
import { edgeEnds } from "../../graph/graph.ts";
import type { ModelDefinition, Observables } from "../definition.ts";
import type { Factors, WeightDescription } from "../factors.ts";
import { BETA, COUPLING, createIsingModel, FIELD, toOptions } from "./create.ts";
import { DISORDER_TYPES } from "./disorder.ts";
import { getCoupling, getField, getLowSpin, SPIN_TYPES, type IsingModel } from "./model.ts";
import { getAnnealingPaths, getTemperingRange, tiltModel } from "./paths.ts";
import { getSpinSystem, getTypicalField } from "./spin-system.ts";

function getObservables(model: IsingModel): Observables {
  const n = model.graph.vertexCount || 1;
  return {
    scaled: {
      density: { source: "mean", factor: 1 / n },
      heatCapacity: { source: "variance", factor: (model.beta * model.beta) / n },
    },
    get jumpSize() {
      const system = getSpinSystem(model);
      // In a ground state the terms of a local field tend to have one sign, so they add and do not cancel.
      return 2 * getTypicalField(system) * Math.sqrt(1 + (2 * system.graph.edgeCount) / n);
    },
    orderParameter: { compute: (counts) => Math.abs(counts[1] - counts[0]) / n, step: 2 / n },
    spinType: getLowSpin(model) === 0 ? "occupancy" : "sign",
    hasOverlap: true,
    get isFlipSymmetric() {
      if (model.pins || getLowSpin(model) === 0) return false;
      for (let v = 0; v < model.graph.vertexCount; v++) if (getField(model, v) !== 0) return false;
      return true;
    },
  };
}

function computeStatistic(model: IsingModel, states: Uint8Array): number {
  const ends = edgeEnds(model.graph);
  const low = getLowSpin(model);
  const getSpin = (vertex: number): number => low + (1 - low) * states[vertex];
  let energy = model.offset;
  for (let e = 0; 2 * e < ends.length; e++)
    energy -= getCoupling(model, e) * getSpin(ends[2 * e]) * getSpin(ends[2 * e + 1]);
  for (let v = 0; v < states.length; v++) energy -= getField(model, v) * getSpin(v);
  return energy;
}

/** Vertices share one table unless there are `fields`, and edges unless there are `weights`. */
function getFactors(model: IsingModel): Factors {
  const { graph, beta, offset } = model;
  const low = getLowSpin(model);
  const vertexTables = model.fields ? graph.vertexCount : 1;
  const edgeTables = model.weights ? graph.edgeCount : 1;
  const statistics = new Float64Array(2 * vertexTables + 4 * edgeTables);
  for (let v = 0; v < vertexTables; v++)
    statistics.set([-low * getField(model, v), -getField(model, v)], 2 * v);
  for (let e = 0; e < edgeTables; e++) {
    const energy = -getCoupling(model, e);
    statistics.set([low * low * energy, low * energy, low * energy, energy], 2 * vertexTables + 4 * e);
  }
  return {
    stateCounts: new Int32Array(graph.vertexCount).fill(2),
    vertexOffsets: new Int32Array(graph.vertexCount).map((_, v) => 2 * (v % vertexTables)),
    edgeOffsets: new Int32Array(graph.edgeCount).map((_, e) => 2 * vertexTables + 4 * (e % edgeTables)),
    logWeights: statistics.map((energy) => -beta * energy),
    statistics,
    logConstant: -beta * offset,
    statisticConstant: offset,
  };
}

function describeWeights({ spins, offset, weightSource }: IsingModel): WeightDescription {
  const [s, values] = spins === "01" ? ["x", "0 or 1"] : ["s", "+1 or -1"];
  const energy = `${offset === 0 ? "-" : `${offset} - `}(sum J_uv ${s}_u ${s}_v + sum h_v ${s}_v)`;
  return {
    formula: `exp(-beta E), E = ${energy}, ${s} = ${values}, J_uv = coupling * weight_uv, each edge once`,
    weightSource,
  };
}

function countExactly(model: IsingModel): bigint | undefined {
  const system = getSpinSystem(model);
  const isUniform = model.beta === 0 || (getTypicalField(system) === 0 && system.constant === 0);
  return isUniform ? 2n ** BigInt(system.freeVertices.length) : undefined;
}

export const isingDefinition: ModelDefinition<IsingModel> = {
  name: "ising",
  title: "Ising",
  siteType: "vertex",
  marginalType: "vertex",
  statisticName: "energy",
  marginalEvent: "a spin is +1",
  extraChains: ["swendsen-wang"],
  extraEstimates: ["magnetisation", "susceptibility", "heatCapacity", "binder"],
  parameters: [BETA, COUPLING, FIELD],
  choices: [
    { name: "spins", description: "values of a spin (default: plus-minus)", values: SPIN_TYPES },
    {
      name: "disorder",
      description: "distribution of edge weights drawn from the graph's seed",
      values: DISORDER_TYPES,
    },
  ],
  controlParameter: BETA.name,
  weightType: "edge",
  hasCouplings: true,
  createModel: createIsingModel,
  toOptions,
  getCapabilities: () => ["binary-spins"],
  getFactors,
  describeWeights,
  getObservables,
  computeStatistic,
  tiltModel,
  getTemperingRange,
  getAnnealingPaths,
  countExactly,
  getStateCount: () => 2,
  restrictArrays: ({ weights, fields, offset }, { vertices, edges }) => ({
    weights: weights && gather(weights, edges),
    fields: fields && gather(fields, vertices),
    // The parts of a model partition its vertices, so exactly one has the first.
    offset: vertices[0] === 0 ? offset : 0,
  }),
};
