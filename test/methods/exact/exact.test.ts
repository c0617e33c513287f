import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Job } from "../../../src/engine/job.ts";
import { components } from "../../../src/graph/components.ts";
import {
  gnp,
  grid,
  hardcore,
  InputError,
  matching,
  potts,
  randomRegular,
  torus,
} from "../../../src/index.ts";
import { findCheapComponents, exact } from "../../../src/methods/exact/index.ts";
import { reduceModel, restrictPart, createFullPart } from "../../../src/models/parts.ts";
import { DIRECT_REQUEST } from "../../../src/methods/method.ts";
import { listEdges, enumerateModel } from "../../support/enumerate.ts";
import { cases, createGraph, readNamedGraph, readReferenceCase } from "../../support/reference.ts";
import { computeGoodnessOfFit, SIGNIFICANCE, countKeys } from "../../support/statistics.ts";

const request = { ...DIRECT_REQUEST, seed: 1, scan: "sweep", marginals: true, confidence: 0.95 };
const createJob = (options = {}) => new Job({ seed: 1, workers: 1, ...options });
const range = (length) => Array.from({ length }, (_, i) => i);
const createClique = (n) =>
  createGraph(
    n,
    range(n).flatMap((u) => range(u).map((v) => [u, v])),
  );
const createPath = (n) =>
  createGraph(
    n,
    range(n - 1).map((v) => [v, v + 1]),
  );
const computeLogZ = async (model) => (await exact.count(model, request, createJob())).logZ.value;

function expectClose(actual, expected) {
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(1e-10 * Math.max(1, Math.abs(expected)));
}

async function expectMatches(model, expected, options) {
  expectClose((await exact.count(model, request, createJob(options))).logZ.value, expected.logZ);
  const result = await exact.estimate(model, request, createJob(options));
  expectClose(result.mean.value, expected.mean);
  expectClose(result.variance.value, expected.variance);
  expected.marginals?.forEach((value, site) => expectClose(result.marginals.values[site], value));
  return result;
}

async function drawSamples(model, samples, options) {
  const draws = [];
  for await (const batch of (
    await exact.sample(model, { ...request, samples }, createJob(options))
  ).batches())
    for (let i = 0; i < batch.size; i++) draws.push({ spins: batch.spins(i), statistic: batch.statistic(i) });
  return draws;
}

const createGraphArbitrary = (maxVertexCount) =>
  fc
    .integer({ min: 2, max: maxVertexCount })
    .chain((n) =>
      fc
        .array(fc.tuple(fc.nat(n - 1), fc.nat(n - 1)), { maxLength: 2 * n, size: "max" })
        .map((pairs) => createGraph(n, [[0, 1], ...pairs])),
    );

describe("exact", () => {
  test.each(cases.map(({ id }) => id))("matches the reference case %s", async (id) => {
    const { model, logZ, mean, variance, marginals } = readReferenceCase(id);
    const { free, occupied, logWeight } = reduceModel(model);
    const expected = {
      logZ: logZ - logWeight,
      mean: mean - occupied.length,
      variance,
      marginals:
        free.vertices && model.kind === "hardcore"
          ? Array.from(free.vertices, (v) => marginals[v])
          : marginals,
    };
    await expectMatches(free.model, expected);
  });

  test.each([hardcore, matching])(
    "matches enumeration for fugacities from 1e-100 to 1e100 (%#)",
    async (define) =>
      await fc.assert(
        fc.asyncProperty(
          createGraphArbitrary(8),
          fc.array(fc.constantFrom(1e-100, 1e-7, 0.3, 1, 5, 1e40, 1e100), { minLength: 17, maxLength: 17 }),
          fc.constantFrom("wasm", "js"),
          async (graph, values, backend) => {
            const length = define === hardcore ? graph.vertexCount : graph.edgeCount;
            const model = define(graph, {
              weights: Float64Array.from({ length }, (_, site) => values[site]),
            });
            await expectMatches(model, enumerateModel(model), { backend });
          },
        ),
        { seed: 1, numRuns: 150 },
      ),
  );

  test("matches enumeration for Potts with pins, colour probabilities included", async () =>
    await fc.assert(
      fc.asyncProperty(
        createGraphArbitrary(6),
        fc.integer({ min: 2, max: 4 }),
        fc.constantFrom(0, 0.7, 3, 40, 700),
        fc.array(fc.integer({ min: -6, max: 3 }), { minLength: 6, maxLength: 6 }),
        fc.constantFrom("wasm", "js"),
        async (graph, q, beta, colours, backend) => {
          const pins = range(graph.vertexCount).flatMap((v) =>
            colours[v] >= 0 ? [[v, colours[v] % q]] : [],
          );
          const model = potts(graph, { q, beta, pins });
          const expected = enumerateModel(model);
          const { stateMarginals } = await expectMatches(model, expected, { backend });
          expect(stateMarginals?.values.length).toBe(pins.length > 0 ? q * graph.vertexCount : undefined);
          stateMarginals?.values.forEach((value, at) =>
            expectClose(
              value,
              expected.expectation(({ spins }) => Number(spins[Math.floor(at / q)] === at % q)),
            ),
          );
        },
      ),
      { seed: 2, numRuns: 120 },
    ));

  const tadpole = createGraph(9, [
    [0, 1],
    [1, 2],
    [2, 3],
    [3, 0],
    [0, 2],
    [3, 4],
    [3, 5],
    [5, 6],
    [7, 8],
  ]);
  const dense = gnp(40, { meanDegree: 33, seed: 1 });
  const sampled = {
    "hard-core with trees": hardcore(tadpole, { weights: Float64Array.from(range(9), (v) => 0.4 + v / 3) }),
    "matchings with trees": matching(tadpole, { weights: Float64Array.from(range(9), (e) => 0.4 + e / 3) }),
    "matchings of K6": matching(createClique(6), { lambda: 0.8 }),
    "hard-core on the Petersen graph": hardcore(readNamedGraph("petersen"), { lambda: 2 }),
    "hard-core on a dense graph": hardcore(dense, { lambda: 1.5 }),
    "Potts with trees": potts(tadpole, { q: 2, beta: 0.9 }),
    "Potts with pins": potts(tadpole, { q: 3, beta: 1.2, pins: { 1: 2, 6: 1, 7: 0, 5: 1 } }),
  };

  test.each(Object.keys(sampled))("samples the exact law of %s", async (name) => {
    const model = sampled[name];
    const { law, states } = enumerateModel(model);
    const draws = await drawSamples(model, 30_000);
    const counts = countKeys(draws.map(({ spins }) => spins.join()));
    expect(computeGoodnessOfFit(counts, law)).toBeGreaterThan(SIGNIFICANCE);
    const statistics = new Map(states.map(({ spins, statistic }) => [spins.join(), statistic]));
    expect(draws.every(({ spins, statistic }) => statistics.get(spins.join()) === statistic)).toBe(true);
    // The same samples must fail against a law that is tilted a little.
    const total = states.reduce((sum, state) => sum + state.probability * 1.25 ** state.statistic, 0);
    const tilted = new Map(
      states.map((state) => [state.spins.join(), (state.probability * 1.25 ** state.statistic) / total]),
    );
    expect(computeGoodnessOfFit(counts, tilted)).toBeLessThan(SIGNIFICANCE);
  });

  test("draws the same samples on either back end and any number of workers", async () => {
    const model = matching(readNamedGraph("gnp-n30-d3"));
    const drawText = async (options) =>
      (await drawSamples(model, 9000, options)).map(({ spins }) => spins.join("")).join();
    const expected = await drawText({});
    expect((await drawText({ backend: "js" })) === expected).toBe(true);
    expect((await drawText({ workers: 2 })) === expected).toBe(true);
  });

  test("solves dense graphs by their reachable frontier states", async () => {
    await expectMatches(
      sampled["hard-core on a dense graph"],
      enumerateModel(sampled["hard-core on a dense graph"]),
    );
    expectClose(await computeLogZ(hardcore(createClique(300), { lambda: 2 })), Math.log(601));
  });

  test("matches closed forms on hubs, long cycles and long paths", async () => {
    const n = 20_000;
    const twoHubs = createGraph(
      n + 2,
      range(n).flatMap((v) => [
        [v, n],
        [v, n + 1],
      ]),
    );
    expectClose(await computeLogZ(hardcore(twoHubs)), n * Math.LN2);
    expectClose(await computeLogZ(matching(twoHubs)), Math.log(1 + 2 * n + n * (n - 1)));
    expectClose(await computeLogZ(potts(twoHubs, { q: 3, beta: 700 })), 1400 * n + Math.log(3));
    const cycle = createGraph(
      n,
      range(n).map((v) => [v, (v + 1) % n]),
    );
    expectClose(await computeLogZ(hardcore(cycle, { lambda: 6 })), n * Math.log(3));
    expectClose(
      await computeLogZ(potts(createPath(n), { q: 256, beta: 2 })),
      Math.log(256) + (n - 1) * Math.log(255 + Math.exp(2)),
    );
  });

  test("adds up a million components without drift", async () => {
    expect(await computeLogZ(hardcore(createGraph(1e6, [])))).toBeCloseTo(1e6 * Math.LN2, 8);
  });

  test("keeps a vertex undecided between two large groups of pins", async () => {
    const star = createGraph(
      4001,
      range(4000).map((v) => [v, 4000]),
    );
    const model = potts(star, { q: 3, beta: 5, pins: range(4000).map((v) => [v, Number(v < 2000)]) });
    const expected = { logZ: 10_000 + Math.LN2, mean: 2000, variance: 0, marginals: [0.5] };
    await expectMatches(model, expected);
  });

  test("refuses a graph that is too wide, and names the limit", async () => {
    for (const graph of [randomRegular(1000, 3, { seed: 1 }), torus(200, 200)]) {
      const refusal = computeLogZ(hardcore(graph));
      await expect(refusal).rejects.toThrow(InputError);
      await expect(refusal).rejects.toThrow(/limit.* \d+ MiB/);
    }
  });
});

describe("cheapComponents", () => {
  const demand = { task: "count", samples: 0, workPerSite: 2000, spareWork: 1e7 };

  test("accepts trees with a budget of 0", async () => {
    const model = potts(createPath(20_000), { q: 3, beta: 1, pins: { 0: 0, 19999: 1 } });
    expect([
      ...(await findCheapComponents(model, { ...demand, workPerSite: 0, spareWork: 0 }, createJob())),
    ]).toEqual([1]);
  });

  test.each([hardcore, matching])(
    "reuses its plan for the model of the cheap components (%#)",
    async (define) => {
      const subgraphs = [
        readNamedGraph("petersen"),
        torus(100, 100),
        createPath(7),
        randomRegular(400, 3, { seed: 1 }),
        grid(3, 4),
      ];
      let offset = 0;
      const pairs = subgraphs.flatMap((subgraph) => {
        const start = (offset += subgraph.vertexCount) - subgraph.vertexCount;
        return listEdges(subgraph).map(([u, v]) => [u + start, v + start]);
      });
      const model = define(createGraph(offset, pairs));
      const shared = createJob();
      const cheap = await findCheapComponents(model, demand, shared);
      expect([...cheap]).toEqual([1, 0, 1, 0, 1]);
      const { labels } = components(model.graph);
      const [hard, easy] = [0, 1].map(
        (side) => restrictPart(createFullPart(model), (v) => cheap[labels[v]] === side).model,
      );
      await expect(exact.count(hard, { ...request, hasAlternatives: true }, shared)).rejects.toThrow(
        /limit.* \d+ MiB/,
      );
      const { logZ } = await exact.count(easy, { ...request, hasAlternatives: true }, shared);
      expectClose(
        logZ.value,
        [0, 2, 4].reduce((sum, i) => sum + enumerateModel(define(subgraphs[i])).logZ, 0),
      );
    },
  );
});
