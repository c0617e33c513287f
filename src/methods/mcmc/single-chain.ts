// Samples after a fixed number of sweeps, each from its own chain on the scalar kernels.
import type { Rows } from "../../engine/chains/chains.ts";
import {
  estimateChainBytes,
  estimateClusterWork,
  createSingleChain,
  estimateSingleSweepWork,
} from "../../engine/chains/create.ts";
import { SLICE_WORK, type Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import { siteCount } from "../../graph/sites.ts";
import type { Model } from "../../models/model.ts";
import { getDefinition } from "../../models/registry.ts";
import type { Sampler, SampleRequest, Scan } from "../method.ts";
import { getBlockSize, prepareBatches, type SamplingSpec } from "./sample.ts";

type Move = "glauber" | "clusters";

interface Spec extends SamplingSpec {
  move: Move;
  scan: Scan;
  seed: number;
  sweeps: number;
  sweepWork: number;
}

const MAX_BLOCK_SIZE = 1024;

export const singleChainProgram: Program<Spec, Rows> = {
  name: "sample by single chains",
  open(spec, arena, job) {
    const { model } = spec;
    const chain = createSingleChain(model, arena, spec.scan === "random");
    const runSweeps = (count: number): void =>
      spec.move === "clusters" ? chain.stepClusters!(count) : chain.runSteps(count * chain.freeSiteCount);
    const sites = siteCount(model);
    return async (block) => {
      const statistics = new Float64Array(getBlockSize(spec, block));
      const data = new Uint8Array(sites * statistics.length);
      for (let row = 0; row < statistics.length; row++) {
        chain.restart(spec.seed, block * spec.blockSize + row);
        await job.runSteps(spec.sweeps, spec.sweepWork, runSweeps);
        const spins = chain.getSpins();
        data.set(spins, row * sites);
        statistics[row] = getDefinition(model).computeStatistic(model, spins);
      }
      return { packed: false, sites, rowBytes: sites, data, statistics };
    };
  },
};

export async function sampleSingleChains(
  model: Model,
  move: Move,
  request: SampleRequest,
  job: Job,
): Promise<Sampler> {
  const { samples, scan, seed, sweeps = 0, budget } = request;
  const sweepWork = move === "clusters" ? estimateClusterWork(model) : estimateSingleSweepWork(model);
  const sampleWork = (sweeps + 1) * sweepWork;
  const blockSize = Math.max(1, Math.min(MAX_BLOCK_SIZE, Math.floor(SLICE_WORK / sampleWork)));
  const spec = { model, samples, blockSize, move, scan, seed, sweeps, sweepWork };
  const cost = { work: Math.min(samples, blockSize) * sampleWork, bytes: estimateChainBytes(model, 1) };
  return {
    guarantee: "unchecked",
    details: { sweeps, ...(move === "glauber" && { scan }), lanes: 1 },
    batches: await prepareBatches(singleChainProgram, spec, cost, budget, job),
  };
}
