// Each check gets synthetic evidence that passes all the others, so its test fails if the check is removed.
import jStat from "jstat";
import { expect, test } from "vitest";
import { COUNT_OFFSET } from "../../../src/methods/draws.ts";
import {
  checkConvergence,
  PILOT_CRITERIA,
  PRODUCTION_CRITERIA,
} from "../../../src/methods/mcmc/convergence.ts";

const [CHAIN_COUNT, BUNDLE_COUNT, STEPS] = [128, 16, 32];
const createArray = (length, getValue) => Float64Array.from({ length }, (_, index) => getValue(index));
/** Standard normal scores, ordered so that each group of 16 chains has the same ones. */
const getNoise = (chain) => jStat.normal.inv(((chain % 16) + 0.5) / 16, 0, 1);
const getParity = (index) => (index % 2 ? 1 : -1);
const isInFirstGroup = (chain) => Number(chain < 16);

function createSiteSums(getBundleMean) {
  const means = createArray(BUNDLE_COUNT, getBundleMean);
  return { sums: Float64Array.of(jStat.sum(means)), squares: Float64Array.of(jStat.sumsqrd(means)) };
}

/** Rows of two state counts that sum to 1000. The order parameter is the absolute value of their difference. */
function createDraws(getDifference) {
  const width = COUNT_OFFSET + 2;
  const rows = new Int32Array(width * CHAIN_COUNT * STEPS);
  for (let row = 0; row < CHAIN_COUNT * STEPS; row++) {
    const difference = Math.round(getDifference(Math.floor(row / STEPS), row % STEPS));
    rows.set([500 - difference, 500 + difference], row * width + COUNT_OFFSET);
  }
  return { rows, width, chainLength: STEPS };
}

const getOrder = (chain, step) => 200 + 40 * getParity(step) + 3 * getNoise(chain);
const getMixedSite = (bundle) => 0.5 + 0.01 * getParity(bundle);
const getStuckSite = (bundle) => 0.5 + 0.3 * getParity(bundle);

function diagnose({ overlap = getParity, ...changes }, criteria = PILOT_CRITERIA) {
  const measurement = {
    blockCount: 1,
    blockSize: CHAIN_COUNT,
    steps: STEPS,
    means: createArray(CHAIN_COUNT, (chain) => 50 + 0.1 * getNoise(chain)),
    variances: createArray(CHAIN_COUNT, () => 1),
    drifts: createArray(CHAIN_COUNT, (chain) => 0.2 * getNoise(chain)),
    sites: createSiteSums(getMixedSite),
    states: createSiteSums(getMixedSite),
    draws: createDraws(getOrder),
    ...changes,
  };
  const orderParameter = { stateCount: 2, compute: ([a, b]) => Math.abs(a - b) / 1000 };
  const computeOverlaps = () => [createArray(BUNDLE_COUNT, overlap)];
  return checkConvergence({ measurement, orderParameter, checksStateCounts: true, computeOverlaps }, criteria)
    .failure;
}

const createShiftedMeans = (shift) =>
  createArray(CHAIN_COUNT, (chain) => 50 + 0.1 * getNoise(chain) + shift * isInFirstGroup(chain));

test("chains in equilibrium pass", () => expect(diagnose({})).toBeUndefined());

test.each([
  [
    "one stuck chain",
    { means: createArray(CHAIN_COUNT, (chain) => 50 + 0.1 * getNoise(chain) + 5 * (chain === 7)) },
    /ratio of the statistic is 0\.1\d, above 0\.063/,
  ],
  ["a stuck site", { sites: createSiteSums(getStuckSite) }, /ratio of a site/],
  ["a vertex stuck in its colour", { states: createSiteSums(getStuckSite) }, /ratio of a site/],
  [
    "a stuck order parameter",
    {
      draws: createDraws(
        (chain, step) => getParity(step >> 1) * (getOrder(chain, step) + 60 * getParity(chain)),
      ),
    },
    /ratio of the state counts/,
  ],
  [
    "a stuck majority colour",
    { draws: createDraws((chain, step) => getParity(chain) * getOrder(chain, step)) },
    /ratio of the state counts/,
  ],
  [
    "a drift that all chains share",
    { drifts: createArray(CHAIN_COUNT, (chain) => 0.08 + 0.2 * getNoise(chain)) },
    /statistic drifts/,
  ],
  [
    "a group with a shifted statistic",
    { means: createShiftedMeans(0.15) },
    /statistic depends on the initial state/,
  ],
  [
    "a group with a shifted order parameter",
    { draws: createDraws((chain, step) => getOrder(chain, step) + 8 * isInFirstGroup(chain)) },
    /order parameter depends on the initial state/,
  ],
  [
    "a group that overlaps with its initial state",
    { overlap: (bundle) => getParity(bundle) + 20 * (bundle < 2) },
    /overlap with their initial states/,
  ],
])("%s fails", (_, changes, pattern) => expect(diagnose(changes)).toMatch(pattern));

test("a production run is rejected only on overwhelming evidence", () => {
  expect(diagnose({ means: createShiftedMeans(0.15) }, PRODUCTION_CRITERIA)).toBeUndefined();
  expect(diagnose({ means: createShiftedMeans(0.4) }, PRODUCTION_CRITERIA)).toMatch(
    /depends on the initial state/,
  );
});
