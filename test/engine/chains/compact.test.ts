import { expect, test } from "vitest";
import { createArena } from "../../../src/engine/backends.ts";
import { unpackRow } from "../../../src/engine/chains/chains.ts";
import { createChains } from "../../../src/engine/chains/create.ts";
import { count, estimate, generateGraph, gnp, hardcore, matching, sample } from "../../../src/index.ts";

const graph = gnp(2101, { meanDegree: 3, seed: 1 });
const createWeights = (length) => Array.from({ length }, (_, i) => 0.1 + (i % 5));

test.each([
  ["hard-core", hardcore(graph, { lambda: 0.7 })],
  ["weighted hard-core", hardcore(graph, { weights: createWeights(graph.vertexCount) })],
  ["matching", matching(graph, { lambda: 1.3 })],
  ["weighted matching", matching(graph, { weights: createWeights(graph.edgeCount) })],
])("32 %s chains agree between the back ends, their rows, statistics and indicators", (_, model) => {
  const [wasm, js] = ["wasm", "js"].map((backend) => createChains(model, createArena(backend), 2));
  for (const chains of [wasm, js]) chains.runSweeps(3);
  const rows = wasm.exportRows(32);
  expect(rows.data.toBase64()).toBe(js.exportRows(32).data.toBase64());
  const spins = Array.from({ length: 32 }, (_, chain) => unpackRow(rows, chain));
  const sums = spins.map((row) => row.reduce((a, b) => a + b));
  expect([...wasm.computeStatistics()]).toEqual(sums);
  expect([...wasm.computeStatistics(undefined, { ...wasm.getIndicators() })]).toEqual(sums);
  js.importConfigurations((chain) => spins[31 - chain]);
  expect([...js.computeStatistics()]).toEqual(sums.toReversed());
});

// On a long cycle, both models have Z = x^n with x = (1 + sqrt(1 + 4 lambda)) / 2. The errors are below 0.1% of the mean.
const n = 2 ** 16 + 1;
const cycle = generateGraph(`cycle:n=${n}`);
const lambda = 0.7;
const root = Math.sqrt(1 + 4 * lambda);
const mean = (n * (1 - 1 / root)) / 2;

test.each([
  ["hardcore", "cftp", hardcore],
  ["hardcore", "glauber", hardcore],
  ["matching", "glauber", matching],
])("on a large graph, 32 chains of %s by %s give the closed-form mean", async (_, method, create) => {
  const result = await estimate(create(cycle, { lambda }), { method, error: 10, seed: 1, workers: 1 });
  expect(result.details.chains).toBe(32);
  expect(result.mean.error).toBeLessThanOrEqual(10);
  expect(Math.abs(result.mean.value - mean)).toBeLessThan(5 * result.mean.error);
});

test("on a large graph, annealing 32 chains gives the closed-form log Z", async () => {
  const options = { method: "anneal", epsilon: 10, confidence: 0.9999, seed: 1, workers: 1 };
  const { logZ } = await count(hardcore(cycle, { lambda }), options);
  const expected = n * Math.log((1 + root) / 2);
  expect(logZ.lower).toBeLessThan(expected);
  expect(logZ.upper).toBeGreaterThan(expected);
  expect(logZ.upper - logZ.lower).toBeLessThanOrEqual(20);
});

test("on a large graph, 32 perfect samples are independent sets of the expected size", async () => {
  const draws = await Array.fromAsync(
    sample(hardcore(cycle, { lambda }), { method: "cftp", samples: 32, seed: 1 }),
  );
  expect(draws.some(({ spins }) => spins.some((spin, v) => spin && spins[(v + 1) % n]))).toBe(false);
  const average = draws.reduce((sum, { statistic }) => sum + statistic / 32, 0);
  expect(Math.abs(average - mean)).toBeLessThan(5 * Math.sqrt((n * lambda) / root ** 3 / 32));
});
