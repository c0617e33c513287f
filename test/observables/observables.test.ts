// Every observable against enumeration, by each method that can record draws.
import { describe, expect, test } from "vitest";
import {
  colouring,
  cycle,
  estimate,
  generateGraph,
  grid,
  hardcore,
  ising,
  matching,
  potts,
  sample,
  toGraph,
  torus,
} from "../../src/index.ts";
import { createStream, nextExponential, nextUniform } from "../../src/core/random.ts";
import { estimateBinder } from "../../src/observables/order-parameter.ts";
import { Jackknife } from "../../src/stats/jackknife.ts";
import { enumerateModel, listEdges } from "../support/enumerate.ts";
import { expectCalibrated, expectWithin } from "../support/statistics.ts";

const run = { seed: 1, workers: 1 };
const sum = (values) => values.reduce((a, b) => a + b, 0);
const range = (length) => Array.from({ length }, (_, i) => i);

/** The correlation of two sites, by its definition. */
function computePair(model, { expectation }, u, v) {
  if (model.q) return expectation(({ spins }) => spins[u] === spins[v]) - 1 / model.q;
  const [a, b] = [u, v].map((site) => expectation(({ spins }) => spins[site]));
  return expectation(({ spins }) => spins[u] * spins[v]) - a * b;
}

/** Floyd and Warshall's distances between sites. Two edges are adjacent if they share a vertex. */
function computeDistances({ graph, siteType }) {
  const edges = listEdges(graph);
  const sites = range(siteType === "edge" ? edges.length : graph.vertexCount);
  const isAdjacent = (a, b) =>
    siteType === "edge"
      ? edges[a].some((end) => edges[b].includes(end))
      : edges.some((edge) => edge.includes(a) && edge.includes(b));
  const distances = sites.map((a) => sites.map((b) => (a === b ? 0 : isAdjacent(a, b) ? 1 : Infinity)));
  for (const k of sites)
    for (const row of distances) for (const j of sites) row[j] = Math.min(row[j], row[k] + distances[k][j]);
  return distances;
}

const getPottsOrder = (q) => (spins) =>
  ((q * Math.max(...range(q).map((colour) => spins.filter((spin) => spin === colour).length))) /
    spins.length -
    1) /
  (q - 1);
const getStaggeredOrder = (columns) => (spins) =>
  (2 * Math.abs(sum(spins.map((spin, v) => spin * (-1) ** (Math.floor(v / columns) + (v % columns)))))) /
  spins.length;

/** A 3 by 2 grid, an edge and an isolated vertex. */
const disconnected = toGraph([...listEdges(grid(3, 2)), [6, 7]], { vertexCount: 9 });

const CASES = [
  [
    "hard-core",
    hardcore(grid(3, 4), { lambda: 2 }),
    getStaggeredOrder(4),
    ["exact", "cftp", "glauber", "tempering", "population"],
  ],
  [
    "pinned hard-core",
    hardcore(grid(3, 4), { lambda: 2, pins: { 5: 1, 3: 0 } }),
    getStaggeredOrder(4),
    ["auto", "glauber"],
  ],
  ["disconnected hard-core", hardcore(disconnected, { lambda: 1.5 }), undefined, ["cftp"]],
  ["pinned matching", matching(grid(3, 3), { lambda: 2, pins: { "0,1": 1 } }), undefined, ["auto", "cftp"]],
  ["Potts", potts(grid(2, 3), { q: 3, beta: 1.2 }), getPottsOrder(3), ["exact", "glauber", "swendsen-wang"]],
  ["pinned Potts", potts(grid(2, 3), { q: 5, beta: 1, pins: { 1: 4 } }), getPottsOrder(5), ["glauber"]],
  ["disconnected Potts", potts(disconnected, { q: 2, beta: 1 }), getPottsOrder(2), ["auto", "swendsen-wang"]],
].flatMap(([name, model, order, methods]) => methods.map((method) => [name, method, model, order]));

async function expectAllObservables(model, method, getOrder, maxError = 0.03) {
  const oracle = enumerateModel(model);
  const { expectation } = oracle;
  const distances = computeDistances(model);
  const sites = range(distances.length);
  const getName = (site) =>
    model.siteType === "edge" ? listEdges(model.graph)[site].map(String) : String(site);
  const pairs = [
    [0, 1],
    [2, 2],
    [sites.at(-1), 2],
    [sites.at(-2), sites.at(-1)],
  ];
  const observables = { last: (spins) => spins.at(-1) === 1, ends: (spins) => spins[2] + spins.at(-1) };
  const result = await estimate(model, {
    ...run,
    method,
    histogram: true,
    pairs: pairs.map((pair) => pair.map(getName)),
    correlation: true,
    trace: true,
    observables,
    derived: { ratio: ({ last, ends }) => last / (1 + ends) },
  });

  if (getOrder) {
    const [m1, m2, m4] = [1, 2, 4].map((power) => expectation(({ spins }) => getOrder(spins) ** power));
    expectWithin(result.magnetisation, m1, maxError);
    expectWithin(result.susceptibility, sites.length * (m2 - m1 * m1), 2 * maxError);
    expectWithin(result.binder, 1 - m4 / (3 * m2 * m2), maxError);
  } else expect(result.magnetisation).toBeUndefined();
  expect(sum(result.histogram.map(({ value }) => value))).toBeCloseTo(1, 12);
  for (const bin of result.histogram)
    expectWithin(
      bin,
      expectation(({ statistic }) => statistic === bin.statistic),
      maxError,
    );
  pairs.forEach(([u, v], index) => {
    expect(result.pairs[index].sites).toEqual([getName(u), getName(v)]);
    expectWithin(result.pairs[index], computePair(model, oracle, u, v), maxError);
  });
  expect(result.correlation.length).toBe(1 + Math.max(...distances.flat().filter(Number.isFinite)));
  for (const entry of result.correlation) {
    const values = sites.flatMap((u) =>
      sites.filter((v) => distances[u][v] === entry.distance).map((v) => computePair(model, oracle, u, v)),
    );
    expectWithin(entry, sum(values) / values.length, maxError);
  }
  const [last, ends] = Object.values(observables).map((compute) =>
    expectation(({ spins }) => compute(spins)),
  );
  expectWithin(result.observables.last, last, maxError);
  expectWithin(result.observables.ends, ends, 3 * maxError);
  expectWithin(result.observables.ratio, last / (1 + ends), maxError);

  const { traceColumns, trace } = result;
  expect(traceColumns.filter((name) => name !== "logWeight")).toEqual([
    "statistic",
    ...(getOrder ? ["magnetisation"] : []),
    "last",
    "ends",
  ]);
  const rows = range(trace.shape[0] * trace.shape[1]).map((row) =>
    trace.values.subarray(row * trace.shape[2], (row + 1) * trace.shape[2]),
  );
  const weights = rows.map((row) => Math.exp(row[traceColumns.indexOf("logWeight")] ?? 0));
  expect(sum(rows.map((row, i) => row[0] * weights[i])) / sum(weights)).toBeCloseTo(
    sum(result.histogram.map(({ statistic, value }) => statistic * value)),
    8,
  );
  return result;
}

describe("against enumeration", () => {
  test.each(CASES)("%s by %s", (_, method, model, getOrder) => expectAllObservables(model, method, getOrder));

  const clique = (size, first = 0) => range(size).flatMap((u) => range(u).map((v) => [first + u, first + v]));

  test("polymer dynamics, joined with an exact component", async () => {
    const model = potts(toGraph([...clique(11), [11, 12]]), { q: 2, beta: 0.8 });
    await expectAllObservables(model, "polymer", getPottsOrder(2));
  });

  test("two phases of unequal weight", async () => {
    const graph = toGraph(range(8).flatMap((u) => range(7).map((v) => [u, 8 + v])));
    const getOrder = (spins) => (2 * Math.abs(sum(spins.slice(0, 8)) - sum(spins.slice(8)))) / 15;
    const result = await expectAllObservables(hardcore(graph, { lambda: 6 }), "phases", getOrder);
    expect(result.traceColumns.at(-1)).toBe("logWeight");
  });

  test.each([
    ["hard-core, around the staggered wave vector", hardcore(torus(4, 4), { lambda: 2 }), -1],
    ["pinned hard-core", hardcore(torus(4, 4), { lambda: 2, pins: { 0: 0 } }), -1],
    ["Potts", potts(cycle(7), { q: 3, beta: 1.5 }), 1],
  ])("the correlation length of %s", async (_, model, sign) => {
    const oracle = enumerateModel(model);
    const n = model.graph.vertexCount;
    const side = model.q ? n : 4;
    const computeStructureFactor = (k) =>
      sum(
        range(n).flatMap((u) =>
          range(n).map((v) => {
            const [dx, dy] = [(u % side) - (v % side), Math.floor(u / side) - Math.floor(v / side)];
            return computePair(model, oracle, u, v) * sign ** (dx + dy) * Math.cos(k * dx);
          }),
        ),
      );
    const k = (2 * Math.PI) / side;
    const expected =
      Math.sqrt(computeStructureFactor(0) / computeStructureFactor(k) - 1) / (2 * Math.sin(k / 2));
    const result = await estimate(model, {
      ...run,
      correlation: true,
      error: 0.01,
      errorField: "correlationLength",
    });
    expectWithin(result.correlationLength, expected, 0.01);
  });

  test("the correlation of the edges of a cycle, along it", async () => {
    const model = matching(cycle(8), { lambda: 2 });
    const [oracle, distances] = [enumerateModel(model), computeDistances(model)];
    const { correlation } = await estimate(model, { ...run, correlation: true });
    expect(correlation.length).toBe(5);
    for (const entry of correlation)
      expectWithin(entry, computePair(model, oracle, 0, distances[0].indexOf(entry.distance)), 0.005);
  });

  test("the monomer density, with certified bounds from weitz", async () => {
    const model = matching(grid(3, 3), { lambda: 0.5 });
    const expected = 1 - (2 * enumerateModel(model).mean) / 9;
    expectWithin((await estimate(model, run)).monomerDensity, expected, 0);
    const { lower, upper } = (await estimate(model, { ...run, method: "weitz" })).monomerDensity;
    expect(lower).toBeLessThanOrEqual(expected);
    expect(upper).toBeGreaterThanOrEqual(expected);
    expect(upper - lower).toBeLessThan(1e-3);
  });

  test("the errors of derived quantities are calibrated", async () => {
    const model = hardcore(grid(3, 4), { lambda: 2 });
    const oracle = enumerateModel(model);
    const [m2, m4] = [2, 4].map((power) =>
      oracle.expectation(({ spins }) => getStaggeredOrder(4)(spins) ** power),
    );
    const results = await Array.fromAsync(range(32), (seed) =>
      estimate(model, { seed, workers: 1, method: "glauber", sweeps: 400, pairs: [[0, 2]] }),
    );
    const computeZScore = ({ value, error }, expected) => (value - expected) / error;
    expectCalibrated(results.map(({ binder }) => computeZScore(binder, 1 - m4 / (3 * m2 * m2))));
    expectCalibrated(results.map(({ pairs }) => computeZScore(pairs[0], computePair(model, oracle, 0, 2))));
  });
});

describe("Ising spins, against enumeration", () => {
  const graph = grid(3, 3);
  const edges = listEdges(graph);
  const couplings = edges.map((_, e) => Math.sin(3 * e + 1));
  const states = range(512).map((bits) => range(9).map((v) => 2 * ((bits >> v) & 1) - 1));

  test.each([
    ["exact", 0.3],
    ["glauber", 0.3],
    ["glauber", 0],
    ["swendsen-wang", 0.3],
    ["population", 0.3],
  ])("a spin glass by %s in the field %f", async (method, field) => {
    const computeEnergy = (s) => -sum(edges.map(([u, v], e) => couplings[e] * s[u] * s[v])) - field * sum(s);
    const weights = states.map((s) => Math.exp(-computeEnergy(s)));
    const expectation = (f) => sum(states.map((s, i) => weights[i] * f(s))) / sum(weights);
    const result = await estimate(ising(graph, { weights: couplings, field }), {
      ...run,
      method,
      histogram: true,
      overlap: true,
      pairs: [[0, 4]],
      trace: true,
      observables: { energy: (spins) => computeEnergy(Array.from(spins, (x) => 2 * x - 1)) },
    });
    expectWithin(
      result.pairs[0],
      expectation((s) => s[0] * s[4]) - expectation((s) => s[0]) * expectation((s) => s[4]),
      0.03,
    );
    // The overlap depends only on the sites at which the replicas differ.
    const moments = [0, 0];
    const total = sum(weights) ** 2;
    states.forEach((difference, bits) => {
      const probability = sum(weights.map((weight, i) => weight * weights[i ^ bits])) / total;
      [2, 4].forEach((power, i) => (moments[i] += probability * (sum(difference) / 9) ** power));
    });
    expectWithin(result.overlap, moments[0], 0.015);
    expectWithin(result.overlapBinder, 1 - moments[1] / (3 * moments[0] ** 2), 0.04);
    for (const bin of result.histogram)
      expectWithin(
        bin,
        expectation((s) => Math.abs(computeEnergy(s) - bin.statistic) < result.histogramBinWidth / 2),
        0.02,
      );
    // Each row's statistic is that of its spins.
    const { values, shape } = result.trace;
    for (let i = 0; i < 200 * shape[2]; i += shape[2]) expect(values[i]).toBeCloseTo(values[i + 2], 5);
  });
});

describe("models with hard constraints", () => {
  test.each(["exact", "glauber", "kempe"])("colourings by %s", async (method) => {
    const model = colouring(grid(2, 3), { q: 4 });
    const { pairs } = await estimate(model, {
      ...run,
      method,
      pairs: [
        [0, 4],
        [0, 1],
      ],
    });
    expectWithin(pairs[0], computePair(model, enumerateModel(model), 0, 4), 0.01);
    expectWithin(pairs[1], -1 / 4, 0.001);
  });

  test.each(["exact", "worm"])("perfect matchings by %s", async (method) => {
    // Of the 5 domino tilings of a 2 by 4 board, 3 have the left vertical domino, and 2 have both outer ones.
    const { pairs, monomerDensity } = await estimate(matching(grid(2, 4), { perfect: true }), {
      ...run,
      method,
      pairs: [
        [
          [0, 4],
          [3, 7],
        ],
      ],
    });
    expectWithin(pairs[0], 2 / 5 - (3 / 5) ** 2, 0.01);
    expectWithin(monomerDensity, 0, 0);
  });
});

describe("against published values", () => {
  // The allowance is for corrections to scaling at this size.
  test.each([
    ["the Ising model", ising(torus(16, 16), { beta: Math.log(1 + Math.SQRT2) / 2 }), 0.002],
    ["hard squares", hardcore(torus(16, 16), { lambda: 3.796 }), 0.006],
  ])("the critical Binder ratio of %s is 0.61069", async (_, model, allowance) => {
    const { binder } = await estimate(model, { ...run, error: 0.001, errorField: "binder" });
    expect(binder.error).toBeLessThanOrEqual(0.001);
    expect(Math.abs(binder.value - 0.61069)).toBeLessThan(allowance + 4 * binder.error);
  });

  // The allowance of 0.02 is for corrections to scaling, which fall only as L^-0.83.
  test("the critical Binder ratio of the cubic Ising model is about 0.4655", async () => {
    const { binder } = await estimate(ising(generateGraph("torus:8x8x8"), { beta: 0.2216546 }), {
      ...run,
      error: 0.003,
      errorField: "binder",
    });
    expect(Math.abs(binder.value - 0.4655)).toBeLessThan(0.02 + 4 * binder.error);
  });

  test("a long ring, of which only some origins are taken, has correlation tanh(beta)^r", async () => {
    const { correlation } = await estimate(ising(cycle(600), { beta: 0.7 }), {
      ...run,
      correlation: true,
    });
    expect(correlation.length).toBe(301);
    for (const entry of correlation.slice(0, 12))
      expectWithin(entry, Math.tanh(0.7) ** entry.distance, 0.003);
  });
});

describe("requests", () => {
  const model = hardcore(grid(3, 4));

  test("the error of a Binder ratio from 32 draws covers that of a normal variable, 0", async () => {
    const jackknife = new Jackknife(32, 32);
    const stream = createStream(1);
    const drawNormal = () =>
      Math.sqrt(2 * nextExponential(stream)) * Math.cos(2 * Math.PI * nextUniform(stream));
    const estimates = range(1000).map(
      () => estimateBinder(jackknife, new Float64Array(32).map(drawNormal)).binder,
    );
    expect(estimates.filter(({ value, error }) => Math.abs(value) > 2 * error).length).toBeLessThan(70);
  });

  test("the convergence check includes the user's observables", async () => {
    // Calls come chain by chain, so a counter looks like a quantity in which the chains are stuck apart.
    let callCount = 0;
    const options = { ...run, method: "glauber", budget: 0.2, observables: { stuck: () => callCount++ } };
    await expect(estimate(model, options)).rejects.toThrow("observables.stuck");
  });

  test.each([
    ["histogram", 0.005],
    ["pairs", 0.003],
    ["observables.first", 0.005],
  ])("errorField %s is met on the joined parts", async (errorField, target) => {
    const edges = range(9).flatMap((u) => range(u).map((v) => [u, v]));
    const result = await estimate(potts(toGraph([...edges, [9, 10], [10, 11]]), { q: 2, beta: 1 }), {
      ...run,
      method: "polymer",
      histogram: true,
      pairs: [[0, 9]],
      observables: { first: (spins) => spins[9] },
      error: target,
      errorField,
    });
    const field = errorField === "observables.first" ? result.observables.first : result[errorField];
    for (const { error } of [field].flat()) expect(error).toBeLessThanOrEqual(target);
  });

  test("a method that draws no configurations declines a request, and omits the default fields", async () => {
    await expect(estimate(model, { method: "weitz", histogram: true })).rejects.toThrow(
      "weitz draws no configurations",
    );
    await expect(estimate(model, { method: "weitz", error: 0.1, errorField: "binder" })).rejects.toThrow(
      "weitz draws no configurations",
    );
    expect((await estimate(model, { method: "weitz" })).binder).toBeUndefined();
  });

  test("a model with every site pinned has one configuration", async () => {
    const pinned = hardcore(grid(2, 2), { pins: { 0: 1, 3: 1 } });
    const result = await estimate(pinned, { histogram: true, observables: { corner: (spins) => spins[3] } });
    expect(result.histogram).toMatchObject([{ statistic: 2, value: 1 }]);
    expect([result.magnetisation.value, result.observables.corner.value]).toEqual([1, 1]);
  });

  test("both back ends give the same draws", async () => {
    const options = { seed: 2, method: "glauber", sweeps: 64, correlation: true, pairs: [[0, 2]] };
    const subject = hardcore(torus(6, 8), { lambda: 2 });
    const [wasm, js] = await Array.fromAsync(["wasm", "js"], (backend) =>
      estimate(subject, { ...options, backend }),
    );
    expect({ ...js, backend: "wasm" }).toEqual(wasm);
  });

  test.each([
    [{ overlap: true }, "overlap requires Ising spins, and the model is hardcore"],
    [{ pairs: [[0, 99]] }, 'the graph has no vertex "99"'],
    [{ pairs: [[0, 1, 2]] }, "pairs[0]"],
    [{ observables: { a: 1 } }, "observables must be an object whose values are functions"],
    [{ derived: { a: () => 1 } }, "derived requires at least one entry in observables"],
    [{ observables: { a: () => 1 }, derived: { a: () => 1 } }, '"a" is a name in both'],
    [{ observables: { a: () => NaN } }, "observables.a must return a finite number, got NaN"],
    [
      { observables: { a: () => 1 }, derived: { b: ({ c }) => c } },
      "derived.b must return a finite number, got undefined",
    ],
    [{ error: 0.1, errorField: "histogram" }, "errorField must be one of"],
  ])("refuses %o", (options, message) => expect(estimate(model, options)).rejects.toThrow(message));
});

test("the polymers of a sample are the components of its vertices outside the ground colour", async () => {
  const graph = generateGraph("regular:n=2000,d=3,seed=1");
  const edges = listEdges(graph);
  const options = { ...run, method: "polymer", samples: 5, form: "sparse" };
  const draws = await Array.fromAsync(sample(potts(graph, { q: 3, beta: 1.8 }), options));
  for (const { sites, polymerSizes } of draws) {
    const members = new Map(Array.from(sites, (v) => [v, new Set([v])]));
    for (const [u, v] of edges.filter((edge) => edge.every((end) => members.has(end)))) {
      const union = members.get(u).union(members.get(v));
      for (const member of union) members.set(member, union);
    }
    expect(polymerSizes.toSorted()).toEqual(Array.from(new Set(members.values()), ({ size }) => size).sort());
  }
  expect(Math.max(...draws.flatMap(({ polymerSizes }) => polymerSizes))).toBeGreaterThan(1);
});
