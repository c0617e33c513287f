import jStat from "jstat";
import { expect, test } from "vitest";
import { nextPoisson } from "../../../assembly/chains/poisson.ts";
import { createStream, nextBelow, nextWord } from "../../../src/core/random.ts";
import { createChain, hardcore } from "../../../src/index.ts";
import { createGraph } from "../../support/reference.ts";
import { computeGoodnessOfFit, SIGNIFICANCE, countKeys } from "../../support/statistics.ts";

// With no edges, the state after a sweep of the hard-core model is the Bernoulli masks.
function countOccupied(model, sweepCount) {
  const chain = createChain(model, { chains: 128, seed: 1 });
  const counts = [];
  for (let sweep = 0; sweep < sweepCount; sweep++) {
    chain.sweep();
    for (let lane = 0; lane < 128; lane++) counts.push(chain.statistic(lane));
  }
  return counts;
}

const FUGACITIES = [1e-5, 0.003, 0.11, 1 / 3, 0.7, 0.97, 1, 1.03, 5.3, 40, 1e4];

test.each(
  FUGACITIES.flatMap((lambda) => [
    [lambda, "even"],
    [lambda, "weighted"],
  ]),
)("a billion Bernoulli bits at fugacity %f, %s, have the binomial mean and variance", (lambda, kind) => {
  const siteCount = 7777;
  // The one different weight sets the correction rate, so the other sites must reject some corrections.
  const weights = kind === "weighted" ? { 0: 0.6857 } : undefined;
  const counts = countOccupied(hardcore(createGraph(siteCount, []), { lambda, weights }), 1000);
  const probabilities = Array.from({ length: siteCount }, (_, v) => 1 - 1 / (1 + (weights?.[v] ?? lambda)));
  const variance = jStat.sum(probabilities.map((p) => p * (1 - p)));
  expect(Math.abs(jStat.mean(counts) - jStat.sum(probabilities))).toBeLessThan(
    5 * Math.sqrt(variance / counts.length),
  );
  expect(Math.abs(jStat.variance(counts) / variance - 1)).toBeLessThan(
    5 * Math.sqrt((2 + 1 / variance) / counts.length),
  );
});

test.each([0.3, 9.9, 10, 37.5, 900])("Poisson variates of mean %f have the Poisson distribution", (mean) => {
  const stream = createStream(1);
  const law = new Map(
    Array.from({ length: 1200 }, (_, k) => [k, Math.exp(k * Math.log(mean) - mean - jStat.gammaln(k + 1))]),
  );
  const counts = countKeys(Array.from({ length: 300_000 }, () => nextPoisson(stream, mean)));
  expect(computeGoodnessOfFit(counts, law)).toBeGreaterThan(SIGNIFICANCE);
});

test("the generator is sfc32, as its definition in unbounded integers gives it", () => {
  const stream = createStream(7);
  let [a, b, c, counter] = Array.from(stream, (word) => BigInt(word >>> 0));
  for (let i = 0; i < 1000; i++) {
    const word = (a + b + counter++) % 2n ** 32n;
    [a, b, c] = [b ^ (b / 512n), (9n * c) % 2n ** 32n, (c * 2n ** 21n + c / 2n ** 11n + word) % 2n ** 32n];
    expect(nextWord(stream) >>> 0).toBe(Number(word));
  }
});

test("bounded integers are uniform even where a plain product would favour some", () => {
  const stream = createStream(1);
  const residues = countKeys(Array.from({ length: 30_000 }, () => nextBelow(stream, 3 * 2 ** 29) % 3));
  expect(
    computeGoodnessOfFit(residues, new Map([0, 1, 2].map((residue) => [residue, 1 / 3]))),
  ).toBeGreaterThan(SIGNIFICANCE);
});
