import { Argument, InvalidArgumentError, Option, type Command } from "commander";
import type { Backend, Model, Scan } from "../index.ts";
import { listDefinitions } from "../internal.ts";

/** A decimal number as people type it. The library checks its range. */
export function parseNumber(text: string): number {
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()))
    throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export const appendValue = (value: string, previous: string[] = []): string[] => [...previous, value];

export interface RunFlags {
  seed?: number;
  backend: Backend;
  workers?: number;
  timeLimit?: number;
  json?: boolean;
}

export function addRunFlags(command: Command): Command {
  return command
    .option("--seed <n>", "fixes the result (default: drawn and reported)", parseNumber)
    .addOption(
      new Option("--backend <name>", "WebAssembly or pure TypeScript")
        .choices(["wasm", "js"])
        .default("wasm"),
    )
    .option("--workers <n>", "threads to use (default: what the cores and the job justify)", parseNumber)
    .option("--time-limit <seconds>", "stop with exit code 3 after this long", parseNumber)
    .option("--json", "print one JSON object for each graph");
}

export type ModelName = Model["kind"];

/** The flags also have a property for each parameter of the model. */
export interface ModelFlags {
  weights?: string;
  fields?: string;
  disorder?: string;
  pin?: string[];
  evidence?: string;
  /** Any text. The library checks it against the methods of the task, whose types differ. */
  method: never;
}

/** Adds the MODEL argument and a flag for each parameter of any model, so call it before `addGraphFlags`. */
export function addModelFlags(command: Command): Command {
  const definitions = listDefinitions();
  command.addArgument(new Argument("<model>", "the spin model").choices(definitions.map(({ name }) => name)));
  const uses = definitions.flatMap(({ name, parameters }) =>
    parameters.map((spec) => ({ model: name, spec })),
  );
  for (const [flag, group] of Map.groupBy(uses, ({ spec }) => spec.name)) {
    const descriptions = Map.groupBy(group, ({ spec }) =>
      spec.default === undefined ? spec.description : `${spec.description} (default: ${spec.default})`,
    );
    const help = Array.from(
      descriptions,
      ([text, users]) => `${users.map(({ model }) => model).join(", ")}: the ${text}`,
    );
    command.option(`--${flag} <${group[0].spec.integer ? "n" : "x"}>`, help.join("; "), parseNumber);
  }
  for (const { name, switches = [] } of definitions)
    for (const spec of switches) command.option(`--${spec.name}`, `${name}: ${spec.description}`);
  for (const { name, choices = [], hasCouplings } of definitions) {
    for (const spec of choices)
      command.addOption(
        new Option(`--${spec.name} <name>`, `${name}: the ${spec.description}`).choices(spec.values),
      );
    if (hasCouplings)
      command
        .option(
          "--graph-seed <n>",
          `${name}: the seed of --disorder (default: the generator's, or derived from --seed)`,
          parseNumber,
        )
        .option("--fields <file>", `${name}: rows \`vertex value\`, or one value for each vertex in order`);
  }
  const weighted = definitions.filter(({ weightType }) => weightType).map(({ name }) => name);
  return command
    .option(
      "--weights <file>",
      `${weighted.join(", ")}: site weights, in rows \`vertex value\` or \`u v value\``,
    )
    .option("--pin <site=value>", "hold a vertex, or an edge u,v, at a spin; repeatable", appendValue)
    .option("--evidence <file>", "pins from a UAI evidence file")
    .option("--method <name>", "the algorithm", "auto");
}

export interface BudgetFlags {
  budget?: number;
}

export function addBudgetFlag(command: Command): Command {
  const help =
    "the maximum work, in nominal seconds of one core (default: 100, plus what the size and precision require)";
  return command.option("--budget <seconds>", help, parseNumber);
}

export interface RunLengthFlags extends BudgetFlags {
  sweeps?: number;
  scan?: Scan;
}

export function addRunLengthFlags(command: Command): Command {
  return addBudgetFlag(command)
    .option("--sweeps <t>", "fix the run length; nothing is then checked", parseNumber)
    .addOption(
      new Option("--scan <order>", "how glauber visits sites (default: sweep)").choices(["sweep", "random"]),
    );
}
