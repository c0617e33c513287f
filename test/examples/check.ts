// Checks the files that the examples left in a directory. Nothing here calls the code under test.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";

const readText = (name) => readFileSync(join(process.argv[2], name), "utf8");
const readTable = (name) => parse(readText(name), { columns: true });
const assertNear = (actual, expected, tolerance) =>
  assert(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
const assertDrawn = (name, ...words) =>
  words.forEach((word) => assert(readText(name).includes(word), `${name}: ${word}`));

/** Hard-core marginals, from all subsets. An edge is two digits. */
function enumerateMarginals(edges, weights) {
  const sums = weights.map(() => 0);
  let total = 0;
  for (let set = 0; set < 1 << weights.length; set++) {
    const has = (v) => (set >> v) & 1;
    if (edges.split(" ").some(([u, v]) => has(u) && has(v))) continue;
    const weight = weights.reduce((product, w, v) => product * w ** has(v), 1);
    total += weight;
    sums.forEach((_, v) => (sums[v] += weight * has(v)));
  }
  return sums.map((sum) => sum / total);
}

function checkNetwork() {
  const names = ["Érable", "Ash", "Oak; the elder", "Birch", "Cedar", "'=Fir", "007"];
  const expected = enumerateMarginals("01 02 13 23 34 14 45 56 26", Array(7).fill(2));
  const [exact, sampled] = [readTable("marginals.csv"), readTable("sampled.csv")];
  names.forEach((name, v) => {
    assert.deepEqual([exact[v].vertex, sampled[v].vertex], [name, name]);
    assertNear(exact[v].value, expected[v], 1e-12);
    assertNear(sampled[v].value, expected[v], 4 * sampled[v].error);
    assert(sampled[v].error < 0.005);
  });
}

function checkMolecules() {
  const rows = readTable("molecules.csv");
  const column = (name) => rows.map((row) => Number(row[name]));
  // From networkx: the cliques of the complements of each graph and of its line graph.
  assert.deepEqual(column("independent sets"), [8, 9, 18, 114, 113, 726, 717, 5828]);
  assert.deepEqual(column("matchings"), [5, 4, 18, 148, 147, 1208, 1233, 111376]);
  assert.deepEqual(column("perfect matchings"), [1, 0, 2, 3, 2, 4, 5, 36]);
}

function checkWireless() {
  const throughputs = (rates) => enumerateMarginals("01 12 13 23 34", rates);
  const values = (name) => readTable(name).map(({ value }) => Number(value));
  throughputs([2, 2, 2, 2, 1]).forEach((expected, v) =>
    assertNear(values("throughputs.csv")[v], expected, 1e-12),
  );
  [0.5, 0.25, 0.25, 0.25, 0.5].forEach((expected, v) =>
    assertNear(throughputs(values("fitted-rates.csv"))[v], expected, 1e-6),
  );
}

function checkMixing() {
  const rows = readTable("mixing.csv");
  assert.equal(rows.map(({ n }) => n).join(), "100,200,400,800,1600");
  for (const { n, "steps.lower": lower, "steps.upper": upper } of rows) {
    // Updating every site takes n log n steps, and mixing is known to need about half of that.
    assert(+lower > (n * Math.log(n)) / 2 && +lower < +upper, `n = ${n}: ${lower} to ${upper}`);
  }
  assertDrawn("mixing.svg", "lower bound", "upper bound", "vertices n");
}

function checkPotts() {
  const [n, m, q, step] = [200, 400, 3, 0.2];
  const means = readTable("energy.csv").map((row) => Number(row["mean.value"]));
  const logs = readTable("log-z.csv").map((row) => Number(row["logZ.value"]));
  assert.deepEqual([means.length, logs.length], [10, 10]);
  assertNear(logs[0], n * Math.log(q), 1e-9);
  // Well above the critical temperature an edge is as on a tree, but for the few short cycles.
  for (const i of [0, 1]) assertNear(means[i], m / (1 + (q - 1) * Math.exp(-i * step)), 0.5);
  // Well below it, log Z is that of the ground states and of single vertices that differ from them.
  const flips = 100 * Math.exp(-4 * 1.8) + 80 * Math.exp(-3 * 1.8);
  assertNear(logs[9], 1.8 * m + Math.log(q) + (q - 1) * flips, 0.3);
  // log Z is convex, with the mean as its slope. Each of its values is within 0.2.
  for (let i = 1; i < 10; i++) {
    const rise = logs[i] - logs[i - 1];
    assert(step * means[i - 1] - 0.4 < rise && rise < step * means[i] + 0.4, `log Z rises by ${rise}`);
  }
  assertDrawn("energy.svg", "threshold β", "monochromatic edges");
  assertDrawn("log-z.svg", "threshold β", "log Z");
}

function checkCriticalPoints() {
  const readCrossing = (model) => JSON.parse(readText(`${model}-binder.json`)).crossings[0].value;
  // Onsager's value, and the numerical one for hard squares.
  const criticalBeta = Math.asinh(1) / 2;
  assertNear(readCrossing("ising"), criticalBeta, 0.002 * criticalBeta);
  assertNear(readCrossing("hardcore"), 3.796, 0.01 * 3.796);
  assertDrawn("ising-binder.svg", "16 and 32 cross at β", "threshold β");
  assertDrawn("ising-collapse.svg", "side^-1.75");
}

function checkStream() {
  const [million, longer] = ["stream.json", "longer-stream.json"].map((name) => JSON.parse(readText(name)));
  assert.deepEqual([million.samples, million.guarantee], [1e6, "exact"]);
  // The density of hard squares at fugacity 1. The standard error is under 2e-5.
  assertNear(million.density, 0.22657, 1e-4);
  // To keep the further samples would take 500 MB; the peak varies by 100 MB with the collector.
  assert(longer.peakMegabytes < million.peakMegabytes + 250, `${longer.peakMegabytes} MB`);
}

for (const check of [
  checkNetwork,
  checkMolecules,
  checkWireless,
  checkMixing,
  checkPotts,
  checkCriticalPoints,
  checkStream,
]) {
  check();
  console.log(`${check.name}: right`);
}
