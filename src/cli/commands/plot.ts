import type { Command } from "commander";
import {
  formatEstimate,
  InputError,
  readScan,
  version,
  type FlatRow,
  type TableOptions,
} from "../../index.ts";
import { getInputName, readFileBytes } from "../../internal.ts";
import { chartOf, drawChart, writeFileSafely, type PlotOptions } from "../../node.ts";
import { appendValue, parseNumber } from "../flags.ts";
import { resolveOutputFormat } from "../output.ts";
import { printNote } from "../print.ts";

type Flags = PlotOptions & Pick<TableOptions, "decimal"> & { out: string; json?: boolean };

async function runPlot(paths: string[], { out, decimal, json, ...options }: Flags): Promise<void> {
  resolveOutputFormat({ out }, ["svg"]);
  if (json && out === "-") throw new InputError("--json and --out - would both write to standard output");
  const files: FlatRow[][] = [];
  for (const path of paths) {
    files.push(await readScan(await readFileBytes(path), { fileName: getInputName(path), decimal }));
  }
  const chart = chartOf(files.flat(), { ...options, onNote: printNote });
  await writeFileSafely(out, await drawChart(chart));
  if (json)
    return void process.stdout.write(`${JSON.stringify({ schema: 1, version, file: out, ...chart })}\n`);
  for (const crossing of chart.crossings ?? []) {
    const line = `${crossing.series.join(" and ")} cross at ${options.x} = ${formatEstimate(crossing)}`;
    if (out === "-") printNote(line);
    else process.stdout.write(`${line}\n`);
  }
}

export default function (command: Command): void {
  command
    .description("draw the results of scans as SVG, with error bars and the threshold")
    .argument("<files...>", "JSON Lines or CSV from scan, a trace, or - for standard input")
    .requiredOption("--x <name>", "a parameter, such as lambda, beta, n or d")
    .requiredOption("--y <name>", "a result, such as density, binder, histogram or correlation")
    .requiredOption("--out <file>", "the SVG file, or - for standard output")
    .option(
      "--by <name>",
      "a series for each value of this; repeatable (default: what else was varied)",
      appendValue,
    )
    .option("--average", "draw the mean over graph seeds and repeats, with the error between graphs")
    .option("--crossing", "estimate where the curves of successive sizes cross")
    .option("--x-centre <x0>", "data collapse: draw (x - x0) L^a on the x axis", parseNumber)
    .option("--x-power <a>", "data collapse: the power a, such as 1/nu", parseNumber)
    .option("--y-power <b>", "data collapse: draw y L^b on the y axis", parseNumber)
    .option("--size <name>", "the column of the size L (default: side, rows or n)")
    .option("--json", "print the chart's points and crossings")
    .option("--log-x", "a logarithmic x axis")
    .option("--log-y", "a logarithmic y axis")
    .option("--title <text>", "default: the settings that all rows share")
    .option("--decimal <mark>", "point or comma, for a CSV file in which it is ambiguous")
    .action(runPlot);
}
