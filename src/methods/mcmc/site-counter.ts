import { viewAsBytes, type Arena, type Ints } from "../../engine/arena.ts";
import { BUNDLES, type Indicators } from "../../engine/chains/chains.ts";

/** For each site in the user's order: its mean in each bundle of chains, summed over bundles, and the squares likewise. */
export interface SiteSums {
  sums: Float64Array;
  squares: Float64Array;
}

/** Counts, inside the kernels, how often each indicator is set in each bundle of chains. */
export class SiteCounter {
  private readonly recent: Ints;
  /** Four times the size of `recent`, and allocated only for a run that overflows its bytes. */
  private totals: Ints | undefined;
  private readonly stepsPerFlush: number;
  private readonly count: number;
  private readonly sites: Int32Array | null;
  private steps = 0;

  constructor(
    private readonly arena: Arena,
    { count, sites }: Indicators,
    private readonly depth: number,
  ) {
    this.count = count;
    this.sites = sites;
    this.recent = arena.ints(4 * count);
    this.stepsPerFlush = Math.floor(255 / depth);
  }

  clear(): void {
    if (this.steps > 0) this.getTotals().fill(0);
    this.steps = 0;
  }

  add({ vectors }: Indicators): void {
    if (this.steps > 0 && this.steps % this.stepsPerFlush === 0) this.flush();
    this.arena.kernels.addByteCounts(vectors, this.count, this.recent);
    this.steps++;
  }

  /** Ends a measurement. */
  finish(): SiteSums {
    if (this.totals) this.flush();
    const { count, sites } = this;
    const totals = this.getTotals();
    const scale = 1 / (this.depth * this.steps);
    const sums = new Float64Array(count);
    const squares = new Float64Array(count);
    for (let i = 0; i < count; i++) {
      let sum = 0;
      let square = 0;
      for (let offset = BUNDLES * i; offset < BUNDLES * (i + 1); offset++) {
        sum += totals[offset];
        square += totals[offset] * totals[offset];
      }
      const site = sites ? sites[i] : i;
      sums[site] = sum / (this.depth * this.steps);
      squares[site] = square * scale * scale;
    }
    return { sums, squares };
  }

  /** After `finish`: for each bundle, its total over the sites that a configuration occupies. */
  computeOverlaps(spins: Uint8Array): Float64Array {
    const totals = this.getTotals();
    const overlaps = new Float64Array(BUNDLES);
    for (let i = 0; i < this.count; i++) {
      if (!spins[this.sites ? this.sites[i] : i]) continue;
      for (let bundle = 0; bundle < BUNDLES; bundle++) overlaps[bundle] += totals[BUNDLES * i + bundle];
    }
    return overlaps;
  }

  private getTotals(): Int32Array | Uint8Array {
    return (this.totals ?? viewAsBytes(this.recent)).view;
  }

  private flush(): void {
    this.totals ??= this.arena.ints(BUNDLES * this.count);
    this.arena.kernels.flushByteCounts(this.recent, this.count, this.totals);
  }
}
