// How often the statistical intervals of `count` contain the exact log Z, and whether their half-width is within epsilon.
//   node bench/coverage-count.ts [seeds = 1000] [first seed = 1] [a word of the cases to run]
import {
  colouring,
  count,
  edgeEnds,
  gnp,
  hardcore,
  matching,
  mrf,
  NoAnswerError,
  potts,
  randomRegular,
  toGraph,
  torus,
  type Graph,
  type Model,
} from "spinlane";
import { mixedTables } from "../test/support/mixed-tables.ts";

const MIN_COVERAGE = 0.92;

const createCubic = (n: number, seed = 1): Graph => randomRegular(n, 3, { seed });

function listShiftedEdges(graph: Graph, shift: number): [number, number][] {
  const ends = edgeEnds(graph);
  return Array.from({ length: graph.edgeCount }, (_, e) => [ends[2 * e] + shift, ends[2 * e + 1] + shift]);
}

const bridged = toGraph([
  ...listShiftedEdges(createCubic(12), 0),
  ...listShiftedEdges(createCubic(12, 2), 12),
  [0, 12],
]);
const weights = Float64Array.from({ length: 60 }, (_, v) => 0.1 + v / 30);

const CASES: [method: string, name: string, model: Model, epsilon: number][] = [
  ["anneal", "hard-core, cubic 100, lambda 1", hardcore(createCubic(100)), 0.004],
  [
    "anneal",
    "hard-core, G(60, 5/60), weights",
    hardcore(gnp(60, { meanDegree: 5, seed: 1 }), { weights }),
    0.03,
  ],
  ["anneal", "matchings, cubic 60, lambda 10", matching(createCubic(60), { lambda: 10 }), 0.02],
  ["anneal", "perfect matchings, cubic 20", matching(createCubic(20), { perfect: true }), 0.2],
  ["anneal", "Potts, torus 6x6, q 2, beta 0.7", potts(torus(6, 6), { q: 2, beta: 0.7 }), 0.05],
  ["anneal", "Potts, cubic 30, q 3, beta 2", potts(createCubic(30), { q: 3, beta: 2 }), 0.04],
  ["anneal", "Potts, one bridge, q 3, beta 4", potts(bridged, { q: 3, beta: 4 }), 0.03],
  ["anneal", "Potts, cubic 30, q 3, beta -2", potts(createCubic(30), { q: 3, beta: -2 }), 0.04],
  ["anneal", "colourings, cubic 30, q 4", colouring(createCubic(30), { q: 4 }), 0.04],
  ["anneal", "mrf, mixed tables with zeros", mrf(mixedTables), 0.02],
  ["polymer", "Potts, cubic 60, q 3, beta 2", potts(createCubic(60), { q: 3, beta: 2 }), 0.02],
  ["polymer", "Potts, cubic 60, q 3, beta 4", potts(createCubic(60), { q: 3, beta: 4 }), 0.0002],
];

const [seedCount, firstSeed] = [Number(process.argv[2] ?? 1000), Number(process.argv[3] ?? 1)];
console.log(
  "| Method | Case | Epsilon | Answered | Covered | Widest half-width | Mean error |\n|---|---|---|---|---|---|---|",
);
for (const [method, name, model, epsilon] of CASES) {
  if (!`${method} ${name}`.includes(process.argv[4] ?? "")) continue;
  const expected = (await count(model, { method: "exact", digits: 0 })).logZ.value;
  let [answeredCount, coveredCount, maxHalfWidth, errorSum] = [0, 0, 0, 0];
  for (let seed = firstSeed; seed < firstSeed + seedCount; seed++) {
    try {
      const { value, lower, upper } = (await count(model, { method, epsilon, seed })).logZ;
      answeredCount++;
      if (lower <= expected && expected <= upper) coveredCount++;
      maxHalfWidth = Math.max(maxHalfWidth, (upper - lower) / 2);
      errorSum += value - expected;
    } catch (error) {
      if (!(error instanceof NoAnswerError)) throw error;
    }
  }
  const cells = [
    epsilon,
    answeredCount,
    coveredCount,
    maxHalfWidth.toPrecision(3),
    (errorSum / answeredCount).toPrecision(2),
  ];
  console.log(`| ${[method, name, ...cells].join(" | ")} |`);
  if (coveredCount < MIN_COVERAGE * seedCount || maxHalfWidth > epsilon) process.exitCode = 1;
}
