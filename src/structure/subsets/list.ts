import { parseEagerly, parseOptions } from "../../core/schema.ts";
import { createArena } from "../../engine/backends.ts";
import { Job, SLICE_WORK } from "../../engine/job.ts";
import type { Graph } from "../../graph/graph.ts";
import { checkGraph } from "../../graph/schema.ts";
import {
  checkEstimatedWork,
  getMaxSetSize,
  prepareRequest,
  createRequest,
  subsetSchema,
  type SubsetOptions,
} from "./request.ts";

/** A batch of sets, which the caller owns. Set i is `vertices.subarray(starts[i], starts[i + 1])`. */
export interface SubsetBatch {
  count: number;
  /** Vertex indices, not names. Within a set, each but the first is a neighbour of an earlier one. */
  vertices: Int32Array;
  starts: Int32Array;
}

/** A batch of this many words stays in the cache between the kernel and the caller. */
const BATCH_WORDS = 1 << 15;
/** The work for each listed vertex, most of which is the caller's reading it. */
const WORD_WORK = 10;

/**
 * Every connected vertex set of a given size or total degree, each once, in batches. The order depends only on the
 * graph and the request. Memory is O(n + m). Too long a list is refused as by `countSubsets`.
 */
export function listSubsets(graph: Graph, ...rest: [options: SubsetOptions]): AsyncGenerator<SubsetBatch> {
  return parseEagerly(
    () => parseOptions(subsetSchema, rest),
    (options) => generateBatches(checkGraph(graph), options),
  );
}

async function* generateBatches(graph: Graph, options: SubsetOptions): AsyncGenerator<SubsetBatch> {
  const job = new Job(options);
  const request = createRequest(graph, options);
  if (request.roots.length === 0) return;
  const arena = createArena(job.backend);
  try {
    const { kernels } = arena;
    const prepared = prepareRequest(arena, request);
    checkEstimatedWork(arena, prepared, WORD_WORK, job);
    const vertices = arena.ints(BATCH_WORDS + getMaxSetSize(request) + 4);
    const starts = arena.ints(BATCH_WORDS + 1);
    for (let done = 0; !kernels.isSearchFinished(prepared.search); await job.checkpoint()) {
      const count = kernels.listSubsets(prepared.counter, vertices, starts, BATCH_WORDS, SLICE_WORK);
      if (count === 0) continue;
      job.reportProgress({ phase: "listing", done: (done += count) });
      yield {
        count,
        vertices: vertices.view.slice(0, starts.view[count]),
        starts: starts.view.slice(0, count + 1),
      };
    }
  } finally {
    arena.release();
  }
}
