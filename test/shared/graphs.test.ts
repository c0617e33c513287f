import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readGraphs } from "../../src/formats/read.ts";
import { graphInfo } from "../../src/graph/components.ts";

const directory = new URL("../../../shared/graphs/", import.meta.url);
const readFile = (name) => readFileSync(new URL(name, directory));
const manifest = JSON.parse(readFile("manifest.json"));
const COUNTS = ["vertices", "edges", "components", "maxDegree", "loopsDropped", "duplicatesMerged"];

test.each(manifest)(
  "$file gives the counts of the manifest, however its format is made known",
  async (entry) => {
    const { file, format } = entry;
    const bytes = readFile(file);
    const inputs = [
      [bytes, { fileName: file }],
      [bytes, { format }],
      [gzipSync(bytes), { fileName: `${file}.gz`.toUpperCase() }],
      // Nothing in a METIS file says what it is.
      ...(format === "metis" ? [] : [[bytes, {}]]),
    ];
    for (const [content, options] of inputs) {
      const [graph] = (await readGraphs(content, options)).graphs;
      expect(graphInfo(graph)).toEqual(Object.fromEntries(COUNTS.map((key) => [key, entry[key]])));
    }
  },
);

test("the 34 graphs on five vertices have 170 edges, and 21 are connected", async () => {
  const infos = Array.from((await readGraphs(readFile("N5-all.g6"))).graphs, graphInfo);
  expect(infos).toHaveLength(34);
  expect(infos.reduce((sum, { edges }) => sum + edges, 0)).toBe(170);
  expect(infos.filter(({ components }) => components === 1)).toHaveLength(21);
});
