import { checkInteger } from "../core/checks.ts";
import { createStream, deriveSeed, nextBelow } from "../core/random.ts";
import { parseOptions } from "../core/schema.ts";
import { Job, type RunOptions } from "../engine/job.ts";
import { runSchema } from "../engine/run-options.ts";
import { components } from "../graph/components.ts";
import { edgeEnds } from "../graph/graph.ts";
import { subgraph } from "../graph/subgraph.ts";
import type { Estimate } from "../methods/method.ts";
import type { Model } from "../models/model.ts";
import { computeMean, computeStandardError } from "../stats/moments.ts";
import { checkFreeSites, findFreeSites } from "./conflicts.ts";

/** Blocks are drawn until they have passed over about this many vertices and edges. */
const WORK_BUDGET = 4e6;
const MIN_DRAWS = 4;
const MAX_DRAWS = 2000;

export interface BlockComponents {
  blockSize: number;
  draws: number;
  /** For each size that occurred, the fraction of a block's sites that lie in a component of that size. */
  sizes: { size: number; probability: number }[];
  /** The mean size of the component of a site in the block. */
  mean: Estimate;
  largest: number;
}

/** The sizes of the connected components of a uniformly random block of `blockSize` free sites. */
export async function blockComponents(
  fullModel: Model,
  blockSize: number,
  ...rest: [options?: RunOptions]
): Promise<BlockComponents> {
  const { model, count } = checkFreeSites(findFreeSites(fullModel), Infinity);
  checkInteger("blockSize", blockSize, 1, count);
  const job = new Job(parseOptions(runSchema, rest));
  const { graph } = model;
  const draws = Math.max(
    MIN_DRAWS,
    Math.min(MAX_DRAWS, Math.floor(WORK_BUDGET / (graph.vertexCount + graph.edgeCount))),
  );
  const stream = createStream(deriveSeed(job.seed, "blocks"));
  const inBlock = new Uint8Array(count);
  const siteCounts = new Map<number, number>();
  const means: number[] = [];
  while (means.length < draws) {
    for (let site = 0, remaining = blockSize; site < count; site++)
      remaining -= inBlock[site] = Number(nextBelow(stream, count - site) < remaining);
    const isInBlock = (site: number): boolean => inBlock[site] === 1;
    const block = (
      model.siteType === "vertex" ? subgraph(graph, isInBlock) : subgraph(graph, () => true, isInBlock)
    ).graph;
    const { count: componentCount, labels } = components(block);
    const sizes = new Int32Array(componentCount);
    for (let site = 0; site < blockSize; site++)
      sizes[labels[model.siteType === "vertex" ? site : edgeEnds(block)[2 * site]]]++;
    for (const size of sizes) if (size > 0) siteCounts.set(size, (siteCounts.get(size) ?? 0) + size);
    means.push(sizes.reduce((sum, size) => sum + size * size, 0) / blockSize);
    await job.checkpoint();
  }
  const sizes = [...siteCounts]
    .sort(([a], [b]) => a - b)
    .map(([size, sites]) => ({ size, probability: sites / (draws * blockSize) }));
  const mean = { value: computeMean(means), error: computeStandardError(means) };
  return { blockSize, draws, sizes, mean, largest: sizes.at(-1)!.size };
}
