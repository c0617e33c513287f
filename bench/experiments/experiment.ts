import type { drawChart } from "spinlane/node";

export type Chart = Parameters<typeof drawChart>[0];

export interface Experiment<Row> {
  /** Names its files in docs/figures/, and the marker of its table. */
  name: string;
  points: { name: string; measure(): Promise<Row> }[];
  createChart(rows: Row[]): Chart;
  /** A header, then the rows. */
  createTable(rows: Row[]): string[][];
}

export const formatNumber = (x: number): string => String(Number(x.toPrecision(3)));
export const formatExponential = (x: number, digits = 0): string => x.toExponential(digits).replace("+", "");
