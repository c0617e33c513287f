import type { Command } from "commander";
import { count, type CountOptions, type CountResult, type ZeroCountResult } from "../../index.ts";
import {
  parseNumber,
  addBudgetFlag,
  addModelFlags,
  addRunFlags,
  type ModelFlags,
  type ModelName,
  type RunFlags,
} from "../flags.ts";
import { addGraphFlags, type GraphFlags } from "../input.ts";
import { addBatchFlags } from "../output.ts";
import { formatEstimate, type Line } from "../print.ts";
import { createModelTask, describeProvenance, type Task } from "../report.ts";
import { runCommand } from "../run.ts";

type Flags = RunFlags &
  GraphFlags &
  ModelFlags &
  Pick<CountOptions, "epsilon" | "confidence" | "digits" | "polynomial" | "budget">;

function describeCount(result: CountResult | ZeroCountResult): Line[] {
  if (!result.logZ)
    return [["Z", result.count], ["reason", String(result.details?.reason)], ...describeProvenance(result)];
  const { value, lower, upper } = result.logZ;
  const error = Math.max(upper - value, value - lower);
  const coverage = result.confidence
    ? ` (${Number((100 * result.confidence).toPrecision(8))}% confidence)`
    : "";
  const lines: Line[] = [["log Z", formatEstimate({ value, error }) + coverage]];
  if (result.count) lines.push(["Z", result.count]);
  if (result.polynomial) lines.push(["by size", result.polynomial.join(" ")]);
  return [...lines, ...describeProvenance(result)];
}

export function createCountTask(name: ModelName, flags: Flags): Task {
  const { method, epsilon, confidence, digits, polynomial, budget } = flags;
  const task = createModelTask(name, flags, async (model, options) => {
    const result = await count(model, {
      ...options,
      method,
      epsilon,
      confidence,
      digits,
      polynomial,
      budget,
    });
    return { fields: { ...result, epsilon, budget }, lines: flags.json ? [] : describeCount(result) };
  });
  return { ...task, command: "count" };
}

export default function (command: Command): void {
  addRunFlags(addBatchFlags(addBudgetFlag(addGraphFlags(addModelFlags(command)))))
    .description("the partition function: exact where it can be, else an interval for log Z")
    .option(
      "--epsilon <e>",
      "the target half-width of the interval (default: what a short run reaches)",
      parseNumber,
    )
    .option("--confidence <c>", "how often a statistical interval holds log Z (default: 0.95)", parseNumber)
    .option(
      "--digits <n>",
      "give an integer Z of up to this many digits; 0 for log Z alone (default: 1000)",
      parseNumber,
    )
    .option("--polynomial", "hardcore, matching: the number of configurations of each size")
    .action((name: ModelName, source: string, rest: string[], flags: Flags) =>
      runCommand([source, ...rest], flags, createCountTask(name, flags)),
    );
}
