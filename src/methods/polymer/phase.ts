// Whether the Potts model is in the ordered phase that polymers describe. The polymer chain is the ordered start,
// and Swendsen-Wang chains from uniform colourings are the disordered one: they must order, and reach the same energy.
import { NoAnswerError } from "../../core/errors.ts";
import { deriveSeed } from "../../core/random.ts";
import { withArena } from "../../engine/backends.ts";
import { estimateClusterWork } from "../../engine/chains/create.ts";
import { PottsChain } from "../../engine/chains/single.ts";
import type { Job } from "../../engine/job.ts";
import { edgeEnds } from "../../graph/graph.ts";
import type { PottsModel } from "../../models/model.ts";
import { computeMean, computeVariance } from "../../stats/moments.ts";
import type { PolymerChain } from "./chain.ts";

const CHAINS = 2;
const FIRST_STEPS = 8;
const MAX_STEPS = 128;
/** A small graph gets more steps, up to this much work. */
const MIN_WORK = 2e6;
/** Successive Swendsen-Wang steps are taken to be worth this fraction of an independent sample. */
const EFFICIENCY = 1 / 4;
const MAX_DEVIATIONS = 6;

const PILOT_LIFETIMES = 10;
const PILOT_PROPOSALS = 1e4;

function throwDisorderError(cause: string): never {
  throw new NoAnswerError(`polymer dynamics requires the ordered phase, but ${cause}`);
}

/** Burns in a chain from the ground state, measures its averages, and returns the work of a unit of time. */
export async function runPolymerPilot(
  chain: PolymerChain,
  minDeathRate: number,
  seed: number,
  job: Job,
): Promise<number> {
  job.reportProgress({ phase: "polymer pilot", done: 0 });
  chain.start(deriveSeed(seed, "pilot"));
  const proposals = Math.max(PILOT_PROPOSALS, (chain.rate * PILOT_LIFETIMES) / minDeathRate);
  await chain.advance(Infinity, job, proposals);
  chain.resetAverages();
  const before = chain.work;
  await chain.advance(Infinity, job, proposals);
  return (chain.rate * (chain.work - before)) / Math.max(1, chain.averages.proposals);
}

function measureState({ graph, q }: PottsModel, colours: Uint8Array): { energy: number; majority: number } {
  const ends = edgeEnds(graph);
  const counts = new Int32Array(q);
  let energy = 0;
  for (let i = 0; i < ends.length; i += 2) energy += Number(colours[ends[i]] !== colours[ends[i + 1]]);
  for (let v = 0; v < colours.length; v++) counts[colours[v]]++;
  return { energy, majority: Math.max(...counts) };
}

/** Compares a polymer chain that has had its pilot with the true model. */
export function checkPhase(model: PottsModel, polymers: PolymerChain, seed: number, job: Job): Promise<void> {
  const { energy, squaredEnergy } = polymers.averages;
  const n = model.graph.vertexCount;
  return withArena(job.backend, async (arena) => {
    const chain = new PottsChain(model, arena, false);
    const firstSteps = Math.max(FIRST_STEPS, Math.ceil(MIN_WORK / estimateClusterWork(model)));
    for (let index = 0; index < CHAINS; index++) {
      job.reportProgress({ phase: "checking the phase", done: index, total: CHAINS });
      chain.restart(deriveSeed(seed, "phase"), index);
      chain.setParameters({ ...model, beta: 0 });
      chain.steps.stepClusters(0, 1);
      chain.setParameters(model);
      await job.runSteps(firstSteps, estimateClusterWork(model), (steps) =>
        chain.steps.stepClusters(0, steps),
      );
      for (let steps = firstSteps; ; steps *= 2) {
        const measurements: ReturnType<typeof measureState>[] = [];
        for (; measurements.length < steps; await job.checkpoint()) {
          chain.steps.stepClusters(0, 1);
          measurements.push(measureState(model, chain.getSpins()));
        }
        const energies = measurements.map((measurement) => measurement.energy);
        // The chain's own variance may be drift, so it counts only as far as one rare event could explain it.
        const variance = Math.max(squaredEnergy, Math.min(computeVariance(energies), 1e3));
        const hasOrder = measurements.every(({ majority }) => 2 * majority > n);
        const agrees =
          Math.abs(computeMean(energies) - energy) <=
          MAX_DEVIATIONS * Math.sqrt(variance / (EFFICIENCY * steps));
        if (hasOrder && agrees) break;
        if (steps < MAX_STEPS) continue;
        throwDisorderError(
          hasOrder
            ? `after ${steps} steps the mean energy is ${computeMean(energies).toPrecision(4)} from a disordered start and ${energy.toPrecision(4)} from an ordered one`
            : `after ${steps} steps from a disordered start no colour keeps a majority`,
        );
      }
    }
  });
}
