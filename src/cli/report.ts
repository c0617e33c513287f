// The report on one graph: its fields for programs, and its lines for people.
import {
  graphInfo,
  siteCount,
  version,
  type GraphInfo,
  type Model,
  type Provenance,
  type RunOptions,
} from "../index.ts";
import { countDefaultWeights, getDefinition, pickSwitches } from "../internal.ts";
import type { ModelFlags, ModelName, RunFlags } from "./flags.ts";
import type { GraphFlags, LoadedGraph } from "./input.ts";
import { buildModel, checkModelFlags, modelParameters, pickChoices } from "./model.ts";
import type { OutputFlags } from "./output.ts";
import { alignLines, GUARANTEE_DESCRIPTIONS, type Line } from "./print.ts";

export interface Report {
  fields: object;
  lines: Line[];
  /** In a batch with `--out`: the graph's rows, if they are not the one row of `fields`. */
  rows?: object[];
}

export type CommonFlags = RunFlags & GraphFlags & OutputFlags;

/** What every command passes to the library. */
export type TaskOptions = RunOptions & { seed: number };

type CreateReport<Subject> = (subject: Subject, options: TaskOptions, isBatch: boolean) => Promise<Report>;

/** What a command computes for each graph. */
export interface Task {
  model?: ModelName;
  createReport: CreateReport<LoadedGraph>;
  /** The command's name, if it can write a batch as a table and run it on workers. See batch-worker.ts. */
  command?: "info" | "count" | "estimate";
}

/** Where a graph came from. `index` counts the graphs of a file that holds several. */
export interface Origin {
  source: string;
  index?: number;
  name?: string;
}

function describeGraph(info: GraphInfo): string {
  const extras = { "loops dropped": info.loopsDropped, "duplicates merged": info.duplicatesMerged };
  const counts = { vertices: info.vertices, edges: info.edges, components: info.components };
  return [...Object.entries(counts), ...Object.entries(extras).filter(([, count]) => count > 0)]
    .map(([noun, count]) => `${noun} ${count}`)
    .join(", ");
}

/** Runs the task on a graph, and adds what was read. */
export async function runTask(
  task: Task,
  loaded: LoadedGraph,
  flags: CommonFlags,
  options: TaskOptions,
  isBatch: boolean,
): Promise<Report> {
  const { fields, lines, rows } = await task.createReport(loaded, options, isBatch);
  const graph = graphInfo(loaded.graph);
  const { unusedColumns = [] } = loaded.graph;
  if (unusedColumns.length > 0) lines.unshift(["unused columns", unusedColumns.join(", ")]);
  if (!flags.json) lines.unshift(["graph", describeGraph(graph)]);
  return { fields: { graph, uniform: loaded.uniform, unusedColumns, ...fields }, lines, rows };
}

export function formatReport(
  { fields, lines }: Report,
  origin: Origin,
  { json, backend }: CommonFlags,
  seed: number,
  showsSource = false,
): string {
  if (json) return `${JSON.stringify({ schema: 1, version, seed, backend, ...origin, ...fields })}\n`;
  const heading = Object.entries(origin).filter(
    ([key, value]) => value !== undefined && (showsSource || key !== "source"),
  );
  return alignLines([...heading, ...lines]);
}

const describeOrigin = ({ weights, weightsFrom }: CommonFlags & ModelFlags): string =>
  weights ?? `${weightsFrom === undefined ? "" : `"${weightsFrom}" in `}the graph file`;

/** The model's formula and the source of its weights, with the file or column if the user named one. */
function describeWeights(
  model: Model,
  flags: CommonFlags & ModelFlags,
): { formula: string; weightSource: string } {
  const { formula, weightSource } = getDefinition(model).describeWeights!(model);
  const isNamed = (flags.weights ?? flags.weightsFrom) !== undefined;
  return { formula, weightSource: isNamed ? `${weightSource}, from ${describeOrigin(flags)}` : weightSource };
}

/** With site weights, a parameter is only the default, and is named only if some site has it. */
function describeModel(model: Model, flags: CommonFlags & ModelFlags): Line[] {
  const title = [model.kind, ...Object.keys(pickSwitches(model.kind, model))].join(", ");
  const values = Object.entries(modelParameters(model)).flatMap(([key, value]) =>
    value === true ? [] : `${key} ${value}`,
  );
  const defaultCount = countDefaultWeights(model);
  const { formula, weightSource } = describeWeights(model, flags);
  if (defaultCount === undefined)
    return [
      ["model", [title, ...values].join(", ")],
      ["formula", formula],
      ["weights", weightSource],
    ];
  const defaults = [
    `${defaultCount} of ${siteCount(model)} sites use the default`,
    ...(defaultCount ? values : []),
  ];
  return [
    ["model", title],
    ["formula", formula],
    ["weights", `from ${describeOrigin(flags)}; ${defaults.join(", ")}`],
  ];
}

/** A task on a model: it builds the model, and reports its parameters and where its weights came from. */
export function createModelTask(
  name: ModelName,
  flags: CommonFlags & ModelFlags,
  createReport: CreateReport<Model>,
): Task {
  checkModelFlags(name, flags);
  const { weights: weightsFile, weightsFrom, pin: pins, evidence: evidenceFile } = flags;
  return {
    model: name,
    async createReport(loaded, options, isBatch) {
      const model = await buildModel(name, loaded, flags);
      const { fields, lines, rows } = await createReport(model, options, isBatch);
      const parameters = {
        ...modelParameters(model),
        ...pickChoices(name, loaded, flags),
        fieldsFile: flags.fields,
      };
      const defaultWeightSites = countDefaultWeights(model);
      return {
        fields: {
          model: name,
          ...parameters,
          ...describeWeights(model, flags),
          evidenceFile,
          weightsFile,
          weightsFrom,
          defaultWeightSites,
          pins,
          ...fields,
        },
        lines: flags.json ? [] : [...describeModel(model, flags), ...lines],
        rows,
      };
    },
  };
}

/** The lines that close a report. */
export function describeProvenance({ method, guarantee, totalVariation, seed }: Provenance): Line[] {
  const distance =
    totalVariation === undefined ? "" : ` (total variation at most ${totalVariation.toPrecision(2)})`;
  return [
    ["method", method],
    ["guarantee", GUARANTEE_DESCRIPTIONS[guarantee] + distance],
    ["seed", seed],
  ];
}
