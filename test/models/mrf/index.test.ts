// Expected values come from enumeration of the user's own tables.
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  count,
  createChain,
  encodeMarginals,
  estimate,
  grid,
  mrf,
  sample,
  scan,
} from "../../../src/index.ts";
import { enumerateModel } from "../../support/enumerate.ts";
import { mixedTables } from "../../support/mixed-tables.ts";
import { mrfModel } from "../../support/small-models.ts";
import { expectWithin } from "../../support/statistics.ts";

const options = { seed: 1, workers: 1 };

const weights = fc.oneof(
  { weight: 6, arbitrary: fc.double({ min: 0.1, max: 5, noNaN: true }) },
  { weight: 2, arbitrary: fc.constant(0) },
  { weight: 1, arbitrary: fc.constantFrom(1e-200, 1e200) },
);
const randomTables = fc
  .array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 6 })
  .chain((stateCounts) => {
    const factor = fc.uniqueArray(fc.nat(stateCounts.length - 1), { maxLength: 2 }).chain((variables) => {
      const size = variables.reduce((product, v) => product * stateCounts[v], 1);
      return fc.record({
        variables: fc.constant(variables),
        table: fc.array(weights, { minLength: size, maxLength: size }),
      });
    });
    return fc.record({ stateCounts: fc.constant(stateCounts), factors: fc.array(factor, { maxLength: 12 }) });
  });

function expectMarginals({ values, errors }, { expectation }, vertexCount, maxError) {
  const width = values.length / vertexCount;
  values.forEach((value, i) =>
    expectWithin(
      { value, error: errors[i] },
      expectation(({ spins }) => spins[Math.floor(i / width)] === i % width),
      maxError,
    ),
  );
}

test("elimination matches enumeration on random tables with zeros, extreme entries and evidence", async () => {
  let infeasibleCount = 0;
  const property = fc.asyncProperty(randomTables, fc.boolean(), async (tables, isPinned) => {
    const model = mrf(tables, { pins: isPinned ? { 0: tables.stateCounts[0] - 1 } : undefined });
    const expected = enumerateModel(model, tables);
    const result = await count(model, options);
    if (!Number.isFinite(expected.logZ)) {
      infeasibleCount++;
      expect(result).toMatchObject({ count: "0", logZ: null });
      await expect(estimate(model, options)).rejects.toMatchObject({ code: "INFEASIBLE" });
      await expect(sample(model, options).provenance()).rejects.toMatchObject({ code: "INFEASIBLE" });
      expect(() => createChain(model)).toThrow(/no configuration/);
      return;
    }
    expectWithin({ value: result.logZ.value, error: 0 }, expected.logZ, 0);
    const { mean, marginals } = await estimate(model, { ...options, marginals: true });
    expectWithin(mean, expected.mean, 0);
    expectMarginals(marginals, expected, tables.stateCounts.length, 0);
    const chain = createChain(model, { seed: 1, chains: 16 });
    chain.sweep(3);
    const state = expected.states.find(({ spins }) => spins.join() === chain.spins(5).join());
    expect(state.logWeight).toBeGreaterThan(-Infinity);
    expect(chain.statistic(5)).toBeCloseTo(state.statistic, 8);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
  expect(infeasibleCount).toBeGreaterThan(10);
});

describe.each([
  ["beta 1", mrfModel],
  ["evidence and beta 0.5", mrf(mixedTables, { beta: 0.5, pins: { 1: 1 } })],
])("with %s", (_, model) => {
  const expected = enumerateModel(model, mixedTables);

  test.each(["glauber", "population"])("%s estimates the energy and the marginals", async (method) => {
    const { mean, marginals } = await estimate(model, {
      ...options,
      method,
      error: 0.01,
      errorField: "marginals",
    });
    expectWithin(mean, expected.mean, 0.05);
    expectMarginals(marginals, expected, 6, 0.01);
  });

  test.each(["anneal", "population"])("%s counts across the zeros of the tables", async (method) => {
    const { value, upper } = (await count(model, { ...options, method, epsilon: 0.05 })).logZ;
    expectWithin({ value, error: (upper - value) / 2 }, expected.logZ, 0.025);
  });
});

test("marginals are written for the states that each variable has", async () => {
  const { marginals } = await estimate(mrfModel, { ...options, marginals: true });
  const encode = (format) =>
    Array.fromAsync(encodeMarginals(format, mrfModel, marginals)).then((chunks) => new Blob(chunks).text());
  const rows = JSON.parse(await encode("json")).marginals;
  expect(rows).toHaveLength(15);
  expect(rows[13]).toEqual({ site: "5", state: 0, value: expect.closeTo(0.75, 12), error: 0 });
  expect(await encode("csv")).toMatch(/^vertex,state,value,error\n(.*\n){10}3,0,1,0\n/);
});

test("a scan varies beta, and its id depends on the tables", async () => {
  const runScan = ({ graph }) =>
    Array.fromAsync(scan({ ...options, command: "count", model: "mrf", graph, vary: { beta: [1, 2] } }));
  const [first, second] = await Promise.all(
    [3, 4].map((weight) =>
      runScan(mrf({ stateCounts: [2], factors: [{ variables: [0], table: [1, weight] }] })),
    ),
  );
  expect(first.map(({ logZ }) => Math.exp(logZ.value))).toEqual([
    expect.closeTo(4, 10),
    expect.closeTo(10, 10),
  ]);
  expect(first[0].grid.id).not.toBe(second[0].grid.id);
});

test.each([
  [{ variables: [0, 1, 2], table: [] }, /factor 0 has 3 variables \(0, 1, 2\)/],
  [{ variables: [1, 1], table: [1, 1, 1, 1] }, /variable 1 twice/],
  [{ variables: [3], table: [1, 1] }, /variable 3, but there are 3/],
  [{ variables: [0], table: [1] }, /must have 2 entries, got 1/],
  [{ variables: [0], table: [1, NaN] }, /NaN/],
  [{ variables: [0], table: [1, -1] }, /-1/],
])("the factor %o is refused", (factor, message) => {
  expect(() => mrf({ stateCounts: [2, 2, 2], factors: [factor] })).toThrow(message);
});

test("a graph without tables, a pin beyond the states and a corrupt copy are refused", async () => {
  expect(() => mrf(grid(2, 2))).toThrow(/takes a UAI file/);
  expect(() => mrf(mixedTables, { pins: { 0: 2 } })).toThrow(/below its number of states \(2\), got 2/);
  await expect(count({ ...mrfModel, graph: grid(2, 2) })).rejects.toThrow(/potentials/);
});
