import { describe, expect, test } from "vitest";
import { withArena } from "../../../src/engine/backends.ts";
import { Job } from "../../../src/engine/job.ts";
import { potts } from "../../../src/index.ts";
import { createPolymerChain } from "../../../src/methods/polymer/dynamics.ts";
import { createGrownSpec } from "../../../src/methods/polymer/grown.ts";
import { createEnumeratedSpec } from "../../../src/methods/polymer/lengths.ts";
import { listEdges } from "../../support/enumerate.ts";
import { computePolymerLaw, createPottsWeight } from "../../support/polymers.ts";
import { createGraph, readNamedGraph } from "../../support/reference.ts";
import { computeGoodnessOfFit, SIGNIFICANCE, countKeys } from "../../support/statistics.ts";

const job = new Job({ seed: 1 });

/** A hub, two triangles, a square, a vertex of degree 2 and a leaf. */
// prettier-ignore
const irregular = createGraph(9, [[0, 1], [0, 2], [1, 2], [0, 3], [0, 4], [3, 4], [0, 5], [5, 6], [6, 7], [7, 3], [6, 4], [1, 8], [2, 7]]);

const createGrownFactory = (seeds) => async (model) => ({
  ...(await createGrownSpec(model, job)),
  seeds: seeds.map((seed) => Int32Array.from(seed)),
});
const createEnumerated = async (model) =>
  (await createEnumeratedSpec(model, { target: 0, limit: 0, getKnownTailMass: () => 1 }, job)).spec;

function computeLaw({ graph, q, beta }) {
  const colours = Array.from({ length: q - 1 }, (_, c) => c + 1);
  return computePolymerLaw(graph, () => colours, createPottsWeight(graph, beta)).law;
}

/** Configurations far apart in one run, and the run's own averages. */
function runChain(spec, count, spacing, backend = "wasm") {
  return withArena(backend, async (arena) => {
    const chain = createPolymerChain(spec, arena, true);
    const states = [];
    chain.start(7);
    for (let i = 0; i < count; i++) {
      await chain.advance(spacing, job);
      const state = new Array(spec.model.graph.vertexCount).fill(-1);
      const { survivors } = chain;
      for (let offset = 0; offset < survivors.length; offset += 3)
        state[survivors[offset]] = survivors[offset + 1];
      states.push({ state, energy: chain.bichromatic });
    }
    return { states, averages: chain.averages };
  });
}

const countStates = (states) => countKeys(states.map(({ state }) => state.join()));

describe.each([
  ["grown proposals", irregular, 3, 1.9, createGrownFactory([]), 60],
  [
    "grown proposals with overlapping seeds",
    irregular,
    3,
    1.9,
    createGrownFactory([
      [0, 1, 2],
      [3, 4, 0],
      [1, 8],
      [8, 1, 2, 0],
      [6, 7, 3, 4],
    ]),
    30,
  ],
  ["grown proposals with two colours", readNamedGraph("hub-n12-deg8"), 2, 1, createGrownFactory([]), 60],
  ["Algorithm 1", irregular, 3, 1.9, createEnumerated, 10],
  ["Algorithm 1 with two colours", readNamedGraph("hub-n12-deg8"), 2, 1, createEnumerated, 4],
  ["Algorithm 1 with five colours", readNamedGraph("k-5"), 5, 0.9, createEnumerated, 4],
  ["grown proposals with five colours", readNamedGraph("k-5"), 5, 1.4, createGrownFactory([]), 20],
])("polymer dynamics by %s", (_, graph, q, beta, createSpec, spacing) => {
  const model = potts(graph, { q, beta });

  test("has the polymer law, which neither the ground state nor a nearby beta has", async () => {
    const { states, averages } = await runChain(await createSpec(model), 20_000, spacing);
    const law = computeLaw(model);
    expect(computeGoodnessOfFit(countStates(states), law)).toBeGreaterThan(SIGNIFICANCE);
    expect(
      computeGoodnessOfFit(countStates(states), computeLaw({ ...model, beta: 1.07 * beta })),
    ).toBeLessThan(SIGNIFICANCE);
    expect(
      computeGoodnessOfFit(new Map([[new Array(graph.vertexCount).fill(-1).join(), 20_000]]), law),
    ).toBeLessThan(SIGNIFICANCE);

    const edges = listEdges(graph);
    const computeEnergy = (state) => edges.filter(([u, v]) => state[u] !== state[v]).length;
    expect(states.every(({ state, energy }) => energy === computeEnergy(state))).toBe(true);
    const computeMoment = (power) =>
      [...law].reduce(
        (sum, [key, probability]) => sum + probability * computeEnergy(key.split(",")) ** power,
        0,
      );
    // The averages use the entire run, so their error is below that of the 20,000 states.
    expect(Math.abs(averages.energy - computeMoment(1))).toBeLessThan(
      4 * Math.sqrt((computeMoment(2) - computeMoment(1) ** 2) / 20_000),
    );
  });

  test("gives the same bits on both back ends", async () => {
    const spec = await createSpec(model);
    expect(await runChain(spec, 200, 3, "js")).toEqual(await runChain(spec, 200, 3));
  });
});
