// Models with coexisting phases and closed-form solutions.
import { hardcore, potts, toGraph } from "spinlane";

const listPairs = (n, isEdge) =>
  Array.from({ length: n * n }, (_, i) => [i % n, Math.floor(i / n)]).filter(
    ([u, v]) => u < v && isEdge(u, v),
  );

/** The hard-core model on a complete multipartite graph: an independent set lies in one part. */
export function createMultipartiteCase(sizes, lambda) {
  const parts = sizes.flatMap((size, part) => Array(size).fill(part));
  const weights = sizes.map((size) => (1 + lambda) ** size);
  const z = weights.reduce((a, b) => a + b) - (sizes.length - 1);
  const probabilities = weights.map((weight) => weight / z);
  const marginals = parts.map((part) => (probabilities[part] * lambda) / (1 + lambda));
  const graph = toGraph(listPairs(parts.length, (u, v) => parts[u] !== parts[v]));
  return {
    model: hardcore(graph, { lambda }),
    logZ: Math.log(z),
    mean: marginals.reduce((a, b) => a + b),
    marginals,
    probabilities,
  };
}

/** Z = n! [x^n] (sum over k of exp(beta k (k - 1) / 2) x^k / k!)^q, with every colour count at most `maxCount`. */
function computeCliqueZ(n, q, beta, maxCount = n) {
  const factorials = [1];
  for (let k = 1; k <= n; k++) factorials.push(k * factorials[k - 1]);
  const series = factorials.map((factorial, k) =>
    k <= maxCount ? Math.exp((beta * k * (k - 1)) / 2) / factorial : 0,
  );
  let product = series.map((_, k) => Number(k === 0));
  for (let colour = 0; colour < q; colour++)
    product = product.map((_, k) =>
      product.slice(0, k + 1).reduce((sum, term, j) => sum + term * series[k - j], 0),
    );
  return factorials[n] * product[n];
}

/** The Potts model on the complete graph, which has a first-order transition for q > 2. */
export function createCliqueCase(n, q, beta) {
  const z = computeCliqueZ(n, q, beta);
  const cumulative = Array.from({ length: n + 1 }, (_, k) => computeCliqueZ(n, q, beta, k) / z);
  const computeMoment = (power) =>
    cumulative.reduce(
      (sum, p, k) => sum + (p - (cumulative[k - 1] ?? 0)) * (((q * k) / n - 1) / (q - 1)) ** power,
      0,
    );
  return {
    model: potts(toGraph(listPairs(n, () => true)), { q, beta }),
    logZ: Math.log(z),
    mean: Math.log(computeCliqueZ(n, q, beta + 1e-6) / computeCliqueZ(n, q, beta - 1e-6)) / 2e-6,
    magnetisation: computeMoment(1),
    susceptibility: n * (computeMoment(2) - computeMoment(1) ** 2),
  };
}
