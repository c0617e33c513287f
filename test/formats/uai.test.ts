import { expect, test } from "vitest";
import { count, mrf, readEvidence, readGraph } from "../../src/index.ts";

// Z = 1 * (1 + 2 + 3) + 10 * (4 + 5 + 0) = 96.
const TEXT = "MARKOV\n2\n2 3\n2\n1 0\n2 0 1\n\n2\n1 10\n\n6\n1 2 3\n4 5 0\n";
const computeZ = async (text, pins) =>
  Math.exp((await count(mrf(await readGraph(text, { format: "uai" }), { pins }))).logZ.value);

test.each([
  ["as specified", TEXT],
  ["on one line", TEXT.replaceAll("\n", " ")],
  [
    "with CRLF, tabs, lower case and a comment",
    `# a model\n${TEXT.toLowerCase()}`.replaceAll("\n", "\r\n").replaceAll(" ", "\t"),
  ],
  ["with a scope in descending order", "BAYES 2 2 3 2 1 0 2 1 0 2 1 1e1 6 1 4 2 5 3 0"],
])("a file %s is read", async (_, text) => {
  expect(await computeZ(text)).toBeCloseTo(96, 10);
});

test("the format is recognised without an extension", async () => {
  expect(await readGraph(TEXT)).toMatchObject({ vertexCount: 2, edgeCount: 1 });
});

test.each([
  [TEXT.replace("4 5 0\n", "4"), /line 13: the table of factor 1 ends after 4 of its 6/],
  [TEXT.replace("4 5", "4 NaN"), /line 13: .* factor 1 .*"NaN"/],
  [TEXT.replace("4 5", "4 -5"), /line 13: .*"-5"/],
  [TEXT.replace("4 5", "4 1e-400"), /line 13: .*too small/],
  [TEXT.replace("\n6\n", "\n5\n"), /line 11: .* must have 6 entries, but declares 5/],
  [`${TEXT}7\n`, /line 14: "7" follows/],
  ["MARKOV\n3\n2 2 2\n1\n3 0 1 2\n", /line 5: factor 0 has 3 variables \(0, 1, 2\)/],
  ["MARKOV\n1\n300\n0\n", /line 3: variable 0 must have from 1 to 256 states/],
  ["MARKOV\n999999999\n", /line 2: .*truncated/],
])("%j is refused with its line", async (text, message) => {
  await expect(readGraph(text, { format: "uai" })).rejects.toThrow(message);
});

test("evidence is read with and without the number of samples", async () => {
  for (const text of ["1 1 0", "1\n1 1 0\n"])
    expect(await computeZ(TEXT, await readEvidence(text))).toBeCloseTo(41, 10);
  for (const text of ["0", "1\n0\n"]) expect(await readEvidence(text)).toEqual([]);
  for (const text of ["2\n1 1 0\n1 0 1\n0", "2 1 0"])
    await expect(readEvidence(text)).rejects.toThrow(/one count followed by/);
});
