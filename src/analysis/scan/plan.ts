// A scan's settings, validated and converted to plain data.
import { hashData } from "../../core/hash.ts";
import { checkInteger } from "../../core/checks.ts";
import { InputError } from "../../core/errors.ts";
import { pick } from "../../core/objects.ts";
import { parseArgument } from "../../core/schema.ts";
import type { Backend } from "../../engine/arena.ts";
import type { Job } from "../../engine/job.ts";
import { buildGraph } from "../../graph/build.ts";
import type { CoupledGraph } from "../../graph/couplings.ts";
import {
  checkGeneratorData,
  formatSpec,
  deriveGraphSeed,
  listGeneratorParameters,
  parseSpec,
  type GeneratorData,
  type GeneratorSpec,
} from "../../graph/generators/spec.ts";
import type { Graph } from "../../graph/graph.ts";
import { restoreInputOrder } from "../../graph/order.ts";
import type { Model } from "../../models/model.ts";
import { createModel, getDefinition, listChoiceNames, pickSwitches } from "../../models/registry.ts";
import { siteValuesSchema, type SiteValueList } from "../../models/site-values.ts";
import { generateGraphAsync } from "../../tasks/load-graph.ts";
import { estimateEntries } from "../../tasks/options.ts";
import { checkAxes, getPointValues, type Axis, type Value } from "./axes.ts";
import type { ParsedScanOptions } from "./options.ts";
import { listTaskOptions, TASKS, type ScanCommand } from "./tasks.ts";

type Kind = Model["kind"];

export interface Plan {
  command: ScanCommand;
  kind: Kind;
  graph: Graph | GeneratorSpec;
  data: GeneratorData;
  origin: ParsedScanOptions["origin"];
  /** The number, string and boolean options that were given and are not varied. */
  settings: Record<string, unknown>;
  sites: { weights?: SiteValueList | null; fields?: SiteValueList | null; pins?: SiteValueList | null };
  axes: Axis[];
  points: number;
  seed: number;
  backend: Backend;
  /** Differs between scans whose rows may differ. */
  id: string;
}

export const isGenerated = (graph: Plan["graph"]): graph is GeneratorSpec => "kind" in graph;

export const listModelParameters = (kind: Kind): string[] =>
  getDefinition(kind).parameters.map(({ name }) => name);

/** The axis that gives the model's control parameter as a multiple of its threshold, such as `lambdaRatio`. */
export const getRatioAxis = (kind: Kind): string => `${getDefinition(kind).controlParameter}Ratio`;

export function listGraphParameters(graph: Plan["graph"]): string[] {
  return isGenerated(graph)
    ? listGeneratorParameters(graph.kind).map((name) => (name === "seed" ? "graphSeed" : name))
    : [];
}

/** The model at a point. `values` also holds the command's options and the generator's parameters. */
export function defineModel(kind: Kind, graph: Graph, values: Record<string, unknown>, graphSeed = 0): Model {
  return createModel(kind, graph, {
    ...(values.disorder !== undefined && { graphSeed }),
    ...pick(values, [
      ...listModelParameters(kind),
      ...listChoiceNames(getDefinition(kind)),
      "weights",
      "fields",
      "pins",
    ]),
    ...pickSwitches(kind, values),
  });
}

/** The generator at a point, with an explicit seed. All points share one graph seed unless a seed is varied. */
export function getPointSpec(
  spec: GeneratorSpec,
  values: Record<string, Value>,
  seed: number,
): GeneratorSpec {
  const all: Record<string, unknown> = { seed: deriveGraphSeed(seed), ...spec.values, ...values };
  all.seed = all.graphSeed ?? all.seed;
  // A varied side replaces the sides in the text.
  if ("side" in values) {
    for (const name of ["rows", "columns"]) if (!(name in values)) all[name] = undefined;
    if (spec.sides) [all.dimension, spec] = [spec.sides.length, { ...spec, sides: undefined }];
  }
  const given = listGeneratorParameters(spec.kind).filter((name) => all[name] !== undefined);
  return { ...spec, values: Object.fromEntries(given.map((name) => [name, all[name] as number])) };
}

/** Stored scans are resumed by this id, so its computation must not change. */
export function computeScanId({
  command,
  kind,
  graph,
  data: { degrees, points },
  settings,
  sites,
  axes,
  seed,
  backend,
}: Omit<Plan, "id">): string {
  const { graph: input, weights } = isGenerated(graph)
    ? { graph, weights: sites.weights }
    : restoreInputOrder(graph, sites.weights, getDefinition(kind).weightType === "edge");
  const shape = isGenerated(input)
    ? [
        input.kind,
        getPointSpec(input, getPointValues(axes, 0), seed).values,
        points ?? input.sides ?? (degrees && Int32Array.from(degrees)),
      ]
    : [input.offsets, input.neighbours, sites.pins || weights ? input.names : null];
  if ("potentials" in graph) shape.push(graph.potentials as never);
  const content = [command, kind, shape, Object.entries(settings).sort(), weights, sites.pins, axes, backend];
  const energyTerms = getDefinition(kind).hasCouplings
    ? [sites.fields, (graph as CoupledGraph).couplings, sites.fields && (graph as Graph).names]
    : [];
  return `scan-${hashData([...content, ...energyTerms], seed)}`;
}

export async function planScan(options: ParsedScanOptions, job: Job): Promise<Plan> {
  const { seed, backend } = job;
  const { command, model: kind } = options;
  const graph = typeof options.graph === "string" ? parseSpec(options.graph) : options.graph;
  const data = { degrees: options.degrees, points: options.points };
  checkGeneratorData(isGenerated(graph) ? graph.kind : "a graph", data);
  const { numberOptions, stringOptions } = TASKS[command];
  const axes = Object.entries(options.vary) as Axis[];
  const optionNames = [...listModelParameters(kind), ...numberOptions, ...stringOptions];
  const points = checkAxes(
    axes,
    [
      ...optionNames,
      getRatioAxis(kind),
      ...new Set([...listGraphParameters(graph), ...(options.disorder ? ["graphSeed"] : [])]),
      "seed",
      "repeat",
    ],
    stringOptions,
  );
  const { controlParameter } = getDefinition(kind);
  const isRelative = getRatioAxis(kind) in options.vary;
  if (isRelative && (controlParameter in options.vary || controlParameter in options))
    throw new InputError(`give either ${controlParameter} or ${getRatioAxis(kind)}, not both`);
  const settings = Object.fromEntries(
    Object.entries(options).filter(
      ([name, value]) =>
        [
          ...optionNames,
          ...listTaskOptions(command),
          ...listChoiceNames(getDefinition(kind)),
          ...Object.keys(pickSwitches(kind, options)),
        ].includes(name) &&
        !(name in options.vary) &&
        value !== false &&
        value !== "auto",
    ),
  );

  // Validate every model parameter before any point runs.
  const first = { ...getPointValues(axes, 0), ...(isRelative && { [controlParameter]: 1 }) };
  const emptyGraph = buildGraph(0, new Int32Array(0));
  defineModel(kind, emptyGraph, { ...settings, ...first });
  for (const [name, values] of axes.filter(([name]) => listModelParameters(kind).includes(name)))
    for (const value of values) defineModel(kind, emptyGraph, { ...settings, ...first, [name]: value });

  const { origin } = options;
  const getFirstGraph = (): Promise<Graph> | Graph =>
    isGenerated(graph)
      ? generateGraphAsync(formatSpec(getPointSpec(graph, first, seed)), {
          ...data,
          ...job.getCancelOptions(),
        })
      : graph;
  async function loadValues(name: "weights" | "fields"): Promise<SiteValueList | null | undefined> {
    const values = options[name];
    if (typeof values !== "function") return values;
    return parseArgument(`the result of ${name}`, siteValuesSchema, await values(await getFirstGraph()));
  }
  const sites = {
    weights: await loadValues("weights"),
    fields: await loadValues("fields"),
    pins: options.pins,
  };
  if (typeof options.pairs === "function")
    settings.pairs = parseArgument(
      "the result of pairs",
      estimateEntries.pairs,
      await options.pairs(await getFirstGraph()),
    )!;
  const plan = { command, kind, graph, data, origin, settings, sites, axes, points, seed, backend };
  return { ...plan, id: computeScanId(plan) };
}

/** The points of a shard. They are assigned round-robin, which balances the expensive ones between shards. */
export function listShardPoints({ points }: Plan, { shard, seed }: ParsedScanOptions): number[] {
  if (shard && seed === undefined) throw new InputError("shards need a seed: pass the same --seed to each");
  const shardCount = shard?.[1] ?? 1;
  const first = checkInteger("the shard", shard?.[0] ?? 1, 1, shardCount) - 1;
  return Array.from(
    { length: Math.max(0, Math.ceil((points - first) / shardCount)) },
    (_, i) => first + i * shardCount,
  );
}
