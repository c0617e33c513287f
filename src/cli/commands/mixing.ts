import type { Command } from "commander";
import { mixing, type Estimate, type MixingOptions, type MixingResult } from "../../index.ts";
import {
  appendValue,
  parseNumber,
  addModelFlags,
  addRunFlags,
  type ModelFlags,
  type ModelName,
  type RunFlags,
} from "../flags.ts";
import { addGraphFlags, type GraphFlags } from "../input.ts";
import { formatEstimate, type Line } from "../print.ts";
import { createModelTask, describeProvenance } from "../report.ts";
import { runCommand } from "../run.ts";

type Flags = RunFlags &
  GraphFlags &
  ModelFlags &
  Pick<MixingOptions, "confidence" | "blocks" | "maxSweeps" | "lowerOnly" | "topSites"> & {
    sites?: string[];
  };

const formatSweeps = (time: Estimate | null): string => (time ? `${formatEstimate(time)} sweeps` : "unknown");

function describeMixing(result: MixingResult): Line[] {
  const { steps, stepsPerSweep, autocorrelationTime, merged, confidence } = result;
  const formatSteps = (count: number): string =>
    `${count} steps (${Number((count / stepsPerSweep).toPrecision(3))} sweeps)`;
  return [
    [
      "mixing time at least",
      formatSteps(steps.lower) + (merged ? "" : ", where the run ended: see --max-sweeps"),
    ],
    ["mixing time at most", steps.upper === null ? "unknown" : formatSteps(steps.upper)],
    ["confidence", `${Number((100 * confidence).toPrecision(8))}% for both together`],
    [
      "autocorrelation time",
      autocorrelationTime ? `${formatEstimate(autocorrelationTime)} steps` : "unknown",
    ],
    ...(result.local ?? []).flatMap(({ site, neighbourCount, unresolved, ...times }): Line[] => [
      [`site ${String(site)}`, `${neighbourCount} neighbours${unresolved ? `; ${unresolved}` : ""}`],
      ["  site time", formatSweeps(times.siteTime)],
      ["  neighbourhood time", formatSweeps(times.neighbourhoodTime)],
      ["  relaxation time", formatSweeps(times.relaxationTime)],
    ]),
    ...describeProvenance(result),
  ];
}

export default function (command: Command): void {
  addRunFlags(addGraphFlags(addModelFlags(command)))
    .description(
      "bounds on the mixing time of Glauber dynamics or of the chain of --method, and local relaxation times",
    )
    .option("--confidence <c>", "how often both bounds hold (default: 0.95)", parseNumber)
    .option(
      "--blocks <n>",
      "runs with independent site orders (default: 4 to 256, by the size of the graph)",
      parseNumber,
    )
    .option("--max-sweeps <t>", "the longest run, in sweeps (default: by the size of the graph)", parseNumber)
    .option("--lower-only", "skip the upper bound and the autocorrelation time, which take most of the work")
    .option(
      "--sites <site>",
      "measure the local relaxation times of this vertex, or edge u,v; repeatable",
      appendValue,
    )
    .option("--top-sites <k>", "the same for the k sites with the most neighbours", parseNumber)
    .action((name: ModelName, source: string, flags: Flags) => {
      const task = createModelTask(name, flags, async (model, options) => {
        const { method, confidence, blocks, maxSweeps, lowerOnly, sites, topSites } = flags;
        const result = await mixing(model, {
          ...options,
          method,
          confidence,
          blocks,
          maxSweeps,
          lowerOnly,
          sites,
          topSites,
        });
        return { fields: { maxSweeps, lowerOnly, ...result }, lines: describeMixing(result) };
      });
      return runCommand([source], flags, task);
    });
}
