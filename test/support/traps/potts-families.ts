// Potts instances. All are too wide for elimination, so `auto` has to sample.
import { potts } from "spinlane";
import { BlockGraph } from "./block-graph.ts";
import { solvePotts } from "./potts-oracle.ts";
import { solveWeakCut } from "./weak-cut-oracle.ts";

/** The mean-field transition: beta * degree = 2 (q - 1) log(q - 1) / (q - 2), for q >= 3. */
const computeCriticalBeta = (q, degree) => (2 * (q - 1) * Math.log(q - 1)) / (q - 2) / degree;

const drawColourCount = (random, min, max) => (random.tiny ? 3 : Math.round(random.drawLogUniform(min, max)));

/** Cliques of different sizes under shared hubs, at a beta where the larger order and the smaller do not. */
function createPartialOrder(random) {
  const graph = new BlockGraph();
  const q = drawColourCount(random, 50, 150);
  const hubs = Array.from({ length: random.drawSize(2, 3) }, () => graph.addHub());
  const sizes = [random.drawSize(44, 64)];
  for (let remaining = random.drawItem([1, 1, 2]); remaining > 0; remaining--)
    sizes.push(Math.round(sizes.at(-1) * random.drawUniform(0.6, 0.8)));
  for (const size of sizes) {
    const clique = graph.addBlock(size);
    graph.linkClique([clique]);
    graph.linkBipartite(hubs, [clique]);
  }
  // Just below its transition, the smallest clique is metastable in the ordered phase too.
  const beta = computeCriticalBeta(q, sizes.at(-1) + hubs.length) * random.drawUniform(0.84, 0.97);
  return solvePotts(graph, q, beta, random);
}

/** Two or three cliques near their transitions, in a row. Neighbours are joined by a bridge, share a vertex, or are disjoint. */
function createBridgedCliques(random, maxColourCount = 100) {
  const graph = new BlockGraph();
  const q = drawColourCount(random, 4, maxColourCount);
  const size = random.drawSize(18, 34);
  const cliques = Array.from({ length: random.drawSize(2, 3) }, () => [
    graph.addBlock(size + random.drawSize(-3, 3, 0)),
  ]);
  for (let index = 1; index < cliques.length; index++) {
    const junction = random.drawItem(["bridge", "bridge", "cut vertex", "none"]);
    if (junction === "none") continue;
    const left = graph.addHub();
    const right = junction === "bridge" ? graph.addHub() : left;
    graph.addLink(left, right);
    cliques[index - 1].push(left);
    cliques[index].push(right);
  }
  for (const blocks of cliques) graph.linkClique(blocks);
  return solvePotts(graph, q, computeCriticalBeta(q, size) * random.drawUniform(0.9, 1.25), random);
}

/**
 * An ordered clique whose pins of several colours compete. The colour with the most edges to the clique dominates,
 * though most vertices may be nearer to pins of another.
 */
function createPinMajority(random) {
  const graph = new BlockGraph();
  const q = drawColourCount(random, 20, 100);
  const sizes = [random.drawSize(24, 44), random.drawSize(2, 5)];
  const [major, minor] = sizes.map((size) => graph.addBlock(size));
  graph.linkClique([major, minor]);
  const colours = random.shuffleItems([...Array(q).keys()]);
  const addPins = (count, colour, blocks) =>
    graph.linkBipartite([graph.addBlock(count, { pin: colour })], blocks);
  const decoyCount = random.drawInteger(1, 2);
  addPins(decoyCount, colours[0], [major]);
  const layout = random.drawItem(["concentrated", "uniform", "contested"]);
  if (layout === "concentrated") {
    addPins(Math.ceil((random.drawUniform(0.9, 2) * decoyCount * sizes[0]) / sizes[1]), colours[1], [minor]);
  } else {
    addPins(decoyCount + random.drawInteger(0, 1), colours[1], [major, minor]);
    if (layout === "contested") addPins(random.drawInteger(1, 12), colours[2], [minor]);
  }
  return solvePotts(
    graph,
    q,
    computeCriticalBeta(q, sizes[0] + sizes[1]) * random.drawUniform(0.95, 1.5),
    random,
  );
}

/**
 * A clique that orders only in the colour of its many pins, while a pin of another colour comes first in vertex order.
 * Order and disorder have equal weight at about beta * (size / 2 + pins) = log q, and both are metastable. A second
 * clique, held in the other colour by more edges to pins, prevents a global colour shift from finding the order.
 */
function createPinInducedOrder(random) {
  const graph = new BlockGraph();
  const q = drawColourCount(random, 90, 200);
  const size = random.drawSize(76, 96, 4);
  const beta = (Math.log(q) * random.drawUniform(1.38, 1.5)) / size;
  const clique = graph.addBlock(size);
  const [decoyColour, colour] = random.shuffleItems([...Array(q).keys()]);
  const pinCount = Math.ceil(Math.log(q) / beta - size / 2 + random.drawUniform(0, 1.5));
  const anchor = graph.addBlock(random.drawSize(30, 40, 1));
  const [port, anchorPort] = [graph.addHub(), graph.addHub()];
  graph.linkClique([clique, port]);
  graph.linkClique([anchor, anchorPort]);
  graph.addLink(port, anchorPort);
  graph.linkBipartite([clique, anchor], [graph.addBlock(1, { pin: decoyColour, first: true })]);
  graph.addLink(clique, graph.addBlock(pinCount, { pin: colour }));
  graph.addLink(anchor, graph.addBlock(random.drawSize(60, 70), { pin: decoyColour }));
  return solvePotts(graph, q, beta, random);
}

/** Two ordered cliques joined by many edges. They differ in colour with probability about exp(-beta * width). */
function createWeakCut(random) {
  const q = random.drawInteger(2, 3);
  const [minSize, maxSize, maxWidth] = q === 2 ? [32, 50, 32] : [20, 26, 12];
  const sizes = [0, 1].map((side) => random.drawSize(minSize, maxSize, 3 + side));
  const width = random.drawSize(maxWidth / 2, maxWidth);
  return solveWeakCut(sizes, width, q, random.drawUniform(4, 13) / width, random);
}

/**
 * A small clique near its first-order transition. Chains cross the barrier rarely, so a run that happens to miss
 * the minor phase passes the checks soonest, and reporting from that run is biased.
 */
function createFirstOrder(random) {
  const graph = new BlockGraph();
  const q = drawColourCount(random, 5, 30);
  const size = random.drawSize(18, 44, 6);
  graph.linkClique([graph.addBlock(size)]);
  return solvePotts(graph, q, computeCriticalBeta(q, size) * random.drawUniform(0.88, 1.15), random);
}

/** A complete bipartite graph near its transition, in half of the instances with a pin next to one side. */
function createPottsBipartite(random) {
  const graph = new BlockGraph();
  const q = drawColourCount(random, 5, 60);
  const sizes = [random.drawSize(12, 16), random.drawSize(12, 24, 3)];
  const [left, right] = sizes.map((size) => graph.addBlock(size));
  graph.addLink(left, right);
  if (random.drawUniform() < 0.5)
    graph.addLink(left, graph.addBlock(1, { pin: random.drawInteger(0, q - 1) }));
  const degree = (2 * sizes[0] * sizes[1]) / (sizes[0] + sizes[1]);
  return solvePotts(graph, q, computeCriticalBeta(q, degree) * random.drawUniform(0.85, 1.2), random);
}

/** An antiferromagnet on a complete bipartite graph. Each split of the colours between the sides is a phase. */
function createSplitColours(random) {
  const graph = new BlockGraph();
  const sizes = [random.drawSize(14, 22, 3), random.drawSize(22, 30, 4)];
  graph.addLink(...sizes.map((size) => graph.addBlock(size)));
  const q = random.drawSize(3, 6, 3);
  return solvePotts(graph, q, (-q / sizes[0]) * random.drawLogUniform(0.8, 6), random);
}

/** Weights of 1 leave the distribution unchanged, but select the kernels and the search for general factors. */
function createWeightedCliques(random) {
  const { model, expected } = createBridgedCliques(random, 12);
  const weights = new Float64Array(model.graph.edgeCount).fill(1);
  return { model: potts(model.graph, { q: model.q, beta: model.beta, weights }), expected };
}

export const POTTS_FAMILIES = {
  "potts-weighted-cliques": createWeightedCliques,
  "potts-split-colours": createSplitColours,
  "potts-partial-order": createPartialOrder,
  "potts-bridged-cliques": createBridgedCliques,
  "potts-pin-majority": createPinMajority,
  "potts-pin-induced-order": createPinInducedOrder,
  "potts-weak-cut": createWeakCut,
  "potts-first-order": createFirstOrder,
  "potts-bipartite": createPottsBipartite,
};
