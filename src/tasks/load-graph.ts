// Reading and generating graphs under `signal` and `timeLimit`. Parsers and generators are synchronous, so on a large
// input they run in a worker, which is terminated if the run must stop.
import * as v from "valibot";
import { InputError, packError, unpackError, type PackedError } from "../core/errors.ts";
import { checkArity, isRecord, parseArgument } from "../core/schema.ts";
import { runInWorker } from "../engine/run-in-worker.ts";
import { getWorkerLimit } from "../engine/pool.ts";
import { checkMemory } from "../engine/resources.ts";
import { runEntries, type RunOptions } from "../engine/run-options.ts";
import type { FileGraph, Graphs, ReadOptions } from "../formats/options.ts";
import * as formats from "../formats/read.ts";
import type { Content } from "../formats/text/content.ts";
import { estimateGraphSize } from "../graph/generators/size.ts";
import { generateGraph, parseSpec } from "../graph/generators/spec.ts";
import { MAX_EDGES } from "../graph/graph.ts";

export type CancelOptions = Pick<RunOptions, "signal" | "timeLimit">;

/** Up to these sizes, in bytes of a file and in vertices plus edges, no synchronous phase takes over about 0.5 s. */
export const MAX_INLINE_BYTES = 2 ** 20;
export const MAX_INLINE_GRAPH_SIZE = 4e5;
/** The least that building a graph takes, as measured on gnp. */
const BYTES_PER_VERTEX_OR_EDGE = 12;

type GenerateOptions = NonNullable<Parameters<typeof generateGraph>[1]>;
type GeneratedGraph = ReturnType<typeof generateGraph>;

/** An iterator of weights cannot be cloned. */
export const toCloneableGraph = (graph: FileGraph): FileGraph =>
  graph.weights && !ArrayBuffer.isView(graph.weights) ? { ...graph, weights: [...graph.weights] } : graph;

/** What a worker runs. Each takes its arguments as one array, and returns data that can be cloned. */
export const LOAD_TASKS = {
  generateGraph: async (call: [string, GenerateOptions]) => generateGraph(...call),
  readGraph: async (call: [Content, ReadOptions]) => toCloneableGraph(await formats.readGraph(...call)),
  async readGraphs(call: [Content, ReadOptions]) {
    const { several, graphs } = await formats.readGraphs(...call);
    const pack = (item: FileGraph | InputError): FileGraph | PackedError =>
      item instanceof InputError ? packError(item) : toCloneableGraph(item);
    return { several, graphs: Array.from(graphs, pack) };
  },
};

const cancelSchema = v.object({ signal: runEntries.signal, timeLimit: runEntries.timeLimit });

/** Calls `load`, or its namesake in LOAD_TASKS if the input is large and the call can be cancelled. */
async function runCancellable<Input, Options, Result>(
  name: keyof typeof LOAD_TASKS,
  load: (input: Input, options: Options) => Promise<Result> | Result,
  [input, options]: [Input, Options & CancelOptions],
  isLarge: boolean,
): Promise<Result> {
  if (!isRecord(options)) return load(input, options);
  const { signal, timeLimit, ...loadOptions } = options;
  const cancelOptions = parseArgument("options", cancelSchema, { signal, timeLimit });
  signal?.throwIfAborted();
  if (isLarge && (signal || timeLimit) && getWorkerLimit(0, 1) > 0) {
    try {
      return await runInWorker(name, [input, loadOptions], cancelOptions);
    } catch (error) {
      // The worker is built without the parser of molecules: see rolldown.config.ts.
      if ((error as Error).message !== "NOT_IN_WORKER") throw error;
    }
  }
  return load(input, loadOptions as Options);
}

function isLargeContent(content: Content): boolean {
  const { length, byteLength } = Object(content) as Record<string, number>;
  return (byteLength ?? length) > MAX_INLINE_BYTES;
}

/**
 * Reads a graph in any of GRAPH_FORMATS, gzipped or not, in time linear in its size. Direction is ignored, loops are
 * dropped and repeated edges merged. An invalid or ambiguous file gives an InputError that names the cause.
 */
export async function readGraph(
  content: Content,
  options: ReadOptions & CancelOptions = {},
  ...extra: []
): Promise<FileGraph> {
  checkArity(extra, 0);
  return runCancellable("readGraph", formats.readGraph, [content, options], isLargeContent(content));
}

/** As `readGraph`, for a file that may hold several graphs. An invalid one does not stop the rest. */
export async function readGraphs(
  content: Content,
  options: ReadOptions & CancelOptions = {},
  ...extra: []
): Promise<Graphs> {
  checkArity(extra, 0);
  const call: [Content, typeof options] = [content, options];
  const result = await runCancellable("readGraphs", formats.readGraphs, call, isLargeContent(content));
  if (!Array.isArray(result.graphs)) return result;
  const unpack = (item: FileGraph | PackedError): FileGraph | InputError =>
    "message" in item ? (unpackError(item) as InputError) : item;
  return { ...result, graphs: result.graphs.map(unpack) };
}

/** As `generateGraph`, but `signal` and `timeLimit` can stop it. */
export async function generateGraphAsync(
  spec: string,
  options: GenerateOptions & CancelOptions = {},
  ...extra: []
): Promise<GeneratedGraph> {
  checkArity(extra, 0);
  const size = estimateGraphSize(parseSpec(spec), options ?? {});
  // A generator reports its own size limits.
  if (size <= MAX_EDGES) checkMemory(BYTES_PER_VERTEX_OR_EDGE * size);
  return runCancellable("generateGraph", generateGraph, [spec, options], size > MAX_INLINE_GRAPH_SIZE);
}
