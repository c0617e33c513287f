import { describe, expect, test } from "vitest";
import { branchingValues } from "../../src/analysis/branching.ts";
import { degreeConditions, treeExcess } from "../../src/analysis/degree-conditions.ts";
import { blockFactorisation, entropyTensorisation } from "../../src/analysis/entropy.ts";
import { exactMixing, MIXING_DISTANCE } from "../../src/analysis/exact-mixing.ts";
import { glauberMatrix, spectralGap } from "../../src/analysis/glauber-matrix.ts";
import { influenceMatrix } from "../../src/analysis/influence.ts";
import { paperBounds } from "../../src/analysis/paper-bounds.ts";
import {
  completeSpectralIndependence,
  marginalStability,
  spectralIndependence,
} from "../../src/analysis/pinnings.ts";
import { blockComponents } from "../../src/analysis/random-blocks.ts";
import { walkTree } from "../../src/analysis/walk-tree.ts";
import { gnp, hardcore, InputError, matching, torus } from "../../src/index.ts";
import { enumerateModel } from "../support/enumerate.ts";
import { analyses, createGraph, readNamedGraph, readReferenceGraph } from "../support/reference.ts";

const references = analyses.flatMap((entry) => {
  const { graph, edgeNumbers } = readReferenceGraph(entry.graph);
  return [hardcore, matching].flatMap((define) =>
    entry[define.name].map((expected) => ({
      title: `${define.name} on ${entry.id} at lambda ${expected.lambda}`,
      model: define(graph, { lambda: expected.lambda }),
      site: (index) => (define === matching ? edgeNumbers[index] : index),
      expected,
    })),
  );
});

describe.each(references)("$title", ({ model, site, expected }) => {
  test("has the reference influences, from elimination and from the walk tree", async () => {
    const found = await influenceMatrix(model);
    expected.influence.forEach((row, w) =>
      row.forEach((entry, u) => expect(Math.abs(found.signed[site(w)][site(u)])).toBeCloseTo(entry, 10)),
    );
    for (const name of ["spectralRadius", "maxRowSum", "signedLargestEigenvalue"])
      expect(found[name]).toBeCloseTo(expected[name], 9);
    expect(found.weightedNorm).toBeGreaterThan(found.spectralRadius - 1e-12);
    if (found.sites.length > 14) return;
    walkTree(model).influences.forEach((entry, u) => expect(entry).toBeCloseTo(found.signed[0][u], 10));
  });

  test("has the reference gap, mixing times and distances", async () => {
    const matrix = glauberMatrix(model);
    const { states, mixingTime, mixingTimeFromEmpty, tvAtMixingTime, tvOneStepEarlier } = expected.glauber;
    expect(matrix.states.length).toBe(states);
    expect(await spectralGap(matrix)).toEqual({
      value: expect.closeTo(expected.glauber.spectralGap, 10),
      exact: true,
    });
    const found = await exactMixing(matrix);
    expect(found).toMatchObject({ mixingTime, mixingTimeFromEmpty });
    const at = (steps) => found.curve.find((point) => point.steps === steps).distance;
    expect([at(mixingTime), at(mixingTime - 1)]).toEqual(
      [tvAtMixingTime, tvOneStepEarlier].map((x) => expect.closeTo(x, 9)),
    );
  });
});

test.each(analyses)("$id has the reference branching values", async ({ graph, branching }) => {
  for (const { d, values } of branching) {
    const found = await branchingValues(readReferenceGraph(graph).graph, d);
    expect([found.exact, ...found.values]).toEqual([true, ...values.map((x) => expect.closeTo(x, 8))]);
    expect(await branchingValues(readReferenceGraph(graph).graph, d, { backend: "js" })).toEqual(found);
  }
});

test("branching values that miss some paths say so", async () => {
  const { exact, length, values } = await branchingValues(torus(100, 100), 3);
  // The square lattice has 1, 4, 12, 36 and 100 self-avoiding walks of up to 4 steps.
  expect([exact, length >= 4, values[0] >= 1 + 4 + 100 / 81]).toEqual([false, true, true]);
});

const edge = createGraph(2, [[0, 1]]);
const petersen = hardcore(readNamedGraph("petersen"));

test("a chain that takes a million steps is solved by squaring, on both back ends", async () => {
  // From one end of an edge, the distance is half of (1 - gap)^t once the empty state has been forgotten.
  const lambda = 1e6;
  const gap = 1 / (2 * (1 + lambda));
  const expected = Math.ceil(Math.log(2 * MIXING_DISTANCE) / Math.log1p(-gap));
  for (const backend of ["wasm", "js"])
    expect((await exactMixing(glauberMatrix(hardcore(edge, { lambda })), { backend })).mixingTime).toBe(
      expected,
    );
  expect((await spectralGap(glauberMatrix(hardcore(edge, { lambda: 1e30 })))).exact).toBe(false);
});

test("the walk tree of a triangle pins its two directions oppositely, and signs its influences", () => {
  const { nodes, influences } = walkTree(hardcore(readNamedGraph("k-3")));
  expect(nodes.map(({ site, pin }) => [site, pin])).toEqual([
    [0, null],
    [1, null],
    [2, null],
    [0, 1],
    [2, null],
    [1, null],
    [0, 0],
  ]);
  expect([nodes[0].marginal, influences[1]]).toEqual([expect.closeTo(1 / 4, 14), expect.closeTo(-1 / 3, 14)]);
  expect(walkTree(petersen, { root: 3, depth: 2 })).toMatchObject({ complete: false, nodes: { length: 10 } });
});

/** The odds of each free site, and the influence matrix, by enumeration. */
function byEnumeration(model) {
  const { expectation, marginals } = enumerateModel(model);
  const influence = marginals.map((p, w) =>
    marginals.map((q, u) =>
      u === w || p < 1e-14 || p > 1 - 1e-14
        ? 0
        : (expectation(({ spins }) => spins[w] * spins[u]) - p * q) / (p * (1 - p)),
    ),
  );
  return { influence, odds: marginals.map((p) => p / (1 - p)) };
}

function radiusOf(matrix) {
  let [x, norm] = [matrix.map(() => 1), 0];
  for (let turn = 0; turn < 300; turn++) {
    const y = matrix.map((row, w) => row.reduce((sum, entry, u) => sum + Math.abs(entry) * x[u], x[w]));
    norm = Math.max(...y);
    x = y.map((entry) => entry / norm);
  }
  return norm - 1;
}

const kite = createGraph(5, [
  [0, 1],
  [0, 2],
  [1, 2],
  [1, 3],
  [2, 3],
  [3, 4],
]);
const weights = Float64Array.of(0.3, 2, 5, 1, 400);

test("influences obey pins and fugacities", async () => {
  const model = hardcore(kite, { weights, pins: [[1, 0]] });
  const { sites, signed } = await influenceMatrix(model);
  const { influence } = byEnumeration(model);
  expect(sites).toEqual([0, 2, 3, 4]);
  sites.forEach((w, i) => sites.forEach((u, j) => expect(signed[i][j]).toBeCloseTo(influence[w][u], 10)));
  walkTree(model, { root: 2 }).influences.forEach((entry, u) =>
    expect(entry).toBeCloseTo(influence[2][u], 10),
  );
  expect(() => walkTree(model, { root: 1 })).toThrow(/not free/);
});

test("spectral independence and marginal stability agree with their definitions over all 3^n pinnings", async () => {
  const fugacities = Float64Array.of(3, 2, 5, 1, 4);
  const pinnings = Array.from({ length: 3 ** 5 }, (_, code) =>
    Int16Array.from(fugacities, (_, v) => (Math.floor(code / 3 ** v) % 3) - 1),
  )
    .map((pins) => ({ ...hardcore(kite, { weights: fugacities }), pins }))
    .filter((model) =>
      enumerateModel({ ...model, pins: null }).law.has(model.pins.map((spin) => Math.max(0, spin)).join()),
    )
    .map((model) => ({ pins: model.pins, ...byEnumeration(model) }));
  const eta = Math.max(...pinnings.map(({ influence }) => radiusOf(influence)));
  let zeta = 0;
  for (const inner of pinnings) {
    for (const outer of pinnings.filter(({ pins }) =>
      inner.pins.every((spin, v) => spin < 0 || spin === pins[v]),
    ))
      outer.odds.forEach(
        (odds, w) => outer.pins[w] < 0 && odds > 0 && (zeta = Math.max(zeta, odds, odds / inner.odds[w])),
      );
  }
  const model = hardcore(kite, { weights: fugacities });
  expect((await spectralIndependence(model)).eta).toBeCloseTo(eta, 8);
  expect(await marginalStability(model)).toBeCloseTo(zeta, 8);

  const complete = await completeSpectralIndependence(model, { xi: 0.5 });
  const magnetised = hardcore(kite, { weights: fugacities.map((x, v) => x * complete.fields[v]) });
  expect(complete.eta).toBeCloseTo(radiusOf(byEnumeration(magnetised).influence), 8);
  expect([complete.eta > eta, Math.max(...complete.fields) <= 1.5]).toEqual([true, true]);
});

test("Lemma A.1, corrected, gives the Petersen graph a gap of 1.4e-5", async () => {
  const { eta, phi } = await spectralIndependence(petersen);
  expect([eta, phi]).toEqual([expect.closeTo(1.2529, 4), expect.closeTo(0.5, 12)]);
  expect(paperBounds(petersen, { eta, phi }).spectralGap).toBeCloseTo(1.4e-5, 6);
});

test("entropy constants are those of a product measure, and elsewhere lie between the gap's bound and the paper's", async () => {
  const product = hardcore(readNamedGraph("isolated-6"), { lambda: 0.5 });
  expect(await entropyTensorisation(product)).toBeCloseTo(1, 5);
  expect(await blockFactorisation(product, 2)).toBeCloseTo(3, 5);
  for (const { model, expected } of references.filter(({ expected }) => expected.glauber.states < 100)) {
    const { sites, logLeast } = glauberMatrix(model);
    const { spectralGap } = expected.glauber;
    const found = await entropyTensorisation(model);
    const bounds = paperBounds(model, { ...(await spectralIndependence(model)), spectralGap, logLeast });
    expect(found).toBeGreaterThan(0.999 / (sites * spectralGap));
    expect(found).toBeLessThan(
      Math.min(bounds.tensorisationFromGap, bounds.tensorisationFromIndependence, bounds.tensorisationCrude),
    );
    expect(bounds.mixingTime).toBeGreaterThan(expected.glauber.mixingTime);
    expect(bounds.spectralGap).toBeLessThan(spectralGap);
    expect(bounds.marginalStability).toBeGreaterThan(await marginalStability(model));
  }
});

test("the entropy search finds the best function on an edge, as a grid over all functions does", async () => {
  const lambda = 10;
  const distribution = [1, lambda, lambda].map((weight) => weight / (1 + 2 * lambda));
  const entropyOn = (f, states) => {
    const sum = (term) => states.reduce((total, x) => total + distribution[x] * term(f[x]), 0);
    const mean = sum((value) => value) / sum(() => 1);
    return sum((value) => value * Math.log(value / mean));
  };
  let best = 0;
  for (let a = 1; a < 120; a++) {
    for (let b = -120; b <= a; b++) {
      const f = [1, Math.exp(a / 20), Math.exp(b / 20)];
      best = Math.max(best, (2 * entropyOn(f, [0, 1, 2])) / (entropyOn(f, [0, 1]) + entropyOn(f, [0, 2])));
    }
  }
  expect((await blockFactorisation(hardcore(edge, { lambda }), 1)) / best).toBeCloseTo(1, 2);
});

test.each([hardcore, matching])("a random pair on a 9-cycle is adjacent one time in four", async (define) => {
  const { sizes, mean, draws } = await blockComponents(define(readNamedGraph("cycle-9")), 2, { seed: 1 });
  const error = Math.sqrt(3 / 16 / draws);
  expect(Math.abs(sizes[1].probability - 1 / 4)).toBeLessThan(5 * error);
  expect(error).toBeLessThan(0.02);
  expect([mean.value, mean.error]).toEqual([
    expect.closeTo(1 + sizes[1].probability, 12),
    expect.closeTo(error, 3),
  ]);
});

test("tree excess counts the edges beyond a tree, and no real graph meets the degree cap", () => {
  expect(treeExcess(kite, [0, 1, "2", 3, 3])).toEqual({ size: 4, totalDegree: 11, innerEdges: 5, excess: 2 });
  expect(() => treeExcess(kite, ["x"])).toThrow(/no vertex "x"/);
  expect(degreeConditions(petersen.graph)).toMatchObject({
    meanSquare: 9,
    minDegreeHolds: true,
    maxDegreeHolds: false,
  });
});

test("exponential work is refused before it starts, with the limit", async () => {
  const model = hardcore(gnp(300, { meanDegree: 6, seed: 1 }));
  const attempts = [
    glauberMatrix,
    walkTree,
    influenceMatrix,
    spectralIndependence,
    marginalStability,
    entropyTensorisation,
  ];
  for (const attempt of attempts) {
    const refusal = await Promise.resolve(model)
      .then(attempt)
      .catch((error) => error);
    expect([refusal instanceof InputError, refusal.message]).toEqual([
      true,
      expect.stringMatching(/limit (is|of) \d/),
    ]);
  }
});
