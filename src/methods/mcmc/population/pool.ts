// Averages over independent populations, each weighted by its estimate of Z. Errors come from the spread between them.
import { exp, log } from "../../../core/elementary.ts";
import { BUNDLES } from "../../../engine/chains/chains.ts";
import type { Model } from "../../../models/model.ts";
import { getDefinition } from "../../../models/registry.ts";
import { addInQuadrature, computeMean, RARE_EVENT_COUNT } from "../../../stats/moments.ts";
import { appendDraws, DRAW_GROUPS, getRowCount, selectRows, type Draws } from "../../draws.ts";
import type { Estimate, Estimates, Expectations } from "../../method.ts";
import type { PopulationRun } from "./run.ts";

/** After resampling, a population is worth at least about this many independent draws. */
const DRAWS_PER_POPULATION = 8;
/** Each population contributes this many rows of draws. */
const ROWS_PER_POPULATION = 128;

/** The ratio estimator sum(w x) / sum(w) of a vector x, with its linearised standard error. */
class WeightedMeans {
  private weightSum = 0;
  private squaredWeightSum = 0;
  private readonly origins: Float64Array;
  /** Of d = x - origin: the sums of w d, w^2 d and w^2 d^2. */
  private readonly sums: Float64Array[];

  constructor(first: Float64Array) {
    this.origins = first;
    this.sums = [0, 1, 2].map(() => new Float64Array(first.length));
  }

  get effectiveCount(): number {
    return (this.weightSum * this.weightSum) / this.squaredWeightSum;
  }

  add(values: Float64Array, weight: number): void {
    const [linear, cross, squares] = this.sums;
    this.weightSum += weight;
    this.squaredWeightSum += weight * weight;
    for (let i = 0; i < values.length; i++) {
      const term = weight * (values[i] - this.origins[i]);
      linear[i] += term;
      cross[i] += weight * term;
      squares[i] += term * term;
    }
  }

  /** `jumpSize` scales the bound for unobserved events. */
  getEstimates(jumpSize: number): Estimates {
    const [linear, cross, squares] = this.sums;
    const { weightSum, squaredWeightSum, effectiveCount } = this;
    const bound = (jumpSize * RARE_EVENT_COUNT) / (DRAWS_PER_POPULATION * effectiveCount);
    // The factor makes two errors cover 95%, as Student's distribution would.
    const inflation = effectiveCount / Math.max(1, effectiveCount - 3);
    return {
      values: linear.map((sum, i) => this.origins[i] + sum / weightSum),
      errors: linear.map((sum, i) => {
        const mean = sum / weightSum;
        const spread = Math.max(0, squares[i] - 2 * mean * cross[i] + mean * mean * squaredWeightSum);
        return addInQuadrature(Math.sqrt(inflation * spread) / weightSum, bound);
      }),
    };
  }
}

export class PopulationPool {
  readonly logRatios: number[] = [];
  private readonly moments: [mean: number, variance: number][] = [];
  private readonly vectors: Partial<Record<"sites" | "states", WeightedMeans>> = {};
  private draws: Draws | undefined;

  constructor(private readonly model: Model) {}

  private get weights(): Float64Array {
    return Float64Array.from(this.logRatios, (logRatio) => exp(logRatio - this.logRatios[0]));
  }

  /** The effective number of populations, as a fraction of their number. */
  get effectiveFraction(): number {
    const { weights } = this;
    return (
      (computeMean(weights) * computeMean(weights)) / computeMean(weights.map((weight) => weight * weight))
    );
  }

  /** log(Z(target) / Z(easy tilt)). */
  get logRatio(): Estimate {
    const count = this.logRatios.length;
    const error = Math.sqrt(Math.max(0, 1 / this.effectiveFraction - 1) / (count - 1));
    return { value: this.logRatios[0] + log(computeMean(this.weights)), error };
  }

  add({ logRatio, measurement }: PopulationRun): void {
    this.logRatios.push(logRatio);
    if (!measurement) return;
    const { means, variances, draws } = measurement;
    const mean = computeMean(means);
    this.moments.push([
      mean,
      computeMean(means.map((own, chain) => variances[chain] + (own - mean) * (own - mean))),
    ]);
    for (const key of ["sites", "states"] as const) {
      const values = measurement[key]?.sums.map((sum) => sum / BUNDLES);
      if (values)
        (this.vectors[key] ??= new WeightedMeans(values)).add(values, exp(logRatio - this.logRatios[0]));
    }
    if (!draws) return;
    const stride = getRowCount(draws) / ROWS_PER_POPULATION;
    const selected = selectRows(draws, ROWS_PER_POPULATION, (index) => Math.floor(index * stride));
    this.draws = this.draws ? appendDraws(this.draws, selected) : selected;
  }

  /** The rows of as many populations as fill the groups equally. */
  private getWeightedDraws(): Draws | undefined {
    const { draws, weights } = this;
    const available = draws ? getRowCount(draws) : 0;
    const rowCount = available - (available % (DRAW_GROUPS * ROWS_PER_POPULATION));
    if (rowCount === 0) return undefined;
    return {
      rows: draws!.rows.subarray(0, rowCount * draws!.width),
      width: draws!.width,
      weights: [new Float64Array(rowCount).map((_, row) => weights[Math.floor(row / ROWS_PER_POPULATION)])],
    };
  }

  computeExpectations(): Omit<Expectations, "guarantee"> {
    const { weights } = this;
    const { jumpSize } = getDefinition(this.model).getObservables(this.model);
    const estimateScalar = (getValue: (moments: [number, number]) => number, jump: number): Estimate => {
      const rows = this.moments.map((moments) => Float64Array.of(getValue(moments)));
      const means = new WeightedMeans(rows[0]);
      rows.forEach((row, index) => means.add(row, weights[index]));
      const { values, errors } = means.getEstimates(jump);
      return { value: values[0], error: errors[0] };
    };
    const mean = estimateScalar(([own]) => own, jumpSize);
    return {
      mean,
      variance: estimateScalar(
        ([own, variance]) => variance + (own - mean.value) * (own - mean.value),
        jumpSize * jumpSize,
      ),
      marginals: this.vectors.sites?.getEstimates(1),
      stateMarginals: this.vectors.states?.getEstimates(1),
      draws: this.getWeightedDraws(),
    };
  }
}
