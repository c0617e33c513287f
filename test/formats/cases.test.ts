// Small files as people save them. Each case has the size of the graph that its writer meant, or null for no graph.
import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { readGraph } from "../../src/formats/read.ts";
import cases from "./cases.json" with { type: "json" };
import { parseSuggestedOptions } from "./support.ts";

const readSize = (text, options) =>
  readGraph(text, options).then(
    (graph) => [graph.vertexCount, graph.edgeCount],
    (error) => (error instanceof InputError ? error : Promise.reject(error)),
  );

test.each(cases)(
  "$file ($what) has the outcome $outcome",
  async ({ file, text, vertices, edges, outcome }) => {
    const result = await readSize(text, { fileName: file });
    if (!(result instanceof InputError) || outcome === "read") expect(result).toEqual([vertices, edges]);
    else if (outcome === "ask") {
      const sizes = parseSuggestedOptions(result.message).map((options) =>
        readSize(text, { fileName: file, ...options }),
      );
      expect(await Promise.all(sizes), result.message).toContainEqual([vertices, edges]);
    }
  },
);

test.each(cases)("$file without its name is read correctly or refused", async ({ text, vertices, edges }) => {
  expect(await readSize(text)).toBeOneOf([[vertices, edges], expect.any(InputError)]);
});
