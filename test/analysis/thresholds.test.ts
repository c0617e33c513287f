import { expect, test } from "vitest";
import { pottsTransition } from "../../src/analysis/potts-transition.ts";
import { chi, criticalFugacity } from "../../src/analysis/thresholds.ts";
import { branchingNumber, degreeSequence } from "../../src/graph/graph.ts";
import { generateGraph, hardcore, matching, potts, threshold } from "../../src/index.ts";
import { readNamedGraph } from "../support/reference.ts";

test("the threshold is d^d / (d - 1)^(d + 1), also where that formula overflows", () => {
  expect(criticalFugacity(2)).toBeCloseTo(4, 13);
  expect(criticalFugacity(3)).toBeCloseTo(27 / 16, 13);
  const exact = Number((200n ** 200n * 10n ** 18n) / 199n ** 201n) / 1e18;
  expect(criticalFugacity(200)).toBeCloseTo(exact, 15);
  expect([0, 0.5, 1].map(criticalFugacity)).toEqual([Infinity, Infinity, Infinity]);
  expect(() => criticalFugacity(NaN)).toThrow(/branching number/);
});

test("chi runs from 1 to 2", () => {
  expect(chi(1)).toBe(1);
  expect(chi(2)).toBeCloseTo(1 / (1 - Math.LN2 / 2), 13);
  expect(chi(1e12)).toBeCloseTo(2, 10);
});

test("a cubic graph branches by 2, and a graph with no edges by 0", () => {
  expect(branchingNumber(degreeSequence(readNamedGraph("petersen")))).toBe(2);
  expect(branchingNumber(degreeSequence(readNamedGraph("isolated-6")))).toBe(0);
});

test("random cubic graphs order at the published Bethe values, and cycles never", () => {
  expect(pottsTransition(3, 3)).toBeCloseTo(1.347, 3);
  expect(pottsTransition(2, 3)).toBeCloseTo(2 * Math.atanh(1 / 2), 13);
  expect(pottsTransition(3, 2)).toBe(Infinity);
});

test.each([
  [3, 3],
  [10, 4],
  [256, 3],
  [3, 40],
])("belief propagation finds the closed form for q = %i and degree %i", (q, degree) => {
  // An isolated vertex changes nothing, but makes the sequence irregular.
  expect(pottsTransition(q, [0, degree, degree]) / pottsTransition(q, degree)).toBeCloseTo(1, 3);
});

test("a mixture of degrees orders between its parts", () => {
  const beta = pottsTransition(3, [3, 3, 6]);
  expect(beta).toBeGreaterThan(pottsTransition(3, 6));
  expect(beta).toBeLessThan(pottsTransition(3, 3));
});

test("a model's threshold is that of its generator's family, or else of its degrees", () => {
  const [lattice, cubic] = ["torus:6x6", "regular:n=20,d=3,seed=1"];
  expect(threshold(potts(generateGraph(lattice), { q: 4, beta: 1 }), lattice).beta).toBeCloseTo(
    Math.log(3),
    12,
  );
  expect(threshold(hardcore(generateGraph(cubic)), cubic).lambda).toBeCloseTo(4, 12);
  expect(threshold(hardcore(generateGraph(lattice))).lambda).toBeCloseTo(27 / 16, 12);
  expect(threshold(matching(generateGraph(cubic)), cubic)).toBeUndefined();
});
