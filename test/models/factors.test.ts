// A model that only this test registers. Expected values come from enumeration of its definition below.
import { afterAll, describe, expect, test } from "vitest";
import { count, createChain, createModel, estimate, sample } from "../../src/index.ts";
import { computeUniformMoments, sumTables } from "../../src/models/factors.ts";
import { registerModel } from "../../src/models/registry.ts";
import { listEdges } from "../support/enumerate.ts";
import { createGraph } from "../support/reference.ts";
import { computeGoodnessOfFit, countKeys, expectWithin, SIGNIFICANCE } from "../support/statistics.ts";

// Heights 0, 1 or 2 that differ by at most 1 along an edge and are not both 0. The weight is exp(bias * total height).
const isAllowed = (a, b) => Math.abs(a - b) <= 1 && a + b > 0;
const HEIGHTS = [0, 1, 2];

function getFactors({ graph, bias }) {
  const pairs = HEIGHTS.flatMap((a) => HEIGHTS.map((b) => (isAllowed(a, b) ? 0 : -Infinity)));
  return {
    stateCounts: new Int32Array(graph.vertexCount).fill(3),
    vertexOffsets: new Int32Array(graph.vertexCount),
    edgeOffsets: new Int32Array(graph.edgeCount).fill(3),
    logWeights: Float64Array.of(...HEIGHTS.map((height) => bias * height), ...pairs),
    statistics: Float64Array.of(...HEIGHTS, ...pairs.map(() => 0)),
    logConstant: 0,
    statisticConstant: 0,
  };
}

const sites = { siteType: "vertex", marginalType: "vertex" };
const registration = registerModel({
  name: "heights",
  title: "Heights",
  ...sites,
  statisticName: "total height",
  parameters: [{ name: "bias", description: "bias", symbol: "b", min: -100, max: 100 }],
  controlParameter: "bias",
  createModel: (graph, { bias }) => ({ kind: "heights", ...sites, graph, pins: null, bias }),
  getCapabilities: () => [],
  getFactors,
  getStateCount: () => 3,
  getObservables: () => ({ scaled: {}, jumpSize: 1 }),
  computeStatistic: (model, spins) =>
    sumTables(model.graph, getFactors(model), getFactors(model).statistics, spins),
  tiltModel: (model, tilt) => ({ ...model, bias: model.bias + tilt }),
  getTemperingRange: () => ({ easyTilt: 1, getMaxStep: () => 0.5 }),
  // From the single configuration with every height 2.
  getAnnealingPaths({ graph, bias }) {
    const origin = 2 * graph.vertexCount;
    const getPoint = (position) => ({ tilt: -2 * Math.log(position), gain: -2 / position, origin });
    return [
      {
        name: "bias infinity",
        initialLogZ: bias * origin,
        initialSlope: 0,
        initialMean: origin,
        length: 1,
        getPoint,
      },
    ];
  },
});
afterAll(() => registration[Symbol.dispose]());

// A triangle with a tail, and an isolated vertex.
const graph = createGraph(5, [
  [0, 1],
  [1, 2],
  [0, 2],
  [2, 3],
]);
const bias = -0.4;
const model = createModel("heights", graph, { bias });
const states = Array.from({ length: 3 ** 5 }, (_, code) => [...code.toString(3).padStart(5, "0")].map(Number))
  .filter((spins) => listEdges(graph).every(([u, v]) => isAllowed(spins[u], spins[v])))
  .map((spins) => ({ spins, height: spins.reduce((a, b) => a + b) }));
const sumWeights = (getTerm) =>
  states.reduce((sum, state) => sum + Math.exp(bias * state.height) * getTerm(state), 0);
const Z = sumWeights(() => 1);
const law = new Map(states.map(({ spins, height }) => [spins.join(), Math.exp(bias * height) / Z]));
const options = { seed: 1, workers: 1 };

describe("a registered model with only factors", () => {
  test.each([
    { method: "auto" },
    { method: "glauber" },
    { method: "tempering" },
    { method: "glauber", scan: "random", sweeps: 40 },
  ])("is sampled from its law by %o", async (method) => {
    const draws = await Array.fromAsync(sample(model, { ...options, ...method, samples: 6000 }));
    expect(computeGoodnessOfFit(countKeys(draws.map(({ spins }) => spins.join())), law)).toBeGreaterThan(
      SIGNIFICANCE,
    );
    expect(draws[7].statistic).toBe(draws[7].spins.reduce((a, b) => a + b));
  });

  test.each(["auto", "glauber", "population"])(
    "has its mean and marginals estimated by %s",
    async (method) => {
      const { mean, marginals } = await estimate(model, { ...options, method, marginals: true, error: 0.02 });
      expectWithin(mean, sumWeights(({ height }) => height) / Z, 0.02);
      expect(marginals.values).toHaveLength(5);
      marginals.values.forEach((value, v) =>
        expectWithin(
          { value, error: marginals.errors[v] },
          sumWeights(({ spins }) => spins[v] === 1) / Z,
          0.02,
        ),
      );
    },
  );

  test.each(["auto", "anneal", "population"])("is counted by %s", async (method) => {
    const { value, upper } = (await count(model, { ...options, method, epsilon: 0.05 })).logZ;
    expectWithin({ value, error: (upper - value) / 2 }, Math.log(Z), 0.025);
  });

  test("has an integer count where every weight is 0 or 1", async () => {
    expect((await count({ ...model, bias: 0 }, options)).count).toBe(String(states.length));
  });

  test.each([1, 16, 128])("gives the same states on both back ends, with %i chains", (chains) => {
    const [wasm, js] = ["wasm", "js"].map((backend) => {
      const chain = createChain(model, { seed: 3, chains, backend });
      chain.sweep(400);
      return Array.from({ length: chains }, (_, index) => chain.spins(index).join());
    });
    expect(wasm).toEqual(js);
    expect(wasm.every((key) => law.has(key))).toBe(true);
  });

  test("has the uniform moments of its own tables", () => {
    expect(computeUniformMoments(graph, getFactors(model), Int16Array.of(2, -1, -1, -1, -1))).toEqual({
      logZ: expect.closeTo(4 * Math.log(3), 12),
      mean: 6,
    });
  });
});
