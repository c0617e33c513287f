// The size distribution of the polymers of independent samples.
import type { Estimate } from "../methods/method.ts";
import { addInQuadrature, RARE_EVENT_COUNT } from "../stats/moments.ts";

export class PolymerSizeCounter {
  private sampleCount = 0;
  /** By size: the sums, over the samples, of the number of such polymers and of its square; and that number in the current sample. */
  private readonly totals: { sum: number; squares: number; current: number }[] = [];

  addSample(sizes: readonly number[]): void {
    this.sampleCount++;
    for (const size of sizes) {
      const total = (this.totals[size] ??= { sum: 0, squares: 0, current: 0 });
      total.sum++;
      total.squares += 2 * total.current++ + 1;
    }
    for (const size of sizes) this.totals[size].current = 0;
  }

  /** The mean number of polymers in a sample, for each size that occurred; undefined if no sample was added. */
  getDistribution(): (Estimate & { size: number })[] | undefined {
    const { sampleCount } = this;
    if (sampleCount === 0) return undefined;
    return this.totals.flatMap(({ sum, squares }, size) => {
      const value = sum / sampleCount;
      // The counts are close to Poisson, whose variance stands in where few samples understate it.
      const variance = Math.max(
        sampleCount < 32 ? value : 0,
        (squares - sum * value) / Math.max(1, sampleCount - 1),
      );
      return {
        size,
        value,
        error: addInQuadrature(Math.sqrt(variance / sampleCount), RARE_EVENT_COUNT / sampleCount),
      };
    });
  }
}
