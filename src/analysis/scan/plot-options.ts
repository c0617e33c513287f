// The arguments of `plot`, `chartOf` and `drawChart`. Each schema validates one, and gives its public type.
import * as v from "valibot";
import {
  booleanSchema,
  functionSchema,
  integerSchema,
  isIterable,
  isRecord,
  numberSchema,
  optionsSchema,
  stringSchema,
} from "../../core/schema.ts";

const optionalString = v.optional(stringSchema);
const optionalBoolean = v.optional(booleanSchema);
const optionalNumber = v.optional(numberSchema());
const errorBarEnd = v.optional(v.number("a number"));

export const rowsSchema = v.pipe(
  v.custom<Iterable<object>>(isIterable, "a list of rows"),
  v.transform((rows) => [...rows]),
  v.array(v.custom<object>(isRecord, "a row of a scan")),
);

export const plotSchema = optionsSchema({
  /** A column: a parameter such as `lambda`, or any other number such as `graph.edges`. */
  x: stringSchema,
  /** A result such as `mean`, `logZ` or `steps`, or a column such as `steps.upper`. */
  y: stringSchema,
  /** The columns that distinguish series. Default: every parameter that differs between rows, except x and the seeds. */
  by: v.optional(v.array(stringSchema, "an array of column names")),
  /** One point for each x: the mean over graph seeds and repeats, with an error that includes the variation between graphs. */
  average: optionalBoolean,
  /** Estimates where the curves of successive sizes cross. */
  crossing: optionalBoolean,
  /** A data collapse draws y L^yPower against (x - xCentre) L^xPower. Each is 0 by default. */
  xCentre: optionalNumber,
  xPower: optionalNumber,
  yPower: optionalNumber,
  /** The column of the size L. Default: `side`, `rows`, `columns`, `n` or `graph.vertices`, whichever first differs between rows. */
  size: optionalString,
  logX: optionalBoolean,
  logY: optionalBoolean,
  title: optionalString,
  /** Called with a message about each kind of row or threshold that is omitted. */
  onNote: v.optional(functionSchema<(note: string) => void>()),
});

/** A point may have other fields, such as those of the row that it was made from. */
const pointSchema = v.object(
  {
    x: numberSchema(),
    y: numberSchema(),
    /** The ends of its error bar. */
    lower: errorBarEnd,
    upper: errorBarEnd,
    /** From a run with no convergence check: drawn hollow, on a dotted line of its own. */
    unchecked: v.optional(booleanSchema),
  },
  "a point { x, y }",
);

const seriesSchema = optionsSchema({
  label: stringSchema,
  /** A line joins them in order of x, through the mean of those with equal x. */
  points: v.array(pointSchema, "an array of points"),
  /** A curve to compare with: dashed, and without dots. */
  reference: optionalBoolean,
  /** A solid line without dots, as for a trace. */
  lineOnly: optionalBoolean,
});

const axisSchema = optionsSchema({ label: stringSchema, log: optionalBoolean });
const markSchema = optionsSchema({
  x: numberSchema(),
  label: stringSchema,
  series: v.optional(integerSchema(0)),
});

const crossingSchema = optionsSchema({
  /** The labels of the two series, and their sizes. */
  series: v.array(stringSchema, "an array of labels"),
  sizes: v.array(numberSchema(), "an array of sizes"),
  /** The x at which they cross, and its standard error. */
  value: numberSchema(),
  error: numberSchema(0),
});

export const chartSchema = optionsSchema({
  title: optionalString,
  /** A line under the chart. */
  caption: optionalString,
  x: axisSchema,
  y: axisSchema,
  series: v.array(seriesSchema, "an array of series"),
  /** Vertical rules, each in the colour of the series with that index, if it has one. */
  marks: v.optional(v.array(markSchema, "an array of marks")),
  /** What the option `crossing` found. Only `marks` are drawn. */
  crossings: v.optional(v.array(crossingSchema, "an array of crossings")),
});

export type PlotOptions = v.InferInput<typeof plotSchema>;
export type ChartPoint = v.InferInput<typeof pointSchema>;
export type ChartSeries = v.InferInput<typeof seriesSchema>;
export type ChartAxis = v.InferInput<typeof axisSchema>;
export type Crossing = v.InferInput<typeof crossingSchema>;
export type Chart = v.InferInput<typeof chartSchema>;
