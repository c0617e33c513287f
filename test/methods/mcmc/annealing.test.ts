import { describe, expect, test } from "vitest";
import { count, gnp, hardcore, matching, potts, randomRegular, torus } from "../../../src/index.ts";
import { POINTS, estimateQuadratureError, WEIGHTS } from "../../../src/methods/mcmc/annealing/quadrature.ts";
import { listEdges, enumerateModel } from "../../support/enumerate.ts";
import { createGraph, readNamedGraph, readReferenceCase } from "../../support/reference.ts";
import { expectRefusal } from "../../support/refusals.ts";
import { computeIntervalZScore, expectCalibrated } from "../../support/statistics.ts";
import { createTrap } from "../../support/traps/index.ts";

const range = (length) => Array.from({ length }, (_, i) => i);
/** An interval at this confidence misses once in 100,000 seeds. */
const HIGH_CONFIDENCE = { method: "anneal", seed: 1, workers: 1, confidence: 0.99999 };

async function expectCovers(model, expected, epsilon, options = {}) {
  const result = await count(model, { ...HIGH_CONFIDENCE, epsilon, ...options });
  const { lower, upper } = result.logZ;
  expect(result).toMatchObject({ method: "anneal", guarantee: "estimated" });
  expect(lower).toBeLessThanOrEqual(expected);
  expect(upper).toBeGreaterThanOrEqual(expected);
  expect((upper - lower) / 2).toBeLessThanOrEqual(epsilon);
  return result;
}

/** The Bethe log Z of one phase of the Potts model on a cubic graph, from the fixed point that `ratio` leads to. */
function computeBetheLogZ(n, q, beta, ratio) {
  const w = Math.exp(beta);
  let [same, other] = [0, 0];
  for (let i = 0; i < 5000; i++) {
    [same, other] = [w * ratio + q - 1, ratio + w + q - 2];
    ratio = (same / other) ** 2;
  }
  return n * (Math.log(same ** 3 + (q - 1) * other ** 3) - 1.5 * Math.log(ratio * same + (q - 1) * other));
}

describe("the quadrature rule", () => {
  const integrate = (f) => POINTS.reduce((sum, x, k) => sum + WEIGHTS[k] * f(x), 0);
  const computeError = (f) =>
    estimateQuadratureError(
      POINTS.map(f),
      POINTS.map(() => 0),
    );

  test("integrates polynomials up to degree 9", () => {
    for (const power of range(10)) expect(integrate((x) => x ** power)).toBeCloseTo(1 / (power + 1), 14);
  });

  test("bounds its error at a step, and reports little error on a smooth integrand", () => {
    for (let edge = 0.005; edge < 1; edge += 0.01) {
      const step = (x) => Number(x > edge);
      expect(computeError(step)).toBeGreaterThan(Math.abs(integrate(step) - (1 - edge)));
    }
    expect(computeError(Math.exp)).toBeLessThan(1e-9);
  });
});

describe("anneal", () => {
  test.each([1, 2])("burns in the neighbours of a slow node, with seed %i", async (seed) => {
    const { model, expected } = await createTrap("potts-weighted-cliques", 1202);
    const { logZ } = await count(model, { method: "anneal", seed, workers: 1 });
    expect(logZ.upper - logZ.lower).toBeLessThan(2);
    // The width is four standard errors.
    expect(Math.abs(logZ.value - expected.logZ)).toBeLessThan(logZ.upper - logZ.lower);
  });

  // One panel is too high by 0.35 here. A run has a standard error of at most 0.08, so the mean of four has 0.04.
  test("subdivides a transition whose last Chebyshev coefficients cancel", async () => {
    const { model, expected } = await createTrap("potts-weighted-cliques", 401);
    let bias = 0;
    for (const seed of range(4))
      bias += ((await count(model, { method: "anneal", seed, workers: 1 })).logZ.value - expected.logZ) / 4;
    expect(Math.abs(bias)).toBeLessThan(4 * 0.04);
  });

  test.each([
    ["hardcore-regular-3-n60-l3", 0.02],
    ["hardcore-tree-n2000-l2", 0.3],
    ["hardcore-disconnected-l1.5", 0.01],
    ["matching-star-50-l0.1", 0.01],
    ["matching-regular-3-n60-l10", 0.03],
    ["potts-k-5-q5-b0.3", 0.02],
    ["potts-torus-6x6-q2-b0.9", 0.1],
    ["potts-disconnected-q3-b3", 0.05],
    ["potts-regular-3-n60-q3-b2", 0.05],
  ])("holds the reference value of %s", async (id, epsilon) => {
    const { model, logZ } = readReferenceCase(id);
    await expectCovers(model, logZ, epsilon);
  });

  test("holds the enumerated value with weights and pins, on both back ends", async () => {
    const graph = readNamedGraph("petersen");
    const models = [
      hardcore(graph, { weights: { 1: 4, 2: 0.01 }, lambda: 1.5, pins: { 0: 1 } }),
      matching(graph, { weights: Float64Array.from(range(15), (e) => e / 4) }),
      potts(graph, { q: 2, beta: 1, pins: { 0: 0, 1: 1, 4: 0 } }),
      potts(graph, { q: 2, beta: 2, pins: { 0: 1, 7: 1 } }),
    ];
    for (const model of models)
      for (const backend of ["wasm", "js"])
        await expectCovers(model, enumerateModel(model).logZ, 0.06, { backend });
  });

  test.each([
    ["hardcore-c-60-l1", 0.01],
    ["matching-petersen-l1", 0.01],
    ["potts-k-5-q5-b0.3", 0.05],
  ])("has calibrated intervals on %s", async (id, epsilon) => {
    const { model, logZ } = readReferenceCase(id);
    const zScores = [];
    for (const seed of range(32))
      zScores.push(
        computeIntervalZScore((await count(model, { method: "anneal", epsilon, seed })).logZ, logZ),
      );
    expectCalibrated(zScores);
  });

  test("counts the flips of a weak cut", async () => {
    const half = listEdges(readNamedGraph("k-5"));
    const model = potts(createGraph(10, [...half, ...half.map(([u, v]) => [u + 5, v + 5]), [0, 5]]), {
      q: 3,
      beta: 3,
    });
    const { logZ } = enumerateModel(model);
    expect(logZ - 63 - Math.log(3)).toBeGreaterThan(0.09);
    await expectCovers(model, logZ, 0.03);
  });

  test("adds nothing for domains left from its initial states at a very low temperature", async () => {
    const { logZ } = await count(potts(randomRegular(60, 3, { seed: 1 }), { q: 3, beta: 20 }), {
      ...HIGH_CONFIDENCE,
      epsilon: 0.05,
    });
    expect(logZ.value).toBeCloseTo(1800 + Math.log(3), 9);
  });

  // With q = 30 the cubic transition is at beta 2.60, and both phases last from 2.47 to 3.43.
  test.each([2.52, 2.7])(
    "takes the right phase at beta %d, beside a first-order transition",
    async (beta) => {
      const n = 400;
      const [disordered, ordered] = [
        computeBetheLogZ(n, 30, beta, 1),
        computeBetheLogZ(n, 30, beta, 1e6) + Math.log(30),
      ];
      expect(Math.abs(ordered - disordered)).toBeGreaterThan(20);
      const { logZ } = await count(potts(randomRegular(n, 3, { seed: 1 }), { q: 30, beta }), {
        ...HIGH_CONFIDENCE,
        epsilon: 4,
      });
      // Short cycles add a term of order 1 to the Bethe value.
      expect(Math.abs(logZ.value - Math.max(ordered, disordered))).toBeLessThan(4 + 2);
    },
  );

  test("gives no number where chains stay on one side of a bipartite graph", async () => {
    const sides = createGraph(
      44,
      range(20).flatMap((u) => range(24).map((v) => [u, 20 + v])),
    );
    await expectRefusal(
      count(hardcore(sides, { lambda: 10 }), { ...HIGH_CONFIDENCE, budget: 2 }),
      "NOT_CONVERGED",
      /anneal \(glauber\): .*variance ratio/,
    );
  });

  test("answers at once where the parameter is too small to measure", async () => {
    const graph = torus(4, 4);
    expect((await count(hardcore(graph, { lambda: 1e-320 }), HIGH_CONFIDENCE)).logZ.value).toBe(16 * 1e-320);
    expect((await count(potts(graph, { q: 3, beta: 1e-300 }), HIGH_CONFIDENCE)).logZ.value).toBeCloseTo(
      16 * Math.log(3),
      12,
    );
  });

  test("gives one result on any number of workers", async () => {
    const run = async (workers) =>
      (await count(hardcore(torus(8, 8)), { ...HIGH_CONFIDENCE, epsilon: 0.005, workers })).logZ;
    expect(await run(2)).toEqual(await run(1));
  });

  test("says how long it will take, and refuses days with what is within reach", async () => {
    const model = hardcore(gnp(1000, { meanDegree: 5, seed: 1 }));
    await expect(count(model, { ...HIGH_CONFIDENCE, epsilon: 1e-7 })).rejects.toThrow(
      /years.*is within reach/,
    );
    const controller = new AbortController();
    const onProgress = ({ note }) => note && controller.abort(new Error(note));
    await expect(
      count(model, { ...HIGH_CONFIDENCE, epsilon: 0.002, onProgress, signal: controller.signal }),
    ).rejects.toThrow(/should take about/);
  });
});
