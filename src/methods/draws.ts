// Draws: what every method records of single configurations, for the observables that are not sums of marginals.
// A draw is a row of 32-bit words: the statistic as a double, then the counts, then the bit planes of the recorded spins.
import type { Rows } from "../engine/chains/chains.ts";
import type { Model } from "../models/model.ts";
import { getDefinition } from "../models/registry.ts";

/** The rows come in this many consecutive groups of equal length, which are independent of each other. */
export const DRAW_GROUPS = 32;
/** No more rows are added once they have this many words. */
export const MAX_DRAW_WORDS = 2 ** 26;
/** The index in a row of the first count. */
export const COUNT_OFFSET = 2;

/** What a row holds. It is plain data, so that it can be sent to workers. */
export interface DrawLayout {
  /** The counts for the order parameter: 0 for none, else one for each state or for each class. */
  countWidth: number;
  /** If present, count c is the number of occupied sites of class c, which is 0 or 1. */
  siteClasses?: Uint8Array;
  /** The number of recorded spins, the site of each (null if they are all the sites in order), and the bits of each. */
  spinCount: number;
  spinSites: Int32Array | null;
  planeCount: number;
  /** The work of recording and analysing one row. */
  rowWork: number;
  /** The fraction of a chain's work that its rows may add, beyond a minimum number of rows. */
  workFraction: number;
  /** The default work of a method that draws independent samples only for the rows. */
  samplingWork: number;
}

export interface Draws {
  rows: Int32Array;
  /** The words in a row. */
  width: number;
  /** If the rows are successive states of chains, one chain after another: the rows of each. */
  chainLength?: number;
  /** If the rows are weighted: their weights, and then the weights as each independent standard error would change them. */
  weights?: Float64Array[];
  /** A bound on the probability of a minor phase that the run may have missed. */
  excursionProbability?: number;
}

export const getPlaneWords = ({ spinCount }: DrawLayout): number => Math.ceil(spinCount / 32);
export const getSpinOffset = ({ countWidth }: DrawLayout): number => COUNT_OFFSET + countWidth;
export const getRowWidth = (layout: DrawLayout): number =>
  getSpinOffset(layout) + layout.planeCount * getPlaneWords(layout);
export const getRowCount = ({ rows, width }: Draws): number => rows.length / width;

/** The rows that the convergence check needs by itself: the state counts, if the order parameter is a function of them. */
export function createCountLayout(model: Model): DrawLayout | undefined {
  const definition = getDefinition(model);
  const { orderParameter } = definition.getObservables(model);
  if (!orderParameter || orderParameter.siteClasses) return undefined;
  const noSpins = { spinCount: 0, spinSites: null, planeCount: 0 };
  return {
    ...noSpins,
    countWidth: definition.getStateCount(model),
    rowWork: 1,
    workFraction: 0,
    samplingWork: 0,
  };
}

export function createDraws(layout: DrawLayout, rowCount: number): Draws {
  const width = getRowWidth(layout);
  return { rows: new Int32Array(rowCount * width), width };
}

const statisticDouble = new Float64Array(1);
const statisticWords = new Int32Array(statisticDouble.buffer);

export function writeStatistic({ rows, width }: Draws, row: number, statistic: number): void {
  statisticDouble[0] = statistic;
  rows[row * width] = statisticWords[0];
  rows[row * width + 1] = statisticWords[1];
}

export function readStatistic({ rows, width }: Draws, row: number): number {
  statisticWords[0] = rows[row * width];
  statisticWords[1] = rows[row * width + 1];
  return statisticDouble[0];
}

/** Records the layout's sites of a configuration. */
export function writeSpins(layout: DrawLayout, { rows, width }: Draws, row: number, spins: Uint8Array): void {
  const { spinCount, spinSites, planeCount } = layout;
  let offset = row * width + getSpinOffset(layout);
  for (let plane = 0; plane < planeCount; plane++) {
    for (let first = 0; first < spinCount; first += 32) {
      let word = 0;
      for (let i = Math.min(spinCount, first + 32) - 1; i >= first; i--)
        word = (word << 1) | ((spins[spinSites ? spinSites[i] : i] >> plane) & 1);
      rows[offset++] = word;
    }
  }
}

/** `writeSpins` for one chain of exported configurations. */
export function writeExportedSpins(
  layout: DrawLayout,
  draws: Draws,
  row: number,
  { packed, data, rowBytes }: Rows,
  chain: number,
): void {
  const bytes = data.subarray(chain * rowBytes, (chain + 1) * rowBytes);
  if (!packed) return writeSpins(layout, draws, row, bytes);
  const { rows, width } = draws;
  const offset = row * width + getSpinOffset(layout);
  if (!layout.spinSites)
    return new Uint8Array(rows.buffer, rows.byteOffset + 4 * offset).set(
      bytes.subarray(0, 4 * getPlaneWords(layout)),
    );
  layout.spinSites.forEach(
    (site, i) => (rows[offset + (i >> 5)] |= ((bytes[site >> 3] >> (site & 7)) & 1) << i),
  );
}

/** The recorded spins of a row, in the order of `spinSites`. */
export function readSpins(layout: DrawLayout, { rows, width }: Draws, row: number): Uint8Array {
  const spins = new Uint8Array(layout.spinCount);
  for (let plane = 0; plane < layout.planeCount; plane++) {
    const offset = row * width + getSpinOffset(layout) + plane * getPlaneWords(layout);
    for (let i = 0; i < spins.length; i++) spins[i] |= ((rows[offset + (i >> 5)] >>> i) & 1) << plane;
  }
  return spins;
}

/** Fills an empty row from a configuration. */
export function writeDraw(
  layout: DrawLayout,
  draws: Draws,
  row: number,
  statistic: number,
  spins: Uint8Array,
): void {
  const { countWidth, siteClasses } = layout;
  const { rows } = draws;
  const offset = row * draws.width + COUNT_OFFSET;
  writeStatistic(draws, row, statistic);
  if (siteClasses)
    for (let site = 0; site < spins.length; site++) rows[offset + siteClasses[site]] += spins[site];
  else if (countWidth > 0) for (let site = 0; site < spins.length; site++) rows[offset + spins[site]]++;
  writeSpins(layout, draws, row, spins);
}

/**
 * The rows of `first` and then of `second`, or only of `first` if it is full. It may use spare capacity in the buffer
 * of `first`, so that appending takes amortised linear time: append to any one Draws only once.
 */
export function appendDraws(first: Draws, second: Draws): Draws {
  if (first.rows.length >= MAX_DRAW_WORDS) return first;
  const length = first.rows.length + second.rows.length;
  const hasCapacity = first.rows.buffer.byteLength >= 4 * length;
  const capacity = Math.max(length, Math.min(2 * length, MAX_DRAW_WORDS));
  const rows = new Int32Array(hasCapacity ? first.rows.buffer : new ArrayBuffer(4 * capacity), 0, length);
  if (!hasCapacity) rows.set(first.rows);
  rows.set(second.rows, first.rows.length);
  return { ...first, rows };
}

/** The given rows, without weights. */
export function selectRows(
  { rows, width }: Draws,
  rowCount: number,
  getRow: (index: number) => number,
): Draws {
  const selected = new Int32Array(rowCount * width);
  for (let index = 0; index < rowCount; index++) {
    const offset = getRow(index) * width;
    selected.set(rows.subarray(offset, offset + width), index * width);
  }
  return { rows: selected, width };
}
