// The polymer law by brute force, and graphs with weak cuts. It shares no logic with the code under test.
import { randomRegular } from "../../src/index.ts";
import { listEdges } from "./enumerate.ts";
import { createGraph } from "./reference.ts";

/** The components of the vertices that have a spin, as sorted arrays. */
export function listPolymers(graph, hasSpin) {
  const labels = Array.from({ length: graph.vertexCount }, (_, v) => v);
  for (const [u, v] of listEdges(graph)) {
    const [from, to] = [labels[u], labels[v]];
    if (hasSpin(u) && hasSpin(v)) labels.forEach((label, w) => (labels[w] = label === from ? to : label));
  }
  const vertices = [...labels.keys()].filter(hasSpin);
  return [...new Set(vertices.map((v) => labels[v]))].map((label) =>
    vertices.filter((v) => labels[v] === label),
  );
}

/** The law, by `spins.join()` with -1 for the ground, and log Z, of any polymer model on a small graph. */
export function computePolymerLaw(graph, getSpins, weight) {
  let states = [[]];
  for (let v = 0; v < graph.vertexCount; v++)
    states = states.flatMap((state) => [-1, ...getSpins(v)].map((spin) => [...state, spin]));
  const polymersByMask = new Map();
  const weights = states.map((state) => {
    const key = state.reduce((mask, spin) => 2 * mask + Number(spin >= 0), 0);
    if (!polymersByMask.has(key))
      polymersByMask.set(
        key,
        listPolymers(graph, (v) => state[v] >= 0),
      );
    return polymersByMask
      .get(key)
      .reduce((product, vertices) => product * weight({ vertices, spins: vertices.map((v) => state[v]) }), 1);
  });
  const total = weights.reduce((a, b) => a + b);
  return {
    law: new Map(states.map((state, i) => [state.join(), weights[i] / total])),
    logZ: Math.log(total),
  };
}

/** The weight of a Potts polymer, which is 0 from half of the vertices on. */
export function createPottsWeight(graph, beta) {
  const edges = listEdges(graph);
  return ({ vertices, spins }) => {
    const getColour = (v) => spins[vertices.indexOf(v)];
    return 2 * vertices.length < graph.vertexCount
      ? Math.exp(-beta * edges.filter(([u, v]) => getColour(u) !== getColour(v)).length)
      : 0;
  };
}

export const createCubic = (n, seed = 1) => randomRegular(n, 3, { seed });

/** Two graphs side by side, and `links` edges between their first vertices. */
export function joinGraphs(first, second, links) {
  const n = first.vertexCount;
  return createGraph(n + second.vertexCount, [
    ...listEdges(first),
    ...listEdges(second).map(([u, v]) => [u + n, v + n]),
    ...Array.from({ length: links }, (_, i) => [i, n + i]),
  ]);
}
