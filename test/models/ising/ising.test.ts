import { describe, expect, test } from "vitest";
import {
  count,
  createChain,
  estimate,
  generateGraph,
  ising,
  sample,
  scan,
  torus,
} from "../../../src/index.ts";
import { computeIsingEnergy, enumerateModel } from "../../support/enumerate.ts";
import { createGraph } from "../../support/reference.ts";
import { irregular, isingModels, kite } from "../../support/small-models.ts";
import { expectUnbiased, expectWithin } from "../../support/statistics.ts";

const RUN = { seed: 1, workers: 1 };

describe.each(Object.entries(isingModels))("%s", (_, model) => {
  const { logZ, mean, variance, marginals, expectation } = enumerateModel(model);
  const n = model.graph.vertexCount;

  test.each(["exact", "glauber"])("the method %s gives the enumerated expectations", async (method) => {
    const result = await estimate(model, {
      ...RUN,
      method,
      marginals: true,
      ...(method === "glauber" && { error: 0.02 }),
    });
    expectWithin(result.mean, mean, 0.02);
    expectWithin(result.heatCapacity, (model.beta ** 2 * variance) / n, 0.05);
    const getMagnetisation = ({ spins }) => Math.abs(2 * spins.filter(Boolean).length - n) / n;
    const magnetisation = expectation(getMagnetisation);
    expectWithin(result.magnetisation, magnetisation, 0.02);
    expectWithin(
      result.susceptibility,
      n * expectation((state) => (getMagnetisation(state) - magnetisation) ** 2),
      0.03,
    );
    const { values, errors } = result.marginals;
    marginals.forEach((expected, v) => expectWithin({ value: values[v], error: errors[v] }, expected, 0.02));
  });

  test.each(["exact", "anneal"])("the method %s gives the enumerated log Z", async (method) => {
    const { value, upper } = (await count(model, { ...RUN, method, epsilon: 0.02 })).logZ;
    expectWithin({ value, error: (upper - value) / 2 }, logZ, 0.011);
  });
});

test.each(["glauber", "cftp", "swendsen-wang"])(
  "the method %s is unbiased, with power against 1%% of beta",
  (method) => {
    const createModel = (beta) =>
      ising(generateGraph("complete:n=7"), { beta, disorder: "gaussian", graphSeed: 3, field: 0.3 });
    const beta = 0.4;
    async function drawMean(samples, scale) {
      let sum = 0;
      for await (const { statistic } of sample(createModel(scale * beta), {
        ...RUN,
        method,
        samples,
        form: "statistic",
      }))
        sum += statistic;
      return sum / samples;
    }
    return expectUnbiased(drawMean, { ...enumerateModel(createModel(beta)), logSlope: beta });
  },
);

test("a huge beta gives the ground states of a frustrated triangle, and beta 0 counts all configurations", async () => {
  const triangle = generateGraph("cycle:n=3");
  const { logZ } = await count(ising(triangle, { beta: 1e6, coupling: -1 }));
  expect(logZ.value).toBeCloseTo(1e6 + Math.log(6), 6);
  expect((await count(ising(torus(40, 40), { beta: 0, pins: { 0: 1 } }))).count).toBe(String(2n ** 1599n));
});

test("the offset counts once in a model whose components go to different methods", async () => {
  const pairs = [
    [0, 1],
    ...Array.from({ length: 40 * 40 }, (_, i) => [2 + (i % 40), 2 + Math.floor(i / 40)]),
  ];
  const createModel = (offset) => ising(createGraph(42, pairs), { beta: 0.005, offset });
  const [plain, shifted] = await Promise.all(
    [0, 100].map((offset) => estimate(createModel(offset), { ...RUN, error: 1 })),
  );
  expect(shifted.method).not.toBe("exact");
  expect(shifted.mean.value - plain.mean.value).toBeCloseTo(100, 6);
});

test("two ordered blocks whose energy does not show their relative sign fail the checks of single-site updates", async () => {
  const pairs = [0, 20].flatMap((first) =>
    Array.from({ length: 400 }, (_, i) => [first + (i % 20), first + Math.floor(i / 20)]),
  );
  const graph = createGraph(40, [...pairs, [0, 20]]);
  // With alternating signs the magnetisation is near 0 in all four phases, and flips make every marginal 1/2.
  const weights = pairs.flatMap(([u, v]) => (u < v ? [[[u, v], (u + v) % 2 ? -1 : 1]] : []));
  const model = ising(graph, { beta: 0.2, weights: [...weights, [[0, 20], 1e-3]] });
  await expect(estimate(model, { ...RUN, method: "glauber", budget: 0.2 })).rejects.toThrow(
    /variance ratio of a site/,
  );
});

test.each([1, 40])("a user's %i chains keep their pins and report their energies", (chains) => {
  const model = isingModels["Ising with 0/1 spins, pins and an offset"];
  for (const method of ["glauber", "swendsen-wang"]) {
    const chain = createChain(model, { chains, method, seed: 1 });
    chain.setParameter(0.3);
    chain.sweep(5);
    const spins = chain.spins(chains - 1);
    expect([spins[1], spins[5]]).toEqual([1, 0]);
    expect(chain.statistic(chains - 1)).toBeCloseTo(computeIsingEnergy(model, spins), 10);
  }
});

test("a scan varies the field and the seed of the disorder", async () => {
  const options = {
    command: "count",
    model: "ising",
    graph: irregular,
    disorder: "gaussian",
    fields: { 0: 2 },
    ...RUN,
  };
  const rows = await Array.fromAsync(scan({ ...options, vary: { field: [0, -0.5], graphSeed: [1, 2] } }));
  expect(new Set(rows.map(({ logZ }) => logZ.value)).size).toBe(4);
  for (const { field, graphSeed, logZ } of rows)
    expect(logZ.value).toBeCloseTo(
      enumerateModel(ising(irregular, { disorder: "gaussian", fields: { 0: 2 }, field, graphSeed })).logZ,
      10,
    );
});

test.each([
  ["plus-minus", 1],
  ["gaussian", 3],
])("%s disorder has mean 0, variance 1 and fourth moment %i", (disorder, fourthMoment) => {
  const { weights } = ising(torus(200, 200), { disorder, graphSeed: 1 });
  const getMoment = (power) => weights.reduce((sum, weight) => sum + weight ** power, 0) / weights.length;
  // The variances of the three powers of a normal variate.
  [
    [1, 0, 1],
    [2, 1, 2],
    [4, fourthMoment, 96],
  ].forEach(([power, expected, variance]) =>
    expectWithin({ value: getMoment(power), error: Math.sqrt(variance / weights.length) }, expected, 0.04),
  );
});

test.each([
  [{ beta: -1 }, /beta must be/],
  [{ fields: [0, NaN, 0, 0, 0] }, /the field of "1" must be/],
  [
    {
      weights: [
        [[0, 1], 1],
        [[1, 0], 2],
      ],
    },
    /two different weights/,
  ],
  [{ disorder: "gaussian" }, /requires graphSeed/],
  [{ disorder: "gaussian", graphSeed: 1, weights: { "0,1": 2 } }, /one source, got weights and disorder/],
  [{ spins: "01", pins: { 0: -1 } }, /the pin of "0" must be/],
])("the options %j are refused", (options, message) => {
  expect(() => ising(kite, options)).toThrow(message);
});
