import { CHUNK_VECTORS } from "../../../../assembly/chains/bernoulli.ts";
import { INDEX_GROUPS } from "../../../../assembly/ising/scratch.ts";
import type { Arena, Floats, Ints } from "../../arena.ts";
import { LANES } from "../chains.ts";

/** Counting bits has a fixed cost of about this many terms summed by lookup. */
const MIN_COUNTED_TERMS = 16;

/** The sum over terms i of coefficients[i] s_u s_v in each chain, where u and v are `ends[2 i]` and `ends[2 i + 1]`. */
export class PairSum {
  /** As `markPairs` reads them. A term's plane is set where the term is negative. */
  private readonly pairs: Ints;
  private readonly sizes: Floats;
  /** The size of every coefficient, if they have one size. */
  private readonly commonSize: number | undefined;
  private readonly subsetSums: Floats;
  private readonly totals: Floats;
  private readonly planes: Ints;
  private readonly laneCounts: Ints;

  constructor(
    private readonly arena: Arena,
    private readonly scratch: Ints,
    ends: Int32Array,
    coefficients: Float64Array,
  ) {
    const sizes = coefficients.map(Math.abs);
    this.commonSize = sizes.every((size) => size === sizes[0]) ? sizes[0] : undefined;
    this.sizes = arena.floats(sizes);
    this.pairs = arena.ints(ends.length);
    const { view } = this.pairs;
    for (let i = 0; i < coefficients.length; i++) {
      view[2 * i] = 16 * ends[2 * i] + Number(coefficients[i] < 0);
      view[2 * i + 1] = 16 * ends[2 * i + 1];
    }
    this.subsetSums = arena.floats(16 * INDEX_GROUPS);
    this.totals = arena.floats(LANES);
    this.planes = arena.ints(4 * Math.min(2 * CHUNK_VECTORS, coefficients.length));
    this.laneCounts = arena.ints(LANES + 32);
  }

  /** Subtracts the terms `from` to `to - 1` from `energies`, by chain. */
  subtractTerms(state: Ints, energies: Float64Array, from = 0, to = this.sizes.view.length): void {
    if (from === to) return;
    const { kernels } = this.arena;
    const { commonSize, pairs, scratch } = this;
    const totals = this.totals.view.fill(0);
    if (commonSize !== undefined && to - from >= MIN_COUNTED_TERMS) {
      // A multiple of 255, which is what `countLanes` counts between two flushes.
      for (let first = from; first < to; first += 1020) {
        const count = Math.min(1020, to - first);
        kernels.markPairs(state, pairs, first, count, this.planes, 0, scratch);
        kernels.countLanes(this.planes, count, this.laneCounts);
        for (let chain = 0, counts = this.laneCounts.view; chain < LANES; chain++)
          totals[chain] += counts[chain];
      }
      for (let chain = 0; chain < LANES; chain++)
        energies[chain] -= commonSize * (to - from - 2 * totals[chain]);
      return;
    }
    kernels.addPairWeights(state, pairs, this.sizes, from, to, scratch, this.subsetSums, this.totals);
    let sum = 0;
    for (let i = from, sizes = this.sizes.view; i < to; i++) sum += sizes[i];
    for (let chain = 0; chain < LANES; chain++) energies[chain] -= sum - 2 * totals[chain];
  }
}
