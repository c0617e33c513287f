import { WORK_PER_SECOND } from "../engine/job.ts";
import type { Graph } from "../graph/graph.ts";
import type { Reservation } from "../methods/budget.ts";

/** By default, pilots may take 100 s, plus this work for each vertex and edge. */
export const DEFAULT_PILOT_WORK = 100 * WORK_PER_SECOND;
const PILOT_WORK_PER_ELEMENT = 2e5;
/** By default, a run that has passed its checks may take what its precision requires, up to a day. */
export const DEFAULT_RUN_WORK = 86_400 * WORK_PER_SECOND;

/** The work that one call has spent and may spend, over all of its methods and components. */
export class Budget {
  spentWork = 0;
  private pilotWork = 0;
  private readonly maxPilotWork: number;
  private readonly maxWork: number;

  /** `seconds` is the user's budget. Without it, `defaultRunWork` limits the runs that are not pilots. */
  constructor(
    private readonly seconds: number | undefined,
    { vertexCount, edgeCount }: Graph,
    defaultRunWork = DEFAULT_RUN_WORK,
  ) {
    const defaultPilotWork = DEFAULT_PILOT_WORK + PILOT_WORK_PER_ELEMENT * (vertexCount + edgeCount);
    this.maxPilotWork = seconds === undefined ? defaultPilotWork : Infinity;
    this.maxWork = seconds === undefined ? defaultPilotWork + defaultRunWork : seconds * WORK_PER_SECOND;
  }

  /** What is left of the user's budget, or Infinity. */
  get remainingWork(): number {
    return this.seconds === undefined ? Infinity : this.maxWork - this.spentWork;
  }

  getAvailableWork({ isPilot }: Reservation): number {
    return Math.max(
      0,
      Math.min(this.maxWork - this.spentWork, isPilot ? this.maxPilotWork - this.pilotWork : Infinity),
    );
  }

  charge({ work, isPilot }: Reservation): void {
    this.spentWork += work;
    if (isPilot) this.pilotWork += work;
  }
}
