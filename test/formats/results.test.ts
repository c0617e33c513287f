import { parse } from "csv-parse/sync";
import { parse as parseNpy } from "npyjs";
import { expect, test } from "vitest";
import { toGraph } from "../../src/formats/graphs/to-graph.ts";
import { readGraph } from "../../src/formats/read.ts";
import { encodeMarginals } from "../../src/formats/results/marginals.ts";
import { encodeSamples } from "../../src/formats/results/samples.ts";
import { createModel, hardcore, potts } from "../../src/models/index.ts";
import { collectBytes, collectText } from "./support.ts";

const names = ["=1+1", 'é"<,', "7", "\x1b\x9b"];
const graph = toGraph([
  [names[0], names[1]],
  [names[1], names[2]],
  [names[2], names[3]],
]);
const encode = (format, kind, rows, target = graph) =>
  encodeSamples(
    format,
    createModel(kind, target, kind === "potts" ? { q: 256, beta: 1 } : {}),
    rows.map((row) => ({ spins: Uint8Array.from(row) })),
    rows.length,
  );
const parseJsonLines = async (chunks) =>
  (await collectText(chunks))
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("JSON Lines hold occupied names, matched pairs or colours", async () => {
  expect(
    await parseJsonLines(
      encode("jsonl", "hardcore", [
        [1, 0, 1, 0],
        [0, 0, 0, 0],
        [0, 1, 0, 1],
      ]),
    ),
  ).toEqual([[names[0], "7"], [], [names[1], names[3]]]);
  expect(
    await parseJsonLines(
      encode("jsonl", "matching", [
        [1, 0, 1],
        [0, 0, 0],
      ]),
    ),
  ).toEqual([[names.slice(0, 2), names.slice(2)], []]);
  expect(await parseJsonLines(encode("jsonl", "potts", [[0, 9, 10, 255]]))).toEqual([[0, 9, 10, 255]]);
  expect(await parseJsonLines(encode("jsonl", "potts", [[], []], toGraph([])))).toEqual([[], []]);
  expect(await collectText(encode("jsonl", "hardcore", [[0, 0, 0, 1]]))).toBe('["\\u001b\\u009b"]\n');
});

test("samples are whole across the chunks of a large file", async () => {
  const n = 30_000;
  const rows = Array.from({ length: 40 }, (_, k) =>
    Array.from({ length: n }, (_, v) => Number(v % (k + 1) === 0)),
  );
  const lines = await parseJsonLines(encode("jsonl", "hardcore", rows, toGraph([], { vertexCount: n })));
  expect(lines.map(String)).toEqual(rows.map((row) => String(row.flatMap((spin, v) => (spin ? [v] : [])))));
  const { data, shape } = parseNpy(
    new Uint8Array(await collectBytes(encode("npy", "hardcore", rows, toGraph([], { vertexCount: n }))))
      .buffer,
  );
  expect(shape).toEqual([40, n]);
  expect(Buffer.from(data).equals(Buffer.from(rows.flat()))).toBe(true);
});

test("CSV has a column for each site, and no name is a formula", async () => {
  expect(parse(await collectText(encode("csv", "potts", [[0, 9, 10, 255]])))).toEqual([
    ["'=1+1", ...names.slice(1)],
    ["0", "9", "10", "255"],
  ]);
  expect(parse(await collectText(encode("csv", "matching", [[0, 1, 0]])))[0][1]).toBe('é"<,,7');
});

const createEstimates = (...values) => ({
  values: Float64Array.from(values),
  errors: Float64Array.from(values, (x) => x / 8),
});

test("marginals are attributes in GraphML", async () => {
  const onVertices = await collectBytes(
    encodeMarginals("graphml", hardcore(graph), createEstimates(1, 0.5, 0, 1e-9)),
  );
  expect([...(await readGraph(onVertices, { vertexWeights: "marginal" })).weights]).toEqual([
    [names[0], 1],
    [names[1], 0.5],
    ["7", 0],
    ["\\u001b\x9b", 1e-9],
  ]);
});

test("a Potts model's colour probabilities come with its edges' marginals", async () => {
  const sites = potts(toGraph([["a", "b"]]), { q: 2, beta: 1 });
  const encodeAs = (format) =>
    collectText(encodeMarginals(format, sites, createEstimates(1), createEstimates(2, 4, 8, 16)));
  expect(await encodeAs("csv")).toBe(
    "source,target,value,error,colour\na,b,1,0.125,\na,,2,0.25,0\na,,4,0.5,1\nb,,8,1,0\nb,,16,2,1\n",
  );
  const { marginals, colourMarginals } = JSON.parse(await encodeAs("json"));
  expect(marginals).toEqual([{ site: ["a", "b"], value: 1, error: 0.125 }]);
  expect(colourMarginals[2]).toEqual({ site: "b", colour: 0, value: 8, error: 1 });
  const xml = await encodeAs("graphml");
  expect([...(await readGraph(xml, { vertexWeights: "colour1" })).weights]).toEqual([
    ["a", 4],
    ["b", 16],
  ]);
  expect([...(await readGraph(xml, { edgeWeights: "error" })).weights]).toEqual([[["a", "b"], 0.125]]);
});

test("the data of an .npy file start at a multiple of 64 bytes", async () => {
  expect((await collectBytes(encode("npy", "hardcore", [[1, 0, 0, 1]]))).length % 64).toBe(4);
});

test("the encoders take plain arrays, and refuse those of the wrong length", async () => {
  const model = hardcore(toGraph([0, 1]));
  expect(await collectText(encodeMarginals("csv", model, { values: [1, 2], errors: [0, 0] }))).toContain(
    "1,2,0",
  );
  expect(await collectText(encodeSamples("jsonl", model, [{ spins: [0, 1] }], 1))).toBe('["1"]\n');
  expect(() => encodeMarginals("csv", model, { values: [1] })).toThrow(/values must be an array of 2/);
  await expect(collectText(encodeSamples("csv", model, [{ spins: [0] }], 1))).rejects.toThrow(
    /spins must be/,
  );
  await expect(collectText(encodeSamples("npy", model, [], 1))).rejects.toThrow(/number of draws/);
});
