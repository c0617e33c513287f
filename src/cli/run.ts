// Runs a command's task on its sources, and prints the reports.
import { setImmediate } from "node:timers/promises";
import { InputError } from "../index.ts";
import { resolveSeed } from "../internal.ts";
import type { RunFlags } from "./flags.ts";
import { loadGraphs } from "./input.ts";
import { showProgress } from "./progress.ts";
import { formatReport, runTask, type CommonFlags, type Task, type TaskOptions } from "./report.ts";

/** Calls `run` with the library's options, and shows its progress. Signals and the time limit are the supervisor's. */
export async function withRunOptions<T>(
  flags: RunFlags,
  run: (options: TaskOptions) => Promise<T>,
): Promise<T> {
  const { seed, backend, workers } = flags;
  const display = showProgress();
  try {
    return await run({ seed: resolveSeed(seed), backend, workers, onProgress: display.update });
  } finally {
    display.stop();
  }
}

export async function runCommand(sources: string[], flags: CommonFlags, task: Task): Promise<void> {
  const [source] = sources;
  // With `--out -` the data has standard output to itself.
  const output = flags.out === "-" ? process.stderr : process.stdout;
  const text = await withRunOptions(flags, async (options) => {
    const input =
      sources.length === 1 ? await loadGraphs(source, flags, options.seed, task.model) : undefined;
    // For one graph, the `--out` of `info` and `count` is a table of one row, but that of `estimate` is its marginals.
    const writesTable =
      (flags.out ?? flags.outFormat) !== undefined && task.command && task.command !== "estimate";
    if (!input || input.several || writesTable)
      return (await import("./batch.ts")).runBatch(input ?? sources, {
        task,
        flags,
        options,
        source,
        output,
      });
    const [loaded] = input.graphs;
    if (loaded instanceof InputError) throw loaded;
    const report = await runTask(task, loaded, flags, options, false);
    return formatReport(report, { source, name: loaded.graph.name }, flags, options.seed);
  });
  // A signal that arrived during synchronous work is handled in the event loop's next poll phase.
  await setImmediate().then(setImmediate);
  output.write(text);
}
