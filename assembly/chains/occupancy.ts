// One chain of Glauber dynamics for the hard-core and monomer-dimer models, as Efthymiou and Feng define it:
// choose a site, and draw its spin from its conditional distribution.
import { Bytes, Floats, imul, imulHigh, Ints, toInt, loadWord } from "../machine";
import { nextBelow, nextUniform } from "../random";
import { fillRandom } from "./random-bits";
import { RandomSource } from "./random-source";

/** Updates are drawn this many at a time. */
export const UPDATE_BATCH_SIZE: i32 = 256;

export class UpdateQueue {
  /** The next site of a sweep in order. */
  cursor: i32 = 0;
  /** The number of entries already consumed. */
  usedCount: i32 = UPDATE_BATCH_SIZE;
  /** Stores the result of prefetch loads, so that the compiler does not remove them. */
  prefetchSink: i32 = 0;

  constructor(
    public source: RandomSource,
    public siteCount: i32,
    /** 1 for uniform random sites, 0 for sweeps in order. */
    public isRandomScan: i32,
    /**
     * P(an unblocked site becomes occupied), at index `site & siteIndexMask`. The mask is 0 for one fugacity, else -1.
     */
    public probabilities: Floats,
    public siteIndexMask: i32,
    /** UPDATE_BATCH_SIZE words, each 2 * site + its Bernoulli bit. */
    public entries: Ints,
  ) {}
}

export function createUpdateQueue(
  source: RandomSource,
  siteCount: i32,
  isRandomScan: i32,
  probabilities: Floats,
  siteIndexMask: i32,
  entries: Ints,
): UpdateQueue {
  return new UpdateQueue(source, siteCount, isRandomScan, probabilities, siteIndexMask, entries);
}

/**
 * Discards the queued updates, as required after a change of seed or probabilities. A sweep continues from `cursor`.
 */
export function discardUpdates(queue: UpdateQueue, cursor: i32): void {
  queue.usedCount = UPDATE_BATCH_SIZE;
  queue.cursor = cursor;
}

/** Writes the queue's cursor and its number of consumed entries to `position`. */
export function getQueuePosition(queue: UpdateQueue, position: Ints): void {
  position[0] = queue.cursor;
  position[1] = queue.usedCount;
}

export function setQueuePosition(queue: UpdateQueue, position: Ints): void {
  queue.cursor = position[0];
  queue.usedCount = position[1];
}

/**
 * Rejected draws are marked negative and redrawn in a second loop, since a call in the first would slow every
 * iteration.
 */
function drawSites(queue: UpdateQueue, words: Ints): void {
  const siteCount = queue.siteCount;
  const entries = queue.entries;
  if (!queue.isRandomScan) {
    let site = queue.cursor;
    for (let i = 0; i < UPDATE_BATCH_SIZE; i++, site = site + 1 < siteCount ? site + 1 : 0) entries[i] = site;
    queue.cursor = site;
    return;
  }
  // Lemire's method, as in nextBelow: products whose low word is below this threshold are rejected.
  const rejectionThreshold = toInt(4294967296.0 - Math.floor(4294967296.0 / siteCount) * siteCount);
  let rejectionFlags = 0;
  for (let i = 0; i < UPDATE_BATCH_SIZE; i++) {
    const low = imul(words[UPDATE_BATCH_SIZE + i], siteCount);
    const site =
      imulHigh(words[UPDATE_BATCH_SIZE + i], siteCount) | ((~low & (low - rejectionThreshold)) >> 31);
    entries[i] = site;
    rejectionFlags |= site;
  }
  for (let i = 0; rejectionFlags < 0 && i < UPDATE_BATCH_SIZE; i++)
    if (entries[i] < 0) entries[i] = nextBelow(queue.source.stream, siteCount);
}

/**
 * The fast path for a random scan with one fugacity, which saves 20% of an update. Returns false at the first tie or
 * possible rejection.
 */
function drawUniformUpdates(queue: UpdateQueue, threshold: i32, rows: Ints | null): bool {
  const words = queue.source.words;
  const entries = queue.entries;
  let prefetchSink = 0;
  // The mask changes nothing, but shows the compiler that the factor is positive.
  const factor = queue.siteCount & 0x7fffffff;
  for (let i = 0; i < UPDATE_BATCH_SIZE; i++) {
    const word = words[UPDATE_BATCH_SIZE + i];
    const difference = (words[i] >>> 2) - threshold;
    if (difference == 0) return false;
    if (imul(word, factor) >>> 1 <= factor) return false;
    const site = imulHigh(word, factor);
    entries[i] = (site << 1) | (difference >>> 31);
    // Prefetches the row that the hard-core update will read, so that the cache miss overlaps the arithmetic.
    if (rows) prefetchSink ^= loadWord(rows, (site & (difference >> 31)) << 3, 8);
  }
  queue.prefetchSink = prefetchSink;
  return true;
}

function drawUpdates(queue: UpdateQueue, rows: Ints | null): void {
  const words = queue.source.words;
  const entries = queue.entries;
  const probabilities = queue.probabilities;
  const siteIndexMask = queue.siteIndexMask;
  fillRandom(
    queue.source.generators,
    words,
    queue.isRandomScan ? UPDATE_BATCH_SIZE >> 1 : UPDATE_BATCH_SIZE >> 2,
  );
  queue.usedCount = 0;
  // 30 bits decide a Bernoulli draw, except for a tie with probability 2^-30.
  let threshold = toInt(probabilities[0] * 1073741824.0);
  if (queue.isRandomScan && !siteIndexMask && drawUniformUpdates(queue, threshold, rows)) return;
  drawSites(queue, words);
  let hasTie = false;
  for (let i = 0; i < UPDATE_BATCH_SIZE; i++) {
    if (siteIndexMask) threshold = toInt(probabilities[entries[i]] * 1073741824.0);
    const difference = (words[i] >>> 2) - threshold;
    if (difference == 0) hasTie = true;
    entries[i] = (entries[i] << 1) | (difference >>> 31);
  }
  for (let i = 0; hasTie && i < UPDATE_BATCH_SIZE; i++) {
    const remainder = probabilities[(entries[i] >> 1) & siteIndexMask] * 1073741824.0 - (words[i] >>> 2);
    if (remainder > 0 && remainder < 1 && nextUniform(queue.source.stream) < remainder) entries[i] |= 1;
  }
}

/** Consumes up to `maxCount` entries, which end at `queue.usedCount`, and returns the index of the first. */
function takeUpdates(queue: UpdateQueue, maxCount: i32, rows: Ints | null): i32 {
  if (queue.usedCount == UPDATE_BATCH_SIZE) drawUpdates(queue, rows);
  const from = queue.usedCount;
  queue.usedCount = maxCount < UPDATE_BATCH_SIZE - from ? from + maxCount : UPDATE_BATCH_SIZE;
  return from;
}

/**
 * Writes 8 neighbours of each vertex v as row v + 1, so that an update needs no loop and no unpredictable branch.
 * `spins` has three sentinels after the vertices: a 0 that pads short rows, a 2 that ends truncated rows, and a 1 that
 * fills row 0, which an update reads instead of its own row when its Bernoulli bit is 0.
 */
export function writePaddedRows(offsets: Ints, neighbours: Ints, n: i32, rows: Ints, spins: Bytes): void {
  spins[n + 1] = 2;
  spins[n + 2] = 1;
  for (let v = 0; v < n; v++) {
    const degree = offsets[v + 1] - offsets[v];
    for (let i = 0; i < 8; i++) rows[8 * (v + 1) + i] = i < degree ? neighbours[offsets[v] + i] : n;
    if (degree > 8) rows[8 * (v + 1) + 7] = n + 1;
  }
  for (let i = 0; i < 8; i++) rows[i] = n + 2;
}

export function updateHardcore(
  queue: UpdateQueue,
  offsets: Ints,
  neighbours: Ints,
  rows: Ints,
  spins: Bytes,
  stepCount: i32,
): void {
  const entries = queue.entries;
  for (let remaining = stepCount; remaining > 0;) {
    const from = takeUpdates(queue, remaining, rows);
    const to = queue.usedCount;
    remaining -= to - from;
    for (let i = from; i < to; i++) {
      const v = entries[i] >> 1;
      const row = ((v + 1) & -(entries[i] & 1)) << 3;
      let blocked = spins[loadWord(rows, row, 0)] as i32;
      blocked |= spins[loadWord(rows, row, 1)] as i32;
      blocked |= spins[loadWord(rows, row, 2)] as i32;
      blocked |= spins[loadWord(rows, row, 3)] as i32;
      blocked |= spins[loadWord(rows, row, 4)] as i32;
      blocked |= spins[loadWord(rows, row, 5)] as i32;
      blocked |= spins[loadWord(rows, row, 6)] as i32;
      blocked |= spins[loadWord(rows, row, 7)] as i32;
      if (blocked == 2) {
        blocked = 0;
        for (let next = offsets[v] + 7; next < offsets[v + 1] && !blocked; next++)
          blocked = spins[neighbours[next]];
      }
      spins[v] = ((blocked - 1) >>> 31) as u8;
    }
  }
}

export function updateMatching(
  queue: UpdateQueue,
  ends: Ints,
  covered: Bytes,
  matched: Bytes,
  stepCount: i32,
): void {
  const entries = queue.entries;
  for (let remaining = stepCount; remaining > 0;) {
    const from = takeUpdates(queue, remaining, null);
    const to = queue.usedCount;
    remaining -= to - from;
    for (let i = from; i < to; i++) {
      const e = entries[i] >> 1;
      const u = ends[2 * e];
      const v = ends[2 * e + 1];
      const otherAtU = covered[u] ^ matched[e];
      const otherAtV = covered[v] ^ matched[e];
      const spin = (entries[i] & 1 & ~(otherAtU | otherAtV)) as u8;
      matched[e] = spin;
      covered[u] = otherAtU | spin;
      covered[v] = otherAtV | spin;
    }
  }
}
