import { expect, test } from "vitest";
import { count, estimate, hardcore, potts, sample, toGraph, torus } from "../../../src/index.ts";
import { DIRECT_REQUEST } from "../../../src/methods/method.ts";
import { Job } from "../../../src/engine/job.ts";
import { phaseMethods } from "../../../src/methods/mcmc/phases/index.ts";
import { createCliqueCase, createMultipartiteCase } from "../../support/coexistence.ts";
import { listEdges } from "../../support/enumerate.ts";
import { expectRefusal } from "../../support/refusals.ts";
import { computeIntervalZScore, expectWithin } from "../../support/statistics.ts";

const options = { method: "phases", seed: 1, workers: 1 };
const threeParts = createMultipartiteCase([16, 15, 15], 3);

function expectInterval(result, logZ, epsilon) {
  expect(result.method).toBe("phases");
  expect(result.logZ.upper - result.logZ.value).toBeLessThanOrEqual(epsilon);
  expect(Math.abs(computeIntervalZScore(result.logZ, logZ))).toBeLessThan(4);
}

test("three phases of unequal weight get their probabilities, means and marginals", async () => {
  const result = await estimate(threeParts.model, { ...options, error: 0.01, errorField: "marginals" });
  expect(result.phases).toHaveLength(3);
  result.phases.forEach(({ probability, mean }, phase) => {
    expectWithin(probability, threeParts.probabilities[phase], 0.02);
    expectWithin(mean, 0.75 * [16, 15, 15][phase], 0.05);
  });
  expectWithin(result.mean, threeParts.mean, 0.03);
  threeParts.marginals.forEach((expected, v) =>
    expectWithin({ value: result.marginals.values[v], error: result.marginals.errors[v] }, expected, 0.01),
  );
  expectInterval(await count(threeParts.model, { ...options, epsilon: 0.02 }), threeParts.logZ, 0.02);
});

test("a path from a ground state counts the excitations: hard squares agree with elimination", async () => {
  const model = hardcore(torus(10, 10), { lambda: 40, weights: { 0: 10, 1: 90 } });
  const { logZ } = await count(model, { method: "exact" });
  expectInterval(await count(model, { ...options, epsilon: 0.01 }), logZ.value, 0.01);
});

test("samples come from every phase in proportion, independently, on any number of workers", async () => {
  const drawParts = async (workers) => {
    const draws = await Array.fromAsync(sample(threeParts.model, { ...options, samples: 3000, workers }));
    return draws.map(({ spins }) => Number(spins.indexOf(1) >= 16));
  };
  const parts = await drawParts(1);
  const p = 1 - threeParts.probabilities[0];
  const expectFraction = (values, expected) =>
    expectWithin(
      {
        value: values.filter(Boolean).length / values.length,
        error: Math.sqrt((1.1 * expected) / values.length),
      },
      expected,
      0.012,
    );
  expectFraction(parts, p);
  expectFraction(
    parts.slice(1).map((part, i) => part & parts[i]),
    p * p,
  );
  expect(await drawParts(2)).toEqual(parts);
});

test("the ordered and disordered phases of a first-order transition add up", async () => {
  const expected = createCliqueCase(30, 100, 0.325);
  const result = await estimate(expected.model, options);
  expect(result.phases).toHaveLength(2);
  expectWithin(result.mean, expected.mean, 25);
  expectWithin(result.magnetisation, expected.magnetisation, 0.06);
  expectWithin(result.susceptibility, expected.susceptibility, 1.5);
  expectInterval(await count(expected.model, options), expected.logZ, 0.3);
});

test("a phase in which only part of the graph is ordered is found, and refused since no path weighs it", async () => {
  // Two cliques under three hubs. At this beta each is at its own transition.
  const clique = listEdges(createCliqueCase(27, 2, 0).model.graph);
  const hubEdges = [54, 55, 56].flatMap((hub) => Array.from({ length: 54 }, (_, v) => [v, hub]));
  const graph = toGraph([...clique, ...clique.map(([u, v]) => [u + 27, v + 27]), ...hubEdges]);
  await expectRefusal(
    count(potts(graph, { q: 200, beta: 0.36 }), { ...options, budget: 12 }),
    "NOT_CONVERGED",
    /phases: (no path reaches|after \d+ sweeps)/,
  );
});

test("a model with one phase is left to the other methods", async () => {
  const request = { ...DIRECT_REQUEST, confidence: 0.95 };
  await expect(phaseMethods[0].count(hardcore(torus(8, 8)), request, new Job({ seed: 1 }))).rejects.toThrow(
    /all chains ended in one phase/,
  );
});
