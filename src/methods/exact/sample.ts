// Exact samples in batches: see assembly/elimination/sample.ts.
import { BUCKET_COUNT } from "../../../assembly/elimination/sample.ts";
import { expm1 } from "../../core/elementary.ts";
import { runBlocks } from "../../engine/blocks.ts";
import type { Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { siteCount } from "../../graph/sites.ts";
import { removeNames, type Model } from "../../models/model.ts";
import { getDefinition, hasCapability, isOccupancyModel, usesFactors } from "../../models/registry.ts";
import type { Batch } from "../method.ts";
import type { Plan } from "./compile.ts";
import { CHOICE_WORK } from "./cost.ts";
import { getFixedStates } from "./factors.ts";
import { Tables, EXTENDED_RANGE } from "./tables.ts";

interface Spec {
  model: Model;
  plan: Plan;
  seed: number;
  samples: number;
  batchSize: number;
}

interface SampleBlock {
  /** A row of spins for each sample. */
  spins: Uint8Array;
  statistics: Float64Array;
}

const MAX_BATCH = 4096;
const BATCH_BYTES = 2 ** 22;

/** The maximum number of pending tables in the backward pass. */
function getMaxStackDepth({ steps, leafOffsets }: Plan): number {
  let maxDepth = 1;
  for (let offset = steps.length - 4, depth = 0; offset >= 0; offset -= 4) {
    if (steps[offset + 2] > 1) depth--;
    depth += Number(steps[offset] >= leafOffsets.length) + Number(steps[offset + 1] >= leafOffsets.length);
    maxDepth = Math.max(maxDepth, depth + 1);
  }
  return maxDepth;
}

export const drawProgram: Program<Spec, SampleBlock> = {
  name: "exact-draw",
  async open({ model, plan, seed, samples, batchSize }, arena, job) {
    const { kernels } = arena;
    const { vertexCount, edgeCount } = model.graph;
    const tables = new Tables(model, plan, arena, EXTENDED_RANGE, true);
    await tables.fill(job);
    const stream = arena.ints(4);
    const vertices = arena.bytes(batchSize * vertexCount);
    const edges = arena.bytes(model.siteType === "edge" ? batchSize * edgeCount : 0);
    const ends = arena.ints(isOccupancyModel(model) ? 0 : edgeEnds(model.graph));
    const batch = kernels.createSampleBatch(
      stream,
      vertexCount,
      edgeCount,
      vertices,
      edges,
      arena.ints(batchSize * getMaxStackDepth(plan)),
      arena.ints(BUCKET_COUNT + batchSize),
      arena.ints(3 * plan.maxTerms),
      arena.floats(plan.maxTerms),
    );
    // Every vertex that is not pinned is overwritten for each sample.
    const hasFactors = usesFactors(model);
    const pins = hasFactors ? getFixedStates(model) : model.pins;
    for (let row = 0; pins && row < batchSize; row++) vertices.view.set(pins, row * vertexCount);
    const [q, copyProbability] = !hasCapability(model, "ferromagnetic")
      ? [0, 0]
      : [model.q, 1 / (1 + model.q / expm1(model.beta))];

    return async (block) => {
      const size = Math.min(batchSize, samples - block * batchSize);
      const statistics = new Float64Array(size);
      kernels.seedStream(stream, seed, block);
      kernels.setSampleBatchSize(batch, size);
      await tables.runPass(job, (budget) =>
        kernels.advanceSampleBatch(tables.circuit, tables.entries, batch, budget),
      );
      for (let sample = 0; sample < size; sample++) {
        kernels.drawForest(tables.forest, batch, sample, q, copyProbability);
        statistics[sample] = hasFactors
          ? getDefinition(model).computeStatistic(
              model,
              vertices.view.subarray(sample * vertexCount, (sample + 1) * vertexCount),
            )
          : kernels.computeSampleStatistic(batch, tables.kind, sample, ends);
      }
      return {
        spins: (model.siteType === "edge" ? edges : vertices).view.slice(0, size * siteCount(model)),
        statistics,
      };
    };
  },
};

export async function* drawBatches(
  model: Model,
  plan: Plan,
  samples: number,
  seed: number,
  job: Job,
): AsyncGenerator<Batch> {
  const sites = siteCount(model);
  const rowBytes = sites + model.graph.vertexCount;
  const batchSize = Math.max(1, Math.min(samples, MAX_BATCH, Math.floor(BATCH_BYTES / rowBytes)));
  const spec = { model: removeNames(model), plan, seed, samples, batchSize };
  const workload = {
    blocks: Math.ceil(samples / batchSize),
    work: batchSize * (CHOICE_WORK * (plan.links.length / 3 + plan.steps.length / 4) + plan.maxTerms),
    bytes: plan.bytes + 100 * rowBytes + 4 * BATCH_BYTES,
  };
  for await (const { spins, statistics } of runBlocks(job, drawProgram, spec, workload)) {
    yield {
      size: statistics.length,
      statistic: (index) => statistics[index],
      spins: (index) => spins.slice(index * sites, (index + 1) * sites),
    };
  }
}
