import { expect, test } from "vitest";
import { Job } from "../../src/engine/job.ts";
import { computeExtremeEigenvector, computeLargestEigenpair } from "../../src/structure/lanczos.ts";
import { createGraph, readNamedGraph } from "../support/reference.ts";

const job = new Job({ seed: 1 });
const findExtremePair = (graph, end) => computeExtremeEigenvector(graph, { end, steps: 200, seed: 5 }, job);

// Closed forms: the spectra of these graphs are in any text on spectral graph theory.
test.each([
  ["petersen", 1 / 3, -2 / 3],
  ["k-5", -1 / 4, -1 / 4],
  ["cycle-9", Math.cos((2 * Math.PI) / 9), Math.cos((8 * Math.PI) / 9)],
  ["path-10", Math.cos(Math.PI / 9), -1],
  ["star-50", 0, -1],
  ["torus-6x6", 3 / 4, -1],
  ["isolated-6", 0, 0],
  ["empty", 0, 0],
])("Lanczos finds both ends of the spectrum of %s", async (name, second, lowest) => {
  for (const [end, value] of Object.entries({ second, lowest })) {
    const pair = await findExtremePair(readNamedGraph(name), end);
    expect(pair.value).toBeCloseTo(value, 8);
    expect(pair.residual).toBeLessThan(1e-6);
  }
});

test("each component's trivial vector is removed, and the vector is divided by sqrt(degree)", async () => {
  // prettier-ignore
  const graph = createGraph(8, [[0, 1], [1, 2], [2, 3], [4, 5], [5, 6], [4, 6]]);
  const { value, vector } = await findExtremePair(graph, "second");
  expect(value).toBeCloseTo(0.5, 8);
  [1, 0.5, -0.5, -1, 0, 0, 0, 0].forEach((entry, v) => expect(vector[v] / vector[0]).toBeCloseTo(entry, 6));
});

test("a basis too large to keep is computed again", async () => {
  const apply = (x, y) => x.forEach((entry, i) => (y[i] = entry * (i === 7 ? 3 : (i % 100) / 100)));
  const { value, vector } = await computeLargestEigenpair(apply, new Float64Array(1e4).fill(1), 1e4, job);
  expect(value).toBeCloseTo(3, 8);
  expect(Math.abs(vector[7])).toBeCloseTo(1, 8);
});
