// The worker's side of the RPC.
import { expose, transfer, wrap } from "comlink";
import { packError, type PackedError } from "../core/errors.ts";
import type { Arena } from "./arena.ts";
import { createArena } from "./backends.ts";
import { Job, type Progress, type RunOptions } from "./job.ts";
import type { BlockRunner, Program } from "./program.ts";
import { setAddressBytes } from "./resources.ts";
import { getParentEndpoint } from "./thread.ts";

/** An error travels as a value, since Comlink would drop its class and its code. */
export type Reply = { result: unknown } | { error: PackedError };

export interface OpenOptions extends Pick<RunOptions, "backend" | "workers"> {
  addressBytes: number;
  reportsProgress: boolean;
}

/** Calls run one at a time, in the order that they were made. */
export interface WorkerService {
  openProgram(name: string, spec: unknown, options: OpenOptions): void;
  runBlock(block: unknown): Promise<Reply>;
  closeProgram(): void;
}

/** The buffers of a result's own typed arrays, which move between threads without a copy. */
function listBuffers(result: unknown): ArrayBuffer[] {
  const fields = ArrayBuffer.isView(result) ? [result] : Object.values(result ?? {});
  return [...new Set(fields.filter(ArrayBuffer.isView).map(({ buffer }) => buffer as ArrayBuffer))];
}

export function servePrograms(programs: readonly Program<never, unknown, never>[]): void {
  const endpoint = getParentEndpoint();
  const reportProgress = wrap<(progress: Progress) => void>(endpoint);
  let arena: Arena | undefined;
  let runner: Promise<BlockRunner<unknown, never>> | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  function enqueue<T>(call: () => Promise<T> | T): Promise<T> {
    const result = queue.then(call);
    queue = result.catch(() => {});
    return result;
  }

  const service: WorkerService = {
    openProgram(name, spec, { backend = "wasm", workers, addressBytes, reportsProgress }) {
      setAddressBytes(addressBytes);
      const onProgress = (progress: Progress): void => void (reportsProgress && reportProgress(progress));
      const program = programs.find((candidate) => candidate.name === name);
      // A failure to open is reported with each block.
      runner = enqueue(() => {
        if (!program) throw new Error(`no program is named ${name}`);
        arena = createArena(backend);
        return program.open(spec as never, arena, new Job({ backend, seed: 0, workers, onProgress }));
      });
    },
    runBlock(block) {
      const opened = runner!;
      return enqueue(async () => (await opened)(block as never)).then(
        (result) => transfer({ result }, listBuffers(result)),
        (error) => ({ error: packError(error) }),
      );
    },
    closeProgram() {
      runner = undefined;
      void enqueue(() => (arena = void arena?.release()));
    },
  };
  expose(service, endpoint);
}
