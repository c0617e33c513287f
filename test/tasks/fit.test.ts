import * as fc from "fast-check";
import { expect, test } from "vitest";
import { estimate, fit, gnp, grid, hardcore, InputError, matching, siteCount } from "../../src/index.ts";
import { listEdges, enumerateModel } from "../support/enumerate.ts";
import { createClique, createStar } from "../support/hard-instances.ts";
import { createGraph, readNamedGraph } from "../support/reference.ts";
import { irregular } from "../support/small-models.ts";

const cycle = (n) => Array.from({ length: n }, (_, v) => [v, (v + 1) % n]);
const everywhere = (model, target) => new Float64Array(siteCount(model)).fill(target);

test("the marginals of any fugacities lead back to them", async () => {
  const instances = [
    fc.constantFrom(hardcore, matching),
    fc.nat(),
    fc.array(fc.integer({ min: -30, max: 30 }), { minLength: 40, maxLength: 40 }),
  ];
  const property = fc.asyncProperty(...instances, async (define, seed, logs) => {
    const graph = gnp(8, { meanDegree: 3.5, seed });
    const weights = everywhere(define(graph), 0).map((_, site) => Math.exp(logs[site] / 10));
    const targets = Float64Array.from(enumerateModel(define(graph, { weights })).marginals);
    const found = await fit(define(graph), { targets, tolerance: 1e-4 });
    found.weights.forEach((weight, site) => expect(weight / weights[site]).toBeCloseTo(1, 3));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("unlisted sites keep their fugacity, pins hold, and a target of 0 is a fugacity of 0", async () => {
  const pins = { 7: 1 };
  const { weights } = await fit(hardcore(irregular, { lambda: 2.5, pins }), {
    targets: { 0: 0.5, 3: 0.1, 4: 0, 7: 1 },
  });
  expect([weights[1], weights[4], weights[7]]).toEqual([2.5, 0, 2.5]);
  const { marginals } = enumerateModel(hardcore(irregular, { weights, pins }));
  expect(marginals[0]).toBeCloseTo(0.5, 5);
  expect(marginals[3]).toBeCloseTo(0.1, 5);
});

test.each([
  [hardcore(grid(10, 10)), 0.25],
  [hardcore(createClique(8)), 0.11],
  [matching(readNamedGraph("c-60")), 0.27],
])("a fit from sampled marginals is within tolerance of the exact ones (%#)", async (model, target) => {
  const { weights, guarantee } = await fit(model, {
    targets: everywhere(model, target),
    method: "glauber",
    seed: 1,
  });
  const { marginals } = await estimate({ ...model, weights }, { method: "exact", marginals: true });
  expect(guarantee).toBe("estimated");
  expect(Math.max(...marginals.values.map((value) => Math.abs(value - target)))).toBeLessThan(0.005);
});

test("a hub gets the huge fugacity that it needs", async () => {
  const model = hardcore(createStar(100));
  const { weights } = await fit(model, { targets: everywhere(model, 0.3) });
  expect(Math.log(weights[0])).toBeCloseTo(Math.log(0.3) + 99 * Math.log(0.7) - 100 * Math.log(0.4), 2);
});

const pentagonBesideGrid = createGraph(105, [
  ...cycle(5),
  [0, 5],
  ...listEdges(grid(10, 10)).map((edge) => edge.map((v) => v + 5)),
]);

test.each([
  [hardcore(createClique(3)), 0.34, /"0", "1", "2" exclude each other.*1\.02/],
  [hardcore(createClique(2)), 0.5, /exclude each other/],
  [matching(createStar(4)), 0.3, /"0,1".*exclude each other/],
  [hardcore(createGraph(5, cycle(5))), 0.42, /any mixture of independent sets/],
  [matching(createClique(3)), 0.4, /any mixture of matchings/],
  [hardcore(pentagonBesideGrid), 0.43, /around "[0-4]"/],
  [hardcore(createGraph(1, [])), 1, /no finite fugacity keeps "0"/],
  [hardcore(createClique(2), { pins: { 1: 1 } }), 0.2, /pins hold "0" at 0/],
  [hardcore(createStar(2000)), 0.3, /"0" would need a fugacity above/],
  [hardcore(createClique(2)), -0.1, /from 0 to 1/],
])("impossible targets are refused with the reason (%#)", async (model, target, reason) => {
  const failure = await fit(model, { targets: everywhere(model, target), seed: 1 }).catch((error) => error);
  expect(failure).toBeInstanceOf(InputError);
  expect(failure.message).toMatch(reason);
});

test.each(["exact", "glauber"])("a relative tolerance holds for small targets under %s", async (method) => {
  const graph = grid(3, 3);
  const targets = [0.047, 0.01, 0.047, 0.2, 0.02, 0.047, 0.047, 0.3, 0.047];
  const found = await fit(hardcore(graph), { targets, relativeTolerance: 0.02, method, seed: 1, workers: 1 });
  const { marginals } = enumerateModel(hardcore(graph, { weights: found.weights }));
  targets.forEach((target, site) => expect(Math.abs(marginals[site] / target - 1)).toBeLessThan(0.02));
  expect(found.relativeDeviation).toBeLessThanOrEqual(0.02);
});
