// Potts models with a negative beta or with weights, against enumeration.
import { describe, expect, test } from "vitest";
import { count, createChain, estimate, mixing, potts } from "../../../src/index.ts";
import { enumerateModel } from "../../support/enumerate.ts";
import { hub, irregular, kite } from "../../support/small-models.ts";
import { expectWithin } from "../../support/statistics.ts";

const options = { seed: 1, workers: 1 };

describe.each([
  ["a negative beta", potts(irregular, { q: 3, beta: -1.5 })],
  ["a tiny beta", potts(kite, { q: 2, beta: -1e-9 })],
  [
    "weights and pins",
    potts(hub, { q: 3, beta: 0.8, weights: { "0,1": -2, "3,4": 0, "3,5": 2.5 }, pins: { 0: 1, 1: 1 } }),
  ],
])("with %s", (_, model) => {
  const expected = enumerateModel(model);

  test.each(["exact", "glauber", "kempe"])("%s gives the moments and the marginals", async (method) => {
    const { mean, variance, marginals } = await estimate(model, {
      ...options,
      method,
      marginals: true,
      error: 0.01,
    });
    expectWithin(mean, expected.mean, 0.01);
    expectWithin(variance, expected.variance, 0.1);
    expect(marginals.values).toHaveLength(model.graph.edgeCount);
    marginals.values.forEach((value, e) =>
      expectWithin({ value, error: marginals.errors[e] }, expected.marginals[e], 0.02),
    );
  });

  test.each(["exact", "anneal"])("%s gives log Z", async (method) => {
    const { value, upper } = (await count(model, { ...options, method, epsilon: 0.02 })).logZ;
    expectWithin({ value, error: (upper - value) / 2 }, expected.logZ, 0.01);
  });
});

test("what holds only for a ferromagnet refuses the others", async () => {
  const model = potts(kite, { q: 3, beta: -1 });
  await expect(estimate(model, { method: "swendsen-wang" })).rejects.toThrow(/ferromagnetic/);
  await expect(estimate(model, { method: "polymer" })).rejects.toThrow(/ferromagnetic/);
  expect((await mixing(model, options)).steps.upper).toBeNull();
  expect(() => createChain({ ...model, beta: 1 }).setParameter(-1)).toThrow(/create a new chain/);
});
