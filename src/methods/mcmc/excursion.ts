// A production run may contain no excursion into a minor phase, and then shows nothing of its effect. But the pilot's chains
// that started in that phase show how long one lasts: their exit times are exponential, with deviation equal to their mean.
import { computeMean, computeVariance, splitEvenly } from "../../stats/moments.ts";
import { GROUP_COUNT } from "./convergence.ts";
import type { Measurement } from "./measurement.ts";

/** A visit to a minor phase: how far it moves the statistic, and its mean duration. */
export interface Excursion {
  jump: number;
  steps: number;
}

/** From the statistic of each chain in its initial state, and all measurements since. The last is in equilibrium. */
export function estimateExcursion(
  initialStatistics: Float64Array,
  history: Pick<Measurement, "means" | "steps">[],
): Excursion {
  const mean = computeMean(history.at(-1)!.means);
  const jump = Math.max(...initialStatistics.map((statistic) => Math.abs(statistic - mean)));
  const totals = initialStatistics.map((_, chain) =>
    history.reduce((total, { means, steps }) => total + steps * (means[chain] - mean), 0),
  );
  const deviation = Math.sqrt(Math.max(...splitEvenly(totals, GROUP_COUNT).map(computeVariance)));
  return { jump, steps: jump > 0 ? deviation / jump : 0 };
}
