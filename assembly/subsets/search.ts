// Enumerates connected vertex sets by extension (Redelmeier; Wernicke). A set has a queue of candidates, its undecided
// neighbours. Each in turn is first included, which queues its unvisited neighbours, and then excluded. So every set is
// visited once, in O(n) memory.
import { Ints } from "../machine";

/** Subtracted from the key of a vertex while it is in the set, queued or excluded. */
export const VISITED_OFFSET: i32 = 1 << 30;
const UNLIMITED: i32 = 0x7fffffff;
/** The words of `stack` for each member. */
const FRAME_WORDS: i32 = 5;

export class SubsetSearch {
  /** The minimum cost of a vertex that has a neighbour. */
  minCost: i32 = 1;
  size: i32 = 0;

  rootCount: i32 = 0;
  nextRoot: i32 = 0;
  rootStride: i32 = 1;
  rootKey: i32 = 0;
  budget: i32 = 0;

  /** The candidates are `queue[head]` up to `queue[tail - 1]`. */
  head: i32 = 0;
  tail: i32 = 0;
  /** The budget minus the cost of the set. */
  remainingBudget: i32 = 0;
  /** The cost that may still be excluded before the rest of the component is too small to reach the budget. */
  slack: i32 = 0;
  /** The number of inert candidates: see count.ts. */
  inertCount: i32 = 0;
  /** The work done, in nominal nanoseconds. */
  work: f64 = 0;

  constructor(
    public offsets: Ints,
    public neighbours: Ints,
    /** The cost of each vertex: 1 for sets by size, its degree for sets by total degree. */
    public costs: Ints,
    /**
     * Roots have ascending negative keys, and other vertices 0. A vertex is unvisited while its key is above the
     * root's.
     */
    public keys: Ints,
    public queue: Ints,
    public stack: Ints,
    /** The current set is the first `size` of these, each a neighbour of an earlier one. */
    public members: Ints,
    /** A set is found from the first root that it contains. */
    public roots: Ints,
    /** For each root, the initial `slack`. */
    public slacks: Ints,
  ) {}
}

/** Adds a vertex to the set, and queues those of its unvisited neighbours that the budget allows. */
export function pushVertex(search: SubsetSearch, vertex: i32): void {
  const cost = search.costs[vertex];
  const stack = search.stack;
  const frame = FRAME_WORDS * search.size;
  stack[frame] = search.head;
  stack[frame + 1] = search.tail;
  stack[frame + 2] = search.remainingBudget;
  stack[frame + 3] = search.slack - cost;
  stack[frame + 4] = search.inertCount;
  search.members[search.size++] = vertex;
  const remainingBudget = search.remainingBudget - cost;
  search.remainingBudget = remainingBudget;
  if (remainingBudget < search.minCost) {
    search.head = search.tail;
    search.work += 10;
    return;
  }
  const neighbours = search.neighbours;
  const costs = search.costs;
  const keys = search.keys;
  const queue = search.queue;
  const rootKey = search.rootKey;
  const from = search.offsets[vertex];
  const to = search.offsets[vertex + 1];
  let tail = search.tail;
  for (let i = from; i < to; i++) {
    const u = neighbours[i];
    if (keys[u] <= rootKey || costs[u] > remainingBudget) continue;
    keys[u] -= VISITED_OFFSET;
    queue[tail++] = u;
  }
  search.tail = tail;
  search.work += 20 + 3 * (to - from);
}

/** The number of candidates that the last member added to the queue. */
export function countNewCandidates(search: SubsetSearch): i32 {
  return search.tail - search.stack[FRAME_WORDS * (search.size - 1) + 1];
}

/** Removes the last member from the set, and excludes it from the remaining extensions. */
export function popVertex(search: SubsetSearch): void {
  const stack = search.stack;
  const keys = search.keys;
  const queue = search.queue;
  const frame = FRAME_WORDS * --search.size;
  const tail = stack[frame + 1];
  for (let i = search.tail - 1; i >= tail; i--) keys[queue[i]] += VISITED_OFFSET;
  search.head = stack[frame];
  search.tail = tail;
  search.remainingBudget = stack[frame + 2];
  search.slack = stack[frame + 3];
  search.inertCount = stack[frame + 4];
}

/** Dequeues the next candidate within the budget. Returns -1 if there is none, or if the budget is unreachable. */
export function takeCandidate(search: SubsetSearch): i32 {
  if (search.slack < 0) return -1;
  while (search.head < search.tail) {
    const vertex = search.queue[search.head++];
    if (search.costs[vertex] <= search.remainingBudget) return vertex;
    search.work += 2;
  }
  return -1;
}

/** Starts a set from root `index`. Returns false if no set from it can meet the budget. */
export function pushRoot(search: SubsetSearch, index: i32): bool {
  const root = search.roots[index];
  search.work += 5;
  if (search.costs[root] > search.budget || search.slacks[index] < 0) return false;
  search.rootKey = search.keys[root];
  search.remainingBudget = search.budget;
  search.slack = search.slacks[index];
  pushVertex(search, root);
  return true;
}

export function pushNextRoot(search: SubsetSearch): bool {
  while (search.nextRoot < search.rootCount) {
    const index = search.nextRoot;
    search.nextRoot += search.rootStride;
    if (pushRoot(search, index)) return true;
  }
  return false;
}

/** Moves to the next set within the budget and returns its size, or 0 when all have been visited. */
export function advanceToSubset(search: SubsetSearch): i32 {
  while (search.size > 0) {
    const vertex = takeCandidate(search);
    if (vertex >= 0) {
      pushVertex(search, vertex);
      return search.size;
    }
    popVertex(search);
  }
  return pushNextRoot(search) ? 1 : 0;
}

/** Abandons the current search. The next uses every `stride`-th root from `first`. */
export function rewindSubsets(search: SubsetSearch, first: i32, stride: i32): void {
  while (search.size > 0) popVertex(search);
  search.nextRoot = first;
  search.rootStride = stride;
}

/**
 * Starts a search for the sets that contain any of the first `rootCount` roots. The host fills in `roots` and `slacks`.
 */
export function startSubsetSearch(search: SubsetSearch, rootCount: i32, budget: i32, minCost: i32): void {
  rewindSubsets(search, 0, 1);
  search.rootCount = rootCount;
  search.budget = budget;
  search.minCost = minCost;
  for (let i = 0; i < rootCount; i++) search.keys[search.roots[i]] = i - rootCount;
}

/** Starts a search for all sets within `budget` that contain u or v, abandoning any earlier search. u may equal v. */
export function startSubsetSearchAtEdge(search: SubsetSearch, u: i32, v: i32, budget: i32): void {
  rewindSubsets(search, 0, 1);
  for (let i = 0; i < search.rootCount; i++) search.keys[search.roots[i]] = 0;
  search.roots[0] = u;
  search.roots[1] = v;
  search.slacks[0] = UNLIMITED;
  search.slacks[1] = UNLIMITED;
  startSubsetSearch(search, u == v ? 1 : 2, budget, search.minCost);
}

export function createSubsetSearch(
  offsets: Ints,
  neighbours: Ints,
  costs: Ints,
  keys: Ints,
  queue: Ints,
  stack: Ints,
  members: Ints,
  roots: Ints,
  slacks: Ints,
): SubsetSearch {
  return new SubsetSearch(offsets, neighbours, costs, keys, queue, stack, members, roots, slacks);
}
