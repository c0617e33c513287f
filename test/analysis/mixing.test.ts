import { expect, test } from "vitest";
import { MIXING_DISTANCE } from "../../src/analysis/exact-mixing.ts";
import { boundFromMeetings } from "../../src/analysis/mixing/meeting.ts";
import { createStream, nextExponential } from "../../src/core/random.ts";
import { withArena } from "../../src/engine/backends.ts";
import { gnp, hardcore, matching, mixing, potts, randomRegular, torus } from "../../src/index.ts";
import { enumerateModel } from "../support/enumerate.ts";
import { analyses, createGraph, readNamedGraph, readReferenceGraph } from "../support/reference.ts";
import { expectWithin, computeGoodnessOfFit, SIGNIFICANCE } from "../support/statistics.ts";

const options = { seed: 1, workers: 1, blocks: 64 };

function expectBracket({ steps }, exact) {
  expect(steps.lower).toBeLessThanOrEqual(exact);
  expect(steps.lower).toBeGreaterThan(exact / 4);
  expect(steps.upper ?? Infinity).toBeGreaterThanOrEqual(exact);
}

const references = analyses.flatMap((entry) =>
  [hardcore, matching].flatMap((define) =>
    entry[define.name].map(({ lambda, glauber }) => ({
      title: `${define.name} on ${entry.id} at lambda ${lambda}`,
      model: define(readReferenceGraph(entry.graph).graph, { lambda }),
      exact: glauber.mixingTime,
    })),
  ),
);

test.each(references)("the bounds bracket the exact mixing time of $title", async ({ model, exact }) => {
  expectBracket(await mixing(model, options), exact);
});

/** By pushing every start's distribution through the heat-bath step. */
function pottsMixingTime(model) {
  const { states } = enumerateModel(model);
  const free = [...states[0].spins.keys()].filter((v) => !(model.pins?.[v] >= 0));
  const rows = states.map((from) =>
    free.flatMap((v) => {
      const near = [...states.entries()].filter(([, to]) =>
        to.spins.every((spin, u) => u === v || spin === from.spins[u]),
      );
      const total = near.reduce((sum, [, to]) => sum + to.probability, 0);
      return near.map(([index, to]) => [index, to.probability / total / free.length]);
    }),
  );
  let laws = states.map((_, x) => states.map((_, y) => Number(x === y)));
  for (let steps = 1; ; steps++) {
    laws = rows.map((row) => states.map((_, y) => row.reduce((sum, [z, p]) => sum + p * laws[z][y], 0)));
    if (
      laws.every(
        (distribution) =>
          distribution.reduce((sum, p, y) => sum + Math.abs(p - states[y].probability), 0) <=
          2 * MIXING_DISTANCE,
      )
    )
      return steps;
  }
}

const paw = createGraph(4, [
  [0, 1],
  [1, 2],
  [0, 2],
  [2, 3],
]);

test.each([
  { q: 2, beta: 1.5 },
  { q: 3, beta: 0.7 },
  { q: 4, beta: 1, pins: [[3, 1]] },
])("the bounds bracket the exact mixing time of Potts with %j", async (parameters) => {
  const model = potts(paw, parameters);
  const result = await mixing(model, options);
  expect(result.steps.upper).not.toBeNull();
  expectBracket(result, pottsMixingTime(model));
});

test("the Potts bounds give each colour the minimum probability that any values of the unknown neighbours would", () =>
  withArena("wasm", (arena) => {
    const [q, beta] = [3, 0.4];
    const getMinProbability = (colour) =>
      Math.min(
        ...Array.from({ length: q * q }, (_, both) => {
          const weights = [0, 1, 2].map((c) =>
            Math.exp(beta * [1, 1, 2, both % q, Math.floor(both / q)].filter((x) => x === c).length),
          );
          return weights[colour] / (weights[0] + weights[1] + weights[2]);
        }),
      );
    const distribution = new Map([0, 1, 2].map((c) => [c, getMinProbability(c)])).set(
      q,
      1 - getMinProbability(0) - getMinProbability(1) - getMinProbability(2),
    );
    const star = createGraph(
      6,
      [1, 2, 3, 4, 5].map((leaf) => [0, leaf]),
    );
    const [offsets, neighbours, counts, colours, centre] = [
      star.offsets,
      star.neighbours,
      q + 1,
      [0, 1, 1, 2, q, q],
      1,
    ].map((x) => arena.ints(x));
    const powers = arena.floats([0, 1, 2, 3, 4, 5].map((k) => Math.exp(-beta * k)));
    const stream = arena.stream(1);
    const observedCounts = new Map();
    for (let draw = 0; draw < 50_000; draw++) {
      arena.kernels.updatePottsBounds(stream, offsets, neighbours, q, powers, counts, colours, centre, 1, 1);
      observedCounts.set(colours.view[0], (observedCounts.get(colours.view[0]) ?? 0) + 1);
    }
    expect(computeGoodnessOfFit(observedCounts, distribution)).toBeGreaterThan(SIGNIFICANCE);
  }));

test("matching bounds meet when the hard-core bounds of the line graph do", async () => {
  const weights = Float64Array.of(0.5, 1, 2, 0.3);
  const line = createGraph(4, [
    [0, 1],
    [0, 2],
    [1, 2],
    [1, 3],
    [2, 3],
  ]);
  const [a, b] = await Promise.all(
    [matching(paw, { weights }), hardcore(line, { weights })].map((model, seed) =>
      mixing(model, { seed, workers: 1 }),
    ),
  );
  const error = Math.hypot(a.meetingTime.error, b.meetingTime.error);
  expect(Math.abs(a.meetingTime.value - b.meetingTime.value)).toBeLessThan(5 * error);
  expect(error).toBeLessThan(a.meetingTime.value / 20);
});

test.each([4, 64])(
  "with %i blocks whose chains all meet at once, the upper bound keeps its confidence",
  (count) => {
    const stream = createStream(1);
    // The time at which the last of 20 sites is first updated, and its quantile.
    const draw = () => 1000 * Math.max(...Array.from({ length: 20 }, () => nextExponential(stream)));
    const quantile = -1000 * Math.log(1 - (1 - MIXING_DISTANCE) ** (1 / 20));
    const misses = Array.from({ length: 1000 }, () =>
      boundFromMeetings(
        Array.from({ length: count }, () => [draw()]),
        0.025,
        1000,
      ),
    ).filter((upper) => upper < quantile);
    expect(misses.length).toBeLessThan(25 + 3 * Math.sqrt(25));
  },
);

test("independent sites mix in n log n / 2 steps and forget their number in n", async () => {
  const n = 2000;
  const { steps, autocorrelationTime } = await mixing(hardcore(createGraph(n, [])), options);
  expect(steps.lower).toBeLessThan(((n * Math.log(n)) / 2) * 1.25);
  expect(steps.upper).toBeGreaterThan(n * Math.log(n));
  expect(Math.abs(autocorrelationTime.value - n)).toBeLessThan(5 * autocorrelationTime.error + n / 50);
  expect(autocorrelationTime.error).toBeLessThan(n / 10);
});

test("ordered hard squares have no upper bound, and a lower one as long as the run", async () => {
  const result = await mixing(hardcore(torus(16, 16), { lambda: 30 }), {
    seed: 1,
    blocks: 4,
    maxSweeps: 300,
  });
  expect(result).toMatchObject({
    steps: { upper: null },
    merged: false,
    meetingTime: null,
    autocorrelationTime: null,
  });
  expect(result.sweeps.lower).toBeGreaterThan(300);
});

test("workers do not change the result, and the JavaScript back end brackets the same time", async () => {
  const model = hardcore(gnp(100, { meanDegree: 3, seed: 1 }));
  const alone = await mixing(model, { seed: 1, blocks: 8, workers: 1 });
  expect(await mixing(model, { seed: 1, blocks: 8, workers: 2 })).toEqual(alone);
  const { steps } = await mixing(model, { seed: 1, blocks: 8, backend: "js" });
  expect([steps.lower < alone.steps.upper, alone.steps.lower < steps.upper]).toEqual([true, true]);
});

test("the SIMD matching bounds and their twin meet at the same time", async () => {
  const model = matching(readNamedGraph("petersen"), { lambda: 0.3 });
  const [a, b] = await Promise.all(["wasm", "js"].map((backend) => mixing(model, { ...options, backend })));
  const error = Math.hypot(a.meetingTime.error, b.meetingTime.error);
  expectWithin({ value: a.meetingTime.value, error }, b.meetingTime.value, b.meetingTime.value / 20);
});

test("at low temperature the polymer chain mixes as independent polymers do", async () => {
  // Each vertex of this graph holds a polymer a fraction 2 exp(-3 beta) of the time, for a mean life of one sweep.
  const model = potts(randomRegular(2000, 3, { seed: 1 }), { q: 3, beta: 3.2 });
  for (const method of ["polymer", "polymer-enumerate"]) {
    const { sweeps, autocorrelationTime, stepsPerSweep } = await mixing(model, {
      seed: 1,
      blocks: 8,
      method,
    });
    expect(stepsPerSweep).toBe(method === "polymer" ? 6000 : 2000);
    expect(sweeps.lower).toBeCloseTo(-Math.log(MIXING_DISTANCE), 2);
    expectWithin(autocorrelationTime, stepsPerSweep, stepsPerSweep / 10);
  }
});

test("the paper's polymer chain has the bound of its Lemma 20 where the mixing condition holds", async () => {
  const { q, beta, mixingTheta } = analyses
    .find(({ id }) => id === "petersen")
    .polymer.find((entry) => entry.beta === 3);
  const { steps } = await mixing(potts(readNamedGraph("petersen"), { q, beta }), {
    seed: 1,
    blocks: 8,
    method: "polymer-enumerate",
  });
  expect(steps.upper).toBe(Math.ceil((30 / (1 - mixingTheta)) * Math.log(20 / MIXING_DISTANCE)));
  expect(steps.lower).toBeLessThan(steps.upper);
});

test("the Potts bounding chain gives the same bits on both back ends", async () => {
  const model = potts(readNamedGraph("petersen"), { q: 3, beta: 0.5 });
  const [a, b] = await Promise.all(
    ["wasm", "js"].map((backend) => mixing(model, { seed: 1, blocks: 4, backend })),
  );
  expect([a.meetingTime.value > 0, a.meetingTime]).toEqual([true, b.meetingTime]);
});

test("bad settings, and a model with nothing to update, are refused", async () => {
  const model = hardcore(readNamedGraph("petersen"));
  for (const bad of [
    { blocks: 2 },
    { confidence: 1 },
    { maxSweeps: 0 },
    { method: "cftp" },
    { method: "polymer" },
  ])
    await expect(mixing(model, bad)).rejects.toThrow(Object.keys(bad)[0]);
  await expect(mixing(matching(readNamedGraph("isolated-6")))).rejects.toThrow(/no free site/);
});
