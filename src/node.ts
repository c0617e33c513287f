// What needs the file system.
export * from "./files/index.ts";
// These load packages that the library for pages does without.
export { drawChart } from "./analysis/scan/chart.ts";
export { chartOf, plot } from "./analysis/scan/plot.ts";
export type {
  Chart,
  ChartAxis,
  ChartPoint,
  ChartSeries,
  Crossing,
  PlotOptions,
} from "./analysis/scan/plot-options.ts";
