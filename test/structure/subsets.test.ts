import { degreeSequence } from "../../src/graph/graph.ts";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withArena } from "../../src/engine/backends.ts";
import {
  countSubsets,
  gnp,
  grid,
  InputError,
  listSubsets,
  powerLaw,
  randomRegular,
  torus,
} from "../../src/index.ts";
import { createSubsetSearch } from "../../src/structure/subsets/search.ts";
import { listEdges } from "../support/enumerate.ts";
import { analyses, createGraph, readNamedGraph, readReferenceGraph } from "../support/reference.ts";

const range = (n) => Array.from({ length: n }, (_, i) => i);
const createStar = (leaves) =>
  createGraph(
    leaves + 1,
    range(leaves).map((v) => [v, leaves]),
  );
const computeBinomial = (n, k) =>
  range(k).reduce((product, j) => (product * BigInt(n - j)) / BigInt(j + 1), 1n);
const toMask = (vertices) => vertices.reduce((mask, v) => mask + 2 ** v, 0);
const compareNumbers = (a, b) => a - b;

/** Every connected set, by trying every bit mask. */
function enumerateSubsets(graph) {
  const ends = listEdges(graph).flat();
  const pairs = listEdges(graph).map(toMask);
  return range(2 ** graph.vertexCount)
    .slice(1)
    .flatMap((mask) => {
      let reached = mask & -mask;
      for (let round = 0; round < graph.vertexCount; round++)
        for (const pair of pairs) if (reached & pair) reached |= mask & pair;
      if (reached !== mask) return [];
      const size = range(graph.vertexCount).filter((v) => (mask >> v) & 1).length;
      return [{ mask, size, totalDegree: ends.filter((v) => (mask >> v) & 1).length }];
    });
}

async function collectSubsets(graph, options, read = toMask) {
  const sets = [];
  for await (const { count, vertices, starts } of listSubsets(graph, options))
    for (let i = 0; i < count; i++) sets.push(read(vertices.subarray(starts[i], starts[i + 1])));
  return sets;
}

describe.each(["wasm", "js"])("on %s", (backend) => {
  test("counts equal the reference by size and by total degree, rooted or not", async () => {
    const entries = analyses.filter((entry) => entry.connectedSubsets);
    expect(entries.length).toBeGreaterThan(5);
    for (const entry of entries) {
      const { graph } = readReferenceGraph(entry.graph);
      for (const [root, { bySize, byTotalDegree, total }] of [
        [undefined, entry.connectedSubsets],
        [0, entry.connectedSubsetsRootedAt0],
      ]) {
        const count = async (options) => Number(await countSubsets(graph, { backend, root, ...options }));
        for (let size = 1; size < bySize.length; size++) expect(await count({ size })).toBe(bySize[size]);
        for (const [totalDegree, sets] of byTotalDegree.entries())
          expect(await count({ totalDegree })).toBe(sets);
        expect(await count({ size: 1e15, upTo: true })).toBe(total);
      }
    }
  });

  test("counts and lists equal brute force on random graphs, for every kind of request", async () => {
    const requests = fc.record({
      seed: fc.nat(),
      meanDegree: fc.constantFrom(1, 2, 3, 5, 9),
      by: fc.constantFrom("size", "totalDegree"),
      bound: fc.noBias(fc.nat(29)),
      upTo: fc.boolean(),
      rooted: fc.constantFrom("none", "vertex", "edge"),
    });
    const property = fc.asyncProperty(requests, async ({ seed, meanDegree, by, bound, upTo, rooted }) => {
      const graph = gnp(9, { meanDegree, seed });
      const root = { vertex: seed % 9, edge: listEdges(graph)[seed % graph.edgeCount] }[rooted];
      const limit = by === "size" ? 1 + (bound % 10) : bound;
      const expected = enumerateSubsets(graph)
        .filter((set) => (upTo ? set[by] <= limit : set[by] === limit))
        .map(({ mask }) => mask)
        .filter((mask) => root === undefined || mask & toMask([root].flat()));
      const options = { backend, [by]: limit, upTo, root };
      expect(await countSubsets(graph, options)).toBe(BigInt(expected.length));
      expect((await collectSubsets(graph, options)).sort(compareNumbers)).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 250 });
  });

  test("counts stay exact past 2^53", async () => {
    expect(await countSubsets(createStar(2000), { backend, size: 8 })).toBe(computeBinomial(2000, 7));
    expect(await countSubsets(createStar(2000), { backend, totalDegree: 2007 })).toBe(
      computeBinomial(2000, 7),
    );
    expect(await countSubsets(createStar(2000), { backend, size: 8, root: 0 })).toBe(
      computeBinomial(1999, 6),
    );
    expect(await countSubsets(createStar(500000), { backend, size: 4 })).toBe(computeBinomial(500000, 3));
    const upToEight = range(8).reduce((sum, k) => sum + computeBinomial(2000, k), 2000n);
    expect(await countSubsets(createStar(2000), { backend, size: 8, upTo: true })).toBe(upToEight);
    expect(await countSubsets(randomRegular(100, 99), { backend, size: 50 })).toBe(computeBinomial(100, 50));
    const twoHubs = createGraph(
      302,
      range(300).flatMap((v) => [
        [v, 300],
        [v, 301],
      ]),
    );
    expect(await countSubsets(twoHubs, { backend, size: 12 })).toBe(
      computeBinomial(302, 12) - computeBinomial(300, 12),
    );
  });

  test("a list over many batches contains each of the 760 fixed heptominoes once at each position on a torus", async () => {
    const sets = await collectSubsets(torus(9, 9), { backend, size: 7 }, (set) => set.toSorted().join());
    expect([sets.length, new Set(sets).size]).toEqual([81 * 760, 81 * 760]);
  });

  test("a search can be restarted at another edge before it finishes", () => {
    const graph = readNamedGraph("hub-n12-deg8");
    const subsets = enumerateSubsets(graph);
    return withArena(backend, (arena) => {
      const [offsets, neighbours, costs] = [graph.offsets, graph.neighbours, degreeSequence(graph)].map((a) =>
        arena.ints(a),
      );
      const { handle, members } = createSubsetSearch(
        arena,
        { offsets, neighbours, costs },
        { maxSetSize: 12 },
      );
      for (const [u, v] of listEdges(graph)) {
        arena.kernels.startSubsetSearchAtEdge(handle, u, v, 15);
        const actual = [];
        for (let size; (size = arena.kernels.advanceToSubset(handle));)
          actual.push(toMask(members.view.subarray(0, size)));
        const expected = subsets.filter(
          ({ mask, totalDegree }) => totalDegree <= 15 && mask & toMask([u, v]),
        );
        expect(actual.sort(compareNumbers)).toEqual(expected.map(({ mask }) => mask));
        arena.kernels.startSubsetSearchAtEdge(handle, v, v, 40);
        for (let i = 0; i < 5; i++) arena.kernels.advanceToSubset(handle);
      }
    });
  });
});

test("two workers count the 505,861 fixed polyominoes of 12 cells at each position on a torus", async () => {
  expect(await countSubsets(torus(30, 30), { size: 12, workers: 2 })).toBe(900n * 505861n);
});

test("sets that nearly fill the graph, or exceed it, are counted without enumeration", async () => {
  expect(await countSubsets(readNamedGraph("c-60"), { size: 58 })).toBe(computeBinomial(60, 2));
  expect(await countSubsets(grid(100, 100), { size: 10001 })).toBe(0n);
  expect(await countSubsets(grid(1, 3000), { size: 2000 })).toBe(1001n);
  expect(await countSubsets(createGraph(0, []), { size: 1 })).toBe(0n);
});

test.each([
  ["a cubic graph", () => randomRegular(10000, 3, { seed: 1 }), { size: 30 }],
  ["a grid", () => grid(40, 40), { size: 800, root: 0 }],
  ["hubs", () => powerLaw(5000, { min: 2, exponent: 2.2, max: 1000, seed: 1 }), { size: 10 }],
  ["total degree", () => gnp(1000, { meanDegree: 5, seed: 1 }), { totalDegree: 150, upTo: true }],
])("a count that would take days is refused: %s", async (_, createGraph, options) => {
  await expect(countSubsets(createGraph(), options)).rejects.toThrow(/would take .* the limit is/);
});

test("a list is refused where the count is not", async () => {
  await expect(collectSubsets(createStar(2000), { size: 8 })).rejects.toThrow(
    /listing these sets would take/,
  );
});

test.each([
  [{}, /exactly one of size and totalDegree/],
  [{ size: 2, totalDegree: 4 }, /exactly one of size and totalDegree/],
  [{ size: 0 }, /size must be/],
  [{ size: 2, root: "x" }, /no vertex "x"/],
  [{ size: 2, root: "0,4" }, /no edge "0,4"/],
  [{ size: 2, root: "0,1,2" }, /no edge "0,1,2"/],
])("%j is refused with the cause", async (options, cause) => {
  const counting = countSubsets(grid(3, 3), options);
  await expect(counting).rejects.toThrow(InputError);
  await expect(counting).rejects.toThrow(cause);
});
