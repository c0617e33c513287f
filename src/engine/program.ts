import type { Arena } from "./arena.ts";
import type { Job } from "./job.ts";

/** Computes the result of one block. It must depend on the spec and the block alone, and own its arrays. */
export type BlockRunner<Result, Block = number> = (block: Block) => Promise<Result> | Result;

/** Work that splits into independent blocks, on any thread. Spec, Block and Result are plain data. */
export interface Program<Spec, Result, Block = number> {
  /** The key under which the worker finds it. */
  readonly name: string;
  /** The worker script that lists it, if that is not src/worker.ts. */
  readonly scriptFile?: string;
  /** Sets up once on each thread. On a worker, `job` carries no seed: seeds belong in the spec. */
  open(spec: Spec, arena: Arena, job: Job): Promise<BlockRunner<Result, Block>> | BlockRunner<Result, Block>;
}
