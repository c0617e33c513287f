import { Command, CommanderError } from "commander";
import { version } from "../index.ts";
import { toFileError } from "../internal.ts";
import * as count from "./commands/count.ts";
import * as estimate from "./commands/estimate.ts";
import * as info from "./commands/info.ts";
import * as sample from "./commands/sample.ts";
import { checkOutputPath } from "./paths.ts";
import { reportError } from "./print.ts";
import { superviseCommand } from "./supervisor.ts";

type DefineCommand = (command: Command) => void;

/** The most common commands are bundled into the first script. The others load on demand. */
const COMMANDS: Record<string, () => { default: DefineCommand } | Promise<{ default: DefineCommand }>> = {
  info: () => info,
  generate: () => import("./commands/generate.ts"),
  sample: () => sample,
  estimate: () => estimate,
  count: () => count,
  fit: () => import("./commands/fit.ts"),
  subsets: () => import("./commands/subsets.ts"),
  analyze: () => import("./commands/analyze.ts"),
  mixing: () => import("./commands/mixing.ts"),
  scan: () => import("./commands/scan.ts"),
  plot: () => import("./commands/plot.ts"),
  ui: () => import("./commands/ui.ts"),
};

async function runProgram(argv: string[]): Promise<void> {
  const program = new Command("spinlane")
    .description("Sample and count in spin systems on large sparse graphs.")
    .version(version)
    .configureOutput({
      outputError: (text, write) =>
        write(
          `spinlane: ${text
            .replace(/^error: /, "")
            .trim()
            .replaceAll("\n", " ")}\n`,
        ),
    })
    .exitOverride()
    .hook("preAction", async (_, command) => {
      checkOutputPath(command);
      if (command.name() !== "ui") await superviseCommand(command);
    });

  const commandName = argv[2];
  for (const name of Object.hasOwn(COMMANDS, commandName) ? [commandName] : Object.keys(COMMANDS)) {
    (await COMMANDS[name]()).default(program.command(name));
  }
  await program.parseAsync(argv);
}

// A reader that closes its pipe early, such as `head`, is not a failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(
    error.code === "EPIPE" ? undefined : reportError(toFileError("write", "standard output", error)),
  ),
);

export async function main(argv: string[]): Promise<void> {
  try {
    await runProgram(argv);
  } catch (error) {
    process.exitCode = error instanceof CommanderError ? (error.exitCode === 0 ? 0 : 2) : reportError(error);
  }
}
