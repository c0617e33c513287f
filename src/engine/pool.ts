// The caller's side of the RPC.
import { expose, wrap, type Remote } from "comlink";
import { unpackError } from "../core/errors.ts";
import type { Progress, RunOptions } from "./job.ts";
import type { Program } from "./program.ts";
import { getCoreCount, getResources } from "./resources.ts";
import type { Reply, WorkerService } from "./service.ts";
import { startThread, type Thread } from "./thread.ts";

/** An idle worker is terminated after this long, which frees its memory. */
export const IDLE_TIMEOUT_MS = 2000;

const workers = new Set<PooledWorker>();

/** Measured: the resident memory of an idle worker is about 20 MB, and its young generation grows to 100 MB. */
const WORKER_MEMORY_BYTES = 6e7;

/** How many workers that each need `bytes` may be acquired now. `requested` overrides the cores and physical memory. */
export function getWorkerLimit(bytes: number, requested?: number): number {
  const { memoryBytes, maxWorkers, workerAddressBytes } = getResources();
  // `bytes` is an estimate, so each worker is allowed twice as much.
  if (2 * bytes > workerAddressBytes) return 0;
  const busyCount = [...workers].filter(({ idleTimer }) => !idleTimer).length;
  const affordable = Math.min(getCoreCount(), Math.floor(memoryBytes / (2 * bytes + WORKER_MEMORY_BYTES)));
  return Math.min(requested ?? affordable, maxWorkers - busyCount);
}

/** A worker thread on which one job has opened a program. */
export class PooledWorker {
  idleTimer: ReturnType<typeof setTimeout> | undefined;
  private readonly thread: Thread;
  private readonly service: Remote<WorkerService>;
  private readonly pendingCalls = new Set<(error: unknown) => void>();
  private failure: unknown;
  private onProgress: RunOptions["onProgress"];

  private constructor(private readonly scriptFile?: string) {
    this.thread = startThread((reason) => this.terminate(`a worker thread died: ${reason}`), scriptFile);
    this.service = wrap(this.thread.endpoint);
    expose((progress: Progress) => {
      try {
        this.onProgress?.(progress);
      } catch (error) {
        this.terminate(error);
      }
    }, this.thread.endpoint);
    this.thread.setKeepAlive(false);
    workers.add(this);
  }

  /** `workers` is the thread count of the job that the program receives. If `onProgress` throws, so does `runBlock`. */
  static acquire(
    { name, scriptFile }: Pick<Program<never, unknown>, "name" | "scriptFile">,
    spec: unknown,
    { backend, workers: workerCount, onProgress }: RunOptions,
  ): PooledWorker {
    const worker =
      workers.values().find((candidate) => candidate.idleTimer && candidate.scriptFile === scriptFile) ??
      new PooledWorker(scriptFile);
    clearTimeout(worker.idleTimer);
    worker.idleTimer = undefined;
    worker.onProgress = onProgress;
    const addressBytes = getResources().workerAddressBytes;
    const options = { backend, workers: workerCount, addressBytes, reportsProgress: Boolean(onProgress) };
    worker.service.openProgram(name, spec, options).catch((error) => worker.terminate(error));
    return worker;
  }

  async runBlock<Result>(block: unknown): Promise<Result> {
    if (this.failure) throw this.failure;
    const { promise, resolve, reject } = Promise.withResolvers<Reply>();
    this.pendingCalls.add(reject);
    this.thread.setKeepAlive(true);
    this.service.runBlock(block).then(resolve, reject);
    const reply = await promise.finally(() => {
      this.pendingCalls.delete(reject);
      if (this.pendingCalls.size === 0) this.thread.setKeepAlive(false);
    });
    if ("error" in reply) throw unpackError(reply.error);
    return reply.result as Result;
  }

  /** Returns the worker to the pool, or terminates it if it is still busy. */
  release(): void {
    if (this.failure || this.pendingCalls.size > 0) return this.terminate();
    this.onProgress = undefined;
    void this.service.closeProgram();
    this.idleTimer = setTimeout(() => this.terminate(), IDLE_TIMEOUT_MS);
    this.idleTimer.unref?.();
  }

  /** Ends the thread, even during synchronous work, and rejects its pending calls. */
  terminate(reason: unknown = "the worker thread was terminated"): void {
    clearTimeout(this.idleTimer);
    workers.delete(this);
    this.onProgress = undefined;
    this.failure ??= typeof reason === "string" ? new Error(reason) : reason;
    for (const reject of this.pendingCalls) reject(this.failure);
    this.thread.terminate();
  }
}
