// Samples from chains: one from each chain of each block.
import { runBlocks, type Workload } from "../../engine/blocks.ts";
import { unpackRow, type Rows } from "../../engine/chains/chains.ts";
import type { Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import { removeNames, type Model } from "../../models/model.ts";
import type { WorkBudget } from "../budget.ts";
import type { Sampler } from "../method.ts";
import { startBlock, type BlockStart, type DynamicsType } from "./dynamics.ts";

export interface SamplingSpec {
  model: Model;
  samples: number;
  blockSize: number;
}

/** The number of samples in a block. The last block may be short. */
export function getBlockSize({ samples, blockSize }: SamplingSpec, block: number): number {
  return Math.min(blockSize, samples - block * blockSize);
}

/** Reserves the work of all blocks of a program, and returns the function that streams them. `cost` is for one block. */
export async function prepareBatches<Spec extends SamplingSpec>(
  program: Program<Spec, Rows>,
  spec: Spec,
  cost: Omit<Workload, "blocks">,
  budget: WorkBudget,
  job: Job,
): Promise<Sampler["batches"]> {
  const blocks = Math.ceil(spec.samples / spec.blockSize);
  await budget.reserve({ work: blocks * cost.work });
  return async function* () {
    for await (const rows of runBlocks(
      job,
      program,
      { ...spec, model: removeNames(spec.model) },
      { ...cost, blocks },
    )) {
      yield {
        size: rows.statistics.length,
        statistic: (row) => rows.statistics[row],
        spins: (row) => unpackRow(rows, row),
      };
    }
  };
}

export type ChainSamplingSpec<Settings> = SamplingSpec & BlockStart & { settings: Settings };

export function createSamplingProgram<Settings>(
  type: DynamicsType<Settings>,
): Program<ChainSamplingSpec<Settings>, Rows> {
  return {
    name: `sample by ${type.name}`,
    open(spec, arena, job) {
      const dynamics = type.openDynamics(spec.model, spec.settings, { arena, job });
      return async (block) => {
        await startBlock(dynamics, spec, block, job);
        // The checks do not see which of its symmetric states a chain is in, and blocks share their initial state.
        if (spec.state) dynamics.chains.resampleSymmetry?.();
        return dynamics.chains.exportRows(getBlockSize(spec, block));
      };
    },
  };
}
