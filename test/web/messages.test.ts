import { expect, test } from "vitest";
import { readGraph } from "../../src/index.ts";
import { describeError, findInvalidField } from "../../src/web/problems.ts";
import { DEFAULTS } from "../../src/web/settings.ts";
import { formatPartitionFunction } from "../../src/web/worker/count-report.ts";
import { loadGraph } from "../../src/web/worker/load.ts";

test.each([
  ["lambda", "1,5", ["1.5"]],
  ["samples", "1,000", ["1", "1000"]],
  ["lambda", "", []],
  ["seed", "1.5", []],
  ["seed", "0x10", []],
  ["error", "0", []],
  ["budget", "abc", []],
])("%s = %j is refused by its label, with the readings %j", (name, text, readings) => {
  const { message, field, choices } = findInvalidField({ ...DEFAULTS, [name]: text }, [name]);
  expect(message).toMatch(/^[A-Z](?!.*NaN)/);
  expect([field, choices.map(({ changes }) => changes[name])]).toEqual([name, readings]);
});

test.each([
  "Ann,Bob\nCyd,Dan\n",
  "3 2\n1 2\n2 3\n",
  "#a b\nb c\nc #a\n",
  "0 5 6\n1 6 7\n2 7 5\n",
  "source,target\nAnn,Bob\nann,Cyd\n",
])("each flag in the error for the file %j becomes a choice that reads it", async (content) => {
  const settings = { ...DEFAULTS, graph: "file.txt", digest: content };
  const error = await readGraph(content, { fileName: settings.graph }).catch((error) => error);
  const { message, choices } = describeError(error, settings);
  expect(message).not.toContain("--");
  expect(choices).not.toEqual([]);
  for (const { changes } of choices) {
    const source = { settings: { ...settings, ...changes }, files: { graph: new Blob([content]) } };
    expect((await loadGraph(source)).edgeCount).toBeGreaterThan(0);
  }
});

test("a flag that is quoted from the file stays text", () => {
  const error = new Error('line 2: "--format dot" is not a number');
  expect(describeError(error, DEFAULTS)).toMatchObject({ message: error.message, choices: [] });
});

test.each([
  [Math.log(19), 0, "19"],
  [Math.log(999.96), 1e-3, "1.00e3"],
  [5000 * Math.LN10 + Math.log(2.5), 0.01, "2.5e5000"],
  [100 * Math.LN10, 2 * Math.LN10, "10^(100.0 ± 2.0)"],
])("log Z = %d ± %d is shown as Z = %s", (value, halfWidth, expected) => {
  expect(formatPartitionFunction({ value, lower: value - halfWidth, upper: value + halfWidth })).toBe(
    expected,
  );
});
