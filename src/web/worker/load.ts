// From the page's settings to a graph and a model, in the same way as the command.
import {
  createModel,
  generateGraph,
  getGraphSeed,
  InputError,
  readDegrees,
  readGraphs,
  readPoints,
  readVertexNames,
  type TableOptions,
  type FileGraph,
  type Graph,
  type Model,
  type OccupancyModel,
} from "spinlane";
import type { Source } from "../files.ts";
import {
  getGraphKey,
  getModelInfo,
  parseGeneratorFile,
  parseGeneratorName,
  parseOptionalNumber,
  type Settings,
} from "../settings.ts";

/** The content of a file that the settings name. */
async function readBytes(content: Blob | undefined, fileName: string): Promise<Uint8Array> {
  if (content) return new Uint8Array(await content.arrayBuffer());
  throw new InputError(
    fileName === "FILE"
      ? "This generator reads a file: open or drop one."
      : `Open “${fileName}” again: an address holds a file’s name, but not its content.`,
  );
}

const parseSwitch = (value: string): boolean | undefined => (value ? value !== "no" : undefined);

const getTableOptions = ({ separator, decimal }: Settings): Pick<TableOptions, "separator" | "decimal"> => ({
  separator: separator || undefined,
  decimal: (decimal || undefined) as TableOptions["decimal"],
});

async function readGraphFile({ settings, files }: Source): Promise<Graph> {
  const { graph: fileName, vertices } = settings;
  const getOption = (name: string): string | undefined => settings[name] || undefined;
  const { several, graphs } = await readGraphs(await readBytes(files.graph, fileName), {
    fileName,
    format: getOption("format"),
    header: parseSwitch(settings.header),
    ...getTableOptions(settings),
    comments: parseSwitch(settings.comments),
    sourceColumn: getOption("source-column"),
    targetColumn: getOption("target-column"),
    groupBy: getOption("group-by"),
    couplings: getModelInfo(settings).hasCouplings,
    namesFrom: getOption("names-from"),
    vertices: vertices
      ? await readVertexNames(await readBytes(files.vertices, vertices), { fileName: vertices })
      : undefined,
  });
  const index = parseOptionalNumber(settings.index);
  if (several && index === undefined)
    throw new InputError(`index must be set, since ${fileName} holds several graphs: 0 is the first`);
  let graphCount = 0;
  for (const graph of graphs) {
    if (graphCount++ !== (index ?? 0)) continue;
    if (graph instanceof InputError) throw graph;
    return graph;
  }
  throw new InputError(`index must be below the number of graphs (${graphCount}), not ${index}`);
}

async function createGraph(source: Source): Promise<Graph> {
  const { settings, files } = source;
  const spec = settings.graph;
  const fileName = parseGeneratorFile(spec);
  const seed = Number(settings.seed);
  if (fileName !== undefined) {
    const bytes = await readBytes(files.graph, fileName);
    return parseGeneratorName(spec) === "points"
      ? generateGraph(spec, {
          seed,
          points: await readPoints(bytes, { fileName, ...getTableOptions(settings) }),
        })
      : generateGraph(spec, { seed, degrees: await readDegrees(bytes, { fileName }) });
  }
  // An address from before digests were stored has only the name, with its extension.
  const isFile = !parseGeneratorName(spec) && (settings.digest || /\.[a-z]\w*$/i.test(spec));
  return isFile ? readGraphFile(source) : generateGraph(spec, { seed });
}

let cached: { key: string; graph: FileGraph } | undefined;

export async function loadGraph(source: Source): Promise<FileGraph> {
  const key = getGraphKey(source.settings);
  if (cached?.key !== key) cached = { key, graph: await createGraph(source) };
  return cached.graph;
}

export function buildModel(graph: Graph, settings: Settings): Model {
  const { parameters, switches = [], choices = [] } = getModelInfo(settings);
  const options = [
    ...parameters.map(({ name }) => [name, Number(settings[name])]),
    ...switches.map(({ name }) => [name, parseSwitch(settings[name])]),
    ...choices.map(({ name }) => [name, settings[name] || undefined]),
  ];
  const given = Object.fromEntries(options);
  if (given.disorder) given.graphSeed = getGraphSeed(settings.graph, Number(settings.seed));
  return createModel(settings.model, graph, given);
}

export const hasFugacity = (model: Model): model is OccupancyModel => "lambda" in model;
