// The one convergence check: see docs/guarantees.md. The variance ratio of a quantity is the fraction of its variance that
// lies between chains: tau / T for a run of T steps with integrated autocorrelation time tau, and 1 if chains are stuck apart.
import { BUNDLES } from "../../engine/chains/chains.ts";
import {
  testZeroMean,
  testEqualMeans,
  computeMean,
  splitEvenly,
  computeVariance,
} from "../../stats/moments.ts";
import { COUNT_OFFSET, getRowCount } from "../draws.ts";
import { computeBundleVariance, type Measurement } from "./measurement.ts";
import type { SiteSums } from "./site-counter.ts";

/** Chains start in this many equal groups, each from one configuration. */
export const GROUP_COUNT = 8;

const MAX_STATISTIC_RATIO = 1 / 16;
/** Looser, because it bounds a maximum over many noisy estimates. */
const MAX_SITE_RATIO = 3 / 16;
/** Added to a site's variance, so that one short excursion of a nearly constant site does not count as a stuck chain. */
const VARIANCE_FLOOR = 0.01;

export interface Criteria {
  /** A test fails if its p-value is below this. */
  level: number;
  /** The factor on the maximum variance ratios. Infinity leaves only the tests. */
  ratioSlack: number;
}

/** For a check whose chance failure only lengthens the run. */
export const PILOT_CRITERIA: Criteria = { level: 0.002, ratioSlack: 1 };
/** For a run that is reported. It almost never fails by chance, so it does not select runs. */
export const PRODUCTION_CRITERIA: Criteria = { level: 1e-7, ratioSlack: 2.5 };

export interface Evidence {
  measurement: Measurement;
  /** The order parameter, from the number of sites in each state. */
  orderParameter?: { stateCount: number; compute(stateCounts: Int32Array): number };
  /** Whether the count of each state is checked too. With symmetric states it need not mix. */
  checksStateCounts?: boolean;
  /** The user's observables, by row of the draws. */
  userColumns?: [name: string, values: Float64Array][];
  /** For some initial states, the mean overlap of each bundle with it. */
  computeOverlaps?(): Float64Array[];
}

export interface Diagnosis {
  /** The check that failed, with its measured and required values. */
  failure?: string;
  /** The maximum variance ratio, as a multiple of its limit. It halves when the run doubles, unless chains are stuck. */
  slowness: number;
  /** The variance ratio that `slowness` comes from. */
  ratio: number;
}

export function computeVarianceRatio({ means, variances }: Measurement): number {
  const between = computeVariance(means);
  return between > 0 ? between / (between + computeMean(variances)) : 0;
}

/** The maximum variance ratio of any site. */
export function computeSiteRatio(
  { blockCount, blockSize }: Measurement,
  sites: SiteSums | undefined,
): number {
  let max = 0;
  for (let site = 0; sites && site < sites.sums.length; site++) {
    const mean = sites.sums[site] / (BUNDLES * blockCount);
    const between = (blockSize / BUNDLES) * computeBundleVariance(sites, site, blockCount);
    max = Math.max(max, between / (mean * (1 - mean) + VARIANCE_FLOOR));
  }
  return max;
}

function computeTraceRatio(chains: Float64Array[]): number {
  const between = computeVariance(chains.map(computeMean));
  const within = computeMean(chains.map(computeVariance));
  // Thinned draws leave within / length between chains even if they are independent.
  return Math.max(0, between - within / chains[0].length) / (between + within + VARIANCE_FLOOR);
}

/** By chain, the draws of the order parameter, scaled to a number of sites, and then of each state's count. */
function listCountTraces({ measurement, orderParameter, checksStateCounts }: Evidence): Float64Array[][] {
  const { draws, blockSize, blockCount } = measurement;
  if (!orderParameter || !draws || blockCount > 1) return [];
  const { stateCount, compute } = orderParameter;
  const rows = Array.from({ length: getRowCount(draws) }, (_, row) => {
    const offset = row * draws.width + COUNT_OFFSET;
    return draws.rows.subarray(offset, offset + stateCount);
  });
  const siteCount = rows[0].reduce((sum, count) => sum + count);
  const columns = Array.from({ length: checksStateCounts ? stateCount : 0 }, (_, state) =>
    Float64Array.from(rows, (row) => row[state]),
  );
  return [Float64Array.from(rows, (row) => siteCount * compute(row)), ...columns].map((column) =>
    splitEvenly(column, blockSize),
  );
}

/** By name and by chain, the draws of each of the user's observables, scaled so that VARIANCE_FLOOR is negligible. */
function listUserTraces({ measurement, userColumns = [] }: Evidence): [string, Float64Array[]][] {
  return userColumns.map(([name, values]) => {
    const scale = 100 / (Math.sqrt(computeVariance(values)) || 1);
    const chainCount = values.length / measurement.draws!.chainLength!;
    return [
      `observables.${name}`,
      splitEvenly(
        values.map((value) => scale * (value - values[0])),
        chainCount,
      ),
    ];
  });
}

/** The p-value of the hypothesis that values by chain, or by bundle, do not depend on the initial state. */
function testGroups(values: Float64Array, blockSize: number): number {
  const groups = Array.from({ length: GROUP_COUNT }, (): number[] => []);
  values.forEach((value, index) =>
    groups[Math.floor(((index % blockSize) * GROUP_COUNT) / blockSize)].push(value),
  );
  return testEqualMeans(groups);
}

export function checkConvergence(evidence: Evidence, { level, ratioSlack }: Criteria): Diagnosis {
  const { measurement } = evidence;
  const { means, drifts, blockSize } = measurement;
  const traces = listCountTraces(evidence);
  const userTraces = listUserTraces(evidence);
  const ratios: [quantity: string, ratio: number, limit: number][] = [
    ["the statistic", computeVarianceRatio(measurement), MAX_STATISTIC_RATIO],
    [
      "a site",
      Math.max(
        computeSiteRatio(measurement, measurement.sites),
        computeSiteRatio(measurement, measurement.states),
      ),
      MAX_SITE_RATIO,
    ],
    ["the state counts", Math.max(0, ...traces.map(computeTraceRatio)), MAX_SITE_RATIO],
    ...userTraces.map(([name, chains]): [string, number, number] => [
      name,
      computeTraceRatio(chains),
      MAX_SITE_RATIO,
    ]),
  ];
  // The chains of a bundle share their initial state, which can take an estimated ratio above 1.
  const [{ quantity, ratio, limit, slowness }] = ratios
    .map(([quantity, ratio, limit]) => ({
      quantity,
      ratio: Math.min(1, ratio),
      limit,
      slowness: Math.min(1, ratio) / limit,
    }))
    .sort((a, b) => b.slowness - a.slowness);
  const diagnose = (failure?: string): Diagnosis => ({ failure, slowness, ratio });
  if (slowness > ratioSlack)
    return diagnose(
      `the between-chain variance ratio of ${quantity} is ${ratio.toPrecision(2)}, above ${(ratioSlack * limit).toPrecision(2)}`,
    );

  const tests: [finding: string, computePValue: () => number][] = [
    ["the statistic drifts", () => testZeroMean(drifts)],
    ["the statistic depends on the initial state", () => testGroups(means, blockSize)],
    [
      "the order parameter depends on the initial state",
      () => (traces[0] ? testGroups(Float64Array.from(traces[0], computeMean), blockSize) : 1),
    ],
    // The factor corrects for the number of tests.
    ...userTraces.map(([name, chains]): [string, () => number] => [
      `${name} depends on the initial state`,
      () => userTraces.length * testGroups(Float64Array.from(chains, computeMean), blockSize),
    ]),
    [
      "the chains still overlap with their initial states",
      () =>
        Math.min(1, ...(evidence.computeOverlaps?.() ?? []).map((overlaps) => testGroups(overlaps, BUNDLES))),
    ],
  ];
  for (const [finding, computePValue] of tests) {
    const pValue = computePValue();
    if (pValue < level) return diagnose(`${finding} (p = ${pValue.toPrecision(1)}, below ${level})`);
  }
  return diagnose();
}
