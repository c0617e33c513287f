// One point of a scan, and the row that it gives.
import { InputError, NoAnswerError, type ErrorCode } from "../../core/errors.ts";
import { pick } from "../../core/objects.ts";
import { deriveSeed } from "../../core/random.ts";
import { version } from "../../core/version.ts";
import type { RunOptions } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import { graphInfo } from "../../graph/components.ts";
import {
  deriveGraphSeed,
  formatSpec,
  GENERATOR_KINDS,
  type generateGraph,
} from "../../graph/generators/spec.ts";
import { countDefaultWeights } from "../../models/model.ts";
import {
  getDefinition,
  listChoiceNames,
  listDefinitions,
  listSwitchNames,
  pickSwitches,
} from "../../models/registry.ts";
import { generateGraphAsync } from "../../tasks/load-graph.ts";
import { getPointValues } from "./axes.ts";
import {
  defineModel,
  listGraphParameters,
  isGenerated,
  listModelParameters,
  getPointSpec,
  getRatioAxis,
  type Plan,
} from "./plan.ts";
import { listTaskOptions, OBSERVABLE_COLUMNS, SCAN_COMMANDS, TASKS } from "./tasks.ts";
import { computeThreshold } from "./threshold.ts";

/** The parameters at one point, the command's result there, and the settings that repeat the run. */
export interface ScanRow extends Record<string, unknown> {
  schema: 1;
  /** The index in the whole grid, from 0. */
  point: number;
  /** The error message, if the point has no result. */
  error?: string;
  errorCode?: ErrorCode;
  /** With `error`: the exit code that the command would have had, 2 for bad input or 3 for no trustworthy answer. */
  exitCode?: 2 | 3;
  /** The scan that the row is from. `vary` lists the varied names, separated by spaces. */
  grid: { id: string; seed: number; points: number; vary: string };
}

/** Options that share their name with a field of the result, such as the `method` that ran, get another column. */
const OPTION_COLUMNS: Record<string, string> = {
  error: "wantedError",
  blocks: "wantedBlocks",
  method: "wantedMethod",
  polynomial: "wantedPolynomial",
  branching: "wantedBranching",
};
export const getOptionColumn = (option: string): string =>
  Object.hasOwn(OPTION_COLUMNS, option) ? OPTION_COLUMNS[option] : option;

export function listColumns({
  command,
  kind,
  graph,
  axes,
  settings,
}: Pick<Plan, "command" | "kind" | "graph" | "axes" | "settings">): string[] {
  const names = [
    ["schema", "point", ...axes.map(([name]) => getOptionColumn(name))],
    TASKS[command].columns(kind, settings),
    ["method", "guarantee", "totalVariation", "error", "errorCode", "exitCode", "command", "model"],
    [
      ...listModelParameters(kind),
      ...Object.keys(pickSwitches(kind, settings)),
      ...listChoiceNames(getDefinition(kind)),
      ...(getDefinition(kind).hasCouplings ? ["fieldsFile"] : []),
      ...listGraphParameters(graph),
      ...listTaskOptions(command).filter((name) => !Object.hasOwn(OBSERVABLE_COLUMNS, name)),
    ].map(getOptionColumn),
    ["lambda", "d", "beta", "of"].map((name) => `threshold.${name}`),
    ["vertices", "edges", "components", "maxDegree", "loopsDropped", "duplicatesMerged"].map(
      (name) => `graph.${name}`,
    ),
    [
      "uniform",
      "source",
      "index",
      "weightsFile",
      "weightsFrom",
      "defaultWeightSites",
      "pins",
      "seed",
      "backend",
      "version",
      "grid.id",
      "grid.seed",
      "grid.points",
      "grid.vary",
    ],
  ];
  return [...new Set(names.flat())];
}

/** The columns that any scan may have. */
export function listAllColumns(): string[] {
  const kinds = listDefinitions().map(({ name }) => name as Plan["kind"]);
  const graphs = GENERATOR_KINDS.map((kind) => ({ kind, values: {} }));
  const settings = {
    ...OBSERVABLE_COLUMNS,
    ...Object.fromEntries(listSwitchNames().map((name) => [name, true])),
  };
  return SCAN_COMMANDS.flatMap((command) =>
    kinds.flatMap((kind) =>
      graphs.flatMap((graph) =>
        listColumns({
          command,
          kind,
          graph,
          axes: [
            ["repeat", []],
            [getRatioAxis(kind), []],
          ],
          settings,
        }),
      ),
    ),
  );
}

export function describeGrid({ id, seed, points, axes }: Plan): ScanRow["grid"] {
  return { id, seed, points, vary: axes.map(([name]) => getOptionColumn(name)).join(" ") };
}

/** Returns a function that computes a point's row. It caches the last generated graph, which consecutive points often share. */
function createPointRunner(
  plan: Plan,
  run: Pick<RunOptions, "workers" | "signal">,
): (point: number) => Promise<ScanRow> {
  const { command, kind, settings, sites, axes, backend, data } = plan;
  const grid = describeGrid(plan);
  const [parameter, ratioAxis] = [getDefinition(kind).controlParameter, getRatioAxis(kind)];
  const pins =
    sites.pins &&
    Array.from<unknown, string>(sites.pins, (pin) => (Array.isArray(pin) ? pin.join("=") : String(pin)));
  const defaults = Object.fromEntries(
    getDefinition(kind).parameters.map((spec) => [spec.name, spec.default]),
  );
  let cachedGraph: { source?: string; graph: ReturnType<typeof generateGraph> } | undefined;

  return async (point) => {
    const values = getPointValues(axes, point);
    // A separate seed makes each point's error independent. It has 32 bits, so that a spreadsheet does not round it.
    const seed = Number(
      values.seed ?? deriveSeed(plan.seed, JSON.stringify(Object.entries(values).sort())) % 2 ** 32,
    );
    const spec = isGenerated(plan.graph) ? getPointSpec(plan.graph, values, plan.seed) : undefined;
    const source = spec ? formatSpec(spec) : plan.origin?.source;
    const { seed: generatorSeed, ...shape } = spec?.values ?? {};
    const disorderSeed = Number(
      values.graphSeed ?? settings.graphSeed ?? generatorSeed ?? values.seed ?? deriveGraphSeed(plan.seed),
    );
    const graphSeed = settings.disorder ? disorderSeed : generatorSeed;
    const pointOptions: Record<string, unknown> = {
      ...values,
      ...defaults,
      ...settings,
      ...values,
      ...shape,
      graphSeed,
      ...(ratioAxis in values && { [parameter]: undefined }),
    };
    const results: Record<string, unknown> = {};
    try {
      if (!cachedGraph || cachedGraph.source !== source) {
        // Release the previous graph first, so that there are never two in memory.
        cachedGraph = undefined;
        cachedGraph = {
          source,
          graph: isGenerated(plan.graph)
            ? await generateGraphAsync(source!, { ...data, signal: run.signal })
            : plan.graph,
        };
      }
      const { graph } = cachedGraph;
      if (ratioAxis in values) {
        const trialModel = defineModel(kind, graph, { ...settings, ...values, ...sites, [parameter]: 1 });
        const critical = Reflect.get(computeThreshold(trialModel, spec) ?? {}, parameter) as number;
        if (!Number.isFinite(critical))
          throw new InputError(
            `${ratioAxis} requires a finite threshold, and none is known for ${kind} on this graph`,
          );
        pointOptions[parameter] = values[parameter] = Number(values[ratioAxis]) * critical;
      }
      const model = defineModel(kind, graph, { ...settings, ...values, ...sites }, graphSeed);
      Object.assign(results, {
        graph: graphInfo(graph),
        uniform: graph.uniform,
        defaultWeightSites: countDefaultWeights(model),
        threshold: computeThreshold(model, spec),
      });
      const options = pick({ ...settings, ...values }, listTaskOptions(command));
      const result = await TASKS[command].run(model, { ...options, ...run, seed, backend });
      // `analyze` has a section of the same name.
      if ("threshold" in result) Object.assign(result.threshold as object, results.threshold);
      Object.assign(results, result);
    } catch (error) {
      if (!(error instanceof InputError || error instanceof NoAnswerError)) throw error;
      Object.assign(results, {
        error: error.message,
        errorCode: error.code,
        exitCode: error instanceof InputError ? 2 : 3,
      });
    }
    const parameters = Object.fromEntries(
      // An observable's own field shows that it was requested.
      Object.entries(pointOptions)
        .filter(([name]) => !Object.hasOwn(OBSERVABLE_COLUMNS, name))
        .map(([name, value]) => [getOptionColumn(name), value]),
    );
    return {
      schema: 1,
      point,
      ...parameters,
      command,
      model: kind,
      ...results,
      ...plan.origin,
      pins,
      source,
      seed,
      backend,
      version,
      grid,
    };
  };
}

export const scanProgram: Program<Plan, ScanRow> = {
  name: "scan",
  open: (plan, _, { workers, signal }) => createPointRunner(plan, { workers, signal }),
};
