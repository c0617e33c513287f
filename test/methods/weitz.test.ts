import * as fc from "fast-check";
import { expect, test } from "vitest";
import { NoAnswerError } from "../../src/core/errors.ts";
import { Job } from "../../src/engine/job.ts";
import { count as countTask, estimate as estimateTask, randomRegular } from "../../src/index.ts";
import { weitz } from "../../src/methods/weitz/index.ts";
import { hardcore, matching } from "../../src/models/index.ts";
import { DIRECT_REQUEST } from "../../src/methods/method.ts";
import { enumerateModel } from "../support/enumerate.ts";
import { bethe, cases, createGraph, readReferenceCase } from "../support/reference.ts";

const countByWeitz = (model, request = {}, options = {}) =>
  weitz.count(model, { ...DIRECT_REQUEST, confidence: 0.95, ...request }, new Job(options));
const estimateByWeitz = (model, request = {}, options = {}) =>
  weitz.estimate(model, { ...DIRECT_REQUEST, scan: "sweep", marginals: true, ...request }, new Job(options));

/** `tolerance` is the oracle's own error. */
function expectInside(value, { lower, upper }, tolerance) {
  expect(lower).toBeLessThanOrEqual(value + tolerance * Math.max(1, value));
  expect(upper).toBeGreaterThanOrEqual(value - tolerance * Math.max(1, value));
}

async function expectCertified(model, expected, precision, tolerance) {
  const { logZ } = await countByWeitz(model, { epsilon: precision });
  expectInside(expected.logZ, logZ, tolerance);
  expect(logZ.upper - logZ.lower).toBeLessThanOrEqual(2 * precision);
  const { mean, variance, marginals } = await estimateByWeitz(model, { target: { value: precision } });
  expectInside(expected.mean, mean, tolerance);
  expect(mean.error).toBeLessThanOrEqual(precision);
  expected.marginals?.forEach((p, site) =>
    expectInside(p, { lower: marginals.lower[site], upper: marginals.upper[site] }, tolerance),
  );
  expect(Math.abs(variance.value - expected.variance)).toBeLessThanOrEqual(variance.error + 100 * tolerance);
  expect(variance.lower).toBeUndefined();
}

const smallModels = fc
  .record({
    define: fc.constantFrom(hardcore, matching),
    pairs: fc.array(fc.tuple(fc.nat(9), fc.nat(9)), { minLength: 6, maxLength: 18, size: "max" }),
    exponents: fc.array(fc.integer({ min: -8, max: 8 }), { minLength: 18, maxLength: 18 }),
    scale: fc.constantFrom(0, 0.2, 0.2, 1, 25),
  })
  .map(({ define, pairs, exponents, scale }) => {
    const graph = createGraph(10, [[0, 1], ...pairs.slice(1)]);
    const siteCount = define === hardcore ? graph.vertexCount : graph.edgeCount;
    return define(graph, {
      weights: Float64Array.from(exponents.slice(0, siteCount), (x) => Math.exp(scale * x)),
    });
  });

test("intervals contain the enumerated values on random weighted graphs, at any truncation", async () =>
  await fc.assert(
    fc.asyncProperty(smallModels, fc.constantFrom(1, 0.3, 0.03, 1e-3, 1e-9), (model, precision) =>
      expectCertified(model, enumerateModel(model), precision, 1e-12),
    ),
    { seed: 1, numRuns: 300 },
  ));

const unpinned = cases.filter(
  ({ model, params }) => ["hardcore", "matching"].includes(model) && !params.pinned,
);
test.each(unpinned.map(({ id }) => id))("intervals contain the reference values of %s", async (id) => {
  const expected = readReferenceCase(id);
  if (expected.model.graph.vertexCount > 0)
    await expectCertified(expected.model, expected, expected.model.graph.vertexCount / 50, 1e-10);
});

test("bounds are rounded outward: they contain the exact fractions of a triangle and a 4-cycle", async () => {
  const createCycle = (n) =>
    createGraph(
      n,
      Array.from({ length: n }, (_, v) => [v, (v + 1) % n]),
    );
  for (const [n, p] of [
    [3, 1 / 4],
    [4, 2 / 7],
  ]) {
    const { lower, upper } = (await estimateByWeitz(hardcore(createCycle(n)))).marginals;
    expect([lower[0] < p, p < upper[0], upper[0] - lower[0] < 1e-13]).toEqual([true, true, true]);
  }
});

test("a hub of 20,000 leaves neither overflows nor costs the square of its degree", async () => {
  const leafCount = 20_000;
  const model = hardcore(
    createGraph(
      leafCount + 1,
      Array.from({ length: leafCount }, (_, v) => [v, leafCount]),
    ),
  );
  await expectCertified(
    model,
    { logZ: leafCount * Math.LN2, mean: leafCount / 2, variance: leafCount / 4 },
    1e-6,
    1e-15,
  );
});

const cubic = randomRegular(2000, 3, { seed: 1 });

test("a large cubic graph agrees with the Bethe limit, and workers and back ends give the same bits", async () => {
  const limit = bethe.find(({ id }) => id === "matching-regular-3-l1");
  const { logZ } = await countByWeitz(matching(cubic), { epsilon: 0.5 });
  expect(Math.abs(logZ.value - 2000 * limit.logZPerVertex)).toBeLessThan(1);
  expect((await countByWeitz(matching(cubic), { epsilon: 0.5 }, { backend: "js" })).logZ).toEqual(logZ);
  const [serial, parallel] = await Promise.all(
    [1, 2].map((workers) => estimateByWeitz(matching(cubic), { target: { value: 0.5 } }, { workers })),
  );
  expect(parallel).toEqual(serial);
});

test("a precision out of reach is refused with one that is within it", async () => {
  const refusal = await countByWeitz(hardcore(cubic, { lambda: 30 }), { epsilon: 1e-6 }).catch(
    (error) => error,
  );
  expect(refusal).toBeInstanceOf(NoAnswerError);
  expect(Number(/(\S+) is within reach/.exec(refusal.message)[1])).toBeGreaterThan(1e-6);
  await expect(countByWeitz(hardcore(createGraph(2, [[0, 1]])), { epsilon: 1e-30 })).rejects.toThrow(
    /within reach/,
  );
});

test("for auto it answers where correlations decay fast, and leaves the rest to annealing", async () => {
  expect(
    (await countByWeitz(hardcore(cubic, { lambda: 0.1 }), { hasAlternatives: true, epsilon: 1e-3 }))
      .guarantee,
  ).toBe("certified");
  const dense = hardcore(randomRegular(2000, 5, { seed: 1 }), { lambda: 1 });
  for (const epsilon of [0.5, undefined])
    await expect(countByWeitz(dense, { hasAlternatives: true, epsilon })).rejects.toThrow(/statistical/);
});

test("with no target precision, auto rejects a wide certified interval on a large graph", async () => {
  const model = hardcore(randomRegular(200_000, 5, { seed: 1 }), { lambda: 0.7 });
  await expect(countByWeitz(model, { hasAlternatives: true })).rejects.toThrow(/statistical/);
});

test("through the tasks, pins and their weight stay inside the intervals", async () => {
  const expected = readReferenceCase(cases.find(({ params }) => params.pinned).id);
  expectInside(
    expected.logZ,
    (await countTask(expected.model, { method: "weitz", epsilon: 1e-6 })).logZ,
    1e-10,
  );
  const { mean, marginals } = await estimateTask(expected.model, {
    method: "weitz",
    error: 1e-6,
    marginals: true,
  });
  expectInside(expected.mean, mean, 1e-10);
  expected.marginals.forEach((p, v) =>
    expectInside(p, { lower: marginals.lower[v], upper: marginals.upper[v] }, 1e-10),
  );
});
