// From a measurement to estimates. Errors come from the variance between independent chains, so they need no model of
// the autocorrelation within one.
import { exp, log } from "../../core/elementary.ts";
import { BUNDLES } from "../../engine/chains/chains.ts";
import type { Model } from "../../models/model.ts";
import { getDefinition } from "../../models/registry.ts";
import { effectiveSampleSize, rHat } from "../../stats/convergence.ts";
import {
  addInQuadrature,
  computeMean,
  splitEvenly,
  computeStandardError,
  RARE_EVENT_COUNT,
  computeVariance,
} from "../../stats/moments.ts";
import type { Answer, Estimates, Expectations } from "../method.ts";
import { computeSiteRatio, computeVarianceRatio } from "./convergence.ts";
import type { Excursion } from "./excursion.ts";
import { computeBundleVariance, type Measurement } from "./measurement.ts";
import type { SiteSums } from "./site-counter.ts";

/** The other sites' errors count as this many degrees of freedom in a site's own. */
const PRIOR_DEGREES_OF_FREEDOM = 15;
/** Sites with a lower variance change too seldom to show their autocorrelation time. */
const MIN_INFORMATIVE_VARIANCE = 0.01;

/** RARE_EVENT_COUNT / M, for M = N / tau effective draws. tau is the maximum of one step, the holding time and `ratio` * steps. */
function boundRareEvents({ means, steps, maxHoldingSteps }: Measurement, ratio: number): number {
  return (
    (RARE_EVENT_COUNT * Math.max(ratio, Math.min(1, Math.max(1, maxHoldingSteps) / steps))) / means.length
  );
}

/** The geometric mean, over the sites, of the variance between bundles divided by the site's own variance. */
function computeTypicalRatio(values: Float64Array, variances: Float64Array): number {
  let [sum, count] = [0, 0];
  values.forEach((value, site) => {
    if (value * (1 - value) < MIN_INFORMATIVE_VARIANCE || variances[site] === 0) return;
    sum += log(variances[site] / (value * (1 - value)));
    count++;
  });
  return count > 0 ? exp(sum / count) : 0;
}

/**
 * A variance from 16 bundles is noisy, and among many sites some come out far too small. Those below the typical value
 * for their marginal are shrunk toward it. None is lowered, since a site may really be slow.
 */
function estimateSites(measurement: Measurement, sites: SiteSums, excursionProbability: number): Estimates {
  const bundleCount = BUNDLES * measurement.blockCount;
  const rareEventBound = Math.max(
    excursionProbability,
    boundRareEvents(measurement, computeVarianceRatio(measurement)),
  );
  const constantSiteError = Math.max(
    rareEventBound,
    boundRareEvents(measurement, computeSiteRatio(measurement, sites)),
  );
  const values = sites.sums.map((sum) => sum / bundleCount);
  const variances = values.map((_, site) => computeBundleVariance(sites, site, measurement.blockCount));
  const typicalRatio = computeTypicalRatio(values, variances);
  const shrinkage = PRIOR_DEGREES_OF_FREEDOM / (PRIOR_DEGREES_OF_FREEDOM + bundleCount - 1);
  const errors = values.map((value, site) => {
    if (value === 0 || value === 1) return constantSiteError;
    const deficit = Math.max(0, typicalRatio * value * (1 - value) - variances[site]);
    // Dividing by one bundle fewer allows for the noise that is left.
    return Math.sqrt(
      (variances[site] + shrinkage * deficit) / (bundleCount - 1) + rareEventBound * rareEventBound,
    );
  });
  return { values, errors };
}

export interface ExpectationOptions {
  marginals: boolean;
  /** The errors allow for RARE_EVENT_COUNT such excursions more or fewer than the run contained. */
  excursion?: Excursion;
}

export function computeExpectations(
  model: Model,
  measurement: Measurement,
  { marginals, excursion = { jump: 0, steps: 0 } }: ExpectationOptions,
): Omit<Expectations, "guarantee"> {
  const { means, variances, states, draws } = measurement;
  const { jumpSize } = getDefinition(model).getObservables(model);
  const mean = computeMean(means);
  const rareEventError = jumpSize * boundRareEvents(measurement, computeVarianceRatio(measurement));
  const excursionProbability = (RARE_EVENT_COUNT * excursion.steps) / (means.length * measurement.steps);
  const excursionError = excursion.jump * excursionProbability;
  const squares = means.map((value, chain) => variances[chain] + (value - mean) * (value - mean));
  return {
    mean: {
      value: mean,
      error: addInQuadrature(computeStandardError(means), Math.max(rareEventError, excursionError)),
    },
    variance: {
      value: computeMean(variances) + computeVariance(means),
      error: addInQuadrature(
        computeStandardError(squares),
        Math.max(jumpSize * rareEventError, excursion.jump * excursionError),
      ),
    },
    ...(marginals && { marginals: estimateSites(measurement, measurement.sites!, excursionProbability) }),
    ...(states && { stateMarginals: estimateSites(measurement, states, excursionProbability) }),
    draws: draws && { ...draws, excursionProbability },
  };
}

/** R-hat and the effective sample size of the statistic. They are reported, and decide nothing. */
export function computeTraceDiagnostics({ trace, blockSize, blockCount }: Measurement): Answer["details"] {
  const chains = splitEvenly(trace, blockSize);
  if (chains[0].length < 4) return { rHat: null, effectiveSampleSize: null };
  const blockSampleSize = effectiveSampleSize(chains);
  return { rHat: rHat(chains), effectiveSampleSize: blockSampleSize && blockSampleSize * blockCount };
}
