import { readdirSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { runCliJson, cwd, writeText, readText, runCli, useScratchDirectory } from "../support/cli.ts";
import { expectWithin } from "../support/statistics.ts";

useScratchDirectory();
beforeEach(() => writeText("path.txt", "a b\nb c\n"));

test("sample reports enough to repeat the run, and its mean is that of the file", () => {
  const result = runCliJson("sample hardcore gnp:n=500,d=5 --lambda 0.7 --samples 300 --out a.jsonl");
  expect(result).toMatchObject({
    schema: 1,
    backend: "wasm",
    model: "hardcore",
    lambda: 0.7,
    method: "cftp",
    guarantee: "exact",
    samples: 300,
    graph: { vertices: 500 },
  });
  const sizes = readText("a.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).length);
  expect(sizes.reduce((a, b) => a + b) / 300).toBe(result.mean);
  const again = `sample hardcore ${result.source} --lambda 0.7 --samples 300 --seed ${result.seed} --workers 2`;
  runCli(`${again} --out b.jsonl`);
  expect(readText("b.jsonl")).toBe(readText("a.jsonl"));
  expect(runCliJson(again).mean).toBe(result.mean);
});

test("samples are written under the user's names", () => {
  const drawn = (flags) => JSON.parse(runCli(`sample ${flags} --out -`).stdout);
  expect(drawn("hardcore path.txt --pin a=1 --pin c=1")).toEqual(["a", "c"]);
  expect(drawn("matching path.txt --pin c,b=1")).toEqual([["b", "c"]]);
  expect(drawn("potts path.txt --q 5 --beta 100 --pin b=4")).toEqual([4, 4, 4]);
});

test("estimate gives marginals by name, and the Potts quantities", () => {
  const { marginals, guarantee } = runCliJson(
    "estimate hardcore path.txt --marginals --method glauber --seed 1",
  );
  expect([guarantee, marginals.map(({ site }) => site)]).toEqual(["estimated", ["a", "b", "c"]]);
  marginals.forEach((marginal, v) => expectWithin(marginal, [0.4, 0.2, 0.4][v], 0.01));

  const potts = runCliJson("estimate potts path.txt --q 2 --beta 1 --pin a=1 --marginals --seed 1");
  const agree = Math.E / (Math.E + 1);
  expect(potts.marginals[1]).toEqual({ site: ["b", "c"], value: expect.closeTo(agree, 12), error: 0 });
  expect(potts.colourMarginals[3]).toEqual({
    site: "b",
    colour: 1,
    value: expect.closeTo(agree, 12),
    error: 0,
  });
  expectWithin(potts.heatCapacity, (2 * agree * (1 - agree)) / 3, 0);
  expectWithin(potts.magnetisation, agree ** 2 + (1 - agree ** 2) / 3, 0.01);
  expect(runCli("estimate matching path.txt --marginals").stdout).toMatch(
    /^mean +0\.6{11}7\n[^]*^ {2}b,c +0\.3{12}$/m,
  );
});

test("fit writes weights that give the targets back", () => {
  writeText("t.txt", "a 0.3\nb 0.5\n");
  expect(runCliJson("fit hardcore path.txt --targets t.txt --out w.csv").weights[2]).toEqual({
    site: "c",
    value: 1,
  });
  const { marginals } = runCliJson("estimate hardcore path.txt --weights w.csv --marginals");
  expect(marginals.map(({ value }) => value)).toEqual([0.3, 0.5, 0.25].map((p) => expect.closeTo(p, 5)));
});

test.each([
  ["hardcore path.txt --lambda -1", 2, /lambda must be .* got -1/],
  ["hardcore path.txt --lambda 1,5", 2, /--lambda.*must be a number/],
  ["hardcore path.txt --beta 1", 2, /takes no --beta/],
  ["hardcore path.txt --samples 0", 2, /samples must be/],
  ["hardcore path.txt --pin a=1 --pin b=1", 2, /"a" and "b" cannot both/],
  ["hardcore path.txt --pin z=1", 2, /no vertex "z"/],
  ["hardcore path.txt --lamda 1", 2, /unknown option/],
  ["hardcore missing.txt", 2, /missing\.txt/],
  ["heisenberg path.txt", 2, /hardcore, matching, potts/],
  ["potts path.txt --q 3", 2, /needs --q and --beta/],
  ["colouring path.txt --q 3 --weights path.txt", 2, /takes no --weights/],
  ["hardcore grid:30x30 --samples 1e9 --time-limit 0.2", 3, /time limit/],
])("sample %s exits with %i, one line and no file", (flags, status, message) => {
  const result = runCli(`sample ${flags} --json --out s.jsonl`);
  expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(/^spinlane: .*\n$/) });
  expect(result.stderr).toMatch(message);
  expect(readdirSync(cwd)).toEqual(["path.txt"]);
});

test("a report says where the weights came from, and names lambda only if a site has it", () => {
  writeText("some.txt", "a 2\n");
  writeText("all.txt", "a 2\nb 7\nc 3\n");
  const getText = (file) => runCli(`count hardcore path.txt --lambda 7 --weights ${file}`).stdout;
  expect(getText("some.txt")).toMatch(/^weights +from some.txt; 2 of 3 sites use the default, lambda 7$/m);
  expect(getText("all.txt")).toMatch(/^weights +from all.txt; 0 of 3 sites use the default$/m);
  expect(getText("all.txt")).not.toMatch(/lambda/);
  expect(runCliJson("count hardcore path.txt --weights some.txt").defaultWeightSites).toBe(2);
});

test("unchecked results are labelled in a report, in a file of marginals and in a scan's summary", () => {
  const line = "estimate hardcore path.txt --sweeps 4";
  expect(runCli(line).stdout).toMatch(/^mean .* \(unchecked\)$/m);
  for (const format of ["csv", "json", "graphml"]) {
    runCli(`${line} --out m.${format}`);
    expect(readText(`m.${format}`)).toMatch(/unchecked/);
  }
  expect(runCli(`scan ${line} --vary lambda=1,2 --out s.csv`).stderr).toMatch(/2 of 2 rows are unchecked/);
});

test("a refusal exits with 3, a line for each method and no file", () => {
  expect(runCli("sample hardcore grid:3x3 --lambda 1e12 --method cftp --json --out s.jsonl")).toMatchObject({
    status: 3,
    stdout: "",
    stderr: expect.stringMatching(/^spinlane: .*\n +cftp: .*did not coalesce.*\n.*--budget.*\n$/),
  });
  expect(readdirSync(cwd)).toEqual(["path.txt"]);
});
