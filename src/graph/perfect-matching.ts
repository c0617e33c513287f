// Perfect matchings of a graph: one of them, by Edmonds' blossom algorithm (1965), and the edges that others may use.
import { edgeEnds, type Graph } from "./graph.ts";

export const UNMATCHED = -1;

/** Breadth-first searches for augmenting paths. Each takes time in proportion to the part of the graph that it visits. */
class AugmentingSearch {
  /** The vertex before each on an alternating path from the root that ends with an unmatched edge. */
  private readonly parents: Int32Array;
  /** A union-find forest of the blossoms, whose roots are their bases. */
  private readonly bases: Int32Array;
  private readonly isEven: Uint8Array;
  private readonly marks: Int32Array;
  private mark = 0;
  /** The vertices at even distance from the root. */
  private queue: number[] = [];

  constructor(
    private readonly graph: Graph,
    private readonly mates: Int32Array,
  ) {
    this.parents = new Int32Array(mates.length).fill(UNMATCHED);
    this.bases = mates.map((_, v) => v);
    this.isEven = new Uint8Array(mates.length);
    this.marks = new Int32Array(mates.length);
  }

  /** Matches `root` along an augmenting path, and says whether there is one. */
  augmentFrom(root: number): boolean {
    const { mates, parents, bases, isEven } = this;
    this.queue = [];
    this.addEvenVertex(root);
    const end = this.findPathEnd();
    for (let v = end; v !== UNMATCHED;) {
      const parent = parents[v];
      const next = mates[parent];
      mates[(mates[v] = parent)] = v;
      v = next;
    }
    // Every vertex that the search labelled is even, or the mate of an even one.
    for (const even of this.queue) {
      for (const v of [even, mates[even]]) {
        if (v === UNMATCHED) continue;
        parents[v] = UNMATCHED;
        bases[v] = v;
        isEven[v] = 0;
      }
    }
    return end !== UNMATCHED;
  }

  private addEvenVertex(v: number): void {
    this.isEven[v] = 1;
    this.queue.push(v);
  }

  private findPathEnd(): number {
    const { mates, parents, isEven, queue } = this;
    const { offsets, neighbours } = this.graph;
    for (const v of queue) {
      for (let i = offsets[v]; i < offsets[v + 1]; i++) {
        const u = neighbours[i];
        if (isEven[u]) {
          if (this.findBase(u) !== this.findBase(v)) this.contractBlossom(u, v);
        } else if (parents[u] === UNMATCHED) {
          parents[u] = v;
          if (mates[u] === UNMATCHED) return u;
          this.addEvenVertex(mates[u]);
        }
      }
    }
    return UNMATCHED;
  }

  private findBase(vertex: number): number {
    const { bases } = this;
    let v = vertex;
    while (bases[v] !== v) v = bases[v] = bases[bases[v]];
    return v;
  }

  /** The base of the blossom at which the paths from two even vertices to the root meet. */
  private findCommonBase(first: number, second: number): number {
    const { mates, parents, marks } = this;
    const mark = ++this.mark;
    for (let [v, other] = [first, second]; ; [v, other] = [other, v]) {
      if (v === UNMATCHED) continue;
      v = this.findBase(v);
      if (marks[v] === mark) return v;
      marks[v] = mark;
      v = mates[v] === UNMATCHED ? UNMATCHED : parents[mates[v]];
    }
  }

  private contractBlossom(first: number, second: number): void {
    const { mates, parents, bases, isEven } = this;
    const base = this.findCommonBase(first, second);
    const members: number[] = [];
    for (let [v, previous] of [
      [first, second],
      [second, first],
    ]) {
      while (this.findBase(v) !== base) {
        parents[v] = previous;
        previous = mates[v];
        if (!isEven[previous]) this.addEvenVertex(previous);
        members.push(v, previous);
        v = parents[previous];
      }
    }
    // Merging any earlier would end a walk inside an inner blossom.
    for (const v of members) bases[this.findBase(v)] = base;
  }
}

/** Karp and Sipser's heuristic: takes edges in `order`, but first matches any vertex that has one unmatched neighbour. */
function matchGreedily(graph: Graph, order: Iterable<number>): Int32Array {
  const { vertexCount, offsets, neighbours } = graph;
  const ends = edgeEnds(graph);
  const mates = new Int32Array(vertexCount).fill(UNMATCHED);
  const degrees = mates.map((_, v) => offsets[v + 1] - offsets[v]);
  const leaves: number[] = [];
  degrees.forEach((degree, v) => degree === 1 && leaves.push(v));
  function removeVertex(v: number): void {
    for (let i = offsets[v]; i < offsets[v + 1]; i++)
      if (--degrees[neighbours[i]] === 1) leaves.push(neighbours[i]);
  }
  function addEdge(u: number, v: number): void {
    if (mates[u] !== UNMATCHED || mates[v] !== UNMATCHED) return;
    mates[(mates[u] = v)] = u;
    removeVertex(u);
    removeVertex(v);
  }
  for (const edge of order) {
    for (let leaf; (leaf = leaves.pop()) !== undefined;)
      for (let i = offsets[leaf]; i < offsets[leaf + 1]; i++) addEdge(leaf, neighbours[i]);
    addEdge(ends[2 * edge], ends[2 * edge + 1]);
  }
  return mates;
}

/** The mate of each vertex in a perfect matching that favours the early edges of `order`, or undefined if there is none. */
export function findPerfectMatching(graph: Graph, order: Iterable<number>): Int32Array | undefined {
  const mates = matchGreedily(graph, order);
  const search = new AugmentingSearch(graph, mates);
  for (let v = 0; v < mates.length; v++)
    if (mates[v] === UNMATCHED && !search.augmentFrom(v)) return undefined;
  return mates;
}

/** The strongly connected components of the arcs from each vertex to its neighbours' mates (Tarjan). O(n + m). */
function labelAlternatingComponents({ offsets, neighbours }: Graph, mates: Int32Array): Int32Array {
  const labels = new Int32Array(mates.length).fill(-1);
  const [indices, lowLinks] = [new Int32Array(mates.length), new Int32Array(mates.length)];
  const cursors = offsets.slice();
  const pending: number[] = [];
  let visitCount = 0;
  for (let root = 0; root < mates.length; root++) {
    for (const path = indices[root] ? [] : [root]; path.length > 0;) {
      const v = path[path.length - 1];
      if (!indices[v]) {
        indices[v] = lowLinks[v] = ++visitCount;
        pending.push(v);
      }
      if (cursors[v] < offsets[v + 1]) {
        const next = mates[neighbours[cursors[v]]];
        // The arc is examined again after the search returns from `next`.
        if (!indices[next]) path.push(next);
        else {
          if (labels[next] < 0) lowLinks[v] = Math.min(lowLinks[v], lowLinks[next]);
          cursors[v]++;
        }
        continue;
      }
      path.pop();
      if (lowLinks[v] === indices[v]) while (labels[v] < 0) labels[pending.pop()!] = v;
    }
  }
  return labels;
}

/**
 * Given a perfect matching, 1 for each edge that is in a fractional perfect matching. No other edge is in a perfect
 * matching; on a bipartite graph each of these is in one (Dulmage and Mendelsohn). O(n + m).
 */
export function markUsableEdges(graph: Graph, mates: Int32Array): Uint8Array {
  const labels = labelAlternatingComponents(graph, mates);
  const ends = edgeEnds(graph);
  return new Uint8Array(graph.edgeCount).map((_, e) =>
    Number(labels[ends[2 * e]] === labels[mates[ends[2 * e + 1]]]),
  );
}
