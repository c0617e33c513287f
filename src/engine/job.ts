import { checkChoice, checkInteger, checkPositive } from "../core/checks.ts";
import { NoAnswerError } from "../core/errors.ts";
import { deriveSeed, resolveSeed } from "../core/random.ts";
import { BACKENDS, type Backend } from "./arena.ts";
import type { Progress, RunOptions } from "./run-options.ts";

/**
 * Budgets and costs are counted in work, so that they do not depend on the machine or its load.
 * One unit is about a nanosecond of one core on the WebAssembly back end.
 */
export const WORK_PER_SECOND = 1e9;

/** How much work a loop should do between checkpoints. */
export const SLICE_WORK = 1e7;

export type { Progress, RunOptions };

const YIELD_INTERVAL_MS = 15;
const POLL_INTERVAL_MS = 50;

/** Lets timers, input and messages run. setTimeout is unsuitable, since browsers clamp it to at least 4 ms. */
function yieldToEventLoop(): Promise<unknown> {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") return setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

export const createTimeLimitError = (seconds: number): NoAnswerError =>
  new NoAnswerError(`stopped at the time limit of ${seconds} s`, "TIME_LIMIT");

let lastYieldTime = 0;
let lastTurn: Promise<unknown> = Promise.resolve();

/** Resolves in its own iteration of the event loop, in order of calls, so that concurrent jobs do not add up their slices. */
function waitForTurn(): Promise<unknown> {
  return (lastTurn = lastTurn.then(yieldToEventLoop).then(() => (lastYieldTime = performance.now())));
}

/** One run of a task: its validated settings, progress reporting and cancellation. */
export class Job {
  readonly seed: number;
  readonly backend: Backend;
  readonly workers: number | undefined;
  readonly signal: AbortSignal | undefined;
  private readonly deadline: number;

  constructor(
    private readonly options: RunOptions = {},
    private readonly startTime = performance.now(),
  ) {
    this.seed = resolveSeed(options.seed);
    this.backend = checkChoice("backend", options.backend ?? "wasm", BACKENDS);
    this.workers =
      options.workers === undefined ? undefined : checkInteger("workers", options.workers, 1, 1024);
    this.signal = options.signal;
    const seconds =
      options.timeLimit === undefined ? Infinity : checkPositive("timeLimit", options.timeLimit);
    this.deadline = startTime + 1000 * seconds;
  }

  /** The same run, with its own random numbers, for one of several tasks within it. */
  fork(...path: (string | number)[]): Job {
    return new Job({ ...this.options, seed: deriveSeed(this.seed, ...path) }, this.startTime);
  }

  /** Whether the run was cancelled or is out of time, in which case no other method should be tried. */
  get stopped(): boolean {
    return Boolean(this.signal?.aborted) || performance.now() > this.deadline;
  }

  throwIfStopped(): void {
    this.signal?.throwIfAborted();
    if (this.stopped) throw createTimeLimitError(this.options.timeLimit!);
  }

  /** Await this between slices of work: it keeps the thread responsive, and throws if the run must stop. */
  async checkpoint(): Promise<void> {
    if (performance.now() - lastYieldTime > YIELD_INTERVAL_MS) await waitForTurn();
    this.throwIfStopped();
  }

  /** Await this before a task's set-up. Calls that are made together would otherwise all pass their first checkpoint at once. */
  async waitToStart(): Promise<void> {
    this.throwIfStopped();
    await waitForTurn();
    this.throwIfStopped();
  }

  /** The options under which a nested call stops when this run does. */
  getCancelOptions(): Pick<RunOptions, "signal" | "timeLimit"> {
    this.throwIfStopped();
    const seconds = Math.max(1e-3, (this.deadline - performance.now()) / 1000);
    return {
      signal: this.signal,
      timeLimit: seconds < Infinity ? Number(seconds.toPrecision(3)) : undefined,
    };
  }

  /** Waits for a promise, but throws as soon as the run must stop. */
  waitFor<T>(promise: Promise<T>): Promise<T> {
    let timer: ReturnType<typeof setInterval>;
    return new Promise<T>((resolve, reject) => {
      promise.then(resolve, reject);
      this.throwIfStopped();
      timer = setInterval(() => void this.checkpoint().catch(reject), POLL_INTERVAL_MS);
    }).finally(() => clearInterval(timer));
  }

  /** Takes `count` steps of `stepWork` each, in slices with a checkpoint after each. */
  async runSteps(count: number, stepWork: number, run: (steps: number, done: number) => void): Promise<void> {
    const slice = Math.max(1, Math.floor(SLICE_WORK / Math.max(1, stepWork)));
    for (let done = 0; done < count; done += slice) {
      run(Math.min(slice, count - done), done);
      await this.checkpoint();
    }
  }

  reportProgress(progress: Progress): void {
    this.options.onProgress?.(progress);
  }
}
