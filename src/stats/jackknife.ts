// The delete-one jackknife (Quenouille 1956; Tukey 1958) over independent groups of weighted rows.
import { addInQuadrature, computeMean, computeVariance } from "./moments.ts";

/** The weighted sums of one quantity: for each set of weights, one sum for each group. */
export type GroupSums = Float64Array;

interface ValueWithError {
  value: number;
  error: number;
}

export class Jackknife {
  private readonly groupLength: number;
  private readonly weightSums: GroupSums;

  /**
   * The rows form `groupCount` consecutive groups of equal length. `rowWeights[0]` weights them, and each further
   * array is the weights as one independent standard error would change them.
   */
  constructor(
    readonly rowCount: number,
    readonly groupCount: number,
    readonly rowWeights?: readonly Float64Array[],
  ) {
    this.groupLength = rowCount / groupCount;
    this.weightSums = rowWeights ? this.sumRows(() => 1) : this.createSums().fill(this.groupLength);
  }

  createSums(): GroupSums {
    return new Float64Array(this.groupCount * (this.rowWeights?.length ?? 1));
  }

  addValue(sums: GroupSums, row: number, value: number): void {
    const { rowWeights, groupCount } = this;
    const group = Math.floor(row / this.groupLength);
    if (!rowWeights) sums[group] += value;
    else
      for (let i = 0; i < rowWeights.length; i++) sums[i * groupCount + group] += rowWeights[i][row] * value;
  }

  sumRows(getValue: (row: number) => number): GroupSums {
    const sums = this.createSums();
    for (let row = 0; row < this.rowCount; row++) this.addValue(sums, row, getValue(row));
    return sums;
  }

  /** The weighted mean of one quantity. */
  estimateMean(sums: GroupSums): ValueWithError {
    return this.resample([sums], ([mean]) => mean);
  }

  /** A smooth function of the means of several quantities, with its bias of order 1 / rowCount removed. */
  estimateFunction(columns: readonly GroupSums[], compute: (means: number[]) => number): ValueWithError {
    return this.resample(columns, compute, true);
  }

  private resample(
    columns: readonly GroupSums[],
    compute: (means: number[]) => number,
    removesBias = false,
  ): ValueWithError {
    const { groupCount, weightSums } = this;
    const getTotal = (sums: GroupSums, variant: number): number =>
      groupCount * computeMean(sums.subarray(variant * groupCount, (variant + 1) * groupCount));
    const [totals, weight] = [columns.map((sums) => getTotal(sums, 0)), getTotal(weightSums, 0)];
    const value = compute(totals.map((total) => total / weight));
    const changes = new Float64Array(groupCount).map(
      (_, group) =>
        compute(totals.map((total, i) => (total - columns[i][group]) / (weight - weightSums[group]))) - value,
    );
    // The last factor is the variance of Student's distribution, so that two errors cover 95% with few groups.
    let error =
      (groupCount - 1) *
      Math.sqrt((computeVariance(changes) / groupCount) * ((groupCount - 1) / (groupCount - 3)));
    for (let variant = 1; variant * groupCount < weightSums.length; variant++) {
      const means = columns.map((sums) => getTotal(sums, variant) / getTotal(weightSums, variant));
      error = addInQuadrature(error, compute(means) - value);
    }
    return { value: removesBias ? value - (groupCount - 1) * computeMean(changes) : value, error };
  }
}
