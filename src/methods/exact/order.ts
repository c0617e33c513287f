// Elimination orders, and the contraction tree of each.
import type { CoreComponent } from "./core.ts";

/** A binary tree over a component's edges, in postfix form: an edge's position, or JOIN for the product of the last two. */
export type ContractionTree = number[];
export const JOIN = -1;

type Edges = Pick<CoreComponent, "first" | "second">;

/** Adds the edge uv if it is absent, and returns whether it did. The lists may still contain eliminated variables. */
function addFillEdge(lists: number[][], u: number, v: number): boolean {
  const [list, target] = lists[u].length < lists[v].length ? [lists[u], v] : [lists[v], u];
  let index = list.length - 1;
  while (index >= 0 && list[index] !== target) index--;
  if (index < 0) {
    lists[u].push(v);
    lists[v].push(u);
    return true;
  }
  // Move-to-back heuristic: the edge between two hubs is looked up repeatedly.
  list[index] = list[list.length - 1];
  list[list.length - 1] = target;
  return false;
}

/** The greedy minimum-degree order, or undefined if a degree at elimination exceeds `maxWidth`. */
export function findMinimumDegreeOrder(
  count: number,
  { first, second }: Edges,
  maxWidth: number,
): number[] | undefined {
  const lists: number[][] = [];
  for (let v = 0; v < count; v++) lists.push([]);
  for (let e = 0; e < first.length; e++) {
    if (second[e] < 0) continue;
    lists[first[e]].push(second[e]);
    lists[second[e]].push(first[e]);
  }
  const degrees = lists.map((list) => list.length);
  const queues: (number[] | undefined)[] = [];
  let minDegree = 0;
  const enqueue = (v: number): void => {
    if (degrees[v] <= maxWidth) (queues[degrees[v]] ??= []).push(v);
    minDegree = Math.min(minDegree, degrees[v]);
  };
  for (let v = 0; v < count; v++) enqueue(v);

  const order: number[] = [];
  while (order.length < count) {
    while (!queues[minDegree]?.length) if (++minDegree > maxWidth) return undefined;
    const v = queues[minDegree]!.pop()!;
    if (degrees[v] !== minDegree) continue;
    degrees[v] = -1;
    order.push(v);
    const neighbours = lists[v].filter((u) => degrees[u] >= 0);
    for (let i = 0; i < neighbours.length; i++) {
      const u = neighbours[i];
      if (lists[u].length > 2 * degrees[u]-- + 8) lists[u] = lists[u].filter((w) => degrees[w] >= 0);
      for (let j = 0; j < i; j++) {
        if (!addFillEdge(lists, u, neighbours[j])) continue;
        degrees[u]++;
        degrees[neighbours[j]]++;
      }
    }
    for (const u of neighbours) enqueue(u);
  }
  return order;
}

/** Lists the leaves and joins below `root`. Node `leafCount + i` has children `children[2 i]` and `children[2 i + 1]`. */
export function toPostfix(leafCount: number, children: ArrayLike<number>, root: number): ContractionTree {
  const tree: ContractionTree = [];
  for (const pending = [root]; pending.length > 0;) {
    const node = pending.pop()!;
    tree.push(node < leafCount ? node : JOIN);
    if (node >= leafCount)
      pending.push(children[2 * (node - leafCount)], children[2 * (node - leafCount) + 1]);
  }
  return tree.reverse();
}

/** For each variable in turn, multiplies the tables that have it, and then its remaining edges one by one. */
export function buildContractionTree({ first, second }: Edges, order: number[]): ContractionTree {
  const ranks = order.slice();
  order.forEach((v, rank) => (ranks[v] = rank));
  // Each edge is in two linked lists, at 2 e for its earlier end and at 2 e + 1 for its later one.
  const heads = order.map(() => -1);
  const next: number[] = [];
  const earlierRanks = first.map((u, e) => (second[e] < 0 ? ranks[u] : Math.min(ranks[u], ranks[second[e]])));
  for (let e = 0; e < first.length; e++) {
    next.push(heads[earlierRanks[e]]);
    heads[earlierRanks[e]] = 2 * e;
    const laterRank = second[e] < 0 ? -1 : Math.max(ranks[first[e]], ranks[second[e]]);
    next.push(laterRank < 0 ? -1 : heads[laterRank]);
    if (laterRank >= 0) heads[laterRank] = 2 * e + 1;
  }

  const children: number[] = [];
  const join = (a: number, b: number): number => (a < 0 ? b : first.length + children.push(a, b) / 2 - 1);
  const unionParents = order.map((_, rank) => rank);
  const products = order.map(() => -1);
  for (let rank = 0; rank < order.length; rank++) {
    for (let index = heads[rank]; index >= 0; index = next[index]) {
      if (index % 2 === 0) continue;
      let root = earlierRanks[index >> 1];
      for (; unionParents[root] !== root; root = unionParents[root])
        unionParents[root] = unionParents[unionParents[root]];
      if (root === rank) continue;
      unionParents[root] = rank;
      products[rank] = join(products[rank], products[root]);
    }
    for (const pinned of [true, false]) {
      for (let index = heads[rank]; index >= 0; index = next[index])
        if (index % 2 === 0 && second[index >> 1] < 0 === pinned)
          products[rank] = join(products[rank], index >> 1);
    }
  }
  return toPostfix(first.length, children, products[order.length - 1]);
}
