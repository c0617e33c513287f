// The commands that a scan can run. The columns are fixed in advance, so that the CSV files of all shards have the same header.
import * as v from "valibot";
import type { RunOptions } from "../../engine/job.ts";
import type { Graph } from "../../graph/graph.ts";
import type { Model } from "../../models/model.ts";
import { getDefinition } from "../../models/registry.ts";
import { count, type CountOptions } from "../../tasks/count/index.ts";
import { estimate } from "../../tasks/estimate.ts";
import type { EstimateOptions } from "../../tasks/options.ts";
import { countEntries, estimateEntries } from "../../tasks/options.ts";
import { analyze } from "../analyze/index.ts";
import { mixing } from "../mixing/index.ts";
import { mixingEntries, occupancyEntries, type AnalyzeOptions, type MixingOptions } from "../options.ts";
import { listAnalysisColumns } from "./analysis-columns.ts";

type OwnOptions<Options> = Omit<
  Options,
  keyof RunOptions | "marginals" | "observables" | "derived" | "pairs" | "data" | "set" | "method"
>;

export type PairLoader = (graph: Graph) => Promise<EstimateOptions["pairs"]>;

export type TaskOptions = OwnOptions<EstimateOptions & CountOptions & MixingOptions & AnalyzeOptions> & {
  /** As for `estimate`, or a function that returns them for the graph of the first point. */
  pairs?: EstimateOptions["pairs"] | PairLoader;
  method?: (EstimateOptions | CountOptions | MixingOptions)["method"];
};

interface Task {
  run(model: Model, options: RunOptions): Promise<object>;
  /** The schemas of its options. */
  entries: object;
  /** The names of its number, string and boolean options. The first two kinds can be varied. */
  numberOptions: string[];
  stringOptions: string[];
  booleanOptions: string[];
  listOptions?: string[];
  /** `settings` are the options that were given. */
  columns(kind: Model["kind"], settings: object): string[];
}

const listFieldColumns = (names: string[], ...fields: string[]): string[] =>
  names.flatMap((name) => fields.map((field) => `${name}.${field}`));

/** The columns that each option of `estimate` adds. */
export const OBSERVABLE_COLUMNS = {
  histogram: ["histogram", "histogramBinWidth"],
  pairs: ["pairs"],
  correlation: ["correlation", ...listFieldColumns(["correlationLength"], "value", "error")],
  overlap: listFieldColumns(["overlap", "overlapBinder"], "value", "error"),
  trace: ["traceFile", "traceColumns"],
};

export const SCAN_COMMANDS = ["estimate", "count", "mixing", "analyze"] as const;
export type ScanCommand = (typeof SCAN_COMMANDS)[number];

export const TASKS: Record<ScanCommand, Task> = {
  estimate: {
    run: estimate,
    entries: {
      ...estimateEntries,
      pairs: v.optional(v.lazy((pairs) => (typeof pairs === "function" ? v.any() : estimateEntries.pairs))),
    },
    numberOptions: ["error", "sweeps", "budget"],
    stringOptions: ["method", "scan", "errorField"],
    booleanOptions: ["histogram", "correlation", "overlap", "trace"],
    listOptions: ["pairs"],
    columns: (kind, settings) => [
      ...listFieldColumns(
        ["mean", "variance", "density", ...(getDefinition(kind).extraEstimates ?? [])],
        "value",
        "error",
        "lower",
        "upper",
      ),
      ...Object.entries(OBSERVABLE_COLUMNS).flatMap(([option, columns]) =>
        Reflect.get(settings, option) ? columns : [],
      ),
      ...listFieldColumns(["details"], "rHat", "effectiveSampleSize"),
    ],
  },
  count: {
    run: count,
    entries: countEntries,
    numberOptions: ["epsilon", "confidence", "digits", "budget"],
    stringOptions: ["method"],
    booleanOptions: ["polynomial"],
    columns: () => [...listFieldColumns(["logZ"], "value", "lower", "upper"), "count", "polynomial"],
  },
  mixing: {
    run: mixing,
    entries: mixingEntries,
    numberOptions: ["confidence", "blocks", "maxSweeps", "topSites"],
    stringOptions: ["method"],
    booleanOptions: ["lowerOnly"],
    listOptions: ["sites"],
    columns: () => [
      ...listFieldColumns(["steps", "sweeps", "blocks"], "lower", "upper"),
      ...listFieldColumns(["meetingTime", "autocorrelationTime"], "value", "error"),
      "stepsPerSweep",
      "merged",
      "local",
    ],
  },
  analyze: {
    run: analyze,
    entries: occupancyEntries,
    numberOptions: ["branching", "depth", "blockSize", "xi", "samples"],
    stringOptions: ["root"],
    booleanOptions: [],
    columns: (kind) => listAnalysisColumns(getDefinition(kind).exclusion !== undefined),
  },
};

export function listTaskOptions(command: ScanCommand): string[] {
  const { numberOptions, stringOptions, booleanOptions, listOptions = [] } = TASKS[command];
  return [...numberOptions, ...stringOptions, ...booleanOptions, ...listOptions];
}
