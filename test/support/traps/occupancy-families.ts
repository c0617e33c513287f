// Hard-core and matching instances.
import { BlockGraph } from "./block-graph.ts";
import { solveHardcore, solveMatching } from "./occupancy-oracle.ts";

/** Elimination solves dense hard-core graphs, so those instances name a sampling method. */
const drawHardcoreMethods = (random) => ({
  estimate: random.drawItem(["glauber", "tempering"]),
  count: "anneal",
});

/** The fugacity at which `size` independent vertices have total weight exp(logWeight). */
const computeFugacity = (size, logWeight) => Math.expm1(logWeight / size);

/**
 * Complete bipartite blocks joined by bridges and a hub, with pins. The two sides of a block have comparable weight but
 * different sizes and fugacities, so the heaviest phase takes the small side in some blocks and the large side in others.
 */
function createHardcoreBlocks(random) {
  const graph = new BlockGraph();
  const addVertex = (pin) => graph.addBlock(1, { weight: random.drawLogUniform(0.3, 30), pin });
  const hub = addVertex(random.drawItem([undefined, undefined, 0]));
  let previousPort;
  for (let remaining = random.drawSize(1, 4); remaining > 0; remaining--) {
    const logWeight = random.drawLogUniform(3, 24);
    const [left, right] = [0, 1].map(() => {
      const size = random.drawSize(4, 16);
      const weight = computeFugacity(size + 1, logWeight * random.drawUniform(0.8, 1.2));
      return [graph.addBlock(size, { weight }), graph.addBlock(1, { weight })];
    });
    graph.linkBipartite(left, right);
    if (previousPort !== undefined) graph.addLink(previousPort, left[1]);
    previousPort = right[1];
    if (random.drawUniform() < 0.5) graph.addLink(hub, left[0]);
    if (random.drawUniform() < 0.2) graph.addLink(addVertex(1), right[1]);
  }
  return { ...solveHardcore(graph, random), methods: drawHardcoreMethods(random) };
}

/**
 * A blow-up of a random graph with a planted independent set. The planted blocks have about the same degree as the
 * others and a lower fugacity, so no greedy order prefers them.
 */
function createHardcorePlanted(random) {
  const graph = new BlockGraph();
  const [blockCount, plantedCount] = [random.drawSize(14, 20, 6), random.drawSize(4, 6)];
  const lambda = random.drawLogUniform(0.2, 4);
  const density = random.drawUniform(0.7, 0.9);
  const innerDensity = density * (1 - plantedCount / (blockCount - plantedCount) / 2);
  for (let block = 0; block < blockCount; block++) {
    const weight = lambda * (block < plantedCount ? 1 : random.drawUniform(1, 1.4));
    graph.addBlock(random.drawSize(3, 6), { weight });
    if (block < plantedCount) continue;
    if (random.drawUniform() < 0.15) graph.linkClique([block]);
    for (let other = 0; other < block; other++)
      if (random.drawUniform() < (other < plantedCount ? density : innerDensity)) graph.addLink(other, block);
  }
  return { ...solveHardcore(graph, random), methods: drawHardcoreMethods(random) };
}

/** Attaches a clique, too wide for elimination, by one edge at each of the `ports`. Two ports leave no bridge. */
function attachClique(graph, ports, weight, random) {
  const cliquePorts = ports.map(() => graph.addBlock(1));
  graph.linkClique([...cliquePorts, graph.addBlock(random.drawSize(30, 33))], weight);
  ports.forEach((port, index) => graph.addLink(port, cliquePorts[index], weight));
}

/**
 * A path with 2k + 1 heavy edges. Its k even edges are the heaviest, so every greedy matching takes them, but the
 * k + 1 odd edges together weigh `advantage` times as much.
 */
function createAugmentingPath(random) {
  const graph = new BlockGraph();
  const k = random.drawSize(6, 14);
  const oddWeight = random.drawLogUniform(1e6, 1e13);
  const advantage = random.drawLogUniform(0.3, 300);
  const evenWeight = oddWeight * (oddWeight / advantage) ** (1 / k);
  const path = Array.from({ length: 2 * k + 2 }, () => graph.addBlock(1));
  for (let edge = 0; edge <= 2 * k; edge++)
    graph.addLink(
      path[edge],
      path[edge + 1],
      (edge % 2 ? evenWeight : oddWeight) * random.drawUniform(0.9, 1.1),
    );
  const ports = [path[0], path.at(-1)].slice(random.drawInteger(0, 1));
  attachClique(graph, ports, random.drawLogUniform(1e-3, 0.1), random);
  return solveMatching(graph, random);
}

/** A chain of even cycles at a high fugacity. Its near-perfect matchings are far apart under single-edge moves. */
function createCycleChain(random) {
  const graph = new BlockGraph();
  const lambda = random.drawLogUniform(3, 1e5);
  const ends = [graph.addBlock(1)];
  let previous = ends[0];
  for (let remaining = random.drawSize(2, 10, 1); remaining > 0; remaining--) {
    const cycle = Array.from({ length: 2 * random.drawSize(2, 4) }, () => graph.addBlock(1));
    cycle.forEach((vertex, index) => graph.addLink(vertex, cycle.at(index - 1), lambda));
    graph.addLink(previous, cycle[0], lambda);
    previous = cycle[cycle.length / 2];
  }
  ends.push(graph.addBlock(1));
  graph.addLink(previous, ends[1], lambda);
  attachClique(graph, ends.slice(random.drawInteger(0, 1)), random.drawItem([lambda, 0.01, 0.01]), random);
  return solveMatching(graph, random);
}

/** Cliques and complete bipartite blocks that compete for shared hubs. Parity decides which block a hub is matched into. */
function createMatchingBlocks(random) {
  const graph = new BlockGraph();
  const lambda = random.drawLogUniform(0.1, 300);
  const isUniform = random.drawUniform() < 0.5;
  const drawWeight = () => (isUniform ? lambda : lambda * random.drawLogUniform(0.1, 10));
  const hubs = graph.addBlock(random.drawSize(1, 3, 1));
  for (let remaining = random.drawSize(2, 3); remaining > 0; remaining--) {
    const size = random.drawSize(5, 12);
    const block = graph.addBlock(size);
    graph.addLink(hubs, block, drawWeight());
    const partner = random.drawUniform() < 0.5 ? block : graph.addBlock(size + random.drawInteger(-1, 1));
    graph.addLink(block, partner, drawWeight());
  }
  const methods = { estimate: random.drawItem(["glauber", "tempering"]), count: "anneal" };
  return { ...solveMatching(graph, random), methods };
}

export const OCCUPANCY_FAMILIES = {
  "hardcore-blocks": createHardcoreBlocks,
  "hardcore-planted": createHardcorePlanted,
  "matching-augmenting-path": createAugmentingPath,
  "matching-cycle-chain": createCycleChain,
  "matching-blocks": createMatchingBlocks,
};
