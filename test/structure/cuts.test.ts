import { expect, test } from "vitest";
import { Job } from "../../src/engine/job.ts";
import { buildGraph } from "../../src/graph/build.ts";
import { edgeEnds, randomRegular } from "../../src/index.ts";
import { findCuts } from "../../src/structure/cuts.ts";

test("percolation finds a planted two-edge cut at its expected rate, alike on both back ends", async () => {
  const clique = [600, 601, 602, 603, 604].flatMap((u, i, all) => all.slice(0, i).flatMap((v) => [u, v]));
  const ends = [...edgeEnds(randomRegular(600, 5, { seed: 1 })), ...clique, 0, 600, 1, 601];
  const graph = buildGraph(605, Int32Array.from(ends));
  const options = { seed: 1, targetWidth: 3, maxWidth: 2, work: 1e9, onCut() {} };
  const wasm = await findCuts(graph, options, new Job({ backend: "wasm" }));
  expect(await findCuts(graph, options, new Job({ backend: "js" }))).toEqual(wasm);
  expect(wasm.cuts).toMatchObject([{ size: 5, boundary: 2 }]);
  const expectedHits = wasm.trials * wasm.closeProbability ** 2;
  expect(Math.abs(wasm.cuts[0].hitCount - expectedHits)).toBeLessThan(4 * Math.sqrt(expectedHits));
});
