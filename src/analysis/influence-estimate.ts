// The largest eigenvalue of the signed influence matrix is that of the correlation matrix of the spins, less 1.
// The top eigenvalue of a sample correlation matrix is mostly noise when there are more sites than samples. So one
// half of the samples chooses a direction, and the other half measures the variance along it.
import { NoAnswerError } from "../core/errors.ts";
import { createStream, deriveSeed, nextUniform } from "../core/random.ts";
import { parseOptions } from "../core/schema.ts";
import { Job } from "../engine/job.ts";
import type { Estimate } from "../methods/method.ts";
import type { Model, OccupancyModel } from "../models/model.ts";
import { getDefinition } from "../models/registry.ts";
import { computeMean, computeStandardError } from "../stats/moments.ts";
import { computeLargestEigenpair } from "../structure/lanczos.ts";
import type { Provenance } from "../planner/solve.ts";
import { sample } from "../tasks/sample.ts";
import { checkFreeSites, findFreeSites } from "./conflicts.ts";
import { influenceEstimateSchema, type InfluenceEstimateOptions } from "./options.ts";

const LANCZOS_STEPS = 100;
/** By default the samples hold about this many spins between them. */
const DEFAULT_SPINS = 2e8;

/**
 * Coefficients of the spins whose sum has maximum variance on a tree with these marginals. There the inverse of the
 * correlation matrix is sparse: 1 - k p on the diagonal, for a site in k cliques, plus a term of rank one for each
 * clique. The cliques are the edges for hard-core, and for matchings the edges at each vertex.
 */
async function chooseDirection(
  model: OccupancyModel,
  marginals: Float64Array,
  job: Job,
): Promise<Float64Array> {
  const { sites, cliques, cliqueCount } = getDefinition(model).exclusion!.getCliqueCover(model.graph);
  const deviations = marginals.map((p) => Math.sqrt(p * (1 - p)));
  const diagonal = marginals.map(() => 1);
  const vacancies = new Float64Array(cliqueCount).fill(1);
  sites.forEach((site, entryIndex) => {
    diagonal[site] -= marginals[site];
    vacancies[cliques[entryIndex]] -= marginals[site];
  });
  const sums = new Float64Array(vacancies.length);
  const applyNegatedInverse = (x: Float64Array, y: Float64Array): void => {
    sums.fill(0);
    for (let entryIndex = 0; entryIndex < sites.length; entryIndex++)
      sums[cliques[entryIndex]] += deviations[sites[entryIndex]] * x[sites[entryIndex]];
    for (let clique = 0; clique < sums.length; clique++) sums[clique] /= Math.max(1e-3, vacancies[clique]);
    for (let site = 0; site < x.length; site++) y[site] = -diagonal[site] * x[site];
    for (let entryIndex = 0; entryIndex < sites.length; entryIndex++)
      y[sites[entryIndex]] -= deviations[sites[entryIndex]] * sums[cliques[entryIndex]];
  };
  const stream = createStream(deriveSeed(job.seed, "direction"));
  const { vector } = await computeLargestEigenpair(
    applyNegatedInverse,
    marginals.map(() => nextUniform(stream) - 0.5),
    LANCZOS_STEPS,
    job,
  );
  return vector.map((entry, site) => entry / deviations[site]);
}

/** The variance of the projections over what it would be if the spins were independent, less 1. */
function estimateExcessVariance(projections: number[], independent: number): Estimate {
  const mean = computeMean(projections);
  const squares = projections.map((x) => (x - mean) ** 2 / independent);
  return { value: computeMean(squares) - 1, error: computeStandardError(squares) };
}

export interface InfluenceEstimate extends Estimate {
  samples: number;
  /** How the samples were drawn. */
  provenance: Provenance;
}

/**
 * An estimate of the signed influence matrix's largest eigenvalue, for graphs of any size. The error is that of the
 * Rayleigh quotient in the chosen direction, which is at most the eigenvalue, and near it where the graph is tree-like.
 */
export async function estimateInfluence(
  fullModel: Model,
  ...rest: [options?: InfluenceEstimateOptions]
): Promise<InfluenceEstimate> {
  const { model, count } = checkFreeSites(findFreeSites(fullModel), Infinity);
  const options = parseOptions(influenceEstimateSchema, rest);
  const job = new Job(options);
  const defaultSamples = 256 * Math.max(2, Math.min(64, Math.floor(DEFAULT_SPINS / 256 / count)));
  const samples = options.samples ?? defaultSamples;
  const trainingCount = samples >> 1;
  const run = sample(model, { ...options, seed: job.seed, samples });
  const occupiedCounts = new Int32Array(count);
  const projections: number[] = [];
  let direction: Float64Array = new Float64Array(count);
  let sampleCount = 0;
  for await (const { spins } of run) {
    let projection = 0;
    for (let site = 0; site < count; site++) {
      occupiedCounts[site] += spins[site];
      projection += spins[site] * direction[site];
    }
    if (++sampleCount > trainingCount) projections.push(projection);
    if (sampleCount !== trainingCount) continue;
    // Half a sample either way keeps a site that never changed from having no variance.
    direction = await chooseDirection(
      model,
      Float64Array.from(occupiedCounts, (k) => (k + 0.5) / (trainingCount + 1)),
      job,
    );
    occupiedCounts.fill(0);
  }
  const frequencies = Float64Array.from(occupiedCounts, (k) => k / projections.length);
  const independent = frequencies.reduce((sum, p, site) => sum + p * (1 - p) * direction[site] ** 2, 0);
  if (!(independent > 0))
    throw new NoAnswerError(`no site changed in ${projections.length} samples, so they show no influence`);
  return { ...estimateExcessVariance(projections, independent), samples, provenance: await run.provenance() };
}
