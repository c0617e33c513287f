// Times every command and method on inputs that nothing was tuned for, and flags the gaps:
//   node bench/survey.ts [PATTERN]
// Each job runs as the command on both back ends, at ten times the size, and through the library in Node and Chromium.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import * as spinlane from "spinlane";
import { plot } from "spinlane/node";
import { browserPath, launchBrowser, serveStaticFiles } from "../test/support/browser.ts";
import { getScratchPath } from "./harness.ts";
import { JOBS, type SurveyJob } from "./survey-jobs.ts";

const TIME_LIMIT = 40;
/** Differences in runs shorter than this are mostly the start of Node. */
const NOISE_SECONDS = 0.25;
const REPORT_MEMORY = `data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))`;

interface Run {
  seconds: number;
  megabytes: number;
  method?: string;
  guarantee?: string;
}

function runCommand(
  { task, model, graph, options }: SurveyJob,
  scale: number,
  ...extraArgs: string[]
): Run | undefined {
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === true ? [`--${name}`] : [`--${name}`, String(value)],
  );
  const common = task === "plot" ? [] : ["--seed", "1", "--json"];
  const args = [
    ...task.split(" "),
    ...(model ? [model] : []),
    graph(scale),
    ...flags,
    ...extraArgs,
    ...common,
  ];
  // A scan would resume from the last run's file.
  if (options.out) rmSync(String(options.out), { force: true });
  const startTime = performance.now();
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", REPORT_MEMORY, "dist/cli.cjs", ...args],
    { encoding: "utf8", maxBuffer: 2 ** 30, timeout: 1000 * TIME_LIMIT, killSignal: "SIGKILL" },
  );
  if (status !== 0) return undefined;
  const seconds = (performance.now() - startTime) / 1000;
  const { method, guarantee } = JSON.parse(stdout || "{}");
  return { seconds, megabytes: Number(stderr.trim().split("\n").at(-1)) / 1024, method, guarantee };
}

/** A job as plain data, with the text of its files by their paths. */
type Call = Pick<SurveyJob, "task" | "model" | "options"> & { source: string; files: Record<string, string> };

function createCall({ task, model, options }: SurveyJob, source: string): Call {
  const paths = [source, options.weights, options.targets].map(String).filter(existsSync);
  return {
    task,
    model,
    options,
    source,
    files: Object.fromEntries(paths.map((path) => [path, readFileSync(path, "utf8")])),
  };
}

/** The task alone, in seconds. Its source is evaluated in the browser, so it must be self-contained. */
async function timeLibraryCall(
  library: typeof spinlane,
  { task, model: kind, options, source, files }: Call,
): Promise<number> {
  const settings: Record<string, unknown> = { ...options, seed: 1 };
  let startTime = performance.now();
  const graph =
    source in files
      ? await library.readGraph(files[source], { fileName: source })
      : library.generateGraph(source, { seed: 1 });
  for (const name of ["weights", "targets"]) {
    if (options[name])
      settings[name] = await library.readSiteValues(files[String(options[name])], library.hardcore(graph));
  }
  const { lambda, q, beta, weights, pins, ...taskOptions } = settings;
  const model =
    kind && !options.vary ? library.createModel(kind, graph, { lambda, q, beta, weights, pins }) : undefined;
  // For these two, making the graph is the task.
  if (task !== "info" && task !== "generate") startTime = performance.now();

  if (task === "info") library.graphInfo(graph);
  else if (task === "generate") for await (const chunk of library.encodeGraph("graphml", graph)) void chunk;
  else if (task === "subsets") await library.countSubsets(graph, settings);
  else if (task === "sample") for await (const { spins } of library.sample(model!, taskOptions)) void spins;
  else if (task.startsWith("scan")) {
    const [name, ...range] = String(options.vary).split(/[=:]/);
    const [from, to, length] = range.map(Number);
    const interpolate = (t: number) =>
      range[3] === "log" ? from * (to / from) ** t : from + t * (to - from);
    const vary = { [name]: Array.from({ length }, (_, i) => interpolate(i / (length - 1))) };
    const plan = { ...settings, out: undefined, command: task.split(" ")[1], model: kind, graph, vary };
    for await (const row of library.scan(plan as spinlane.ScanOptions)) void row;
  } else await library[task as "estimate"](model!, taskOptions);
  return (performance.now() - startTime) / 1000;
}

/** Plots are drawn in Node alone. */
async function timePlot({ options, source, files }: Call): Promise<number> {
  const startTime = performance.now();
  await plot(await spinlane.readScan(files[source]), { x: String(options.x), y: String(options.y) });
  return (performance.now() - startTime) / 1000;
}

const formatFigure = (value: number | undefined): string =>
  value === undefined ? "-" : String(Number(value.toPrecision(2)));

const host = browserPath ? await serveStaticFiles("dist") : undefined;
const browser = host && (await launchBrowser());
const page = await browser?.newPage();
await page?.goto(`${host!.url}THIRD-PARTY-NOTICES.txt`);

console.log(
  "| Job | Method | Command, s | TypeScript | Library | Chromium | Written | Ten times: s, MB | Flags |\n|---|---|---|---|---|---|---|---|---|",
);
for (const job of JOBS.filter(({ name }) => name.match(process.argv[2] ?? ""))) {
  const spec = job.graph(1);
  if (!spinlane.isGeneratorSpec(spec) && !existsSync(spec)) continue;
  const base = runCommand(job, 1);
  // The larger run overwrites the job's files.
  const call = base && createCall(job, spec);
  const js = job.task === "plot" ? undefined : runCommand(job, 1, "--backend", "js");
  const written = job.out ? runCommand(job, 1, "--out", getScratchPath(job.out)) : undefined;
  const large = job.growth ? runCommand(job, 10) : undefined;
  const node = call && (await (job.task === "plot" ? timePlot(call) : timeLibraryCall(spinlane, call)));
  const chromium =
    call && job.task !== "plot"
      ? await page?.evaluate<number>(
          `import("./index.js").then((library) => (${timeLibraryCall})(library, ${JSON.stringify(call)}))`,
        )
      : undefined;

  const flags: string[] = base ? [] : ["no result"];
  if (base) {
    const isSlower = (run: Run | undefined, factor: number, other: Run | undefined): boolean =>
      Boolean(run && other && run.seconds > factor * other.seconds + NOISE_SECONDS);
    if (isSlower(base, 1, js)) flags.push("TypeScript is faster");
    if (base.seconds > 2 * node! + NOISE_SECONDS) flags.push("set-up costs more than the task");
    if (isSlower(written, 2, base)) flags.push("writing costs more than the task");
    if (job.growth && (!large || isSlower(large, job.growth, base))) flags.push("time grows too fast");
    if (large && large.megabytes > 10 * base.megabytes) flags.push("memory grows too fast");
    for (const method of job.alternatives ?? []) {
      const alternative = runCommand(job, 1, "--method", method, "--time-limit", String(base.seconds));
      if (alternative?.guarantee === base.guarantee && isSlower(base, 2, alternative))
        flags.push(`${method} takes ${formatFigure(alternative!.seconds)} s`);
    }
  }
  const cells = [base, js].map((run) => formatFigure(run?.seconds));
  console.log(
    `| ${[job.name, base?.method ?? "", ...cells, formatFigure(node), formatFigure(chromium), formatFigure(written?.seconds), large ? `${formatFigure(large.seconds)}, ${formatFigure(large.megabytes)}` : "-", flags.join("; ")].join(" | ")} |`,
  );
}
await Promise.all([browser?.close(), host?.close()]);
