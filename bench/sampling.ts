// Measurements shared by the suites of the three models.
import { createChain, estimate, siteCount, type Backend, type Model } from "spinlane";
import { reportRow, measureSeconds } from "./harness.ts";

export async function measureBothBackends(
  measure: (backend: Backend) => Promise<number>,
): Promise<{ wasm: number; js: number }> {
  return { wasm: await measure("wasm"), js: await measure("js") };
}

/** Nanoseconds for one site's update in one of 128 chains, after burn-in. A run is `slowdown` times shorter than a hard-core one. */
export async function measureLaneUpdate(
  model: Model,
  backend: Backend,
  slowdown = model.kind === "potts" ? 10 : 1,
): Promise<number> {
  const chain = createChain(model, { chains: 128, seed: 1, backend });
  const updateCount = 128 * siteCount(model);
  const sweepCount = Math.ceil((backend === "js" ? 1e8 : 1e9) / slowdown / updateCount);
  chain.sweep(sweepCount);
  return (1e9 * (await measureSeconds(() => chain.sweep(sweepCount)))) / (sweepCount * updateCount);
}

const OVERHEAD_TARGET = { unit: "times bare sweeps", target: "at most 1.5; goal 1.2" };

/** `baseline` is the time of an update with one fugacity. */
export async function reportWeights(model: Model, baseline: number): Promise<void> {
  const weights = Float64Array.from(
    { length: siteCount(model) },
    (_, site) => 0.2 + ((site * 0.6180339887) % 1),
  );
  reportRow({
    work: "the same, per-site weights",
    wasm: (await measureLaneUpdate({ ...model, weights } as Model, "wasm")) / baseline,
    ...OVERHEAD_TARGET,
  });
}

/** A complete `estimate`, with its set-up, in which half of the sweeps are measured. */
export async function reportMarginals(model: Model, baseline: number): Promise<void> {
  const sweepCount = 1024;
  const seconds = await measureSeconds(
    () => estimate(model, { sweeps: sweepCount, marginals: true, workers: 1, seed: 1 }),
    2,
  );
  reportRow({
    work: "the same, estimate with marginals",
    wasm: (1e9 * seconds) / (sweepCount * 128 * siteCount(model)) / baseline,
    ...OVERHEAD_TARGET,
  });
}

/** Consumes an iterable, and returns its length. */
export async function drainIterable(items: AsyncIterable<unknown>): Promise<number> {
  let count = 0;
  for (const iterator = items[Symbol.asyncIterator](); !(await iterator.next()).done;) count++;
  return count;
}
