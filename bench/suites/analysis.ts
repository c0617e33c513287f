// Walk trees and mixing-time bounds, on one thread. No peer has either.
import { count, estimate, gnp, hardcore, matching, mixing, randomRegular, type RunOptions } from "spinlane";
import { reportRow, measureSeconds } from "../harness.ts";

async function reportTask(work: string, run: (options: RunOptions) => Promise<unknown>): Promise<void> {
  const measureBackend = (backend: RunOptions["backend"]): Promise<number> =>
    measureSeconds(() => run({ backend, seed: 1, workers: 1 }), 2);
  reportRow({ work, unit: "s", wasm: await measureBackend("wasm"), js: await measureBackend("js") });
}

export default async function (): Promise<void> {
  const cubic = randomRegular(1000, 3, { seed: 1 });
  const sparse = gnp(100_000, { meanDegree: 3, seed: 1 });
  const small = gnp(5000, { meanDegree: 5, seed: 1 });
  const method = "weitz";
  await reportTask("weitz: hard-core log Z to 0.02, cubic, n = 1000", (options) =>
    count(hardcore(cubic), { ...options, method, epsilon: 0.02 }),
  );
  await reportTask("weitz: matching log Z to 0.002, cubic, n = 1000", (options) =>
    count(matching(cubic), { ...options, method, epsilon: 0.002 }),
  );
  await reportTask("weitz: hard-core marginals, mean to 10, G(1e5, 3/n), lambda 0.1", (options) =>
    estimate(hardcore(sparse, { lambda: 0.1 }), { ...options, method, error: 10, marginals: true }),
  );
  await reportTask("mixing: hard-core, G(5000, 5/n), lambda 0.7, 4 blocks", (options) =>
    mixing(hardcore(small, { lambda: 0.7 }), { ...options, blocks: 4 }),
  );
  await reportTask("mixing: matching, G(5000, 5/n), lambda 0.15, 4 blocks", (options) =>
    mixing(matching(small, { lambda: 0.15 }), { ...options, blocks: 4 }),
  );
}
