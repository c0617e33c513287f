// The measurement times and block counts of both bounds in `mixing`.
import type { ChainSpec } from "../../methods/polymer/dynamics.ts";
import type { Model } from "../../models/model.ts";

/** Chains in one block share their site order. Blocks do not, so confidence is taken across them. */
export const MIN_BLOCKS = 4;
export const MANY_BLOCKS = 32;
const MAX_BLOCKS = 256;
const ROUND_WORK = 3e9;

/** A chain whose time is counted in steps. */
export interface TimeScale {
  /** The steps in a sweep. */
  sweep: number;
  /** The work of one step of all the chains in a block. */
  stepWork: number;
}

/** A Markov chain method, and the settings that it chose for its dynamics. */
export interface DynamicsChoice {
  method: string;
  settings: unknown;
}

export interface Settings {
  model: Model;
  /** The polymer chain to measure, in place of Glauber dynamics. */
  polymers?: ChainSpec;
  dynamics?: DynamicsChoice;
  seed: number;
  /** The probability with which each bound may fail. */
  errorProbability: number;
  blocks: number | undefined;
  maxSweeps: number | undefined;
  lowerOnly: boolean;
}

/** The step count of the next measurement: every step at first on a small graph, and then every 2%. */
export function getNextMeasurementStep(steps: number, { sweep }: TimeScale): number {
  return steps + Math.max(1, Math.floor(sweep / 4), Math.floor(steps / 50));
}

export function countFirstRoundBlocks(
  { blocks = Infinity }: Settings,
  { sweep, stepWork }: TimeScale,
): number {
  return Math.min(blocks, (sweep * stepWork < 1e7 ? 2 : 1) * MIN_BLOCKS);
}

/** The number of new blocks of this length that replace the first round: 0, unless many fit the budget or were requested. */
export function countSecondRoundBlocks(settings: Settings, steps: number, timeScale: TimeScale): number {
  if (settings.blocks !== undefined)
    return steps < Infinity && settings.blocks > countFirstRoundBlocks(settings, timeScale)
      ? settings.blocks
      : 0;
  const blocksInBudget = Math.min(MAX_BLOCKS, Math.floor(ROUND_WORK / (steps * timeScale.stepWork)));
  return blocksInBudget >= MANY_BLOCKS ? blocksInBudget : 0;
}

/** The maximum steps of a block: `maxSweeps` if given, else the greater of `sweeps` and what `work` allows. */
export function computeStepLimit(
  { maxSweeps }: Settings,
  { sweep, stepWork }: TimeScale,
  sweeps: number,
  work: number,
): number {
  return Math.ceil(maxSweeps === undefined ? Math.max(sweeps * sweep, work / stepWork) : maxSweeps * sweep);
}
