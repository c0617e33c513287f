// Instances on which chains can appear converged must give a correct result or a refusal.
import { expect, test } from "vitest";
import { findEdge } from "../../../src/graph/graph.ts";
import {
  estimate,
  grid,
  hardcore,
  matching,
  potts,
  randomRegular,
  sample,
  torus,
} from "../../../src/index.ts";
import {
  createBipartiteRegular,
  createBridged,
  createCompleteBipartite,
  createPlanted,
  createStar,
} from "../../support/hard-instances.ts";
import { enumerateModel } from "../../support/enumerate.ts";
import { createGraph } from "../../support/reference.ts";
import { expectWithin } from "../../support/statistics.ts";
import { createTrap } from "../../support/traps/index.ts";
import { expectRefusal } from "../../support/refusals.ts";

const estimateMarginals = (model, method) => estimate(model, { method, marginals: true, seed: 1 });
const getMarginal = ({ marginals }, i) => ({ value: marginals.values[i], error: marginals.errors[i] });

test.each([20, 24])(
  "K(20,%i) at fugacity 10 defeats Glauber, which says so, but not tempering or auto",
  async (b) => {
    const model = hardcore(createCompleteBipartite(20, b), { lambda: 10 });
    const z = 11 ** 20 + 11 ** b - 1;
    await expectRefusal(estimateMarginals(model, "glauber"), "NOT_CONVERGED", /glauber: /);
    for (const method of ["tempering", "auto"]) {
      const result = await estimateMarginals(model, method);
      expectWithin(getMarginal(result, 0), (10 * 11 ** 19) / z, 0.02);
      expectWithin(getMarginal(result, 20), (10 * 11 ** (b - 1)) / z, 0.02);
    }
  },
);

test.each([
  ["an ordered torus", () => hardcore(torus(64, 64), { lambda: 6 }), "glauber"],
  ["a planted independent set", () => hardcore(createPlanted(6000, 840, 100)), "glauber"],
  [
    "Potts just before its first-order transition",
    () => potts(randomRegular(4000, 3, { seed: 1 }), { q: 10, beta: 1.98 }),
    "glauber",
  ],
  [
    "Potts just after it",
    () => potts(randomRegular(4000, 3, { seed: 1 }), { q: 10, beta: 2.03 }),
    "swendsen-wang",
  ],
  ["matchings at fugacity 1e6", () => matching(grid(32, 32), { lambda: 1e6 }), "glauber"],
  ["two expanders joined by an edge", () => potts(createBridged(200), { q: 3, beta: 3 }), "glauber"],
])("%s gives no number", async (_, model, method) => {
  await expectRefusal(estimate(model(), { method, seed: 1, budget: 10 }), "NOT_CONVERGED", `${method}: `);
});

test("a bipartite random graph at high fugacity gives no Glauber samples", async () => {
  await expectRefusal(
    sample(hardcore(createBipartiteRegular(2000, 6), { lambda: 10 }), {
      method: "glauber",
      seed: 1,
      budget: 10,
    }).provenance(),
    "NOT_CONVERGED",
    /glauber: .*variance ratio/,
  );
});

test("auto crosses the edge between two expanders", async () => {
  const graph = createBridged(1000);
  const result = await estimateMarginals(potts(graph, { q: 3, beta: 3 }), "auto");
  expectWithin(getMarginal(result, findEdge(graph, 0, 1000)), Math.exp(3) / (Math.exp(3) + 2), 0.02);
});

test("one pin turns an entire ordered graph to its colour", async () => {
  const model = potts(randomRegular(500, 3, { seed: 1 }), { q: 5, beta: 3, pins: { 0: 3 } });
  const { colourMarginals } = await estimateMarginals(model, "glauber");
  expect(colourMarginals.values[5 * 250 + 3]).toBeGreaterThan(0.99);
});

test.each(["auto", "glauber", "tempering"])("%s is right on a star with 2000 leaves", async (method) => {
  const graph = createStar(2000);
  expectWithin((await estimateMarginals(hardcore(graph), method)).mean, 1000, 1);
  expectWithin((await estimateMarginals(matching(graph), method)).mean, 2000 / 2001, 0.01);
  expectWithin(
    (await estimateMarginals(potts(graph, { q: 3, beta: 0.5 }), method)).mean,
    (2000 * Math.exp(0.5)) / (Math.exp(0.5) + 2),
    1,
  );
});

test.each([
  [
    "two triangles",
    createGraph(6, [
      [0, 1],
      [0, 2],
      [1, 2],
      [0, 5],
      [3, 4],
      [3, 5],
      [4, 5],
    ]),
  ],
  ["two expanders", createBridged(20)],
])("the susceptibility of %s joined by an edge allows for flips that no draw showed", async (_, graph) => {
  // At beta 9 nothing else moves, so M is 1, or 0 when the edge is cut.
  const cut = 1 / (1 + Math.exp(9));
  for (let seed = 0; seed < 8; seed++) {
    const { susceptibility } = await estimate(potts(graph, { q: 2, beta: 9 }), { seed });
    const expected = graph.vertexCount * cut * (1 - cut);
    expectWithin(susceptibility, expected, 5 * expected);
  }
});

test("errors allow for excursions into a minor phase that a run did not make", async () => {
  // K29 with q = 28, below its transition. About one run in five makes no excursion into the ordered phase.
  const trap = await createTrap("potts-first-order", 2066);
  for (let seed = 2066; seed < 2076; seed++) {
    const { mean } = await estimate(trap.model, { method: "glauber", seed });
    expectWithin(mean, trap.expected.mean, 1);
    expect(Math.abs(mean.value - trap.expected.mean)).toBeLessThan(3.5 * mean.error);
  }
});

test("errors from perfect starts allow for a state that is rare but lasts", async () => {
  // The sets of size 4 have probability about 1 / lambda, and some last about lambda sweeps.
  const model = hardcore(
    createGraph(8, [
      [0, 1],
      [0, 2],
      [0, 3],
      [0, 4],
      [2, 6],
      [3, 5],
      [5, 7],
    ]),
    { lambda: 3000 },
  );
  const { mean, marginals } = enumerateModel(model);
  for (let seed = 0; seed < 8; seed++) {
    const result = await estimate(model, { method: "cftp", marginals: true, seed });
    expectWithin(result.mean, mean, 0.05);
    marginals.forEach((p, v) => expectWithin(getMarginal(result, v), p, 0.05));
  }
});
