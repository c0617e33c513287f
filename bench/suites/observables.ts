import {
  createChain,
  estimate,
  hardcore,
  ising,
  potts,
  torus,
  type EstimateOptions,
  type Model,
} from "spinlane";
import { reportRow } from "../harness.ts";

/** The lower CPU time of two runs, in microseconds. */
async function measureCpuTime(run: () => unknown): Promise<number> {
  const times = await Array.fromAsync({ length: 2 }, async () => {
    const start = process.threadCpuUsage();
    await run();
    const { user, system } = process.threadCpuUsage(start);
    return user + system;
  });
  return Math.min(...times);
}

const REQUESTS: Record<string, EstimateOptions> = {
  default: {},
  histogram: { histogram: true },
  pairs: {
    pairs: [
      [0, 1],
      [0, 2],
    ],
  },
  correlation: { correlation: true },
  trace: { trace: true },
};

export default async function (): Promise<void> {
  const cases: [string, Model, number, typeof REQUESTS][] = [
    ["hard-core, torus 64x64, lambda 2", hardcore(torus(64, 64), { lambda: 2 }), 8000, REQUESTS],
    [
      "Ising, torus 64x64, beta 0.35",
      ising(torus(64, 64), { beta: 0.35 }),
      3000,
      { ...REQUESTS, overlap: { overlap: true } },
    ],
    ["Potts, torus 32x32, q 3, beta 0.8", potts(torus(32, 32), { q: 3, beta: 0.8 }), 6000, REQUESTS],
  ];
  for (const [name, model, sweeps, requests] of cases) {
    const chain = createChain(model, { chains: 128, seed: 1 });
    const bareTime = await measureCpuTime(() => chain.sweep(sweeps));
    for (const [request, options] of Object.entries(requests)) {
      const time = await measureCpuTime(() => estimate(model, { ...options, sweeps, seed: 1, workers: 1 }));
      // The first half of the sweeps is not measured, and so costs the same as bare ones.
      reportRow({
        work: `${name}: ${request}`,
        unit: "times bare sweeps",
        wasm: (2 * time) / bareTime - 1,
        target: "1.5",
      });
    }
  }
}
