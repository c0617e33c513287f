// Edge switching: edges ab and cd become ad and cb unless that makes a loop or a double edge. Each step is symmetric
// and switches connect all graphs with the same degrees, so the limit is uniform.
import { nextBelow, type Stream } from "../../core/random.ts";
import { selectMin } from "../build.ts";

/** The target number of accepted switches per edge. Each moves two edges. */
const SWITCHES_PER_EDGE = 5;
/** The minimum in total, which is cheap on a small graph. */
const MIN_SWITCHES = 2000;
/** Where few switches succeed, the run is lengthened to compensate, by at most this factor. */
const MAX_LENGTH_FACTOR = 8;
const BLOCK_SIZE = 128;

/** A set of edges, by linear probing. A slot holds the higher end and then the lower, so 0 marks an empty one. */
class EdgeSet {
  private readonly slots: Int32Array;
  private readonly shift: number;
  /** Keeps the reads that only warm the cache from being optimised away. */
  sink = 0;

  constructor(capacity: number) {
    this.shift = Math.clz32(3 * capacity + 2);
    this.slots = new Int32Array(2 << (32 - this.shift));
  }

  private computeHomeSlot(high: number, low: number): number {
    const mixed = Math.imul(high, 0x9e3779b1) ^ low;
    return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> this.shift) << 1;
  }

  /** The slot that holds the edge, or the empty one where it would go. */
  private findSlot(u: number, v: number): number {
    const { slots } = this;
    const low = selectMin(u, v);
    const high = u ^ v ^ low;
    let slot = this.computeHomeSlot(high, low);
    while (slots[slot] !== 0 && (slots[slot] !== high || slots[slot + 1] !== low))
      slot = (slot + 2) & (slots.length - 1);
    return slot;
  }

  /** Reads where an edge would be, to bring that into the cache. */
  prefetch(u: number, v: number): void {
    const low = selectMin(u, v);
    this.sink ^= this.slots[this.computeHomeSlot(u ^ v ^ low, low)];
  }

  has(u: number, v: number): boolean {
    return this.slots[this.findSlot(u, v)] !== 0;
  }

  add(u: number, v: number): void {
    const slot = this.findSlot(u, v);
    this.slots[slot] = u ^ v ^ selectMin(u, v);
    this.slots[slot + 1] = selectMin(u, v);
  }

  delete(u: number, v: number): void {
    const { slots } = this;
    const mask = slots.length - 1;
    let hole = this.findSlot(u, v);
    for (let slot = (hole + 2) & mask; slots[slot] !== 0; slot = (slot + 2) & mask) {
      if (((slot - this.computeHomeSlot(slots[slot], slots[slot + 1])) & mask) < ((slot - hole) & mask))
        continue;
      slots[hole] = slots[slot];
      slots[hole + 1] = slots[slot + 1];
      hole = slot;
    }
    slots[hole] = 0;
  }
}

/** Tries to switch each edge from record `from` on with the one that `partners` names, and counts the successes. */
function switchBlock(
  ends: Int32Array,
  edges: EdgeSet,
  from: number,
  partners: Int32Array,
  count: number,
  leftCount: number,
): number {
  // The cache misses of a whole block overlap here, where nothing waits for them.
  for (let k = 0; k < count; k++) edges.sink ^= ends[partners[k]];
  for (let k = 0, i = from; k < count; k++, i += 2) {
    const j = partners[k];
    edges.prefetch(ends[i], ends[i + 1]);
    edges.prefetch(ends[j], ends[j ^ 1]);
    edges.prefetch(ends[i + 1], ends[j ^ 1]);
    edges.prefetch(ends[j], ends[i]);
  }
  let switched = 0;
  for (let k = 0, i = from; k < count; k++, i += 2) {
    // The edge is reversed on every attempt, so that each end in turn is the one that is kept.
    const a = ends[i + 1];
    const b = ends[i];
    ends[i] = a;
    ends[i + 1] = b;
    // In a bipartite graph, a and c must be on one side.
    const j = partners[k] ^ Number(a < leftCount !== ends[partners[k]] < leftCount);
    const c = ends[j];
    const d = ends[j ^ 1];
    if (a === d || c === b || edges.has(a, d) || edges.has(c, b)) continue;
    edges.delete(a, b);
    edges.delete(c, d);
    edges.add(a, d);
    edges.add(c, b);
    ends[i + 1] = d;
    ends[j ^ 1] = b;
    switched++;
  }
  return switched;
}

/** Tries to switch each edge in turn with a random one, `sweeps` times over. Returns the number of accepted switches. */
function runSweeps(
  stream: Stream,
  ends: Int32Array,
  edges: EdgeSet,
  sweeps: number,
  leftCount: number,
): number {
  const partners = new Int32Array(BLOCK_SIZE);
  let switched = 0;
  for (let pass = 0; pass < sweeps; pass++) {
    for (let from = 0; from < ends.length; from += 2 * BLOCK_SIZE) {
      const count = Math.min(BLOCK_SIZE, (ends.length - from) >> 1);
      for (let k = 0; k < count; k++) partners[k] = nextBelow(stream, ends.length);
      switched += switchBlock(ends, edges, from, partners, count, leftCount);
    }
  }
  return switched;
}

/** Randomises the edge records of a simple graph in place, keeping its degrees, and the first `leftCount` vertices as one side. */
export function switchEdges(stream: Stream, ends: Int32Array, leftCount = 0): void {
  const edgeCount = ends.length / 2;
  const edges = new EdgeSet(edgeCount);
  for (let i = 0; i < ends.length; i += 2) edges.add(ends[i], ends[i + 1]);
  // A pilot fixes the number of attempts. Stopping at a number of successes would favour graphs that allow many.
  const sweeps = Math.max(SWITCHES_PER_EDGE, MIN_SWITCHES / edgeCount);
  const pilot = Math.ceil(sweeps / SWITCHES_PER_EDGE);
  const lengthFactor = Math.min(
    MAX_LENGTH_FACTOR,
    (pilot * edgeCount) / runSweeps(stream, ends, edges, pilot, leftCount),
  );
  runSweeps(stream, ends, edges, Math.round(sweeps * lengthFactor) - pilot, leftCount);
}
