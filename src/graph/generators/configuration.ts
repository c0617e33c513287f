// The configuration model, conditioned on being simple by rejection, after a repair where degrees are small: every
// simple graph arises from equally many pairings of the stubs (half-edges), so the result is exactly uniform.
import { exp } from "../../core/elementary.ts";
import { nextBelow, type Stream } from "../../core/random.ts";
import { buildFromHigherNeighbours, sortRow } from "../build.ts";
import type { Graph } from "../graph.ts";
import { Multigraph, repairPairing } from "./repair.ts";

/** Costs are in stubs visited, about 25 ns each. Rejection sampling is used if its expected cost is within either limit. */
const MAX_REJECTION_STUBS = 2e8;
const MAX_REJECTION_PASSES = 16;
/** A sequence within those limits exhausts its budget with probability about exp(-RETRY_FACTOR). */
const RETRY_FACTOR = 12;
/** The forecast is asymptotic, so a short sequence always gets this budget. */
const TRIAL_STUBS = 1e6;
/** Wherever repair is used, an attempt succeeds with probability of at least about 0.1. */
const MAX_REPAIR_ATTEMPTS = 60;
const BLOCK_SIZE = 1024;

interface Moments {
  stubs: number;
  /** The sum of degree (degree - 1). */
  stubPairs: number;
  maxDegree: number;
  /** The mean number of loops and double edges in a pairing, which is about Poisson (Bollobás; Janson). */
  defects: number;
}

function computeMoments(degrees: Int32Array, stubs: number): Moments {
  let stubPairs = 0;
  let maxDegree = 0;
  for (let v = 0; v < degrees.length; v++) {
    stubPairs += degrees[v] * (degrees[v] - 1);
    maxDegree = Math.max(maxDegree, degrees[v]);
  }
  const loops = stubPairs / (2 * Math.max(1, stubs));
  return { stubs, stubPairs, maxDegree, defects: loops + loops * loops };
}

/** The vertex of each stub. */
function listStubVertices(degrees: Int32Array, stubs: number): Int32Array {
  const stubVertices = new Int32Array(stubs);
  for (let v = 0, stub = 0; v < degrees.length; v++)
    for (let i = degrees[v]; i > 0; i--) stubVertices[stub++] = v;
  return stubVertices;
}

/**
 * Pairs the last stubs below `top` with uniform earlier ones, and returns the new top. The stubs stay a permutation.
 * Drawing, swapping and storing are separate loops, so that the cache misses of each overlap.
 */
function pairBlock(
  stream: Stream,
  stubVertices: Int32Array,
  top: number,
  partnerIndices: Int32Array,
  cursors: Int32Array,
  rows: Int32Array,
): number {
  const count = Math.min(partnerIndices.length, top) >> 1;
  for (let k = 0; k < count; k++) partnerIndices[k] = nextBelow(stream, top - 1 - 2 * k);
  for (let k = 0, i = top - 2; k < count; k++, i -= 2) {
    const mate = stubVertices[partnerIndices[k]];
    stubVertices[partnerIndices[k]] = stubVertices[i];
    stubVertices[i] = mate;
  }
  const bottom = top - 2 * count;
  for (let i = bottom; i < top; i++) partnerIndices[i - bottom] = --cursors[stubVertices[i]];
  for (let i = bottom; i < top; i++) rows[partnerIndices[i - bottom]] = stubVertices[i ^ 1];
  return bottom;
}

function drawByRepair(
  stream: Stream,
  degrees: Int32Array,
  { stubs, stubPairs, maxDegree }: Moments,
): Graph | null {
  const vertexCount = degrees.length;
  const stubVertices = listStubVertices(degrees, stubs);
  const offsets = new Int32Array(vertexCount + 1);
  const neighbours = new Int32Array(stubs);
  const partnerIndices = new Int32Array(Math.min(BLOCK_SIZE, stubs));
  offsets[vertexCount] = stubs;
  for (let attempt = 0; attempt < MAX_REPAIR_ATTEMPTS; attempt++) {
    for (let v = 0, end = 0; v < vertexCount; v++) offsets[v] = end += degrees[v];
    for (let top = stubs; top > 0;)
      top = pairBlock(stream, stubVertices, top, partnerIndices, offsets, neighbours);
    if (repairPairing(stream, new Multigraph(offsets, neighbours, stubPairs), maxDegree))
      return {
        vertexCount,
        edgeCount: stubs / 2,
        offsets,
        neighbours,
        names: null,
        loopsDropped: 0,
        duplicatesMerged: 0,
      };
  }
  return null;
}

/**
 * One attempt. Each free stub in turn takes a uniform free later one, found by probing a bit set that stays in the cache
 * (one probe per stub on average). So a vertex draws all its higher neighbours at once, and a defect shows among them.
 * Returns -1 if the pairing is simple, else the stubs visited.
 */
function pairStubs(
  stream: Stream,
  degrees: Int32Array,
  stubVertices: Int32Array,
  taken: Int32Array,
  offsets: Int32Array,
  rows: Int32Array,
): number {
  const stubs = rows.length;
  let edges = 0;
  for (let u = 0, stub = 0; u < degrees.length; u++) {
    const first = edges;
    for (const end = stub + degrees[u]; stub < end; stub++) {
      if ((taken[stub >> 5] >> stub) & 1) continue;
      let mate: number;
      do mate = stub + 1 + nextBelow(stream, stubs - stub - 1);
      while ((taken[mate >> 5] >> mate) & 1);
      if (mate < end) return end;
      taken[mate >> 5] |= 1 << mate;
      rows[edges++] = stubVertices[mate];
    }
    sortRow(rows, first, edges);
    for (let i = first + 1; i < edges; i++) if (rows[i] === rows[i - 1]) return stub;
    offsets[u + 1] = edges;
  }
  return -1;
}

/** The stubs that rejection sampling may visit, given the mean number of defects in a pairing. 0 if it is too costly. */
export function computeRejectionBudget(stubs: number, defects: number): number {
  // An attempt ends at its first defect.
  const passes = exp(defects) / Math.max(1, defects);
  if (passes <= MAX_REJECTION_PASSES || passes * stubs <= MAX_REJECTION_STUBS)
    return TRIAL_STUBS + RETRY_FACTOR * passes * stubs;
  return 100 * stubs > TRIAL_STUBS ? 0 : TRIAL_STUBS;
}

function drawByRejection(stream: Stream, degrees: Int32Array, { stubs, defects }: Moments): Graph | null {
  let budget = computeRejectionBudget(stubs, defects);
  if (budget === 0) return null;
  const stubVertices = listStubVertices(degrees, stubs);
  const taken = new Int32Array((stubs + 31) >> 5);
  const offsets = new Int32Array(degrees.length + 1);
  const rows = new Int32Array(stubs);
  for (; budget > 0; taken.fill(0)) {
    const visited = pairStubs(stream, degrees, stubVertices, taken, offsets, rows);
    if (visited < 0) return buildFromHigherNeighbours(offsets, rows);
    budget -= visited + 8 + taken.length / 32 + Math.max(0, degrees.length - stubs) / 4;
  }
  return null;
}

/**
 * An exactly uniform simple graph with these degrees, or null if that is too costly. Only finished, failed attempts
 * count against a budget, and they are independent of the one that succeeds: stopping adds no bias.
 */
export function drawExactly(stream: Stream, degrees: Int32Array, stubs: number): Graph | null {
  const moments = computeMoments(degrees, stubs);
  const { maxDegree, defects, stubPairs } = moments;
  // Each switching is rejected with probability of order maxDegree^3 / stubPairs.
  const reparable = 2 * maxDegree * maxDegree * maxDegree * (defects + 1) < stubPairs;
  return (
    (reparable ? drawByRepair(stream, degrees, moments) : null) ?? drawByRejection(stream, degrees, moments)
  );
}
