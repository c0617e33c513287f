import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, test } from "vitest";
import { listTaskOptions, TASKS } from "../../src/analysis/scan/tasks.ts";
import { flattenRow } from "../../src/analysis/scan/flat-row.ts";
import {
  estimate,
  generateGraph,
  grid,
  hardcore,
  InputError,
  readScan,
  scan,
  version,
} from "../../src/index.ts";
import { parseAxis } from "../../src/internal.ts";
import { scanToFile } from "../../src/node.ts";
import { readNamedGraph } from "../support/reference.ts";

const directory = mkdtempSync(join(tmpdir(), "spinlane-scan-"));
afterAll(() => rmSync(directory, { recursive: true }));
let fileCount = 0;
const createPath = (format = "jsonl") => join(directory, `${fileCount++}.${format}`);
const readText = (path) => readFileSync(path, "utf8");
const runCli = (...words) => spawnSync(process.execPath, ["dist/cli.cjs", ...words], { encoding: "utf8" });

async function collectRows(options) {
  const rows = [];
  for await (const row of scan(options)) rows.push(row);
  return rows.sort((a, b) => a.point - b.point);
}

async function writeScan(options, format) {
  const path = createPath(format);
  await scanToFile(path, options);
  return path;
}

const SMALL = {
  command: "count",
  model: "hardcore",
  graph: "regular:d=3",
  vary: { n: [8, 9, 10], lambda: [0.5, 2] },
  seed: 1,
};

test.each([
  ["lambda=0.1:0.5:5", ["lambda", [0.1, 0.2, 0.3, 0.4, 0.5]]],
  ["N = 1e2:1e4:5:log", ["n", [100, 316, 1000, 3162, 10000]]],
  ["graph-seed=3, 1,", ["graphSeed", [3, 1]]],
  ["method=glauber,cftp", ["method", ["glauber", "cftp"]]],
])("the axis %s is read as meant", (text, axis) => expect(parseAxis(text)).toEqual(axis));

test("each row holds the answer at its own point: Z of a path of three is 1 + 3 lambda + lambda^2", async () => {
  const rows = await collectRows({
    command: "count",
    model: "hardcore",
    graph: "grid:rows=1",
    vary: { columns: [1, 3], lambda: [1, 2, 5] },
  });
  expect(rows.map(({ columns, lambda, count }) => [columns, lambda, count].join())).toEqual([
    "1,1,2",
    "1,2,3",
    "1,5,6",
    "3,1,5",
    "3,2,11",
    "3,5,41",
  ]);
});

test("pins and weights hold at every point", async () => {
  const sites = { pins: new Map([["0", 1]]), weights: async () => ({ 2: 7 }) };
  const rows = await collectRows({
    command: "count",
    model: "hardcore",
    graph: grid(1, 3),
    vary: { lambda: [2, 3] },
    ...sites,
  });
  expect(rows.map(({ count, pins }) => [count, pins])).toEqual([
    ["16", ["0=1"]],
    ["24", ["0=1"]],
  ]);
});

test("a row can be repeated from its source and seed; points share a graph but not a seed", async () => {
  const settings = { method: "glauber", error: 0.2 };
  const rows = await collectRows({
    command: "estimate",
    model: "hardcore",
    graph: "gnp:n=200,d=3",
    vary: { lambda: [0.5], repeat: [1, 2] },
    ...settings,
  });
  expect(rows[0].source).toBe(rows[1].source);
  expect(rows[0].mean).not.toEqual(rows[1].mean);
  const again = await estimate(hardcore(generateGraph(rows[1].source), { lambda: 0.5 }), {
    ...settings,
    seed: rows[1].seed,
  });
  expect(rows[1]).toMatchObject({ mean: again.mean, wantedError: 0.2 });
  expect(rows[1].error).toBeUndefined();
});

test.each(["seed", "graphSeed"])("varying %s draws the graphs with those seeds", async (name) => {
  const rows = await collectRows({ ...SMALL, graph: "gnp:n=9,d=2,seed=7", vary: { [name]: [1, 2] } });
  expect(rows.map(({ source }) => source)).toEqual(["gnp:n=9,d=2,seed=1", "gnp:n=9,d=2,seed=2"]);
});

test("rows carry the threshold of their family", async () => {
  const at = async (graph, more) =>
    (await collectRows({ ...SMALL, graph, vary: { repeat: [1] }, ...more }))[0].threshold;
  expect((await at("gnp:n=12,d=5")).lambda).toBeCloseTo(3125 / 4096, 10);
  expect(await at("regular:n=12,d=3", { lambda: 27 / 16 })).toMatchObject({
    lambda: expect.closeTo(4, 10),
    d: expect.closeTo(4, 10),
  });
  expect((await at("regular:n=12,d=3", { model: "potts", q: 3, beta: 1 })).beta).toBeCloseTo(1.347, 3);
  expect((await at("grid:3x3", { model: "potts", q: 2, beta: 1 })).beta).toBeCloseTo(Math.asinh(1), 10);
  expect(await at("grid:3x3", { model: "matching" })).toBeUndefined();
});

test.each([
  ["estimate", "hardcore", { method: "weitz", error: 0.1 }],
  ["estimate", "potts", { q: 3, beta: 0.5, sweeps: 5, pins: { 0: 1 } }],
  ["estimate", "ising", { beta: 0.3, method: "glauber", error: 0.01, histogram: true }],
  ["count", "matching", { polynomial: true }],
  ["mixing", "hardcore", { blocks: 4, topSites: 2, maxSweeps: 100 }],
  ["mixing", "potts", { q: 3, beta: 3, method: "polymer" }],
  ["mixing", "potts", { q: 3, beta: 3, method: "polymer-enumerate" }],
])("CSV holds what JSON Lines does for %s %s, but the method's details", async (command, model, more) => {
  const options = {
    command,
    model,
    graph: readNamedGraph("petersen"),
    vary: { repeat: [1] },
    seed: 1,
    ...more,
  };
  const [[csv], [json]] = await Promise.all(
    ["csv", "jsonl"].map(async (format) => readScan(readText(await writeScan(options, format)))),
  );
  const plain = (row) =>
    Object.entries(row)
      .filter(([name]) => !name.startsWith("details."))
      .map(String)
      .sort();
  expect(json.error).toBeUndefined();
  expect(plain(csv)).toEqual(plain(json));
});

describe.each(["jsonl", "csv"])("a %s file", (format) => {
  test("cut off at any byte resumes to the same file, with its own seed", async () => {
    const whole = readText(await writeScan(SMALL, format));
    const firstRowEnd = whole.indexOf("\n", whole.indexOf("scan-"));
    const breaks = [...whole.matchAll(/\n/g)].flatMap(({ index }) => [
      index - 40,
      index,
      index + 1,
      index + 2,
    ]);
    for (const length of [0, 5, ...breaks]) {
      const path = createPath(format);
      writeFileSync(path, whole.slice(0, length));
      const summary = await scanToFile(path, { ...SMALL, seed: length > firstRowEnd ? undefined : 1 });
      expect(readText(path)).toBe(whole);
      expect(summary.resumed).toBe(whole.slice(0, length).match(/scan-.*\n/g)?.length ?? 0);
      expect(summary.failures).toMatchObject([2, 3].map((point) => ({ point, exitCode: 2 })));
    }
  });

  test("that was stored half done in schema 1 still resumes", async () => {
    const path = createPath(format);
    writeFileSync(path, readText(new URL(`stored/scan-1.${format}`, import.meta.url)));
    const options = {
      command: "count",
      model: "hardcore",
      graph: "grid:rows=1",
      vary: { columns: [1, 3], lambda: [1, 2] },
    };
    expect(await scanToFile(path, options)).toMatchObject({ rows: 4, resumed: 2 });
    expect((await readScan(readText(path))).map(({ count }) => count)).toEqual(["2", "3", "5", "11"]);
  });

  test("is extended to the rows of a fresh scan, and computes only the new points", async () => {
    const vary = { n: [6, 8, 9, 10], lambda: [2, 1, 0.5] };
    const path = await writeScan(SMALL, format);
    const totals = new Set();
    const onProgress = ({ total }) => total && totals.add(total);
    const summary = await scanToFile(path, { ...SMALL, vary, seed: undefined, onProgress });
    expect([summary.rows, summary.resumed, ...totals]).toEqual([12, 6, 6]);
    expect(summary.failures.map(({ point }) => point)).toEqual([6, 7, 8]);
    expect(readText(path)).toBe(readText(await writeScan({ ...SMALL, vary }, format)));
  });

  test("that was stored in schema 1 is extended, also with its axes in another order", async () => {
    const path = createPath(format);
    writeFileSync(path, readText(new URL(`stored/scan-1.${format}`, import.meta.url)));
    const options = { command: "count", model: "hardcore", graph: "grid:rows=1" };
    await scanToFile(path, { ...options, vary: { columns: [1, 3], lambda: [1, 2] } });
    const extended = { ...options, vary: { lambda: [1, 2], columns: [1, 2, 3] } };
    expect(await scanToFile(path, extended)).toMatchObject({ rows: 6, resumed: 4 });
    expect(await scanToFile(path, extended)).toMatchObject({ rows: 6, resumed: 6 });
    expect((await readScan(readText(path))).map(({ count }) => count).join()).toBe("2,3,5,3,5,11");
  });

  test("joined from its shards has the rows of one run, and resuming puts them in order", async () => {
    const path = createPath(format);
    for (let i = 1; i <= 7; i++)
      appendFileSync(path, readText(await writeScan({ ...SMALL, shard: [i, 7] }, format)));
    appendFileSync(path, readText(await writeScan({ ...SMALL, shard: [2, 4] }, format)));
    expect(await scanToFile(path, SMALL)).toMatchObject({ rows: 6, resumed: 6 });
    expect(readText(path)).toBe(readText(await writeScan(SMALL, format)));
  });

  test.each([
    [{ seed: 2 }, /seed 1, not 2/],
    [{ model: "matching" }, /other settings/],
    [{ command: "estimate" }, /other settings/],
    [{ graph: "regular:d=4" }, /other settings/],
    [{ graph: "regular:d=3,seed=5" }, /other settings/],
    [{ vary: { n: [8, 9, 10], lambda: [0.5, 3] } }, /other settings/],
    [{ vary: { n: [8, 9, 10, 12], lambda: [0.5, 2] }, epsilon: 0.1 }, /other settings/],
    [{ vary: { n: [8, 9, 10, 12], lambda: [0.5, 2] }, shard: [1, 2] }, /between shards/],
    [{ epsilon: 0.1 }, /other settings/],
    [{ pins: { 0: 1 } }, /other settings/],
    [{ backend: "js" }, /other settings/],
    [{ shard: [1, 2] }, /another shard/],
  ])("is left alone by a scan with %j", async (change, cause) => {
    const path = await writeScan(SMALL, format);
    appendFileSync(path, "half a li");
    const before = readText(path);
    await expect(scanToFile(path, { ...SMALL, ...change })).rejects.toThrow(cause);
    expect(readText(path)).toBe(before);
  });

  test.each(["my notes", '{"schema":1,"seed":3}\n', "a,b\n1,2\n"])(
    "that holds %j is left alone",
    async (text) => {
      const path = createPath(format);
      writeFileSync(path, text);
      await expect(scanToFile(path, SMALL)).rejects.toThrow(/not a scan's own/);
      expect(readText(path)).toBe(text);
    },
  );
});

test("lambdaRatio multiplies the threshold of each point's graph", async () => {
  const rows = await collectRows({
    ...SMALL,
    graph: "regular:n=8",
    vary: { d: [2, 3, 4], lambdaRatio: [0.5] },
  });
  expect(rows[0]).toMatchObject({ error: expect.stringMatching(/finite threshold/), lambda: undefined });
  expect(rows.slice(1).map(({ lambda }) => lambda)).toEqual([
    expect.closeTo(2, 10),
    expect.closeTo(27 / 32, 10),
  ]);
  // Every cubic graph on 4 vertices is complete: Z = 1 + 4 lambda.
  const [row] = await collectRows({ ...SMALL, graph: "regular:n=4,d=3", vary: { lambdaRatio: [2] } });
  expect(row.logZ.value).toBeCloseTo(Math.log(33), 10);
});

test.each(["jsonl", "csv"])(
  "a %s scan of analyze has the influence of one edge, lambda / (1 + lambda)",
  async (format) => {
    const options = {
      command: "analyze",
      model: "hardcore",
      graph: "complete:n=2",
      vary: { lambda: [1, 3] },
      seed: 1,
    };
    const rows = await readScan(readText(await writeScan(options, format)));
    expect(rows.map((row) => row["pinnings.spectralIndependence"])).toEqual([
      expect.closeTo(0.5, 9),
      expect.closeTo(0.75, 9),
    ]);
    expect(rows[0]["status.branching.max"]).toBe("exact");
  },
);

test("a graph file that has changed is another setting", async () => {
  const options = { ...SMALL, vary: { lambda: [1] } };
  const path = await writeScan({ ...options, graph: grid(2, 3) });
  await expect(scanToFile(path, { ...options, graph: grid(3, 2) })).rejects.toThrow(/other settings/);
});

test("a scan stops when another process writes to its file", async () => {
  const path = createPath();
  const onProgress = ({ done }) => done === 2 && appendFileSync(path, "\n");
  await expect(scanToFile(path, { ...SMALL, onProgress })).rejects.toThrow(/another process/);
});

test.each([
  [{ vary: { beta: [1] } }, /cannot vary "beta"/],
  [{ vary: { n: [8], lambda: [1, -1] } }, /lambda must be/],
  [{ vary: { n: [8, 8] } }, /twice/],
  [{ vary: { lambda: [1] } }, /n is missing/],
  [{ method: "guess" }, /guess/],
  [{ shard: [0, 2] }, /from 1 to 2/],
  [{ shard: [1, 2], seed: undefined }, /need a seed/],
  [{ vary: Object.fromEntries(["n=4:4000:1001", "lambda=1:2:1000"].map(parseAxis)) }, /1000000 points/],
])("bad settings leave no file (%#)", async (change, cause) => {
  const path = createPath();
  const error = await scanToFile(path, { ...SMALL, ...change }).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(cause);
  expect(existsSync(path)).toBe(false);
});

test("the command, killed on two threads and run again, writes what one thread does", async () => {
  const words =
    "scan estimate hardcore gnp:n=2000,d=4 --sweeps 20 --vary lambda=0.1:1:24 --seed 3 --out".split(" ");
  const [path, reference] = [createPath("csv"), createPath("csv")];
  const child = spawn(process.execPath, ["dist/cli.cjs", ...words, path, "--workers", "2"]);
  const exit = once(child, "exit");
  while (child.exitCode === null && !(existsSync(path) && readText(path).split("\n").length > 3))
    await sleep(2);
  child.kill("SIGKILL");
  await exit;
  const summary = JSON.parse(runCli(...words, path, "--workers", "2", "--json").stdout);
  expect(summary.resumed).toBeGreaterThan(1);
  expect(runCli(...words, reference, "--workers", "1").status).toBe(0);
  expect(readText(path)).toBe(readText(reference));
});

test("the command goes on past a point with no answer, and exits with its code", () => {
  const { status, stdout, stderr } = runCli(..."scan count hardcore regular:d=3 --vary n=7,8".split(" "));
  const rows = stdout
    .trim()
    .split("\n")
    .map((line) => flattenRow(JSON.parse(line)));
  expect([status, rows.map((row) => "logZ.value" in row)]).toEqual([2, [false, true]]);
  expect(stderr).toMatch(/1 of 2 points .* odd/);
});

test.each(Object.keys(TASKS))("every flag that scan %s accepts reaches the library", (command) => {
  const flags = (...words) => runCli(...words, "--help").stdout.match(/(?<=^ {2}--)[a-z-]+/gm);
  const common = [
    ...flags("info"),
    "seed",
    "backend",
    "workers",
    "time-limit",
    "out",
    "out-format",
    "vary",
    "shard",
  ];
  const model = flags("sample").filter(
    (flag) => flags("analyze").includes(flag) && !["method", "samples"].includes(flag),
  );
  const own = flags("scan", command).filter(
    (flag) => ![...common, ...model, command === "analyze" && "method"].includes(flag),
  );
  expect(own.map((flag) => parseAxis(`${flag}=1`)[0]).sort()).toEqual(listTaskOptions(command).sort());
});

test.each(["jsonl", "csv"])(
  "a resumed %s scan keeps the rows of another version, and says so",
  async (format) => {
    const path = await writeScan(SMALL, format);
    const earlier = `${readText(path).split("\n").slice(0, 3).join("\n")}\n`.replaceAll(version, "0.0.9");
    writeFileSync(path, earlier);
    const notes = [];
    const { versions } = await scanToFile(path, {
      ...SMALL,
      onProgress: ({ note }) => note && notes.push(note),
    });
    expect(versions).toEqual(["0.0.9", version]);
    expect(notes.join()).toMatch(/keeping the rows of version 0\.0\.9/);
    expect(readText(path).startsWith(earlier)).toBe(true);
  },
);

test("a point that ran out of memory is run again on resuming", async () => {
  const path = await writeScan(SMALL);
  const expected = readText(path);
  writeFileSync(
    path,
    expected.replace('"command"', '"error":"no memory","errorCode":"MEMORY_LIMIT","exitCode":2,"command"'),
  );
  expect((await scanToFile(path, SMALL)).resumed).toBe(5);
  expect(readText(path)).toBe(expected);
});
