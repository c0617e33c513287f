// Local relaxation times and the other dynamics of `mixing`, against the spectrum of a transition matrix built here.
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { computeCorrelationTimes, Correlator } from "../../src/analysis/mixing/correlator.ts";
import { createStream, nextUniform } from "../../src/core/random.ts";
import {
  complete,
  grid,
  hardcore,
  ising,
  matching,
  mixing,
  potts,
  randomBipartite,
  toGraph,
  torus,
} from "../../src/index.ts";

const star = [1, 2, 3, 4, 5].map((leaf) => [0, leaf]);
const tree = [
  [0, 1],
  [0, 2],
  [0, 3],
  [1, 4],
  [1, 5],
];
const options = { seed: 1, workers: 1, lowerOnly: true, blocks: 16 };

/** Heat-bath dynamics on bit masks. Returns times in sweeps: of each observable, and of the slowest mode. */
function computeExactTimes(siteCount, getWeight, masks) {
  const states = [...Array(1 << siteCount).keys()].filter((state) => getWeight(state) > 0);
  const total = states.reduce((sum, state) => sum + getWeight(state), 0);
  const symmetrised = Matrix.eye(states.length);
  states.forEach((state, i) => {
    for (let site = 0; site < siteCount; site++) {
      const [j, a, b] = [
        states.indexOf(state ^ (1 << site)),
        getWeight(state),
        getWeight(state ^ (1 << site)),
      ];
      if (j < 0) continue;
      symmetrised.set(i, j, Math.sqrt(a * b) / (a + b) / siteCount);
      symmetrised.set(i, i, symmetrised.get(i, i) - b / (a + b) / siteCount);
    }
  });
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(symmetrised, {
    assumeSymmetric: true,
  });
  const eigenvalues = realEigenvalues.slice(0, -1);
  const integrated = masks.map((mask) => {
    const countBits = (state) => (state & mask).toString(2).replaceAll("0", "").length;
    const amplitudes = eigenvalues.map(
      (_, k) =>
        states.reduce(
          (sum, state, i) =>
            sum + eigenvectorMatrix.get(i, k) * Math.sqrt(getWeight(state) / total) * countBits(state),
          0,
        ) ** 2,
    );
    const sum = amplitudes.reduce(
      (sum, amplitude, k) => sum + amplitude * (1 / (1 - eigenvalues[k]) - 1 / 2),
      0,
    );
    return sum / amplitudes.reduce((a, b) => a + b) / siteCount;
  });
  return [...integrated, -1 / Math.log(eigenvalues.at(-1)) / siteCount];
}

const createExclusionWeight = (conflicts, lambda) => (state) =>
  conflicts.some(([u, v]) => (state >> u) & (state >> v) & 1)
    ? 0
    : lambda ** state.toString(2).replaceAll("0", "").length;
const createPottsWeight = (edges, beta) => (state) =>
  Math.exp(beta * edges.filter(([u, v]) => !(((state >> u) ^ (state >> v)) & 1)).length);
const treeEdgeConflicts = [
  [0, 1],
  [0, 2],
  [1, 2],
  [0, 3],
  [0, 4],
  [3, 4],
];

test.each([
  [
    "hard-core on a star",
    hardcore(toGraph(star), { lambda: 1 }),
    0,
    6,
    createExclusionWeight(star, 1),
    0b111110,
  ],
  [
    "hard-core on a tree",
    hardcore(toGraph(tree), { lambda: 2 }),
    0,
    6,
    createExclusionWeight(tree, 2),
    0b1110,
  ],
  [
    "matchings of a tree",
    matching(toGraph(tree), { lambda: 2 }),
    [0, 1],
    5,
    createExclusionWeight(treeEdgeConflicts, 2),
    0b11110,
  ],
  [
    "Potts on a star",
    potts(toGraph(star), { q: 2, beta: 1.2 }),
    0,
    6,
    createPottsWeight(star, 1.2),
    0b111110,
  ],
  ["Ising on a tree", ising(toGraph(tree), { beta: 0.5 }), 0, 6, createPottsWeight(tree, 1), 0b1110],
])(
  "the local times of %s match the exact spectrum",
  async (_, model, site, siteCount, getWeight, neighbours) => {
    const [siteTime, neighbourhoodTime, relaxationTime] = computeExactTimes(siteCount, getWeight, [
      1,
      neighbours,
    ]);
    const [measured] = (await mixing(model, { ...options, sites: [site], maxSweeps: 512 })).local;
    for (const [name, expected] of Object.entries({ siteTime, neighbourhoodTime, relaxationTime })) {
      const { value, error } = measured[name];
      expect(Math.abs(value - expected), name).toBeLessThan(4 * error);
      expect(error, name).toBeLessThan(0.1 * expected);
    }
  },
);

test("chains that are stuck on the two sides of a complete bipartite graph get no time", async () => {
  const { local } = await mixing(hardcore(randomBipartite(20, 20)), {
    ...options,
    blocks: 4,
    topSites: 1,
    maxSweeps: 64,
  });
  expect(local).toMatchObject([
    {
      neighbourCount: 20,
      siteTime: null,
      relaxationTime: null,
      unresolved: expect.stringMatching(/still has correlation/),
    },
  ]);
});

test("a hub that is never occupied has no time, and its free leaves have that of one update", async () => {
  const edges = Array.from({ length: 60 }, (_, leaf) => [`leaf ${leaf}`, "hub"]);
  const [hub] = (
    await mixing(hardcore(toGraph(edges), { pins: { "leaf 0": 0 } }), { ...options, topSites: 1 })
  ).local;
  expect(hub).toMatchObject({ site: "hub", neighbourCount: 59, siteTime: null });
  expect(Math.abs(hub.neighbourhoodTime.value - 1)).toBeLessThan(4 * hub.neighbourhoodTime.error);
});

test("the lower bound for independent Ising spins is just below the time at which the starts merge", async () => {
  // After t sweeps the magnetisations are normal with means of +-sqrt(n) exp(-t) deviations, at distance 1/e for 0.479.
  const expected = 400 * Math.log(20 / 0.479);
  const { steps } = await mixing(ising(grid(20, 20), { beta: 0 }), options);
  expect(steps.lower).toBeLessThan(expected);
  expect(steps.lower).toBeGreaterThan(0.8 * expected);
});

test("a time below the spacing of measurements has an error that covers it", () => {
  // Independent draws: the correlation is 0 at every lag, so the time may be anything from 0 to 1/2 of the spacing.
  const stream = createStream(1);
  const blocks = Array.from({ length: 8 }, () => {
    const correlator = new Correlator();
    for (let i = 0; i < 128; i++)
      correlator.addMeasurement(new Float64Array(128).map(() => nextUniform(stream)));
    return correlator.computeMoments();
  });
  const { value, error } = computeCorrelationTimes(blocks, 128, true).integrated;
  expect(value).toBeLessThan(1.1 * error);
});

test("a pinned site is refused", async () => {
  await expect(mixing(hardcore(grid(2, 2), { pins: { 0: 1 } }), { sites: [1] })).rejects.toThrow(
    /fixed by the pins/,
  );
});

test("Swendsen-Wang on one edge has the autocorrelation time of its two-state chain", async () => {
  // The edge stays monochromatic with probability 1 - exp(-beta) / 2, and becomes so with probability 1/2.
  const eigenvalue = (1 - Math.exp(-1)) / 2;
  const result = await mixing(potts(complete(2), { q: 2, beta: 1 }), {
    ...options,
    lowerOnly: false,
    method: "swendsen-wang",
  });
  const { value, error } = result.autocorrelationTime;
  expect(Math.abs(value - (1 / (1 - eigenvalue) - 1 / 2))).toBeLessThan(4 * error);
  expect(result.steps.upper).toBeNull();
});

test("tempering merges the two phases of hard squares that Glauber dynamics keeps apart", async () => {
  const model = hardcore(torus(6, 6), { lambda: 30 });
  const run = (method) => mixing(model, { ...options, blocks: 4, maxSweeps: 300, method });
  expect([(await run("glauber")).merged, (await run("tempering")).merged]).toEqual([false, true]);
  await expect(run("exact")).rejects.toThrow(/no Markov chain/);
});
