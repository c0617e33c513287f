import { describe, expect, test } from "vitest";
import { Job } from "../../src/engine/job.ts";
import { degree, potts } from "../../src/index.ts";
import { findCuts } from "../../src/structure/cuts.ts";
import { computeTotalDegreeExpansion } from "../../src/structure/expansion.ts";
import { computePolymerConditions } from "../../src/structure/polymer-conditions.ts";
import { PolymerTables } from "../../src/structure/polymer-tables.ts";
import { listEdges } from "../support/enumerate.ts";
import { createClique, createStar } from "../support/hard-instances.ts";
import { createCubic, joinGraphs, listPolymers } from "../support/polymers.ts";
import { analyses, createGraph, readNamedGraph } from "../support/reference.ts";

const job = new Job({ seed: 1 });
const computeConditions = async (graph, beta) =>
  computePolymerConditions(
    potts(graph, { q: 3, beta }),
    await computeTotalDegreeExpansion(graph, 1, job),
    job,
  );

function expectWitness(graph, { witness, upper }) {
  const inside = new Set(witness);
  const boundary = listEdges(graph).filter(([u, v]) => inside.has(u) !== inside.has(v)).length;
  expect(boundary / witness.reduce((sum, v) => sum + degree(graph, v), 0)).toBeCloseTo(upper, 12);
  expect(listPolymers(graph, (v) => inside.has(v))).toHaveLength(1);
  expect(2 * witness.length).toBeLessThanOrEqual(graph.vertexCount);
}

describe.each(analyses.map((entry) => [entry.id, entry]))("on %s", (id, { expansion, polymer }) => {
  const graph = readNamedGraph(id);

  test("the expansion is the reference value, and its witness attains it", async () => {
    const actual = await computeTotalDegreeExpansion(graph, 1, job);
    expect(actual.exact).toBe(true);
    expect(actual.lower).toBeCloseTo(expansion.alpha, 10);
    expectWitness(graph, actual);
  });

  test.each(polymer)("the polymer model with q = $q at beta $beta has the reference values", (reference) => {
    const { theta, edgeMass, partition, majority } = new PolymerTables(graph).computeQuantities(
      reference.q,
      reference.beta,
    );
    expect(theta).toBeCloseTo(reference.mixingTheta, 9);
    expect(edgeMass).toBeCloseTo(reference.maxEdgeMass, 9);
    expect(Math.log(partition)).toBeCloseTo(reference.polymerLogZ, 10);
    expect(Math.log(majority)).toBeCloseTo(reference.majorityLogZ, 10);
  });
});

// The minimum betas were computed by separate exact enumeration.
test.each([
  ["petersen", 1.054, 1.294, 52.0],
  ["regular-3-n14", 1.233, 1.511, 86.6],
])("the conditions on %s begin at their known betas", async (id, edgeMassBeta, mixingBeta, samplingBeta) => {
  const { sampling, mixing, edgeMass } = await computeConditions(readNamedGraph(id), 2);
  expect(Math.abs(edgeMass.leastBeta - edgeMassBeta)).toBeLessThan(1e-3);
  expect(Math.abs(mixing.leastBeta.upper - mixingBeta)).toBeLessThan(1e-3);
  expect(sampling.leastBeta.upper).toBeCloseTo(samplingBeta, 1);
  expect([sampling.holds, mixing.holds]).toEqual([false, true]);
});

test("on large graphs the expansion is bracketed, with a witness", async () => {
  const graph = joinGraphs(createCubic(300), createCubic(200, 2), 2);
  const actual = await computeTotalDegreeExpansion(graph, 1, job);
  expectWitness(graph, actual);
  expect(actual).toMatchObject({ exact: false, upper: expect.closeTo(2 / 602, 12) });
  expect(actual.lower).toBeGreaterThan(actual.upper / 4);
  // Half of the spectral gap would claim 1/2 here, but the centre with 49 leaves has 51 / 149.
  expect((await computeTotalDegreeExpansion(createStar(100), 1, job)).lower).toBeLessThan(51 / 149);
});

test("on large graphs the mixing condition is decided only outside its bracket", async () => {
  const outcomes = [];
  for (const beta of [0.3, 2, 100])
    outcomes.push((await computeConditions(createCubic(500), beta)).mixing.holds);
  expect(outcomes).toEqual([false, null, true]);
  expect(await computeConditions(readNamedGraph("disconnected"), 2)).toBeUndefined();
});

test("the search for cuts finds gadgets that hang by up to four edges, and gives up on a cycle", async () => {
  const options = { seed: 1, targetWidth: 4, work: 1e9, maxWidth: 6, onCut() {} };
  for (const [gadget, links] of [
    [createCubic(400), 1],
    [createCubic(40), 2],
    [createClique(5), 3],
    [createCubic(10), 4],
  ]) {
    const { cuts } = await findCuts(joinGraphs(createCubic(1000), gadget, links), options, job);
    expect(
      cuts.find(({ size, boundary }) => size === gadget.vertexCount && boundary === links).hitCount,
    ).toBeGreaterThan(0);
  }
  const cycle = createGraph(
    500,
    Array.from({ length: 500 }, (_, v) => [v, (v + 1) % 500]),
  );
  expect((await findCuts(cycle, options, job)).isShattered).toBe(true);
});
