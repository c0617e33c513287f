import { wrap, type Remote } from "comlink";
import type { WorkerApi } from "./worker/index.ts";

/** A worker that runs the library. It starts when first called, and again after it is stopped. */
export class WorkerClient {
  private running: { worker: Worker; api: Remote<WorkerApi> } | undefined;
  private readonly pendingRejects = new Set<(reason: Error) => void>();

  call<T>(invoke: (api: Remote<WorkerApi>) => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.pendingRejects.add(reject);
      void invoke((this.running ??= this.start()).api)
        .then(resolve, reject)
        .finally(() => this.pendingRejects.delete(reject));
    });
  }

  /** Ends whatever it is doing, even in the middle of reading a file, and frees its memory. */
  stop(reason: Error = new DOMException("cancelled", "AbortError")): void {
    this.running?.worker.terminate();
    this.running = undefined;
    for (const reject of this.pendingRejects) reject(reason);
    this.pendingRejects.clear();
  }

  private start(): NonNullable<typeof this.running> {
    const worker = new Worker(new URL("./worker/index.ts", import.meta.url), { type: "module" });
    worker.onerror = ({ message }) =>
      this.stop(new Error(`the worker died: ${message || "it did not load"}`));
    return { worker, api: wrap<WorkerApi>(worker) };
  }
}

export const wasCancelled = (error: unknown): boolean => (error as Error).name === "AbortError";
