// Worm updates of one matching (Sandvik and Moessner, 2006, extended to monomers and weights). See docs/methods.md.
//
// Each vertex has a row of slots: first its monomer, which is a loop, then its edges. A chain stores the slot that
// covers each vertex. A worm uncovers a vertex, the head, which leaves by another slot; the vertex at the far end of that
// slot loses its mate, which is the next head. The worm ends when the head selects its own monomer, or another monomer.
//
// The slots of a row divide a circle of length 1 in proportion to their scaled weights. The head takes a uniform point
// of the slot by which it entered, and rotates it by a symmetric random angle, so weight(i) P(i -> j) is symmetric. The
// rows therefore account for the weight of every slot that changes, except for the monomers at the two ends of the worm.
import { Floats, Ints } from "../machine";
import { nextBelow, nextUniform, nextWord } from "../random";
import { fillRandom } from "./random-bits";
import { RandomSource, SOURCE_VECTORS } from "./random-source";

/** The kinds of worm: see `runWorms`. */
export const CYCLE_WORM: i32 = 0;
export const PATH_WORM: i32 = 1;
export const SHIFT_WORM: i32 = 2;

/** The weights under one scaling of the vertices. */
export class WormWeights {
  constructor(
    /** Two numbers for each slot: the start and the length of its arc. */
    public arcs: Floats,
    /** Two numbers for each vertex: its scaled monomer weight, at most 1, and the minimum angle of a directed worm. */
    public rows: Floats,
  ) {}
}

export function createWormWeights(arcs: Floats, rows: Floats): WormWeights {
  return new WormWeights(arcs, rows);
}

export class Worm {
  /** The cost of the worms since the start of `runWorms`, in steps. */
  cost: f64 = 0;
  /** The number of unused words in `source.words`. */
  wordCount: i32 = 0;

  constructor(
    public source: RandomSource,
    public vertexCount: i32,
    public offsets: Ints,
    /** Two words for each slot: the vertex at its far end, and its slot in that vertex's row. */
    public slots: Ints,
    /** The slots that the current worm vacated. It has `maxLength` + 1 words. */
    public undoLog: Ints,
    public maxLength: i32,
  ) {}
}

export function createWorm(
  source: RandomSource,
  vertexCount: i32,
  offsets: Ints,
  slots: Ints,
  undoLog: Ints,
  maxLength: i32,
): Worm {
  return new Worm(source, vertexCount, offsets, slots, undoLog, maxLength);
}

/** Call it after the source is seeded. */
export function discardWormWords(worm: Worm): void {
  worm.wordCount = 0;
}

const WORD_SCALE: f64 = 1 / 4294967296.0;
/** A row of up to this many slots is scanned, since its loads then do not wait for each other. */
const MAX_SCANNED_SLOTS: i32 = 8;
/** The cost of selecting a vertex, in steps. */
const ATTEMPT_COST: f64 = 0.5;

function undoWorm(worm: Worm, state: Ints, base: i32, length: i32): void {
  const slots = worm.slots;
  for (let i = length - 1; i >= 0; i--) {
    const slot = worm.undoLog[i];
    const reverse = slots[2 * slot + 1];
    state[base + slots[2 * slot]] = reverse;
    state[base + slots[2 * reverse]] = slot;
  }
}

/**
 * Moves a worm from `start`, whose mate becomes a monomer, and accepts it with probability min(1, `endWeight` / the
 * weight of a monomer that the head absorbs). A worm that exceeds `maxLength` is rejected, as its reverse would be.
 */
function moveWorm(
  worm: Worm,
  weights: WormWeights,
  state: Ints,
  base: i32,
  start: i32,
  endWeight: f64,
  weighsEnds: bool,
): void {
  const stream = worm.source.stream;
  const words = worm.source.words;
  let wordCount = worm.wordCount;
  const offsets = worm.offsets;
  const slots = worm.slots;
  const arcs = weights.arcs;
  const rows = weights.rows;
  const undoLog = worm.undoLog;
  // A directed worm backtracks as seldom as the weights allow, but on a cycle it is periodic. The others are heat baths.
  const angleScale: f64 = nextWord(stream) >>> 30 == 0 ? 0 : 1;
  let head = start;
  let entry = state[base + start];
  const tail = slots[2 * entry];
  state[base + tail] = offsets[tail];
  undoLog[0] = entry;
  let length = 1;
  let acceptance: f64 = 0;
  while (length <= worm.maxLength) {
    if (wordCount == 0) {
      fillRandom(worm.source.generators, words, SOURCE_VECTORS);
      wordCount = 4 * SOURCE_VECTORS;
    }
    wordCount -= 2;
    const angle = 0.5 + (1 - 2 * angleScale * rows[2 * head + 1]) * ((words[wordCount] + 0.5) * WORD_SCALE);
    let point =
      arcs[2 * entry] + arcs[2 * entry + 1] * (0.5 + (words[wordCount + 1] + 0.5) * WORD_SCALE) + angle;
    point -= Math.floor(point);
    let exit = offsets[head];
    let span = offsets[head + 1] - exit;
    for (; span > MAX_SCANNED_SLOTS; span -= span >> 1)
      exit += (span >> 1) * (arcs[2 * (exit + (span >> 1))] <= point ? 1 : 0);
    for (let slot = exit + 1, end = exit + span; slot < end; slot++) exit += arcs[2 * slot] <= point ? 1 : 0;
    state[base + head] = exit;
    const pivot = slots[2 * exit];
    if (pivot == head) {
      acceptance = endWeight;
      break;
    }
    const vacated = state[base + pivot];
    state[base + pivot] = slots[2 * exit + 1];
    undoLog[length++] = vacated;
    head = slots[2 * vacated];
    entry = slots[2 * vacated + 1];
    if (head == pivot) {
      acceptance = weighsEnds && pivot != tail ? endWeight / rows[2 * pivot] : 1;
      break;
    }
  }
  worm.wordCount = wordCount;
  worm.cost += length;
  if (acceptance < 1 && nextUniform(stream) >= acceptance) undoWorm(worm, state, base, length);
}

/**
 * Attempts worms from uniform vertices in the chain at `state[base]`, until there have been `attemptCount` or their
 * cost reaches `maxCost`. Returns the number of attempts. Only a run that `maxCost` does not stop leaves the
 * distribution invariant.
 *
 * - CYCLE_WORM: every attempt starts a worm, and the Metropolis rule weighs the monomers at its ends.
 * - PATH_WORM: a worm starts with the probability of the monomer that it creates, and needs no further test. Where
 *   monomers are rare most attempts cost O(1), and the others follow augmenting paths.
 * - SHIFT_WORM: a CYCLE_WORM that keeps the number of monomers. It never starts at one, and their arcs must have length 0.
 */
export function runWorms(
  worm: Worm,
  weights: WormWeights,
  state: Ints,
  base: i32,
  kind: i32,
  attemptCount: i32,
  maxCost: f64,
): i32 {
  worm.cost = 0;
  let attempt = 0;
  for (; attempt < attemptCount && worm.cost < maxCost; attempt++) {
    const start = nextBelow(worm.source.stream, worm.vertexCount);
    const tail = worm.slots[2 * state[base + start]];
    const tailWeight = tail == start ? 1.0 : weights.rows[2 * tail];
    worm.cost += ATTEMPT_COST;
    if (kind == PATH_WORM) {
      if (nextUniform(worm.source.stream) < tailWeight) moveWorm(worm, weights, state, base, start, 1, false);
    } else if (kind == CYCLE_WORM || tail != start)
      moveWorm(worm, weights, state, base, start, tailWeight, true);
  }
  return attempt;
}

export function getWormCost(worm: Worm): f64 {
  return worm.cost;
}

/** Sets the bit of `lane` in the vector of each edge that the chain at `state[base]` uses. `slotEdges` is -1 for a monomer. */
export function markWormEdges(
  worm: Worm,
  state: Ints,
  base: i32,
  slotEdges: Ints,
  vectors: Ints,
  lane: i32,
): void {
  for (let v = 0; v < worm.vertexCount; v++) {
    const edge = slotEdges[state[base + v]];
    if (edge >= 0) vectors[4 * edge + (lane >> 5)] |= 1 << (lane & 31);
  }
}
