import { edgeEnds, toGraph } from "spinlane";

/**
 * A graph given as blocks of interchangeable vertices. A link joins every vertex of one block to every vertex of
 * another; a block linked to itself is a clique. Z is then a sum over occupation counts, whatever the treewidth.
 */
export class BlockGraph {
  /**
   * `{ size, weight, pin, hub, first }`. `weight` is a hard-core fugacity, a `hub` is one vertex that the Potts oracle
   * conditions on, and a `first` block gets the lowest vertex indices.
   */
  blocks = [];
  /** `{ a, b, weight }` with block indices a <= b: `weight` is the fugacity of each edge in a matching. */
  links = [];

  addBlock(size, properties = {}) {
    return this.blocks.push({ size, ...properties }) - 1;
  }

  addHub(properties = {}) {
    return this.addBlock(1, { hub: true, ...properties });
  }

  addLink(a, b, weight = 1) {
    const link = { a: Math.min(a, b), b: Math.max(a, b), weight };
    if (this.countEdges(link) > 0) this.links.push(link);
  }

  /** Makes one clique of the blocks. */
  linkClique(blocks, weight = 1) {
    blocks.forEach((a, index) => blocks.slice(index).forEach((b) => this.addLink(a, b, weight)));
  }

  linkBipartite(leftBlocks, rightBlocks, weight = 1) {
    for (const a of leftBlocks) for (const b of rightBlocks) this.addLink(a, b, weight);
  }

  countEdges({ a, b }) {
    const size = this.blocks[a].size;
    return a === b ? (size * (size - 1)) / 2 : size * this.blocks[b].size;
  }

  /** The graph with its vertices in random order, the vertices of each block, the edge indices of each link, and the pins. */
  expandGraph(random) {
    const labels = random.shuffleItems(this.blocks.flatMap(({ size }, block) => Array(size).fill(block)));
    labels.sort((a, b) => Number(!this.blocks[a].first) - Number(!this.blocks[b].first));
    const blockVertices = this.blocks.map((_, block) =>
      [...labels.keys()].filter((v) => labels[v] === block),
    );
    const linkPairs = this.links.map(({ a, b }) =>
      blockVertices[a].flatMap((u) => blockVertices[b].filter((v) => a !== b || u < v).map((v) => [u, v])),
    );
    const graph = toGraph(linkPairs.flat(), { vertexCount: labels.length });
    const findEdge = indexEdges(graph);
    return {
      graph,
      blockVertices,
      linkEdges: linkPairs.map((pairs) => pairs.map(findEdge)),
      pins: this.blocks.flatMap(({ pin }, block) =>
        pin === undefined ? [] : blockVertices[block].map((v) => [v, pin]),
      ),
    };
  }
}

/** A function from a pair of adjacent vertices to the index of their edge. */
export function indexEdges(graph) {
  const ends = edgeEnds(graph);
  const indices = new Map(
    Array.from({ length: graph.edgeCount }, (_, e) => [`${ends[2 * e]},${ends[2 * e + 1]}`, e]),
  );
  return ([u, v]) => indices.get(u < v ? `${u},${v}` : `${v},${u}`);
}

/** The mean of the statistic and one `[site, marginal]` for each class, from the expected total of each class of sites. */
export function summariseClasses(classSites, classTotals) {
  return {
    mean: classTotals.reduce((sum, total) => sum + total, 0),
    marginals: classSites.map((sites, index) => [sites[0], classTotals[index] / sites.length]),
  };
}
