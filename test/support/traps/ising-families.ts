// Ordered Ising blocks with unequal phases. The oracle sums over the number of up spins in each block.
import { ising, toGraph } from "spinlane";

const listIndices = (count) => [...Array(count).keys()];
const computeLogBinomial = (n, k) => listIndices(k).reduce((sum, i) => sum + Math.log((n - i) / (i + 1)), 0);

/** Two spins in blocks a and b have the coupling `couplings[a][b]`. Returns log Z, the energy and P(up) by block. */
function sumOverCounts(sizes, couplings, fields, beta) {
  const logBinomials = sizes.map((size) => listIndices(size + 1).map((k) => computeLogBinomial(size, k)));
  const countLists = sizes.reduce(
    (lists, size) => lists.flatMap((list) => listIndices(size + 1).map((k) => [...list, k])),
    [[]],
  );
  const terms = countLists.map((counts) => {
    const sums = counts.map((k, a) => 2 * k - sizes[a]);
    let energy = 0;
    sums.forEach((sum, a) => {
      energy -= fields[a] * sum + (couplings[a][a] * (sum * sum - sizes[a])) / 2;
      for (let b = 0; b < a; b++) energy -= couplings[a][b] * sum * sums[b];
    });
    return {
      counts,
      energy,
      logWeight: counts.reduce((sum, k, a) => sum + logBinomials[a][k], -beta * energy),
    };
  });
  const max = terms.reduce((best, { logWeight }) => Math.max(best, logWeight), -Infinity);
  const logZ = max + Math.log(terms.reduce((sum, { logWeight }) => sum + Math.exp(logWeight - max), 0));
  const average = (getValue) =>
    terms.reduce((sum, term) => sum + Math.exp(term.logWeight - logZ) * getValue(term), 0);
  return {
    logZ,
    mean: average(({ energy }) => energy),
    upProbabilities: sizes.map((size, a) => average(({ counts }) => counts[a] / size)),
  };
}

export const ISING_FAMILIES = {
  /** Curie-Weiss blocks from near their transition to deep order, joined weakly by either sign, under a random gauge. */
  "ising-blocks"(random) {
    const blockCount = random.drawInteger(1, 3);
    const sizes = listIndices(blockCount).map(() => random.drawSize(20, 100 / blockCount, 3));
    const beta = random.drawLogUniform(0.01, 100);
    // Fields and joints change the log weight of a phase by a few units, so that several phases matter.
    const fields = sizes.map(
      (size) => (random.drawItem([0, 1, 1, 4]) * random.drawUniform(-1.5, 1.5)) / size / beta,
    );
    const couplings = sizes.map((size, a) => [
      ...sizes
        .slice(0, a)
        .map(
          (other) => (random.drawItem([0, 1, 1, 3]) * random.drawUniform(-1.5, 1.5)) / size / other / beta,
        ),
      random.drawLogUniform(0.9, 3) / size / beta,
    ]);
    const blocks = sizes.flatMap((size, a) => Array(size).fill(a));
    const isGauged = random.drawUniform() < 0.5;
    const signs = blocks.map(() => (isGauged ? random.drawItem([1, -1]) : 1));
    const pairs = blocks.flatMap((_, v) => listIndices(v).map((u) => [u, v]));
    const model = ising(toGraph(pairs, { vertexCount: blocks.length }), {
      beta,
      weights: pairs.map(([u, v]) => [[u, v], signs[u] * signs[v] * couplings[blocks[v]][blocks[u]]]),
      fields: blocks.map((a, v) => signs[v] * fields[a]),
    });
    const { upProbabilities, ...moments } = sumOverCounts(sizes, couplings, fields, beta);
    const marginals = blocks.map((a, v) => [v, signs[v] > 0 ? upProbabilities[a] : 1 - upProbabilities[a]]);
    // Elimination could solve a small block, and would then test nothing.
    const methods =
      Math.min(...sizes) > 30
        ? {}
        : {
            estimate: random.drawItem(["glauber", "swendsen-wang", "tempering", "population"]),
            count: random.drawItem(["anneal", "population"]),
          };
    return { model, expected: { ...moments, marginals }, methods };
  },
};
