import { expect, test } from "vitest";
import {
  analyze,
  estimateInfluence,
  gnp,
  hardcore,
  influenceMatrix,
  matching,
  potts,
  randomRegular,
} from "../../src/index.ts";
import { analyses, createGraph, readNamedGraph } from "../support/reference.ts";
import { expectRefusal } from "../support/refusals.ts";

const petersen = readNamedGraph("petersen");
const expected = analyses.find(({ id }) => id === "petersen");

test("a small hard-core model gets every figure, each with its status", async () => {
  const result = await analyze(hardcore(petersen), { seed: 1, data: true, set: [0, 1] });
  const { spectralRadius, glauber } = expected.hardcore[0];
  expect(result).toMatchObject({
    threshold: { criticalFugacity: expect.closeTo(4, 12) },
    influence: { spectralRadius: expect.closeTo(spectralRadius, 9), signed: { length: 10 } },
    glauber: { spectralGap: expect.closeTo(glauber.spectralGap, 10), mixingTime: glauber.mixingTime },
    walkTree: { marginal: expect.closeTo(0.236842, 6), treeInfluence: expect.closeTo(2.2807, 4) },
    expansion: {
      lower: expect.closeTo(expected.expansion.alpha, 10),
      upper: expect.closeTo(expected.expansion.alpha, 10),
    },
    treeExcess: { size: 2 },
    auto: { method: "exact" },
    status: {
      "glauber.mixingTime": "exact",
      "entropy.tensorisation": "lower bound",
      "blocks.mean": "estimate",
    },
  });
  expect(result.conclusion).toMatch(/^This instance is inside a proved regime.*method exact/);
  for (const path of Object.keys(result.status)) expect(result).toHaveProperty(path);
});

test("a large model gets bounds and estimates, and names what it skips", async () => {
  const result = await analyze(hardcore(gnp(2000, { meanDegree: 5, seed: 1 }), { lambda: 0.5 }), {
    seed: 1,
    samples: 256,
    workers: 1,
  });
  expect(result.status).toMatchObject({
    "branching.max": "lower bound",
    "influence.signedLargestEigenvalue": "estimate",
  });
  expect([result.glauber, result.pinnings, result.influence.spectralRadius]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(result.skipped.length).toBe(5);
  for (const { reason } of result.skipped) expect(reason).toMatch(/limit/);
  expect(result.conclusion).toMatch(/only if it is a typical G\(n, d\/n\).*cftp/);
});

test("a Potts model is placed against the polymer theorem", async () => {
  const [warm, cold] = await Promise.all(
    [2, 60].map((beta) => analyze(potts(petersen, { q: 3, beta }), { seed: 1 })),
  );
  expect(warm.polymer.sampling.leastBeta.lower).toBeCloseTo(52, 0);
  expect(warm.polymer.mixing.leastBeta.upper).toBeCloseTo(1.294, 3);
  expect(warm.conclusion).toMatch(/outside the polymer theorem.*mixing condition holds/);
  expect(cold.conclusion).toMatch(/is inside the polymer theorem/);
});

test("models with little or nothing in them are analysed", async () => {
  for (const n of [0, 1, 2]) {
    const graph = createGraph(n, n === 2 ? [[0, 1]] : []);
    for (const model of [
      hardcore(graph),
      hardcore(graph, { lambda: 0 }),
      matching(graph),
      potts(graph, { q: 2, beta: 1 }),
    ])
      expect(
        JSON.stringify(await analyze(model, { seed: 1 }), (_, value) =>
          Number.isNaN(value) ? "NaN" : value,
        ),
      ).not.toMatch(/NaN|undefined/);
  }
});

test("a bad setting, or a tree that was asked for and is too large, is an error and not a skip", async () => {
  for (const bad of [
    { root: "x" },
    { blockSize: 11 },
    { xi: 0 },
    { set: ["x"] },
    { samples: 3 },
    { depth: -1 },
  ])
    await expect(analyze(hardcore(petersen), bad)).rejects.toThrow(
      bad.root || bad.set ? '"x"' : Object.keys(bad)[0],
    );
  const large = hardcore(randomRegular(200, 4, { seed: 1 }));
  await expect(analyze(large, { root: 0 })).rejects.toThrow(/limit of 250000/);
  await expectRefusal(analyze(large, { timeLimit: 0.01 }), "TIME_LIMIT", /time limit/);
});

test("the sampled eigenvalue of a graph with no edges is 0, though it has far more sites than samples", async () => {
  const { value, error } = await estimateInfluence(hardcore(createGraph(5000, [])), {
    seed: 1,
    samples: 1024,
  });
  expect([Math.abs(value) < 4 * error, error < 0.1]).toEqual([true, true]);
});

test.each([hardcore, matching])(
  "the sampled eigenvalue agrees with the exact one on a tree-like graph",
  async (define) => {
    const model = define(gnp(120, { meanDegree: 1.8, seed: 1 }), { lambda: 1 });
    const { value, error } = await estimateInfluence(model, { seed: 1 });
    expect(Math.abs(value - (await influenceMatrix(model)).signedLargestEigenvalue)).toBeLessThan(4 * error);
    expect(error).toBeLessThan(value / 20);
  },
);
