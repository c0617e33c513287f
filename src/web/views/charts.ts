// The trace and the histogram of the statistic.
import { computed, effect } from "@preact/signals-core";
import uPlot from "uplot";
import { capitalise, getModelInfo } from "../settings.ts";
import { FIRST, SECOND } from "../shades.ts";
import { currentExactValues, currentFrame, state } from "../state.ts";
import type { Histogram } from "../worker/history.ts";
import { findElement, formatStatistic } from "./dom.ts";
import { palette } from "./palette.ts";

const FONT = '11px "Inter Variable", system-ui, sans-serif';

const getLiveColour = (): string => palette.peek().css[FIRST];
const getExactColour = (): string => palette.peek().css[SECOND];

function createAxis(extra: uPlot.Axis): uPlot.Axis {
  const grid = { stroke: () => palette.peek().themeColours.line, width: 1 };
  return {
    font: FONT,
    stroke: () => palette.peek().themeColours.muted,
    grid,
    ticks: { show: false },
    gap: 4,
    ...extra,
  };
}

const INTEGER_STEPS = Array.from({ length: 30 }, (_, i) => [1, 2, 5][i % 3] * 10 ** Math.floor(i / 3));

function createChart(
  selector: string,
  y: uPlot.Axis,
  range: uPlot.Scale.Range,
  series: uPlot.Series[],
): uPlot {
  const container = findElement(selector);
  const options: uPlot.Options = {
    width: 300,
    height: 150,
    padding: [8, 20, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false }, y: { range } },
    axes: [
      createAxis({ size: 22, space: 64, incrs: INTEGER_STEPS, grid: { show: false } }),
      createAxis({ space: 32, ...y }),
    ],
    series: [{}, ...series],
  };
  const plot = new uPlot(options, [[], [], []], container);
  new ResizeObserver(([{ contentRect }]) => plot.setSize(contentRect)).observe(container);
  return plot;
}

const fitLabels: uPlot.Axis.Size = (_, labels) =>
  12 + 6.5 * Math.max(3, ...(labels ?? []).map((label) => label.length));

const trace = createChart(
  "#trace",
  { size: fitLabels, incrs: INTEGER_STEPS },
  (_, low, high) => [
    Math.max(low < 0 ? -Infinity : 0, low - 1 - (high - low) / 12),
    high + 1 + (high - low) / 12,
  ],
  [
    { stroke: getLiveColour, width: 1.5, points: { show: false } },
    { stroke: getExactColour, width: 2, dash: [6, 4], points: { show: false } },
  ],
);

const histogram = createChart(
  "#histogram",
  {
    size: fitLabels,
    values: (_, ticks) => ticks.map((fraction) => `${Number((100 * fraction).toFixed(1))}%`),
  },
  (_, _low, high) => [0, 1.1 * high || 1],
  [
    {
      fill: getLiveColour,
      width: 0,
      paths: uPlot.paths.bars!({ size: [0.82, 60] }),
      points: { show: false },
    },
    { stroke: getExactColour, width: 1.5, points: { show: true, size: 7, fill: getExactColour } },
  ],
);

histogram.hooks.draw = [
  (plot) => {
    const exactMean = currentExactValues.peek()?.mean;
    if (exactMean === undefined) return;
    const { ctx, bbox } = plot;
    const x = plot.valToPos(exactMean, "x", true);
    if (x < bbox.left || x > bbox.left + bbox.width) return;
    ctx.fillStyle = getExactColour();
    const dash = 5 * devicePixelRatio;
    for (let y = 0; y < bbox.height - dash; y += 2 * dash)
      ctx.fillRect(x - dash / 5, bbox.top + y, 0.4 * dash, dash);
  },
];

/** The bars with an empty one at each end, and the exact distribution summed over the same bins. */
function buildHistogramData(
  { first, width, isInteger, frequencies }: Histogram,
  distribution?: number[],
): uPlot.AlignedData {
  const heights = [0, ...frequencies, 0];
  const starts = heights.map((_, bin) => first + (bin - 1) * width);
  const sumBin = (start: number): number | null =>
    distribution && start >= 0 ? distribution.slice(start, start + width).reduce((a, b) => a + b, 0) : null;
  return [starts.map((start) => start + (width - Number(isInteger)) / 2), heights, starts.map(sumBin)];
}

function renderCharts(): void {
  const statistics = currentFrame.peek()?.statistics;
  const { mean, distribution } = currentExactValues.peek() ?? {};
  const [sweeps, values] = statistics?.trace ?? [[], []];
  trace.setData([sweeps, values, sweeps.map(() => mean ?? null)]);
  histogram.setData(
    statistics?.histogram ? buildHistogramData(statistics.histogram, distribution) : [[], [], []],
  );
  findElement("#now").textContent = statistics ? formatStatistic(statistics.current) : "";
  findElement("#live-mean").textContent =
    statistics?.mean === undefined
      ? ""
      : `${statistics.chainCount > 1 ? `${statistics.chainCount} chains, ` : ""}mean ${formatStatistic(statistics.mean)}`;
  findElement("#exact-mean").textContent = mean === undefined ? "" : `exact ${formatStatistic(mean)}`;
}

/** While the chain plays, the charts are redrawn at most once in this time. */
const CHART_INTERVAL_MS = 100;

export function mountCharts(): void {
  const chartTick = computed(() =>
    currentFrame.value && state.isPlaying.value
      ? Math.floor(performance.now() / CHART_INTERVAL_MS)
      : currentFrame.value,
  );
  effect(() => {
    void [chartTick.value, currentExactValues.value, palette.value];
    renderCharts();
  });
  effect(() => {
    const settings = state.settings.value;
    const isBounds = settings.view === "bounds";
    findElement("#statistic").textContent = isBounds
      ? "Undecided sites"
      : capitalise(getModelInfo(settings).statisticName);
    findElement("#statistic + small").textContent = settings.view === "samples" ? "by sample" : "by sweep";
    findElement(".distribution").hidden = isBounds;
  });
}
