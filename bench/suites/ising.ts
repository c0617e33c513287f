import { execFileSync } from "node:child_process";
import { generateGraph, ising, type Graph, type IsingOptions } from "spinlane";
import { measurePeer, measureSeconds, reportRow, writeGraphFile } from "../harness.ts";
import { measureBothBackends, measureLaneUpdate } from "../sampling.ts";

type Disorder = NonNullable<IsingOptions["disorder"]>;

/** graph-tool's heat bath on the same graph and disorder. It takes no field, which would not change its cost. */
function measureGraphTool(
  path: string,
  graph: Graph,
  beta: number,
  disorder: Disorder,
): { name: string; value: number | undefined } {
  const sweeps = Math.ceil(1.5e6 / (graph.vertexCount + graph.edgeCount));
  const flags = ["--beta", beta, "--sweeps", sweeps, ...(disorder === "gaussian" ? ["--gaussian", 1] : [])];
  return { name: "graph-tool", value: measurePeer("ising", "graph-tool", path, ...flags)?.ns_per_update };
}

/** Nanoseconds an update of a whole `sample` command: start-up, reading the file, set-up and 128 chains. */
async function measureCommand(path: string, graph: Graph, beta: number, disorder: Disorder): Promise<number> {
  const sweeps = disorder === "gaussian" ? 300 : 1000;
  const flags = { beta, disorder, sweeps, samples: 128, workers: 1, seed: 1 };
  const args = [
    "dist/cli.cjs",
    "sample",
    "ising",
    path,
    ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
  ];
  return (
    (1e9 * (await measureSeconds(() => execFileSync(process.execPath, args, { stdio: "ignore" }), 1))) /
    (128 * sweeps * graph.vertexCount)
  );
}

const ROWS: {
  name: string;
  spec: string;
  beta: number;
  disorder: Disorder;
  hasFields?: boolean;
  target?: string;
}[] = [
  {
    name: "6-regular, n = 1e5",
    spec: "regular:n=1e5,d=6",
    beta: 0.3,
    disorder: "plus-minus",
    target: "600 times; goal 0.2 ns",
  },
  {
    name: "6-regular, n = 1e5",
    spec: "regular:n=1e5,d=6",
    beta: 0.3,
    disorder: "gaussian",
    target: "150 times; goal 0.8 ns",
  },
  { name: "32x32x32 torus", spec: "torus:32x32x32", beta: 0.9, disorder: "plus-minus" },
  {
    name: "power law with fields, n = 1e5",
    spec: "powerlaw:n=1e5,min=2,exponent=2.5",
    beta: 0.1,
    disorder: "gaussian",
    hasFields: true,
  },
  { name: "complete, n = 1000", spec: "complete:n=1000", beta: 0.025, disorder: "plus-minus" },
  { name: "complete, n = 1000", spec: "complete:n=1000", beta: 0.025, disorder: "gaussian" },
];

export default async function (): Promise<void> {
  for (const { name, spec, beta, disorder, hasFields, target } of ROWS) {
    const graph = generateGraph(spec, { seed: 1 });
    const fields = hasFields
      ? Float64Array.from({ length: graph.vertexCount }, (_, v) => Math.sin(v))
      : undefined;
    const model = ising(graph, { beta, disorder, graphSeed: 1, fields });
    const path = writeGraphFile(graph);
    const shared = {
      unit: "ns an update",
      peer: measureGraphTool(path, graph, beta, disorder),
      target: target ?? "2 times",
    };
    const lanes = await measureBothBackends((backend) =>
      measureLaneUpdate(model, backend, (3 * graph.edgeCount) / graph.vertexCount),
    );
    reportRow({ work: `${name}, ${disorder}, beta ${beta}, 128 chains`, ...lanes, ...shared });
    if (target)
      reportRow({
        work: "the same, through the command",
        wasm: await measureCommand(path, graph, beta, disorder),
        ...shared,
      });
  }
}
