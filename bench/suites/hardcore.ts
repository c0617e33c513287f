import { execFileSync } from "node:child_process";
import { createChain, gnp, hardcore, sample, type Backend, type Model } from "spinlane";
import { writeGraphFile, measurePeer, reportRow, measureSeconds } from "../harness.ts";
import {
  drainIterable,
  measureBothBackends,
  measureLaneUpdate,
  reportMarginals,
  reportWeights,
} from "../sampling.ts";

const LAMBDA = 0.7;
const createModel = (n: number): Model => hardcore(gnp(n, { meanDegree: 5, seed: 1 }), { lambda: LAMBDA });

function measureGraphTool({ graph }: Model): { name: string; value: number | undefined } {
  const sweeps = Math.ceil(3e6 / graph.vertexCount);
  const measured = measurePeer(
    "hardcore",
    "graph-tool",
    writeGraphFile(graph),
    "--fugacity",
    LAMBDA,
    "--sweeps",
    sweeps,
  );
  return { name: "graph-tool", value: measured?.ns_per_update };
}

async function measureSingleChain(model: Model, backend: Backend): Promise<number> {
  const chain = createChain(model, { scan: "random", seed: 1, backend });
  chain.sweep(20);
  return (1e9 * (await measureSeconds(() => chain.sweep(100)))) / (100 * model.graph.vertexCount);
}

/** The peak resident memory, in GB, of a process that generates the graph and draws 128 samples. */
function measurePeakMemory(): number {
  const script = `import { gnp, hardcore, sample } from "spinlane";
    const model = hardcore(gnp(1e7, { meanDegree: 5, seed: 1 }), { lambda: ${LAMBDA} });
    for await (const draw of sample(model, { samples: 128, sweeps: 4, workers: 1, seed: 1 }));
    console.log(process.resourceUsage().maxRSS);`;
  return (
    Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" })) *
    1024e-9
  );
}

export default async function (): Promise<void> {
  const model = createModel(1e5);
  const peerResult = measureGraphTool(model);
  const lanes = await measureBothBackends((backend) => measureLaneUpdate(model, backend));
  reportRow({
    work: "G(1e5,5/n), 128 chains",
    unit: "ns an update",
    ...lanes,
    peer: peerResult,
    target: "300 times; goal 800",
  });
  reportRow({
    work: "the same, one chain, random scan",
    unit: "ns an update",
    ...(await measureBothBackends((backend) => measureSingleChain(model, backend))),
    peer: peerResult,
    target: "7 times; goal 12",
  });

  const measurePerfectSamples = (backend: Backend, samples: number, workers: number): Promise<number> =>
    measureSeconds(() => drainIterable(sample(model, { samples, workers, backend, seed: 1 })), 2);
  reportRow({
    work: "the same, a perfect sample, drawing 512",
    unit: "ms",
    ...(await measureBothBackends(
      async (backend) => (1e3 * (await measurePerfectSamples(backend, 512, 1))) / 512,
    )),
    peer: { name: "a graph-tool sweep", value: peerResult.value && peerResult.value / 10 },
    target: "1 time; goal 3.3",
  });
  reportRow({
    work: "the same, 4096 samples: one worker over two",
    unit: "times",
    wasm: (await measurePerfectSamples("wasm", 4096, 1)) / (await measurePerfectSamples("wasm", 4096, 2)),
    target: "1.8",
  });

  await reportWeights(model, lanes.wasm);
  await reportMarginals(model, lanes.wasm);

  const large = createModel(1e6);
  reportRow({
    work: "G(1e6,5/n), 128 chains",
    unit: "ns an update",
    ...(await measureBothBackends((backend) => measureLaneUpdate(large, backend))),
    peer: measureGraphTool(large),
    target: "300 times; goal 800",
  });
  reportRow({
    work: "the same, one perfect sample, with all its set-up",
    unit: "s",
    wasm: await measureSeconds(() => drainIterable(sample(createModel(1e6), { seed: 1 })), 1),
  });
  reportRow({
    work: "G(1e7,5/n), 128 samples, one worker: peak memory",
    unit: "GB",
    wasm: measurePeakMemory(),
    target: "1.5; goal 0.7",
  });
}
