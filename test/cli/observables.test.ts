import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { cwd, readText, runCli, runCliJson, useScratchDirectory, writeText } from "../support/cli.ts";
import { expectWithin } from "../support/statistics.ts";

useScratchDirectory();

test("estimate reports the observables of an Ising ring, and writes its trace", () => {
  writeText("pairs.csv", "Pairs of interest\nfirst;second\n0;1\n\n3;5\n");
  const report = runCliJson(
    "estimate ising cycle:n=40 --beta 0.5 --seed 1 --pairs pairs.csv --correlation --histogram --overlap --trace t.csv --error 0.25 --error-field correlationLength",
  );
  const t = Math.tanh(0.5);
  expect(report.pairs.map(({ sites }) => sites)).toEqual([
    ["0", "1"],
    ["3", "5"],
  ]);
  expectWithin(report.pairs[1], t * t, 0.02);
  expectWithin(report.correlation[3], t ** 3, 0.005);
  // S(k) = (1 - t^2) / (1 - 2 t cos k + t^2), and <Q^2> is the mean squared correlation.
  expectWithin(report.correlationLength, Math.sqrt(t) / (1 - t), 0.3);
  expectWithin(report.overlap, (1 + t * t) / (1 - t * t) / 40, 0.002);
  expect(report.histogram.every(({ statistic }) => statistic % 4 === 0)).toBe(true);
  const lines = readText("t.csv").trimEnd().split("\n");
  expect(lines[0]).toBe("chain,draw,statistic,magnetisation");
  expect(lines.length).toBe(1 + report.traceShape[0] * report.traceShape[1]);
  expect(report.trace).toBeUndefined();
});

test("a scan has columns for the observables, and a trace for each point", () => {
  writeText("pairs.txt", "0 1\n");
  const { status } = runCli(
    "scan estimate hardcore torus:4x4 --vary lambda=1,2.5 --seed 1 --workers 1 --pairs pairs.txt --correlation --trace t.npy --out s.csv",
  );
  expect(status).toBe(0);
  const [header, row] = readText("s.csv").split("\n");
  expect(header.split(",")).toEqual(
    expect.arrayContaining(["binder.value", "pairs", "correlation", "correlationLength.error", "traceFile"]),
  );
  expect(row).toContain('""sites"":[""0"",""1""]');
  expect(readdirSync(cwd).filter((name) => name.endsWith(".npy"))).toEqual([
    "t.lambda=1.npy",
    "t.lambda=2.5.npy",
  ]);
});

test.each([
  ["g.csv --trace g.csv", "--trace g.csv would overwrite an input file"],
  ["g.csv --trace t.txt", "must be a path that ends in .npy or .csv"],
  ["g.csv --trace t.csv --out t.csv", "--out and --trace both name t.csv"],
  ["g.csv g.csv --trace t.csv", "--trace writes the draws of one graph"],
])("estimate hardcore %s is refused", (line, message) => {
  writeText("g.csv", "0,1\n");
  const { status, stderr } = runCli(`estimate hardcore ${line}`);
  expect([status, readText("g.csv")]).toEqual([2, "0,1\n"]);
  expect(stderr).toContain(message);
});

test("polymer samples report the mean number of polymers of each size", () => {
  // On a complete graph the k vertices outside the majority are one polymer, of weight C(n, k) exp(-beta k (n - k)).
  const weights = [1, 11, 55, 165].map((count, k) => count * Math.exp(-0.8 * k * (11 - k)));
  const total = weights.reduce((a, b) => a + b) + 330 * Math.exp(-0.8 * 28) + 462 * Math.exp(-0.8 * 30);
  const { polymerSizes } = runCliJson(
    "sample potts complete:n=11 --q 2 --beta 0.8 --method polymer --samples 20000 --seed 1 --workers 1",
  );
  expect(polymerSizes[0].size).toBe(1);
  expectWithin(polymerSizes[0], weights[1] / total, 0.0005);
});
