import { parseOptions } from "../../core/schema.ts";
import type { Arena } from "../../engine/arena.ts";
import { shouldRunInWorker, runInWorker } from "../../engine/run-in-worker.ts";
import { withArena } from "../../engine/backends.ts";
import { runBlocks } from "../../engine/blocks.ts";
import { Job, SLICE_WORK } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import type { Graph } from "../../graph/graph.ts";
import { checkGraph } from "../../graph/schema.ts";
import {
  checkEstimatedWork,
  DEFERRED_CAPACITY,
  prepareRequest,
  createRequest,
  subsetSchema,
  type PreparedRequest,
  type Request,
  type SubsetOptions,
} from "./request.ts";

const BLOCK_WORK = 2e7;
const MAX_BLOCKS = 1000;
/** Below this work no worker is started, and the search that made the estimate also counts. */
const MAX_LOCAL_WORK = 3e8;

/** The number of ways to choose exactly k, or at most k, of n items. */
async function countCombinations(n: number, k: number, upTo: boolean, job: Job): Promise<bigint> {
  if (upTo && k >= n) return 1n << BigInt(n);
  let term = 1n;
  let sum = 1n;
  await job.runSteps(upTo ? k : Math.min(k, n - k), n, (steps, doneCount) => {
    for (let j = doneCount; j < doneCount + steps; j++) sum += term = (term * BigInt(n - j)) / BigInt(j + 1);
  });
  return upTo ? sum : term;
}

async function runCounter(
  arena: Arena,
  { counter, total, deferred }: PreparedRequest,
  upTo: boolean,
  job: Job,
): Promise<bigint> {
  total.view.fill(0);
  // The multiplicity of each deferred term, by remaining budget and then by inert count.
  const terms = new Map<number, Map<number, number>>();
  for (let finished = 0; !finished; await job.checkpoint()) {
    finished = arena.kernels.countSubsets(counter, SLICE_WORK, DEFERRED_CAPACITY);
    const { view } = deferred;
    for (; view[0] > 0; view[0]--) {
      const inertCount = view[2 * view[0] - 1];
      const remainingBudget = view[2 * view[0]];
      const multiplicities = terms.getOrInsertComputed(remainingBudget, () => new Map());
      multiplicities.set(inertCount, (multiplicities.get(inertCount) ?? 0) + 1);
    }
  }
  let count = BigInt(total.view[0]) + (BigInt(total.view[1]) << 52n);
  for (const [remainingBudget, multiplicities] of terms)
    for (const [inertCount, multiplicity] of multiplicities)
      count += BigInt(multiplicity) * (await countCombinations(inertCount, remainingBudget, upTo, job));
  return count;
}

/** Block b counts from roots b, b + blocks, b + 2 blocks ..., which spreads the hubs over the blocks. */
export const subsetCountProgram: Program<{ request: Request; blocks: number }, bigint> = {
  name: "subsets",
  open({ request, blocks }, arena, job) {
    const prepared = prepareRequest(arena, request);
    return (block) => {
      arena.kernels.rewindSubsets(prepared.search, block, blocks);
      return runCounter(arena, prepared, request.upTo, job);
    };
  },
};

/**
 * The exact number of connected vertex sets of a given size or total degree, in O(n + m) memory.
 * A request that would take more than about three hours of one core is refused with an InputError.
 */
export async function countSubsets(graph: Graph, ...rest: [options: SubsetOptions]): Promise<bigint> {
  checkGraph(graph);
  const options = parseOptions(subsetSchema, rest);
  if (shouldRunInWorker(options)) return runInWorker("countSubsets", graph, options);
  const job = new Job(options);
  const request = createRequest(graph, options);
  if (request.roots.length === 0) return 0n;
  const localResult = await withArena(job.backend, async (arena) => {
    const prepared = prepareRequest(arena, request);
    const work = checkEstimatedWork(arena, prepared, 0, job);
    return work < MAX_LOCAL_WORK ? { count: await runCounter(arena, prepared, request.upTo, job) } : { work };
  });
  if (localResult.count !== undefined) return localResult.count;

  const blocks = Math.min(request.roots.length, MAX_BLOCKS, Math.ceil(localResult.work / BLOCK_WORK));
  const bytes = 2 * request.neighbours.byteLength + 48 * graph.vertexCount;
  let count = 0n;
  let doneCount = 0;
  for await (const partialCount of runBlocks(
    job,
    subsetCountProgram,
    { request, blocks },
    { blocks, work: localResult.work / blocks, bytes },
  )) {
    count += partialCount;
    job.reportProgress({ phase: "counting", done: ++doneCount, total: blocks });
  }
  return count;
}
