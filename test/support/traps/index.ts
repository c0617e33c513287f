// Seeded instances with exactly known values, on which a chain can pass its checks and be wrong. Run by bench/traps.ts.
import { count, estimate, NoAnswerError } from "spinlane";
import { ISING_FAMILIES } from "./ising-families.ts";
import { LOW_TREEWIDTH_FAMILIES } from "./low-treewidth-families.ts";
import { OCCUPANCY_FAMILIES } from "./occupancy-families.ts";
import { POTTS_FAMILIES } from "./potts-families.ts";
import { InstanceRandom } from "./random.ts";

const FAMILIES = { ...POTTS_FAMILIES, ...OCCUPANCY_FAMILIES, ...LOW_TREEWIDTH_FAMILIES, ...ISING_FAMILIES };
export const TRAP_FAMILIES = Object.keys(FAMILIES);

/** No result may be further than this many standard errors from the exact value. */
export const MAX_Z_SCORE = 5;
/** The half-width of a 95% interval, in standard errors. */
export const Z_95 = 1.96;
/** Few, so that an honest error bar rarely exceeds MAX_Z_SCORE by chance in a run of 1000 instances. */
const CHECKED_MARGINAL_COUNT = 6;
/** Bounds the oracles' rounding and finite-difference errors, relative to max(1, |value|). */
export const ORACLE_TOLERANCE = 1e-7;

/**
 * The instance of a family for a seed: `{ family, seed, model, expected, options }`. `expected` has `logZ`, `mean`,
 * `marginals` as `[site, value]` pairs and, where the oracle gives them, `magnetisation` and `susceptibility`.
 * `options` has each task's options, with a method where `auto` would use elimination. A `tiny` instance can be enumerated.
 */
export async function createTrap(family, seed, { tiny = false } = {}) {
  const random = new InstanceRandom(`${family}:${seed}`, tiny);
  const { model, tables, expected, methods = {} } = await FAMILIES[family](random);
  const marginals = random
    .shuffleItems(expected.marginals)
    .slice(0, tiny ? Infinity : CHECKED_MARGINAL_COUNT);
  const options = {
    estimate: { method: methods.estimate },
    // A loose epsilon is cheap, and the short runs that it allows are the harder test of the intervals.
    count: { method: methods.count, epsilon: random.drawItem([undefined, 0.05, 0.1, 0.2, 0.5]) },
  };
  return { family, seed, model, tables, expected: { ...expected, marginals }, options };
}

/** `z` is the deviation beyond the oracle's tolerance, in standard errors. It is infinite outside an exact or certified interval. */
function compareValue(field, { value, error, lower = value, upper = value }, expected) {
  const tolerance = ORACLE_TOLERANCE * Math.max(1, Math.abs(expected));
  const excess = Math.max(0, lower - expected - tolerance, expected - upper - tolerance);
  return {
    field,
    value,
    error,
    expected,
    z: excess === 0 ? 0 : (Math.sign(value - expected) * excess) / error,
  };
}

const TASKS = {
  async estimate({ model, expected }, options) {
    const result = await estimate(model, { marginals: true, ...options });
    const { values, errors } = result.marginals ?? result.colourMarginals;
    const comparisons = [
      ...["mean", "magnetisation", "susceptibility"]
        .filter((field) => field in expected)
        .map((field) => compareValue(field, result[field], expected[field])),
      ...expected.marginals.map(([site, marginal]) => ({
        ...compareValue("marginals", { value: values[site], error: errors[site] }, marginal),
        site,
      })),
    ];
    return { method: result.method, comparisons };
  },
  async count({ model, expected }, options) {
    const { logZ, guarantee, method } = await count(model, { digits: 0, ...options });
    const interval =
      guarantee === "estimated"
        ? { value: logZ.value, error: (logZ.upper - logZ.lower) / 2 / Z_95 }
        : { ...logZ, error: 0 };
    return { method, comparisons: [compareValue("logZ", interval, expected.logZ)] };
  },
};
export const TRAP_TASKS = Object.keys(TASKS);

/**
 * Runs `task` on one worker, with `options` added to the library call. Returns the `method` and the `comparisons`
 * (`{ field, site, value, error, expected, z }`), or no comparisons and the `refusal`'s message.
 */
export async function runTrap(trap, task, options = {}) {
  try {
    return await TASKS[task](trap, { ...trap.options[task], seed: trap.seed, workers: 1, ...options });
  } catch (error) {
    if (!(error instanceof NoAnswerError)) throw error;
    return { refusal: error.message, comparisons: [] };
  }
}
