import type { Command } from "commander";
import { fit, InputError, siteName, type OccupancyModel } from "../../index.ts";
import { DEFAULT_TOLERANCE, getDefinition } from "../../internal.ts";
import {
  parseNumber,
  addModelFlags,
  addRunFlags,
  type ModelFlags,
  type ModelName,
  type RunFlags,
} from "../flags.ts";
import { loadSiteValues, addGraphFlags, type GraphFlags } from "../input.ts";
import { prepareWeightOutput, addOutputFlags, type OutputFlags } from "../output.ts";
import { listSiteLines } from "../print.ts";
import { createModelTask, describeProvenance } from "../report.ts";
import { runCommand } from "../run.ts";

type Flags = RunFlags &
  ModelFlags &
  GraphFlags &
  OutputFlags & { targets: string; tolerance?: number; relativeTolerance?: number };

export default function (command: Command): void {
  addGraphFlags(addModelFlags(command.description("find fugacities that give target marginals")))
    .requiredOption("--targets <file>", "the target marginals, in rows `vertex value` or `u v value`")
    .option(
      "--tolerance <x>",
      `the maximum distance of a marginal from its target (default: ${DEFAULT_TOLERANCE})`,
      parseNumber,
    )
    .option(
      "--relative-tolerance <x>",
      "the same as a fraction of the target; it replaces the default --tolerance",
      parseNumber,
    );
  addRunFlags(addOutputFlags(command, "the fugacities, as --weights reads them,"));
  command.action((name: ModelName, source: string, flags: Flags) => {
    if (!getDefinition(name).exclusion)
      throw new InputError(`fit is for hardcore and matching: the ${name} model has no fugacities`);
    const write = prepareWeightOutput(flags);
    const task = createModelTask(name, flags, async (model, options) => {
      const {
        method,
        relativeTolerance,
        tolerance = relativeTolerance ? undefined : DEFAULT_TOLERANCE,
      } = flags;
      const targets = await loadSiteValues(flags.targets, name, model.graph, flags);
      const { weights, ...result } = await fit(model as OccupancyModel, {
        ...options,
        method,
        tolerance,
        relativeTolerance,
        targets,
      });
      await write?.(model, weights);
      const listed = flags.json
        ? Array.from(weights, (value, site) => ({ site: siteName(model, site), value }))
        : undefined;
      return {
        fields: { ...result, targetsFile: flags.targets, tolerance, relativeTolerance, weights: listed },
        lines: [
          [
            "deviation",
            `at most ${result.deviation.toPrecision(2)}, and ${Number((100 * result.relativeDeviation).toPrecision(2))}% of a target`,
          ],
          ...describeProvenance(result),
          ...listSiteLines(write ? 0 : weights.length, (site) => [
            siteName(model, site),
            Number(weights[site].toPrecision(6)),
          ]),
        ],
      };
    });
    return runCommand([source], flags, task);
  });
}
