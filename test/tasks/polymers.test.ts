import { describe, expect, test } from "vitest";
import {
  bipartiteHardcore,
  count,
  countPolymers,
  estimate,
  hardcore,
  polymerModel,
  samplePolymers,
} from "../../src/index.ts";
import { listEdges, enumerateModel } from "../support/enumerate.ts";
import { createCubic, computePolymerLaw, createPottsWeight } from "../support/polymers.ts";
import { analyses, createGraph, readNamedGraph } from "../support/reference.ts";
import { expectUnbiased, computeGoodnessOfFit, SIGNIFICANCE, countKeys } from "../support/statistics.ts";
import { expectRefusal } from "../support/refusals.ts";

async function collectKeys(run, getKey) {
  const keys = [];
  for await (const draw of run) keys.push(getKey(draw, keys.length));
  return keys;
}

const createKeyFunction =
  (graph) =>
  ({ polymers }) => {
    const state = new Array(graph.vertexCount).fill(-1);
    for (const { vertices, spins } of polymers) vertices.forEach((v, i) => (state[v] = spins[i]));
    return state.join();
  };

async function expectLogZ(model, expected, epsilon) {
  const { logZ } = await countPolymers(model, { seed: 1, epsilon, confidence: 0.9999 });
  expect([logZ.lower <= expected, expected <= logZ.upper, logZ.upper - logZ.lower <= 2 * epsilon]).toEqual([
    true,
    true,
    true,
  ]);
}

describe("a user's polymer model", () => {
  // A triangle with a tail, a vertex that is always ground, and an isolated vertex.
  // prettier-ignore
  const graph = createGraph(7, [[0, 1], [1, 2], [0, 2], [2, 3], [3, 4], [4, 5]]);
  const degrees = [2, 2, 3, 2, 2, 1, 0];
  const ground = (v) => [[0], [1], [0, 2], [0], [2], [0, 1, 2], [0, 1]][v];
  const listSpins = (v) => [0, 1, 2].filter((spin) => !ground(v).includes(spin));
  const isAllowed = ({ vertices }) => !(vertices.includes(0) && vertices.includes(3));
  const createWeight =
    (decay) =>
    ({ vertices, spins }) =>
      vertices.reduce(
        (product, v) => product * Math.exp(-decay * degrees[v]),
        new Set(spins).size === 1 ? 1 : 0.5,
      );

  test.each([
    ["a decay fast enough to grow polymers", 1.4, { decay: 1.4 }, 7],
    ["a decay too slow for that", 0.6, { decay: 0.6 }, 7],
    ["a size bound", 0.5, { maxSize: 2 }, 2],
    ["both", 1.4, { decay: 1.4, maxSize: 1 }, 1],
  ])("with %s has exact samples and an interval for log Z", async (_, decay, bounds, maxSize) => {
    const model = polymerModel(graph, {
      q: 3,
      ground,
      allowed: isAllowed,
      weight: createWeight(decay),
      ...bounds,
    });
    const computeLaw = (rate) =>
      computePolymerLaw(graph, listSpins, (polymer) =>
        isAllowed(polymer) && polymer.vertices.length <= maxSize ? createWeight(rate)(polymer) : 0,
      );
    const run = samplePolymers(model, { samples: 12_000, seed: 1 });
    const counts = countKeys(await collectKeys(run, createKeyFunction(graph)));
    expect(await run.provenance()).toMatchObject({ guarantee: "exact", seed: 1 });
    expect(computeGoodnessOfFit(counts, computeLaw(decay).law)).toBeGreaterThan(SIGNIFICANCE);
    expect(computeGoodnessOfFit(counts, computeLaw(decay + 0.12).law)).toBeLessThan(SIGNIFICANCE);
    await expectLogZ(model, computeLaw(decay).logZ, 0.03);
  });

  test("has no 1% bias in its decay", async () => {
    // The sufficient statistic of the decay is the total degree of the vertices in polymers.
    const sumDegrees = (key) =>
      key.split(",").reduce((sum, spin, v) => sum + (spin >= 0 ? degrees[v] : 0), 0);
    const { law } = computePolymerLaw(graph, listSpins, (polymer) =>
      isAllowed(polymer) ? createWeight(1.4)(polymer) : 0,
    );
    const computeMoment = (power) =>
      [...law].reduce((sum, [key, p]) => sum + p * sumDegrees(key) ** power, 0);
    const drawMean = async (samples, scale) => {
      const model = polymerModel(graph, {
        q: 3,
        ground,
        allowed: isAllowed,
        weight: createWeight(1.4 * scale),
        decay: 1.3,
      });
      const keys = await collectKeys(samplePolymers(model, { samples, seed: 1 }), createKeyFunction(graph));
      return (
        [...countKeys(keys)].reduce((sum, [key, keyCount]) => sum + keyCount * sumDegrees(key), 0) / samples
      );
    };
    const mean = computeMoment(1);
    await expectUnbiased(drawMean, { mean, variance: computeMoment(2) - mean ** 2, logSlope: 1.4 });
  });

  test("that is the Potts polymer model has the reference partition function", async () => {
    const petersen = readNamedGraph("petersen");
    const { beta, polymerLogZ } = analyses.find(({ id }) => id === "petersen").polymer[1];
    await expectLogZ(
      polymerModel(petersen, { q: 3, weight: createPottsWeight(petersen, beta), maxSize: 4 }),
      polymerLogZ,
      0.002,
    );
  });

  test("with no polymers has Z = 1", async () => {
    for (const model of [
      polymerModel(graph, { q: 2, weight: () => 0, maxSize: 3 }),
      polymerModel(createGraph(0, []), { q: 2, weight: () => 1, decay: 1 }),
    ]) {
      expect((await countPolymers(model)).logZ).toEqual({ value: 0, lower: 0, upper: 0 });
      expect(await collectKeys(samplePolymers(model), (draw) => draw)).toEqual([{ polymers: [] }]);
    }
  });

  test("is refused, with the cause, where it is ill defined, exceeds its decay bound or does not coalesce", async () => {
    const tryOn = async (host, options) =>
      samplePolymers(polymerModel(host, { q: 2, ...options }), { seed: 1 }).provenance();
    await expect(tryOn(graph, { weight: () => 1 })).rejects.toThrow(/decay of its weights, or a maxSize/);
    await expect(tryOn(graph, { weight: () => NaN, maxSize: 1 })).rejects.toThrow(
      /weight of the polymer .* got NaN/,
    );
    await expect(tryOn(graph, { weight: () => 1, maxSize: 1, ground: [2] })).rejects.toThrow(/ground.*got 2/);
    await expect(tryOn(graph, { weight: () => 0.5, decay: 3 })).rejects.toThrow(/that decay promises/);
    await expect(tryOn(createCubic(200), { weight: () => 20, maxSize: 1 })).rejects.toThrow(
      /did not coalesce/,
    );
    await expectRefusal(tryOn(createCubic(200), { weight: () => 0, decay: 0.1 }), "NOT_CONVERGED", /decay/);
  });
});

describe("the hard-core model on an unbalanced bipartite graph", () => {
  /** Each edge of a graph becomes `copies` vertices, each joined to both of its ends. */
  const subdivided = (graph, copies) => {
    const middles = listEdges(graph).flatMap((edge) => new Array(copies).fill(edge));
    return createGraph(
      graph.vertexCount + middles.length,
      middles.flatMap((edge, i) => edge.map((end) => [end, graph.vertexCount + i])),
    );
  };

  test.each([0.15, 1.5])(
    "has the hard-core distribution and log Z at lambda %d, by enumeration",
    async (lambda) => {
      // prettier-ignore
      const graph = createGraph(10, [[3, 0], [4, 0], [4, 1], [5, 1], [5, 2], [6, 0], [6, 1], [6, 2], [7, 2], [8, 0]]);
      const model = bipartiteHardcore(graph, { lambda });
      expect([...model.side]).toEqual([0, 1, 2]);
      const counts = countKeys(
        await collectKeys(samplePolymers(model, { samples: 20_000, seed: 1 }), (draw, i) =>
          model.independentSet(draw, i).join(),
        ),
      );
      const { law, logZ } = enumerateModel(hardcore(graph, { lambda }));
      expect(computeGoodnessOfFit(counts, law)).toBeGreaterThan(SIGNIFICANCE);
      expect(
        computeGoodnessOfFit(counts, enumerateModel(hardcore(graph, { lambda: 1.2 * lambda })).law),
      ).toBeLessThan(SIGNIFICANCE);
      await expectLogZ(model, logZ - model.logOffset, 0.005);
    },
  );

  test("has the log Z of elimination where the polymers are too many to list", async () => {
    const graph = subdivided(createCubic(60), 2);
    const model = bipartiteHardcore(graph, { lambda: 2 });
    const { logZ } = await count(hardcore(graph, { lambda: 2 }), { method: "exact", digits: 0 });
    await expectLogZ(model, logZ.value - model.logOffset, 0.01);
  });

  test("has no 1% bias in the size of its independent sets", async () => {
    const graph = subdivided(createCubic(60), 2);
    const { mean, variance } = await estimate(hardcore(graph, { lambda: 2 }), { method: "exact" });
    const drawMean = async (samples, scale) => {
      const model = bipartiteHardcore(graph, { lambda: 2 * scale });
      const sizes = await collectKeys(samplePolymers(model, { samples, seed: 1 }), (draw, seed) =>
        model.independentSet(draw, seed).reduce((sum, spin) => sum + spin, 0),
      );
      return sizes.reduce((sum, size) => sum + size) / samples;
    };
    await expectUnbiased(drawMean, { mean: mean.value, variance: variance.value });
  });

  test("needs a bipartite graph", () => {
    expect(() => bipartiteHardcore(readNamedGraph("petersen"))).toThrow(/not bipartite/);
  });
});
