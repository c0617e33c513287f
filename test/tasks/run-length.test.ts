import { afterEach, expect, test, vi } from "vitest";
import { Chains } from "../../src/engine/chains/chains.ts";
import { PottsSteps } from "../../src/engine/chains/potts-steps.ts";
import { PottsChains } from "../../src/engine/chains/potts.ts";
import { estimate, potts, sample, torus } from "../../src/index.ts";

afterEach(() => vi.restoreAllMocks());

const model = potts(torus(4, 4), { q: 3, beta: 1 });

/** The sum of argument `index` over the calls on the object that was called last. Tempering updates the target replica last. */
function sumLastCalls({ mock: { calls, contexts } }, index) {
  return calls.reduce((sum, call, i) => sum + (contexts[i] === contexts.at(-1) ? (call[index] ?? 1) : 0), 0);
}

test.each(
  [1, 3, 4, 7].flatMap((sweeps) =>
    ["glauber", "swendsen-wang", "tempering"].map((method) => [method, sweeps]),
  ),
)("%s runs exactly %i sweeps when told to", async (method, sweeps) => {
  const options = { method, sweeps, seed: 1, workers: 1 };
  const hasClusters = method === "swendsen-wang";
  const onLanes = hasClusters
    ? vi.spyOn(PottsChains.prototype, "stepClusters")
    : vi.spyOn(Chains.prototype, "runSweeps");
  const { guarantee, details } = await estimate(model, options);
  expect([guarantee, details.burnIn + details.sweeps, sumLastCalls(onLanes, 0)]).toEqual([
    "unchecked",
    sweeps,
    sweeps,
  ]);

  const spy = (hasClusters ? vi.spyOn(PottsSteps.prototype, "stepClusters") : onLanes).mockClear();
  await Array.fromAsync(sample(model, { ...options, samples: hasClusters ? 1 : 2 }));
  expect(sumLastCalls(spy, hasClusters ? 1 : 0)).toBe(sweeps);
});
