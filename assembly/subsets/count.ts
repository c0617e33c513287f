// Counts connected sets without enumerating them all:
// - A candidate of cost 1 that adds no new neighbour is inert: including it changes only the remaining budget. Inert
//   candidates are deferred, and the choices among them are counted by a binomial coefficient.
// - If all costs are 1, the number of choices of the last three members has a closed form.
import { Floats, Ints } from "../machine";
import {
  pushVertex,
  pushNextRoot,
  popVertex,
  countNewCandidates,
  takeCandidate,
  VISITED_OFFSET,
  SubsetSearch,
} from "./search";

/** Terms and the running sum stay below this, so that their sum is exact. */
const LIMB: f64 = 4503599627370496.0;

export class SubsetCounter {
  constructor(
    public search: SubsetSearch,
    /** Whether sets that leave some of the budget unused count too. */
    public upTo: bool,
    public unitCosts: bool,
    /** Zero between calls, for each vertex. */
    public pairCounts: Ints,
    /** The count is `total[0] + 2^52 total[1]`, and the deferred terms. */
    public total: Floats,
    /**
     * Terms too large for a double, which the host computes: their number, then `inertCount, remainingBudget` for each.
     */
    public deferred: Ints,
  ) {}
}

export function createSubsetCounter(
  search: SubsetSearch,
  upTo: i32,
  unitCosts: i32,
  pairCounts: Ints,
  total: Floats,
  deferred: Ints,
): SubsetCounter {
  return new SubsetCounter(search, upTo != 0, unitCosts != 0, pairCounts, total, deferred);
}

function addToTotal(total: Floats, term: f64): void {
  total[0] += term;
  if (total[0] < LIMB) return;
  total[0] -= LIMB;
  total[1] += 1;
}

/** Counts the ways to finish the set with inert candidates alone. */
function addInertChoices(counter: SubsetCounter): void {
  const inertCount = counter.search.inertCount;
  const remainingBudget = counter.search.remainingBudget;
  if (remainingBudget > inertCount && !counter.upTo) return;
  const last = counter.upTo
    ? remainingBudget < inertCount
      ? remainingBudget
      : inertCount
    : remainingBudget < inertCount - remainingBudget
      ? remainingBudget
      : inertCount - remainingBudget;
  let binomial: f64 = 1;
  let sum: f64 = 1;
  for (let j = 1; j <= last; j++) {
    binomial *= inertCount - j + 1;
    if (binomial + sum >= LIMB) {
      const deferred = counter.deferred;
      const index = 2 * deferred[0]++;
      deferred[index + 1] = inertCount;
      deferred[index + 2] = remainingBudget;
      return;
    }
    binomial /= j;
    sum += binomial;
  }
  addToTotal(counter.total, counter.upTo ? sum : binomial);
}

/**
 * Counts the ways to add three vertices, at least one of them from the queue. With w the first of those, two more come
 * from the c later, inert or new candidates in c (c - 1) / 2 ways, or are one of them and an unvisited neighbour of it.
 * Going backwards keeps a running count of the latter pairs; `pairCounts` says how many of them end at each vertex.
 */
function countLastThree(counter: SubsetCounter): void {
  const search = counter.search;
  const offsets = search.offsets;
  const neighbours = search.neighbours;
  const keys = search.keys;
  const queue = search.queue;
  const pairCounts = counter.pairCounts;
  const rootKey = search.rootKey;
  const head = search.head;
  const tail = search.tail;
  let laterPairs = 0;
  let scanned: f64 = 0;
  for (let index = tail - 1; index >= head; index--) {
    const w = queue[index];
    let end = tail;
    for (let i = offsets[w], to = offsets[w + 1]; i < to; i++) {
      const x = neighbours[i];
      const unvisitedMask = (rootKey - keys[x]) >> 31;
      keys[x] -= unvisitedMask & VISITED_OFFSET;
      queue[end] = x;
      end -= unvisitedMask;
    }
    let pairs = laterPairs;
    let stepCount = 4;
    for (let j = tail; j < end; j++) {
      const x = queue[j];
      const from = offsets[x];
      const to = offsets[x + 1];
      pairs -= pairCounts[x]++;
      for (let i = from; i < to; i++) pairs -= (rootKey - keys[neighbours[i]]) >> 31;
      stepCount += to - from;
    }
    for (let j = tail; j < end; j++) keys[queue[j]] += VISITED_OFFSET;
    laterPairs += end - tail;
    const c: f64 = end - index - 1 + search.inertCount;
    addToTotal(counter.total, c * (c - 1) * 0.5 + pairs + (counter.upTo ? c + 1 : 0));
    scanned += stepCount + offsets[w + 1] - offsets[w];
  }
  for (let index = head; index < tail; index++) {
    const w = queue[index];
    for (let i = offsets[w], to = offsets[w + 1]; i < to; i++) pairCounts[neighbours[i]] = 0;
  }
  search.head = tail;
  search.work += 2 * scanned;
}

/** Counts the extensions of the current set and empties its queue, if a closed form applies. */
export function applyClosedForms(counter: SubsetCounter): void {
  const search = counter.search;
  if (!counter.unitCosts) return;
  if (search.remainingBudget == 3) countLastThree(counter);
  else if (search.remainingBudget == 1) {
    search.inertCount += search.tail - search.head;
    search.head = search.tail;
  }
}

/** If the last member is inert, removes it, adds it to `inertCount` and returns true. */
export function deferIfInert(search: SubsetSearch): bool {
  if (search.costs[search.members[search.size - 1]] != 1 || countNewCandidates(search) > 0) return false;
  popVertex(search);
  search.slack++;
  search.inertCount++;
  return true;
}

/** Continues for about `work` nanoseconds, or until `capacity` terms are deferred. Returns 1 when finished. */
export function countSubsets(counter: SubsetCounter, work: f64, capacity: i32): i32 {
  const search = counter.search;
  search.work = 0;
  while (search.work < work && counter.deferred[0] < capacity) {
    if (search.size == 0) {
      if (!pushNextRoot(search)) return 1;
      applyClosedForms(counter);
    }
    const vertex = takeCandidate(search);
    if (vertex < 0) {
      addInertChoices(counter);
      popVertex(search);
    } else {
      pushVertex(search, vertex);
      if (!deferIfInert(search)) applyClosedForms(counter);
    }
  }
  return 0;
}
