// The log of a polymer partition function, as the integral of its derivative in an activity that runs from 0 to 1.
import { nextUniform, type Stream } from "../../core/random.ts";
import { computeStudentQuantile } from "../../stats/distributions.ts";
import { computeMean, computeStandardError } from "../../stats/moments.ts";

/** How many independent estimates of the integral an interval is made from. */
export const REPLICATES = 32;
const MAX_STRATA = 32;
/** The expected count that is allowed for a proposal that never occurred. */
const RARE_EVENT_COUNT = 2;

/** Allocates about `proposalCount` proposals, where each activity first takes `burnIn` of them. */
export function allocateStrata(
  proposalCount: number,
  burnIn: number,
): { strata: number; proposals: number; total: number } {
  const strata = Math.max(1, Math.min(MAX_STRATA, Math.floor(proposalCount / (REPLICATES * 8 * burnIn))));
  const points = 2 * strata * REPLICATES;
  const proposals = Math.ceil(Math.max(proposalCount / points, burnIn / 2));
  return { strata, proposals, total: points * proposals };
}

/**
 * An unbiased estimate of the integral, from unbiased estimates of the derivative at two points of each stratum.
 * The points are random, so there is no error of discretisation, and mirror each other, so a slope adds no noise.
 */
export async function integrateActivity(
  strata: number,
  stream: Stream,
  derivative: (activity: number) => Promise<number>,
): Promise<number> {
  let sum = 0;
  for (let stratum = 0; stratum < strata; stratum++) {
    // The offset is never 0, where no polymer is proposed.
    const offset = (1 - nextUniform(stream)) / 2;
    for (const activity of [stratum + offset, stratum + 1 - offset])
      sum += await derivative(activity / strata);
  }
  return sum / (2 * strata);
}

/** `resolution` is what one of all the proposals adds to the value, at weight 1. */
export function summariseReplicates(
  replicates: number[],
  confidence: number,
  resolution: number,
): { value: number; halfWidth: number } {
  const quantile = computeStudentQuantile((1 + confidence) / 2, replicates.length - 1);
  return {
    value: computeMean(replicates),
    halfWidth: quantile * (computeStandardError(replicates) + RARE_EVENT_COUNT * resolution),
  };
}
