// Polymer proposals from a branching process: see docs/polymers.md.
//
// Growth starts at a root and scans edges breadth first. An unvisited neighbour joins with the probability of that
// edge, and takes its parent's colour with a fixed probability. Growth from a seed, which is a connected set rooted at
// its first vertex, includes the seed's vertices with probability 1.
import { exp, log } from "../elementary";
import { Floats, Ints, toInt } from "../machine";
import { nextWord } from "../random";
import { Configuration, clearMarks, drawOtherColour, WORK } from "./configuration";

/**
 * Probabilities are integer multiples of this, so that the Metropolis ratio uses exactly the probability of the draw.
 */
export const PROBABILITY_UNIT: f64 = 1 / 2147483648.0;
export const NO_SEED: i32 = -1;
/** The mark, after the colours, of a vertex that must join. A vertex that did not join is marked with colour 0. */
const REQUIRED_MARK: i32 = 256;

export class Growth {
  /**
   * The probability that a new vertex takes its parent's colour, or a given other colour, over the activity: see
   * `setActivity`.
   */
  sameColourFactor: f64 = 1;
  otherColourFactor: f64 = 1;

  constructor(
    public state: Configuration,
    /** exp(beta). */
    public expBeta: f64,
    /** For each entry of `neighbours`, that neighbour and then the probability that it joins. */
    public links: Ints,
    /** The probability that a new vertex differs in colour from its parent. */
    public recolourProbability: i32,
    /** Seed s is `seeds[seedStarts[s]]` up to `seeds[seedStarts[s + 1] - 1]`. Larger ones come first. */
    public seedStarts: Ints,
    public seeds: Ints,
    /** The proposal rate of each seed, for each colour. */
    public seedRates: Floats,
    /**
     * The seeds with one root form an ascending linked list. Both arrays hold a seed's index plus 1, or 0 at the end.
     */
    public firstSeed: Ints,
    public nextSeed: Ints,
  ) {}
}

export function createGrowth(
  state: Configuration,
  expBeta: f64,
  links: Ints,
  recolourProbability: i32,
  seedStarts: Ints,
  seeds: Ints,
  seedRates: Floats,
  firstSeed: Ints,
  nextSeed: Ints,
): Growth {
  const growth = new Growth(
    state,
    expBeta,
    links,
    recolourProbability,
    seedStarts,
    seeds,
    seedRates,
    firstSeed,
    nextSeed,
  );
  setActivity(growth, 1);
  return growth;
}

/** Multiplies the weight of each polymer by `activity` for each of its vertices but the root, whose rate carries that. */
export function setActivity(growth: Growth, activity: f64): void {
  const recolourProbability = PROBABILITY_UNIT * growth.recolourProbability;
  growth.sameColourFactor = (1 - recolourProbability) / activity;
  growth.otherColourFactor = recolourProbability / (Math.max(1, growth.state.q - 2) * activity);
}

/** Marks vertices that the next proposal must include. Returns false if one is in a polymer. */
export function markRequired(state: Configuration, vertices: Ints, from: i32, to: i32): bool {
  for (let i = from; i < to; i++) {
    if (state.cells[2 * vertices[i]] > state.now) return false;
    state.cells[2 * vertices[i]] = state.markBase - REQUIRED_MARK;
  }
  return true;
}

/**
 * Grows a polymer from a free root, and returns its proposal rate from this source over its weight, or -1 if it touches
 * another polymer or exceeds `maxSize`. A seed's own rate is omitted. A vertex's rate is the product over its edges of
 * exp(-beta) / (1 - joinProbability), which cancels the root's rejections, so a singleton has ratio 1. Without
 * `isRandom`, exactly the required vertices join, all in one colour.
 */
export function growPolymer(growth: Growth, root: i32, isSeeded: bool, isRandom: bool): f64 {
  const state = growth.state;
  const links = growth.links;
  const cells = state.cells;
  const members = state.members;
  const stream = state.stream;
  const markBase = state.markBase;
  const now = state.now;
  const expBeta = growth.expBeta;
  members[0] = root;
  cells[2 * root] = markBase - 1;
  let size = 1;
  let energy = 0;
  let proposalRatio: f64 = 1;
  let logRatio: f64 = 0;
  for (let head = 0; head < size; head++) {
    const v = members[head];
    const ownCell = cells[2 * v];
    const isVertexRoot = head == 0 && !isSeeded;
    const start = toInt(cells[2 * v + 1]);
    const end = toInt(cells[2 * v + 3]);
    state.counters[WORK] += 25 + 10 * (end - start);
    for (let i = start; i < end; i++) {
      const u = links[2 * i];
      const cell = cells[2 * u];
      if (cell > now) return -1;
      const isRequired = cell == markBase - REQUIRED_MARK;
      const joinProbability = links[2 * i + 1];
      if (cell <= markBase && !isRequired) {
        // An edge inside the polymer is visited from both ends, and counts at the one with the higher colour.
        if (cell <= ownCell) continue;
        energy++;
        proposalRatio *= expBeta;
      } else if (isRequired || (isRandom && nextWord(stream) >>> 1 < joinProbability)) {
        if (size == state.maxSize) return -1;
        members[size++] = u;
        const differs = isRandom && nextWord(stream) >>> 1 < growth.recolourProbability;
        cells[2 * u] = differs ? markBase - drawOtherColour(state, toInt(markBase - ownCell)) : ownCell;
        proposalRatio *= differs ? growth.otherColourFactor : growth.sameColourFactor;
        if (!(isRequired && isSeeded)) proposalRatio *= PROBABILITY_UNIT * joinProbability;
        if (isVertexRoot) proposalRatio /= expBeta * (1 - PROBABILITY_UNIT * joinProbability);
        if (cells[2 * u] > ownCell) {
          energy++;
          proposalRatio *= expBeta;
        }
      } else {
        cells[2 * u] = markBase;
        energy++;
        if (isVertexRoot) continue;
        proposalRatio *= expBeta * (1 - PROBABILITY_UNIT * joinProbability);
      }
      if (proposalRatio > 1e-100 && proposalRatio < 1e100) continue;
      logRatio += log(proposalRatio);
      proposalRatio = 1;
    }
  }
  state.size = size;
  state.energy = energy;
  return logRatio == 0 ? proposalRatio : exp(logRatio + log(proposalRatio));
}

/** The first seed that the proposed polymer contains. Only that seed may propose it. */
export function findOwningSeed(growth: Growth): i32 {
  const state = growth.state;
  let owner = NO_SEED;
  for (let j = 0; j < state.size; j++) {
    for (let seed = growth.firstSeed[state.members[j]] - 1; seed >= 0; seed = growth.nextSeed[seed] - 1) {
      if (owner != NO_SEED && seed > owner) break;
      let i = growth.seedStarts[seed];
      const end = growth.seedStarts[seed + 1];
      while (i < end && state.cells[2 * growth.seeds[i]] < state.markBase) i++;
      if (i == end) owner = seed;
    }
  }
  return owner;
}

/**
 * The proposal ratio of a monochromatic connected set in the ground state, from its first vertex or from itself as a
 * seed.
 */
export function computeProposalRatio(growth: Growth, vertices: Ints, from: i32, to: i32, isSeeded: i32): f64 {
  clearMarks(growth.state);
  markRequired(growth.state, vertices, from, to);
  return growPolymer(growth, vertices[from], isSeeded != 0, false);
}
