import { describe, expect, test } from "vitest";
import { estimate, gnp, hardcore, matching, potts, randomRegular, torus } from "../../src/index.ts";
import { COVERAGE_CASES, readCoverageCase } from "../support/coverage.ts";
import { enumerateModel } from "../support/enumerate.ts";
import { bethe, cases, createGraph, readReferenceCase } from "../support/reference.ts";
import { irregular, occupancyModels, pottsModels } from "../support/small-models.ts";
import { expectCalibrated, expectWithin } from "../support/statistics.ts";
import { expectRefusal } from "../support/refusals.ts";

const getEntry = ({ values, errors }, i) => ({ value: values[i], error: errors[i] });
/** The standard error of a probability from 600 independent draws. */
const MAX_MARGINAL_ERROR = 0.02;

test.each(cases.map(({ id }) => id))("auto gives the reference values of %s", async (id) => {
  const { model, mean, variance, marginals } = readReferenceCase(id);
  const result = await estimate(model, { marginals: true, seed: 1 });
  expectWithin(result.mean, mean, 0.03 * Math.sqrt(variance));
  expectWithin(result.variance, variance, 0.05 * variance);
  marginals.forEach((p, i) => expectWithin(getEntry(result.marginals, i), p, MAX_MARGINAL_ERROR));
});

describe.each([
  ...Object.entries(occupancyModels).map(([name, model]) => [name, model, "cftp"]),
  ...Object.entries(pottsModels).map(([name, model]) => [name, model, "swendsen-wang"]),
])("%s", (_, model, specificMethod) => {
  test.each(["auto", "glauber", "tempering", specificMethod])(
    "%s gives every enumerated quantity",
    async (method) => {
      const { mean, variance, marginals, expectation } = enumerateModel(model);
      const result = await estimate(model, { method, marginals: true, seed: 1, error: 0.01 });
      expectWithin(result.mean, mean, 0.01);
      expectWithin(result.variance, variance, 0.1 * variance);
      expectWithin(result.density, mean / marginals.length, 0.01 / marginals.length);
      marginals.forEach((p, i) => expectWithin(getEntry(result.marginals, i), p, MAX_MARGINAL_ERROR));
      if (model.kind !== "potts") return;

      const {
        q,
        beta,
        graph: { vertexCount: n },
      } = model;
      const computeOrder = ({ spins }) =>
        ((q * Math.max(...spins.map((c) => spins.filter((d) => d === c).length))) / n - 1) / (q - 1);
      expectWithin(result.magnetisation, expectation(computeOrder), 0.01);
      expectWithin(
        result.susceptibility,
        n * (expectation((state) => computeOrder(state) ** 2) - expectation(computeOrder) ** 2),
        0.02,
      );
      expectWithin(result.heatCapacity, (beta * beta * variance) / n, (0.1 * beta * beta * variance) / n);
      expect(Boolean(result.colourMarginals)).toBe(Boolean(model.pins));
      result.colourMarginals?.values.forEach((_, i) => {
        expectWithin(
          getEntry(result.colourMarginals, i),
          expectation(({ spins }) => Number(spins[Math.floor(i / q)] === i % q)),
          MAX_MARGINAL_ERROR,
        );
      });
    },
  );
});

test.each(COVERAGE_CASES)("the errors of the mean of %s by %s are calibrated", async (id, method) => {
  const { model, mean } = readCoverageCase(id);
  const zScores = [];
  for (let seed = 0; seed < 32; seed++) {
    const result = await estimate(model, { method, seed, error: 1 });
    zScores.push((result.mean.value - mean) / result.mean.error);
  }
  expectCalibrated(zScores);
});

test.each(bethe.filter((entry) => entry.meanPerVertex))(
  "a large graph agrees with the limit $id",
  async ({ ensemble, d, model, params, meanPerVertex }) => {
    const n = 10_000;
    const graph = ensemble === "gnp" ? gnp(n, { meanDegree: d, seed: 1 }) : randomRegular(n, d, { seed: 1 });
    const { mean } = await estimate({ hardcore, matching, potts }[model](graph, params), { seed: 1 });
    // Per vertex a finite graph differs by the order of 1 / n if regular, and of 1 / sqrt(n) otherwise.
    const finiteSize = ensemble === "gnp" ? Math.sqrt(n) / 2 : 1;
    expect(Math.abs(mean.value - n * meanPerVertex)).toBeLessThan(4 * mean.error + finiteSize);
    expect(mean.error).toBeLessThan(2e-4 * n);
  },
);

test.each(["cftp", "glauber"])(
  "%s runs until the target error, with the same result on any number of workers",
  async (method) => {
    const { model, mean } = readReferenceCase("hardcore-grid-8x8-l1");
    const [one, three] = await Promise.all(
      [1, 3].map((workers) => estimate(model, { method, error: 0.001, marginals: true, seed: 1, workers })),
    );
    expect(one.mean.error).toBeGreaterThan(0.0005);
    expectWithin(one.mean, mean, 0.001);
    expect(three).toEqual(one);
  },
);

test.each(["cftp", "glauber"])("%s refuses a precision that would take days", async (method) => {
  const refusal = estimate(hardcore(torus(40, 40)), { error: 1e-9, method });
  await expect(refusal).rejects.toThrow(new RegExp(`${method}: .*within reach`));
});

test("a site that never changed has an error bound, not error 0", async () => {
  const { mean, marginals, details } = await estimate(hardcore(irregular, { lambda: 1e-12 }), {
    method: "glauber",
    marginals: true,
    seed: 1,
  });
  expect([mean.value, details.rHat]).toEqual([0, null]);
  expect(Math.min(mean.error, ...marginals.errors)).toBeGreaterThan(1e-11);
});

test("a fixed run length claims nothing, and cannot be combined with a target error", async () => {
  const result = await estimate(hardcore(irregular), { sweeps: 100, seed: 1 });
  expect(result).toMatchObject({
    method: "glauber",
    guarantee: "unchecked",
    details: { burnIn: 50, sweeps: 50 },
  });
  await expectRefusal(
    estimate(hardcore(irregular), { sweeps: 100, error: 1 }),
    "INVALID_INPUT",
    /error.*sweeps|sweeps.*error/,
  );
});

test.each(["auto", "glauber"])("%s gives zeros where there is nothing to count", async (method) => {
  const zero = { value: 0, error: 0 };
  for (const model of [
    hardcore(createGraph(0, [])),
    matching(createGraph(3, [])),
    potts(createGraph(0, []), { q: 2, beta: 1 }),
  ]) {
    expect(await estimate(model, { method, marginals: true })).toMatchObject({
      mean: zero,
      variance: zero,
      density: zero,
      guarantee: "exact",
    });
  }
  expect((await estimate(potts(createGraph(3, []), { q: 2, beta: 1 }), { method })).mean).toEqual(zero);
});

test.each(["hardcore-tree-n2000-l2", "matching-tree-n2000-l1", "potts-tree-n2000-q3-b2"])(
  "two errors cover 92 to 98 in 100 of the marginals of %s",
  async (id) => {
    const { model, marginals } = readReferenceCase(id);
    const { values, errors } = (
      await estimate(model, { method: model.q ? "swendsen-wang" : "glauber", marginals: true, seed: 1 })
    ).marginals;
    const scores = marginals.map((p, i) => Math.abs(values[i] - p) / errors[i]);
    const coverage = scores.filter((score) => score <= 2).length / scores.length;
    expect(coverage).toBeGreaterThanOrEqual(0.92);
    expect(coverage).toBeLessThanOrEqual(0.98);
  },
);
