// Lattices, bipartite, geometric and planted graphs, against closed forms and published constants.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  count,
  degreeSequence,
  edgeEnds,
  fromPoints,
  generateGraph,
  gnp,
  grid,
  hardcore,
  ising,
  matching,
  plantedHubs,
  potts,
  randomBipartite,
  randomGeometric,
  readPoints,
  scan,
  threshold,
  torus,
} from "../../src/index.ts";
import { switchEdges } from "../../src/graph/generators/switching.ts";
import { createStream } from "../../src/core/random.ts";
import { computeMean, computeStandardError } from "../../src/stats/moments.ts";
import { listEdges } from "../support/enumerate.ts";

const countExactly = (model) => count(model, { method: "exact", workers: 1 });
const listPairs = (n, isEdge) =>
  Array.from({ length: n * n }, (_, i) => [Math.floor(i / n), i % n]).filter(
    ([u, v]) => u < v && isEdge(u, v),
  );

test.each([
  // Lucas numbers, and OEIS A027624 for the hypercubes.
  ["cycle:n=10", hardcore, "123"],
  ["torus:10", hardcore, "123"],
  ["grid:2x2x2", hardcore, "35"],
  ["grid:side=2,dimension=4", hardcore, "743"],
  // The involutions of 6 elements.
  ["complete:n=6", matching, "76"],
  ["bipartite:n=4,d=4", hardcore, "31"],
])("%s has the known count", async (spec, createModel, expected) => {
  expect((await countExactly(createModel(generateGraph(spec)))).count).toBe(expected);
});

test.each([
  ["triangular:9x9", 81, 1.3954859724793],
  ["honeycomb:7x7", 98, 1.5464407087876],
])("Z^(1/n) of %s is near the constant of the infinite lattice", async (spec, n, expected) => {
  const { logZ } = await countExactly(hardcore(generateGraph(spec)));
  expect(Math.exp(logZ.value / n)).toBeCloseTo(expected, 3);
});

test("a hypercubic lattice joins the coordinates at distance 1", async () => {
  const sidesArbitrary = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(sidesArbitrary, fc.boolean(), (sides, isPeriodic) => {
    const graph = generateGraph(`${isPeriodic ? "torus" : "grid"}:${sides.join("x")}`);
    const computeDistance = (u, v) =>
      sides.reduceRight((sum, side) => {
        const gap = Math.abs((u % side) - (v % side));
        [u, v] = [Math.floor(u / side), Math.floor(v / side)];
        return sum + (isPeriodic ? Math.min(gap, side - gap) : gap);
      }, 0);
    expect(listEdges(graph)).toEqual(listPairs(graph.vertexCount, (u, v) => computeDistance(u, v) === 1));
    expect(graph).toEqual((isPeriodic ? torus : grid)(...sides));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([
  ["rejection", (seed) => edgeEnds(randomBipartite(4, 2, { seed })).join()],
  [
    "switching",
    (seed) => {
      const ends = Int32Array.of(0, 4, 0, 5, 1, 4, 1, 5, 2, 6, 2, 7, 3, 6, 3, 7);
      switchEdges(createStream(seed), ends, 4);
      return Array.from({ length: 8 }, (_, e) => ends.slice(2 * e, 2 * e + 2).sort())
        .sort()
        .join();
    },
  ],
])("%s is uniform on the 90 bipartite 2-regular graphs with sides of 4 (OEIS A001499)", (_, drawGraph) => {
  const groups = Map.groupBy(Array(1080).keys(), drawGraph);
  expect(groups.size).toBe(90);
  const chiSquared = groups.values().reduce((sum, { length }) => sum + (length - 12) ** 2 / 12, 0);
  expect(chiSquared).toBeLessThan(89 + 4 * Math.sqrt(2 * 89));
});

test.each([
  [500, 3, "exact"],
  [400, 30, "approximate"],
  [9, 7, "exact"],
  [3, 0, "exact"],
])("a bipartite graph with n = %i is %i-regular", (n, degree, uniform) => {
  const graph = randomBipartite(n, degree, { seed: 1 });
  expect([graph.uniform, ...new Set(degreeSequence(graph))]).toEqual([uniform, degree]);
  expect(listEdges(graph).every(([u, v]) => u < n && v >= n)).toBe(true);
});

test.each([
  [6, 3.5],
  [300, 6],
])("a geometric graph on %i vertices has mean degree %f", (n, meanDegree) => {
  const means = Array.from(
    { length: 200 },
    (_, seed) => (2 * randomGeometric(n, { meanDegree, seed }).edgeCount) / n,
  );
  expect(Math.abs(computeMean(means) - meanDegree)).toBeLessThan(4 * computeStandardError(means));
});

test("points in tenths are joined as integer arithmetic says, also at exactly the radius", async () => {
  const tenths = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 3, maxLength: 3 });
  const arbitraries = [
    fc.array(tenths, { maxLength: 60, size: "max" }),
    fc.constantFrom(2, 3),
    fc.integer({ min: 1, max: 9 }),
  ];
  const property = fc.asyncProperty(...arbitraries, (rows, dimension, radius) => {
    const points = rows.map((row, i) => [i, ...row.slice(0, dimension).map((x) => (x + 5000) / 10)]);
    const isEdge = (u, v) =>
      rows[u].slice(0, dimension).reduce((sum, x, i) => sum + (x - rows[v][i]) ** 2, 0) <= radius ** 2;
    expect(listEdges(fromPoints(points, { radius: radius / 10 }))).toEqual(listPairs(rows.length, isEdge));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  "a 0 0.5\nb 1 2\n",
  "Survey of 2026 sites\n\nName,X (m),Y (m)\r\na,0,0.5\r\n\r\nb,1,2\r\n",
  "y;height;id;x\n0,5;7;a;0\n2;8;b;1\n",
  "# sites\nsite\teast\tnorth\na\t0\t0.5\nb\t1\t2",
])("the points file %j is read as a clean one", async (text) => {
  expect(await readPoints(text)).toEqual([
    ["a", 0, 0.5],
    ["b", 1, 2],
  ]);
});

test.each([
  ["a 0\nb 1 2", /line 1/],
  ["a 0 NA\nb 1 2", /line 1.*not a number/],
  ["a 0 1\nb 1 2 3", /line 2/],
  ["x,y,z\n0,1,2", /no column of names/],
  ["a 0 1\na 1 2", /listed twice/],
])("the points file %j is refused with the cause", async (text, cause) => {
  await expect(readPoints(text).then((points) => fromPoints(points, { radius: 1 }))).rejects.toThrow(cause);
});

test("planted hubs are adjacent, have their degree, and leave the other edges of G(n, d/n)", () => {
  const edges = listEdges(plantedHubs(100, { meanDegree: 5, degree: 40, hubs: 2, seed: 3 }));
  expect([0, 1].map((hub) => edges.filter((edge) => edge.includes(hub)).length)).toEqual([40, 40]);
  expect(edges[0]).toEqual([0, 1]);
  const avoidsHubs = ([u]) => u > 1;
  expect(edges.filter(avoidsHubs)).toEqual(
    listEdges(gnp(100, { meanDegree: 5, seed: 3 })).filter(avoidsHubs),
  );
});

test("a scan varies the radius of points, and the side in any dimension", async () => {
  const listEdgeCounts = async (options) =>
    (await Array.fromAsync(scan({ command: "count", model: "hardcore", workers: 1, ...options }))).map(
      (row) => row.graph.edges,
    );
  const points = [
    ["a", 0, 0],
    ["b", 1, 0],
    ["c", 3, 0],
  ];
  expect(await listEdgeCounts({ graph: "points:file", points, vary: { radius: [1, 2, 3] } })).toEqual([
    1, 2, 3,
  ]);
  expect(await listEdgeCounts({ graph: "grid:4x5x6", vary: { side: [1, 2] } })).toEqual([0, 12]);
  expect(await listEdgeCounts({ graph: "grid:9x9", vary: { side: [2] } })).toEqual([4]);
});

test("planar lattices have the Ising thresholds of Wannier, and a cubic lattice has not that of the square", () => {
  const getBeta = (spec) => threshold(potts(generateGraph(spec), { q: 2, beta: 1 }), spec)?.beta;
  expect(getBeta("triangular:6x6")).toBeCloseTo(Math.log(3) / 2, 12);
  expect(getBeta("honeycomb:6x6")).toBeCloseTo(Math.log(2 + Math.sqrt(3)), 12);
  expect(threshold(ising(torus(4, 4), { coupling: 2 }), "torus:4x4").beta).toBeCloseTo(Math.asinh(1) / 4, 12);
  expect(threshold(ising(torus(4, 4), { field: 1 }), "torus:4x4")).toBeUndefined();
  expect(getBeta("torus:4x4x4")).toBeUndefined();
});
