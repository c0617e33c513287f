import type { Arena, Ints, Kernels } from "../../engine/arena.ts";

export interface SubsetSearch {
  handle: ReturnType<Kernels["createSubsetSearch"]>;
  /** The current set, after `advanceToSubset`. */
  members: Ints;
  roots: Ints;
  slacks: Ints;
}

export interface SearchSize {
  /** The maximum number of vertices in a set. */
  maxSetSize: number;
  /** The maximum number of roots. Default: the two ends of an edge. */
  roots?: number;
}

/** Allocates a search (see assembly/subsets/search.ts) over a graph and its vertex costs that are in the arena. */
export function createSubsetSearch(
  arena: Arena,
  { offsets, neighbours, costs }: Record<"offsets" | "neighbours" | "costs", Ints>,
  { maxSetSize, roots: rootCount = 2 }: SearchSize,
): SubsetSearch {
  const n = costs.view.length;
  const depth = Math.min(n, maxSetSize);
  // Vector copies read a little past the members, and the closed forms write one past the queue.
  const members = arena.ints(depth + 4);
  const [keys, queue, stack] = [arena.ints(n), arena.ints(n + 1), arena.ints(5 * depth)];
  const [roots, slacks] = [arena.ints(rootCount), arena.ints(rootCount)];
  const handle = arena.kernels.createSubsetSearch(
    offsets,
    neighbours,
    costs,
    keys,
    queue,
    stack,
    members,
    roots,
    slacks,
  );
  return { handle, members, roots, slacks };
}
