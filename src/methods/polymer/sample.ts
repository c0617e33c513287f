// Potts samples from polymer dynamics. Each is its own run from the ground state, so they are independent.
import { createStream, deriveSeed, nextBelow } from "../../core/random.ts";
import { runBlocks } from "../../engine/blocks.ts";
import type { Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import type { PottsModel } from "../../models/model.ts";
import type { Batch, Sampler, SampleRequest } from "../method.ts";
import { SURVIVOR_WORDS } from "./chain.ts";
import {
  JOB_DIVERGENCE,
  createPolymerChain,
  estimateWorkload,
  MAX_DIVERGENCE,
  type ChainSpec,
  type Prepare,
} from "./dynamics.ts";
import { computeMixingTime } from "./modes.ts";

interface Spec {
  chain: ChainSpec;
  time: number;
  seed: number;
  samples: number;
  blockSize: number;
}

interface SampleBlock {
  grounds: Uint8Array;
  bichromatic: Int32Array;
  /** Sample i has the keys from `starts[i]` to `starts[i + 1]`. A key is 256 * vertex + colour. */
  starts: Int32Array;
  keys: Float64Array;
  /** Sample i has polymers of the sizes from `sizeStarts[i]` to `sizeStarts[i + 1]`. */
  sizeStarts: Int32Array;
  sizes: number[];
}

const BLOCK_WORK = 1e7;
const MAX_BLOCK_SIZE = 4096;
const SAMPLE_WORK = 2000;

export const sampleProgram: Program<Spec, SampleBlock> = {
  name: "polymer-sample",
  open({ chain: spec, time, seed, samples, blockSize }, arena, job) {
    const chain = createPolymerChain(spec, arena);
    const { q } = spec.model;
    return async (block) => {
      const size = Math.min(blockSize, samples - block * blockSize);
      const stream = createStream(deriveSeed(seed, "ground"), block);
      const [grounds, bichromatic, starts] = [
        new Uint8Array(size),
        new Int32Array(size),
        new Int32Array(size + 1),
      ];
      const keys: number[] = [];
      const sizes: number[] = [];
      const sizeStarts = new Int32Array(size + 1);
      chain.start(seed, block);
      for (let i = 0; i < size; i++) {
        chain.clear();
        await chain.advance(time, job);
        const { survivors } = chain;
        grounds[i] = nextBelow(stream, q);
        bichromatic[i] = chain.bichromatic;
        for (let offset = 0; offset < survivors.length; offset += SURVIVOR_WORDS) {
          keys.push(256 * survivors[offset] + ((survivors[offset + 1] + grounds[i]) % q));
          // The vertices of a polymer are consecutive, and only the first has an energy.
          if (survivors[offset + 2] > 0) sizes.push(1);
          else sizes[sizes.length - 1]++;
        }
        sizeStarts[i + 1] = sizes.length;
        starts[i + 1] = keys.length;
      }
      return { grounds, bichromatic, starts, keys: new Float64Array(keys), sizeStarts, sizes };
    };
  },
};

function createBatch({ graph }: PottsModel, block: SampleBlock): Batch {
  const { grounds, bichromatic, starts, keys, sizeStarts, sizes } = block;
  const sparse: NonNullable<Batch["sparse"]> = (index) => {
    const sampleKeys = keys.subarray(starts[index], starts[index + 1]).sort();
    const [sites, spins] = [new Int32Array(sampleKeys.length), new Uint8Array(sampleKeys.length)];
    for (let i = 0; i < sampleKeys.length; i++)
      spins[i] = sampleKeys[i] - 256 * (sites[i] = Math.floor(sampleKeys[i] / 256));
    return { ground: grounds[index], sites, spins };
  };
  return {
    size: grounds.length,
    statistic: (index) => graph.edgeCount - bichromatic[index],
    sparse,
    polymerSizes: (index) => sizes.slice(sizeStarts[index], sizeStarts[index + 1]),
    spins(index) {
      const { ground, sites, spins } = sparse(index);
      const dense = new Uint8Array(graph.vertexCount).fill(ground);
      for (let i = 0; i < sites.length; i++) dense[sites[i]] = spins[i];
      return dense;
    },
  };
}

export async function sampleByPolymers(
  prepare: Prepare,
  model: PottsModel,
  { seed, samples, budget, partCount: componentCount = 1 }: SampleRequest,
  job: Job,
): Promise<Sampler> {
  const tolerance = Math.min(MAX_DIVERGENCE, JOB_DIVERGENCE / samples) / componentCount;
  const prepared = await prepare(
    model,
    { seed, target: tolerance, limit: tolerance, allowsCertificate: true },
    job,
  );
  const { certificate } = prepared;
  const time = certificate?.time ?? computeMixingTime(prepared.modes, tolerance, prepared.minDeathRate);
  const sampleWork = SAMPLE_WORK + time * prepared.workPerTime;
  // A block starts by resetting every vertex, which must not be most of its work.
  const blockSize = Math.min(
    samples,
    MAX_BLOCK_SIZE,
    Math.ceil(Math.max(BLOCK_WORK, 40 * model.graph.vertexCount) / sampleWork),
  );
  const spec = { chain: prepared.spec, time, seed: deriveSeed(seed, "samples"), samples, blockSize };
  const workload = {
    ...estimateWorkload(prepared, Math.ceil(samples / blockSize), 0),
    work: blockSize * sampleWork,
  };
  await budget.reserve({ work: samples * sampleWork });
  return {
    ...(certificate
      ? { guarantee: "certified", totalVariation: certificate.totalVariation }
      : { guarantee: "estimated" }),
    details: { ...prepared.details, time, proposalsPerSample: time * prepared.rate },
    async *batches() {
      for await (const block of runBlocks(job, sampleProgram, spec, workload))
        yield createBatch(model, block);
    },
  };
}
