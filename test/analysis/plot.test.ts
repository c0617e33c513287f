import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { readScan } from "../../src/index.ts";
import { chartOf, drawChart, plot } from "../../src/node.ts";

const createRow = (d, lambda, value, overrides) => ({
  d,
  lambda,
  model: "hardcore",
  mean: { value, error: 0.5 },
  threshold: { lambda: 10 / d, of: "G(n,d/n)" },
  ...overrides,
});
const ROWS = [createRow(10, 1, 5), createRow(10, 3, 6), createRow(5, 1, 7), createRow(5, 3, 9)];
const AXES = { x: "lambda", y: "mean" };

/** The elements of an SVG file, which must be well-formed XML. */
function parseSvg(svg) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ name, ...attributes, text: "" }));
  parser.on("text", (text) => (elements.at(-1).text += text));
  parser.write(svg.trim()).close();
  return elements;
}

test("each value of another parameter is a series, with its error bars and its threshold", () => {
  const { series, marks, caption } = chartOf(ROWS, AXES);
  expect(series).toMatchObject([
    {
      label: "d = 5",
      points: [
        { x: 1, y: 7, lower: 6.5, upper: 7.5 },
        { x: 3, y: 9 },
      ],
    },
    {
      label: "d = 10",
      points: [
        { x: 1, y: 5 },
        { x: 3, y: 6 },
      ],
    },
  ]);
  expect(marks).toMatchObject([
    { x: 2, series: 0 },
    { x: 1, series: 1 },
  ]);
  expect(caption).toMatch(/one standard error/);
});

test("a series that mixes thresholds gets no mark", () => {
  expect(chartOf(ROWS, { ...AXES, by: ["model"] }).marks).toEqual([]);
});

test("bounds alone make two series; an unknown bound and a failed row are left out", () => {
  const rows = [
    { n: 1, steps: { lower: 1, upper: 4 } },
    { n: 2, steps: { lower: 2, upper: null } },
    { n: 3, error: "no" },
  ];
  const notes = [];
  const { series } = chartOf(rows, { x: "n", y: "steps", onNote: (note) => notes.push(note) });
  expect(series).toEqual([
    {
      label: "lower bound",
      points: [
        { x: 1, y: 1 },
        { x: 2, y: 2 },
      ],
    },
    { label: "upper bound", points: [{ x: 1, y: 4 }] },
  ]);
  expect(notes).toEqual([expect.stringMatching(/1 of 3 rows/)]);
});

test("the picture has its bars and its threshold to scale, and labelled axes", async () => {
  const elements = parseSvg(await plot(ROWS.slice(2), AXES));
  const lines = elements.filter(({ name }) => name === "line");
  const vertical = lines
    .filter(({ x1, x2 }) => x1 === x2)
    .map(({ x1, y1, y2 }) => ({ x: +x1, top: Math.min(y1, y2), height: Math.abs(y1 - y2) }));
  const [first, second, threshold] = vertical.slice(-3);
  expect(first.top - second.top).toBeCloseTo(2 * first.height);
  expect(threshold.x).toBeCloseTo((first.x + second.x) / 2);
  const texts = elements.map(({ text }) => text);
  expect(texts).toEqual(
    expect.arrayContaining([
      "fugacity λ (lambda)",
      "mean number of occupied vertices",
      "threshold λ = 2, G(n,d/n)",
    ]),
  );
});

test("users' text stays text", async () => {
  const label = '<script>&amp;"]]>';
  const series = [label, "\u0001"].map((label) => ({ label, points: [{ x: 1, y: 1 }] }));
  const elements = parseSvg(await drawChart({ title: label, x: { label }, y: { label }, series }));
  expect(elements.filter(({ text }) => text === label)).toHaveLength(4);
  expect(elements.map(({ name }) => name)).not.toContain("script");
});

test.each([
  "lambda,mean.value,mean.error\n0.5,2,0.25\n1.5,3,0.25\n",
  "\ufeffMy scan;;\r\n\r\nLambda;Mean.Value;Mean.Error\r\n0,5;2;0,25\r\n;;\r\n1,5;3;0,25",
  '"lambda"\t"mean.value"\t"mean.error"\n"0.5"\t2\t2.5E-01\n1.5\t3\t0.25\n',
  '{"lambda":0.5,"mean":{"value":2,"error":0.25}}\r\n\r\n{"lambda":1.5,"mean":{"value":3,"error":0.25}}',
])("results saved as %j give the same points", async (text) => {
  expect(chartOf(await readScan(text), AXES).series[0].points).toMatchObject([
    { x: 0.5, y: 2, lower: 1.75 },
    { x: 1.5, y: 3, upper: 3.25 },
  ]);
});

test("a space between thousands is part of the number", async () => {
  expect(await readScan("n;polynomial\n10\u00a0000;1 100\n")).toEqual([{ n: 10000, polynomial: "1 100" }]);
});

test.each([
  [ROWS, { y: "energy" }, /no row has "energy": choose from d, lambda, model, mean/],
  [ROWS, { x: "model" }, /no row has numbers/],
  [[createRow(5, 0, 1), createRow(5, 1, 1)], { logX: true }, /log axis cannot show/],
  [[], {}, /no rows/],
])("what cannot be drawn is refused with the cause (%#)", async (rows, options, cause) => {
  await expect(plot(rows, { ...AXES, ...options })).rejects.toThrow(cause);
});

test("every tick of a log axis has its number, and a legend's line is drawn once", async () => {
  const points = [500, 2e5].map((y, i) => ({ x: i, y }));
  const series = [
    { label: "measured", points },
    { label: "theory", points, reference: true },
  ];
  const elements = parseSvg(await drawChart({ x: { label: "x" }, y: { label: "y", log: true }, series }));
  expect(elements.map(({ text }) => text)).toEqual(
    expect.arrayContaining(["500", "1000", "2000", "5000", "10000", "20000", "50000", "1e5", "2e5"]),
  );
  const key = elements.findLastIndex((element) => element["stroke-dasharray"] === "6,4");
  expect(elements[key + 1].d).toBe("M0,0L0,-26");
});

test("draws from one degree sequence are one series, under the file's name", () => {
  const rows = [1, 2].flatMap((seed) =>
    [1, 3].map((lambda) => createRow(5, lambda, 7, { source: `degrees:d.txt,seed=${seed}` })),
  );
  const { series, title } = chartOf(rows, AXES);
  expect(series).toHaveLength(1);
  expect(title).toBe("hardcore, degrees:d.txt, d = 5");
});

test("unchecked rows are hollow, have no error bars, and are named in the legend, the caption and a note", async () => {
  const rows = [
    createRow(5, 1, 7),
    createRow(5, 3, 9),
    ...[1, 3].map((lambda) => createRow(5, lambda, 2, { sweeps: 4, guarantee: "unchecked" })),
  ];
  const notes = [];
  const chart = chartOf(rows, { ...AXES, onNote: (note) => notes.push(note) });
  const unchecked = chart.series.flatMap(({ points }) => points).filter(({ y }) => y === 2);
  expect(unchecked).toEqual([1, 3].map((x) => ({ x, y: 2, unchecked: true })));
  expect(notes).toEqual([expect.stringMatching(/^2 of 4 rows are unchecked/)]);
  const elements = parseSvg(await drawChart(chart));
  expect(elements.map(({ text }) => text).join("\n")).toMatch(
    /sweeps = 4 \(unchecked\)[^]*Hollow points are unchecked/,
  );
  const dotFills = elements.filter((element) => element["aria-label"] === "dot").map(({ fill }) => fill);
  expect(dotFills.filter((fill) => fill === "white")).toHaveLength(2);
});

test("under weights, lambda is titled as the default", () => {
  const rows = [5, 10].map((d) => createRow(d, 7, 1, { weightsFile: "w.csv" }));
  expect(chartOf(rows, { x: "d", y: "mean" }).title).toBe("hardcore, default λ = 7, w.csv");
});
