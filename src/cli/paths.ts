// The files that a command reads, found from its parsed arguments.
import type { Command } from "commander";
import { fstatSync, statSync, type BigIntStats } from "node:fs";
import { resolve } from "node:path";
import { InputError, isGeneratorSpec } from "../index.ts";
import { checkWritable, getInputName, getTraceFormat, parseSpec } from "../internal.ts";

/** The operands that are graphs or files. */
export function listSources(command: Command): string[] {
  return command.args.slice(Number(command.registeredArguments[0]?.name() === "model"));
}

/** The paths of the sources, and of every `<file>` option but `--out` and `--trace`. `-` is standard input. */
export function listInputPaths(command: Command): string[] {
  const sourcePaths = listSources(command).map((text) =>
    isGeneratorSpec(text) ? parseSpec(text).file : text,
  );
  const optionPaths = command.options
    .filter(({ flags, long }) => flags.endsWith("<file>") && long !== "--out" && long !== "--trace")
    .map((option): string | undefined => command.getOptionValue(option.attributeName()));
  return [...sourcePaths, ...optionPaths].filter((path) => path !== undefined);
}

/** Undefined if the path cannot be examined: reading it will report why. */
export function statInput(path: string): BigIntStats | undefined {
  try {
    return path === "-" ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Refuses an output file that cannot be written, or is one of the input files, under any name or as redirected standard input. */
export function checkOutputPath(command: Command): void {
  const { out, trace } = command.opts();
  if (out !== undefined) checkOutputFile(command, "--out", out);
  if (trace === undefined) return;
  const sourceCount = listSources(command).length;
  if (sourceCount > 1) throw new InputError(`--trace writes the draws of one graph, got ${sourceCount}`);
  getTraceFormat(trace);
  checkOutputFile(command, "--trace", trace);
  if (out !== undefined && resolve(out) === resolve(trace))
    throw new InputError(`--out and --trace both name ${out}`);
}

function checkOutputFile(command: Command, flag: string, out: string): void {
  checkWritable(out);
  const output = out === "-" ? undefined : statInput(out);
  for (const path of output?.isFile() ? listInputPaths(command) : []) {
    const input = statInput(path);
    if (input?.ino === output!.ino && input.dev === output!.dev)
      throw new InputError(`${flag} ${out} would overwrite an input file (${getInputName(path)})`);
  }
}
