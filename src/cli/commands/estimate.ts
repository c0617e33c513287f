import type { Command } from "commander";
import {
  edgeName,
  estimate,
  vertexName,
  type Estimate,
  type Estimates,
  type Model,
  type Site,
} from "../../index.ts";
import { describeStateMarginals, getDefinition } from "../../internal.ts";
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
import { addGraphFlags, loadSitePairs, type GraphFlags } from "../input.ts";
import {
  addObservableFlags,
  listObservableLines,
  prepareTraceOutput,
  type ObservableFlags,
} from "../observables.ts";
import { prepareMarginalOutput, addBatchFlags, type OutputFlags } from "../output.ts";
import { formatEstimate, listSiteLines, type Line } from "../print.ts";
import { createModelTask, describeProvenance, type Task } from "../report.ts";
import { runCommand } from "../run.ts";

type Flags = RunFlags &
  ModelFlags &
  GraphFlags &
  OutputFlags &
  ObservableFlags &
  RunLengthFlags & { marginals?: boolean; error?: number; errorField?: string };

const QUANTITIES = {
  mean: "mean",
  variance: "variance",
  density: "density",
  monomerDensity: "monomer density",
  magnetisation: "magnetisation",
  susceptibility: "susceptibility",
  binder: "Binder ratio",
  heatCapacity: "heat capacity",
  correlationLength: "correlation length",
  overlap: "overlap <Q^2>",
  overlapBinder: "overlap Binder ratio",
} as const;

function getEstimate({ values, errors, lower, upper }: Estimates, index: number): Estimate {
  return { value: values[index], error: errors[index], lower: lower?.[index], upper: upper?.[index] };
}

const getMarginalSite = ({ marginalType, graph }: Model, index: number): Site =>
  (marginalType === "vertex" ? vertexName : edgeName)(graph, index);

function listMarginalFields(
  model: Model,
  marginals?: Estimates,
  colours?: Estimates,
): Partial<Record<"marginals" | "colourMarginals", (Estimate & { site: Site })[]>> {
  const layout = describeStateMarginals(model);
  if (layout) {
    const rows = Array.from(layout.indices, (i) => ({
      site: vertexName(model.graph, Math.floor(i / layout.width)),
      [layout.label]: i % layout.width,
      ...getEstimate((marginals ?? colours)!, i),
    }));
    return { [layout.field]: rows };
  }
  const q = getDefinition(model).getStateCount(model);
  return {
    marginals:
      marginals &&
      Array.from(marginals.values, (_, i) => ({
        site: getMarginalSite(model, i),
        ...getEstimate(marginals, i),
      })),
    colourMarginals:
      colours &&
      Array.from(colours.values, (_, i) => ({
        site: vertexName(model.graph, Math.floor(i / q)),
        colour: i % q,
        ...getEstimate(colours, i),
      })),
  };
}

/** The rows of a batch's table of marginals. */
function listMarginalRows(fields: ReturnType<typeof listMarginalFields>, guarantee: string): object[] {
  return [...(fields.marginals ?? []), ...(fields.colourMarginals ?? [])].map(({ site, ...estimate }) => ({
    ...(typeof site === "string" ? { vertex: site } : { source: site[0], target: site[1] }),
    ...estimate,
    guarantee,
  }));
}

export function createEstimateTask(name: ModelName, flags: Flags): Task {
  if (/marginals$/i.test(flags.errorField ?? "")) flags = { ...flags, marginals: true };
  const task = createModelTask(name, flags, async (model, options, isBatch) => {
    const write = isBatch ? undefined : prepareMarginalOutput(flags);
    const writeTrace = prepareTraceOutput(flags, isBatch);
    const { method, sweeps, scan, error, errorField, budget, histogram, correlation, overlap } = flags;
    const needsMarginals = Boolean(flags.marginals || write);
    const { marginals, colourMarginals, ...result } = await estimate(model, {
      ...options,
      method,
      sweeps,
      scan,
      error,
      errorField,
      budget,
      marginals: needsMarginals,
      histogram,
      pairs: flags.pairs === undefined ? undefined : await loadSitePairs(flags.pairs, name, model.graph),
      correlation,
      overlap,
      trace: Boolean(writeTrace),
    });
    await writeTrace?.(result);
    const unchecked = result.guarantee === "unchecked";
    const [first, second] = [marginals, colourMarginals].flatMap((own) => (own ? { ...own, unchecked } : []));
    await write?.(model, first, second);
    const suffix = unchecked ? " (unchecked)" : "";
    const lines = Object.entries(QUANTITIES).flatMap(([key, label]): Line[] => {
      const quantity = result[key as keyof typeof QUANTITIES];
      if (!quantity) return [];
      const isUncertified =
        result.guarantee === "certified" && quantity.error > 0 && quantity.lower === undefined;
      return [[label, formatEstimate(quantity) + (isUncertified ? " (not certified)" : suffix)]];
    });
    result.phases?.forEach(({ probability, mean }, index) =>
      lines.push([
        `phase ${index + 1}`,
        `probability ${formatEstimate(probability)}, mean ${formatEstimate(mean)}`,
      ]),
    );
    const { rHat, effectiveSampleSize } = result.details ?? {};
    if (typeof rHat === "number")
      lines.push(["R-hat", rHat.toFixed(3)], ["effective samples", Math.round(Number(effectiveSampleSize))]);
    lines.push(...describeProvenance(result), ...listObservableLines(result, flags, suffix));
    if (first && !write) {
      const layout = describeStateMarginals(model);
      const getLabel = (i: number): Site =>
        layout
          ? `${vertexName(model.graph, Math.floor(i / layout.width))}=${i % layout.width}`
          : getMarginalSite(model, i);
      lines.push(
        ...listSiteLines((layout?.indices ?? first.values).length, (row) => {
          const index = layout?.indices[row] ?? row;
          return [getLabel(index), formatEstimate(getEstimate(first, index)) + suffix];
        }),
      );
    }
    const writesRows = isBatch && flags.out !== undefined;
    const listed =
      flags.marginals && (flags.json || writesRows)
        ? listMarginalFields(model, marginals, colourMarginals)
        : undefined;
    const rows = listed && writesRows ? listMarginalRows(listed, result.guarantee) : undefined;
    return {
      fields: {
        ...result,
        trace: undefined,
        traceFile: flags.trace,
        traceShape: result.trace?.shape,
        sweeps,
        scan,
        budget,
        wantedError: error,
        errorField,
        ...listed,
      },
      lines,
      rows,
    };
  });
  return { ...task, command: "estimate" };
}

export default function (command: Command): void {
  addGraphFlags(addModelFlags(command.description("estimate expectations, with standard errors")));
  command
    .option("--marginals", "also give each site's probability")
    .option("--error <e>", "run until the standard error of --error-field is at most this", parseNumber)
    .option(
      "--error-field <field>",
      "any field with an error, such as susceptibility or marginals (default: mean)",
    );
  addObservableFlags(command);
  addRunFlags(
    addRunLengthFlags(
      addBatchFlags(command, "the marginals (.csv, .json or .graphml), or the table of a batch,"),
    ),
  );
  command.action((name: ModelName, source: string, rest: string[], flags: Flags) =>
    runCommand([source, ...rest], flags, createEstimateTask(name, flags)),
  );
}
