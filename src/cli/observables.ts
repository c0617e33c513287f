// The flags of `estimate` that request observables, and the lines that report them.
import type { Command } from "commander";
import { encodeTrace, InputError, type Estimate, type EstimateResult } from "../index.ts";
import { checkWritable, getTraceFormat } from "../internal.ts";
import { writeFileSafely } from "../node.ts";
import { formatEstimate, MAX_LISTED_SITES, type Line } from "./print.ts";

export interface ObservableFlags {
  histogram?: boolean;
  pairs?: string;
  correlation?: boolean;
  overlap?: boolean;
  trace?: string;
}

export function addObservableFlags(command: Command): Command {
  return command
    .option("--histogram", "also give the distribution of the statistic")
    .option("--pairs <file>", "also give the correlation of the two sites in each row of this file")
    .option("--correlation", "also give the correlation against distance, and on a torus its length")
    .option("--overlap", "ising: also give the overlap of two replicas")
    .option(
      "--trace <file>",
      "write the draws to this file (.npy or .csv); a scan writes one for each point",
    );
}

/** Checks the path of `--trace` before any work is done, and returns the function that writes it. */
export function prepareTraceOutput(
  { trace: path }: ObservableFlags,
  isBatch: boolean,
): ((result: EstimateResult) => Promise<void>) | undefined {
  if (path === undefined) return undefined;
  if (isBatch)
    throw new InputError("--trace writes the draws of one graph: pass one, or choose it with --index");
  const format = getTraceFormat(path);
  checkWritable(path);
  return (result) => writeFileSafely(path, encodeTrace(format, result));
}

/** A heading, and a line for each of the first few entries. */
export function listEntryLines<Entry extends Estimate>(
  heading: Line,
  entries: Entry[] | undefined,
  getLabel: (entry: Entry) => string | number,
  suffix = "",
): Line[] {
  if (!entries) return [];
  const lines = entries
    .slice(0, MAX_LISTED_SITES)
    .map((entry): Line => [`  ${getLabel(entry)}`, formatEstimate(entry) + suffix]);
  const omittedCount = entries.length - lines.length;
  return [
    heading,
    ...lines,
    ...(omittedCount > 0 ? [["", `and ${omittedCount} more: --json gives them all`] satisfies Line] : []),
  ];
}

export function listObservableLines(result: EstimateResult, flags: ObservableFlags, suffix: string): Line[] {
  const { histogram, histogramBinWidth, pairs, correlation, trace, traceColumns } = result;
  const bins = histogramBinWidth === undefined ? "value" : `bin of width ${histogramBinWidth}`;
  const traceLines: Line[] = trace
    ? [
        [
          "trace",
          `${flags.trace}: ${trace.shape[0]} chains, ${trace.shape[1]} draws each, of ${traceColumns!.join(", ")}`,
        ],
      ]
    : [];
  return [
    ...traceLines,
    ...listEntryLines(["pairs", "by sites"], pairs, ({ sites }) => sites.join(" "), suffix),
    ...listEntryLines(["correlation", "by distance"], correlation, ({ distance }) => distance, suffix),
    ...listEntryLines(["histogram", `by ${bins}`], histogram, ({ statistic }) => statistic, suffix),
  ];
}
