// Builds a chart from the rows of scans: its points, error bars, series and thresholds.
import { InputError } from "../../core/errors.ts";
import { parseArgument, parseOptions } from "../../core/schema.ts";
import { GENERATOR_KINDS, listGeneratorParameters } from "../../graph/generators/spec.ts";
import { findParameter, listDefinitions, listParameters } from "../../models/registry.ts";
import { averagePoints, type MeasuredPoint } from "./average.ts";
import { REPLICATES } from "./axes.ts";
import { drawChart, formatNumber } from "./chart.ts";
import {
  formatRescaledLabel,
  isCollapsed,
  listCrossingMarks,
  listCrossings,
  rescalePoint,
  resolveSizeColumn,
} from "./finite-size.ts";
import { findRatioParameter, getSymbol, listThresholdMarks } from "./marks.ts";
import {
  plotSchema,
  rowsSchema,
  type Chart,
  type ChartPoint,
  type ChartSeries,
  type PlotOptions,
} from "./plot-options.ts";
import { getNumber, type FlatRow } from "./flat-row.ts";
import {
  FAMILY_KEY,
  groupRows,
  isTraceRow,
  listDistinctValues,
  prepareRows,
  resolveColumn,
} from "./plot-rows.ts";

const PARAMETERS = [
  "model",
  ...listParameters().map(({ name }) => name),
  ...GENERATOR_KINDS.flatMap(listGeneratorParameters),
];
/** Further columns that distinguish series. */
const OTHER_SETTINGS = [
  "index",
  "pins",
  "weightsFile",
  "weightsFrom",
  "wantedMethod",
  "sweeps",
  "scan",
  "site",
  "chain",
];

const LABELS = new Map([
  ["n", "vertices n"],
  ["d", "degree d"],
  ["degree", "hub degree"],
  ["binder", "Binder ratio"],
  ["histogram", "probability"],
  ["local.siteTime", "site autocorrelation time, in sweeps"],
  ["local.neighbourhoodTime", "neighbourhood autocorrelation time, in sweeps"],
  ["local.relaxationTime", "local relaxation time, in sweeps"],
  ["logZ", "log Z"],
  ["sweeps", "mixing time, in sweeps"],
  ["steps", "mixing time, in steps"],
]);

function getLabel(column: string): string {
  const spec = findParameter(column);
  if (!spec) return LABELS.get(column) ?? getSymbol(column);
  return `${spec.description} ${spec.symbol}${spec.symbol === column ? "" : ` (${column})`}`;
}

/** A certified or stated interval is drawn in preference to a standard error. */
function createPoint(row: FlatRow, x: number, name: string): (ChartPoint & { bar?: string }) | undefined {
  const stem = name.replace(/\.value$/, "");
  const y = getNumber(row, `${stem}.value`) ?? getNumber(row, name);
  if (y === undefined) return undefined;
  // The error of an unchecked row says nothing of its bias, so it is not drawn.
  if (row.guarantee === "unchecked") return { x, y, unchecked: true };
  const [lower, upper, error] = ["lower", "upper", "error"].map((end) => getNumber(row, `${stem}.${end}`));
  if (lower! < upper!) {
    const confidence = row.guarantee === "estimated" ? getNumber(row, "confidence") : undefined;
    const bar = confidence
      ? `${formatNumber(100 * confidence)}% confidence interval`
      : row.guarantee === "certified"
        ? "certified interval"
        : "interval";
    return { x, y, lower, upper, bar };
  }
  return error ? { x, y, lower: y - error, upper: y + error, bar: "one standard error" } : { x, y };
}

const hasWeights = (row: FlatRow): boolean =>
  (row.defaultWeightSites ?? row.weightsFile ?? row.weightsFrom) !== undefined;

function describeSettings(row: FlatRow, columns: string[]): string {
  return columns
    .filter((column) => column in row)
    .map((column) =>
      typeof row[column] === "number"
        ? `${column === "lambda" && hasWeights(row) ? "default " : ""}${getSymbol(column)} = ${formatNumber(row[column])}`
        : ["pins", "scan", "site"].includes(column)
          ? `${column} ${row[column]}`
          : row[column],
    )
    .join(", ");
}

/** The settings that all rows share, and the default for `by`. */
function classifySettings(rows: FlatRow[], x: string): { shared: string[]; independent: string[] } {
  const varied = rows.flatMap((row) => String(row["grid.vary"] ?? "").split(" "));
  // A parameter and its ratio to the threshold are one setting.
  const duplicates = [...new Set(varied)].flatMap((name) => {
    const parameter = findRatioParameter(name)?.name;
    return parameter === x ? name : (parameter ?? []);
  });
  const settings = [
    ...new Set([...PARAMETERS.slice(0, 1), FAMILY_KEY, ...PARAMETERS, ...OTHER_SETTINGS, ...varied]),
  ].filter((name) => name && name !== x && !REPLICATES.includes(name) && !duplicates.includes(name));
  const differing = settings.filter((name) => listDistinctValues(rows, name).length > 1);
  // A parameter that x fixes, as n does when x is graph.vertices, would put each point in a series of its own.
  const isIndependentOfX = (name: string): boolean =>
    groupRows(rows, [name]).some((group) => listDistinctValues(group, x).length > 1) ||
    listDistinctValues(rows, name).length !== listDistinctValues(rows, x).length;
  // The site with the most neighbours differs from graph to graph, so sites are series only where a row has several.
  const isSeries = (name: string): boolean =>
    name !== "site" || groupRows(rows, ["source", "seed", "point"]).some(({ length }) => length > 1);
  return {
    shared: settings.filter((name) => !differing.includes(name)),
    independent: differing.filter(isIndependentOfX).filter(isSeries),
  };
}

/** The rows at the points where every replicate has a result. The runs that fail are not a random sample. */
function selectCompleteRows(
  all: FlatRow[],
  rows: FlatRow[],
  columns: string[],
  onNote: PlotOptions["onNote"],
): FlatRow[] {
  const drawable = new Set(rows);
  const groups = groupRows(all, columns).filter((group) => group.some((row) => drawable.has(row)));
  const complete = groups.filter((group) => group.every((row) => drawable.has(row)));
  if (complete.length === 0)
    throw new InputError("every average would be biased: at each point some rows have no result");
  if (complete.length < groups.length)
    onNote?.(
      `${groups.length - complete.length} of ${groups.length} averages are left out, since some of their rows have no result`,
    );
  return complete.flat();
}

function formatYLabel(rows: FlatRow[], y: string, ys: string[]): string {
  const statistic =
    listDistinctValues(rows, "model").length === 1 &&
    /^(mean|variance)(\.value)?$/.test(y) &&
    listDefinitions().find(({ name }) => name === rows[0].model)?.statisticName;
  if (!statistic)
    return getLabel(y) + (ys.length === 1 && ys[0] !== y ? `, ${ys[0].slice(y.length + 1)} bound` : "");
  return `${y.startsWith("mean") ? "mean" : "variance of the"} ${statistic.endsWith("s") ? "number of " : ""}${statistic}`;
}

/** The chart that `plot` draws, which can be modified and passed to `drawChart`. */
export function chartOf(given: Iterable<object>, ...rest: [options: PlotOptions]): Chart {
  const givenRows = parseArgument("rows", rowsSchema, given);
  const options = parseOptions(plotSchema, rest);
  const all = prepareRows(givenRows, options.y, options.onNote);
  const [xName, y] = [resolveColumn(all, options.x), resolveColumn(all, options.y)];
  const x = all.some((row) => xName in row) ? xName : `${xName}.value`;
  // A result that is only a pair of bounds becomes two series.
  const bounds = ["lower", "upper"]
    .map((end) => `${y}.${end}`)
    .filter((column) => all.some((row) => column in row));
  const ys = bounds.length === 0 || all.some((row) => `${y}.value` in row) ? [y] : bounds;
  const rows = all.filter(
    (row) => getNumber(row, x) !== undefined && ys.some((column) => createPoint(row, 0, column)),
  );
  if (rows.length === 0) throw new InputError(`no row has numbers for both ${xName} and ${y}`);
  if (rows.length < all.length)
    options.onNote?.(
      `${all.length - rows.length} of ${all.length} rows have no ${y} or no ${xName}, and are left out`,
    );

  const uncheckedCount = rows.filter(({ guarantee }) => guarantee === "unchecked").length;
  if (uncheckedCount > 0)
    options.onNote?.(
      `${uncheckedCount} of ${rows.length} rows are unchecked: they are drawn hollow, without error bars`,
    );
  const versions = listDistinctValues(rows, "version").filter(Boolean);
  if (versions.length > 1) options.onNote?.(`the rows are from several versions: ${versions.join(", ")}`);

  const { shared, independent } = classifySettings(rows, x);
  const by = options.by?.map((name) => resolveColumn(all, name)) ?? independent;
  const isAveraged = options.average || options.crossing;
  const groups = groupRows(isAveraged ? selectCompleteRows(all, rows, [...by, x], options.onNote) : rows, by);
  const size = options.crossing || isCollapsed(options) ? resolveSizeColumn(rows, options.size) : undefined;
  if (size && groups.some((group) => listDistinctValues(group, size).length > 1))
    throw new InputError(`each series must have one value of the size ${size}: add --by ${size}`);

  const bars = new Set<string | undefined>();
  const curves = groups.flatMap((group) =>
    ys.map((column) => {
      const points = group.flatMap((row): MeasuredPoint[] => {
        const point = createPoint(row, getNumber(row, x)!, column);
        bars.add(point?.bar);
        return point ? [{ ...point, graph: `${row.source} ${row.index} ${row.graphSeed}` }] : [];
      });
      const side = column === y ? "" : `${column.slice(y.length + 1)} bound`;
      const label = [describeSettings(group[0], by) || (by.length > 0 && `default ${by.join(", ")}`), side]
        .filter(Boolean)
        .join(", ");
      const averages = isAveraged ? averagePoints(points) : [];
      return { row: group[0], label: label + (points.length > 0 ? "" : ": unknown"), points, averages };
    }),
  );
  const series = curves.map(({ row, label, points, averages }): ChartSeries => {
    const drawn: ChartPoint[] = isAveraged
      ? averages.map(({ error: _, ...point }) => point)
      : points.map(({ graph: _, ...point }) => point);
    return {
      label,
      points: isCollapsed(options)
        ? drawn.map((point) => rescalePoint(point, Number(row[size!]), options))
        : drawn,
      ...(isTraceRow(row) && { lineOnly: true }),
    };
  });
  const crossings = options.crossing
    ? listCrossings(
        curves.map((curve) => ({ ...curve, points: curve.averages })),
        by,
        size!,
        options.onNote,
      )
    : undefined;

  bars.delete(undefined);
  const graphCount = curves
    .flatMap(({ averages }) => averages)
    .reduce((max, point) => Math.max(max, point.graphCount), 1);
  const repeated = groups.some((group) => listDistinctValues(group, x).length < group.length);
  const statuses = listDistinctValues(rows, `status.${y}`).filter(Boolean);
  const caption = [
    uncheckedCount > 0 &&
      "Hollow points are unchecked: the run length was fixed, and convergence was not tested.",
    graphCount > 1
      ? `Means over up to ${graphCount} graphs. Bars: one standard error, with the variation between graphs.`
      : bars.size > 0 && `Bars: ${[...bars].join(" or ")}.`,
    repeated && !isAveraged && "Lines join the means of repeated points.",
    statuses.some((status) => status !== "exact") && `Status of the values: ${statuses.join(" or ")}.`,
  ];
  const { xCentre, xPower, yPower } = options;
  const [xLabel, yLabel] = [xName === "sweeps" ? xName : getLabel(xName), formatYLabel(rows, y, ys)];
  const isXRescaled = Boolean(xCentre || xPower);
  return {
    title: options.title ?? describeSettings(rows[0], shared),
    caption: caption.filter(Boolean).join(" "),
    x: {
      label: isXRescaled ? formatRescaledLabel(getSymbol(xName), size!, xPower, xCentre) : xLabel,
      log: options.logX,
    },
    y: { label: yPower ? formatRescaledLabel(yLabel, size!, yPower) : yLabel, log: options.logY },
    series,
    marks: isXRescaled
      ? []
      : [...listThresholdMarks(groups, ys.length, x, options)!, ...listCrossingMarks(crossings ?? [], x)],
    ...(crossings && { crossings }),
  };
}

/** Rows of scans as the text of an SVG file, with error bars and with the threshold marked where theory has one. */
export async function plot(rows: Iterable<object>, ...rest: [options: PlotOptions]): Promise<string> {
  return drawChart(chartOf(rows, ...rest));
}
