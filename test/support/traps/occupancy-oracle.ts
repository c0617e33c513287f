// Exact values of the hard-core and matching models on a BlockGraph, by recursion over its blocks in index order.
import { hardcore, matching } from "spinlane";
import { summariseClasses } from "./block-graph.ts";
import { computeLogSum } from "./log-space.ts";

/**
 * Sums over the paths of an acyclic state graph. `listTransitions(state)` gives `{ next, logWeight, label }` for each
 * transition, or null at a final state. Returns log Z and the expected number of transitions with each label.
 */
function sumPaths(initialState, listTransitions, labelCount) {
  const nodes = new Map();
  const visitState = (state) => {
    const key = state.join();
    if (!nodes.has(key)) {
      const transitions = listTransitions(state)?.map((step) => ({ ...step, next: visitState(step.next) }));
      const logZ = transitions
        ? computeLogSum(transitions.map((step) => step.logWeight + step.next.logZ))
        : 0;
      nodes.set(key, { transitions, logZ, probability: 0 });
    }
    return nodes.get(key);
  };
  const root = visitState(initialState);
  root.probability = 1;
  const labelTotals = Array(labelCount).fill(0);
  // Nodes were inserted in post-order, so the reverse is a topological order.
  for (const node of [...nodes.values()].reverse()) {
    if (node.probability === 0) continue;
    for (const { next, logWeight, label } of node.transitions ?? []) {
      const probability = node.probability * Math.exp(logWeight + next.logZ - node.logZ);
      next.probability += probability;
      if (label !== undefined) labelTotals[label] += probability;
    }
  }
  return { logZ: root.logZ, labelTotals };
}

function createWeights(classSites, classes) {
  const weights = new Float64Array(classSites.flat().length);
  classSites.forEach((sites, index) => sites.forEach((site) => (weights[site] = classes[index].weight)));
  return weights;
}

/** The state has 1 for each block that may still be occupied. Only blocks of one vertex may be pinned to 1. */
export function solveHardcore(blockGraph, random) {
  const { blocks, links } = blockGraph;
  const isLinked = (a, b) => links.some((link) => link.a === Math.min(a, b) && link.b === Math.max(a, b));
  const adjacency = blocks.map((_, a) => blocks.map((_, b) => isLinked(a, b)));
  // The total weight of the non-empty independent sets of a block, and their mean size.
  const occupied = blocks.map(({ size, weight }, block) => {
    if (adjacency[block][block]) return { logWeight: Math.log(size * weight), meanSize: 1 };
    const logTotal = size * Math.log1p(weight);
    const probability = -Math.expm1(-logTotal);
    return {
      logWeight: logTotal + Math.log(probability),
      meanSize: (size * weight) / (1 + weight) / probability,
    };
  });
  const isAllowed = ({ pin }, a) =>
    pin !== 0 && !blocks.some((other, b) => other.pin === 1 && adjacency[a][b]);
  const listTransitions = (state) => {
    const block = state.indexOf(1);
    if (block < 0) return null;
    const rest = state.with(block, 0);
    const next = rest.map((allowed, other) => (adjacency[block][other] ? 0 : allowed));
    const occupy = { next, logWeight: occupied[block].logWeight, label: block };
    return blocks[block].pin === 1 ? [occupy] : [occupy, { next: rest, logWeight: 0 }];
  };
  const { logZ, labelTotals } = sumPaths(blocks.map(isAllowed).map(Number), listTransitions, blocks.length);
  const { graph, blockVertices, pins } = blockGraph.expandGraph(random);
  const blockTotals = labelTotals.map((probability, block) => probability * occupied[block].meanSize);
  return {
    model: hardcore(graph, { weights: createWeights(blockVertices, blocks), pins }),
    expected: { logZ, ...summariseClasses(blockVertices, blockTotals) },
  };
}

/** The state has the number of undecided vertices of each block. The first of them is unmatched, or matched along a link. */
export function solveMatching(blockGraph, random) {
  const { blocks, links } = blockGraph;
  const listTransitions = (state) => {
    const block = state.findIndex((remaining) => remaining > 0);
    if (block < 0) return null;
    const rest = state.with(block, state[block] - 1);
    const matches = links.flatMap(({ a, b, weight }, label) =>
      a === block && rest[b] > 0
        ? [{ next: rest.with(b, rest[b] - 1), logWeight: Math.log(weight * rest[b]), label }]
        : [],
    );
    return [{ next: rest, logWeight: 0 }, ...matches];
  };
  const sizes = blocks.map(({ size }) => size);
  const { logZ, labelTotals } = sumPaths(sizes, listTransitions, links.length);
  const { graph, linkEdges } = blockGraph.expandGraph(random);
  // With one fugacity the library uses other kernels than with a weight for each site.
  const isUniform = links.every(({ weight }) => weight === links[0].weight);
  return {
    model: matching(
      graph,
      isUniform ? { lambda: links[0].weight } : { weights: createWeights(linkEdges, links) },
    ),
    expected: { logZ, ...summariseClasses(linkEdges, labelTotals) },
  };
}
