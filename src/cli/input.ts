import { Option, type Command } from "commander";
import {
  generateGraphAsync,
  getGraphSeed,
  GRAPH_FORMATS,
  InputError,
  isGeneratorSpec,
  readFields,
  readGraphs,
  readPoints,
  readSitePairs,
  type Site,
  readSiteValues,
  type FileGraph,
  type Graph,
  type SiteValues,
  type TableOptions,
} from "../index.ts";
import {
  deriveGraphSeed,
  getDefinition,
  getInputName,
  parseSpec,
  type GeneratorData,
  readDegrees,
  readFileBytes,
  readVertexNames,
} from "../internal.ts";
import { parseNumber, type ModelName } from "./flags.ts";

/** Flags that say how GRAPH is read. */
export interface GraphFlags extends TableOptions {
  format?: string;
  comments?: boolean;
  sourceColumn?: string;
  targetColumn?: string;
  groupBy?: string;
  vertices?: string;
  namesFrom?: string;
  weightsFrom?: string;
  index?: number;
}

/** Adds the GRAPH argument and the flags that say how it is read. */
export function addGraphFlags(command: Command): Command {
  const heading = "Reading the graph:";
  const options = [
    new Option("--format <name>", `${GRAPH_FORMATS.join(", ")} (default: by the extension or the content)`),
    new Option("--header", "the first row is a header, or the numbers of vertices and edges"),
    new Option("--no-header", "the first row is an edge"),
    new Option("--comments", "a row such as `#a b` is a comment"),
    new Option("--no-comments", "a row such as `#a b` is an edge"),
    new Option(
      "--source-column <column>",
      "the column of one end of each edge: a heading, or a number from 1",
    ),
    new Option("--target-column <column>", "the column of the other end"),
    new Option("--group-by <column>", "split the rows into one graph for each value of this column"),
    new Option("--vertices <file>", "add the vertices that this file lists, which may be isolated"),
    new Option("--separator <name>", "between columns: space, tab, comma, semicolon or pipe"),
    new Option("--decimal <mark>", "the decimal mark of weights and targets").choices(["point", "comma"]),
    new Option("--names-from <attribute>", "name the vertices by this attribute, or by their id"),
    new Option("--index <n>", "take only this graph of a file with several, counting from 0").argParser(
      parseNumber,
    ),
  ];
  if (command.options.some(({ long }) => long === "--weights"))
    command.option(
      "--weights-from <name>",
      "fugacities or edge weights from this attribute or column of GRAPH",
    );
  for (const option of options) command.addOption(option.helpGroup(heading));
  return command.argument("<graph>", "a file, - for standard input, or a generator such as gnp:n=1e5,d=5");
}

export interface LoadedGraph {
  graph: FileGraph;
  /** For a random generator: whether the graph is exactly uniform. */
  uniform?: "exact" | "approximate";
  /** Fugacities from the attribute or column of the graph file that the user named. */
  weights?: SiteValues;
  /** The seed from which the edge weights of a disorder are drawn. */
  graphSeed: number;
}

export interface GraphSource {
  /** Whether the file holds more than one graph. */
  several: boolean;
  /** Each graph in turn, or its error. */
  graphs: Iterable<LoadedGraph | InputError>;
}

/** The contents of the file of `degrees:FILE` or `points:FILE`. */
export async function loadGeneratorData(
  spec: string,
  { separator, decimal }: GraphFlags,
): Promise<GeneratorData> {
  const { kind, file } = parseSpec(spec);
  if (!file) return {};
  const [bytes, fileName] = [await readFileBytes(file), getInputName(file)];
  return kind === "points"
    ? { points: await readPoints(bytes, { fileName, separator, decimal }) }
    : { degrees: await readDegrees(bytes, { fileName }) };
}

async function loadGenerated(spec: string, seed: number, flags: GraphFlags): Promise<LoadedGraph> {
  const graph = await generateGraphAsync(spec, { seed, ...(await loadGeneratorData(spec, flags)) });
  return { graph, uniform: graph.uniform, graphSeed: getGraphSeed(spec, seed) };
}

/** The fugacities come from `--weights` or from the graph's own file. */
export function checkOneSourceOfWeights(
  { weights: fileWeights }: LoadedGraph,
  path: string | undefined,
): void {
  if (fileWeights && path !== undefined)
    throw new InputError("give fugacities either with --weights or from the graph file, not both");
}

function* wrapGraphs(
  graphs: Iterable<FileGraph | InputError>,
  seed: number,
): Generator<LoadedGraph | InputError> {
  const graphSeed = deriveGraphSeed(seed);
  for (const graph of graphs)
    yield graph instanceof InputError ? graph : { graph, weights: graph.weights, graphSeed };
}

function selectGraph(graphs: Iterable<LoadedGraph | InputError>, index: number): GraphSource {
  let count = 0;
  for (const graph of graphs) if (count++ === index) return { several: false, graphs: [graph] };
  throw new InputError(
    `--index must be a non-negative integer below the number of graphs (${count}), got ${index}`,
  );
}

/** Reads or generates GRAPH. A generator with no seed of its own derives one from `seed`. */
export async function loadGraphs(
  source: string,
  flags: GraphFlags,
  seed: number,
  model?: ModelName,
): Promise<GraphSource> {
  const { format, header, separator, decimal, comments, sourceColumn, targetColumn, groupBy } = flags;
  const { namesFrom, weightsFrom, index } = flags;
  const weightType = model ? getDefinition(model).weightType : "vertex";
  if (weightsFrom !== undefined && !weightType)
    throw new InputError(`the ${model} model takes no --weights-from`);
  if (isGeneratorSpec(source)) {
    const fileFlags = { "weights-from": weightsFrom, "group-by": groupBy, vertices: flags.vertices };
    for (const [flag, value] of Object.entries(fileFlags))
      if (value !== undefined) throw new InputError(`--${flag} needs a graph file, not a generator`);
    return { several: false, graphs: [await loadGenerated(source, seed, flags)] };
  }
  const bytes = await readFileBytes(source);

  const weights = { [weightType === "edge" ? "edgeWeights" : "vertexWeights"]: weightsFrom };
  const vertices =
    flags.vertices === undefined
      ? undefined
      : await readVertexNames(await readSharedFile(flags.vertices), {
          fileName: getInputName(flags.vertices),
        });
  const tableOptions = { header, separator, decimal, comments, sourceColumn, targetColumn, groupBy };
  const options = {
    fileName: getInputName(source),
    format,
    namesFrom,
    vertices,
    couplings: model && getDefinition(model).hasCouplings,
    ...tableOptions,
    ...weights,
  };
  const { several, graphs } = await readGraphs(bytes, options);
  if (index !== undefined) return selectGraph(wrapGraphs(graphs, seed), index);
  return { several, graphs: wrapGraphs(graphs, seed) };
}

/** A batch asks for the same file again for each graph, and standard input can be read only once. */
const sharedFiles = new Map<string, Promise<Uint8Array>>();
export const readSharedFile = (path: string): Promise<Uint8Array> =>
  sharedFiles.getOrInsertComputed(path, () => readFileBytes(path));

/** Reads a weights or targets file: rows `vertex value`, or `u v value` for a matching. */
export async function loadSiteValues(
  path: string,
  model: ModelName,
  graph: Graph,
  { decimal }: Pick<GraphFlags, "decimal"> = {},
): Promise<SiteValues> {
  return readSiteValues(
    await readSharedFile(path),
    { siteType: getDefinition(model).weightType ?? getDefinition(model).siteType, graph },
    { fileName: getInputName(path), decimal },
  );
}

export async function loadFields(path: string, graph: Graph, { decimal }: GraphFlags): Promise<SiteValues> {
  return readFields(await readSharedFile(path), graph, { fileName: getInputName(path), decimal });
}

/** Reads the file of `--pairs`. */
export async function loadSitePairs(path: string, model: ModelName, graph: Graph): Promise<[Site, Site][]> {
  const sites = { siteType: getDefinition(model).siteType, graph };
  return readSitePairs(await readSharedFile(path), sites, { fileName: getInputName(path) });
}
