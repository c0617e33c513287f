import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  colouring,
  count,
  createChain,
  estimate,
  generateGraph,
  grid,
  NoAnswerError,
  potts,
  sample,
} from "../../../src/index.ts";
import { findDefaultState } from "../../../src/models/feasible-state.ts";
import { enumerateModel, listEdges } from "../../support/enumerate.ts";
import { createGraph } from "../../support/reference.ts";
import { irregular } from "../../support/small-models.ts";
import { expectWithin } from "../../support/statistics.ts";

const options = { seed: 1, workers: 1 };
const isProper = (graph, spins) => listEdges(graph).every(([u, v]) => spins[u] !== spins[v]);

test("the 8x8 grid has 40724629633188 proper 3-colourings (OEIS A068253)", async () => {
  expect((await count(colouring(grid(8, 8), { q: 3 }), options)).count).toBe("40724629633188");
});

test.each(["wasm", "js"])(
  "a cycle has (q - 1)^n + (-1)^n (q - 1) colourings, to every digit, on %s",
  async (backend) => {
    const model = colouring(generateGraph("cycle:n=501"), { q: 5 });
    expect((await count(model, { ...options, backend })).count).toBe(String(4n ** 501n - 4n));
  },
);

test("elimination and the backtracking search agree with enumeration on random graphs", async () => {
  const edges = fc.array(fc.tuple(fc.nat(5), fc.nat(5)), { maxLength: 24, size: "max" });
  const property = fc.asyncProperty(
    edges,
    fc.integer({ min: 1, max: 4 }),
    fc.boolean(),
    async (pairs, q, isPinned) => {
      const model = colouring(createGraph(6, pairs), { q, pins: isPinned ? { 0: q - 1, 3: 0 } : undefined });
      const expected = enumerateModel(model).states.filter(({ logWeight }) => logWeight === 0).length;
      expect((await count(model, options)).count).toBe(String(expected));
      if (expected === 0) expect(() => findDefaultState(model)).toThrow(/no configuration/);
      else expect(isProper(model.graph, findDefaultState(model))).toBe(true);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a clique hidden in a graph too wide for elimination proves that q is too small", async () => {
  const clique = listEdges(generateGraph("complete:n=6")).map((ends) => ends.map((v) => 100 * v + 7));
  const graph = createGraph(600, [...listEdges(generateGraph("regular:n=600,d=4", { seed: 1 })), ...clique]);
  expect(await count(colouring(graph, { q: 5 }), options)).toMatchObject({ count: "0", logZ: null });
  await expect(estimate(colouring(graph, { q: 5 }), options)).rejects.toMatchObject({ code: "INFEASIBLE" });
});

test("a random graph too dense for backtracking is coloured by local search", () => {
  const model = colouring(generateGraph("regular:n=1500,d=12", { seed: 1 }), { q: 5, pins: { 7: 4 } });
  const state = findDefaultState(model);
  expect([isProper(model.graph, state), state[7]]).toEqual([true, 4]);
});

test.each(["exact", "glauber", "kempe"])("%s gives the colour marginals under pins", async (method) => {
  const model = colouring(irregular, { q: 4, pins: { 0: 1, 6: 3 } });
  const { expectation } = enumerateModel(model);
  const { colourMarginals } = await estimate(model, {
    ...options,
    method,
    error: 0.01,
    errorField: "colourMarginals",
  });
  colourMarginals.values.forEach((value, i) =>
    expectWithin(
      { value, error: colourMarginals.errors[i] },
      expectation(({ spins }) => spins[i >> 2] === i % 4),
      0.01,
    ),
  );
});

test.each(["anneal", "population"])("%s agrees with the chromatic polynomial of a cycle", async (method) => {
  const model = colouring(generateGraph("cycle:n=21"), { q: 4 });
  const { value, upper } = (await count(model, { ...options, method, epsilon: 0.1 })).logZ;
  expectWithin({ value, error: (upper - value) / 2 }, Math.log(3 ** 21 - 3), 0.05);
});

// Two adjacent hubs with k common neighbours have 12 * 2^k 4-colourings. One violated edge allows 4 * 3^k more.
test.each([
  ["anneal", 22],
  ["anneal", 300],
  ["population", 300],
])("%s is right or refuses where one violated edge frees %i vertices", async (method, k) => {
  const pairs = Array.from({ length: 2 * k }, (_, i) => [i % 2, 2 + (i >> 1)]);
  const model = colouring(createGraph(k + 2, [[0, 1], ...pairs]), { q: 4 });
  const result = await count(model, { ...options, method, budget: method === "anneal" ? 0.6 : 4 }).catch(
    (error) => error,
  );
  if (!result.logZ) return expect(result).toBeInstanceOf(NoAnswerError);
  const { value, upper } = result.logZ;
  expectWithin({ value, error: (upper - value) / 2 }, Math.log(12) + k * Math.LN2, 0.5);
});

/** Its n-colourings are the Latin squares of order n. No vertex can change alone. */
const createRookGraph = (n) =>
  createGraph(
    n * n,
    listEdges(generateGraph(`complete:n=${n * n}`)).filter(
      ([u, v]) => u % n === v % n || Math.floor(u / n) === Math.floor(v / n),
    ),
  );

// Kempe moves cannot leave a Latin square of order 5 that is cyclic: each of its pairs of colours is one cluster.
test.each([
  ["glauber", colouring(createRookGraph(4), { q: 4 })],
  ["glauber", potts(createRookGraph(4), { q: 4, beta: -60 })],
  ["kempe", colouring(createRookGraph(5), { q: 5 })],
])("frozen chains of %s fail the checks", async (method, model) => {
  await expect(sample(model, { ...options, method, budget: 0.3 }).provenance()).rejects.toThrow(
    NoAnswerError,
  );
});

test.each([
  colouring(generateGraph("gnp:n=60,d=4", { seed: 2 }), { q: 5 }),
  colouring(generateGraph("regular:n=40,d=18", { seed: 2 }), { q: 40 }),
  potts(generateGraph("regular:n=40,d=20", { seed: 2 }), { q: 7, beta: -0.2 }),
])("both back ends give the same states, case %#", (model) => {
  const [wasm, js] = ["wasm", "js"].map((backend) => {
    const chain = createChain(model, { seed: 1, chains: 64, backend });
    chain.sweep(30);
    return Array.from({ length: 64 }, (_, index) => [chain.statistic(index), ...chain.spins(index)].join());
  });
  expect(wasm).toEqual(js);
});
