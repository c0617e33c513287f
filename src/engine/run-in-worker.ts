// On a page's main thread a whole task runs in a worker, because even its set-up would freeze the page.
import { Job, type RunOptions } from "./job.ts";
import { IDLE_TIMEOUT_MS, PooledWorker } from "./pool.ts";
import type { Program } from "./program.ts";
import { isNode } from "./resources.ts";

interface Call {
  input: unknown;
  options: RunOptions;
}

/** `workers: 1` keeps a task on the calling thread, even there. */
export const shouldRunInWorker = (options: RunOptions | undefined): boolean =>
  !isNode && typeof document === "object" && options?.workers !== 1;

/** The options as cloneable data: callbacks are removed, and iterables become arrays. */
function toCloneableOptions(options: RunOptions, job: Job): RunOptions {
  const entries = Object.entries({
    ...options,
    seed: job.seed,
    signal: undefined,
    onProgress: undefined,
  }).map(([name, value]: [string, unknown]) => {
    const iterable = value instanceof Object && Symbol.iterator in value && !ArrayBuffer.isView(value);
    return [name, iterable ? [...(value as Iterable<unknown>)] : value];
  });
  return Object.fromEntries(entries) as RunOptions;
}

/** Iterates over a generator that runs in a worker. Returning early terminates that worker, and any that it started. */
async function* iterateInWorker(
  name: string,
  { input, options }: Call,
  job: Job,
): AsyncGenerator<unknown, unknown> {
  job.throwIfStopped();
  const spec: Call = { input, options: toCloneableOptions(options, job) };
  const onProgress = job.reportProgress.bind(job);
  const worker = PooledWorker.acquire({ name: `task ${name}` }, spec, { backend: job.backend, onProgress });
  let step: IteratorResult<unknown> | undefined;
  try {
    for (let block = 0; ; block++) {
      step = await job.waitFor(worker.runBlock<IteratorResult<unknown>>(block));
      if (step.done) return step.value;
      yield step.value;
    }
  } finally {
    if (step?.done) worker.release();
    else worker.terminate();
  }
}

/** Calls a task that src/worker.ts lists with `createTaskProgram`. */
export async function runInWorker<Result>(
  name: string,
  input: unknown,
  options: RunOptions,
): Promise<Result> {
  return (await iterateInWorker(name, { input, options }, new Job(options)).next()).value as Result;
}

/** An async iterable with metadata that is available before its first item. */
interface Stream<Item, Provenance> extends AsyncIterable<Item> {
  provenance(): Promise<Provenance>;
}

/** Calls a task that src/worker.ts lists with `createStreamProgram`. */
export function streamFromWorker<Item, Provenance>(
  name: string,
  input: unknown,
  options: RunOptions,
  job: Job,
): Stream<Item, Provenance> {
  let cachedProvenance: Promise<Provenance> | undefined;
  /** A run that `provenance` started is kept for IDLE_TIMEOUT_MS, so that an iteration can continue it. */
  let idleRun: ReturnType<typeof startRun> | undefined;

  function startRun(): { steps: AsyncGenerator<unknown>; ready: Promise<Provenance> } {
    const steps = iterateInWorker(name, { input, options }, job);
    const ready = steps.next().then(({ value }) => value as Provenance);
    cachedProvenance ??= ready;
    return { steps, ready };
  }

  function takeIdleRun(): typeof idleRun {
    const run = idleRun;
    idleRun = undefined;
    return run;
  }

  return {
    async provenance() {
      if (cachedProvenance) return cachedProvenance;
      const provenance = await (idleRun = startRun()).ready;
      setTimeout(() => takeIdleRun()?.steps.return(undefined), IDLE_TIMEOUT_MS);
      return provenance;
    },
    async *[Symbol.asyncIterator]() {
      const { steps, ready } = takeIdleRun() ?? startRun();
      await ready;
      for await (const items of steps) {
        for (const item of items as Item[]) {
          job.signal?.throwIfAborted();
          yield item;
        }
      }
    },
  };
}

type Task<Result> = (input: never, options: never) => Result;

const invokeTask = <Result>(task: Task<Result>, { input, options }: Call, job: Job): Result =>
  task(input as never, { ...options, onProgress: job.reportProgress.bind(job) } as never);

export function createTaskProgram(name: string, task: Task<Promise<unknown>>): Program<Call, unknown> {
  return {
    name: `task ${name}`,
    open: (call, _, job) => async () => ({ done: true, value: await invokeTask(task, call, job) }),
  };
}

/** Items are sent in groups small enough for the page to process between two frames. */
const GROUP_MS = 4;

export function createStreamProgram(
  name: string,
  task: Task<Stream<unknown, unknown>>,
): Program<Call, unknown> {
  async function* groupItems(stream: Stream<unknown, unknown>): AsyncGenerator<unknown> {
    yield await stream.provenance();
    let group: unknown[] = [];
    let startTime = performance.now();
    for await (const item of stream) {
      group.push(item);
      if (performance.now() - startTime < GROUP_MS) continue;
      yield group;
      [group, startTime] = [[], performance.now()];
    }
    yield group;
  }
  return {
    name: `task ${name}`,
    open(call, _, job) {
      const steps = groupItems(invokeTask(task, call, job));
      return () => steps.next();
    },
  };
}
