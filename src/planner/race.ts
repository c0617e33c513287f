// Best-first search over methods. Each is a coroutine that pauses at its reservations, and the one with the lowest cost
// estimate goes on. Only one runs at a time and costs are in work units, so the winner depends on the seed alone.
import { InputError, isInfeasibleError, NoAnswerError } from "../core/errors.ts";
import { formatDuration } from "../engine/duration.ts";
import { WORK_PER_SECOND, type Job } from "../engine/job.ts";
import { BudgetError, type Reservation, type WorkBudget } from "../methods/budget.ts";
import type { Budget } from "./budget.ts";
import { createRefusal, type Failure } from "./refusal.ts";

export interface Candidate<Result> {
  label: string;
  premium?: number;
  run(budget: WorkBudget): Promise<Result>;
}

/** A pilot's forecast counts this many times, so that exploring adds about a tenth to a run that is known to work. */
const PILOT_PENALTY = 10;
/** An initial transient inflates a pilot's forecast, so it counts as at most this multiple of the pilot's next stage. */
const MAX_PILOT_STAGES = 25;
/** From this much work, spent or forecast, the user is told which method is running. */
const MIN_ANNOUNCED_WORK = 3 * WORK_PER_SECOND;

type Pause = {
  reservation: Required<Pick<Reservation, "forecast">> & Reservation;
  turn: PromiseWithResolvers<void>;
};
type Outcome<Result> = Pause | { result: Result } | { error: unknown };

class Coroutine<Result> {
  outcome!: Outcome<Result>;
  private next = Promise.withResolvers<Outcome<Result>>();

  constructor(readonly candidate: Candidate<Result>) {}

  /** Runs the candidate to its first reservation. */
  start(budget: Budget): Promise<void> {
    const reserve = (reservation: Reservation): Promise<void> => {
      const turn: PromiseWithResolvers<void> = Promise.withResolvers();
      this.next.resolve({ reservation: { forecast: reservation.work, ...reservation }, turn });
      return turn.promise;
    };
    const view = {
      reserve,
      get remainingWork() {
        return budget.remainingWork;
      },
    };
    Promise.try(() => this.candidate.run(view)).then(
      (result) => this.next.resolve({ result }),
      (error: unknown) => this.next.resolve({ error }),
    );
    return this.waitForOutcome();
  }

  get pause(): Pause | undefined {
    return "reservation" in this.outcome ? this.outcome : undefined;
  }

  get cost(): number {
    const { work, forecast, isPilot } = this.pause!.reservation;
    const cost = forecast / (this.candidate.premium ?? 1);
    return isPilot ? PILOT_PENALTY * Math.min(cost, MAX_PILOT_STAGES * work || Infinity) : cost;
  }

  /** Grants the pending reservation, or rejects it with `error`, and runs to the next. */
  resume(error?: Error): Promise<void> {
    const { turn } = this.pause!;
    this.next = Promise.withResolvers();
    if (error) turn.reject(error);
    else turn.resolve();
    return this.waitForOutcome();
  }

  private async waitForOutcome(): Promise<void> {
    this.outcome = await this.next.promise;
  }
}

function createBudgetError({ reservation }: Pause, availableWork: number): BudgetError {
  const { forecast, requiredWork = forecast, isPilot, isStalled, describeShortfall } = reservation;
  const message =
    describeShortfall?.(availableWork) ??
    `requires at least ${formatDuration(forecast)}; the budget allows ${formatDuration(availableWork)}`;
  return new BudgetError(message, isStalled ? Infinity : requiredWork, isPilot);
}

/** The result of the first candidate to finish. If all fail, it throws a refusal with a line for each. */
export async function raceCandidates<Result>(
  candidates: Candidate<Result>[],
  budget: Budget,
  job: Job,
): Promise<Result> {
  const coroutines: Coroutine<Result>[] = [];
  const failures = new Map<Candidate<Result>, Failure["error"]>();
  let announced: { label: string; forecast: number } | undefined;

  function announceRun(label: string, { work, forecast, isPilot }: Pause["reservation"]): void {
    if (budget.spentWork + (isPilot ? work : forecast) < MIN_ANNOUNCED_WORK || work * forecast === 0) return;
    if (announced?.label === label && (isPilot || forecast < 4 * announced.forecast)) return;
    announced = { label, forecast: isPilot ? 0 : forecast };
    const note = isPilot
      ? `running a pilot of ${label}`
      : `${label} should take about ${formatDuration(forecast)} of one core`;
    job.reportProgress({ phase: label, done: 0, note });
  }

  async function advance(): Promise<Coroutine<Result> | undefined> {
    if (coroutines.length < candidates.length) {
      const coroutine = new Coroutine(candidates[coroutines.length]);
      await coroutine.start(budget);
      coroutines.push(coroutine);
      return coroutine;
    }
    const paused = coroutines.filter(({ pause }) => pause);
    if (paused.length === 0) return undefined;
    const cheapest = paused.reduce((best, other) => (other.cost < best.cost ? other : best));
    const pause = cheapest.pause!;
    const availableWork = budget.getAvailableWork(pause.reservation);
    if (pause.reservation.forecast <= availableWork) {
      announceRun(cheapest.candidate.label, pause.reservation);
      budget.charge(pause.reservation);
      await cheapest.resume();
    } else await cheapest.resume(createBudgetError(pause, availableWork));
    return cheapest;
  }

  try {
    for (let coroutine; (coroutine = await advance());) {
      const { outcome, candidate } = coroutine;
      if ("result" in outcome) return outcome.result;
      if (!("error" in outcome)) continue;
      const { error } = outcome;
      if (job.stopped || !(error instanceof NoAnswerError || error instanceof InputError)) throw error;
      if (isInfeasibleError(error)) throw error;
      failures.set(candidate, error);
    }
  } finally {
    // The rejection unwinds each paused method, which releases its memory.
    for (const coroutine of coroutines)
      while (coroutine.pause) await coroutine.resume(new Error("the race has ended"));
  }
  throw createRefusal(
    candidates.map((candidate) => ({ label: candidate.label, error: failures.get(candidate)! })),
    budget.spentWork,
  );
}
