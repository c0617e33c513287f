import { createArena } from "./backends.ts";
import type { Job } from "./job.ts";
import { getWorkerLimit, PooledWorker } from "./pool.ts";
import type { Program } from "./program.ts";

export interface Workload {
  blocks: number;
  /** The work in one block. */
  work: number;
  /** The memory that each thread needs. */
  bytes: number;
}

/** Starting a thread costs about 50 ms, and a message to one about 0.1 ms. */
const MIN_WORK_PER_THREAD = 1.5e8;
const MIN_WORK_PER_BLOCK = 2e5;
/** Blocks queued on each worker, so that it never waits for the next. */
const QUEUE_DEPTH = 2;

function getThreadCount(job: Job, { blocks, work, bytes }: Workload): number {
  const justified = work < MIN_WORK_PER_BLOCK ? 1 : Math.floor((blocks * work) / MIN_WORK_PER_THREAD);
  const maxCount = Math.min(blocks, job.workers ?? justified);
  return maxCount < 2 ? 1 : Math.min(maxCount, getWorkerLimit(bytes, job.workers));
}

/**
 * Yields the results of blocks 0, 1, 2 ... in order, from worker threads where the job justifies them.
 * Only a few blocks run ahead of the consumer, so memory does not grow with their number.
 */
export async function* runBlocks<Spec, Result>(
  job: Job,
  program: Program<Spec, Result>,
  spec: Spec,
  workload: Workload,
): AsyncGenerator<Result> {
  const { blocks } = workload;
  const threadCount = getThreadCount(job, workload);
  const workers: PooledWorker[] = [];
  const arena = createArena(job.backend);
  try {
    if (threadCount <= 1) {
      const runBlock = await program.open(spec, arena, job);
      for (let block = 0; block < blocks; block++) {
        await job.checkpoint();
        yield await runBlock(block);
      }
      return;
    }
    while (workers.length < threadCount)
      workers.push(PooledWorker.acquire(program, spec, { backend: job.backend, workers: 1 }));
    const queue: Promise<Result>[] = [];
    for (let doneCount = 0, sentCount = 0; doneCount < blocks; doneCount++) {
      for (; sentCount < blocks && queue.length < QUEUE_DEPTH * threadCount; sentCount++) {
        const result = workers[sentCount % threadCount].runBlock<Result>(sentCount);
        // A rejection is thrown when its block is next in order, if it ever is.
        result.catch(() => {});
        queue.push(result);
      }
      yield await job.waitFor(queue.shift()!);
    }
  } finally {
    arena.release();
    for (const worker of workers) worker.release();
  }
}
