import * as fc from "fast-check";
import jStat from "jstat";
import { describe, expect, test } from "vitest";
import { createStream } from "../../src/core/random.ts";
import { buildGraph } from "../../src/graph/build.ts";
import { components } from "../../src/graph/components.ts";
import { buildHavelHakimiEdges } from "../../src/graph/generators/graphical.ts";
import { switchEdges } from "../../src/graph/generators/switching.ts";
import { fillExponentials } from "../../src/graph/generators/ziggurat.ts";
import {
  degree,
  degreesFileOf,
  fromDegrees,
  generateGraph,
  gnp,
  grid,
  InputError,
  isGeneratorSpec,
  powerLaw,
  randomRegular,
  torus,
} from "../../src/index.ts";
import { listEdges } from "../support/enumerate.ts";
import { createGraph, readNamedGraph } from "../support/reference.ts";
import { computeGoodnessOfFit, SIGNIFICANCE, countKeys } from "../support/statistics.ts";

const range = (n) => Array.from({ length: n }, (_, i) => i);
const total = (numbers) => numbers.reduce((a, b) => a + b, 0);
const listDegrees = (graph) => range(graph.vertexCount).map((v) => degree(graph, v));
const getGraphKey = (graph) => listEdges(graph).join(" ");

/** Every labelled graph on n vertices. */
function allGraphs(n) {
  const pairs = range(n).flatMap((u) =>
    range(n)
      .slice(u + 1)
      .map((v) => [u, v]),
  );
  return range(2 ** pairs.length).map((mask) => {
    const edges = pairs.filter((_, i) => (mask >> i) & 1);
    const degrees = Array(n).fill(0);
    for (const [u, v] of edges) [degrees[u], degrees[v]] = [degrees[u] + 1, degrees[v] + 1];
    return { key: edges.join(" "), edges: edges.length, sequence: degrees.join() };
  });
}
const GRAPHS = range(7).map(allGraphs);

function createUniformDistribution(degrees) {
  const graphs = GRAPHS[degrees.length].filter(({ sequence }) => sequence === degrees.join());
  return new Map(graphs.map(({ key }) => [key, 1 / graphs.length]));
}

function expectSimple(graph) {
  const arcs = range(graph.vertexCount).flatMap((u) =>
    [...graph.neighbours.subarray(graph.offsets[u], graph.offsets[u + 1])].map((v) => [u, v]),
  );
  const codes = arcs.map(([u, v]) => u * graph.vertexCount + v);
  const present = new Set(codes);
  expect(codes.every((code, i) => i === 0 || code > codes[i - 1])).toBe(true);
  expect(arcs.every(([u, v]) => u !== v && present.has(v * graph.vertexCount + u))).toBe(true);
  expect([graph.neighbours.length, arcs.length]).toEqual([2 * graph.edgeCount, 2 * graph.edgeCount]);
}

test("buildGraph keeps each distinct pair once, and counts what it drops", async () => {
  const records = fc.array(fc.tuple(fc.nat(39), fc.nat(39)), { maxLength: 900, size: "max" });
  const property = fc.property(records, (pairs) => {
    const graph = createGraph(40, pairs);
    const proper = pairs.filter(([u, v]) => u !== v).map(([u, v]) => `${Math.min(u, v)},${Math.max(u, v)}`);
    expectSimple(graph);
    expect(listEdges(graph).map(String).sort()).toEqual([...new Set(proper)].sort());
    expect(graph.loopsDropped).toBe(pairs.length - proper.length);
    expect(graph.duplicatesMerged).toBe(proper.length - new Set(proper).size);
  });
  await fc.assert(property, { seed: 1 });
});

test("the ziggurat is exponential, from its top layer to its tail", () => {
  const values = new Float64Array(2e6);
  fillExponentials(createStream(1), values);
  const distribution = new Map(range(1500).map((k) => [k, Math.exp(-k / 50) * -Math.expm1(-1 / 50)]));
  expect(
    computeGoodnessOfFit(countKeys(values.map((x) => Math.floor(50 * x))), distribution),
  ).toBeGreaterThan(SIGNIFICANCE);
});

describe("gnp", () => {
  test("has the distribution of independent edges at p = d/n, and not at a p 5% off", () => {
    const counts = countKeys(range(30000).map((seed) => getGraphKey(gnp(4, { meanDegree: 1.5, seed }))));
    const distribution = (p) =>
      new Map(GRAPHS[4].map(({ key, edges }) => [key, p ** edges * (1 - p) ** (6 - edges)]));
    expect(computeGoodnessOfFit(counts, distribution(0.375))).toBeGreaterThan(SIGNIFICANCE);
    expect(computeGoodnessOfFit(counts, distribution(0.375 * 1.05))).toBeLessThan(SIGNIFICANCE);
  });

  test("has Poisson degrees when large", () => {
    const graph = gnp(30000, { meanDegree: 5, seed: 0 });
    expectSimple(graph);
    const distribution = new Map(range(40).map((k) => [k, jStat.poisson.pdf(k, 5)]));
    expect(computeGoodnessOfFit(countKeys(listDegrees(graph)), distribution)).toBeGreaterThan(SIGNIFICANCE);
  });

  test.each([
    [0, 5, 0],
    [1, 1, 0],
    [9, 0, 0],
    [9, 1e-300, 0],
    [9, 1e-320, 0],
    [9, 9, 36],
  ])("n = %d, d = %d has %d edges", (n, meanDegree, edges) => {
    expect(gnp(n, { meanDegree, seed: 1 })).toMatchObject({ vertexCount: n, edgeCount: edges });
  });
});

describe("a degree sequence", () => {
  const SEQUENCES = [
    [[3, 2, 2, 2, 3], 7],
    [[3, 3, 3, 3, 3, 3], 70],
    [[1, 1, 1, 1], 3],
    [[1, 4, 2, 1, 3, 3], 5],
    [[2, 0, 2, 1, 2, 1], 7],
  ];

  test.each(SEQUENCES)("%j is uniform over its %d graphs by rejection", (degrees, graphs) => {
    const drawn = range(7000).map((seed) => fromDegrees(degrees, { seed }));
    expect(createUniformDistribution(degrees).size).toBe(graphs);
    expect(drawn.every(({ uniform }) => uniform === "exact")).toBe(true);
    expect(
      computeGoodnessOfFit(countKeys(drawn.map(getGraphKey)), createUniformDistribution(degrees)),
    ).toBeGreaterThan(SIGNIFICANCE);
  });

  test.each(SEQUENCES)("%j is uniform over its %d graphs by switching", (degrees) => {
    const keys = range(createUniformDistribution(degrees).size > 10 ? 1400 : 300).map((seed) => {
      const ends = buildHavelHakimiEdges(Int32Array.from(degrees), total(degrees));
      switchEdges(createStream(seed), ends);
      return getGraphKey(buildGraph(degrees.length, ends));
    });
    expect(computeGoodnessOfFit(countKeys(keys), createUniformDistribution(degrees))).toBeGreaterThan(
      SIGNIFICANCE,
    );
  });

  test("the test of uniformity catches a sampler that redraws only the offending pair", async () => {
    const degrees = [3, 2, 2, 2, 3];
    const keys = (
      await fc.sample(fc.array(fc.noBias(fc.nat(27719)), { minLength: 6, maxLength: 6 }), {
        seed: 1,
        numRuns: 10000,
      })
    ).flatMap((numbers) => {
      const stubs = degrees.flatMap((d, v) => Array(d).fill(v));
      const edges = [];
      while (stubs.length > 0) {
        const u = stubs.shift();
        const allowed = stubs.filter((v) => v !== u && !edges.some(([a, b]) => a === u && b === v));
        if (allowed.length === 0) return [];
        edges.push([u, ...stubs.splice(stubs.indexOf(allowed[numbers[edges.length] % allowed.length]), 1)]);
      }
      return [getGraphKey(createGraph(5, edges))];
    });
    expect(new Set(keys).size).toBe(7);
    expect(computeGoodnessOfFit(countKeys(keys), createUniformDistribution(degrees))).toBeLessThan(
      SIGNIFICANCE,
    );
  });

  test("is accepted exactly when enumeration finds a graph with it", () => {
    const possible = new Set(GRAPHS[5].map(({ sequence }) => sequence));
    for (const code of range(5 ** 5)) {
      const degrees = [...code.toString(5).padStart(5, "0")].map(Number);
      if (!possible.has(degrees.join())) expect(() => fromDegrees(degrees)).toThrow(/is odd|Erdős–Gallai/);
      else expect(listDegrees(fromDegrees(degrees, { seed: code }))).toEqual(degrees);
    }
  });

  test("of any graph is realised by Havel–Hakimi and kept by switching", () => {
    for (const seed of range(200)) {
      const degrees = listDegrees(gnp(30, { meanDegree: 1 + (seed % 29), seed }));
      const ends = buildHavelHakimiEdges(Int32Array.from(degrees), total(degrees));
      expect(listDegrees(buildGraph(30, ends))).toEqual(degrees);
      switchEdges(createStream(seed), ends);
      expect(listDegrees(buildGraph(30, ends))).toEqual(degrees);
    }
  });

  test.each([
    [0, 0, "exact"],
    [5000, 3, "exact"],
    [500, 6, "exact"],
    [100, 99, "exact"],
    [100, 96, "exact"],
    [5000, 10, "exact"],
    [200, 10, "approximate"],
    [100, 90, "approximate"],
    [100, 50, "approximate"],
  ])("%d vertices of degree %d are %s", (n, d, uniform) => {
    const graph = randomRegular(n, d, { seed: 1 });
    expectSimple(graph);
    expect([graph.uniform, listDegrees(graph)]).toEqual([uniform, Array(n).fill(d)]);
  });

  test("of 80 twos has vertex 0 meet each other equally often, on a cycle of the right length", () => {
    const n = 80;
    // Labelled 2-regular graphs on k vertices, over k!: each cycle of length j has weight 1 / (2 j).
    const fraction = [1];
    for (let k = 1; k <= n; k++) fraction[k] = total(fraction.slice(0, Math.max(0, k - 2))) / (2 * k);
    const graphs = range(8000).map((seed) => randomRegular(n, 2, { seed }));
    const lengths = graphs.map((graph) => components(graph).starts[1]);
    const lengthDistribution = new Map(
      range(n - 2).map((i) => [i + 3, fraction[n - i - 3] / (2 * n * fraction[n])]),
    );
    expect(computeGoodnessOfFit(countKeys(lengths), lengthDistribution)).toBeGreaterThan(SIGNIFICANCE);
    const neighbourIndices = graphs.map((graph, i) => graph.neighbours[i % 2]);
    expect(
      computeGoodnessOfFit(
        countKeys(neighbourIndices),
        new Map(range(n - 1).map((v) => [v + 1, 1 / (n - 1)])),
      ),
    ).toBeGreaterThan(SIGNIFICANCE);
  });

  test("switching forgets its start, a union of cliques: triangles are Poisson with mean (d - 1)^3 / 6", () => {
    const ends = buildHavelHakimiEdges(new Int32Array(10000).fill(10), 100000);
    switchEdges(createStream(2), ends);
    const graph = buildGraph(10000, ends);
    const row = (v) => graph.neighbours.subarray(10 * v, 10 * v + 10);
    const triangles =
      total(listEdges(graph).map(([u, v]) => row(u).filter((w) => row(v).includes(w)).length)) / 3;
    expect(Math.abs(triangles - 121.5)).toBeLessThan(5 * Math.sqrt(121.5));
  });

  test("with a hub joined to every other vertex does not hang", () => {
    const degrees = [5000, ...Array(5000).fill(2)];
    expect(listDegrees(fromDegrees(degrees, { seed: 1 }))).toEqual(degrees);
  });
});

describe("powerLaw", () => {
  test("has the stated tail, cut at max", () => {
    const graph = powerLaw(20000, { min: 2, exponent: 2.5, max: 40, seed: 1 });
    const tail = (k) => (k > 40 ? 0 : (k / 2) ** -1.5);
    const distribution = new Map(range(39).map((i) => [i + 2, tail(i + 2) - tail(i + 3)]));
    expectSimple(graph);
    expect(computeGoodnessOfFit(countKeys(listDegrees(graph)), distribution)).toBeGreaterThan(SIGNIFICANCE);
  });

  test("mends an odd sum even when nearly every degree is min", () => {
    expect(
      listDegrees(powerLaw(101, { min: 3, exponent: 1e6, seed: 1 }))
        .sort()
        .slice(-2),
    ).toEqual([3, 4]);
  });
});

test("lattices equal the reference graphs, and thin tori report what they merge", () => {
  expect(getGraphKey(grid(8, 8))).toBe(getGraphKey(readNamedGraph("grid-8x8")));
  expect(getGraphKey(torus(6, 6))).toBe(getGraphKey(readNamedGraph("torus-6x6")));
  expect(getGraphKey(grid(2, 3))).toBe("0,1 0,3 1,2 1,4 2,5 3,4 4,5");
  expect(torus(1, 5)).toMatchObject({ edgeCount: 5, loopsDropped: 5, duplicatesMerged: 0 });
  expect(torus(2, 3)).toMatchObject({ edgeCount: 9, loopsDropped: 0, duplicatesMerged: 3 });
});

describe("a generator's text", () => {
  test("gives the library's graph, and its own seed overrides the run's", () => {
    expect(generateGraph("GNP: D = 3, n=1e2, seed=4", { seed: 9 })).toEqual(
      gnp(100, { meanDegree: 3, seed: 4 }),
    );
    expect(generateGraph("grid:3X4")).toEqual(grid(3, 4));
    expect(generateGraph("torus:side=4")).toEqual(torus(4, 4));
    const drawn = (seed) => getGraphKey(generateGraph("regular:n=20,d=3", { seed }));
    expect(drawn(0)).toBe(drawn(0));
    expect(drawn(0)).not.toBe(drawn(1));
  });

  test("is told from a file's name", () => {
    expect(["gnp:", "gnp.txt", "C:\\gnp.txt", "./gnp:1", "constructor:"].filter(isGeneratorSpec)).toEqual([
      "gnp:",
    ]);
    expect(degreesFileOf("degrees:C:\\a,b.txt,seed=3")).toBe("C:\\a,b.txt");
  });

  test.each([
    ["gnp:n=10", /d is missing/],
    ["gnp:n=10,p=0.1", /"p" is not among/],
    ["gnp:n=10,d=2,d=3", /twice/],
    ["gnp:n=1,000,d=2", /cannot read "000"/],
    ["gnp:n=10.5,d=2", /n must be an integer/],
    ["gnp:n=10,d=11", /from 0 to 10/],
    ["gnp:n=1e12,d=2", /vertices/],
    ["gnp:n=1e7,d=1e5", /edges/],
    ["regular:n=5,d=3", /odd/],
    ["regular:n=10,d=12", /below n \(10\)/],
    ["regular:n=1e6,d=1e5", /edges/],
    ["powerlaw:n=100,min=3,exponent=1", /above 1/],
    ["powerlaw:n=1e7,min=3,exponent=1.1", /edges/],
    ["powerlaw:n=101,min=3,max=3,exponent=3", /odd/],
    ["grid:1e6x1e6", /vertices/],
    ["grid:0x3", /rows/],
    ["triangular:3x3x3", /cannot read/],
    ["torus:dimension=3", /side is missing/],
    ["torus:rows=3,columns=3,dimension=3", /either side/],
    ["torus:1e3x1e3x1e3", /vertices/],
    ["complete:n=1e6", /edges/],
    ["bipartite:n=3,d=4", /from 0 to 3/],
    ["geometric:n=10,d=9", /mean degree/],
    ["points:file", /radius is missing/],
    ["degrees:", /file is missing/],
  ])("%s is refused with the cause", (spec, cause) => {
    expect(() => generateGraph(spec)).toThrow(InputError);
    expect(() => generateGraph(spec)).toThrow(cause);
  });
});
