import { expect, test } from "vitest";
import { readDegrees } from "../../src/formats/degrees.ts";
import { toGraph } from "../../src/formats/graphs/to-graph.ts";
import { readSiteValues } from "../../src/formats/site-values.ts";
import { expectRefusal } from "./support.ts";

const graph = toGraph([
  ["1", "2"],
  ["2", "José"],
  ["José", "Ann Lee"],
]);
const vertices = { siteType: "vertex", graph };
const edges = { siteType: "edge", graph };

test.each([
  "1 0.5\nJosé 2",
  "# weights\r\n\r\n1\t0,5\r\nJosé\t2\r\n",
  "1 0,5\nJosé 2,0 # a note\n",
  "Weights for each vertex\n1 0.5\nJosé 2\n",
  "1,0.5\rJosé,2\r",
  '\ufeffVertex,Weight\n"1","0,5"\n,\n"José",2\n',
  "Run 2;;\n;;\nnode;lambda;\n1;0,5;\nJose\u0301;2;\n",
  "Weights for the second run\nwho,how much\n1,.5\nJosé,2e0\n",
  "VALUE,note,vertex\n0.5,x,1\n2,,José\n",
  "vertex,target\n1, 0.5\nJosé, 2\n",
  ";1;0,5\n;José;2\n",
])("%j gives the same weights", async (text) => {
  expect(await readSiteValues(text, vertices)).toEqual([
    ["1", 0.5],
    ["José", 2],
  ]);
});

test.each([
  "1 2 0,5\n",
  "u,v,value\n1,2,0.5\n",
  "Weight;Target;Source\n0,5;2;1\n",
  "source,target,target\n1,2,0.5\n",
  "source,target,value,error\n1,2,0.5,0.1\n",
])("%j gives the same weight of an edge", async (text) => {
  expect(await readSiteValues(text, edges)).toEqual([[["1", "2"], 0.5]]);
});

test.each([
  ["Ann Lee,2\n", {}, 2],
  ["1;1,234\n", {}, 1.234],
  ["1 1,234\n2 0,5\n", {}, 1.234],
  ["1 1.234\n", {}, 1.234],
  ["1 1,234\n", { decimal: "comma" }, 1.234],
  ["1 1,234\n", { decimal: "point" }, 1234],
  ["1;1.234,5\n", {}, 1234.5],
  ['1,"1,234.5"\n', {}, 1234.5],
])("the first value of %j with %j is %d", async (text, options, expected) => {
  expect((await readSiteValues(text, vertices, options))[0][1]).toBe(expected);
});

test.each([
  ["1 1,234\n", vertices, /line 1: "1,234" .* --decimal/],
  ["1;0,5\n2;1.234\n", vertices, /line 2: "1.234" .* --decimal/],
  ["1,0,5\n", vertices, /line 1: .*decimal comma/],
  ["9 0.5\n1 2\n", vertices, /line 1: the graph has no vertex "9".*--vertices/],
  ["x 0.5 3\n1 2\n", vertices, /line 1/],
  ["Weights file\n1 2\n", vertices, /title or a header/],
  ["1 abc\n2 1\n", vertices, /line 1: "abc" is not a number/],
  ["1 0.5\n2\n", vertices, /line 2: a row must be `vertex value`/],
  ["1 2 0.5\n", vertices, /a row must be `vertex value`/],
  ["1 0.5\n", edges, /a row must be `u v value`/],
  ["1 José 0.5\n", edges, /line 1: the graph has no edge/],
  ["vertex,a,b\n1,2,3\n", vertices, /more than one column/],
  ["vertex,weight\n", vertices, /no rows/],
])("%j is refused", (text, sites, pattern) => expectRefusal(readSiteValues(text, sites), pattern));

test("a quoted name keeps its spaces", async () => {
  const sites = { ...vertices, graph: toGraph([["a", "a "]]) };
  expect(await readSiteValues('"a ",9\na ,2\n', sites)).toEqual([
    ["a ", 9],
    ["a", 2],
  ]);
});

test("degrees may be in a column or in a row", async () => {
  for (const text of [
    "degree\r\n3\r\n1\r\n2\r\n",
    "# x\n3 1\t2",
    "[3, 1, 2]",
    "3;1;2",
    "3.000e+00\n1.000e+00\n2.000e+00",
  ])
    expect([...(await readDegrees(text))]).toEqual([3, 1, 2]);
  await expectRefusal(readDegrees("3\n1.5\n"), /line 2: a degree must be a non-negative integer/);
  await expectRefusal(readDegrees("vertex,degree\n0,1\n1,1\n"), /line 1/);
  await expectRefusal(readDegrees("0 1\n1 2\n2 1\n"), /two columns/);
});
