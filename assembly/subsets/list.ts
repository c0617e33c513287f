import { Ints } from "../machine";
import { repeatWords } from "./copy";
import { SubsetCounter } from "./count";
import { advanceToSubset, SubsetSearch } from "./search";

/**
 * With unit costs and a remaining budget of 2, writes each candidate's sets without pushing it, while they fit in
 * `capacity`. Returns the new number of sets. This more than halves the time for each set.
 */
function listLastTwo(search: SubsetSearch, vertices: Ints, starts: Ints, count: i32, capacity: i32): i32 {
  const offsets = search.offsets;
  const neighbours = search.neighbours;
  const keys = search.keys;
  const queue = search.queue;
  const members = search.members;
  const rootKey = search.rootKey;
  const size = search.size;
  const tail = search.tail;
  let head = search.head;
  let usedWords = starts[count];
  for (; head < tail; head++) {
    const w = queue[head];
    let end = tail;
    for (let i = offsets[w], to = offsets[w + 1]; i < to; i++) {
      queue[end] = neighbours[i];
      end -= (rootKey - keys[neighbours[i]]) >> 31;
    }
    const setCount = end - head - 1;
    const wordsPerSet: f64 = size + 2;
    if (usedWords + wordsPerSet * setCount > capacity) break;
    repeatWords(vertices, usedWords, members, size, size + 2, setCount);
    for (let i = head + 1; i < end; i++) {
      vertices[usedWords + size] = w;
      vertices[usedWords + size + 1] = queue[i];
      usedWords += size + 2;
      starts[++count] = usedWords;
    }
  }
  search.head = head;
  return count;
}

/**
 * Writes sets consecutively into `vertices`, set i from `starts[i]` to `starts[i + 1]`, for about `work` nanoseconds or
 * until `capacity` words are used. `vertices` needs space beyond that for one set and the overrun of `repeatWords`.
 * Returns the number of sets; `isSearchFinished` says whether more remain.
 */
export function listSubsets(
  counter: SubsetCounter,
  vertices: Ints,
  starts: Ints,
  capacity: i32,
  work: f64,
): i32 {
  const search = counter.search;
  const upTo = counter.upTo;
  const members = search.members;
  const queue = search.queue;
  const costs = search.costs;
  let count = 0;
  let usedWords = 0;
  search.work = 0;
  while (usedWords < capacity && search.work < work) {
    const size = advanceToSubset(search);
    if (size == 0) break;
    const remainingBudget = search.remainingBudget;
    if (remainingBudget == 0 || upTo) {
      repeatWords(vertices, usedWords, members, size, 0, 1);
      usedWords += size;
      starts[++count] = usedWords;
    }
    if (remainingBudget == 2 && counter.unitCosts && !upTo) {
      count = listLastTwo(search, vertices, starts, count, capacity);
      usedWords = starts[count];
    }
    if (remainingBudget >= 2 * search.minCost) continue;
    // Only one more vertex fits, so the sets that it gives need not be pushed.
    let head = search.head;
    for (const tail = search.tail; head < tail && usedWords < capacity; head++) {
      const last = queue[head];
      if (upTo ? costs[last] > remainingBudget : costs[last] != remainingBudget) continue;
      repeatWords(vertices, usedWords, members, size, 0, 1);
      vertices[usedWords + size] = last;
      usedWords += size + 1;
      starts[++count] = usedWords;
    }
    search.work += head - search.head;
    search.head = head;
  }
  return count;
}

export function isSearchFinished(search: SubsetSearch): i32 {
  return search.size == 0 && search.nextRoot >= search.rootCount ? 1 : 0;
}
