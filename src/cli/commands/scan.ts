import type { Command } from "commander";
import {
  InputError,
  isGeneratorSpec,
  version,
  type Graph,
  type ScanCommand,
  type ScanOptions,
} from "../../index.ts";
import { parseAxis, pickScanSettings, SCAN_COMMANDS, SCAN_FORMATS } from "../../internal.ts";
import { scanToFile, type ScanSummary } from "../../node.ts";
import { appendValue, type ModelFlags, type ModelName, type RunFlags } from "../flags.ts";
import {
  checkOneSourceOfWeights,
  loadGeneratorData,
  loadFields,
  loadGraphs,
  loadSitePairs,
  loadSiteValues,
  type GraphFlags,
} from "../input.ts";
import { loadPins } from "../model.ts";
import type { ObservableFlags } from "../observables.ts";
import { resolveOutputFormat, addOutputFlags } from "../output.ts";
import { alignLines, GUARANTEE_DESCRIPTIONS, printNote } from "../print.ts";
import { withRunOptions } from "../run.ts";
import analyze from "./analyze.ts";
import count from "./count.ts";
import estimate from "./estimate.ts";
import mixing from "./mixing.ts";

type Flags = RunFlags &
  GraphFlags &
  ObservableFlags &
  ModelFlags & { vary: string[]; shard?: string; out?: string; outFormat?: string };

const COMMANDS: Record<ScanCommand, (command: Command) => void> = { estimate, count, mixing, analyze };

/** A row has no room for a value at each site, and a set of vertices belongs to one graph. */
const EXCLUDED_FLAGS = ["--marginals", "--data", "--set"];

function parseShard(text: string): [number, number] {
  const match = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text);
  if (!match) throw new InputError(`--shard must be i/N, with i from 1 to N, got ${JSON.stringify(text)}`);
  return [Number(match[1]), Number(match[2])];
}

function parseAxes(texts: string[]): ScanOptions["vary"] {
  const axes = texts.map(parseAxis);
  const duplicate = axes.find(([name], i) => axes.findIndex(([other]) => other === name) < i);
  if (duplicate) throw new InputError(`--vary names ${duplicate[0]} twice`);
  return Object.fromEntries(axes);
}

async function loadScanInput(
  model: ModelName,
  source: string,
  flags: Flags,
): Promise<Pick<ScanOptions, "graph" | "degrees" | "points" | "weights" | "fields">> {
  const fields: ScanOptions["fields"] =
    flags.fields === undefined ? undefined : (graph) => loadFields(flags.fields!, graph, flags);
  const path = flags.weights;
  const weights: ScanOptions["weights"] =
    path === undefined ? undefined : (graph) => loadSiteValues(path, model, graph, flags);
  if (isGeneratorSpec(source) && flags.weightsFrom === undefined)
    return { graph: source, ...(await loadGeneratorData(source, flags)), weights, fields };
  const {
    several,
    graphs: [loaded],
  } = await loadGraphs(source, flags, 0, model);
  if (several)
    throw new InputError(`${source} holds several graphs, and a scan is of one: choose it with --index`);
  if (loaded instanceof InputError) throw loaded;
  checkOneSourceOfWeights(loaded, path);
  return { graph: loaded.graph, weights: loaded.weights ?? weights, fields };
}

function printSummary(
  { seed, rows, resumed, unchecked, versions, failures }: ScanSummary,
  { out, json, backend }: Flags,
): void {
  const summary = { file: out!, rows, resumed, failed: failures.length, unchecked, versions, seed };
  // Rows on standard output have it to themselves.
  if (out !== "-")
    process.stdout.write(
      json
        ? `${JSON.stringify({ schema: 1, version, backend, ...summary })}\n`
        : alignLines(Object.entries({ ...summary, versions: versions.join(", ") })),
    );
  if (unchecked > 0) printNote(`${unchecked} of ${rows} rows are ${GUARANTEE_DESCRIPTIONS.unchecked}`);
  if (failures.length === 0) return;
  printNote(
    `${failures.length} of ${rows} points have no result; the first, point ${failures[0].point}: ${failures[0].error}`,
  );
  process.exitCode = failures[0].exitCode;
}

async function runScan(
  command: ScanCommand,
  model: ModelName,
  source: string,
  parsedFlags: Flags,
): Promise<void> {
  const flags = { out: "-", ...parsedFlags };
  if (command === "analyze" && flags.method !== "auto")
    throw new InputError("analyze takes no --method: it reports the one that auto would take");
  const format = resolveOutputFormat(flags, SCAN_FORMATS);
  const vary = parseAxes(flags.vary);
  const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
  const pins = await loadPins(flags);
  const { pairs, trace } = flags;
  const summary = await withRunOptions(flags, async (options) => {
    const input = await loadScanInput(model, source, flags);
    // With no --seed, a scan that resumes takes the one in its file.
    return scanToFile(flags.out, {
      ...pickScanSettings(command, flags),
      ...options,
      ...input,
      weights: input.weights,
      fields: input.fields,
      ...(pairs !== undefined && { pairs: (graph: Graph) => loadSitePairs(pairs, model, graph) }),
      ...(trace !== undefined && { trace: true, traceFile: trace }),
      seed: flags.seed,
      command,
      model,
      origin: {
        source,
        index: flags.index,
        weightsFile: flags.weights,
        weightsFrom: flags.weightsFrom,
        fieldsFile: flags.fields,
      },
      vary,
      shard,
      pins,
      format,
    });
  });
  printSummary(summary, flags);
}

export default function (scan: Command): void {
  scan.description(
    `run ${SCAN_COMMANDS.join(", ")} over a grid of parameters, into a file that can be resumed`,
  );
  for (const name of SCAN_COMMANDS) {
    const command = scan.command(name);
    COMMANDS[name](command);
    Object.assign(command, {
      options: command.options.filter(({ long }) => !EXCLUDED_FLAGS.includes(long!)),
    });
    addOutputFlags(command, "the rows, as JSON Lines or CSV,")
      .requiredOption(
        "--vary <name=values>",
        "a,b,c or from:to:count[:log], for a flag or a generator's parameter; repeatable",
        appendValue,
      )
      .option("--shard <i/N>", "run only part i of N, counting from 1; needs --seed")
      .action((model: ModelName, source: string, flags: Flags) => runScan(name, model, source, flags));
  }
}
