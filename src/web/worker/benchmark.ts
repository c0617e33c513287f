// WebAssembly against pure TypeScript, on the same chains.
import { createChain, gnp, siteCount, type Backend } from "spinlane";
import type { Settings } from "../settings.ts";
import { buildModel } from "./load.ts";

/** Site updates a second. */
export type Speeds = Record<Backend, number>;

const CHAINS = 128;
const ROUNDS = 8;
const ROUND_MS = 120;

/** The back ends alternate, so that load affects both equally, and each reports its fastest round. */
export function runBenchmark(settings: Settings): Speeds {
  const model = buildModel(gnp(10_000, { meanDegree: 5, seed: 1 }), settings);
  const backends = ["wasm", "js"] as const;
  const chains = backends.map((backend) => createChain(model, { backend, chains: CHAINS, seed: 1 }));
  const best = { wasm: 0, js: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    backends.forEach((backend, index) => {
      const start = performance.now();
      let sweeps = 0;
      for (; performance.now() - start < ROUND_MS; sweeps++) chains[index].sweep();
      const seconds = (performance.now() - start) / 1000;
      best[backend] = Math.max(best[backend], (sweeps * CHAINS * siteCount(model)) / seconds);
    });
  }
  return best;
}
