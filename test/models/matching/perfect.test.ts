// Perfect matchings against enumeration, closed forms, and a second implementation of Edmonds' algorithm.
import blossom from "edmonds-blossom-fixed";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as spinlane from "../../../src/index.ts";
import { findPerfectMatching } from "../../../src/graph/perfect-matching.ts";
import { runCli, runCliJson, useScratchDirectory } from "../../support/cli.ts";
import { enumerateModel, listEdges } from "../../support/enumerate.ts";
import { createGraph, readNamedGraph } from "../../support/reference.ts";
import { expectRefusal } from "../../support/refusals.ts";

const { count, estimate, gnp, grid, matching, sample } = spinlane;
const perfect = true;

function createBipartite(size, hasEdge) {
  const indices = [...Array(size).keys()];
  return createGraph(
    2 * size,
    indices.flatMap((i) => indices.filter((j) => hasEdge(i, j)).map((j) => [i, size + j])),
  );
}

// OEIS A004003, and Klein, Schmalz, Hite and Seitz (1986).
test.each([
  ["the 8 by 8 grid", grid(8, 8), "12988816"],
  ["the 12 by 12 grid", grid(12, 12), "53060477521960000"],
  ["C60", readNamedGraph("c-60"), "12500"],
  ["the empty graph", createGraph(0, []), "1"],
])("count gives the perfect matchings of %s", async (_, graph, expected) => {
  expect(await count(matching(graph, { perfect }))).toMatchObject({ count: expected, guarantee: "exact" });
});

test.each(["wasm", "js"])("weights and pins agree with enumeration on %s", async (backend) => {
  const feasibleCounts = { true: 0, false: 0 };
  const weight = fc.constantFrom(1, 1, 2, 7, 0, 0.3, 1e-12, 1e12);
  const agrees = fc.asyncProperty(fc.gen(), fc.nat(), async (pick, seed) => {
    const graph = gnp(pick(fc.constantFrom, 6, 7, 8, 10), { meanDegree: 3.5, seed });
    const edges = listEdges(graph);
    const weights = edges.map(() => pick(() => weight));
    const pinned = seed % (3 * edges.length);
    const pins = weights[pinned] > 0 ? [[edges[pinned], pick(fc.nat, 1)]] : [];
    const relaxed = enumerateModel(matching(graph, { weights, pins }));
    const states = relaxed.states.filter(
      ({ statistic, logWeight }) => 2 * statistic === graph.vertexCount && logWeight > -Infinity,
    );
    const model = matching(graph, { weights, pins, perfect });
    const result = await count(model, { backend });
    feasibleCounts[states.length > 0]++;
    if (states.length === 0) return void expect(result).toMatchObject({ count: "0", logZ: null });

    const expected = enumerateModel(model);
    expect(result.logZ.value).toBeCloseTo(expected.logZ, 9);
    const { mean, marginals } = await estimate(model, { marginals: true, backend });
    expect([mean.value, ...marginals.values]).toEqual(
      [expected.mean, ...expected.marginals].map((value) => expect.closeTo(value, 9)),
    );
    for await (const { spins } of sample(model, { samples: 20, seed, backend }))
      expect(expected.law.get(spins.join())).toBeGreaterThan(1e-9);
  });
  await fc.assert(agrees, { seed: 1, numRuns: 120 });
  expect(Math.min(feasibleCounts.true, feasibleCounts.false)).toBeGreaterThan(20);
});

test("the search finds a perfect matching exactly where a maximum-weight matching is one", () => {
  const outcomes = new Set();
  for (let seed = 0; seed < 400; seed++) {
    const n = 20 + 2 * (seed % 30);
    // Triangles joined by random edges have nested blossoms, and few leaves for the greedy start.
    const triangles = [...Array(n - (n % 3)).keys()].map((v) => [v, v - (v % 3) + ((v + 1) % 3)]);
    const graph = createGraph(n, [...triangles, ...listEdges(gnp(n, { meanDegree: 1.2, seed }))]);
    const edges = listEdges(graph);
    const matchedCount = blossom(edges.map(([u, v]) => [u, v, 1])).filter((mate) => mate >= 0).length;
    const mates = findPerfectMatching(graph, edges.keys());
    expect(mates !== undefined).toBe(matchedCount === n);
    if (mates) expect(edges.filter(([u, v]) => mates[u] === v && mates[v] === u)).toHaveLength(n / 2);
    outcomes.add(matchedCount === n);
  }
  expect(outcomes.size).toBe(2);
});

describe("Glynn's formula", () => {
  const details = { formula: "glynn" };

  test.each(["wasm", "js"])("counts the derangements of 16 on %s", async (backend) => {
    const model = matching(
      createBipartite(16, (i, j) => i !== j),
      { perfect },
    );
    const result = await count(model, { method: "exact", backend });
    expect(result).toMatchObject({ count: "7697064251745", details });
    expect(result.logZ.value).toBeCloseTo(Math.log(7697064251745), 10);
  });

  // The permanent of a_i b_j is n! times the product of all a_i and b_j.
  test.each([1, 8388593, 10 ** 12])("gives every digit for a matrix of rank 1 times %d", async (scale) => {
    const graph = createBipartite(12, () => true);
    const weights = listEdges(graph).map(([u, v]) => scale * (u + 1) * (v - 11));
    const result = await count(matching(graph, { weights, perfect }), { method: "exact" });
    expect(result).toMatchObject({ count: String(479001600n ** 3n * BigInt(scale) ** 12n), details });
  });

  test("keeps its digits when the rows and columns have very different scales", async () => {
    const graph = createBipartite(12, () => true);
    const weights = listEdges(graph).map(([u, v]) => 10 ** (4 * u - 3 * (v - 12)));
    const result = await count(matching(graph, { weights, perfect }), { method: "exact" });
    expect(result.details).toEqual(details);
    expect(result.logZ.value).toBeCloseTo(Math.log(479001600) + 66 * Math.LN10, 10);
  });
});

describe("a graph with no perfect matching", () => {
  useScratchDirectory();

  test("is infeasible for estimate and sample", async () => {
    const model = matching(readNamedGraph("star-6"), { perfect });
    await expectRefusal(estimate(model), "INFEASIBLE", /no configuration/);
    await expectRefusal(sample(model).provenance(), "INFEASIBLE", /no configuration/);
    expect(runCli("estimate matching grid:3x3 --perfect").status).toBe(2);
  });

  test("counts 0 in the command, a batch and a scan", () => {
    const zero = { perfect, count: "0", logZ: null };
    const readRows = (line) =>
      runCli(line)
        .stdout.trim()
        .split("\n")
        .map((row) => JSON.parse(row));
    expect(runCliJson("count matching grid:3x3 --perfect")).toMatchObject(zero);
    expect(readRows("count matching grid:3x3 grid:4x4 --perfect --json")).toMatchObject([
      zero,
      { count: "36" },
    ]);
    expect(
      readRows("scan count matching grid:2x3 --perfect --vary lambda=0,2 --workers 1 --out-format jsonl"),
    ).toMatchObject([zero, { count: "24" }]);
  });
});

describe("what assumes monomers refuses a perfect matching", () => {
  const model = matching(grid(4, 4), { perfect });

  test.each(["glauber", "cftp", "tempering", "cliques", "weitz", "population"])("the method %s", (method) =>
    expectRefusal(estimate(model, { method }), "INVALID_INPUT", /does not apply to perfect matchings/),
  );

  test.each(["analyze", "mixing", "createChain", "createBoundingChain", "fit"])("%s", (name) =>
    expectRefusal(() => spinlane[name](model), "INVALID_INPUT", /the option perfect/),
  );

  test("the polynomial", () =>
    expectRefusal(count(model, { polynomial: true }), "INVALID_INPUT", /the option perfect/));
});
