// The interface of everything that `estimate` computes from draws. See docs/observables.md.
import type { Job } from "../engine/job.ts";
import type { DrawLayout, Draws } from "../methods/draws.ts";
import type { Jackknife } from "../stats/jackknife.ts";
import { RARE_EVENT_COUNT } from "../stats/moments.ts";

/** Draws of the full model, with its layout and the jackknife over their groups. */
export interface JoinedDraws extends Draws {
  layout: DrawLayout;
  jackknife: Jackknife;
}

/**
 * The standard error that stands for events too rare to have been drawn. `localJump` is the effect on a quantity of
 * one such event, and `phaseJump` that of a change of phase.
 */
export function boundRareEvents(draws: JoinedDraws, localJump: number, phaseJump = localJump): number {
  return Math.max(
    (RARE_EVENT_COUNT * localJump) / draws.jackknife.rowCount,
    (draws.excursionProbability ?? 0) * phaseJump,
  );
}

export interface Observable {
  /** The fields of the result that it gives and that have an error. */
  readonly errorFields: readonly string[];
  /** The sites whose spins it reads, in ascending order. */
  readonly sites?: Int32Array | "all";
  /** The work of its analysis of one row. */
  readonly rowWork: number;
  /** Its fields of the result. */
  estimateFields(draws: JoinedDraws, job: Job): Promise<object> | object;
  /** Its quantities that have a value in each row, by name, for the trace. */
  listColumns?(draws: JoinedDraws, job: Job): Promise<[name: string, values: Float64Array][]>;
}
