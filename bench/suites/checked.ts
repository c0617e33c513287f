// The time to a checked result: whole commands on large graphs, and warm library calls on small ones. All times are CPU
// times, so that a shared machine's load counts little. SPINLANE_BENCH_N sets the size of the large graphs.
import { execFileSync } from "node:child_process";
import {
  createChain,
  edgeName,
  estimate,
  gnp,
  hardcore,
  matching,
  randomRegular,
  sample,
  torus,
} from "spinlane";
import type { Model, SampleOptions } from "spinlane";
import { getScratchPath, measurePeer, reportRow, writeGraphFile } from "../harness.ts";

const VERTEX_COUNT = Number(process.env.SPINLANE_BENCH_N ?? 1e6);
const CALL_COUNT = 20;

function getCpuMilliseconds(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** The mean of `count` calls, after as many to warm up. Each call gets its own index. */
async function measureCall(call: (index: number) => unknown, count = CALL_COUNT): Promise<number> {
  for (let index = 0; index < count; index++) await call(count + index);
  const start = getCpuMilliseconds();
  for (let index = 0; index < count; index++) await call(index);
  return (getCpuMilliseconds() - start) / count;
}

/** The shell's `times` includes the process that the command may start. */
function measureCommand(args: string[]): number {
  const command = [process.execPath, "dist/cli.cjs", ...args, "--workers", "1", "--seed", "1"];
  const output = execFileSync("sh", ["-c", '"$@" > /dev/null 2>&1 && times', "sh", ...command], {
    encoding: "utf8",
  });
  const times = [...output.matchAll(/(\d+)m([\d.]+)s/g)];
  return times.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0);
}

function reportLargeGraphs(): void {
  const random = writeGraphFile(gnp(VERTEX_COUNT, { meanDegree: 5, seed: 1 }));
  const cubic = writeGraphFile(randomRegular(VERTEX_COUNT, 3, { seed: 1 }));
  const updateNanoseconds = measurePeer(
    "hardcore",
    "graph-tool",
    random,
    "--fugacity",
    0.7,
    "--sweeps",
    3,
  )?.ns_per_update;
  const peer = {
    name: "a graph-tool sweep",
    value: updateNanoseconds && (updateNanoseconds * VERTEX_COUNT) / 1e9,
  };
  const scale = (error: number): number => Number((error * Math.sqrt(VERTEX_COUNT / 1e6)).toPrecision(3));
  const jobs = [
    ["sample hardcore", random, "--lambda 0.7", "8 sweeps; goal 3"],
    ["estimate hardcore", random, `--lambda 0.7 --error ${scale(30)}`],
    ["count hardcore", random, `--lambda 0.7 --epsilon ${scale(20)}`],
    ["sample matching", random, "--lambda 1"],
    ["estimate potts", cubic, `--q 3 --beta 0.9 --error ${scale(60)}`],
    ["sample potts", cubic, "--q 3 --beta 3 --method polymer"],
  ];
  jobs.forEach(([task, path, flags, target = "15 sweeps; goal 5"], index) => {
    const output = task.startsWith("sample") ? ["--out", getScratchPath(`sample-${index}.txt`)] : [];
    const wasm = measureCommand([...task.split(" "), path, ...flags.split(" "), ...output]);
    reportRow({
      work: `${task} ${path === cubic ? "cubic" : "G(n,5/n)"} ${flags}`,
      unit: "s",
      wasm,
      peer,
      target,
    });
  });
}

async function drawSamples(model: Model, options: SampleOptions): Promise<string> {
  const samples = sample(model, { workers: 1, ...options });
  await Array.fromAsync(samples);
  return (await samples.provenance()).method;
}

async function reportAuto(work: string, createModel: (index: number) => Model): Promise<void> {
  const method = (await drawSamples(createModel(0), { seed: 0 })) as SampleOptions["method"];
  const auto = await measureCall((seed) => drawSamples(createModel(seed), { seed }));
  const named = await measureCall((seed) => drawSamples(createModel(seed), { seed, method }));
  reportRow({
    work,
    unit: "ms",
    wasm: auto,
    peer: { name: method!, value: named },
    target: "2 times; goal 1.2",
  });
}

async function reportSmallCalls(): Promise<void> {
  for (const n of [200, 5000]) {
    const graph = gnp(n, { meanDegree: 4, seed: 1 });
    const prefix = `one sample, G(${n},4/n),`;
    await reportAuto(`${prefix} hard-core, new lambda`, (i) => hardcore(graph, { lambda: 0.5 + i / 1000 }));
    await reportAuto(`${prefix} hard-core, new pin`, (i) =>
      hardcore(graph, { lambda: 0.5, pins: { [i]: 1 } }),
    );
    await reportAuto(`${prefix} matching, new lambda`, (i) => matching(graph, { lambda: 1 + i / 1000 }));
    await reportAuto(`${prefix} matching, new pin`, (i) =>
      matching(graph, { pins: [[edgeName(graph, i), 1]] }),
    );
  }
  const model = hardcore(gnp(300, { meanDegree: 4, seed: 1 }), { lambda: 0.5 });
  const value = await measureCall((seed) => drawSamples(model, { seed, samples: 1024, method: "cftp" }));
  for (const error of [1, 0.03]) {
    const wasm = await measureCall((seed) => estimate(model, { seed, error, workers: 1 }));
    const peer = { name: "1024 perfect samples", value };
    reportRow({
      work: `estimate, G(300,4/n), error ${error}`,
      unit: "ms",
      wasm,
      peer,
      target: error < 1 ? "" : "2 times",
    });
  }
}

async function reportEventLoop(): Promise<void> {
  const model = hardcore(gnp(1000, { meanDegree: 4, seed: 1 }), { lambda: 0.5 });
  let [longest, previous, isRunning] = [0, getCpuMilliseconds(), true];
  function recordIteration(): void {
    const now = getCpuMilliseconds();
    [longest, previous] = [Math.max(longest, now - previous), now];
    if (isRunning) setImmediate(recordIteration);
  }
  recordIteration();
  await Promise.all(
    Array.from({ length: 50 }, (_, seed) => (seed % 2 ? drawSamples : estimate)(model, { seed, workers: 1 })),
  );
  isRunning = false;
  recordIteration();
  reportRow({
    work: "50 concurrent calls: longest block of the event loop",
    unit: "ms",
    wasm: longest,
    target: "50",
  });
}

async function reportBulkRead(): Promise<void> {
  const chain = createChain(hardcore(torus(64, 64), { lambda: 0.7 }), { chains: 128 });
  const sweepTime = await measureCall(() => chain.sweep(), 500);
  for (const packed of [true, false]) {
    const output = chain.readSpins(undefined, { packed });
    const wasm = (await measureCall(() => chain.readSpins(output, { packed }), 200)) / sweepTime;
    const work = `reading 128 chains on the 64x64 torus, as ${packed ? "bits" : "bytes"}`;
    reportRow({ work, unit: "sweeps", wasm, target: packed ? "2" : "" });
  }
}

export default async function (): Promise<void> {
  await reportSmallCalls();
  await reportEventLoop();
  await reportBulkRead();
  reportLargeGraphs();
}
