// Checks the output of the commands in docs/tutorial.md against closed forms and the constants of hard squares.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";

/** The infinite square lattice at lambda 1. From side 16 on, finite-size corrections are far below the errors. */
const EXPECTED_DENSITY = 0.2265708;
const EXPECTED_ENTROPY = Math.log(1.5030480825);
const MAX_STANDARD_ERRORS = 4;

const readText = (name) => readFileSync(join(process.argv[2], name), "utf8");
const readTable = (name) => parse(readText(name), { columns: true });
const assertNear = (actual, expected, tolerance) =>
  assert(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);

const output = readText("output.txt");
assert.match(output, /^Z +11$/m);
assert.match(output, /^by size +1 5 5$/m);
assert.equal(output.match(/^\[("[a-e]",?)*\]$/gm).length, 3);
assert.match(output, /^--budget \d+ should suffice\.$/m);

const marginals = readTable("results/marginals.csv");
assert.equal(marginals.length, 5);
for (const { value } of marginals) assertNear(value, 10 / 31, 1e-12);

const [, density, densityError] = /^density +(\S+) ± (\S+)$/m.exec(output);
assert(densityError <= 5e-5, `the error of the density is ${densityError}`);
assertNear(density, EXPECTED_DENSITY, MAX_STANDARD_ERRORS * densityError);

const largeTori = readTable("results/sizes.csv").filter(({ side }) => side >= 16);
assert.equal(largeTori.length, 2);
for (const row of largeTori)
  assertNear(row["density.value"], EXPECTED_DENSITY, MAX_STANDARD_ERRORS * row["density.error"]);
assert.match(readText("results/sizes.svg"), /<svg/);

const { logZ } = JSON.parse(readText("results/entropy.json"));
const halfWidth = (logZ.upper - logZ.lower) / 2;
assert(halfWidth <= 0.2, `the half-width of log Z is ${halfWidth}`);
assertNear(logZ.value, 4096 * EXPECTED_ENTROPY, (MAX_STANDARD_ERRORS / 2) * halfWidth);
