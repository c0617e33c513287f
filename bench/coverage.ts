// How often two standard errors of the mean cover the exact value: node bench/coverage.ts [SEEDS] [PATTERN]
import { estimate } from "spinlane";
import { COVERAGE_CASES, POLYMER_COVERAGE_CASES, readCoverageCase } from "../test/support/coverage.ts";

const [seedCount = "1000", pattern = ""] = process.argv.slice(2);

console.log("| Case | Method | Covered, in 100 | Mean score |\n|---|---|---|---|");
for (const [id, method] of [...COVERAGE_CASES, ...POLYMER_COVERAGE_CASES].filter((entry) =>
  entry.join(" ").match(pattern),
)) {
  const { model, mean } = readCoverageCase(id);
  const zScores: number[] = [];
  for (let seed = 0; seed < Number(seedCount); seed++) {
    // A loose target error gives the shortest run that passes the checks, which is the hardest case for the errors.
    const result = await estimate(model, { method, seed, error: 1 });
    zScores.push((result.mean.value - mean) / result.mean.error);
  }
  const coverage = (100 * zScores.filter((score) => Math.abs(score) <= 2).length) / zScores.length;
  if (!(coverage >= 92 && coverage <= 98)) process.exitCode = 1;
  console.log(
    `| ${id} | ${method} | ${coverage.toFixed(1)} | ${(zScores.reduce((a, b) => a + b) / zScores.length).toFixed(2)} |`,
  );
}
