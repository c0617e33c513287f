// Phases of an Ising model, as local maxima of the mean-field free energy
//   F(m) = -beta E(m) + the sum over v of the entropy of a spin with mean m_v.
import { computeLogistic } from "../../../../assembly/ising/tables.ts";
import { log } from "../../../core/elementary.ts";
import { nextUniform, nextWord } from "../../../core/random.ts";
import type { IsingModel } from "../../../models/ising/model.ts";
import {
  findGauge,
  getNeighbourCouplings,
  getSpinSystem,
  getTypicalField,
  type SpinSystem,
} from "../../../models/ising/spin-system.ts";
import { GROUP_COUNT } from "../convergence.ts";
import { listRegions } from "./ferromagnetic.ts";
import { sortByFreeEnergy, type InitialStates, type Optimum, type Search } from "./search.ts";

const MAX_SWEEPS = 24;
const TOLERANCE = 4e-3;
/** Optima whose free energies differ by less are taken for the same one, or its flip. */
const MIN_SEPARATION = 0.05;
const MIN_RANDOM_GROUPS = 3;
const POWER_ITERATIONS = 16;
/** Deterministic annealing multiplies beta by this factor in each of this many sweeps. */
const COOLING = { factor: 1.4, sweeps: 10 };

function computeCouplingField(
  system: SpinSystem,
  couplings: Float64Array,
  means: Float64Array,
  v: number,
): number {
  const { offsets, neighbours } = system.graph;
  let field = 0;
  for (let i = offsets[v], end = offsets[v + 1]; i < end; i++) field += couplings[i] * means[neighbours[i]];
  return field;
}

/** One sweep of coordinate ascent, m_v = tanh(beta * local field). Returns the maximum change. */
function ascendOnce(system: SpinSystem, means: Float64Array, beta: number): number {
  const couplings = getNeighbourCouplings(system);
  let maxChange = 0;
  for (const v of system.freeVertices) {
    const mean =
      2 * computeLogistic(2 * beta * (system.fields[v] + computeCouplingField(system, couplings, means, v))) -
      1;
    maxChange = Math.max(maxChange, Math.abs(mean - means[v]));
    means[v] = mean;
  }
  return maxChange;
}

function computeFreeEnergy(system: SpinSystem, means: Float64Array, beta: number): number {
  const couplings = getNeighbourCouplings(system);
  let [energy, entropy] = [system.constant, 0];
  for (const v of system.freeVertices) {
    energy -= means[v] * (system.fields[v] + computeCouplingField(system, couplings, means, v) / 2);
    const p = (1 + means[v]) / 2;
    if (p > 0 && p < 1) entropy -= p * log(p) + (1 - p) * log(1 - p);
  }
  return entropy - beta * energy;
}

/** Approximates the leading eigenvector of the coupling matrix, in which the disordered phase first becomes unstable. */
function computeLeadingVector(system: SpinSystem, { stream }: Search): Float64Array {
  const couplings = getNeighbourCouplings(system);
  // The shift separates the top of the spectrum from the bottom, which on a bipartite graph has the same size.
  const shift = getTypicalField(system);
  let vector = system.fields.map(() => nextUniform(stream) - 0.5);
  for (let iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
    const previous = vector;
    const norm = previous.reduce((max, value) => Math.max(max, Math.abs(value)), Number.MIN_VALUE);
    vector = previous.map(
      (value, v) => (shift * value + computeCouplingField(system, couplings, previous, v)) / norm,
    );
  }
  return vector;
}

export async function searchSpinStates(model: IsingModel, search: Search): Promise<InitialStates> {
  const { beta, pins } = model;
  const system = getSpinSystem(model);
  const { graph, fields } = system;
  const sweepWork = 25 * graph.vertexCount + 3 * graph.edgeCount;
  const optima: (Optimum & { means: Float64Array })[] = [];
  const applyPins = (state: Uint8Array): Uint8Array =>
    pins ? state.map((spin, v) => (pins[v] < 0 ? spin : pins[v])) : state;

  function addOptimum(means: Float64Array): void {
    const freeEnergy = computeFreeEnergy(system, means, beta);
    if (optima.some((other) => Math.abs(other.freeEnergy - freeEnergy) <= MIN_SEPARATION)) return;
    const state = new Uint8Array(means.length).map((_, v) =>
      Number(2 * nextUniform(search.stream) < 1 + means[v]),
    );
    optima.push({ freeEnergy, means, state: applyPins(state) });
  }

  async function ascendFrom(getMean: (vertex: number) => number, coolingSweeps = 0): Promise<void> {
    if (!(await search.spendWork((3 + coolingSweeps) * sweepWork))) return;
    const means = fields.map((_, v) => getMean(v));
    let coolingBeta = beta;
    for (let sweep = 0; sweep < coolingSweeps; sweep++) coolingBeta /= COOLING.factor;
    for (let sweep = 0; sweep < coolingSweeps; sweep++)
      ascendOnce(system, means, (coolingBeta *= COOLING.factor));
    for (let sweep = 0; sweep < MAX_SWEEPS && (await search.spendWork(sweepWork)); sweep++)
      if (ascendOnce(system, means, beta) < TOLERANCE) break;
    addOptimum(means);
  }

  // Without frustration the gauge is a ground state of the couplings, and it is kept whatever the work limit.
  const { signs } = findGauge(system);
  const hasFields = fields.some(Boolean);
  const orientations = hasFields ? [1, -1] : [1];
  for (const sign of orientations) addOptimum(fields.map((_, v) => sign * signs[v]));
  const gaugeOptima = optima.splice(0);
  for (const sign of orientations) await ascendFrom((v) => sign * signs[v]);
  if (hasFields) await ascendFrom(() => 0, COOLING.sweeps);
  if (await search.spendWork(POWER_ITERATIONS * sweepWork)) {
    const vector = computeLeadingVector(system, search);
    for (const sign of orientations) await ascendFrom((v) => sign * Math.sign(vector[v]));
  }
  for (const sign of orientations) await ascendFrom(() => sign);
  // A region that is loosely joined to the rest may order either way.
  if (optima.length > 0 && search.remainingWork > 8 * MAX_SWEEPS * sweepWork) {
    for await (const region of listRegions(graph, search.job)) {
      const best = optima.reduce((a, b) => (b.freeEnergy > a.freeEnergy ? b : a));
      await ascendFrom((v) => (region[v] ? -best.means[v] : best.means[v]));
    }
  }

  const ordered = [gaugeOptima[0], ...sortByFreeEnergy(optima), ...gaugeOptima.slice(1)].slice(
    0,
    GROUP_COUNT - MIN_RANDOM_GROUPS,
  );
  const drawState = (): Uint8Array =>
    applyPins(new Uint8Array(fields.length).map(() => nextWord(search.stream) >>> 31));
  const uniformBound = system.freeVertices.length * log(2) - beta * system.constant;
  return {
    states: Array.from({ length: GROUP_COUNT }, (_, group) => ordered[group]?.state ?? drawState()),
    logZLowerBound: Math.max(
      uniformBound,
      ...[...gaugeOptima, ...optima].map(({ freeEnergy }) => freeEnergy),
    ),
  };
}
