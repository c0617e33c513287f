// Weighted sums of bit planes in double precision, for each of 128 chains: the energy of Ising lanes.
import { Floats, Ints } from "../machine";
import { markPairs, transposePlanes } from "./planes";
import { INDEX_GROUPS, INDICES, PLANES } from "./scratch";
import { listSubsetSums } from "./tables";

/**
 * Adds to `totals[chain]` the weights of the pairs `from` to `to - 1` whose plane (see markPairs) has that chain's bit.
 * Four planes take one lookup in `subsetSums`, which has 16 * INDEX_GROUPS entries.
 */
export function addPairWeights(
  state: Ints,
  pairs: Ints,
  weights: Floats,
  from: i32,
  to: i32,
  scratch: Ints,
  subsetSums: Floats,
  totals: Floats,
): void {
  for (let first = from; first < to; first += 4 * INDEX_GROUPS) {
    const count = to - first < 4 * INDEX_GROUPS ? to - first : 4 * INDEX_GROUPS;
    const groupCount = (count + 3) >> 2;
    markPairs(state, pairs, first, count, scratch, PLANES, scratch);
    for (let group = 0; group < groupCount; group++) {
      transposePlanes(scratch, PLANES + 16 * group, INDICES + 32 * group);
      listSubsetSums(weights, first + 4 * group, count - 4 * group, 0, subsetSums, 16 * group);
    }
    for (let word = 0; word < 32; word++) {
      const chain = 32 * (word & 3) + (word >> 2);
      let a = totals[chain];
      let b = totals[chain + 8];
      let c = totals[chain + 16];
      let d = totals[chain + 24];
      for (let table = 0; table < 16 * groupCount; table += 16) {
        const indices = scratch[INDICES + 2 * table + word];
        a += subsetSums[table + (indices & 255)];
        b += subsetSums[table + ((indices >>> 8) & 255)];
        c += subsetSums[table + ((indices >>> 16) & 255)];
        d += subsetSums[table + (indices >>> 24)];
      }
      totals[chain] = a;
      totals[chain + 8] = b;
      totals[chain + 16] = c;
      totals[chain + 24] = d;
    }
  }
}
