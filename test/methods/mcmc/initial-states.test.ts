import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Job } from "../../../src/engine/job.ts";
import { gnp, hardcore, matching, potts, siteCount } from "../../../src/index.ts";
import { findInitialStates } from "../../../src/methods/mcmc/initial-states/index.ts";
import { reduceModel } from "../../../src/models/parts.ts";
import { enumerateModel } from "../../support/enumerate.ts";
import { createTrap, TRAP_FAMILIES } from "../../support/traps/index.ts";

const job = new Job({ seed: 1 });
const graphs = (maxVertexCount) =>
  fc
    .tuple(fc.integer({ min: 3, max: maxVertexCount }), fc.constantFrom(0.3, 0.6, 1), fc.nat())
    .map(([n, density, seed]) => gnp(n, { meanDegree: density * (n - 1), seed }));
const fugacities = fc.array(fc.constantFrom(1e-9, 0.1, 1, 5, 300, 1e12), { minLength: 1, maxLength: 21 });

const occupancyModels = fc.tuple(graphs(7), fc.boolean(), fugacities).map(([graph, isByEdge, values]) => {
  const length = isByEdge ? graph.edgeCount : graph.vertexCount;
  const weights = Float64Array.from({ length }, (_, site) => values[site % values.length]);
  return (isByEdge ? matching : hardcore)(graph, values.length === 1 ? { lambda: values[0] } : { weights });
});

const pottsModels = fc
  .tuple(
    graphs(6),
    fc.integer({ min: 2, max: 4 }),
    fc.constantFrom(0, 0.1, 0.7, 2, 30),
    fc.array(fc.nat(), { maxLength: 3 }),
  )
  .map(([graph, q, beta, colours]) =>
    potts(graph, { q, beta, pins: colours.map((colour, v) => [v, colour % q]) }),
  );

/** More pinned colours than the mean-field search treats explicitly. */
const manyColourModels = fc
  .tuple(fc.nat(), fc.constantFrom(0.1, 0.7, 3), fc.constantFrom(10, 12))
  .map(([seed, beta, q]) =>
    potts(gnp(12, { meanDegree: 7, seed }), { q, beta, pins: Array.from({ length: 10 }, (_, v) => [v, v]) }),
  );

test.each([
  ["occupancy", occupancyModels, 150],
  ["Potts", pottsModels, 100],
  ["many-colour Potts", manyColourModels, 20],
])(
  "on %s models the bound is below the enumerated log Z, and the states are feasible",
  (_, models, numRuns) =>
    fc.assert(
      fc.asyncProperty(models, async (model) => {
        fc.pre(siteCount(model) > 0);
        const { states, logZLowerBound } = await findInitialStates(model, job);
        const { logZ, law, states: configurations } = enumerateModel(model);
        expect(logZLowerBound).toBeLessThanOrEqual(logZ + 1e-12 * (1 + logZ));
        // A bound is of no use unless it is near to the heaviest configuration, or above it.
        const maxLogWeight = Math.max(...configurations.map(({ logWeight }) => logWeight));
        expect(logZLowerBound).toBeGreaterThanOrEqual(maxLogWeight / 2);
        if (!model.q) expect(states.filter((state) => !law.has(state.join()))).toEqual([]);
      }),
      { seed: 1, numRuns },
    ),
);

test.each(TRAP_FAMILIES)("the bound is below the exact log Z of %s", async (family) => {
  const { model, expected } = await createTrap(family, 1);
  const { free, logWeight } = reduceModel(model);
  expect(logWeight + (await findInitialStates(free.model, job)).logZLowerBound).toBeLessThanOrEqual(
    expected.logZ * (1 + 1e-7),
  );
});
