// The command line that gives the same result as a button.
import { listModelSettings, MODEL_SWITCHES, READING_LABELS, type Settings } from "./settings.ts";

export const TASKS = {
  sample: { option: "samples", file: "samples.jsonl", out: true },
  estimate: { option: "error", file: "marginals.csv", out: true },
  count: { option: "epsilon", file: "count.json", out: false },
} as const;

export type Task = keyof typeof TASKS;

/** One word for a POSIX shell, whatever it holds. */
const quoteShellWord = (word: string): string =>
  /^[\w@%+:,./-][\w@%+:,./=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** How the graph setting names a file, so that neither the page nor the command takes it for a generator or a flag. */
export const escapeFileName = (name: string): string => (/^-|:/.test(name) ? `./${name}` : name);

/** Settings whose values "yes" and "no" are the flags --NAME and --no-NAME. */
const SWITCHES = ["header", "comments", ...MODEL_SWITCHES];

function formatFlag(name: string, value: string): string[] {
  if (!value.trim()) return [];
  return SWITCHES.includes(name) ? [value === "no" ? `--no-${name}` : `--${name}`] : [`--${name}`, value];
}

export function formatCommand(task: Task, settings: Settings): string {
  const { option, file, out } = TASKS[task];
  const names = [...Object.keys(READING_LABELS), ...listModelSettings(settings), option, "budget", "seed"];
  return [
    "spinlane",
    task,
    settings.model,
    settings.graph.replace(/^-/, "./-"),
    ...names.flatMap((name) => formatFlag(name, settings[name])),
    ...(out ? ["--out", file] : []),
  ]
    .map(quoteShellWord)
    .join(" ");
}
