import { checkChoice } from "../core/checks.ts";
import { InputError } from "../core/errors.ts";
import { checkArity, optionsSchema, parseArgument } from "../core/schema.ts";
import { readCouplings } from "./couplings.ts";
import { detectFormat, getExtension, GRAPH_FORMATS, findGraphFormat, type GraphFormat } from "./detect.ts";
import { readGraph6 } from "./graphs/graph6.ts";
import { readMetis } from "./graphs/metis.ts";
import { readOptionsSchema, tableEntries, type FileGraph, type Graphs, type ReadOptions } from "./options.ts";
import { readEdgeList } from "./tables/edge-list.ts";
import { inferFormat, sampleGraphTable } from "./tables/infer.ts";
import { readAdjacencyLists, readLgl, readNeighbourLists, readSif } from "./tables/lists.ts";
import { readAdjacency, readBiadjacency } from "./tables/matrix.ts";
import { decodePrefix, SPACE, TAB } from "./text/bytes.ts";
import type { Sample } from "./text/rows.ts";
import { addFileName, readContent, type Content } from "./text/content.ts";
import { addVertices, parseVertexNames } from "./vertices.ts";

type Result = FileGraph | FileGraph[] | Graphs;
type Reader = (bytes: Uint8Array, options: ReadOptions) => Result | Promise<Result>;

const createTableReader =
  (read: (sample: Sample, options: ReadOptions) => Result, format?: GraphFormat): Reader =>
  async (bytes, options) =>
    read(await sampleGraphTable(bytes, options, format), options);

/** Most readers load on first use, which keeps their libraries out of the start-up time. */
const loadLazily =
  (load: () => Promise<Reader>): Reader =>
  async (bytes, options) =>
    (await load())(bytes, options);

const readMatrixMarket = loadLazily(async () => (await import("./graphs/matrix-market.ts")).readMatrixMarket);
const readBqm = loadLazily(async () => (await import("./graphs/quadratic.ts")).readBqm);
const readDimacs = loadLazily(async () => (await import("./graphs/dimacs.ts")).readDimacs);

const READERS: Record<Exclude<GraphFormat, "npy">, Reader> = {
  edgelist: createTableReader(readEdgeList),
  csv: createTableReader(readEdgeList, "csv"),
  tsv: createTableReader(readEdgeList, "tsv"),
  adjacency: createTableReader(readAdjacency, "adjacency"),
  biadjacency: (bytes, options) =>
    /^\s*%+MatrixMarket/i.test(decodePrefix(bytes))
      ? readMatrixMarket(bytes, options)
      : createTableReader(readBiadjacency, "adjacency")(bytes, options),
  adjlist: createTableReader(readAdjacencyLists, "adjlist"),
  neighbours: createTableReader(readNeighbourLists),
  // By the specification, a file with any tab is separated by tabs.
  sif: (bytes, options) =>
    createTableReader(readSif)(bytes, { ...options, separator: bytes.includes(TAB) ? "tab" : "space" }),
  lgl: (bytes, options) => createTableReader(readLgl)(bytes, { ...options, separator: "space" }),
  "matrix-market": readMatrixMarket,
  dimacs: readDimacs,
  pace: readDimacs,
  metis: (bytes, options) => readMetis(bytes, options, false),
  chaco: (bytes, options) => readMetis(bytes, options, true),
  graph6: readGraph6,
  sparse6: readGraph6,
  gml: loadLazily(async () => (await import("./graphs/gml.ts")).readGml),
  graphml: loadLazily(async () => (await import("./graphs/graphml.ts")).readGraphml),
  gexf: loadLazily(async () => (await import("./graphs/gexf.ts")).readGexf),
  pajek: loadLazily(async () => (await import("./graphs/pajek.ts")).readPajek),
  "node-link-json": async (bytes, options) => {
    const result = (await import("./graphs/json.ts")).readJsonGraph(bytes, options);
    if (!result) return parseGraphs(bytes, { ...options, format: "bqm" });
    if (!("csv" in result)) return result;
    return parseGraphs(result.csv, {
      ...options,
      format: undefined,
      fileName: undefined,
      header: result.header,
      separator: "comma",
      namesFrom: "id",
    });
  },
  dot: loadLazily(async () => (await import("./graphs/dot.ts")).readDot),
  leda: loadLazily(async () => (await import("./graphs/leda.ts")).readLeda),
  bqm: readBqm,
  coo: loadLazily(async () => (await import("./graphs/quadratic.ts")).readCoo),
  qubo: loadLazily(async () => (await import("./graphs/quadratic.ts")).readQubo),
  uai: loadLazily(async () => (await import("./graphs/uai.ts")).readUai),
  smiles: loadLazily(async () => (await import("./graphs/molecules.ts")).readSmiles),
  sdf: loadLazily(async () => (await import("./graphs/molecules.ts")).readSdf),
};

const ATTRIBUTED = ["gml", "graphml", "gexf", "node-link-json", "dot"];

/** Refuses the options that the format would ignore. */
function checkOptions(format: GraphFormat, options: ReadOptions): void {
  const { namesFrom = "id", vertexWeights, edgeWeights, sourceColumn, targetColumn, groupBy } = options;
  if (vertexWeights !== undefined && edgeWeights !== undefined)
    throw new InputError("give either vertexWeights or edgeWeights, not both");
  if (vertexWeights !== undefined && ![...ATTRIBUTED, "dimacs", "pace", "metis", "chaco"].includes(format))
    throw new InputError(
      `the ${format} format has no values on vertices: give them in a file, with --weights`,
    );
  if (edgeWeights !== undefined && ["bqm", "coo", "qubo"].includes(format))
    throw new InputError(`the ${format} format has its own biases, so it takes no --weights-from`);
  if (namesFrom !== "id" && ![...ATTRIBUTED, "pajek"].includes(format))
    throw new InputError(
      `the ${format} format has no attribute ${JSON.stringify(namesFrom)} to take names from`,
    );
  if (
    (sourceColumn ?? targetColumn ?? groupBy) !== undefined &&
    !["edgelist", "csv", "tsv", "node-link-json"].includes(format)
  )
    throw new InputError(
      `--source-column, --target-column and --group-by need a table of edges, not the ${format} format`,
    );
}

async function parseGraphs(bytes: Uint8Array, options: ReadOptions): Promise<Result> {
  const { format: name, fileName = "" } = options;
  if (!bytes.some((byte) => byte > SPACE)) throw new InputError("the file is empty");
  let format =
    name === undefined
      ? detectFormat(bytes, fileName)
      : checkChoice("format", findGraphFormat(name) ?? name, GRAPH_FORMATS);
  let graphs: FileGraph[] | undefined;
  if (!format || format === "npy")
    ({ format, graphs } = await inferFormat(bytes, options, findGraphFormat(getExtension(fileName))));
  checkOptions(format, options);
  return graphs ?? READERS[format as keyof typeof READERS](bytes, options);
}

/** As `readGraph`, for a file that may hold several graphs. One bad molecule or graph6 line does not stop the rest. */
export async function readGraphs(content: Content, options?: ReadOptions): Promise<Graphs> {
  const checked = parseArgument("options", readOptionsSchema, options);
  const { fileName, vertices } = checked;
  const result = await readContent(content, fileName, (bytes, isArray) => {
    const parse = (given: ReadOptions): Promise<Result> =>
      parseGraphs(bytes, isArray ? { ...given, header: false } : given);
    return checked.couplings
      ? readCouplings(parse, (parsed) => ("graphs" in parsed ? [] : [parsed].flat()), checked)
      : parse(checked);
  });
  function completeGraph(graph: FileGraph): FileGraph {
    const complete = vertices ? addVertices(graph, vertices) : graph;
    return checked.couplings ? { couplings: {}, ...complete } : complete;
  }
  const graphs = "graphs" in result ? result.graphs : [result].flat();
  function* iterate(): Generator<FileGraph | InputError> {
    for (const graph of graphs)
      yield graph instanceof InputError ? addFileName(fileName, graph) : completeGraph(graph);
  }
  const several =
    "graphs" in result
      ? result.several
      : (Array.isArray(result) && result.length > 1) || checked.groupBy !== undefined;
  return { several, graphs: { [Symbol.iterator]: iterate } };
}

/**
 * Reads a graph in any of GRAPH_FORMATS, gzipped or not, in time linear in its size. Direction is ignored, loops are
 * dropped and repeated edges merged. An invalid or ambiguous file gives an InputError that names the cause.
 */
export async function readGraph(content: Content, options?: ReadOptions): Promise<FileGraph> {
  const { several, graphs } = await readGraphs(content, options);
  if (several)
    throw addFileName(options?.fileName, new InputError("the file holds several graphs: use readGraphs"));
  const [graph] = graphs;
  if (graph instanceof InputError) throw graph;
  return graph;
}

/** Reads a list of vertices, one in each row, for the `vertices` option of `readGraph`. */
export async function readVertexNames(
  content: Content,
  options?: { fileName?: string },
  ...extra: []
): Promise<string[]> {
  checkArity(extra, 0);
  const { fileName } = parseArgument("options", optionsSchema({ fileName: tableEntries.fileName }), options);
  return readContent(content, fileName, parseVertexNames);
}
