// Averages, crossings, collapses and lists in charts, on synthetic rows whose answers are known.
import { expect, test } from "vitest";
import { formatCsvLine } from "../../src/analysis/scan/flat-row.ts";
import { createStream, nextUniform } from "../../src/core/random.ts";
import { readScan } from "../../src/index.ts";
import { chartOf, plot } from "../../src/node.ts";
import { computeNormalQuantile } from "../../src/stats/distributions.ts";
import { computeMean } from "../../src/stats/moments.ts";

/** A scaling function of (beta - 0.43) side, so that all sizes cross at 0.43. */
function createBinderRows(error, stream, betas = [0.4, 0.41, 0.42, 0.435, 0.445, 0.455, 0.465]) {
  return [8, 16].flatMap((side) =>
    betas.map((beta) => {
      const noise = stream ? error * computeNormalQuantile(nextUniform(stream)) : 0;
      return {
        side,
        beta,
        binder: { value: 0.4 + 0.2 * Math.tanh((beta - 0.43) * side + 0.3) + noise, error },
      };
    }),
  );
}
const AXES = { x: "beta", y: "binder" };

test("the errors of crossings match their scatter about the true crossing", () => {
  const stream = createStream(1);
  const scores = Array.from({ length: 200 }, () => {
    const [{ value, error }] = chartOf(createBinderRows(0.002, stream), {
      ...AXES,
      crossing: true,
    }).crossings;
    return (value - 0.43) / error;
  });
  expect(Math.abs(computeMean(scores))).toBeLessThan(4 / Math.sqrt(200));
  // The error includes a term for the fit's degree, so it may be conservative.
  expect(computeMean(scores.map((score) => score ** 2))).toSatisfy(
    (variance) => variance > 0.4 && variance < 1 + 4 * Math.sqrt(2 / 200),
  );
});

test("exact curves cross within the error of interpolation, and the crossing is drawn", async () => {
  const options = { ...AXES, crossing: true };
  const [{ sizes, value, error }] = chartOf(createBinderRows(0), options).crossings;
  expect(sizes).toEqual([8, 16]);
  expect(Math.abs(value - 0.43)).toBeLessThan(2 * error);
  expect(error).toBeLessThan(2e-4);
  expect(await plot(createBinderRows(0), options)).toContain("8 and 16 cross at β = 0.4");
});

test.each([
  ["noise", createBinderRows(0.1, createStream(2)), /by 3 errors/],
  ["one side of the crossing", createBinderRows(0.001, undefined, [0.44, 0.45, 0.46]), /by 3 errors/],
  ["one size", createBinderRows(0.001).slice(0, 7), /two values of side/],
  ["unchecked rows", createBinderRows(0.001).map((row) => ({ ...row, guarantee: "unchecked" })), /unchecked/],
])("%s gives no crossing", (_, rows, cause) => {
  expect(() => chartOf(rows, { ...AXES, crossing: true })).toThrow(cause);
});

test("a collapse rescales both axes and the bars by powers of the size", () => {
  const rows = [4, 16].map((side) => ({
    source: `torus:${side}x${side}`,
    beta: 1.5,
    mean: { value: side, error: 2 },
  }));
  const chart = chartOf(rows, { x: "beta", y: "mean", xCentre: 1, xPower: 0.5, yPower: -1 });
  expect(chart.series.map(({ points }) => points)).toMatchObject([
    [{ x: 1, y: 1, lower: 0.5, upper: 1.5 }],
    [{ x: 2, y: 1, lower: 0.875 }],
  ]);
  expect(chart.x.label).toBe("(β − 1) × rows^0.5");
});

test("an average weights graphs equally, has their standard error, and omits a point with a failed row", () => {
  const createRow = (lambda, graphSeed, value) => ({
    lambda,
    graphSeed,
    mean: value && { value, error: 0.01 },
  });
  const rows = [
    createRow(1, 1, 1),
    createRow(1, 1, 1),
    createRow(1, 2, 3),
    createRow(2, 1, 5),
    createRow(2, 2),
  ];
  const { series, caption } = chartOf(rows, { x: "lambda", y: "mean", average: true });
  expect(series).toMatchObject([{ points: [{ x: 1, y: 2, lower: 1, upper: 3, graphCount: 2 }] }]);
  expect(caption).toMatch(/variation between graphs/);
});

test("lambdaRatio is an axis with its threshold at 1, on which lambda makes no series", () => {
  const rows = [3, 4].flatMap((d) =>
    [0.5, 2].map((lambdaRatio) => ({
      d,
      lambdaRatio,
      lambda: lambdaRatio / d,
      pinnings: { phi: d },
      grid: { vary: "d lambdaRatio" },
    })),
  );
  const chart = chartOf(rows, { x: "lambda-ratio", y: "phi" });
  expect([chart.series.map(({ label }) => label), chart.marks[0].x]).toEqual([["d = 3", "d = 4"], 1]);
});

test("each entry of a list is a point, from JSON and from CSV", async () => {
  const rows = [1, 2].map((beta) => ({
    beta,
    correlation: [1, 2].map((distance) => ({ distance, value: beta / distance, error: 0.25 })),
  }));
  const csv = ["beta,correlation", ...rows.map((row) => formatCsvLine(row, ["beta", "correlation"]))].join(
    "\n",
  );
  for (const given of [rows, await readScan(csv)])
    expect(chartOf(given, { x: "distance", y: "correlation" }).series).toMatchObject([
      {
        label: "β = 1",
        points: [
          { x: 1, y: 1, upper: 1.25 },
          { x: 2, y: 0.5 },
        ],
      },
      { label: "β = 2" },
    ]);
});

test("a trace is a line for each of a few chains", () => {
  const rows = Array.from({ length: 640 }, (_, i) => ({
    chain: Math.floor(i / 5),
    draw: i % 5,
    statistic: i,
  }));
  const { series } = chartOf(rows, { x: "draw", y: "statistic" });
  expect(series.map(({ lineOnly, points }) => [lineOnly, points.length, points[0].y])).toEqual(
    [0, 160, 320, 480].map((y) => [true, 5, y]),
  );
});
