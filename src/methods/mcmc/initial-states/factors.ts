// Phases of a model with general pairwise factors, by naive mean-field theory.
import { exp, log } from "../../../core/elementary.ts";
import { nextBelow, nextUniform, type Stream } from "../../../core/random.ts";
import { components } from "../../../graph/components.ts";
import {
  forEachEdgeTable,
  isStateAllowed,
  listNeighbourTables,
  sumTables,
  type Factors,
} from "../../../models/factors.ts";
import { createSearchFailure, FeasibilitySearch } from "../../../models/feasible-state.ts";
import type { Model } from "../../../models/model.ts";
import { getDefinition, getFactors, usesFactors } from "../../../models/registry.ts";
import { GROUP_COUNT } from "../convergence.ts";
import { listRegions } from "./ferromagnetic.ts";
import { sortByFreeEnergy, type InitialStates, type Optimum, type Search } from "./search.ts";

const MAX_SWEEPS = 24;
const TOLERANCE = 2e-3;
/** Optima whose free energies differ by less are taken for the same one. */
const MIN_SEPARATION = 0.05;
/** Deterministic annealing raises the power of the weights to 1, by this factor in each of this many sweeps. */
const COOLING = { factor: 1.15, sweeps: 24 };
const MAX_UNIFORM_STARTS = 8;
const ANNEALED_STARTS = 6;
const RANDOM_GROUPS = 3;
/** The finite log weight that stands for a weight of 0 during an ascent. */
const ZERO_LOG_WEIGHT = -1e6;

/** A product distribution. A vertex has `width` probabilities. */
class MeanField {
  readonly sweepWork: number;
  private readonly probabilities: Float64Array;
  private readonly tables: Int32Array;
  private readonly factors: Factors;

  constructor(
    private readonly model: Model,
    private readonly width: number,
  ) {
    const { graph } = model;
    this.factors = getFactors(model);
    this.probabilities = new Float64Array(graph.vertexCount * width);
    this.tables = listNeighbourTables(graph, this.factors);
    this.sweepWork = width * (25 * graph.vertexCount + (6 + 3 * width) * graph.edgeCount);
  }

  initialise(states: Uint8Array): void {
    this.probabilities.fill(0);
    states.forEach((state, v) => (this.probabilities[v * this.width + state] = 1));
  }

  /** One sweep of coordinate ascent, log p_v(s) = power * E[log weight | s_v = s] + constant. Returns the maximum change. */
  runSweep(power: number): number {
    const { probabilities, width, tables, factors } = this;
    const { stateCounts, vertexOffsets, logWeights } = factors;
    const { offsets, neighbours, vertexCount } = this.model.graph;
    const fields = new Float64Array(width);
    let maxChange = 0;
    for (let v = 0; v < vertexCount; v++) {
      const count = stateCounts[v];
      for (let s = 0; s < count; s++)
        fields[s] = isStateAllowed(factors, this.model.pins, v, s)
          ? logWeights[vertexOffsets[v] + s]
          : -Infinity;
      for (let i = offsets[v]; i < offsets[v + 1]; i++) {
        const u = neighbours[i];
        const stride = u < v ? 1 : stateCounts[u];
        for (let t = 0; t < stateCounts[u]; t++) {
          const probability = probabilities[u * width + t];
          const row = tables[i] + (u < v ? t * count : t);
          for (let s = 0; s < count && probability > 0; s++)
            fields[s] += probability * Math.max(ZERO_LOG_WEIGHT, logWeights[row + s * stride]);
        }
      }
      let max = -Infinity;
      let total = 0;
      for (let s = 0; s < count; s++) max = Math.max(max, fields[s]);
      for (let s = 0; s < count; s++) total += fields[s] = exp(power * (fields[s] - max));
      for (let s = 0; s < count; s++) {
        // A tiny probability would let a neighbour take a state that conflicts with it.
        const probability = fields[s] < 1e-3 * TOLERANCE * total ? 0 : fields[s] / total;
        maxChange = Math.max(maxChange, Math.abs(probability - probabilities[v * width + s]));
        probabilities[v * width + s] = probability;
      }
    }
    return maxChange;
  }

  /** E[log weight] + entropy, which is -Infinity if the distribution has a configuration of weight 0. */
  computeFreeEnergy(): number {
    const { probabilities, width, factors } = this;
    const { stateCounts, vertexOffsets, logWeights } = factors;
    let sum = factors.logConstant;
    stateCounts.forEach((count, v) => {
      const row = probabilities.subarray(v * width, v * width + count);
      const total = row.reduce((a, b) => a + b);
      for (let s = 0; s < count; s++)
        if (row[s] > 0) sum += (row[s] /= total) * (logWeights[vertexOffsets[v] + s] - log(row[s]));
    });
    forEachEdgeTable(this.model.graph, factors, (u, v, offset) => {
      for (let s = 0; s < stateCounts[u]; s++) {
        const first = probabilities[u * width + s];
        for (let t = 0; t < stateCounts[v] && first > 0; t++) {
          const second = probabilities[v * width + t];
          if (second > 0) sum += first * second * logWeights[offset + s * stateCounts[v] + t];
        }
      }
    });
    return sum;
  }

  drawState(stream: Stream): Uint8Array {
    const { probabilities, width } = this;
    return Uint8Array.from(this.factors.stateCounts, (count, v) => {
      let state = 0;
      for (let s = 0, remainder = nextUniform(stream); s < count && remainder >= 0; s++)
        if (probabilities[v * width + s] > 0) remainder -= probabilities[v * width + (state = s)];
      return state;
    });
  }
}

/** Up to GROUP_COUNT random configurations of positive weight. */
async function drawFeasibleStates(model: Model, { stream, job }: Search): Promise<Uint8Array[]> {
  const { stateCounts, logWeights } = getFactors(model);
  if (!logWeights.includes(-Infinity)) {
    const drawSpin = (count: number, v: number): number =>
      (model.pins?.[v] ?? -1) >= 0 ? model.pins![v] : nextBelow(stream, count);
    return Array.from({ length: GROUP_COUNT }, () => Uint8Array.from(stateCounts, drawSpin));
  }
  const feasibility = new FeasibilitySearch(model);
  const states: Uint8Array[] = [];
  // Copies of one state would agree with each other even if the chains were frozen, so every search must succeed.
  while (states.length < GROUP_COUNT) {
    await job.checkpoint();
    const state = feasibility.findState(stream);
    if (!state) throw createSearchFailure();
    states.push(state);
  }
  return states;
}

/**
 * For the nodes of an annealing path, on which hard constraints are relaxed: replaces the last of `states` by uniformly
 * random ones. A phase that violates a constraint can dominate there, and chains from feasible states would miss it.
 */
export function addInfeasibleStates(model: Model, states: Uint8Array[], stream: Stream): Uint8Array[] {
  const factors = usesFactors(model) ? getFactors(model) : undefined;
  if (!factors?.logWeights.includes(-Infinity)) return states;
  function drawSpin(count: number, v: number): number {
    let state = nextBelow(stream, count);
    while (!isStateAllowed(factors!, model.pins, v, state)) state = nextBelow(stream, count);
    return state;
  }
  return states.map((state, group) =>
    group < states.length / 2 ? state : Uint8Array.from(factors.stateCounts, drawSpin),
  );
}

/** Ascents from each uniform state, from random states with and without annealing, and from each region set alone. */
async function findOptima(model: Model, randomStates: Uint8Array[], search: Search): Promise<Optimum[]> {
  const width = getDefinition(model).getStateCount(model);
  const { stateCounts } = getFactors(model);
  const field = new MeanField(model, width);
  const optima: Optimum[] = [];
  async function ascendFrom(state: Uint8Array, coolingSweeps = 0): Promise<void> {
    if (!(await search.spendWork((3 + coolingSweeps) * field.sweepWork))) return;
    field.initialise(state.map((spin, v) => Math.min(spin, stateCounts[v] - 1)));
    for (let sweep = coolingSweeps; sweep > 0; sweep--) field.runSweep(exp(-sweep * log(COOLING.factor)));
    for (let sweep = 0; field.runSweep(1) > TOLERANCE && sweep < MAX_SWEEPS; sweep++)
      if (!(await search.spendWork(field.sweepWork))) break;
    const freeEnergy = field.computeFreeEnergy();
    if (
      freeEnergy > -Infinity &&
      optima.every((other) => Math.abs(other.freeEnergy - freeEnergy) > MIN_SEPARATION)
    )
      optima.push({ freeEnergy, state: field.drawState(search.stream) });
  }

  const [first] = randomStates;
  await ascendFrom(first);
  await ascendFrom(first, COOLING.sweeps);
  for (let state = 0; state < Math.min(width, MAX_UNIFORM_STARTS); state++)
    await ascendFrom(first.map(() => state));
  // One region in a uniform state, or one class of a greedy colouring, as in an antiferromagnet or a hard-core model.
  const { offsets, neighbours } = model.graph;
  const isIndependent = new Uint8Array(first.length);
  for (const v of components(model.graph).vertices)
    isIndependent[v] = Number(
      neighbours.subarray(offsets[v], offsets[v + 1]).every((u) => !isIndependent[u]),
    );
  for (const side of [0, 1]) await ascendFrom(isIndependent.map((bit) => bit ^ side));
  for (const state of randomStates.slice(1, ANNEALED_STARTS)) await ascendFrom(state, COOLING.sweeps);
  if (optima.length < 2 || search.remainingWork < 4 * MAX_SWEEPS * field.sweepWork) return optima;
  const [best, second] = sortByFreeEnergy(optima);
  for await (const region of listRegions(model.graph, search.job))
    await ascendFrom(region.map((isInside, v) => (isInside ? second : best).state[v]));
  return optima;
}

export async function searchFactorStates(model: Model, search: Search): Promise<InitialStates> {
  const factors = getFactors(model);
  const randomStates = await drawFeasibleStates(model, search);
  const optima = sortByFreeEnergy(await findOptima(model, randomStates, search));
  const ordered = optima.slice(0, GROUP_COUNT - RANDOM_GROUPS);
  const logWeights = randomStates.map(
    (state) => factors.logConstant + sumTables(model.graph, factors, factors.logWeights, state),
  );
  return {
    states: randomStates.map((state, group) => ordered[group]?.state ?? state),
    logZLowerBound: Math.max(optima[0]?.freeEnergy ?? -Infinity, ...logWeights),
  };
}
