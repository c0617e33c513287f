import { expect, test } from "vitest";
import { createStream, shuffle } from "../../src/core/random.ts";
import { components } from "../../src/graph/components.ts";
import { Multigraph, repairPairing } from "../../src/graph/generators/repair.ts";
import { computeGoodnessOfFit, SIGNIFICANCE, countKeys } from "../support/statistics.ts";

const range = (n) => Array.from({ length: n }, (_, i) => i);

function randomPairing(stream, degrees, Kind = Multigraph) {
  const stubs = [];
  degrees.forEach((degree, v) => stubs.push(...Array(degree).fill(v)));
  shuffle(stream, stubs, 0, stubs.length);
  const lists = degrees.map(() => []);
  stubs.forEach((v, i) => lists[v].push(stubs[i ^ 1]));
  let end = 0;
  const offsets = Int32Array.from([0, ...degrees.map((degree) => (end += degree))]);
  const stubPairs = degrees.reduce((sum, degree) => sum + degree * (degree - 1), 0);
  return { lists, graph: new Kind(offsets, new Int32Array([].concat(...lists)), stubPairs) };
}

test("the counts of reverse switchings equal brute force, and never fall below their bounds", () => {
  const stream = createStream(1);
  let checked = 0;
  for (const round of range(150)) {
    const degrees = range(10 + 2 * (round % 20)).map((v) => (round % 2 ? 3 : 1 + ((v >> 1) % 5)));
    const { lists, graph } = randomPairing(stream, degrees);
    if (!graph.reparable) continue;
    const simple = lists.map((list) => list.filter((v) => list.indexOf(v) === list.lastIndexOf(v)));
    const edges = simple.flatMap((list, x) => list.map((y) => [x, y]));
    const paths = edges.flatMap(([c, a]) =>
      lists[c].includes(c) ? [] : simple[c].filter((b) => b !== a).map((b) => [a, c, b]),
    );
    const minimum = graph.computeLowerBounds(Math.max(...degrees));
    expect(graph.countPaths()).toBe(paths.length);
    expect(paths.length).toBeGreaterThanOrEqual(minimum.paths);
    for (const path of paths.filter((_, i) => i % 7 === 0)) {
      const clear = (pieces, beside) =>
        pieces.filter((piece) => piece.every((v, i) => !path.includes(v) && !lists[beside[i]].includes(v)))
          .length;
      expect(graph.countCompatibleEdges(path)).toBe(clear(edges, [path[0], path[2]]));
      expect(graph.countCompatibleEdges(path)).toBeGreaterThanOrEqual(minimum.compatibleEdges);
      if (graph.loops.length > 0) continue;
      expect(graph.countCompatiblePaths(path)).toBe(clear(paths, path));
      expect(graph.countCompatiblePaths(path)).toBeGreaterThanOrEqual(minimum.compatiblePaths);
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(300);
});

/** The distribution of the cycle lengths of a uniform 2-regular graph: m cycles of length j weigh 1 / ((2 j)^m m!). */
function cycleTypes(n) {
  const partitions = (left, minimum) =>
    left === 0
      ? [[]]
      : range(left + 1)
          .slice(minimum)
          .flatMap((j) => partitions(left - j, j).map((rest) => [j, ...rest]));
  const weigh = (lengths) =>
    lengths.reduce((weight, j, i) => weight / (2 * j * (i - lengths.indexOf(j) + 1)), 1);
  const total = partitions(n, 3).reduce((sum, lengths) => sum + weigh(lengths), 0);
  return new Map(partitions(n, 3).map((lengths) => [lengths.join(), weigh(lengths) / total]));
}

class NeverRejects extends Multigraph {
  computeLowerBounds = () => ({ paths: Infinity, compatibleEdges: Infinity, compatiblePaths: Infinity });
}

/** The p-value of repaired 2-regular pairings that had the given kind of defect. */
function fit(defects, n, samples, Kind = Multigraph) {
  const stream = createStream(1);
  const types = [];
  while (types.length < samples) {
    const { graph } = randomPairing(stream, Array(n).fill(2), Kind);
    if (graph[defects].length === 0 || !repairPairing(stream, graph, 2)) continue;
    const { starts } = components({ vertexCount: n, offsets: graph.offsets, neighbours: graph.rows });
    types.push(
      starts
        .slice(1)
        .map((end, i) => end - starts[i])
        .sort()
        .join(),
    );
  }
  return computeGoodnessOfFit(countKeys(types), cycleTypes(n));
}

test("a pairing with loops is uniform once repaired, and is not without the rejections", () => {
  expect(fit("loops", 12, 15000)).toBeGreaterThan(SIGNIFICANCE);
  expect(fit("loops", 12, 15000, NeverRejects)).toBeLessThan(SIGNIFICANCE);
});

test("a pairing with double edges is uniform once repaired", () => {
  expect(fit("doubles", 18, 3000)).toBeGreaterThan(SIGNIFICANCE);
});
