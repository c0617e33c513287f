import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  createBoundingChain,
  createChain,
  gnp,
  hardcore,
  matching,
  potts,
  sample,
  torus,
} from "../../src/index.ts";
import { listEdges, enumerateModel } from "../support/enumerate.ts";
import { createStar } from "../support/hard-instances.ts";
import { createGraph } from "../support/reference.ts";
import { kite } from "../support/small-models.ts";
import { computeGoodnessOfFit, SIGNIFICANCE, countKeys } from "../support/statistics.ts";

const models = fc
  .record({
    kind: fc.constantFrom("hardcore", "matching", "potts"),
    n: fc.integer({ min: 41, max: 700 }),
    meanDegree: fc.constantFrom(0.5, 3, 8, 40),
    lambda: fc.constantFrom(0, 1e-12, 0.05, 0.7, 1, 9, 1e12),
    q: fc.constantFrom(2, 3, 5, 10, 31, 33, 256),
    beta: fc.constantFrom(0, 0.02, 0.6, 2, 5, 700),
    weighted: fc.boolean(),
    seed: fc.nat(),
  })
  .map(({ kind, n, meanDegree, lambda, q, beta, weighted, seed }) => {
    const graph = gnp(meanDegree > 8 ? Math.min(n, 80) : n, { meanDegree, seed });
    if (kind === "potts") return potts(graph, { q, beta, pins: weighted ? { 0: 1, 7: q - 1 } : undefined });
    const weights = weighted
      ? new Float64Array(kind === "matching" ? graph.edgeCount : graph.vertexCount).map(
          (_, i) => (lambda * (i % 11)) / 5,
        )
      : undefined;
    return { hardcore, matching }[kind](graph, { lambda, weights });
  });

test("both back ends give the same valid states, on one chain and on many", async () => {
  const options = fc.record({
    chains: fc.constantFrom(1, 20, 128),
    scan: fc.constantFrom("sweep", "random"),
    seed: fc.nat(),
    clusters: fc.boolean(),
  });
  const property = fc.property(models, options, (model, { clusters, ...rest }) => {
    const method = clusters && model.kind === "potts" && rest.scan === "random" ? "swendsen-wang" : "glauber";
    const [wasm, js] = ["wasm", "js"].map((backend) => createChain(model, { ...rest, method, backend }));
    const edges = listEdges(model.graph);
    wasm.sweep(3);
    js.sweep(3);
    for (let chain = 0; chain < rest.chains; chain += 9) {
      const spins = wasm.spins(chain);
      expect(spins.join()).toBe(js.spins(chain).join());
      const terms =
        model.kind === "potts" ? edges.filter(([u, v]) => spins[u] === spins[v]) : spins.filter(Boolean);
      expect([wasm.statistic(chain), js.statistic(chain)]).toEqual([terms.length, terms.length]);
      if (model.kind === "hardcore") expect(edges.some(([u, v]) => spins[u] && spins[v])).toBe(false);
      if (model.kind === "matching")
        expect(new Set(edges.filter((_, e) => spins[e]).flat()).size).toBe(2 * terms.length);
      if (model.pins) expect([spins[0], spins[7]]).toEqual([1, model.q - 1]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([3, 40])("Potts lanes agree with the scalar step at a hub of degree 300, with %i colours", (q) => {
  const [wasm, js] = ["wasm", "js"].map((backend) =>
    createChain(potts(createStar(300), { q, beta: 0.02 }), { chains: 128, seed: 1, backend }),
  );
  for (const chain of [wasm, js]) chain.sweep(5);
  expect(wasm.spins(127)).toEqual(js.spins(127));
});

test.each([2, 3, 4, 10])(
  "with %i colours, both back ends give every chain the same colours at degrees 0 to 20",
  (q) => {
    // Cliques of 1 to 21 vertices.
    const edges = [];
    for (let size = 1, first = 0; size <= 21; first += size++)
      for (let u = 0; u < size; u++) for (let v = 0; v < u; v++) edges.push([first + u, first + v]);
    for (const beta of [0.05, 0.4]) {
      const model = potts(createGraph(231, edges), { q, beta });
      const [wasm, js] = ["wasm", "js"].map((backend) => {
        const chain = createChain(model, { chains: 128, seed: 1, backend });
        chain.sweep(12);
        return Array.from({ length: 128 }, (_, lane) => chain.spins(lane).join());
      });
      expect(wasm).toEqual(js);
    }
  },
);

test.each([7, 150, 200])("at beta 0, neighbouring chains take each pair of %i colours equally often", (q) => {
  const chain = createChain(potts(torus(100, 100), { q, beta: 0 }), { chains: 128, seed: 1 });
  chain.sweep(1);
  const pairs = [];
  // Chains 8 apart share a draw of 16 bits.
  for (let lane = 0; lane < 128; lane++) {
    if (lane & 8) continue;
    const second = chain.spins(lane + 8);
    chain.spins(lane).forEach((colour, v) => pairs.push(q * colour + second[v]));
  }
  const uniform = new Map(Array.from({ length: q * q }, (_, pair) => [pair, 1 / (q * q)]));
  expect(computeGoodnessOfFit(countKeys(pairs), uniform)).toBeGreaterThan(SIGNIFICANCE);
});

/** The distribution after one heat-bath update of one of the sites, chosen uniformly. */
function applyUpdate(law, gibbs, sites) {
  const next = new Map();
  for (const [key, mass] of law) {
    const spins = key.split(",").map(Number);
    for (const site of sites) {
      const reachable = gibbs.filter((state) =>
        state.spins.every((spin, i) => i === site || spin === spins[i]),
      );
      const total = reachable.reduce((sum, state) => sum + state.probability, 0);
      for (const state of reachable) {
        next.set(
          state.spins.join(),
          (next.get(state.spins.join()) ?? 0) + (mass * state.probability) / total / sites.length,
        );
      }
    }
  }
  return next;
}

test.each([hardcore(kite, { lambda: 3 }), matching(kite, { lambda: 2 }), potts(kite, { q: 3, beta: 1 })])(
  "one random-scan sweep of $kind has the distribution of the transition matrix, which is not yet the model's",
  async (model) => {
    const { states, law: gibbs } = enumerateModel(model);
    const sites = [...states[0].spins.keys()];
    const law = sites.reduce(
      (previous) => applyUpdate(previous, states, sites),
      new Map([[sites.map(() => 0).join(), 1]]),
    );
    const keys = [];
    for await (const { spins } of sample(model, { sweeps: 1, scan: "random", samples: 40_000, seed: 1 }))
      keys.push(spins.join());
    expect(computeGoodnessOfFit(countKeys(keys), law)).toBeGreaterThan(SIGNIFICANCE);
    expect(computeGoodnessOfFit(countKeys(keys), gibbs)).toBeLessThan(SIGNIFICANCE);
  },
);

test("steps add up to sweeps, however they are split", () => {
  const model = hardcore(gnp(300, { meanDegree: 3, seed: 1 }));
  const [bySweeps, bySteps] = [0, 1].map(() => createChain(model, { seed: 0 }));
  bySweeps.sweep(2);
  for (const steps of [1, 298, 0, 301]) bySteps.update(steps);
  expect(bySteps.spins()).toEqual(bySweeps.spins());
});

test.each([1, 128])("the parameter of %i chains can be moved, also from 0", (chains) => {
  const chain = createChain(hardcore(createGraph(50, []), { lambda: 0, pins: { 3: 0 } }), {
    chains,
    seed: 1,
  });
  chain.sweep();
  expect(chain.statistic()).toBe(0);
  chain.setParameter(1e50);
  chain.sweep();
  expect(chain.statistic()).toBe(49);
  expect(() => chain.setParameter(-1)).toThrow(/must be .*got -1/);
  expect(() => chain.spins(chains)).toThrow(new RegExp(`chain must be .*got ${chains}`));
});

test.each([hardcore, matching])(
  "a bounding chain starts undecided and closes on a configuration of the model",
  (define) => {
    const model = define(kite, { lambda: 0.4 });
    const chain = createBoundingChain(model, { seed: 1 });
    expect(new Set(chain.spins())).toEqual(new Set([2]));
    chain.sweep(300);
    expect(enumerateModel(model).law.has(chain.spins().join())).toBe(true);
  },
);
