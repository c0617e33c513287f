import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scanToFile } from "../../src/files/scan.ts";
import { readGraph, toGraph } from "../../src/index.ts";
import { getNames, getPairs } from "../formats/support.ts";

test.each([
  [[2, 1, 1, 0, 0, 3], "0 1 2 3", "0,1 0,3 1,2"],
  [[3, 2, 2, 1, 1, 4], "1 2 3 4", "0,1 0,3 1,2"],
  [[2, 1, 1, 0, 0, 4], "2 1 0 4", "0,1 1,2 2,3"],
  [[3, 2, 2, 4], "3 2 4", "0,1 1,2"],
])("the ends %j give the vertex order %s", async (ends, names, pairs) => {
  const text = ends.map((id, i) => id + (i % 2 ? "\n" : " ")).join("");
  for (const graph of [toGraph(Int32Array.from(ends)), await readGraph(text, { header: false })])
    expect([getNames(graph).join(" "), getPairs(graph).join(" ")]).toEqual([names, pairs]);
});

test("declared vertices are ordered by integer label, and keep their weights", async () => {
  const gml = 'graph [ node [ id 0 label "2" w 7 ] node [ id 1 label "1" w 5 ] ]';
  const graph = await readGraph(gml, { vertexWeights: "w" });
  expect(getNames(graph)).toEqual(["1", "2"]);
  expect(Object.fromEntries(graph.weights)).toEqual({ 1: 5, 2: 7 });
});

const EDGE_LIST = "2 1 3\n1 0 5\n0 3 7\n";

function copyStoredScan(name) {
  const directory = mkdtempSync(join(tmpdir(), "spinlane-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const path = join(directory, "scan.jsonl");
  copyFileSync(new URL(`../analysis/stored/unordered-${name}.jsonl`, import.meta.url), path);
  return path;
}

// Version 0.1.0 stored the first row of each scan of EDGE_LIST, with the vertices in the order 2, 1, 0, 3.
test.each([
  ["named", { model: "matching", pins: [["0,3", 0]], vary: { lambda: [1, 2] } }, 1 + 3 + 5],
  ["hardcore", { model: "hardcore", weights: Float64Array.of(5, 3, 2, 7) }, 1 + 17 + 10 + 14 + 21],
  ["matching", { model: "matching", weights: Float64Array.of(5, 7, 3) }, 1 + 15 + 21],
])("the scan %s, stored before vertices were ordered by id, resumes", async (name, options, expected) => {
  const path = copyStoredScan(name);
  const graph = await readGraph(EDGE_LIST, { edgeWeights: "3" });
  const defaults = { command: "count", graph, weights: graph.weights, vary: { repeat: [1, 2] } };
  expect(await scanToFile(path, { ...defaults, ...options })).toMatchObject({ rows: 2, resumed: 1 });
  for (const line of readFileSync(path, "utf8").trim().split("\n"))
    expect(JSON.parse(line).logZ.value).toBeCloseTo(Math.log(expected), 12);
});

test("a stored scan does not resume with positional weights that now belong to other vertices", async () => {
  const options = { command: "count", model: "hardcore", vary: { repeat: [1, 2] } };
  const inputs = { graph: await readGraph(EDGE_LIST), weights: Float64Array.of(2, 3, 5, 7) };
  await expect(scanToFile(copyStoredScan("hardcore"), { ...options, ...inputs })).rejects.toThrow(
    /other settings/,
  );
});
