// The worm and the clique blocks where Glauber dynamics is frozen. Expected values are from elimination or closed forms.
import { expect, test } from "vitest";
import {
  count,
  estimate,
  grid,
  hardcore,
  matching,
  randomRegular,
  sample,
  torus,
} from "../../../src/index.ts";
import { listEdges } from "../../support/enumerate.ts";
import { createGraph } from "../../support/reference.ts";
import { expectUnbiased, expectWithin } from "../../support/statistics.ts";

function createLineGraph(graph) {
  const edges = listEdges(graph);
  const pairs = edges.flatMap((ends, e) =>
    edges.slice(0, e).flatMap((other, f) => (other.some((v) => ends.includes(v)) ? [[e, f]] : [])),
  );
  return createGraph(edges.length, pairs);
}

const cubic = randomRegular(40, 3, { seed: 1 });
const weights = Float64Array.from({ length: 60 }, (_, edge) => 10 ** (Math.sin(edge) / 2));
const path = grid(1, 42);

test.each([
  ["worm", "dimers of every winding on a torus", matching(torus(6, 6), { perfect: true })],
  ["worm", "weighted perfect matchings with odd cycles", matching(cubic, { weights, perfect: true })],
  ["worm", "a monomer that parity forces", matching(grid(5, 7), { lambda: 1e12 })],
  ["worm", "the two matchings of a long cycle", matching(torus(1, 100), { lambda: 1e30 })],
  [
    "worm",
    "the ends of a long augmenting path",
    matching(path, { weights: listEdges(path).map((_, e) => (e % 2 ? 4e12 : 1e12)) }),
  ],
  ["cliques", "a line graph", hardcore(createLineGraph(cubic), { lambda: 300 })],
  ["cliques", "weighted matchings", matching(cubic, { weights: weights.map((weight) => 100 * weight) })],
])("%s gives the marginals of %s", async (method, _, model) => {
  const expected = await estimate(model, { method: "exact", marginals: true });
  const options = { method, error: 0.015, errorField: "marginals", seed: 1, workers: 1 };
  const { mean, marginals } = await estimate(model, options);
  expectWithin(mean, expected.mean.value, 0.02);
  expected.marginals.values.forEach((marginal, site) =>
    expectWithin({ value: marginals.values[site], error: marginals.errors[site] }, marginal, 0.015),
  );
});

test.each([
  ["weighted perfect matchings", matching(cubic, { weights, perfect: true })],
  ["matchings at 1e12", matching(grid(6, 6), { lambda: 1e12 })],
])("annealing with worms gives log Z of %s", async (_, model) => {
  const expected = await count(model, { method: "exact" });
  const { logZ, details } = await count(model, { method: "anneal", epsilon: 0.15, seed: 1, workers: 1 });
  expect(details.dynamics).toBe("worm");
  expectWithin({ value: logZ.value, error: (logZ.upper - logZ.lower) / 4 }, expected.logZ.value, 0.075);
});

test("the worm has no 1% bias in the weight of the horizontal dimers", async () => {
  const graph = grid(4, 6);
  const isHorizontal = listEdges(graph).map(([u, v]) => v === u + 1);
  const createModel = (scale) =>
    matching(graph, { perfect: true, weights: isHorizontal.map((horizontal) => (horizontal ? scale : 1)) });
  // The cumulants of the number of horizontal dimers are the derivatives of log Z.
  const step = 1e-3;
  const [below, at, above] = await Promise.all(
    [-step, 0, step].map(async (tilt) => (await count(createModel(Math.exp(tilt)))).logZ.value),
  );
  async function drawMean(samples, scale) {
    let sum = 0;
    const options = { method: "worm", samples, seed: scale === 1 ? 1 : 2, workers: 1, sweeps: 12 };
    for await (const { spins } of sample(createModel(scale), options))
      for (let e = 0; e < spins.length; e++) sum += spins[e] * isHorizontal[e];
    return sum / samples;
  }
  await expectUnbiased(drawMean, {
    mean: (above - below) / (2 * step),
    variance: (above - 2 * at + below) / step ** 2,
  });
});

const clique = createLineGraph(
  createGraph(
    15,
    [...Array(14).keys()].map((v) => [v, 14]),
  ),
);

test.each([
  ["worm", matching(cubic, { weights, perfect: true })],
  ["worm", matching(grid(3, 3), { lambda: 50 })],
  ["cliques", hardcore(clique, { lambda: 20, weights: { 3: 9 } })],
  ["cliques", matching(grid(3, 3), { lambda: 10 })],
])("%s gives the same samples on both back ends and any number of workers", async (method, model) => {
  const drawSamples = (options) =>
    Array.fromAsync(sample(model, { method, samples: 400, seed: 1, ...options }), ({ spins }) =>
      spins.join(""),
    );
  const expected = await drawSamples({ workers: 1 });
  expect(new Set(expected).size).toBeGreaterThan(10);
  expect(await drawSamples({ workers: 1, backend: "js" })).toEqual(expected);
  expect(await drawSamples({ workers: 2 })).toEqual(expected);
});
