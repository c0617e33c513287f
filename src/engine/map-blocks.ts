// Dynamic scheduling, for blocks whose costs are unknown and differ by orders of magnitude: the points of a scan and
// the graphs of a batch.
import { createArena } from "./backends.ts";
import { Job } from "./job.ts";
import { getWorkerLimit, PooledWorker } from "./pool.ts";
import type { BlockRunner, Program } from "./program.ts";

/** A run that ends sooner than this starts no worker. */
const WORKER_DELAY_MS = 150;

/**
 * Yields the result of each block as it completes, in any order. The calling thread starts alone and is then replaced
 * by workers, each of which takes the next block when it is free. With fewer blocks than cores, the spare cores go to
 * the blocks, as `job.workers`. `bytes` is the memory that one block needs. With `maxThreads` 1, every block runs on the calling thread.
 */
export async function* mapBlocks<Spec, Result, Block>(
  job: Job,
  program: Program<Spec, Result, Block>,
  spec: Spec,
  blocks: Iterator<Block> | AsyncIterator<Block>,
  bytes: number,
  maxThreads = Infinity,
): AsyncGenerator<Result> {
  type Runner = BlockRunner<Result, Block>;
  const workerLimit = Math.max(1, getWorkerLimit(bytes, job.workers));
  const queue: Block[] = [];
  async function fillQueue(length: number): Promise<void> {
    for (let next; queue.length < length && !(next = await blocks.next()).done;) queue.push(next.value);
  }
  await fillQueue(Math.min(workerLimit, maxThreads));
  const threadCount = queue.length;
  const { backend } = job;
  const options = { backend, workers: threadCount > 1 ? Math.floor(workerLimit / threadCount) : job.workers };

  const controller = new AbortController();
  const arena = createArena(backend);
  const workers: PooledWorker[] = [];
  const completed: { runner: Runner; result: Promise<Result> }[] = [];
  let [runningCount, usesWorkers, wake] = [0, false, (): void => {}];
  const timer = setTimeout(() => {
    usesWorkers = threadCount > 1;
    wake();
  }, WORKER_DELAY_MS);

  function acquireRunner(): Runner {
    const worker = PooledWorker.acquire(program, spec, options);
    workers.push(worker);
    return (block) => worker.runBlock(block);
  }

  try {
    const localJob = new Job({ ...options, seed: 0, signal: controller.signal });
    const localRunner = await program.open(spec, arena, localJob);
    const idleRunners = [localRunner];
    while (queue.length > 0 || runningCount > 0) {
      while (queue.length > 0 && runningCount < (usesWorkers ? threadCount : 1)) {
        const idleRunner = idleRunners.pop();
        const runner =
          usesWorkers && (!idleRunner || idleRunner === localRunner) ? acquireRunner() : idleRunner!;
        const result = Promise.try(runner, queue.shift()!);
        const complete = (): void => {
          completed.push({ runner, result });
          wake();
        };
        result.then(complete, complete);
        runningCount++;
        await fillQueue(1);
      }
      if (completed.length === 0) await job.waitFor(new Promise<void>((resolve) => (wake = resolve)));
      for (const { runner, result } of completed.splice(0)) {
        runningCount--;
        idleRunners.push(runner);
        yield await result;
      }
      await job.checkpoint();
    }
  } finally {
    clearTimeout(timer);
    controller.abort();
    // A block that is still running on this thread may use the arena until its next checkpoint.
    if (runningCount === 0) arena.release();
    for (const worker of workers) worker.release();
  }
}
