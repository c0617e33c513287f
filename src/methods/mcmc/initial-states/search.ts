// What the searches for initial states share. Each ascends the mean-field free energy
//   F(q) = E_q[log weight] + entropy(q) <= log Z
// over product distributions q, from many points. A local maximum stands for a phase, and its F bounds log Z from below.
import type { Stream } from "../../../core/random.ts";
import type { Job } from "../../../engine/job.ts";

export interface Optimum {
  /** A typical configuration of the product distribution. */
  state: Uint8Array;
  freeEnergy: number;
}

export interface InitialStates {
  /** GROUP_COUNT configurations: the heaviest phases that were found, and others far from them. */
  states: Uint8Array[];
  /** A rigorous lower bound on log Z. */
  logZLowerBound: number;
  /** Whether a second phase is heavy enough that chains in equilibrium may make rare excursions into it. */
  hasMinorPhase?: boolean;
}

/** The random numbers and the work limit of one search. */
export class Search {
  constructor(
    readonly stream: Stream,
    public remainingWork: number,
    readonly job: Job,
  ) {}

  /** Charges `work` if that much is left, and says whether it was. */
  async spendWork(work: number): Promise<boolean> {
    await this.job.checkpoint();
    if (work > this.remainingWork) return false;
    this.remainingWork -= work;
    return true;
  }
}

export const sortByFreeEnergy = (optima: Optimum[]): Optimum[] =>
  optima.toSorted((a, b) => b.freeEnergy - a.freeEnergy);
