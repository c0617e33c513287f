// Lower bounds on the constants of entropy factorisation, each attained by a test function f.
// With E_S the average over the sites of a block S, the entropy within blocks is Ent f - Ent(E_S f). So the best
// constant is 1 / (1 - c), where c is the supremum of (mean of Ent(E_S f)) / Ent f.
import { checkInteger } from "../core/checks.ts";
import { exp, log } from "../core/elementary.ts";
import { InputError } from "../core/errors.ts";
import { createStream, nextUniform } from "../core/random.ts";
import { parseOptions } from "../core/schema.ts";
import { Job, type RunOptions } from "../engine/job.ts";
import { runSchema } from "../engine/run-options.ts";
import type { Model } from "../models/model.ts";
import { parseAnalysableModel } from "../models/registry.ts";
import { checkFreeSites, findFreeSites } from "./conflicts.ts";
import { enumerateStates, glauberMatrix, spectralGap } from "./glauber-matrix.ts";
import { MAX_PINNED_SITES } from "./pinnings.ts";

/** The maximum number of (block, state) pairs, and the search's budget in visits to such pairs. */
const MAX_PAIRS = 2 ** 22;
const SEARCH_VISITS = 4e7;
const MAX_ITERATIONS = 300;
/** Entropies below this are mostly rounding error. */
const MIN_ENTROPY = 1e-7;

function* listSubsetMasks(size: number, sites: number): Generator<number> {
  if (size === 0) yield 0;
  else
    for (let max = size - 1; max < sites; max++)
      for (const rest of listSubsetMasks(size - 1, max)) yield rest | (1 << max);
}

/** For each block, a label for each state that is shared by the states which agree outside the block. */
function labelBoundaryClasses(masks: number[], sites: number, blockSize: number): Int32Array[] {
  const blocks = [...listSubsetMasks(blockSize, sites)];
  if (blocks.length * masks.length > MAX_PAIRS)
    throw new InputError(
      `${blocks.length} blocks times ${masks.length} states is past the limit of ${MAX_PAIRS}`,
      "SIZE_LIMIT",
    );
  const stateIndices = new Int32Array(2 ** sites);
  masks.forEach((mask, state) => (stateIndices[mask] = state));
  return blocks.map((block) => Int32Array.from(masks, (mask) => stateIndices[mask & ~block]));
}

/**
 * Raises c from a starting f by the fixed-point iteration log f = mean of E_S log E_S f, over c, as in the
 * Blahut-Arimoto algorithm. Returns the maximum of 1 / (1 - c) over the iterates.
 */
async function maximiseRatio(
  f: Float64Array,
  stationary: Float64Array,
  classes: Int32Array[],
  iterations: number,
  job: Job,
): Promise<number> {
  const [mass, sums, meanLogs] = [0, 1, 2].map(() => new Float64Array(stationary.length));
  let best = 1;
  for (let iteration = 0, gain = Infinity; iteration < iterations && gain > 1e-7 * best; iteration++) {
    const mean = f.reduce((sum, value, x) => sum + stationary[x] * value, 0);
    f = f.map((value) => value / mean);
    const entropy = f.reduce(
      (sum, value, x) => sum + (value > 0 ? stationary[x] * value * log(value) : 0),
      0,
    );
    let projectedEntropy = 0;
    meanLogs.fill(0);
    for (const labels of classes) {
      mass.fill(0);
      sums.fill(0);
      for (let x = 0; x < stationary.length; x++) {
        mass[labels[x]] += stationary[x];
        sums[labels[x]] += stationary[x] * f[x];
      }
      for (let x = 0; x < stationary.length; x++) {
        if (!(mass[x] > 0)) continue;
        const logMean = log(Math.max(1e-300, sums[x] / mass[x]));
        projectedEntropy += (sums[x] * logMean) / classes.length;
        sums[x] = logMean / classes.length;
      }
      for (let x = 0; x < stationary.length; x++) meanLogs[x] += sums[labels[x]];
    }
    if (!(entropy - projectedEntropy > MIN_ENTROPY && projectedEntropy > 0)) break;
    gain = entropy / (entropy - projectedEntropy) - best;
    best += Math.max(0, gain);
    const max = meanLogs.reduce((a, b) => Math.max(a, b));
    f = meanLogs.map((value) => exp(((value - max) * entropy) / projectedEntropy));
    await job.checkpoint();
  }
  return best;
}

/**
 * A lower bound, from a numerical search, on the minimum C with Ent f <= C * (mean over blocks of `blockSize` free sites
 * of the entropy of f within the block) for all f >= 0. For at most 18 free sites.
 */
export async function blockFactorisation(
  model: Model,
  blockSize: number,
  ...rest: [options?: RunOptions]
): Promise<number> {
  const free = checkFreeSites(findFreeSites(model), MAX_PINNED_SITES);
  checkInteger("blockSize", blockSize, 1, free.count);
  const job = new Job(parseOptions(runSchema, rest));
  const { masks, occupied, stationary } = enumerateStates(free);
  const classes = labelBoundaryClasses(masks.map(Number), free.count, blockSize);

  // The best functions tend to sit on a state that is slow to leave or to reach, or to follow the slowest mode.
  const stream = createStream(0);
  const bySize = [...masks.keys()].sort((a, b) => occupied[b].length - occupied[a].length);
  const peaks = [
    0,
    ...bySize.slice(0, 3),
    ...[0, 1, 2].map(() => Math.floor(nextUniform(stream) * masks.length)),
  ];
  const starts = [
    ...peaks.map((peak) => stationary.map((p, x) => (x === peak ? 1 / p : 1e-9))),
    ...[0, 1].map(() => stationary.map(() => 0.5 + nextUniform(stream))),
  ];
  const iterations = Math.min(
    MAX_ITERATIONS,
    SEARCH_VISITS / (starts.length * classes.length * masks.length),
  );
  let best = 1;
  for (const f of starts) best = Math.max(best, await maximiseRatio(f, stationary, classes, iterations, job));
  return best;
}

/** A lower bound on the minimum C with Ent f <= C * (sum over free sites of the entropy of f at the site). */
export async function entropyTensorisation(model: Model, ...rest: [options?: RunOptions]): Promise<number> {
  model = parseAnalysableModel(model);
  const options = parseOptions(runSchema, rest);
  const searchBound = await blockFactorisation(model, 1, options);
  const matrix = glauberMatrix(model);
  // As f tends to a constant along the slowest mode, the ratio tends to 1 / gap, which the search only approaches.
  return Math.max(searchBound, 1 / (await spectralGap(matrix, options)).value) / matrix.sites;
}
