// Independent sets: a path of 3 has 5, a cycle of 6 has 18 (a Lucas number), and the 12 by 12 grid's are OEIS A006506.
import { parse } from "csv-parse/sync";
import { beforeEach, expect, test } from "vitest";
import { runCliJson, writeText, readText, runCli, useScratchDirectory } from "../support/cli.ts";

useScratchDirectory();
beforeEach(() => {
  writeText("path.txt", "a b\nb c\n");
  writeText("molecules.smi", "CCO =ethanol\nc1ccccc1 benzene\n");
});

const readTable = (name) => parse(readText(name), { columns: true });

test("count writes a row for each graph under its name, with long counts as text", () => {
  expect(runCli("count hardcore path.txt molecules.smi grid:12x12 --out t.csv")).toMatchObject({
    status: 0,
    stderr: "",
  });
  expect(
    readTable("t.csv").map(({ graph, vertices, count, guarantee }) => [graph, vertices, count, guarantee]),
  ).toEqual([
    ["path.txt", "3", "5", "exact"],
    ["'=ethanol", "3", "5", "exact"],
    ["benzene", "6", "18", "exact"],
    ["grid:12x12", "144", "'162481813349792588536582997", "exact"],
  ]);
});

test("info takes the groups of a table, and one graph gives one row", () => {
  writeText("edges.csv", "day,source,target\nmon,a,b\ntue,a,b\ntue,b,c\n");
  runCli("info edges.csv --group-by day --out t.csv");
  expect(readTable("t.csv")).toMatchObject([
    { graph: "mon", edges: "1" },
    { graph: "tue", edges: "2" },
  ]);
  runCli("info path.txt --out t.jsonl");
  expect(JSON.parse(readText("t.jsonl"))).toMatchObject({ graph: "path.txt", edges: 2 });
});

test("estimate writes a row for each graph, or with --marginals for each site", () => {
  runCli("estimate hardcore path.txt grid:1x2 --out t.csv");
  expect(readTable("t.csv").map((row) => Number(row["mean.value"]))).toEqual(
    [1, 2 / 3].map((mean) => expect.closeTo(mean, 12)),
  );
  runCli("estimate matching path.txt grid:1x2 --marginals --out m.csv");
  expect(
    readTable("m.csv").map(({ graph, source, target, value }) => [graph, source, target, Number(value)]),
  ).toEqual([
    ["path.txt", "a", "b", expect.closeTo(1 / 3, 12)],
    ["path.txt", "b", "c", expect.closeTo(1 / 3, 12)],
    ["grid:1x2", "0", "1", expect.closeTo(1 / 2, 12)],
  ]);
});

test("a graph that fails gets a row with its error, and a batch with no result keeps the earlier table", () => {
  expect(runCli("count hardcore missing.txt path.txt --out t.csv")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/missing\.txt/),
  });
  const expected = [
    { graph: "missing.txt", count: "", errorCode: "FILE_ERROR" },
    { count: "5", error: "" },
  ];
  expect(readTable("t.csv")).toMatchObject(expected);
  expect(runCli("count hardcore path.txt grid:2x2 --lambda -1 --out t.csv").status).toBe(2);
  expect(readTable("t.csv")).toMatchObject(expected);
});

test("--out never replaces a later file of the batch", () => {
  writeText("g.csv", "a,b\n");
  expect(runCli("info path.txt g.csv --out g.csv").stderr).toMatch(/overwrite/);
  expect(readText("g.csv")).toBe("a,b\n");
});

test("a batch prints the same in the same order on any number of workers, and a row repeats alone", () => {
  writeText("graphs.g6", "IheA@GUAo\nA_\n!\nBw\n".repeat(15));
  writeText("w.txt", "0 2\n");
  const flags = "--weights w.txt --method glauber --sweeps 4000 --seed 1";
  const [serial, parallel] = [1, 3].map((workers) =>
    runCli(`estimate hardcore graphs.g6 grid:3x3 ${flags} --json --workers ${workers}`),
  );
  expect([parallel.status, parallel.stdout]).toEqual([2, serial.stdout]);
  const rows = serial.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(rows.map(({ index }) => index)).toEqual([...Array(60).keys(), undefined]);
  expect(rows[56].mean).toEqual(runCliJson(`estimate hardcore graphs.g6 --index 56 ${flags}`).mean);
});

test("weights on standard input serve every graph", () => {
  const { stdout } = runCli("count hardcore grid:1x1 grid:1x2 --weights - --json --workers 2", "0 5\n");
  expect(stdout.match(/"count":"\d+"/g)).toEqual(['"count":"6"', '"count":"7"']);
});
