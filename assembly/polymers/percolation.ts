// Finds small edge cuts by bond percolation, with 32 trials in the bits of a word. If an edge is closed with
// probability p, a connected set with k boundary edges is disconnected from a distant root with probability about p^k.
import { imul, Ints, findLowestBit } from "../machine";
import { fillRandom } from "../chains/random-bits";
import { RandomSource, SOURCE_VECTORS } from "../chains/random-source";

/** A record is a hash of the set, its size, its boundary and its total degree, then its vertices if it has at most `maxListedSize`. */
export const RECORD_HEADER_WORDS: i32 = 4;
/** A tree is recorded from this size on, and a set with a cycle always. */
const MIN_TREE_SIZE: i32 = 6;
const PRUNING_PASSES: i32 = 8;

export class CutSearch {
  /** The words of `records` that are in use. */
  usedWords: i32 = 0;

  constructor(
    public offsets: Ints,
    public neighbours: Ints,
    public vertexCount: i32,
    /** Bit t says that the vertex is disconnected from the root in trial t. */
    public disconnected: Ints,
    /** The bits of `disconnected` that are not yet part of a collected set. */
    public pending: Ints,
    public queue: Ints,
    public records: Ints,
    public maxListedSize: i32,
  ) {}
}

export function createCutSearch(
  offsets: Ints,
  neighbours: Ints,
  vertexCount: i32,
  disconnected: Ints,
  pending: Ints,
  queue: Ints,
  records: Ints,
  maxListedSize: i32,
): CutSearch {
  return new CutSearch(
    offsets,
    neighbours,
    vertexCount,
    disconnected,
    pending,
    queue,
    records,
    maxListedSize,
  );
}

/**
 * Closes each direction of an edge independently in 128 trials, with probability 2^-halvings. A search uses only one of
 * the two. It writes the vectors `from` to `to - 1`.
 */
export function closeEdges(source: RandomSource, closed: Ints, halvings: i32, from: i32, to: i32): void {
  const words = source.words;
  for (let start = from; start < to; start += SOURCE_VECTORS >> 1) {
    const count = to - start < SOURCE_VECTORS >> 1 ? to - start : SOURCE_VECTORS >> 1;
    fillRandom(source.generators, words, halvings * count);
    const second = 4 * (halvings - 1) * count;
    for (let i = 0; i < 4 * count; i++) closed[4 * start + i] = words[i] & words[second + i];
  }
}

/** Makes one of the four words of each vector of `unreached` the search's 32 trials. */
export function selectTrials(search: CutSearch, unreached: Ints, word: i32): void {
  const disconnected = search.disconnected;
  for (let v = 0, n = search.vertexCount; v < n; v++) disconnected[v] = unreached[4 * v + word];
}

function countInternalNeighbours(search: CutSearch, v: i32, lane: i32): i32 {
  let inside = 0;
  for (let i = search.offsets[v], end = search.offsets[v + 1]; i < end; i++)
    inside += (search.disconnected[search.neighbours[i]] >>> lane) & 1;
  return inside;
}

/** Removes the leaves of the queued set whose removal does not enlarge its boundary, and returns the remaining size. */
function pruneLeaves(search: CutSearch, lane: i32, size: i32): i32 {
  const queue = search.queue;
  let remainingSize = size;
  for (let pass = 0, previousSize = 0; pass < PRUNING_PASSES && remainingSize != previousSize; pass++) {
    previousSize = remainingSize;
    for (let i = remainingSize - 1; i >= 0; i--) {
      const v = queue[i];
      if (search.offsets[v + 1] - search.offsets[v] < 2 || countInternalNeighbours(search, v, lane) != 1)
        continue;
      search.disconnected[v] &= ~(1 << lane);
      queue[i] = queue[--remainingSize];
    }
  }
  return remainingSize;
}

/** Records the queued set, unless it is a small tree or its boundary exceeds `maxBoundary`. */
function recordSet(search: CutSearch, lane: i32, size: i32, isLarge: bool, maxBoundary: i32): void {
  let volume = 0;
  let inside = 0;
  let hash = 0;
  for (let i = 0; i < size; i++) {
    const v = search.queue[i];
    volume += search.offsets[v + 1] - search.offsets[v];
    inside += countInternalNeighbours(search, v, lane);
    const mixed = imul(v + 1, -1640531535);
    hash = (hash + imul(mixed ^ (mixed >>> 15), -2048144789)) | 0;
  }
  if (volume - inside > maxBoundary || (!isLarge && inside < 2 * size && size < MIN_TREE_SIZE)) return;
  const records = search.records;
  records[search.usedWords++] = hash;
  records[search.usedWords++] = size;
  records[search.usedWords++] = volume - inside;
  records[search.usedWords++] = volume;
  if (size <= search.maxListedSize)
    for (let i = 0; i < size; i++) records[search.usedWords++] = search.queue[i];
}

/** Collects the component of `start` among the disconnected vertices of trial `lane`, and returns its size. */
function collectComponent(search: CutSearch, start: i32, lane: i32, maxBoundary: i32): i32 {
  const offsets = search.offsets;
  const pending = search.pending;
  const queue = search.queue;
  const bit = 1 << lane;
  let size = 1;
  let inside = 0;
  let hasLeaf = false;
  queue[0] = start;
  pending[start] ^= bit;
  for (let head = 0; head < size; head++) {
    const v = queue[head];
    if (offsets[v + 1] - offsets[v] == 1) hasLeaf = true;
    for (let i = offsets[v], end = offsets[v + 1]; i < end; i++) {
      const u = search.neighbours[i];
      inside += (search.disconnected[u] >>> lane) & 1;
      if ((pending[u] & bit) == 0) continue;
      pending[u] ^= bit;
      queue[size++] = u;
    }
  }
  // Above two thirds of the graph, the root's side is the small one, and another root will find it.
  if (3 * size > 2 * search.vertexCount) return size;
  if (3 * size >= search.vertexCount) recordSet(search, lane, size, true, maxBoundary);
  else if (inside >= 2 * size || (hasLeaf && size >= MIN_TREE_SIZE))
    recordSet(search, lane, pruneLeaves(search, lane, size), false, maxBoundary);
  return size;
}

/**
 * Initialises `pending`, omitting singletons, and adds to `counts` the number of disconnected vertices in each trial.
 */
export function countDisconnected(search: CutSearch, counts: Ints, from: i32, to: i32): void {
  const disconnected = search.disconnected;
  for (let v = from; v < to; v++) {
    let neighbourLanes = 0;
    for (let i = search.offsets[v], end = search.offsets[v + 1]; i < end; i++)
      neighbourLanes |= disconnected[search.neighbours[i]];
    search.pending[v] = disconnected[v] & neighbourLanes;
    for (let lanes = disconnected[v]; lanes != 0; lanes &= lanes - 1) {
      const lane = findLowestBit(lanes);
      counts[lane]++;
    }
  }
}

/**
 * Writes records from vertex `from`, until `capacity` words or about `work` are used. A size of 0 terminates them.
 * Returns the vertex at which to resume.
 */
export function collectCuts(search: CutSearch, maxBoundary: i32, from: i32, capacity: i32, work: f64): i32 {
  let spentWork: f64 = 0;
  search.usedWords = 0;
  let v = from;
  while (v < search.vertexCount && search.usedWords < capacity && spentWork < work) {
    if (search.pending[v] == 0) v++;
    else spentWork += 50.0 * collectComponent(search, v, findLowestBit(search.pending[v]), maxBoundary);
  }
  search.records[search.usedWords + 1] = 0;
  return v;
}
