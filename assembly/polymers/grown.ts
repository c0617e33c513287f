// Event-driven polymer dynamics with proposals from a branching process. Each source, a vertex or a seed set, proposes
// at its own rate.
//
// A polymer's weight w is divided among the sources that can propose it: all to the first seed that it contains,
// otherwise equally among its vertices. Let s, the proposal ratio, be a source's proposal rate over its part of w. The
// polymer is accepted with probability min(1, 1 / s) and dies at rate min(1, s). Birth rate over death rate is then
// that part of w, so the chain is reversible for the polymer distribution.
import { exp, log } from "../elementary";
import { Floats, Ints, toInt, toUnsigned } from "../machine";
import { nextBelow, nextUniform, nextWord } from "../random";
import { addPolymer, advanceToProposal, clearMarks, accumulateProposal, WORK } from "./configuration";
import {
  PROBABILITY_UNIT,
  growPolymer,
  Growth,
  NO_SEED,
  findOwningSeed,
  setActivity,
  markRequired,
} from "./growth";

/** Proposals are drawn this many at a time, so that their cache misses overlap. */
export const PROPOSAL_BATCH_SIZE: i32 = 32;
/** Bin k of the spectrum is for polymers that die at rate exp(-k / BINS_PER_E_FOLD). */
export const SPECTRUM_BINS: i32 = 96;
export const BINS_PER_E_FOLD: i32 = 8;

export class GrownDynamics {
  /** The mean time between proposals. */
  meanWaitingTime: f64 = 0;
  pendingCount: i32 = 0;
  /** Stores the result of prefetch loads, so that the compiler does not remove them. */
  prefetchSink: f64 = 0;

  constructor(
    public growth: Growth,
    public vertexCount: i32,
    public sourceCount: i32,
    public minSeedSize: i32,
    /** Walker's alias table: for each source, the probability of keeping it, then its alias. */
    public aliases: Ints,
    /** The sources of the pending proposals, then as many words of scratch. */
    public pendingSources: Ints,
    /** Two Exp(1) variates for each pending proposal. */
    public exponentials: Floats,
    /** The sum of the weights of the proposals that die at a rate below 1. */
    public spectrum: Floats,
  ) {}
}

export function createGrownDynamics(
  growth: Growth,
  vertexCount: i32,
  sourceCount: i32,
  minSeedSize: i32,
  aliases: Ints,
  pendingSources: Ints,
  exponentials: Floats,
  spectrum: Floats,
): GrownDynamics {
  return new GrownDynamics(
    growth,
    vertexCount,
    sourceCount,
    minSeedSize,
    aliases,
    pendingSources,
    exponentials,
    spectrum,
  );
}

/**
 * Fills the alias table and returns the total rate. `rates` is scratch. Two cursors scan the entries below and above
 * the mean.
 */
export function buildAliasTable(logRates: Floats, rates: Floats, count: i32, aliases: Ints): f64 {
  let maxLogRate: f64 = -Infinity;
  let total: f64 = 0;
  for (let i = 0; i < count; i++) maxLogRate = Math.max(maxLogRate, logRates[i]);
  for (let i = 0; i < count; i++) total += rates[i] = exp(logRates[i] - maxLogRate);
  for (let i = 0; i < count; i++) {
    rates[i] *= count / total;
    aliases[2 * i + 1] = i;
  }
  let heavy = 0;
  for (let cursor = 0; cursor < count; cursor++) {
    for (let light = cursor; light <= cursor && rates[light] < 1; light = heavy) {
      while (heavy < count && rates[heavy] < 1) heavy++;
      if (heavy == count) break;
      aliases[2 * light] = toInt(Math.min(rates[light] / PROBABILITY_UNIT + 0.5, 2147483647.0));
      aliases[2 * light + 1] = heavy;
      rates[heavy] -= 1 - rates[light];
    }
  }
  return total * exp(maxLogRate);
}

/** Also discards the pending proposals, so that a run depends only on its own stream. */
export function setProposalRate(dynamics: GrownDynamics, rate: f64, activity: f64): void {
  dynamics.meanWaitingTime = 1 / (rate * activity);
  setActivity(dynamics.growth, activity);
  dynamics.pendingCount = 0;
}

/** Uniform on the open interval (0, 1). */
function drawOpenUniform(stream: Ints): f64 {
  return (toUnsigned(nextWord(stream)) + 0.5) * (0.5 * PROBABILITY_UNIT);
}

function drawProposalBatch(dynamics: GrownDynamics): void {
  const state = dynamics.growth.state;
  const stream = state.stream;
  const pendingSources = dynamics.pendingSources;
  const aliases = dynamics.aliases;
  const exponentials = dynamics.exponentials;
  for (let i = 0; i < PROPOSAL_BATCH_SIZE; i++) {
    pendingSources[i] = nextBelow(stream, dynamics.sourceCount);
    pendingSources[PROPOSAL_BATCH_SIZE + i] = nextWord(stream) >>> 1;
    exponentials[2 * i] = drawOpenUniform(stream) * drawOpenUniform(stream);
    exponentials[2 * i + 1] = drawOpenUniform(stream);
  }
  // A Gamma(2) variate split at a uniform point gives two independent exponentials for one logarithm.
  for (let i = 0; i < PROPOSAL_BATCH_SIZE; i++) {
    const sum = -log(exponentials[2 * i]);
    exponentials[2 * i + 1] *= sum;
    exponentials[2 * i] = sum - exponentials[2 * i + 1];
  }
  for (let i = 0; i < PROPOSAL_BATCH_SIZE; i++) {
    const source = pendingSources[i];
    const keepMask = (pendingSources[PROPOSAL_BATCH_SIZE + i] - aliases[2 * source]) >> 31;
    pendingSources[i] = (source & keepMask) | (aliases[2 * source + 1] & ~keepMask);
  }
  const cells = state.cells;
  const links = dynamics.growth.links;
  let prefetchSink: f64 = 0;
  for (let i = 0; i < PROPOSAL_BATCH_SIZE; i++) {
    const v = pendingSources[i] < dynamics.vertexCount ? pendingSources[i] : 0;
    pendingSources[PROPOSAL_BATCH_SIZE + i] = v;
    prefetchSink += cells[2 * v + 1];
  }
  for (let i = 0; i < PROPOSAL_BATCH_SIZE; i++)
    prefetchSink += links[2 * toInt(cells[2 * pendingSources[PROPOSAL_BATCH_SIZE + i] + 1])];
  for (let i = 0; i < PROPOSAL_BATCH_SIZE; i++) {
    const v = pendingSources[PROPOSAL_BATCH_SIZE + i];
    for (let j = toInt(cells[2 * v + 1]), end = toInt(cells[2 * v + 3]); j < end; j++)
      prefetchSink += cells[2 * links[2 * j]];
  }
  dynamics.prefetchSink = prefetchSink;
  dynamics.pendingCount = PROPOSAL_BATCH_SIZE;
}

/** Grows a polymer from `source`, and returns its proposal ratio, or -1 if it is rejected. */
function proposePolymer(dynamics: GrownDynamics, source: i32): f64 {
  const growth = dynamics.growth;
  const state = growth.state;
  clearMarks(state);
  if (source < dynamics.vertexCount) {
    if (state.cells[2 * source] > state.now) return -1;
    const proposalRatio = growPolymer(growth, source, false, true);
    if (proposalRatio < 0 || (state.size >= dynamics.minSeedSize && findOwningSeed(growth) != NO_SEED))
      return -1;
    return proposalRatio * state.size;
  }
  const seed = source - dynamics.vertexCount;
  if (!markRequired(state, growth.seeds, growth.seedStarts[seed], growth.seedStarts[seed + 1])) return -1;
  const proposalRatio = growPolymer(growth, growth.seeds[growth.seedStarts[seed]], true, true);
  return proposalRatio < 0 || findOwningSeed(growth) != seed ? -1 : proposalRatio * growth.seedRates[seed];
}

/** Returns 1 at a stopping condition, or 0 after about `work`. */
export function advanceGrown(dynamics: GrownDynamics, work: f64): i32 {
  const state = dynamics.growth.state;
  const counters = state.counters;
  for (const limit = counters[WORK] + work; counters[WORK] < limit; counters[WORK] += 40) {
    if (dynamics.pendingCount == 0) drawProposalBatch(dynamics);
    const index = --dynamics.pendingCount;
    if (!advanceToProposal(state, dynamics.meanWaitingTime * dynamics.exponentials[2 * index])) return 1;
    const proposalRatio = proposePolymer(dynamics, dynamics.pendingSources[index]);
    if (proposalRatio <= 0) continue;
    const weight = 1 / proposalRatio;
    accumulateProposal(state, weight);
    if (proposalRatio < 1) {
      const bin = toInt(Math.min(SPECTRUM_BINS - 1, 0.5 + BINS_PER_E_FOLD * log(weight)));
      dynamics.spectrum[bin] += weight;
      addPolymer(state, weight * dynamics.exponentials[2 * index + 1]);
    } else if (proposalRatio == 1 || nextUniform(state.stream) < weight)
      addPolymer(state, dynamics.exponentials[2 * index + 1]);
  }
  return 0;
}
