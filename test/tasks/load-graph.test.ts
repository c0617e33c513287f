import { expect, test } from "vitest";
import { generateGraph, generateGraphAsync, readGraph, readGraphs, scan } from "../../src/index.ts";

const SLOW_GENERATOR = "powerlaw:n=1e7,min=3,exponent=2.3";
/** Over 1 MiB, so that a cancellable call parses it in a worker. */
const LARGE_FILE = Array.from({ length: 1e5 }, (_, v) => `v${v} v${v + 1} 2\n`).join("");

test.each([
  ["generateGraphAsync", (options) => generateGraphAsync(SLOW_GENERATOR, options)],
  ["readGraph", (options) => readGraph(LARGE_FILE, options)],
  ["readGraphs", (options) => readGraphs(LARGE_FILE, options)],
  [
    "scan",
    (options) =>
      scan({
        command: "count",
        model: "hardcore",
        graph: SLOW_GENERATOR,
        vary: { lambda: [1] },
        ...options,
      }).next(),
  ],
])("signal and timeLimit stop %s", async (_, call) => {
  await expect(call({ signal: AbortSignal.timeout(1) })).rejects.toMatchObject({ name: "TimeoutError" });
  await expect(call({ timeLimit: 0.001 })).rejects.toMatchObject({ code: "TIME_LIMIT" });
});

test("a cancellable call gives the same graph, weights and errors as a plain one", async () => {
  const timeLimit = 1000;
  const spec = "gnp:n=2e5,d=4";
  const generated = await generateGraphAsync(spec, { seed: 1, timeLimit });
  expect(
    Buffer.from(generated.neighbours).equals(Buffer.from(generateGraph(spec, { seed: 1 }).neighbours)),
  ).toBe(true);

  const { edgeCount, weights } = await readGraph(LARGE_FILE, { edgeWeights: "3", timeLimit });
  expect([edgeCount, [...weights][7]]).toEqual([1e5, [["v7", "v8"], 2]]);

  const batch = `${`]${"?".repeat(73)}\n`.repeat(15_000)}A\n`;
  const graphs = [...(await readGraphs(batch, { format: "graph6", timeLimit })).graphs];
  expect([graphs.length, graphs[0].vertexCount]).toEqual([15_001, 30]);
  expect(graphs.at(-1)).toMatchObject({ name: "InputError", code: "INVALID_INPUT" });
});
