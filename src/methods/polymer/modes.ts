// The divergence of a run from the ground state from the Potts distribution, as a sum over classes of polymers.
import { exp, log } from "../../core/elementary.ts";

/** A class of polymers. A run of length t lacks a fraction exp(-rate t) of them. */
export interface Mode {
  /** Their expected number in a Potts sample. */
  mass: number;
  /** The rate at which one dies; 0 for what the dynamics never reaches. */
  rate: number;
  /** Where the class is known by its shape: the size of one, and the number of edges that leave it. */
  size?: number;
  boundary?: number;
}

/** Exclusion between polymers can slow the relaxation by this factor. */
const RATE_MARGIN = 0.85;
export const MAX_RUN_TIME = 200;
const MAX_BURN_IN_TIME = 30;

/** The counts are near to Poisson, so this is the chi-square divergence between the two distributions that one mode gives. */
export function computeModeDivergence({ mass, rate }: Mode, time: number): number {
  return mass * exp(-2 * RATE_MARGIN * rate * time);
}

function computeDivergence(modes: Mode[], time: number): number {
  return modes.reduce((sum, mode) => sum + computeModeDivergence(mode, time), 0);
}

/** The shortest run that is within the tolerance, or Infinity. The commonest polymers get at least ten lifetimes. */
export function computeMixingTime(modes: Mode[], tolerance: number, maxRate = 1): number {
  if (!(computeDivergence(modes, MAX_RUN_TIME) <= tolerance)) return Infinity;
  let [low, high] = [10 / maxRate, MAX_RUN_TIME];
  while (high > 1.01 * low) {
    const middle = Math.sqrt(low * high);
    if (computeDivergence(modes, middle) <= tolerance) high = middle;
    else low = middle;
  }
  return high;
}

/** The burn-in before averages are taken. It does not wait for slow polymers, which count when proposed. */
export function computeBurnInTime(modes: Mode[], tolerance: number, maxRate = 1): number {
  return computeMixingTime(modes, tolerance + computeDivergence(modes, MAX_BURN_IN_TIME), maxRate);
}

/** The sum of boundary^power over the polymers of a Potts sample that runs of this total length may never propose. */
export function boundUnproposedMass(modes: Mode[], time: number, power: number): number {
  return modes.reduce(
    (sum, { mass, rate, boundary = 0 }) =>
      sum + (boundary && mass * exp(power * log(boundary) - mass * rate * time)),
    0,
  );
}
