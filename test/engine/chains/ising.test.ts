// The lane kernels alone. Expected values are the heat-bath formula and the energy, computed here from the model's terms.
import jStat from "jstat";
import { describe, expect, test } from "vitest";
import { sequence } from "../../../src/core/arrays.ts";
import { createArena } from "../../../src/engine/backends.ts";
import { unpackRow } from "../../../src/engine/chains/chains.ts";
import { BoundedIsingChains } from "../../../src/engine/chains/ising/bounded.ts";
import { IsingChains } from "../../../src/engine/chains/ising/chains.ts";
import { generateGraph, ising, toGraph } from "../../../src/index.ts";
import { computeIsingEnergy, listEdges } from "../../support/enumerate.ts";

const COPY_COUNT = 500;

/** COPY_COUNT vertices, each joined by `couplings` to the same few vertices, which come first. */
function createCopies(couplings, field, beta) {
  const pairs = couplings.flatMap((_, u) =>
    Array.from({ length: COPY_COUNT }, (_, v) => [u, couplings.length + v]),
  );
  const graph = toGraph(pairs, { vertexCount: couplings.length + COPY_COUNT });
  return ising(graph, { beta, field, weights: listEdges(graph).map(([u]) => couplings[u]) });
}

/** Updates only the copies. Bundle b keeps its own neighbours' spins, so its updates are draws of one Bernoulli variable. Returns a function from a beta to their z-scores. */
function runUpdates(couplings, field, beta, rounds) {
  const model = createCopies(couplings, field, beta);
  const chains = new IsingChains(model, createArena("wasm"));
  const starts = Array.from({ length: 16 }, (_, bundle) =>
    new Uint8Array(model.graph.vertexCount).map((_, v) =>
      v < couplings.length ? ((bundle * 2654435761) >>> (v % 29)) & 1 : 0,
    ),
  );
  chains.reseed(1, 0);
  chains.initialiseStates(starts);
  const order = chains.arena.ints(chains.layout.rank.view.slice(couplings.length));
  const totals = new Float64Array(16);
  for (let round = 0; round < rounds; round++) {
    chains.updateSites(order, 0, COPY_COUNT);
    const counts = chains.countStates();
    for (let chain = 0; chain < 128; chain++) totals[chain >> 3] += counts[2 * chain + 1];
  }
  const drawCount = 8 * rounds * COPY_COUNT;
  return (expectedBeta) =>
    starts.map((spins, bundle) => {
      const localField = couplings.reduce((sum, coupling, u) => sum + coupling * (2 * spins[u] - 1), field);
      const p = 1 / (1 + Math.exp(-2 * expectedBeta * localField));
      const ones = totals[bundle] - 8 * rounds * jStat.sum([...spins]);
      return (ones - drawCount * p) / Math.sqrt(drawCount * p * (1 - p) + 1);
    });
}

const listReals = (count) => Array.from({ length: count }, (_, i) => Math.sin(1 + 2.4 * i));
const listSigns = (count) => listReals(count).map(Math.sign);

describe.each([
  ["three real couplings", listReals(3), 0.2, 0.7],
  ["six couplings of one size", listSigns(6), 0.1, 0.3],
  ["fifteen couplings of one size", listSigns(15), 0, 0.2],
  ["forty couplings of one size", listSigns(40), -0.3, 0.08],
  ["six real couplings", listReals(6), 0.2, 0.5],
  ["real couplings beyond the range of the sums", [...listReals(5), 300, -300], 0, 0.6],
])("the update of a vertex with %s", (_, couplings, field, beta) => {
  test("has the heat-bath probability, which a beta 1% lower does not fit", () => {
    const getMax = (zScores) => Math.max(...zScores.map(Math.abs));
    const computeZScores = runUpdates(couplings, field, beta, 300);
    expect(getMax(computeZScores(beta))).toBeLessThan(4.5);
    expect(getMax(computeZScores(0.99 * beta))).toBeGreaterThan(4.5);
  });
});

test.each([
  ["a table", listReals(2), -5.8],
  ["a table, near 1", listReals(2), 5.8],
  ["sums", listReals(5), -5.8],
])("a probability below the precision of %s is still exact", (_, couplings, field) => {
  const weakCouplings = couplings.map((coupling) => coupling / 100);
  const pool = (zScores) => Math.abs(jStat.sum(zScores)) / 4;
  const computeZScores = runUpdates(weakCouplings, field, 1, 1000);
  expect(pool(computeZScores(1))).toBeLessThan(4.5);
  expect(pool(computeZScores(1.03))).toBeGreaterThan(4.5);
});

const mixedGraph = generateGraph("gnp:n=70,d=9,seed=2");
const hubGraph = toGraph(
  Array.from({ length: 60 }, (_, v) => [
    [0, v + 1],
    [v + 1, ((v + 1) % 60) + 1],
  ]).flat(),
);

describe.each([
  [
    "real couplings and fields",
    ising(mixedGraph, { beta: 0.1, disorder: "gaussian", graphSeed: 1, fields: listReals(70) }),
  ],
  [
    "a hub, pins and 0/1 spins",
    ising(hubGraph, {
      beta: 0.2,
      disorder: "plus-minus",
      graphSeed: 1,
      spins: "01",
      pins: { 3: 1, 4: 0 },
      offset: 2,
    }),
  ],
  ["a large beta", ising(mixedGraph, { beta: 9, disorder: "gaussian", graphSeed: 1, field: 0.1 })],
])("lanes with %s", (_, model) => {
  function runChains(backend) {
    const chains = new BoundedIsingChains(model, createArena(backend));
    chains.reseed(5, 0);
    chains.initialiseBounds();
    for (let sweep = 0; sweep < 3; sweep++) chains.sweepBounds();
    const undecidedCount = chains.countUndecided();
    chains.copyBoundsToState();
    chains.runSweeps(40);
    chains.resampleSymmetry();
    chains.stepClusters(1);
    chains.runRandomSteps(200);
    return { undecidedCount, ...chains.exportRows(128) };
  }

  test("give the same bits on both back ends", () => {
    expect(runChains("js")).toEqual(runChains("wasm"));
  });

  test("report the energy of each chain", () => {
    const rows = runChains("wasm");
    for (const chain of sequence(128))
      expect(rows.statistics[chain]).toBeCloseTo(computeIsingEnergy(model, unpackRow(rows, chain)), 9);
  });
});

test("a sweep that prefetches gives the same bits as its vertices updated in short calls", () => {
  const model = ising(generateGraph("regular:n=40000,d=3,seed=1"), { beta: 1e9, field: 0.5, coupling: -1 });
  const [whole, split] = [40_000, 1000].map((length) => {
    const chains = new IsingChains(model, createArena("wasm"));
    const order = chains.arena.ints(sequence(40_000));
    for (let from = 0; from < 40_000; from += length) chains.updateSites(order, from, from + length);
    return chains.computeStatistics();
  });
  expect(whole).toEqual(split);
  expect(whole[0]).toBeLessThan(0);
});
