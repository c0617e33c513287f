import { describe, expect, test } from "vitest";
import { count, estimate, potts, hardcore, powerLaw, sample, torus } from "../../../src/index.ts";
import { polymer } from "../../../src/methods/polymer/index.ts";
import { listEdges } from "../../support/enumerate.ts";
import { createClique } from "../../support/hard-instances.ts";
import { createCubic, joinGraphs } from "../../support/polymers.ts";
import { analyses, bethe, createGraph, readNamedGraph, readReferenceCase } from "../../support/reference.ts";
import { expectRefusal } from "../../support/refusals.ts";
import { computeIntervalZScore, expectCalibrated, expectWithin } from "../../support/statistics.ts";

const polymerOptions = { method: "polymer", seed: 1, workers: 1 };
const METHODS = ["polymer", "polymer-enumerate"];

async function collectSamples(run) {
  const draws = [];
  for await (const draw of run) draws.push(draw);
  return draws;
}

const computeMean = (values) => values.reduce((a, b) => a + b) / values.length;
/** For a mean of samples, whose standard error the test computes itself. */
const expectNear = ({ value, error }, expected) => expectWithin({ value, error }, expected, error);
const expectContains = ({ lower, upper }, expected, tolerance = 0) =>
  expect([lower - tolerance <= expected, expected <= upper + tolerance]).toEqual([true, true]);

describe("on a random cubic graph with 100,000 vertices", () => {
  const n = 1e5;
  const graph = createCubic(n);
  const findBetheLimit = (beta) => bethe.find(({ id }) => id === `potts-regular-3-q3-b${beta}`);
  // The finite graph differs from the limit through its few short cycles, each recoloured about exp(-3 beta) of the time.
  const boundFiniteSizeError = (beta) => 100 * Math.exp(-3 * beta);

  test("the bichromatic edges and the magnetisation at beta 1.6 are Bethe's", async () => {
    const beta = 1.6;
    const limit = findBetheLimit(beta);
    const result = await estimate(potts(graph, { q: 3, beta }), polymerOptions);
    expect(result).toMatchObject({ method: "polymer", guarantee: "estimated" });
    expect(Math.abs(result.mean.value - n * limit.meanPerVertex)).toBeLessThan(
      4.5 * result.mean.error + boundFiniteSizeError(beta),
    );
    expect(result.mean.error).toBeLessThan(0.002 * n * (1.5 - limit.meanPerVertex));
    expectWithin(result.variance, n * limit.variancePerVertex, 0.15 * n * limit.variancePerVertex);
    expectWithin(result.magnetisation, limit.magnetisation, 0.001);
  });

  test("auto takes polymers at beta 2, and their samples are independent and have Bethe's energy", async () => {
    const limit = findBetheLimit(2);
    const run = sample(potts(graph, { q: 3, beta: 2 }), {
      samples: 300,
      form: "sparse",
      seed: 1,
      workers: 1,
    });
    const draws = await collectSamples(run);
    expect((await run.provenance()).method).toBe("polymer");
    const error = Math.sqrt((n * limit.variancePerVertex) / draws.length);
    expectNear({ value: computeMean(draws.map((draw) => draw.statistic)), error }, n * limit.meanPerVertex);
    const shared = draws
      .slice(1)
      .map(({ sites }, i) => sites.filter(Set.prototype.has, new Set(draws[i].sites)).length);
    const expected = n * (1 - limit.majorityFraction) ** 2;
    expectNear({ value: computeMean(shared), error: Math.sqrt((2 * expected) / shared.length) }, expected);
    for (const ground of [0, 1, 2])
      expectNear(
        { value: draws.filter((draw) => draw.ground === ground).length, error: Math.sqrt((300 * 2) / 9) },
        100,
      );
  });

  test("log Z at beta 3 is Bethe's, to the half-width asked for", async () => {
    const { logZ, method } = await count(potts(graph, { q: 3, beta: 3 }), {
      epsilon: 0.1,
      confidence: 0.9999,
      seed: 1,
      workers: 1,
    });
    expect(method).toBe("polymer");
    expect(logZ.upper - logZ.lower).toBeLessThanOrEqual(0.2);
    expectContains(logZ, n * findBetheLimit(3).logZPerVertex + Math.log(3), boundFiniteSizeError(3));
  });
});

describe.each(METHODS)("the method %s", (method) => {
  const options = { ...polymerOptions, method };
  const tooManyPolymers = method === "polymer" ? /not dilute/ : /no r makes/;

  // The cubic graph has a cut that only a seed reaches. Below beta 4.5 it also has a balanced one, which is refused.
  test.each([
    ["potts-hub-n30-deg12-q3-b2.5", 2.5],
    ...(method === "polymer" ? [["potts-regular-3-n60-q3-b4", 5]] : []),
  ])("estimates the graph of %s at beta %d by polymers, within its errors", async (id, beta) => {
    const model = potts(readReferenceCase(id).model.graph, { q: 3, beta });
    const { mean, variance, marginals } = await estimate(model, { method: "exact", marginals: true });
    const result = await estimate(model, { ...options, marginals: true });
    expect(result.guarantee).toBe("estimated");
    expectWithin(result.mean, mean.value, 0.1 * (model.graph.edgeCount - mean.value));
    expectWithin(result.variance, variance.value, 0.2 * variance.value);
    marginals.values.forEach((expected, e) =>
      expectWithin({ value: result.marginals.values[e], error: result.marginals.errors[e] }, expected, 0.002),
    );
  });

  test.each([
    "potts-isolated-1-q3-b1",
    "potts-disconnected-q3-b3",
    "potts-cycle-9-q3-b1",
    "potts-tree-n2000-q3-b2",
    "potts-regular-3-n12-q3-b1.6",
  ])("solves %s, where polymers would be wrong, exactly", async (id) => {
    const { model, mean } = readReferenceCase(id);
    const result = await estimate(model, options);
    expect(result.guarantee).toBe("exact");
    expect(result.mean.value).toBeCloseTo(mean, 8);
  });

  test("gives each component its own ground colour, and isolated vertices any colour", async () => {
    const graph = joinGraphs(
      joinGraphs(createCubic(400), createCubic(300, 2), 0),
      createGraph(3, [[0, 1]]),
      0,
    );
    const draws = await collectSamples(
      sample(potts(graph, { q: 3, beta: 3.5 }), { ...options, samples: 900 }),
    );
    const computeAgreement = (u, v) => ({
      value: computeMean(draws.map(({ spins }) => Number(spins[u] === spins[v]))),
      error: Math.sqrt(0.25 / 900),
    });
    for (const other of [400, 700, 702]) expectNear(computeAgreement(0, other), 1 / 3);
    expectNear(computeAgreement(700, 701), 1 / (1 + 2 * Math.exp(-3.5)));
    const edges = listEdges(graph);
    expect(
      draws.every(
        ({ spins, statistic }) => statistic === edges.filter(([u, v]) => spins[u] === spins[v]).length,
      ),
    ).toBe(true);
  });

  test("draws the same samples on both back ends and any number of threads, in either form", async () => {
    const model = potts(powerLaw(500, { min: 3, exponent: 3.5, seed: 1 }), { q: 4, beta: 2.7 });
    const draw = (extraOptions) =>
      collectSamples(sample(model, { ...options, samples: 1500, form: "sparse", ...extraOptions }));
    const sparse = await draw({});
    expect(await draw({ backend: "js" })).toEqual(sparse);
    expect(await draw({ workers: 2 })).toEqual(sparse);
    const [dense] = await draw({ form: "dense" });
    expect(Array.from(sparse[0].sites, (v) => dense.spins[v])).toEqual([...sparse[0].spins]);
    expect(dense.spins.filter((colour) => colour !== sparse[0].ground)).toHaveLength(sparse[0].sites.length);
  });

  test.each([
    ["one edge", 1, 3],
    ["one edge", 1, 6],
    ["two edges", 2, 3],
    ["two edges", 2, 6],
    ["eight edges", 8, 1.6],
  ])("refuses two expanders joined by %s (%d) at beta %d", async (_, links, beta) => {
    const model = potts(joinGraphs(createCubic(1000), createCubic(700, 2), links), { q: 3, beta });
    await expectRefusal(
      estimate(model, options),
      "NOT_CONVERGED",
      method === "polymer-enumerate" && beta < 2 ? tooManyPolymers : /weak cut/,
    );
    await expect(sample(model, { ...options, samples: 1e5 }).provenance()).rejects.toThrow(/weak cut/);
  });

  test.each([
    [3, 1.2],
    [10, 1.9],
    [256, 5],
  ])("refuses %d colours at beta %d, where a disordered start stays so", async (q, beta) => {
    await expectRefusal(
      estimate(potts(createCubic(1000), { q, beta }), options),
      "NOT_CONVERGED",
      q === 256 ? /disordered/ : tooManyPolymers,
    );
  });

  test("refuses an expander with a long path between two of its vertices", async () => {
    const path = [0, ...Array.from({ length: 400 }, (_, i) => 2000 + i), 1];
    const graph = createGraph(2400, [
      ...listEdges(createCubic(2000)),
      ...path.slice(1).map((v, i) => [path[i], v]),
    ]);
    await expect(sample(potts(graph, { q: 3, beta: 8 }), options).provenance()).rejects.toThrow(/long paths/);
  });

  test("takes neither pins nor other models", async () => {
    await expect(
      estimate(potts(createCubic(100), { q: 3, beta: 3, pins: { 0: 1 } }), options),
    ).rejects.toThrow(/takes no pins/);
    await expect(estimate(hardcore(createCubic(100)), options)).rejects.toThrow(
      /requires a ferromagnetic Potts model/,
    );
  });

  test("gives errors above 0 where no polymer is ever observed", async () => {
    const { mean, marginals } = await estimate(potts(createCubic(200), { q: 3, beta: 700 }), {
      ...options,
      marginals: true,
    });
    expect(mean.value).toBe(300);
    expect(Math.min(mean.error, ...marginals.errors)).toBeGreaterThan(0);
  });
});

describe("what growth alone would miss", () => {
  const binaryTree = createGraph(
    7,
    [1, 2, 3, 4, 5, 6].map((v) => [v, (v - 1) >> 1]),
  );

  test.each([
    ["a tree", binaryTree, 3],
    ["a clique", createClique(6), 3],
    ["a cubic gadget", createCubic(12), 6],
  ])("%s that hangs by one edge is recoloured as often as a bridge must be", async (_, gadget, beta) => {
    const model = potts(joinGraphs(createCubic(1000), gadget, 1), { q: 3, beta });
    const expected = 2 / (2 + Math.exp(beta));
    const samples = 20_000;
    const draws = await collectSamples(sample(model, { ...polymerOptions, samples }));
    const value = computeMean(draws.map(({ spins }) => Number(spins[0] !== spins[1000])));
    expectNear({ value, error: Math.sqrt(expected / samples) }, expected);
  });

  test("a clique that hangs by three edges is found, though no spectrum or small cut shows it", async () => {
    const { marginals } = await estimate(
      potts(joinGraphs(createCubic(1000), createClique(8), 3), { q: 3, beta: 3 }),
      {
        ...polymerOptions,
        marginals: true,
      },
    );
    // Vertex 0 has degree 4, and its edge to the clique is its last.
    const expected = 2 * Math.exp(-9);
    expect(Math.abs(1 - marginals.values[3] - expected)).toBeLessThan(
      4.5 * marginals.errors[3] + 0.2 * expected,
    );
    expect(marginals.errors[3]).toBeLessThan(0.15 * expected);
  });

  test("a gadget too large for a seed is refused", async () => {
    await expect(
      count(potts(joinGraphs(createCubic(3000), createCubic(50), 1), { q: 3, beta: 3 }), polymerOptions),
    ).rejects.toThrow(/weak cut/);
  });
});

describe("errors and intervals", () => {
  test.each(["potts-hub-n30-deg12-q3-b2.5", "potts-regular-3-n60-q3-b4"])(
    "the intervals for log Z of %s are calibrated",
    async (id) => {
      const { model, logZ: expected } = readReferenceCase(id);
      const epsilon = 0.1 * (expected - Math.log(3) - model.graph.edgeCount * model.beta);
      const zScores = [];
      for (let seed = 0; seed < 32; seed++) {
        const { logZ, guarantee } = await count(model, { ...polymerOptions, seed, epsilon });
        expect([guarantee, logZ.upper - logZ.lower <= 2 * epsilon]).toEqual(["estimated", true]);
        zScores.push(computeIntervalZScore(logZ, expected));
      }
      expectCalibrated(zScores);
    },
  );

  test.each([5, 8])(
    "an interval contains log Z at beta %d, where it is far narrower than epsilon and triangles count",
    async (beta) => {
      const model = potts(createCubic(50, 3), { q: 3, beta });
      const { logZ, guarantee } = await count(model, {
        ...polymerOptions,
        epsilon: 0.01,
        confidence: 0.9999,
      });
      expect(guarantee).toBe("estimated");
      expect(logZ.upper - logZ.lower).toBeLessThanOrEqual(0.02);
      expectContains(logZ, (await count(model, { method: "exact" })).logZ.value);
    },
  );

  test("a target error is reached, and one that would take days is refused with what is within reach", async () => {
    const model = potts(createCubic(2000), { q: 3, beta: 2.2 });
    expect((await estimate(model, { ...polymerOptions, error: 0.006 })).mean.error).toBeLessThanOrEqual(
      0.006,
    );
    await expect(estimate(model, { ...polymerOptions, error: 1e-9 })).rejects.toThrow(/is within reach$/m);
    // At this epsilon the flips of a narrow cut are no longer negligible.
    await expectRefusal(count(model, { ...polymerOptions, epsilon: 1e-9 }), "NOT_CONVERGED", /weak cut/);
  });

  test("auto spends nothing on polymers on a lattice, or where disorder is stable", () => {
    const { screenModel: screen } = polymer;
    expect(() => screen(potts(torus(50, 50), { q: 3, beta: 2 }), "sample")).toThrow(/short cycles/);
    expect(() => screen(potts(createCubic(500), { q: 256, beta: 4.5 }), "sample")).toThrow(/disordered/);
    expect(() => screen(potts(torus(50, 50), { q: 3, beta: 4 }), "sample")).not.toThrow();
  });

  test("auto skips polymers where they are common, and with pins", async () => {
    for (const options of [{ beta: 0.5 }, { beta: 3, pins: { 0: 1 } }]) {
      const { method } = await sample(potts(createCubic(300), { q: 3, ...options }), {
        seed: 1,
        workers: 1,
      }).provenance();
      expect(method).not.toMatch(/polymer/);
    }
  });
});

describe("the certificate of polymer-enumerate", () => {
  const certify = (model) => sample(model, { ...polymerOptions, method: "polymer-enumerate" }).provenance();
  const references = analyses
    .filter(({ n }) => n > 8)
    .flatMap(({ id, polymer }) => polymer.map((entry) => [id, entry.q, entry.beta, entry]));

  test.each(references)(
    "bounds the true distance on %s with q = %d at beta %d, or is not given",
    async (id, q, beta, { tvToPotts, mixingTheta }) => {
      const { guarantee, totalVariation, details } = await certify(potts(readNamedGraph(id), { q, beta }));
      expect(guarantee).toBe(tvToPotts < 0.01 ? "certified" : "exact");
      if (guarantee === "exact") return;
      expect(totalVariation).toBeGreaterThanOrEqual(tvToPotts);
      expect(totalVariation).toBeLessThan(1.2 * tvToPotts);
      const { vertexCount: n, edgeCount: m } = readNamedGraph(id);
      expect(Math.abs(details.steps - ((2 * m) / (1 - mixingTheta)) * Math.log((2 * n) / 1e-9))).toBeLessThan(
        1.01,
      );
    },
  );

  test("covers the theorem's own range at any size, and nothing that it has not proved", async () => {
    const graph = createCubic(2000);
    expect(await certify(potts(graph, { q: 3, beta: 52 }))).toMatchObject({ guarantee: "certified" });
    expect(await certify(potts(graph, { q: 3, beta: 3 }))).toMatchObject({ guarantee: "estimated" });
    await expect(certify(potts(graph, { q: 3, beta: 1.8 }))).rejects.toThrow(/no r makes/);
  });
});
