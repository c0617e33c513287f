// Runs `estimate` and `count` on generated instances with exactly known values (test/support/traps). Fails if a result
// is more than 5 standard errors from the exact value, or if the 95% intervals of a family cover less than 92%.
//   node bench/traps.ts [--count 1000] [--seed 1] [--family REGEX] [--task estimate|count] [--options '{"budget":2}']
//                       [--jobs 1] [--verbose]
// Instance i has seed `--seed` + i and the matching families take turns. `--options` is added to every library call.
import { once } from "node:events";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import {
  createTrap,
  MAX_Z_SCORE,
  runTrap,
  TRAP_FAMILIES,
  TRAP_TASKS,
  Z_95,
} from "../test/support/traps/index.ts";

const MIN_COVERAGE = 0.92;
/** With fewer statistical results than this in a family, its coverage is too noisy to be judged. */
const MIN_RESULT_COUNT = 50;

const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);
const computeMean = (values) => sumValues(values) / values.length;
const formatPercent = (fraction) => (Number.isNaN(fraction) ? "-" : `${(100 * fraction).toFixed(1)}%`);

async function runInstance({ family, seed, tasks, options }) {
  const trap = await createTrap(family, seed);
  const runs = [];
  for (const task of tasks) {
    const start = process.threadCpuUsage();
    const outcome = await runTrap(trap, task, options).catch((error) => ({
      crash: String(error),
      comparisons: [],
    }));
    const { user, system } = process.threadCpuUsage(start);
    runs.push({ family, seed, task, seconds: (user + system) / 1e6, ...outcome });
  }
  return runs;
}

/** One line for a run, with its worst comparison and the arguments that repeat it. */
function describeRun({ family, seed, task, seconds, method, refusal, crash, comparisons }, optionsJson) {
  const command = `node bench/traps.ts --family ${family} --seed ${seed} --count 1 --task ${task} --options '${optionsJson}'`;
  if (comparisons.length === 0)
    return `${command} # ${seconds.toFixed(2)} s, ${crash ?? `refused: ${refusal}`}`;
  const { field, site, value, error, expected, z } = comparisons.reduce((a, b) =>
    Math.abs(b.z) <= Math.abs(a.z) ? a : b,
  );
  const result = `${field}${site === undefined ? "" : `[${site}]`} = ${value.toPrecision(7)} ± ${error.toPrecision(2)}`;
  return `${command} # ${seconds.toFixed(2)} s, ${method}: ${result}, expected ${expected.toPrecision(7)}, z = ${z.toFixed(1)}`;
}

const isFailure = ({ crash, comparisons }) =>
  crash || comparisons.some(({ z }) => !(Math.abs(z) <= MAX_Z_SCORE));

/** Prints a row of the table. Each field of a run is one result, so that marginals do not outweigh the mean or log Z. */
function reportFamily(family, runs, isJudged) {
  const results = runs.flatMap(({ comparisons }) =>
    Object.values(
      Object.groupBy(
        comparisons.filter(({ error }) => error > 0),
        ({ field }) => field,
      ),
    ),
  );
  const coverage = computeMean(
    results.map((group) => computeMean(group.map(({ z }) => Number(Math.abs(z) <= Z_95)))),
  );
  const undercovers = isJudged && results.length >= MIN_RESULT_COUNT && coverage < MIN_COVERAGE;
  const cells = [
    family,
    runs.length,
    formatPercent(computeMean(runs.map(({ refusal }) => Number(refusal !== undefined)))),
    results.length,
    formatPercent(coverage) + (undercovers ? " FAIL" : ""),
    Math.max(0, ...runs.flatMap(({ comparisons }) => comparisons.map(({ z }) => Math.abs(z)))).toFixed(1),
    runs.filter(isFailure).length,
    sumValues(runs.map(({ seconds }) => seconds)).toFixed(1),
  ];
  console.log(`| ${cells.join(" | ")} |`);
  if (undercovers || runs.some(isFailure)) process.exitCode = 1;
}

async function runBenchmark() {
  const { values: flags } = parseArgs({
    options: {
      count: { type: "string", default: "1000" },
      seed: { type: "string", default: "1" },
      family: { type: "string", default: "" },
      task: { type: "string", multiple: true, default: TRAP_TASKS },
      options: { type: "string", default: "{}" },
      jobs: { type: "string", default: "1" },
      verbose: { type: "boolean", default: false },
    },
  });
  const families = TRAP_FAMILIES.filter((family) => family.match(flags.family));
  if (families.length === 0)
    throw new Error(`--family must match one of ${TRAP_FAMILIES.join(", ")}, got ${flags.family}`);
  const queue = Array.from({ length: Number(flags.count) }, (_, index) => ({
    family: families[index % families.length],
    seed: Number(flags.seed) + index,
    tasks: flags.task,
    options: JSON.parse(flags.options),
  }));
  // Ctrl-C prints the table of the instances that were started.
  process.once("SIGINT", () => queue.splice(0));
  const runs = [];
  const drainQueue = async () => {
    await using worker = new Worker(import.meta.filename);
    while (queue.length > 0) {
      worker.postMessage(queue.shift());
      const [instanceRuns] = await once(worker, "message");
      runs.push(...instanceRuns);
      for (const run of instanceRuns)
        if (isFailure(run) || flags.verbose)
          console.log(`${isFailure(run) ? "FAIL" : "ok  "} ${describeRun(run, flags.options)}`);
    }
  };
  await Promise.all(Array.from({ length: Number(flags.jobs) }, drainQueue));

  console.log("\n| Family | Runs | Refused | Results | 95% coverage | Worst z | Failures | CPU seconds |");
  console.log("|---|---|---|---|---|---|---|---|");
  const runsByFamily = Object.groupBy(runs, ({ family }) => family);
  for (const family of families) if (runsByFamily[family]) reportFamily(family, runsByFamily[family], true);
  reportFamily("all", runs, false);
}

if (isMainThread) await runBenchmark();
else parentPort.on("message", async (instance) => parentPort.postMessage(await runInstance(instance)));
