// The statistic of the live chains over time, for the trace and the histogram.

export interface Histogram {
  /** Bin i holds the values from `first + i * width`, up to the next bin's. */
  first: number;
  width: number;
  /** Whether every value is an integer. */
  isInteger: boolean;
  frequencies: number[];
}

export interface Summary {
  /** The first chain's statistic against sweeps. */
  trace: [sweeps: number[], values: number[]];
  histogram?: Histogram;
  mean?: number;
}

interface Measurement {
  sweeps: number;
  /** By chain. */
  values: number[];
}

const MAX_MEASUREMENTS = 600;
const MAX_BINS = 40;
/** The trace keeps this many sweeps from before the parameter changed. */
const CONTEXT_SWEEPS = 100;

const computeGcd = (a: number, b: number): number => (b === 0 ? a : computeGcd(b, a % b));

function computeHistogram(measurements: Measurement[]): Pick<Summary, "histogram" | "mean"> {
  const origin = measurements[0].values[0];
  let [min, max, total, spacing, isInteger] = [Infinity, -Infinity, 0, 0, true];
  for (const { values } of measurements)
    for (const value of values) {
      min = Math.min(min, value);
      max = Math.max(max, value);
      total += value;
      isInteger &&= Number.isInteger(value);
      if (isInteger && spacing !== 1) spacing = computeGcd(Math.abs(value - origin), spacing);
    }
  const count = measurements.length * measurements[0].values.length;
  // A width is a power of two times the spacing of the values, such as 4 for the Ising energy on a torus, so that each
  // bin covers equally many values. Bins are aligned to it, so that the bars stand still.
  const unit = isInteger ? spacing || 1 : 2 ** -20;
  const width = unit * 2 ** Math.max(0, Math.ceil(Math.log2((max - min + unit) / unit / MAX_BINS)));
  const first = Math.floor(min / width) * width;
  const frequencies = new Array<number>(Math.floor((max - first) / width) + 1).fill(0);
  for (const { values } of measurements)
    for (const value of values) frequencies[Math.floor((value - first) / width)] += 1 / count;
  return { histogram: { first, width, isInteger, frequencies }, mean: total / count };
}

/** Measurements are taken at multiples of `interval` sweeps, which doubles whenever there are too many. */
export class History {
  private measurements: Measurement[] = [];
  private interval = 1;
  private changeSweeps = -1;
  private summary: Summary | undefined;

  isDue(sweeps: number): boolean {
    return sweeps % this.interval === 0;
  }

  add(sweeps: number, values: number[]): void {
    this.summary = undefined;
    if (this.measurements.push({ sweeps, values }) <= MAX_MEASUREMENTS) return;
    this.interval *= 2;
    this.measurements = this.measurements.filter((measurement) => this.isDue(measurement.sweeps));
  }

  /** The parameter changed at `sweeps`, so earlier values are from another distribution. */
  resetWindow(sweeps: number): void {
    this.summary = undefined;
    this.changeSweeps = sweeps;
    this.interval = 1;
    this.measurements = this.measurements.filter((earlier) => earlier.sweeps >= sweeps - CONTEXT_SWEEPS);
  }

  /** The histogram omits the first half of the run since the last change, as burn-in. */
  getSummary(): Summary {
    if (this.summary) return this.summary;
    const { measurements, changeSweeps } = this;
    const lastSweeps = measurements.at(-1)?.sweeps ?? changeSweeps;
    const window = measurements.filter(({ sweeps }) => sweeps > (changeSweeps + lastSweeps) / 2);
    // The first few values are so far from the rest that they would flatten the trace.
    const trace = measurements.filter(({ sweeps }) => sweeps >= Math.floor(lastSweeps / 15));
    return (this.summary = {
      trace: [trace.map(({ sweeps }) => sweeps), trace.map(({ values }) => values[0])],
      ...(window.length > 0 && computeHistogram(window)),
    });
  }
}
