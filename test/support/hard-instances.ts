// Instances on which a chain can look converged and be wrong.
import { gnp, randomRegular } from "../../src/index.ts";
import { listEdges } from "./enumerate.ts";
import { createGraph } from "./reference.ts";

export const createCompleteBipartite = (a, b) =>
  createGraph(
    a + b,
    Array.from({ length: a * b }, (_, i) => [i % a, a + Math.floor(i / a)]),
  );

export const createStar = (leaves) => createCompleteBipartite(1, leaves);

export const createClique = (n) => createGraph(n, listEdges(gnp(n, { meanDegree: n, seed: 1 })));

/** The bipartite double cover of a random regular graph. */
export const createBipartiteRegular = (n, degree) =>
  createGraph(
    n,
    listEdges(randomRegular(n / 2, degree, { seed: 1 })).flatMap(([u, v]) => [
      [u, v + n / 2],
      [v, u + n / 2],
    ]),
  );

/** The vertices below `size` are independent, and their expected degree equals that of the others. */
export function createPlanted(n, size, degree) {
  const crossProbability = degree / (n - size);
  const innerProbability = (degree - size * crossProbability) / (n - size);
  const drawEdges = (probability, seed) => listEdges(gnp(n, { meanDegree: probability * n, seed }));
  return createGraph(n, [
    ...drawEdges(crossProbability, 1).filter(([u, v]) => u < size && v >= size),
    ...drawEdges(innerProbability, 2).filter(([u]) => u >= size),
  ]);
}

/** Two random cubic graphs on n vertices each, and the edge from 0 to n. */
export const createBridged = (n) =>
  createGraph(2 * n, [
    [0, n],
    ...[0, 1].flatMap((side) =>
      listEdges(randomRegular(n, 3, { seed: side })).map(([u, v]) => [u + side * n, v + side * n]),
    ),
  ]);
