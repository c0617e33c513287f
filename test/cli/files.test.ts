import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { runCliJson, cli, cwd, writeText, runCli, useScratchDirectory } from "../support/cli.ts";

useScratchDirectory();

test("a graph comes from standard input, gzipped or not", () => {
  expect(runCliJson("count hardcore -", gzipSync("p edge 4 1\ne 1 2\n")).count).toBe("12");
  expect(runCliJson("count hardcore - --format metis", "3 1\n3\n\n1\n").count).toBe("6");
});

test("generate writes what info reads back", () => {
  const { graph, uniform } = runCliJson("generate gnp:n=200,d=1 --seed 1 --out g.MTX.gz");
  expect(uniform).toBe("exact");
  expect(runCliJson("info g.MTX.gz").graph).toEqual(graph);
  expect(runCli("generate grid:1x3 --out -").stdout).toBe("# n=3\n0 1\n1 2\n");
});

test("degrees and fugacities come from files, or from a column that is named", () => {
  writeText("d.txt", "1\n1\n2\n");
  expect(runCliJson("info degrees:d.txt,seed=1").graph).toMatchObject({ vertices: 3, edges: 2 });
  writeText("g.csv", "Source;Target;Rate\na;b;2,0\nb;c;4,0\n");
  writeText("w.csv", "vertex;weight\nb;6,0\n");
  const z = (flags) => Math.exp(runCliJson(`count ${flags}`).logZ.value);
  expect(z("matching g.csv")).toBeCloseTo(3, 9);
  expect(z("matching g.csv --weights-from rate")).toBeCloseTo(7, 9);
  expect(z("hardcore g.csv --weights w.csv")).toBeCloseTo(10, 9);
});

test("an ambiguous file exits with 2 and one line, until the flag settles it", () => {
  const text = "3 1\n1 2\n";
  expect(runCli("info - --json", text)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(/^.*--header.*\n$/),
  });
  expect(runCliJson("info - --header", text).graph.edges).toBe(1);
  expect(runCliJson("info - --no-header", text).graph.edges).toBe(2);
});

test("--out never replaces the graph, nor one graph's result by the next", () => {
  writeText("g.g6", "A_\nBw\n");
  expect(runCli("generate g.g6 --out ./g.g6").stderr).toMatch(/overwrite/);
  expect(runCli("generate g.g6 --out h.txt").stderr).toMatch(/--index/);
  expect(runCli("generate g.g6 --out h.xlsx").stderr).toMatch(/--out-format/);
  expect(readdirSync(cwd)).toEqual(["g.g6"]);
  expect(runCliJson("generate g.g6 --index 1 --out h.txt").graph.edges).toBe(3);
});

test.each([
  "estimate hardcore grid:1x2 --weights in.csv",
  "sample hardcore grid:1x2 --weights in.csv",
  "fit hardcore grid:1x2 --targets in.csv",
  "estimate hardcore degrees:in.csv",
  "plot in.csv --x a --y b",
])("--out never replaces what is read by %s", (command) => {
  const content = command.includes("degrees") ? "1\n1\n" : "0,0.25\n1,0.25\n";
  writeText("in.csv", content);
  const out = command.startsWith("plot") ? "link.svg" : "./in.csv";
  symlinkSync("in.csv", join(cwd, "link.svg"));
  expect(runCli(`${command} --out ${out}`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/overwrite/),
  });
  expect(readFileSync(join(cwd, "in.csv"), "utf8")).toBe(content);
});

test("a closed pipe ends quietly", async () => {
  const child = spawn(process.execPath, [cli, "generate", "grid:600x600", "--out", "-"]);
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  child.stdout.once("data", () => child.stdout.destroy());
  expect([(await once(child, "close"))[0], errors]).toEqual([0, ""]);
});

test("Ctrl-C during a write leaves the earlier file whole", async () => {
  writeText("g.g6.gz", "earlier");
  const child = spawn(process.execPath, [cli, "generate", "grid:300x300", "--out", "g.g6.gz"], { cwd });
  const closed = once(child, "close");
  await expect.poll(() => readdirSync(cwd).length, { interval: 5, timeout: 60_000 }).toBe(2);
  child.kill("SIGINT");
  expect((await closed)[0]).toBe(130);
  expect([readdirSync(cwd), readFileSync(join(cwd, "g.g6.gz"), "utf8")]).toEqual([["g.g6.gz"], "earlier"]);
});

test("--vertices adds the vertex that --weights names, and the report lists the unused columns", () => {
  writeText("links.csv", "id,to,from,length\n1,a,b,5\n");
  writeText("rates.txt", "c 2\n");
  const command = "count hardcore links.csv --source-column from --target-column 2 --weights rates.txt";
  expect(runCli(command).stderr).toMatch(/no vertex "c".*--vertices/);
  expect(runCliJson(`${command} --vertices rates.txt`)).toMatchObject({
    count: "9",
    unusedColumns: ["length"],
  });
  expect(runCli("info links.csv").stdout).toMatch(/unused columns +length/);
});

test("a scan refuses a file of several graphs", () => {
  writeText("two.smi", "CC\nCCC\n");
  expect(runCli("scan count matching two.smi --vary lambda=1,2").stderr).toMatch(/several graphs.*--index/);
});
