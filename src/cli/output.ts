import type { Command } from "commander";
import {
  encodeMarginals,
  encodeSamples,
  encodeWeights,
  InputError,
  type Chunks,
  type Marginals,
  type Model,
} from "../index.ts";
import {
  checkWritable,
  getExtension,
  findGraphFormat,
  MARGINAL_FORMATS,
  SAMPLE_FORMATS,
  WEIGHT_FORMATS,
} from "../internal.ts";
import { writeFileSafely } from "../node.ts";
import { escapeControls } from "./print.ts";

export interface OutputFlags {
  out?: string;
  outFormat?: string;
}

/** Adds `--out` and `--out-format`. `contents` completes "write ... to this file". */
export function addOutputFlags(command: Command, contents: string): Command {
  return command
    .option("--out <file>", `write ${contents} to this file, or - for standard output`)
    .option("--out-format <name>", "the format of that file (default: by its extension)");
}

/** Adds further graphs after GRAPH, so call it after `addGraphFlags`, and `--out` for the table of a batch. */
export function addBatchFlags(command: Command, contents = "a row for each graph (.csv or .jsonl)"): Command {
  // A scan is of one graph, and has its own `--out`.
  if (command.parent?.name() === "scan") return command;
  return addOutputFlags(command.argument("[graphs...]", "further graphs, for a batch"), contents);
}

/** A terminal would interpret the control characters in a name. */
async function* escapeForTerminal(chunks: Chunks): Chunks {
  const decoder = new TextDecoder();
  for await (const chunk of chunks)
    yield (typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true })).replace(
      /[^\n\t]+/g,
      escapeControls,
    );
}

/** Extensions that imply no format, and so select the first one. */
const NEUTRAL_EXTENSIONS = ["", "txt", "out", "dat"];

/** The one of `formats` that `--out-format`, or the extension of `--out`, names. */
export function resolveOutputFormat<Format extends string>(
  { out, outFormat }: OutputFlags & { out: string },
  formats: readonly Format[],
): Format {
  const name = outFormat?.toLowerCase() ?? getExtension(out);
  const format = formats.find(
    (candidate) => candidate === name || candidate === (name === "ndjson" ? "jsonl" : findGraphFormat(name)),
  );
  if (!format && (outFormat !== undefined || !NEUTRAL_EXTENSIONS.includes(name))) {
    throw new InputError(
      outFormat === undefined
        ? `this cannot be written as .${name}: change the extension, or pass --out-format with one of ${formats.join(", ")}`
        : `--out-format must be one of ${formats.join(", ")}, got ${JSON.stringify(outFormat)}`,
    );
  }
  return format ?? formats[0];
}

/**
 * Checks the format and the path before any work is done, and returns a function that encodes its arguments and
 * writes them. With no `--out` there is none.
 */
export function prepareOutput<Format extends string, Data extends unknown[]>(
  { out, outFormat }: OutputFlags,
  formats: readonly Format[],
  encode: (format: Format, ...data: Data) => Chunks,
): ((...data: Data) => Promise<void>) | undefined {
  if (out === undefined) {
    if (outFormat !== undefined) throw new InputError("--out-format needs --out");
    return undefined;
  }
  const format = resolveOutputFormat({ out, outFormat }, formats);
  checkWritable(out);
  return (...data) => {
    const chunks = encode(format, ...data);
    return writeFileSafely(out, out === "-" && process.stdout.isTTY ? escapeForTerminal(chunks) : chunks);
  };
}

type Writer<Data extends unknown[]> = ((model: Model, ...data: Data) => Promise<void>) | undefined;

export const prepareSampleOutput = (
  flags: OutputFlags,
): Writer<[draws: AsyncIterable<{ spins: Uint8Array }>, samples: number]> =>
  prepareOutput(flags, SAMPLE_FORMATS, encodeSamples);

export const prepareMarginalOutput = (
  flags: OutputFlags,
): Writer<[marginals: Marginals, colours?: Marginals]> =>
  prepareOutput(flags, MARGINAL_FORMATS, encodeMarginals);

export const prepareWeightOutput = (flags: OutputFlags): Writer<[weights: Float64Array]> =>
  prepareOutput(flags, WEIGHT_FORMATS, encodeWeights);
