// The buttons: each makes the same call as the command that the page shows beside it.
import {
  count,
  edgeEnds,
  encodeMarginals,
  encodeSamples,
  estimate,
  formatEstimate,
  graphInfo,
  InputError,
  sample,
  siteCount,
  type Chunks,
  type Estimate,
  type Model,
  type Progress,
  type Provenance,
  type RunOptions,
} from "spinlane";
import { formatCommand, type Task } from "../command.ts";
import type { Source } from "../files.ts";
import type { MarginalTable } from "../marginal-rows.ts";
import type { Choice } from "../problems.ts";
import { getModelInfo, parseOptionalNumber, type Settings } from "../settings.ts";
import { describeCount, formatPartitionFunction } from "./count-report.ts";
import type { Overlay } from "./live-model.ts";
import { buildModel, loadGraph } from "./load.ts";

export interface TaskResult {
  provenance: Pick<Provenance, "method" | "guarantee" | "totalVariation">;
  /** What was computed. */
  description: string;
  lines: [label: string, text: string][];
  download: Blob;
  overlay?: Overlay;
  marginals?: MarginalTable;
  /** The text of Z. */
  partitionFunction?: string;
  plainCount?: Choice;
}

type Runner = (
  model: Model,
  settings: Settings,
  options: RunOptions & { budget?: number },
) => Promise<TaskResult>;

/** A download is held in memory, unlike the command's output. */
const MAX_SAMPLED_SITES = 2e8;
const PROGRESS_MS = 80;

async function toBlob(chunks: Chunks): Promise<Blob> {
  const parts = [];
  // Each is copied at once, since an encoder may reuse its buffer.
  for await (const chunk of chunks) parts.push(new Blob([chunk as BlobPart]));
  return new Blob(parts);
}

const describeStatistic = (settings: Settings): string =>
  `The statistic: ${getModelInfo(settings).statisticName}.`;

const runSample: Runner = async (model, settings, options) => {
  const samples = parseOptionalNumber(settings.samples) ?? 1;
  if (samples * siteCount(model) > MAX_SAMPLED_SITES) {
    const maxSamples = Math.floor(MAX_SAMPLED_SITES / siteCount(model));
    throw new InputError(
      `samples must be at most ${maxSamples} for this graph on the page; the command streams any number`,
    );
  }
  const run = sample(model, { ...options, samples });
  let total = 0;
  let overlay: Overlay | undefined;
  async function* trackDraws(): AsyncGenerator<{ spins: Uint8Array }> {
    for await (const draw of run) {
      total += draw.statistic;
      overlay ??= { caption: "The first sample", spins: draw.spins };
      yield draw;
    }
  }
  const download = await toBlob(encodeSamples("jsonl", model, trackDraws(), samples));
  const lines: TaskResult["lines"] = [
    ["mean", String(Number((total / samples).toPrecision(8)))],
    ["samples", String(samples)],
  ];
  return {
    provenance: await run.provenance(),
    description: describeStatistic(settings),
    lines,
    download,
    overlay,
  };
};

const isEstimate = (field: unknown): field is Estimate =>
  typeof Object(field).value === "number" && typeof Object(field).error === "number";

const runEstimate: Runner = async (model, settings, options) => {
  const result = await estimate(model, {
    ...options,
    marginals: true,
    error: parseOptionalNumber(settings.error),
  });
  const marginals = (result.marginals ?? result.colourMarginals)!;
  const { values, errors } = marginals;
  const { graph, marginalType } = model;
  const { marginalEvent, hasOnlyStateMarginals } = getModelInfo(settings);
  const event = `Probability that ${marginalEvent ?? "a vertex is in a state"}`;
  const stateCount = hasOnlyStateMarginals ? values.length / graph.vertexCount : 1;
  const getMaxMarginal = (_: number, v: number): number =>
    Math.max(...values.subarray(v * stateCount, (v + 1) * stateCount));
  return {
    provenance: result,
    description: describeStatistic(settings),
    lines: Object.entries(result).flatMap(([name, field]) =>
      isEstimate(field) ? [[name.replace(/[A-Z]/g, " $&").toLowerCase(), formatEstimate(field)]] : [],
    ),
    download: await toBlob(encodeMarginals("csv", model, marginals)),
    overlay: hasOnlyStateMarginals
      ? {
          caption: "Probability of the likeliest state",
          marginals: new Float64Array(graph.vertexCount).map(getMaxMarginal),
        }
      : { caption: event, marginals: values },
    marginals: {
      event,
      values,
      errors,
      stateCount,
      stateCounts: "potentials" in model ? model.potentials.stateCounts : undefined,
      names: graph.names,
      ends: marginalType === "edge" ? edgeEnds(graph) : undefined,
    },
  };
};

const runCount: Runner = async (model, settings, options) => {
  const result = await count(model, { ...options, epsilon: parseOptionalNumber(settings.epsilon) });
  const partitionFunction = result.count ?? formatPartitionFunction(result.logZ!);
  const lines: TaskResult["lines"] = [[result.count ? "Z" : "Z ≈", partitionFunction]];
  if (result.logZ) {
    const { value, lower, upper } = result.logZ;
    lines.push(["log Z", formatEstimate({ value, error: Math.max(upper - value, value - lower) })]);
  }
  if (result.confidence) lines.push(["confidence", `${100 * result.confidence}%`]);
  const record = { command: formatCommand("count", settings), graph: graphInfo(model.graph), ...result };
  const download = new Blob([`${JSON.stringify(record, null, 2)}\n`]);
  return { provenance: result, ...describeCount(model, settings), lines, partitionFunction, download };
};

const RUNNERS: Record<Task, Runner> = { sample: runSample, estimate: runEstimate, count: runCount };

export async function runTask(
  task: Task,
  source: Source,
  report: (progress: Progress) => void,
): Promise<TaskResult> {
  const { settings } = source;
  const model = buildModel(await loadGraph(source), settings);
  let reported = 0;
  function onProgress(progress: Progress): void {
    if (!progress.note && performance.now() - reported < PROGRESS_MS) return;
    reported = performance.now();
    report(progress);
  }
  return RUNNERS[task](model, settings, {
    seed: Number(settings.seed),
    budget: parseOptionalNumber(settings.budget),
    onProgress,
  });
}
