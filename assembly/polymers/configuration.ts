// A set of compatible Potts polymers in continuous time, shared by both dynamics. Colour 0 is the ground colour.
//
// Proposals arrive as a Poisson process, and a polymer's lifetime is independent of the others. So its death time is
// drawn at birth and stored in its vertices' cells, and deaths need no events: a vertex is free once `now` has reached
// its cell.
import { Floats, Ints, toInt } from "../machine";
import { nextBelow } from "../random";

/**
 * Indices into `counters`. The host sets the first two as stopping conditions: a duration and a number of proposals.
 */
const REMAINING_TIME: i32 = 0;
const REMAINING_PROPOSALS: i32 = 1;
/** The number of entries in `survivors`. */
export const SURVIVOR_COUNT: i32 = 2;
/** The work done, in nominal nanoseconds. */
export const WORK: i32 = 3;
/** The rest are sums over the proposals. A compatible one counts with its weight: see `accumulateProposal`. */
export const PROPOSAL_COUNT: i32 = 4;
export const SIZE_SUM: i32 = 5;
export const ENERGY_SUM: i32 = 6;
export const SQUARED_ENERGY_SUM: i32 = 7;
export const COUNTER_COUNT: i32 = 8;

/** A survivor is a vertex, its colour, and on one vertex of each polymer that polymer's energy. */
export const SURVIVOR_WORDS: i32 = 3;

export class Configuration {
  /** The time. It does not advance in the ground state, so that it stays accurate where polymers are very rare. */
  now: f64 = 0;
  lastDeath: f64 = 0;
  /**
   * A cell at or below this value is a mark of the current proposal. It decreases with each proposal, which invalidates
   * old marks.
   */
  markBase: f64 = 0;
  /** The proposed polymer is the first `size` of `members`. Its energy is its number of bichromatic edges. */
  size: i32 = 0;
  energy: i32 = 0;

  constructor(
    public offsets: Ints,
    public neighbours: Ints,
    public q: i32,
    /** The maximum number of vertices in a polymer. */
    public maxSize: i32,
    public stream: Ints,
    public counters: Floats,
    /**
     * At 2 v: the death time of the polymer of v, or a mark, `markBase` minus its colour in the proposed polymer. At 2
     * v + 1: a copy of `offsets[v]`, so that both are in one cache line.
     */
    public cells: Floats,
    public members: Ints,
    /** The vertices of the polymers that outlive the stopping time. */
    public survivors: Ints,
    /** With `tracksEdges`: for each entry of `neighbours`, the sum of the weights of the proposals that make that edge
     * bichromatic, then the sum of their squares. An edge's sums are split between its two entries. */
    public edgeSums: Floats,
    public tracksEdges: bool,
  ) {}
}

export function createConfiguration(
  offsets: Ints,
  neighbours: Ints,
  q: i32,
  maxSize: i32,
  stream: Ints,
  counters: Floats,
  cells: Floats,
  members: Ints,
  survivors: Ints,
  edgeSums: Floats,
  tracksEdges: i32,
): Configuration {
  return new Configuration(
    offsets,
    neighbours,
    q,
    maxSize,
    stream,
    counters,
    cells,
    members,
    survivors,
    edgeSums,
    tracksEdges != 0,
  );
}

/** Resets the cells and the time. O(n). */
export function resetConfiguration(state: Configuration, vertexCount: i32): void {
  for (let v = 0; v <= vertexCount; v++) {
    state.cells[2 * v] = 0;
    state.cells[2 * v + 1] = state.offsets[v];
  }
  state.now = state.lastDeath = state.markBase = 0;
}

/** Returns to the ground state in constant time. */
export function clearPolymers(state: Configuration): void {
  state.now = state.lastDeath;
  state.counters[SURVIVOR_COUNT] = 0;
}

/** Sets the stopping conditions, and keeps only the survivors that outlive `time`. */
export function setHorizon(state: Configuration, time: f64, proposalCount: f64): void {
  const survivors = state.survivors;
  let keptCount = 0;
  for (
    let offset = 0, end = SURVIVOR_WORDS * toInt(state.counters[SURVIVOR_COUNT]);
    offset < end;
    offset += SURVIVOR_WORDS
  ) {
    if (state.cells[2 * survivors[offset]] - state.now <= time) continue;
    for (let i = 0; i < SURVIVOR_WORDS; i++)
      survivors[SURVIVOR_WORDS * keptCount + i] = survivors[offset + i];
    keptCount++;
  }
  state.counters[SURVIVOR_COUNT] = keptCount;
  state.counters[REMAINING_TIME] = time;
  state.counters[REMAINING_PROPOSALS] = proposalCount;
}

/** Advances the time by `waitingTime`. Returns false if a stopping condition comes first. */
export function advanceToProposal(state: Configuration, waitingTime: f64): bool {
  const counters = state.counters;
  if (counters[REMAINING_PROPOSALS] <= 0) return false;
  const remainingTime = counters[REMAINING_TIME];
  const arrives = waitingTime < remainingTime;
  const nextTime = state.now + (arrives ? waitingTime : remainingTime);
  state.now = nextTime < state.lastDeath ? nextTime : state.lastDeath;
  if (!arrives) return false;
  counters[REMAINING_TIME] = remainingTime - waitingTime;
  counters[REMAINING_PROPOSALS] -= 1;
  counters[PROPOSAL_COUNT] += 1;
  return true;
}

/** Invalidates every mark, and returns the new `markBase`. */
export function clearMarks(state: Configuration): f64 {
  state.markBase -= 512;
  return state.markBase;
}

/** Uniform among the colours other than this one and the ground. */
export function drawOtherColour(state: Configuration, colour: i32): i32 {
  const other = 1 + nextBelow(state.stream, state.q - 2);
  return other < colour ? other : other + 1;
}

function accumulateEdgeSums(state: Configuration, weight: f64): void {
  const cells = state.cells;
  for (let j = 0; j < state.size; j++) {
    const v = state.members[j];
    for (let i = state.offsets[v], end = state.offsets[v + 1]; i < end; i++) {
      // An edge inside the polymer counts at the end with the higher colour.
      if (cells[2 * state.neighbours[i]] <= cells[2 * v]) continue;
      state.edgeSums[2 * i] += weight;
      state.edgeSums[2 * i + 1] += weight * weight;
    }
  }
}

/**
 * Adds the proposed polymer, which is compatible, to the sums with `weight` = acceptance probability * mean lifetime.
 * By Little's law, the sums over the elapsed time estimate stationary expectations, with less variance than the time
 * average.
 */
export function accumulateProposal(state: Configuration, weight: f64): void {
  const counters = state.counters;
  const energy = weight * state.energy;
  counters[SIZE_SUM] += weight * state.size;
  counters[ENERGY_SUM] += energy;
  counters[SQUARED_ENERGY_SUM] += energy * state.energy;
  if (state.tracksEdges) accumulateEdgeSums(state, weight);
}

/** Proposals have root colour 1. By symmetry, the actual colour need only be drawn for the polymers that survive. */
function listSurvivors(state: Configuration): void {
  const shift = nextBelow(state.stream, state.q - 1);
  for (let i = 0, offset = SURVIVOR_WORDS * toInt(state.counters[SURVIVOR_COUNT]); i < state.size; i++) {
    const v = state.members[i];
    const colour = toInt(state.markBase - state.cells[2 * v]) + shift;
    state.survivors[offset++] = v;
    state.survivors[offset++] = colour < state.q ? colour : colour - state.q + 1;
    state.survivors[offset++] = i == 0 ? state.energy : 0;
  }
  state.counters[SURVIVOR_COUNT] += state.size;
}

/** Adds the proposed polymer to the configuration. */
export function addPolymer(state: Configuration, lifetime: f64): void {
  if (lifetime > state.counters[REMAINING_TIME]) listSurvivors(state);
  const death = state.now + lifetime;
  state.lastDeath = Math.max(state.lastDeath, death);
  for (let i = 0, size = state.size; i < size; i++) state.cells[2 * state.members[i]] = death;
}
