// Draws a chart as a self-contained SVG file, with Observable Plot on a simulated document.
import type { Markish, ScaleOptions, VectorShapeImplementation } from "@observablehq/plot";
import { InputError } from "../../core/errors.ts";
import { checkArity, parseArgument } from "../../core/schema.ts";
import { chartSchema, type Chart, type ChartAxis, type ChartPoint } from "./plot-options.ts";

/** Okabe and Ito's colours, which colour-blind readers can tell apart, with a darker yellow. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c7a00", "#000000"];
const SYMBOLS = ["circle", "square", "triangle", "diamond", "star"] as const;
const DASHES = ["6,4", "2,3", "9,3,2,3"];
/** A legend's line. Plot's built-in shapes are closed paths, whose return stroke fills the gaps of a dashed line. */
const STROKE: VectorShapeImplementation = {
  draw(path, length) {
    path.moveTo(0, 0);
    path.lineTo(0, -length);
  },
};
const GREY = "#555555";
const MAX_SERIES = COLOURS.length * SYMBOLS.length;
const MAX_POINTS = 20_000;
const MAX_CAPTION_LENGTH = 200;
const UNCHECKED_DASHES = "1,3";

const FONT_SIZE = 13;
/** Text cannot be measured here, so this is an upper estimate of the mean character width. */
const CHARACTER_WIDTH = 7.6;
const LINE_HEIGHT = 19;
const FRAME = { width: 560, height: 380 };

/** XML cannot hold most control characters, even escaped. */
const sanitiseText = (text: string, maxLength: number): string =>
  (text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text).replace(
    /[\p{Cc}\p{Cs}\ufffe\uffff]/gu,
    " ",
  );

export function formatNumber(value: number, digits = 10): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const usesExponent = size > 0 && (size < 1e-3 || (size >= 1e5 && rounded.toExponential().length < 8));
  return (usesExponent ? rounded.toExponential() : String(rounded)).replace("e+", "e");
}

const isUnchecked = (points: ChartPoint[]): boolean =>
  points.length > 0 && points.every(({ unchecked }) => unchecked);

function computeMeanLine(points: ChartPoint[]): ChartPoint[] {
  const sums = new Map<number, [sum: number, count: number]>();
  for (const { x, y } of points) {
    const [sum, count] = sums.get(x) ?? [0, 0];
    sums.set(x, [sum + y, count + 1]);
  }
  return [...sums].map(([x, [sum, count]]) => ({ x, y: sum / count })).sort((a, b) => a.x - b.x);
}

function computeExtent(values: number[], { label, log }: ChartAxis): [number, number] {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  if (!Number.isFinite(low + high)) throw new InputError(`every value of ${label} must be a finite number`);
  if (log && low <= 0) throw new InputError(`a log axis cannot show ${label} = ${low}`);
  if (low < high) return [low, high];
  return log ? [low / 2, high * 2] : [low - (Math.abs(low) || 1) / 10, high + (Math.abs(high) || 1) / 10];
}

/** On a log axis: round multiples of the powers of ten, fewer as the range widens. */
function listLogTicks([low, high]: [number, number]): number[] | undefined {
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const factors = high / low > 2000 ? [1] : high / low > 8 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 8];
  const ticks: number[] = [];
  for (let power = first; power <= last; power += Math.ceil((last - first) / 10))
    ticks.push(
      ...factors.map((factor) => Number(`${factor}e${power}`)).filter((tick) => tick >= low && tick <= high),
    );
  return ticks.length > 1 ? ticks : undefined;
}

function createScale(axis: ChartAxis, domain: [number, number], tickSpacing: number): ScaleOptions {
  const ticks = (axis.log && listLogTicks(domain)) || undefined;
  return {
    type: axis.log ? "log" : "linear",
    domain,
    ticks,
    tickSpacing: tickSpacing,
    inset: 14,
    grid: true,
  };
}

/** Tick labels are set by `text`, because on a log axis Plot hides some that `tickFormat` returns. */
const getAxisOptions = ({ ticks, tickSpacing }: ScaleOptions): object => ({
  ticks,
  tickSpacing,
  label: null,
  text: (value: number) => formatNumber(value),
});

/** The chart as the text of an SVG file. */
export async function drawChart(chart: Chart, ...extra: []): Promise<string> {
  checkArity(extra, 0);
  chart = parseArgument("chart", chartSchema, chart);
  const { series, marks = [] } = chart;
  const points = series.flatMap((item) => item.points);
  if (points.length === 0) throw new InputError("the chart has no points to draw");
  if (points.length > MAX_POINTS)
    throw new InputError(`a chart may have at most ${MAX_POINTS} points, got ${points.length}`);
  if (series.length > MAX_SERIES)
    throw new InputError(`a chart may have at most ${MAX_SERIES} series, got ${series.length}`);
  const xs = computeExtent(
    [...points, ...marks].map(({ x }) => x),
    chart.x,
  );
  // On a log axis, an error bar that reaches below zero is cut off at the frame.
  const ys = computeExtent(
    points.flatMap(({ y, lower = y, upper = y }) => [y, chart.y.log && lower <= 0 ? y : lower, upper]),
    chart.y,
  );

  const [Plot, { parseHTML }] = await Promise.all([import("@observablehq/plot"), import("linkedom")]);
  const createText = (text: string, options: object): Markish =>
    Plot.text([0], {
      text: () => text,
      frameAnchor: "top-right",
      lineAnchor: "middle",
      textAnchor: "start",
      ...options,
    });
  const labels = series.map(
    ({ label, points }) => sanitiseText(label, 60) + (isUnchecked(points) ? " (unchecked)" : ""),
  );
  const hasLegend = series.length > 1;
  const tickWidth =
    CHARACTER_WIDTH *
    Math.max(
      ...[...ys, 0].map(
        (y) =>
          formatNumber(
            y,
            Math.min(10, 3 + Math.max(0, Math.ceil(Math.log10(Math.abs(ys[1]) / (ys[1] - ys[0]) || 1)))),
          ).length,
      ),
    );
  const margins = {
    marginLeft: 46 + tickWidth,
    marginRight: hasLegend ? 52 + CHARACTER_WIDTH * Math.max(...labels.map(({ length }) => length)) : 30,
    marginTop: chart.title ? 46 : 20,
    marginBottom: chart.caption ? 74 : 52,
  };

  const [xScale, yScale] = [createScale(chart.x, xs, 90), createScale(chart.y, ys, 50)];
  const plotMarks: Markish[] = [
    Plot.axisX(getAxisOptions(xScale)),
    Plot.axisY(getAxisOptions(yScale)),
    Plot.frame({ stroke: GREY }),
  ];
  const colours: string[] = [];
  let [measuredCount, referenceCount] = [0, 0];
  series.forEach(({ points, reference, lineOnly }, i) => {
    const stroke = (colours[i] = reference ? GREY : COLOURS[measuredCount % COLOURS.length]);
    const symbol = SYMBOLS[measuredCount % SYMBOLS.length];
    const dashes = reference ? DASHES[referenceCount++ % DASHES.length] : undefined;
    const getStyles = (points: ChartPoint[]): { line: object; dot: object } => ({
      line: { stroke, strokeWidth: 1.3, strokeDasharray: isUnchecked(points) ? UNCHECKED_DASHES : dashes },
      dot: { symbol, r: 2.8, ...(isUnchecked(points) ? { fill: "white", stroke } : { fill: stroke }) },
    });
    const groups = [...Map.groupBy(points, ({ unchecked }) => Boolean(unchecked)).values()];
    const key = { frameAnchor: "top-right", dy: 10 + LINE_HEIGHT * i } as const;
    for (const group of groups)
      plotMarks.push(Plot.line(computeMeanLine(group), { x: "x", y: "y", ...getStyles(group).line }));
    if (hasLegend) {
      plotMarks.push(
        Plot.vector([0], {
          ...key,
          dx: 25,
          rotate: 90,
          length: 26,
          shape: STROKE,
          ...getStyles(points).line,
          anchor: "middle",
        }),
      );
      plotMarks.push(createText(labels[i], { ...key, dx: 44 }));
    }
    if (reference) return;
    measuredCount++;
    if (lineOnly) return;
    const pointsWithBars = points.filter(({ y, lower = y, upper = y }) => lower < upper);
    const y1 = ({ y, lower = y }: ChartPoint): number => Math.max(lower, ys[0]);
    plotMarks.push(
      Plot.ruleX(pointsWithBars, {
        x: "x",
        y1,
        y2: ({ y, upper = y }: ChartPoint) => upper,
        stroke,
        marker: "tick",
        strokeWidth: 1.3,
      }),
    );
    for (const group of groups) plotMarks.push(Plot.dot(group, { x: "x", y: "y", ...getStyles(group).dot }));
    if (hasLegend) plotMarks.push(Plot.dot([0], { ...key, dx: 25, ...getStyles(points).dot }));
  });
  marks.forEach(({ x, label, series: owner }, i) => {
    const colour = colours[owner ?? -1] ?? GREY;
    const onLeft = chart.x.log ? x * x > xs[0] * xs[1] : 2 * x > xs[0] + xs[1];
    plotMarks.push(Plot.ruleX([x], { stroke: colour, strokeDasharray: "3,3" }));
    const position = {
      x,
      frameAnchor: "top",
      dy: 11 + 15 * i,
      dx: onLeft ? -5 : 5,
      textAnchor: onLeft ? "end" : "start",
    };
    plotMarks.push(
      createText(sanitiseText(label, 50), {
        ...position,
        x: () => x,
        fill: colour,
        stroke: "white",
        strokeWidth: 3,
        fontSize: 11,
      }),
    );
  });
  const centred = { textAnchor: "middle", fontSize: 14 };
  plotMarks.push(createText(sanitiseText(chart.x.label, 70), { ...centred, frameAnchor: "bottom", dy: 38 }));
  plotMarks.push(
    createText(sanitiseText(chart.y.label, 55), {
      ...centred,
      frameAnchor: "left",
      dx: 14 - margins.marginLeft,
      rotate: -90,
    }),
  );
  if (chart.title)
    plotMarks.push(
      createText(sanitiseText(chart.title, 90), {
        frameAnchor: "top-left",
        dy: -22,
        fontSize: 14,
        fontWeight: "bold",
      }),
    );
  if (chart.caption)
    plotMarks.push(
      createText(sanitiseText(chart.caption, MAX_CAPTION_LENGTH), {
        frameAnchor: "bottom-left",
        dy: 60,
        fontSize: 11,
        fill: GREY,
      }),
    );

  const headingWidth = Math.max(
    8.6 * sanitiseText(chart.title ?? "", 90).length,
    6.4 * sanitiseText(chart.caption ?? "", MAX_CAPTION_LENGTH).length,
  );
  margins.marginRight = Math.max(margins.marginRight, headingWidth - FRAME.width);
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    ...margins,
    width: Math.ceil(margins.marginLeft + FRAME.width + margins.marginRight),
    height: margins.marginTop + Math.max(FRAME.height, LINE_HEIGHT * series.length) + margins.marginBottom,
    x: xScale,
    // The marks' labels get a band of their own above the data.
    y: {
      ...yScale,
      inset: undefined,
      insetBottom: 14,
      insetTop: 14 + Math.min(90, 15 * marks.length),
    },
    marks: plotMarks,
  });
  const attributes = {
    xmlns: "http://www.w3.org/2000/svg",
    "font-size": FONT_SIZE,
    "font-family": "Helvetica, Arial, sans-serif",
    color: "black",
  };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, String(value));
  const background = svg.ownerDocument.createElementNS(attributes.xmlns, "rect");
  for (const [name, value] of Object.entries({ width: "100%", height: "100%", fill: "white" }))
    background.setAttribute(name, value);
  svg.prepend(background);
  return `${svg.outerHTML}\n`;
}
