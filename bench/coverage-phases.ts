// How often two standard errors cover exact values of models with coexisting phases:
//   node bench/coverage-phases.ts [SEEDS] [PATTERN]
import { count, estimate } from "spinlane";
import { createCliqueCase, createMultipartiteCase } from "../test/support/coexistence.ts";

const [seedCount = "300", pattern = ""] = process.argv.slice(2);
const CASES = [
  ["hard-core on K(16,15,15)", createMultipartiteCase([16, 15, 15], 3), "population"],
  ["Potts on K30, q = 100", createCliqueCase(30, 100, 0.325), "phases"],
  ["Potts on K16, q = 100", createCliqueCase(16, 100, 0.64), "multicanonical"],
] as const;

console.log("| Case | Method | Field | Covered, in 100 | Mean score |\n|---|---|---|---|---|");
for (const [name, { model, mean, logZ }, method] of CASES.filter((entry) => entry[2].match(pattern))) {
  const scores = { mean: [] as number[], logZ: [] as number[] };
  for (let seed = 0; seed < Number(seedCount); seed++) {
    // Loose targets give the shortest runs, which are the hardest case for the errors.
    const result = await estimate(model, { method, seed, error: 100 });
    scores.mean.push((result.mean.value - mean) / result.mean.error);
    if (method === "multicanonical") continue;
    const { value, upper } = (await count(model, { method, seed, epsilon: 2 })).logZ;
    scores.logZ.push((2 * (value - logZ)) / (upper - value));
  }
  for (const [field, values] of Object.entries(scores).filter(([, { length }]) => length > 0)) {
    const coverage = (100 * values.filter((score) => Math.abs(score) <= 2).length) / values.length;
    if (!(coverage >= 92 && coverage <= 98)) process.exitCode = 1;
    console.log(
      `| ${name} | ${method} | ${field} | ${coverage.toFixed(1)} | ${(values.reduce((a, b) => a + b) / values.length).toFixed(2)} |`,
    );
  }
}
