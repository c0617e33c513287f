// Frontier-based dynamic programming for the hard-core model, which stores only reachable states. A state is the set of
// unprocessed vertices that have an occupied neighbour, as `wordCount` words. A clique has two states, where a table
// would have 2^size entries.
import { Ints, imul } from "../machine";

export class Frontier {
  count: i32 = 1;

  constructor(
    public wordCount: i32,
    /** The states before and after the current vertex. State 0 is always the empty set. */
    public states: Ints,
    public nextStates: Ints,
    /**
     * An open-addressing table of 1 + the indices into `nextStates`. Its capacity is a power of 2, at least 4 *
     * `count`.
     */
    public hashTable: Ints,
    /** For each state, its successor with the vertex empty, then with it occupied (or -1). */
    public transitions: Ints,
  ) {}
}

export function createFrontier(
  wordCount: i32,
  states: Ints,
  nextStates: Ints,
  hashTable: Ints,
  transitions: Ints,
): Frontier {
  return new Frontier(wordCount, states, nextStates, hashTable, transitions);
}

/** The index of the first state equal to the one just written at `newIndex` of `nextStates`. */
function internState(frontier: Frontier, newIndex: i32, shift: i32): i32 {
  const wordCount = frontier.wordCount;
  const nextStates = frontier.nextStates;
  let hash = 0;
  for (let w = 0; w < wordCount; w++)
    hash = imul(hash ^ (hash >>> 15) ^ nextStates[newIndex * wordCount + w], -1640531535);
  for (let slot = hash >>> shift; ; slot = (slot + 1) & (-1 >>> shift)) {
    const other = frontier.hashTable[slot] - 1;
    if (other < 0) {
      frontier.hashTable[slot] = newIndex + 1;
      break;
    }
    let w = 0;
    while (w < wordCount && nextStates[other * wordCount + w] == nextStates[newIndex * wordCount + w]) w++;
    if (w == wordCount) return other;
  }
  return newIndex;
}

/**
 * Processes the vertex with bit `vertexBit`, whose later neighbours are the bit set `laterNeighbours`. Returns the new
 * state count.
 */
export function processVertex(frontier: Frontier, vertexBit: i32, laterNeighbours: Ints): i32 {
  const wordCount = frontier.wordCount;
  const states = frontier.states;
  const nextStates = frontier.nextStates;
  let shift = 30;
  while (1 << (30 - shift) < frontier.count) shift--;
  for (let slot = 0; slot < 1 << (32 - shift); slot++) frontier.hashTable[slot] = 0;
  let count = 0;
  for (let transition = 0; transition < 2 * frontier.count; transition++) {
    const from = (transition >> 1) * wordCount;
    const occupy = transition & 1;
    frontier.transitions[transition] = -1;
    if (occupy & (states[from + (vertexBit >> 5)] >> (vertexBit & 31))) continue;
    for (let w = 0; w < wordCount; w++)
      nextStates[count * wordCount + w] = states[from + w] | (laterNeighbours[w] & -occupy);
    nextStates[count * wordCount + (vertexBit >> 5)] &= ~(1 << (vertexBit & 31));
    frontier.transitions[transition] = internState(frontier, count, shift);
    if (frontier.transitions[transition] == count) count++;
  }
  frontier.states = nextStates;
  frontier.nextStates = states;
  return (frontier.count = count);
}

/** Writes the transitions of the `previousCount` states as a step's listed triples, and returns their number. */
export function listTransitions(frontier: Frontier, previousCount: i32, listed: Ints): i32 {
  const starts = frontier.hashTable;
  const transitions = frontier.transitions;
  for (let state = 0; state <= frontier.count; state++) starts[state] = 0;
  for (let transition = 0; transition < 2 * previousCount; transition++)
    if (transitions[transition] >= 0) starts[transitions[transition] + 1]++;
  for (let state = 0; state < frontier.count; state++) starts[state + 1] += starts[state];
  for (let transition = 0; transition < 2 * previousCount; transition++) {
    if (transitions[transition] < 0) continue;
    const offset = 2 * starts[transitions[transition]]++;
    listed[offset] = transition;
    listed[offset + 1] = transitions[transition];
  }
  return starts[frontier.count];
}
