// The interface of every Markov chain: Glauber and cluster dynamics, and wrappers of them such as tempering.
import type { Arena } from "../../engine/arena.ts";
import type { Chains } from "../../engine/chains/chains.ts";
import type { Job } from "../../engine/job.ts";
import type { Model } from "../../models/model.ts";

/** The configurations of all chains and replicas, as plain data. */
export type ChainState = Int32Array[];

/** Independent Markov chains that leave a model's distribution invariant. */
export interface Dynamics {
  /** The chains that are measured. */
  readonly chains: Chains;
  /** A step is the sweeps between two measurements. */
  readonly sweepsPerStep: number;
  readonly stepWork: number;
  /** A known lower bound on how many sweeps a rare state can last, even if the run never entered it. */
  readonly maxHoldingTime?: number;
  /** From here on, the run depends only on the state, the seed and the block. */
  reseed(seed: number, block: number): void;
  /** Splits the chains evenly between the configurations. With none, every free site has spin 0. */
  initialiseChains(configurations?: readonly Uint8Array[]): Promise<void> | void;
  runSweeps(sweepCount: number): void;
  /** The rest of a sweep, for a caller that runs its Glauber updates itself. Default: `chains.shuffleHubs`. */
  runAuxiliaryMoves?(): void;
  /** Changes the parameters to those of a model with the same graph and pins. The state stays. */
  setModel(model: Model): void;
  /** Replaces each chain by a copy of its parent. A chain that is a parent must be its own. */
  resampleChains(parents: Int32Array): void;
  exportState(): ChainState;
  importState(state: ChainState): void;
}

export interface DynamicsContext {
  arena: Arena;
  job: Job;
  /** Dynamics of the same type, graph and arena, whose copy of the graph may be shared. */
  sibling?: Dynamics;
}

/** Opens dynamics on any thread, from settings that are plain data. */
export interface DynamicsType<Settings> {
  readonly name: string;
  /** Whether `initialiseChains` draws perfect samples, so that no burn-in or convergence check is required. */
  readonly startsStationary?: boolean;
  getStepWork(model: Model, settings: Settings): number;
  /** The memory that the dynamics take on one thread. */
  getBytes(model: Model, settings: Settings): number;
  openDynamics(model: Model, settings: Settings, context: DynamicsContext): Dynamics;
}

/** The members of Dynamics for a move on one set of chains. */
export function delegateToChains(chains: Chains): Omit<Dynamics, "sweepsPerStep" | "stepWork" | "runSweeps"> {
  return {
    chains,
    reseed: (seed, block) => chains.reseed(seed, block),
    initialiseChains: (configurations) => chains.initialiseStates(configurations),
    setModel: (model) => chains.setParameters(model),
    resampleChains: (parents) => chains.resampleChains(parents),
    exportState: () => chains.exportState(),
    importState: (state) => chains.importState(state),
  };
}

/** Runs sweeps in slices of whole steps, so that the job can be cancelled and the slicing changes no result. */
export async function advanceSweeps(dynamics: Dynamics, sweepCount: number, job: Job): Promise<void> {
  const { sweepsPerStep, stepWork } = dynamics;
  await job.runSteps(Math.ceil(sweepCount / sweepsPerStep), stepWork, (count, done) =>
    dynamics.runSweeps(Math.min(count * sweepsPerStep, sweepCount - done * sweepsPerStep)),
  );
}

/** How a block of chains reaches the point from which it is measured or sampled. */
export interface BlockStart {
  seed: number;
  /** Converged chains to continue from. Without it, the chains are initialised. */
  state?: ChainState;
  burnInSweeps: number;
}

export async function startBlock(
  dynamics: Dynamics,
  { seed, state, burnInSweeps }: BlockStart,
  block: number,
  job: Job,
): Promise<void> {
  dynamics.reseed(seed, block);
  if (state) dynamics.importState(state);
  else await dynamics.initialiseChains();
  await advanceSweeps(dynamics, burnInSweeps, job);
}
