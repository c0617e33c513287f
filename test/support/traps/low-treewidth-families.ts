// Graphs of low treewidth with a sampling method forced. The expected values come from the library's elimination, which
// shares no logic with the samplers.
import {
  colouring,
  count,
  edgeEnds,
  estimate,
  hardcore,
  ising,
  matching,
  mrf,
  potts,
  toGraph,
} from "spinlane";

/** A strip of the square lattice with edges removed, or a random partial k-tree, whose early vertices are hubs. */
function createGraph(random, maxWidth, hasPerfectMatching = false) {
  const width = random.drawSize(2, maxWidth);
  const vertexCount = random.drawSize(20, 70, 7);
  const isStrip = random.drawUniform() < 0.5;
  const bags = [[...Array(width).keys()]];
  const pairs = [];
  for (let v = 1; v < vertexCount; v++) {
    if (isStrip) {
      if (v % width) pairs.push([v - 1, v]);
      if (v >= width) pairs.push([v - width, v]);
    } else if (v >= width) {
      const bag = random.drawItem(bags);
      pairs.push(...bag.map((u) => [u, v]));
      bags.push(bag.with(random.drawInteger(0, width - 1), v));
    }
  }
  const retainedFraction = random.drawUniform(0.75, 1);
  const retained = random.shuffleItems(pairs).slice(0, Math.ceil(retainedFraction * pairs.length));
  if (!hasPerfectMatching) return toGraph(retained, { vertexCount });
  const planted = Array.from({ length: Math.ceil(vertexCount / 2) }, (_, k) => [2 * k, 2 * k + 1]);
  return toGraph([...retained, ...planted], { vertexCount: 2 * planted.length });
}

async function solveByElimination(model, estimateMethods, random) {
  const { logZ } = await count(model, { method: "exact", digits: 0, workers: 1 });
  const {
    mean,
    colourMarginals,
    marginals = colourMarginals,
  } = await estimate(model, {
    method: "exact",
    marginals: true,
    seed: 1,
    workers: 1,
  });
  return {
    model,
    expected: { logZ: logZ.value, mean: mean.value, marginals: [...marginals.values.entries()] },
    methods: { estimate: random.drawItem(estimateMethods), count: "anneal" },
  };
}

/** One fugacity, or a weight for each site within a factor 10 of it; in a third of the instances `pinnedSite` is occupied. */
function drawOccupancyOptions(random, siteCount, pinnedSite, maxLambda) {
  const lambda = random.drawLogUniform(0.3, maxLambda);
  const drawWeight = () => lambda * random.drawLogUniform(0.1, 10);
  return {
    lambda,
    weights: random.drawUniform() < 0.5 ? Float64Array.from({ length: siteCount }, drawWeight) : undefined,
    pins: random.drawUniform() < 1 / 3 ? [[pinnedSite, 1]] : undefined,
  };
}

/** A weight for each site, within a factor of 1 to 1000 of `lambda`. */
function drawSpreadWeights(random, siteCount, lambda) {
  const spread = random.drawItem([1, 3, 30, 1000]);
  return Float64Array.from({ length: siteCount }, () => lambda * random.drawLogUniform(1 / spread, spread));
}

const OCCUPANCY_METHODS = ["glauber", "glauber", "tempering", "cftp"];

export const LOW_TREEWIDTH_FAMILIES = {
  "hardcore-low-treewidth"(random) {
    const graph = createGraph(random, 7);
    const options = drawOccupancyOptions(random, graph.vertexCount, graph.vertexCount - 1, 50);
    return solveByElimination(hardcore(graph, options), OCCUPANCY_METHODS, random);
  },
  "matching-low-treewidth"(random) {
    const graph = createGraph(random, 6);
    const options = drawOccupancyOptions(random, graph.edgeCount, [...edgeEnds(graph).subarray(0, 2)], 100);
    return solveByElimination(matching(graph, options), OCCUPANCY_METHODS, random);
  },
  "hardcore-high-fugacity"(random) {
    const graph = createGraph(random, 7);
    const options = drawOccupancyOptions(random, graph.vertexCount, graph.vertexCount - 1, 1000);
    return solveByElimination(hardcore(graph, options), ["cliques"], random);
  },
  "matching-high-fugacity"(random) {
    const graph = createGraph(random, 6);
    const weights = drawSpreadWeights(random, graph.edgeCount, random.drawLogUniform(10, 1e12));
    return solveByElimination(matching(graph, { weights }), ["worm"], random);
  },
  "matching-perfect"(random) {
    const graph = createGraph(random, 6, true);
    const weights = drawSpreadWeights(random, graph.edgeCount, 1);
    return solveByElimination(matching(graph, { weights, perfect: true }), ["worm"], random);
  },
  "potts-low-treewidth"(random) {
    const graph = createGraph(random, 4);
    const q = random.drawSize(2, 8, 3);
    // The transition of the square lattice, rescaled from its degree 4.
    const criticalBeta = (Math.log1p(Math.sqrt(q)) * 2 * graph.vertexCount) / graph.edgeCount;
    const pinnedVertices = random
      .shuffleItems([...Array(graph.vertexCount).keys()])
      .slice(0, random.drawItem([0, 0, 1, 4]));
    const pins = pinnedVertices.map((v) => [v, random.drawInteger(0, q - 1)]);
    const model = potts(graph, { q, beta: criticalBeta * random.drawUniform(0.6, 2), pins });
    return solveByElimination(model, ["glauber", "swendsen-wang", "tempering"], random);
  },
  /** Frustration, zero couplings, hubs and pins, from a tiny to a huge beta. */
  "ising-low-treewidth"(random) {
    const graph = createGraph(random, 6);
    const drawWeight = random.drawItem([
      () => 1,
      () => random.drawItem([1, -1, 1, -1, 0]),
      () => random.drawUniform(-2, 2),
    ]);
    const fieldScale = random.drawItem([0, 0.05, 1]);
    const model = ising(graph, {
      beta: random.drawItem([1e-9, 1e4, ...Array(8).fill(random.drawLogUniform(0.2, 2.5))]),
      weights: Float64Array.from({ length: graph.edgeCount }, drawWeight),
      fields: Float64Array.from({ length: graph.vertexCount }, () => fieldScale * random.drawUniform(-1, 1)),
      spins: random.drawItem(["plus-minus", "plus-minus", "01"]),
      pins:
        random.drawUniform() < 1 / 3
          ? [[random.drawInteger(0, graph.vertexCount - 1), random.drawInteger(0, 1)]]
          : undefined,
    });
    return solveByElimination(model, ["glauber", "swendsen-wang", "tempering", "cftp"], random);
  },
  "potts-signed-low-treewidth"(random) {
    const graph = createGraph(random, 4);
    const drawWeight = () => random.drawItem([0, 1, 1, -1, random.drawUniform(-2, 2)]);
    const weights = random.drawItem([undefined, Float64Array.from({ length: graph.edgeCount }, drawWeight)]);
    const model = potts(graph, {
      q: random.drawSize(2, 5, 3),
      beta: -random.drawLogUniform(0.3, 8),
      weights,
    });
    return solveByElimination(model, ["glauber", "kempe", "tempering"], random);
  },
  // A graph of treewidth 3 can be coloured with 4 colours, though often with frozen vertices.
  "colouring-low-treewidth"(random) {
    const model = colouring(createGraph(random, 3), { q: random.drawSize(4, 6, 4), pins: [[0, 1]] });
    return solveByElimination(model, ["glauber", "kempe", "tempering"], random);
  },
  // No entry for state 0 of both variables is 0, so there is a configuration.
  async "mrf-low-treewidth"(random) {
    const graph = createGraph(random, 4);
    const stateCounts = Array.from({ length: graph.vertexCount }, () => random.drawInteger(2, 4));
    const [range, zeroFraction] = [random.drawLogUniform(1.5, 30), random.drawItem([0, 0.05, 0.25])];
    const drawEntry = (_, index) =>
      index > 0 && random.drawUniform() < zeroFraction ? 0 : random.drawLogUniform(1 / range, range);
    const factors = Array.from({ length: graph.edgeCount }, (_, e) => {
      const [u, v] = edgeEnds(graph).subarray(2 * e);
      return { variables: [u, v], table: Array.from({ length: stateCounts[u] * stateCounts[v] }, drawEntry) };
    });
    const tables = { stateCounts, factors };
    return {
      ...(await solveByElimination(mrf(tables), ["glauber", "tempering", "population"], random)),
      tables,
    };
  },
};
