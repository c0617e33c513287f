import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createStream } from "../../../src/core/random.ts";
import { createArena } from "../../../src/engine/backends.ts";
import { unpackRow } from "../../../src/engine/chains/chains.ts";
import { createChains } from "../../../src/engine/chains/create.ts";
import { count, estimate, grid, hardcore, matching, potts, sample } from "../../../src/index.ts";
import { drawParents } from "../../../src/methods/mcmc/population/run.ts";
import { createCliqueCase, createMultipartiteCase } from "../../support/coexistence.ts";
import { expectRefusal } from "../../support/refusals.ts";
import { computeIntervalZScore, expectWithin } from "../../support/statistics.ts";

const options = { method: "population", seed: 1, workers: 1 };
const twoSides = createMultipartiteCase([15, 16], 3);

test("resampling gives each chain its expected number of offspring to within one, and keeps parents in their lanes", async () => {
  const property = fc.property(
    fc.array(fc.double({ min: 1e-6, max: 50, noNaN: true }), { minLength: 1, maxLength: 128 }),
    fc.nat(),
    (weights, seed) => {
      const parents = drawParents(Float64Array.from(weights), createStream(seed));
      const total = weights.reduce((a, b) => a + b);
      weights.forEach((weight, chain) => {
        expect(parents[parents[chain]]).toBe(parents[chain]);
        expect(
          Math.abs(parents.filter((parent) => parent === chain).length - (weights.length * weight) / total),
        ).toBeLessThan(1 + 1e-9);
      });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test.each(
  [hardcore(grid(4, 4)), matching(grid(4, 4)), potts(grid(4, 4), { q: 5, beta: 0.5 })].flatMap((model) => [
    [model, "wasm"],
    [model, "js"],
  ]),
)("resampled chains are copies of their parents (%#)", (model, backend) => {
  const chains = createChains(model, createArena(backend));
  const readRows = () =>
    Array.from({ length: 128 }, (_, chain) => unpackRow(chains.exportRows(128), chain).join(""));
  chains.initialiseStates();
  chains.runSweeps(5);
  const before = readRows();
  const parents = Int32Array.from({ length: 128 }, (_, chain) =>
    chain % 3 === 0 ? chain : 3 * ((7 * chain) % 43),
  );
  chains.resampleChains(parents);
  expect(readRows()).toEqual(Array.from(parents, (parent) => before[parent]));
});

test("phases that separate continuously get their weights, with one result on any number of workers", async () => {
  const run = (workers) =>
    estimate(twoSides.model, { ...options, workers, error: 0.01, errorField: "marginals" });
  const result = await run(1);
  expectWithin(result.mean, twoSides.mean, 0.03);
  twoSides.marginals.forEach((expected, v) =>
    expectWithin({ value: result.marginals.values[v], error: result.marginals.errors[v] }, expected, 0.01),
  );
  expect(await run(2)).toEqual(result);
  const { logZ } = await count(twoSides.model, { ...options, epsilon: 0.04 });
  expect(logZ.upper - logZ.value).toBeLessThanOrEqual(0.04);
  expect(Math.abs(computeIntervalZScore(logZ, twoSides.logZ))).toBeLessThan(4);
});

test("the order parameter is weighted by population", async () => {
  const expected = createCliqueCase(8, 3, 0.5);
  const result = await estimate(expected.model, options);
  expectWithin(result.magnetisation, expected.magnetisation, 0.01);
  expectWithin(result.susceptibility, expected.susceptibility, 0.02);
});

test("samples come from both phases in proportion", async () => {
  const draws = await Array.fromAsync(sample(twoSides.model, { ...options, samples: 400 }));
  const [p] = twoSides.probabilities;
  expectWithin(
    {
      value: draws.filter(({ spins }) => spins.indexOf(1) < 15).length / 400,
      error: Math.sqrt((p * (1 - p)) / 400),
    },
    p,
    0.021,
  );
});

test("reverse runs expose a first-order transition that forward runs pass without noticing", async () => {
  const { model } = createCliqueCase(30, 100, 0.36);
  await expectRefusal(count(model, { ...options, budget: 15 }), "NOT_CONVERGED", /population: .* in reverse/);
});
