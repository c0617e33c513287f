// The edge-based polymer dynamics of Galanis, Goldberg and Stewart with their Algorithm 1, in continuous time: each
// edge removes the polymer on it at rate 1, and proposes one at rate 1. So a polymer's death rate is its number of
// edges.
//
// A connected set S represents all its colourings, with the weight that they would have if S were a tree, (q - 1)
// b^boundary (1 + (q - 2) b)^(|S| - 1), where b = exp(-beta). Rejection accounts for the non-tree edges.
import { exp, log } from "../elementary";
import { Floats, Ints, toInt } from "../machine";
import { nextBelow, nextExponential, nextUniform } from "../random";
import { startSubsetSearchAtEdge, advanceToSubset, SubsetSearch } from "../subsets/search";
import {
  addPolymer,
  advanceToProposal,
  Configuration,
  clearMarks,
  drawOtherColour,
  accumulateProposal,
  WORK,
} from "./configuration";

export class EnumeratedDynamics {
  /** The length l of Algorithm 1 has P(l >= k) = exp(-r k), and is truncated at `maxLength`. */
  r: f64 = 0;
  minLength: i32 = 0;
  maxLength: i32 = 0;

  constructor(
    public state: Configuration,
    public search: SubsetSearch,
    public edgeCount: i32,
    public ends: Ints,
    public beta: f64,
    /** For each vertex, the sum of weight * exp(r * total degree) over the sets that contain it. */
    public masses: Floats,
    /** At index k, the edge boundary of the first k members of the current set. */
    public boundaries: Ints,
  ) {}
}

export function createEnumeratedDynamics(
  state: Configuration,
  search: SubsetSearch,
  edgeCount: i32,
  ends: Ints,
  beta: f64,
  masses: Floats,
  boundaries: Ints,
): EnumeratedDynamics {
  return new EnumeratedDynamics(state, search, edgeCount, ends, beta, masses, boundaries);
}

export function setLengthDistribution(
  dynamics: EnumeratedDynamics,
  r: f64,
  minLength: i32,
  maxLength: i32,
): void {
  dynamics.r = r;
  dynamics.minLength = minLength;
  dynamics.maxLength = maxLength;
}

/** Moves to the next set that is small enough to be a polymer, and returns its size, or 0 after the last. */
function advanceToPolymerSet(dynamics: EnumeratedDynamics): i32 {
  const search = dynamics.search;
  const size = advanceToSubset(search);
  if (size == 0) return 0;
  if (size == dynamics.state.maxSize) search.head = search.tail;
  const v = search.members[size - 1];
  let boundary = dynamics.boundaries[size - 1];
  for (let i = search.offsets[v], end = search.offsets[v + 1]; i < end; i++) {
    let inside = 0;
    for (let j = 0; j < size; j++) inside |= search.members[j] == search.neighbours[i] ? 1 : 0;
    boundary += 1 - 2 * inside;
  }
  dynamics.boundaries[size] = boundary;
  dynamics.state.counters[WORK] += 40 + size * search.costs[v];
  return size;
}

/**
 * The weight of the current set times exp(r * total degree), computed in logs because either factor may be out of
 * range.
 */
function computeMass(dynamics: EnumeratedDynamics, size: i32, logBranchWeight: f64): f64 {
  const volume = dynamics.search.budget - dynamics.search.remainingBudget;
  return (
    exp(dynamics.r * volume + logBranchWeight * (size - 1) - dynamics.beta * dynamics.boundaries[size]) *
    (dynamics.state.q - 1)
  );
}

function computeLogBranchWeight(dynamics: EnumeratedDynamics): f64 {
  return log(1 + exp(-dynamics.beta) * (dynamics.state.q - 2));
}

/**
 * Continues the search for about `work`, and returns 1 after the last set. Each set adds its mass to `table[v *
 * levelCount + total degree / unit - 1]` for each of its vertices v.
 */
export function tabulateMasses(
  dynamics: EnumeratedDynamics,
  table: Floats,
  levelCount: i32,
  unit: i32,
  work: f64,
): i32 {
  const search = dynamics.search;
  const logBranchWeight = computeLogBranchWeight(dynamics);
  for (const limit = dynamics.state.counters[WORK] + work; dynamics.state.counters[WORK] < limit;) {
    const size = advanceToPolymerSet(dynamics);
    if (size == 0) return 1;
    const mass = computeMass(dynamics, size, logBranchWeight);
    const level = (((search.budget - search.remainingBudget) / unit) | 0) - 1;
    for (let i = 0; i < size; i++) table[search.members[i] * levelCount + level] += mass;
  }
  return 0;
}

/**
 * Colours the current set along a spanning tree, and adds it if it is compatible and passes the rejection step for its
 * non-tree edges.
 */
function tryAddSet(dynamics: EnumeratedDynamics, size: i32): void {
  const state = dynamics.state;
  const cells = state.cells;
  const markBase = clearMarks(state);
  const recolourOdds = exp(-dynamics.beta) * (state.q - 2);
  const boundary = dynamics.boundaries[size];
  let internalEnergy = 0;
  let nonTreeEnergy = 0;
  for (let j = 0; j < size; j++) {
    const v = dynamics.search.members[j];
    if (cells[2 * v] > state.now) return;
    state.members[j] = v;
    let cell = markBase - 1;
    let hasParent = false;
    for (let i = state.offsets[v]; i < state.offsets[v + 1]; i++) {
      const other = cells[2 * state.neighbours[i]];
      if (other > state.now) return;
      if (other >= markBase) continue;
      if (hasParent) nonTreeEnergy += other != cell ? 1 : 0;
      else
        cell =
          nextUniform(state.stream) * (1 + recolourOdds) < recolourOdds
            ? markBase - drawOtherColour(state, toInt(markBase - other))
            : other;
      hasParent = true;
      internalEnergy += other != cell ? 1 : 0;
    }
    cells[2 * v] = cell;
  }
  if (nextExponential(state.stream) < dynamics.beta * nonTreeEnergy) return;
  state.size = size;
  state.energy = boundary + internalEnergy;
  const edgeCount = (dynamics.search.budget - dynamics.search.remainingBudget + boundary) >> 1;
  accumulateProposal(state, 1 / (edgeCount as f64));
  addPolymer(state, nextExponential(state.stream) / edgeCount);
}

/** Algorithm 1 on a uniform edge, given that the length is at least the minimum degree. */
function proposeBirth(dynamics: EnumeratedDynamics, logBranchWeight: f64): void {
  const stream = dynamics.state.stream;
  const edge = nextBelow(stream, dynamics.edgeCount);
  const u = dynamics.ends[2 * edge];
  const v = dynamics.ends[2 * edge + 1];
  let variate = nextUniform(stream);
  // The cumulative mass cannot reach this variate at any length.
  if (variate >= dynamics.masses[u] + dynamics.masses[v]) return;
  const extraLength = dynamics.r > 0 ? nextExponential(stream) / dynamics.r : Infinity;
  startSubsetSearchAtEdge(
    dynamics.search,
    u,
    v,
    toInt(Math.min(dynamics.maxLength, extraLength + dynamics.minLength)),
  );
  for (let size = advanceToPolymerSet(dynamics); size > 0; size = advanceToPolymerSet(dynamics)) {
    variate -= computeMass(dynamics, size, logBranchWeight);
    if (variate >= 0) continue;
    tryAddSet(dynamics, size);
    return;
  }
}

/** Returns 1 at a stopping condition, or 0 after about `work`. */
export function advanceEnumerated(dynamics: EnumeratedDynamics, rate: f64, work: f64): i32 {
  const counters = dynamics.state.counters;
  const logBranchWeight = computeLogBranchWeight(dynamics);
  for (const limit = counters[WORK] + work; counters[WORK] < limit; counters[WORK] += 70) {
    if (!advanceToProposal(dynamics.state, nextExponential(dynamics.state.stream) / rate)) return 1;
    proposeBirth(dynamics, logBranchWeight);
  }
  return 0;
}
