// Phases of the ferromagnetic Potts model. Without pins its random-cluster measure is monotone, so every phase lies
// between the ordered and the disordered one. With pins, each dense region may also order in any pinned colour.
import { orderByKey } from "../../../core/arrays.ts";
import { nextBelow } from "../../../core/random.ts";
import type { Job } from "../../../engine/job.ts";
import { degree, degreeSequence, maxDegree, getNeighbours, type Graph } from "../../../graph/graph.ts";
import { FREE, type PottsModel } from "../../../models/model.ts";
import { getDefinition } from "../../../models/registry.ts";
import { listBlocks } from "../../../structure/bisection.ts";
import { GROUP_COUNT } from "../convergence.ts";
import { PottsMeanField } from "./potts-mean-field.ts";
import { sortByFreeEnergy, type InitialStates, type Optimum, type Search } from "./search.ts";

const MAX_EXPLICIT_COLOURS = 8;
const MAX_SWEEPS = 24;
const TOLERANCE = 2e-3;
/** Optima whose free energies differ by less are taken for the same one. */
const MIN_SEPARATION = 0.05;
/** Deterministic annealing multiplies beta by this factor in each of this many sweeps. */
const COOLING = { factor: 1.4, sweeps: 10 };
/** The free energy by which a phase may be lighter and yet matter. It allows for q copies, and for the error of mean field. */
const MAX_MINOR_PHASE_GAP = 25;
const MIN_DISORDERED_GROUPS = 3;
/** Without pins the optima serve only the bound on log Z, so a large graph is spared the search. */
const MAX_UNPINNED_WORK = 1e7;

/** The pinned colours, by descending total degree of their pins; or colour 0. */
function listPinnedColours({ graph, pins, q }: PottsModel): number[] {
  const volumes = new Float64Array(q);
  pins?.forEach((colour, v) => colour !== FREE && (volumes[colour] += degree(graph, v)));
  const colours = [...volumes.keys()]
    .filter((colour) => volumes[colour] > 0)
    .sort((a, b) => volumes[b] - volumes[a]);
  return colours.length > 0 ? colours.slice(0, MAX_EXPLICIT_COLOURS) : [0];
}

/** Layer by layer from the pins, each vertex takes the commonest colour of its neighbours in earlier layers, or else 0. */
function propagateMajority({ graph, pins, q }: PottsModel): Uint8Array {
  const state = new Uint8Array(graph.vertexCount);
  const distances = new Int32Array(pins?.length ?? 0).fill(-1);
  const queue: number[] = [];
  for (let v = 0; pins && v < pins.length; v++) {
    if (pins[v] === FREE) continue;
    [state[v], distances[v]] = [pins[v], 0];
    queue.push(v);
  }
  const votes = new Int32Array(q);
  for (const v of queue) {
    const neighbours = getNeighbours(graph, v);
    for (const u of neighbours) {
      if (distances[u] < 0) {
        distances[u] = distances[v] + 1;
        queue.push(u);
      } else if (distances[u] < distances[v] && ++votes[state[u]] > votes[state[v]]) state[v] = state[u];
    }
    for (const u of neighbours) votes[state[u]] = 0;
  }
  return state;
}

/** Indicators of the regions that might order by themselves: spectral blocks, high degrees and neighbourhoods of hubs. */
export async function* listRegions(graph: Graph, job: Job): AsyncGenerator<Uint8Array> {
  const markVertices = (vertices: Int32Array): Uint8Array => {
    const region = new Uint8Array(graph.vertexCount);
    for (const v of vertices) region[v] = 1;
    return region;
  };
  const byDegree = orderByKey(degreeSequence(graph), maxDegree(graph) + 1);
  const blocks = await listBlocks(graph, job);
  for (let i = 0; i < blocks.length; i++) {
    yield markVertices(blocks[i]);
    const count = graph.vertexCount >> (1 + i);
    if (count > 2) yield markVertices(byDegree.subarray(-count));
    if (i < 2) yield markVertices(getNeighbours(graph, byDegree.at(-1 - i * (count >> 1))!));
  }
}

/** Ascents from the disordered state, from each colour, from deterministic annealing, and from each region ordered alone. */
async function findOptima(model: PottsModel, colours: number[], search: Search): Promise<Optimum[]> {
  const sweepWork = PottsMeanField.getSweepWork(model, colours.length);
  if (search.remainingWork < 4 * sweepWork) return [];
  const field = new PottsMeanField(model, colours);
  const optima: Optimum[] = [];
  async function ascendFrom(getColour: (vertex: number) => number, coolingSweeps = 0): Promise<void> {
    if (!(await search.spendWork((2 + coolingSweeps) * sweepWork))) return;
    field.initialise(getColour);
    for (let sweep = 0, beta = model.beta; sweep < coolingSweeps; sweep++)
      field.runSweep((beta *= COOLING.factor));
    for (let sweep = 0; sweep < MAX_SWEEPS && (await search.spendWork(sweepWork)); sweep++)
      if (field.runSweep(model.beta) < TOLERANCE) break;
    const freeEnergy = field.computeFreeEnergy();
    if (optima.every((other) => Math.abs(other.freeEnergy - freeEnergy) > MIN_SEPARATION))
      optima.push({ freeEnergy, state: field.drawState(search.stream) });
  }

  await ascendFrom(() => FREE);
  if (model.pins) await ascendFrom(() => FREE, COOLING.sweeps);
  for (const colour of colours) await ascendFrom(() => colour);
  // If the extreme points lead to one optimum, there is none between them.
  if (optima.length < 2 || search.remainingWork < 8 * MAX_SWEEPS * sweepWork) return optima;
  let index = 0;
  for await (const region of listRegions(model.graph, search.job)) {
    const colour = colours[index++ % colours.length];
    await ascendFrom((v) => (region[v] ? colour : FREE));
  }
  return optima;
}

export async function searchFerromagneticStates(model: PottsModel, search: Search): Promise<InitialStates> {
  const { graph, pins, q, beta } = model;
  const { computeStatistic, getAnnealingPaths } = getDefinition(model);
  const colours = listPinnedColours(model);
  const evaluateState = (state: Uint8Array): Optimum => ({
    state,
    freeEnergy: beta * computeStatistic(model, state),
  });
  const fillColour = (colour: number): Uint8Array =>
    new Uint8Array(graph.vertexCount).map((_, v) => (pins![v] === FREE ? colour : pins![v]));
  const majority = evaluateState(propagateMajority(model));
  const monochromatic = pins ? sortByFreeEnergy(colours.map(fillColour).map(evaluateState)) : [];
  if (!pins) search.remainingWork = Math.min(search.remainingWork, MAX_UNPINNED_WORK);
  const optima = await findOptima(model, colours, search);
  // The first optimum is the disordered one, which the random states stand for.
  const ordered = [majority, ...sortByFreeEnergy(optima.slice(1)), ...monochromatic].slice(
    0,
    GROUP_COUNT - MIN_DISORDERED_GROUPS,
  );
  const states = Array.from({ length: GROUP_COUNT }, (_, group) => {
    const state = ordered[group]?.state ?? (2 * group < GROUP_COUNT ? majority.state : undefined);
    return state ?? majority.state.map(() => nextBelow(search.stream, q));
  });
  // The uniform distribution has F = log Z(0) + beta E_0[statistic].
  const [{ initialLogZ, initialSlope }] = getAnnealingPaths(model);
  const bounds = [majority, ...monochromatic, ...optima].map(({ freeEnergy }) => freeEnergy);
  const [major, minor] = sortByFreeEnergy(optima);
  return {
    states,
    logZLowerBound: Math.max(initialLogZ + beta * initialSlope, ...bounds),
    hasMinorPhase: minor !== undefined && major.freeEnergy - minor.freeEnergy < MAX_MINOR_PHASE_GAP,
  };
}
