import type { Command } from "commander";
import { sample, type Forms } from "../../index.ts";
import { getDefinition, PolymerSizeCounter } from "../../internal.ts";
import {
  parseNumber,
  addModelFlags,
  addRunFlags,
  addRunLengthFlags,
  type ModelFlags,
  type ModelName,
  type RunFlags,
  type RunLengthFlags,
} from "../flags.ts";
import { addGraphFlags, type GraphFlags } from "../input.ts";
import { listEntryLines } from "../observables.ts";
import { prepareSampleOutput, addOutputFlags, type OutputFlags } from "../output.ts";
import type { Line } from "../print.ts";
import { createModelTask, describeProvenance } from "../report.ts";
import { runCommand } from "../run.ts";

type Flags = RunFlags & ModelFlags & GraphFlags & OutputFlags & RunLengthFlags & { samples: number };

export default function (command: Command): void {
  addGraphFlags(addModelFlags(command.description("draw independent configurations")));
  command.option("--samples <n>", "how many", parseNumber, 1);
  addRunFlags(addRunLengthFlags(addOutputFlags(command, "the samples (.jsonl, .csv or .npy)")));
  command.action((name: ModelName, source: string, flags: Flags) => {
    const write = prepareSampleOutput(flags);
    const task = createModelTask(name, flags, async (model, options) => {
      const { samples, method, sweeps, scan, budget } = flags;
      const settings = { ...options, samples, method, sweeps, scan, budget };
      let total = 0;
      let min = Infinity;
      const sizeCounter = new PolymerSizeCounter();
      function recordSample({ statistic, polymerSizes }: Forms["statistic"]): void {
        if (polymerSizes) sizeCounter.addSample(polymerSizes);
        total += statistic;
        min = Math.min(min, statistic);
      }
      async function* sumStatistics<Draw extends { statistic: number }>(
        draws: AsyncIterable<Draw>,
      ): AsyncGenerator<Draw> {
        for await (const draw of draws) {
          recordSample(draw);
          yield draw;
        }
      }
      const dense = write && sample(model, settings);
      const run = dense ?? sample(model, { ...settings, form: "statistic" });
      const provenance = await run.provenance();
      if (dense) await write(model, sumStatistics(dense), samples);
      else for await (const draw of run) recordSample(draw);
      const mean = total / samples;
      const lowestEnergy = getDefinition(name).statisticName === "energy" ? min : undefined;
      const polymerSizes = sizeCounter.getDistribution();
      return {
        fields: { ...provenance, sweeps, scan, budget, samples, mean, lowestEnergy, polymerSizes },
        lines: [
          ["samples", samples],
          ["mean", Number(mean.toPrecision(8))],
          ...(lowestEnergy === undefined ? [] : [["lowest energy", Number(min.toPrecision(12))] as Line]),
          ...describeProvenance(provenance),
          ...listEntryLines(
            ["polymers", "mean number in a sample, by size"],
            polymerSizes,
            ({ size }) => size,
          ),
        ],
      };
    });
    return runCommand([source], flags, task);
  });
}
