// A batch: several files, or a file of several graphs. Its graphs are split into chunks, which run on all cores and are
// printed in order. Every graph gets the run's seed, so its result depends on neither the chunks nor the workers.
import { InputError, isGeneratorSpec } from "../index.ts";
import {
  estimateGraphSize,
  Job,
  mapBlocks,
  packError,
  parseSpec,
  toCloneableGraph,
  unpackError,
  type PackedError,
  type BlockRunner,
  type Program,
} from "../internal.ts";
import { loadGraphs, type GraphSource, type LoadedGraph } from "./input.ts";
import { prepareOutput } from "./output.ts";
import { statInput } from "./paths.ts";
import { alignLines, getExitCode, printNote } from "./print.ts";
import {
  formatReport,
  runTask,
  type CommonFlags,
  type Report,
  type Task,
  type TaskOptions,
} from "./report.ts";
import { formatTableRows, listTableColumns, TABLE_FORMATS } from "./table.ts";

/** A chunk should take about this long, and holds at most this many vertices and edges. */
const CHUNK_MS = 20;
const MAX_CHUNK_SIZE = 20_000;
/** Upper estimates of the memory that a task needs for each byte of a file, and each vertex or edge of a generator. */
const MEMORY_PER_FILE_BYTE = 20;
const MEMORY_PER_VERTEX_OR_EDGE = 100;
/** A file with one of these extensions is parsed by the calling thread and split. Any other is one chunk, which its worker parses. */
const MULTI_GRAPH_EXTENSION = /\.(g6|s6|graph6|sparse6|smi|smiles|sdf?)(\.gz)?$/i;

type Item = LoadedGraph | PackedError;

interface Chunk {
  position: number;
  source: string;
  /** The index of the first item, in a file of several graphs. */
  firstIndex?: number;
  items?: Item[];
}

interface ChunkResult {
  position: number;
  graphCount: number;
  milliseconds: number;
  reportText: string;
  tableText: string;
  failures: { exitCode: number; message: string }[];
}

export interface BatchSpec extends Pick<Task, "command" | "model"> {
  flags: CommonFlags;
  seed: number;
  hasSeveralSources: boolean;
  table?: Pick<Parameters<typeof formatTableRows>[2], "format" | "columns">;
}

function estimateBytes(source: string): number {
  if (isGeneratorSpec(source)) return MEMORY_PER_VERTEX_OR_EDGE * estimateGraphSize(parseSpec(source)) || 0;
  // The graphs of such a file are held a few chunks at a time.
  return MULTI_GRAPH_EXTENSION.test(source) ? 0 : MEMORY_PER_FILE_BYTE * Number(statInput(source)?.size ?? 0);
}

function toItem(loaded: LoadedGraph | InputError): Item {
  if (loaded instanceof InputError) return packError(loaded);
  const graph = toCloneableGraph(loaded.graph);
  return loaded.weights ? { ...loaded, graph, weights: graph.weights } : loaded;
}

/** A file that cannot be read fails as one graph. */
function loadSource(source: string, { flags, seed, model }: BatchSpec): Promise<GraphSource> {
  return loadGraphs(source, flags, seed, model).catch((error) => {
    if (error instanceof InputError) return { several: false, graphs: [error] };
    throw error;
  });
}

function createChunkRunner(
  task: Task,
  spec: BatchSpec,
  { backend, workers, signal }: Job,
): BlockRunner<ChunkResult, Chunk> {
  const { flags, seed, table, hasSeveralSources } = spec;
  const options = { seed, backend, workers, signal };
  return async ({ position, source, firstIndex, items }) => {
    const startTime = performance.now();
    if (!items) {
      const { several, graphs } = await loadSource(source, spec);
      [items, firstIndex] = [Array.from(graphs, toItem), several ? 0 : undefined];
    }
    const failures: ChunkResult["failures"] = [];
    let [reportText, tableText] = ["", ""];
    for (const [offset, item] of items.entries()) {
      const index = firstIndex === undefined ? undefined : firstIndex + offset;
      const origin = { source, index, name: "graph" in item ? item.graph.name : undefined };
      let report: Report;
      try {
        if (!("graph" in item)) throw unpackError(item);
        report = await runTask(task, item, flags, options, true);
      } catch (error) {
        const [exitCode, { message, code }] = [getExitCode(error), packError(error)];
        if (exitCode !== 2 && exitCode !== 3) throw error;
        const prefix = message.includes(source)
          ? ""
          : `${source}${index === undefined ? "" : `, index ${index}`}: `;
        failures.push({ exitCode, message: prefix + message });
        report = { fields: { error: message, errorCode: code }, lines: [["error", message]] };
      }
      if (table) tableText += formatTableRows(report, origin, { ...table, hasSeveralSources }, seed);
      if (flags.json || !table)
        reportText += formatReport(report, origin, flags, seed, hasSeveralSources) + (flags.json ? "" : "\n");
    }
    const milliseconds = performance.now() - startTime;
    return { position, graphCount: items.length, milliseconds, reportText, tableText, failures };
  };
}

/** `getTask` gives the task on the thread that opens the program. */
export function createBatchProgram(
  getTask: (spec: BatchSpec) => Task,
): Program<BatchSpec, ChunkResult, Chunk> {
  return {
    name: "batch",
    scriptFile: "./batch-worker.cjs",
    open: (spec, _, job) => createChunkRunner(getTask(spec), spec, job),
  };
}

async function* splitIntoChunks(
  inputs: [source: string, loaded?: GraphSource][],
  spec: BatchSpec,
  getMaxLength: () => number,
): AsyncGenerator<Chunk> {
  const { format, groupBy } = spec.flags;
  let position = 0;
  for (const [source, loaded] of inputs) {
    const mayHoldSeveral = (format ?? groupBy) !== undefined || MULTI_GRAPH_EXTENSION.test(source);
    if (!loaded && !mayHoldSeveral && source !== "-") {
      yield { position: position++, source };
      continue;
    }
    const { several, graphs } = loaded ?? (await loadSource(source, spec));
    let [items, size, firstIndex] = [[] as Item[], 0, 0];
    for (const graph of graphs) {
      items.push(toItem(graph));
      if (!(graph instanceof InputError)) size += graph.graph.vertexCount + graph.graph.edgeCount;
      if (size < MAX_CHUNK_SIZE && items.length < getMaxLength()) continue;
      yield { position: position++, source, firstIndex: several ? firstIndex : undefined, items };
      [items, size, firstIndex] = [[], 0, firstIndex + items.length];
    }
    if (items.length > 0)
      yield { position: position++, source, firstIndex: several ? firstIndex : undefined, items };
  }
}

async function* computeChunks(
  inputs: Parameters<typeof splitIntoChunks>[0],
  task: Task,
  spec: BatchSpec & { flags: { weights?: string } },
  job: Job,
): AsyncGenerator<ChunkResult> {
  let maxLength = 1;
  const chunks = splitIntoChunks(inputs, spec, () => maxLength);
  const bytes = inputs.reduce((max, [source]) => Math.max(max, estimateBytes(source)), 0);
  // Each thread reads these files for itself, which a pipe does not allow.
  const sharedPaths = [spec.flags.weights, spec.flags.vertices].filter((path) => path !== undefined);
  const isParallel = task.command && sharedPaths.every((path) => path !== "-" && statInput(path)?.isFile());
  const program = createBatchProgram(() => task);
  const completed = new Map<number, ChunkResult>();
  let position = 0;
  for await (const result of mapBlocks(job, program, spec, chunks, bytes, isParallel ? Infinity : 1)) {
    maxLength = Math.min(2 * maxLength, Math.ceil((CHUNK_MS * result.graphCount) / result.milliseconds)) || 1;
    completed.set(result.position, result);
    for (; completed.has(position); completed.delete(position++)) yield completed.get(position)!;
  }
}

interface Batch {
  task: Task;
  flags: CommonFlags;
  options: TaskOptions;
  /** The first source. */
  source: string;
  output: NodeJS.WritableStream;
}

/** Prints each graph's report as it completes, and returns the closing text. A graph that fails does not stop the rest. */
export async function runBatch(
  input: GraphSource | string[],
  { task, flags, options, source, output }: Batch,
): Promise<string> {
  const { command, model } = task;
  if (!command && flags.out !== undefined)
    throw new InputError(`${source} holds several graphs, and --out is for one: choose it with --index`);
  const hasSeveralSources = Array.isArray(input);
  const inputs = hasSeveralSources
    ? input.map((path): [string] => [path])
    : [[source, input] as [string, GraphSource]];
  const job = new Job(options);
  const { seed } = job;
  let [graphCount, failureCount] = [0, 0];

  /** Prints the reports, and yields the text of the table. Without a table it yields nothing. */
  async function* printChunks(table?: BatchSpec["table"]): AsyncGenerator<string> {
    if (table?.format === "csv") yield `${table.columns}\n`;
    const spec = { command, model, flags, seed, hasSeveralSources, table };
    for await (const { reportText, tableText, failures, ...result } of computeChunks(
      inputs,
      task,
      spec,
      job,
    )) {
      if (reportText) await new Promise((resolve) => output.write(reportText, resolve));
      if (table) for (const { message } of failures) printNote(message);
      process.exitCode ||= failures[0]?.exitCode;
      failureCount += failures.length;
      graphCount += result.graphCount;
      // A progress bar would break into reports on the same terminal.
      if (!reportText) job.reportProgress({ phase: "graphs", done: graphCount });
      if (table) yield tableText;
    }
    // The flags are probably at fault, and an earlier table must not be lost for that.
    if (table && failureCount === graphCount && process.exitCode === 2)
      throw new InputError(`no graph has a result, so --out ${flags.out} is left as it was`);
  }

  const writeTable = prepareOutput(flags, TABLE_FORMATS, (format) =>
    printChunks({ format, columns: listTableColumns(task, flags) }),
  );
  if (writeTable) await writeTable();
  else await printChunks().next();
  const summary = { file: flags.out!, graphs: graphCount, failed: failureCount, seed };
  return writeTable && !flags.json ? alignLines(Object.entries(summary)) : "";
}
