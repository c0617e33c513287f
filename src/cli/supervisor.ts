// Signals and --time-limit. A handler runs only when the event loop turns, and the synchronous phases of a command
// (generating, parsing, setting up) grow with its input. So a command with a large input runs in a child process,
// which this one kills. A command with a small input runs here, and saves the 60 ms that a child takes to start.
import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { rmSync } from "node:fs";
import type { ChildProcess } from "node:child_process";
import type { Command } from "commander";
import { InputError, isGeneratorSpec } from "../index.ts";
import {
  createTimeLimitError,
  estimateGraphSize,
  getAddressLimit,
  MAX_INLINE_BYTES,
  MAX_INLINE_GRAPH_SIZE,
  NO_TRAP_HANDLER_FLAG,
  parseAxis,
  parseSpec,
  TEMPORARY_FILE_CHANNEL,
} from "../internal.ts";
import { listInputPaths, listSources, statInput } from "./paths.ts";
import { reportError, Interrupted } from "./print.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
/** How the kernel and V8 end a process that is out of memory. */
const OUT_OF_MEMORY_SIGNALS = ["SIGKILL", "SIGABRT", "SIGTRAP"];
const CHILD_VARIABLE = "SPINLANE_SUPERVISED";
const MAX_TIMER_MS = 2 ** 31 - 1;
/** How long a stopped command waits for the reader of its output to take the last line. */
const FLUSH_TIMEOUT_MS = 300;

let child: ChildProcess | undefined;
let stopReason: Error | undefined;
let hasReadStdin = false;

function exitWithError(error: Error): void {
  // After SIGHUP the terminal may be gone.
  process.stderr.on("error", () => {});
  if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  const exitCode = reportError(error);
  const exit = (): never => process.exit(exitCode);
  if (process.stdout.writableLength === 0) exit();
  process.stdout.write("", exit);
  setTimeout(exit, FLUSH_TIMEOUT_MS);
}

function stopCommand(reason: Error): void {
  if (stopReason) return;
  stopReason = reason;
  if (child) child.kill("SIGKILL");
  else exitWithError(reason);
}

/** Reads ahead on standard input until it ends or exceeds MAX_INLINE_BYTES, and consumes nothing. */
function peekStdinBytes(): Promise<number> {
  const { stdin } = process;
  const { promise, resolve, reject } = Promise.withResolvers<number>();
  hasReadStdin = true;
  stdin.once("end", () => resolve(0)).once("error", reject);
  stdin.on("readable", function peek() {
    const bytes: Buffer | null = stdin.read(MAX_INLINE_BYTES + 1);
    if (!bytes) return;
    stdin.off("readable", peek).unshift(bytes);
    resolve(bytes.length);
  });
  return promise;
}

async function needsChild(command: Command): Promise<boolean> {
  if (command.name() === "plot" || getAddressLimit() < Infinity) return true;
  const { out = "-", vary = [] } = command.opts();
  const maxValues = (vary as string[])
    .map(parseAxis)
    .map(([name, values]) => [name, values.reduce((a, b) => (b > a ? b : a), 0)]);
  for (const spec of listSources(command).filter(isGeneratorSpec).map(parseSpec)) {
    const values = { ...spec.values, ...Object.fromEntries(maxValues) };
    if (spec.file || estimateGraphSize({ ...spec, values }) > MAX_INLINE_GRAPH_SIZE) return true;
  }
  // A named pipe blocks a thread of libuv, which even process.exit waits for.
  if (out !== "-" && statInput(out)?.isFIFO()) return true;
  // Standard input is read last, and once, since each other input can decide without waiting.
  const paths = new Set(listInputPaths(command).sort((a, b) => Number(a === "-") - Number(b === "-")));
  for (const path of paths) {
    const stats = statInput(path);
    if (!stats || stats.isDirectory()) continue;
    const bytes = stats.isFile() ? stats.size : path === "-" ? await peekStdinBytes() : Infinity;
    if (bytes > MAX_INLINE_BYTES) return true;
  }
  return false;
}

async function runChild(): Promise<void> {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const stdio: (number | "pipe" | "ipc")[] = [hasReadStdin ? "pipe" : 0, 1, 2];
  // The descriptors of the shell's process substitutions.
  for (const [path, fd] of process.argv.join(" ").matchAll(/\/(?:dev|proc\/self)\/fd\/(\d+)/g))
    if (statInput(path)) stdio[Number(fd)] ??= Number(fd);
  // Under `ulimit -v`, these save 8 GiB of address space for each WebAssembly memory and 64 MiB for each thread.
  const isCapped = getAddressLimit() < Infinity;
  const flags = [...process.execArgv, ...(isCapped ? [NO_TRAP_HANDLER_FLAG] : [])];
  const env = { ...(isCapped && { MALLOC_ARENA_MAX: "1" }), ...process.env, [CHILD_VARIABLE]: "1" };
  child = spawn(process.execPath, [...flags, ...process.argv.slice(1)], {
    stdio: [...Array.from(stdio, (entry) => entry ?? "ignore"), "ipc"],
    env,
  });
  if (child.stdin) process.stdin.pipe(child.stdin.on("error", () => {}));
  const temporaryPaths: string[] = [];
  child.on("message", (path: string) => temporaryPaths.push(path));
  const [exitCode, signal] = await once(child, "close");
  if (!signal) process.exit(exitCode);
  for (const path of temporaryPaths) rmSync(path, { force: true });
  if (stopReason) throw stopReason;
  if (STOP_SIGNALS.includes(signal)) throw new Interrupted();
  if (!OUT_OF_MEMORY_SIGNALS.includes(signal)) throw new Error(`the command was ended by ${signal}`);
  throw new InputError(`the command was ended by ${signal}, probably for lack of memory`, "MEMORY_LIMIT");
}

/** Runs before a command's action. It resolves only if the action is to run in this process. */
export async function superviseCommand(command: Command): Promise<void> {
  if (process.env[CHILD_VARIABLE] && process.send) {
    subscribe(TEMPORARY_FILE_CHANNEL, (path) => process.send!(path));
    // The supervisor itself was killed.
    process.on("disconnect", () => process.exit(130));
    if (!process.connected) process.exit(130);
    return void process.channel?.unref();
  }
  for (const signal of STOP_SIGNALS) process.on(signal, () => stopCommand(new Interrupted()));
  const { timeLimit = Infinity } = command.opts();
  if (!(timeLimit > 0)) throw new InputError(`--time-limit must be above 0, got ${timeLimit}`);
  if (1000 * timeLimit <= MAX_TIMER_MS)
    setTimeout(() => stopCommand(createTimeLimitError(timeLimit)), 1000 * timeLimit).unref();
  if (await needsChild(command)) await new Promise(() => runChild().catch(exitWithError));
}
