// Exact values of the Potts model on two cliques joined by disjoint edges, by summing over the colour counts of each
// clique and of its ends of the cut. The cost grows as n^(2q - 2), so q is 2 or 3.
import { potts, toGraph } from "spinlane";
import { indexEdges } from "./block-graph.ts";
import { computeLogFactorial, sumValues } from "./log-space.ts";
import { summariseMagnetisation } from "./potts-oracle.ts";

/** The vectors of q counts that add up to `total`. */
function listCounts(total, q) {
  if (q === 1) return [[total]];
  return Array.from({ length: total + 1 }, (_, k) =>
    listCounts(total - k, q - 1).map((rest) => [k, ...rest]),
  ).flat();
}

const countPairs = (counts) => sumValues(counts.map((k) => (k * (k - 1)) / 2));

function computeDotProduct(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** The weight of the cut for each pair of end counts. With `firstAgrees`, only colourings where its first edge agrees count. */
function computeCutWeights(width, q, beta, firstAgrees) {
  let [endCounts, weights] = [listCounts(0, q), [[1]]];
  for (let edge = 0; edge < width; edge++) {
    const nextCounts = listCounts(edge + 1, q);
    const indices = new Map(nextCounts.map((counts, index) => [counts.join(), index]));
    const successors = endCounts.map((counts) =>
      counts.map((k, c) => indices.get(counts.with(c, k + 1).join())),
    );
    const factors = [firstAgrees && edge === 0 ? 0 : 1, Math.exp(beta)];
    const next = nextCounts.map(() => new Float64Array(nextCounts.length));
    for (let i = 0; i < endCounts.length; i++)
      for (let j = 0; j < endCounts.length; j++)
        for (let c = 0; c < q; c++)
          for (let d = 0; d < q; d++)
            next[successors[i][c]][successors[j][d]] += weights[i][j] * factors[Number(c === d)];
    [endCounts, weights] = [nextCounts, next];
  }
  return weights;
}

/** For each colour count of a clique, its weight given each count of the cut's ends, divided by that of one colour. */
function listCliqueStates(size, width, q, beta) {
  const endCounts = listCounts(width, q);
  return listCounts(size, q).map((counts) => {
    const pairCount = countPairs(counts);
    const logWeight = beta * (pairCount - countPairs([size])) + computeLogFactorial(size - width);
    const weights = Float64Array.from(endCounts, (ends) =>
      ends.some((k, c) => k > counts[c])
        ? 0
        : Math.exp(logWeight - sumValues(ends.map((k, c) => computeLogFactorial(counts[c] - k)))),
    );
    return { counts, pairCount, weights };
  });
}

export function solveWeakCut(sizes, width, q, beta, random) {
  const vertexCount = sumValues(sizes);
  const [leftStates, rightStates] = sizes.map((size) => listCliqueStates(size, width, q, beta));
  const [cutWeights, agreeingWeights] = [false, true].map((agrees) =>
    computeCutWeights(width, q, beta, agrees),
  );
  const rightTotals = cutWeights.map((_, end) => sumValues(rightStates.map(({ weights }) => weights[end])));
  const weightByMaxCount = Array(vertexCount + 1).fill(0);
  let [pairTotal, agreeingTotal] = [0, 0];
  for (const left of leftStates) {
    const applyCut = (matrix) => Float64Array.from(matrix, (row) => computeDotProduct(row, left.weights));
    const message = applyCut(cutWeights);
    agreeingTotal += computeDotProduct(applyCut(agreeingWeights), rightTotals);
    for (const right of rightStates) {
      const weight = computeDotProduct(message, right.weights);
      weightByMaxCount[left.counts.reduce((max, k, c) => Math.max(max, k + right.counts[c]), 0)] += weight;
      pairTotal += weight * (left.pairCount + right.pairCount);
    }
  }
  const total = sumValues(weightByMaxCount);

  const vertices = random.shuffleItems([...Array(vertexCount).keys()]);
  const sides = [vertices.slice(0, sizes[0]), vertices.slice(sizes[0])];
  const cut = sides[0].slice(0, width).map((u, index) => [u, sides[1][index]]);
  const cliqueEdges = sides.flatMap((side) =>
    side.flatMap((u, index) => side.slice(0, index).map((v) => [u, v])),
  );
  const graph = toGraph([...cut, ...cliqueEdges], { vertexCount });
  return {
    model: potts(graph, { q, beta }),
    expected: {
      logZ: Math.log(total) + beta * countPairs(sizes),
      mean: (pairTotal + width * agreeingTotal) / total,
      marginals: [[indexEdges(graph)(cut[0]), agreeingTotal / total]],
      ...summariseMagnetisation(
        weightByMaxCount.map((weight) => weight / total),
        q,
      ),
    },
  };
}
