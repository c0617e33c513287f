import { describe, expect, test } from "vitest";
import { readGraph, readGraphs, readVertexNames } from "../../src/formats/read.ts";
import { getEdges, expectRefusal, getNames, parseSuggestedOptions, describeGraph } from "./support.ts";

/** Lines are separated by slashes. */
const toText = (lines) => `${lines.replaceAll("/", "\n")}\n`;
const readEdges = async (lines, options?) => getEdges(await readGraph(toText(lines), options)).join(" ");
const K4 = "1~2 1~3 1~4 2~3 2~4 3~4";

test.each([
  // Edge lists with attributes, many of which nearly fit another interpretation.
  ["1 2 3/2 3 4/3 4 5", "1~2 2~3 3~4"],
  ["1 2 3/2 3 1/3 1 2", "1~2 1~3 2~3"],
  ["0 1 2/1 2 3/2 3 1/3 0 2", "0~1 0~3 1~2 2~3"],
  ["0 1 2/0 2 3/0 3 1", "0~1 0~2 0~3"],
  ["0 1 1/1 2 1/0 2 1", "0~1 0~2 1~2"],
  ["0 1 0/0 2 0/1 2 0/2 3 1", "0~1 0~2 1~2 2~3"],
  ["1 2 1 5/2 3 1 6/3 4 2 7/4 1 1 8", "1~2 1~4 2~3 3~4"],
  ["7 1 2/5 1 3/6 2 1/9 3 2", "1~5 1~7 2~6 3~9"],
  ["1 2 5 100/2 3 4 101", "1~2 2~3"],
  ["1 2 2020-01-01 10:00/2 3 2020-01-02 11:00", "1~2 2~3"],
  ["1 2/1 3 5/2 3", "1~2 1~3 2~3"],
  ["1 2 # a note/2 3", "1~2 2~3"],
  ["a b friend/b c foe/c d friend", "a~b b~c c~d"],
  ["ann hub 2/bob hub 3", "ann~hub bob~hub"],
  ["sw1 sw2/h1 sw1", "h1~sw1 sw1~sw2"],
  ["C N/N O", "C~N N~O"],
  ["n0,n1/n1,n2", "n0~n1 n1~n2"],
  ["2 1 3/3 1 2/4 2 1/5 3 2", "1~2 1~3 2~4 3~5"],
  ["n1 n2/n3 n4", "n1~n2 n3~n4"],
  ["a b {'note': \"it's\", 'w': 1}/b c {}", "a~b b~c"],
  ["1.000e+00 2.000e+00/2.000e+00 1.0e+01", "10~2 1~2"],
  // Headers.
  ["u,v,start,end/5,6,1,2/6,7,2,3", "5~6 6~7"],
  ["source target/3 x y/7 y z", "x~y y~z"],
  ["i j w/1 2 0.5/2 3 1", "1~2 2~3"],
  ["station_from;station_to/a;b/c;d", "a~b c~d"],
  ['"V1" "V2"/"1" "a" "b"/"2" "b" "c"', "a~b b~c"],
  ['"who" "whom"/5 6/6 7', "5~6 6~7"],
  [",0,1/0,0,1/1,0,2/2,1,2", "0~1 0~2 1~2"],
  ["0,1,2/4,5,0.5/5,2,0.25/2,1,0.5", "1~2 2~5 4~5"],
  ["Roads of the north/1 2/2 3", "1~2 2~3"],
  ["4 2/1 2 -1/2 3 1", "1~2 2~3"],
  // Matrices and lists.
  ["0 1 0/1 0 1/0 1 0", "0~1 1~2"],
  ["0 1 0/0 0 1/0 0 0", "0~1 1~2"],
  ["3/0 1 0/1 0 1/0 1 0", "0~1 1~2"],
  ["0 2.5 0/2.5 0 5/0 5 0", "0~1 1~2"],
  ["0,1,2/0,1,0/1,0,1/0,1,0", "0~1 1~2"],
  [";a;b;c/a;;1;/b;1;;1/c;;1;", "a~b b~c"],
  ['"X1" "a.b"/"1" FALSE TRUE/"a b" TRUE FALSE', "1~a b"],
  [",c,a,b/a,0,0,1/b,1,1,0/c,0,0,1", "a~b b~c"],
  ["4 6/2 3 4/1 3 4/1 2 4/1 2 3", K4],
  ["2 3 4/1 3 4/1 2 4/1 2 3", K4],
  ["1 2 3 4/2 3 4/3 4/4", K4],
  ["vertex,n1,n2,n3/1,2,3,4/2,1,3,4/3,1,2,4/4,1,2,3", K4],
  ["1: [2, 3, 4]/2: [3, 4]/3: [4]", K4],
  ["1 -> 2, 3, 4/2 -> 3, 4/3 -> 4", K4],
  ["a 1/b {'weight': 2}/b 0", "a~b"],
  ["# a/b/c/# b/c", "a~b a~c b~c"],
])("%j is read without flags", async (lines, expected) => expect(await readEdges(lines)).toBe(expected));

test.each([
  ["0 10 20/1 20 30/2 30 10", "10~20 10~30 20~30"],
  ["0,0,1/1,1,2/2,2,3", "0~1 1~2 2~3"],
  ["1700 1 2/1720 2 3/1720 1 3", "1~2 1~3 2~3"],
  ["id,left,up/0,1,2/1,2,3", "1~2 2~3"],
  ["red a b/red b c/blue a c", "a~b a~c b~c"],
  ["from to/1 2 3/2 3 4", "2~3 3~4"],
  ["Run 2/1 2/2 3", "1~2 2~3"],
  ["e 1 2/e 2 3", "1~2 2~3"],
  ["a pp b/c pp d", "a~b c~d"],
  ["x pp y z/y pp z", "x~y x~z y~z"],
  ["person friend/ann bob/bob cy", "ann~bob bob~cy"],
  ["0,1/10,20/20,30", "10~20 20~30"],
  ["1 0 1/1 1 0/0 1 1", "L1~R1 L1~R3 L2~R1 L2~R2 L3~R2 L3~R3"],
  [",a,b/x,3,0/y,1,2", "a~x a~y b~y"],
  ["1 2 3 4/2 1 3 4/3 1 2 4", K4],
  ["0 1 2 3/1 2 3 4/2 3 4 0/3 4 0 1/4 0 1 2", "0~1 0~2 0~3 0~4 1~2 1~3 1~4 2~3 2~4 3~4"],
  ["2 4/1 3/2 4/1 3", "1~2 1~4 2~3 3~4"],
  ["CC ethane", "1~2"],
  ["a b/#c a", "#c~a a~b"],
  ["0.5 1.5/1.5 2.5", "0.5~1.5 1.5~2.5"],
])("%j is refused with a flag that gives the intended graph", async (lines, expected) => {
  const { message } = await readEdges(lines).catch((error) => error);
  const readings = parseSuggestedOptions(message).map((options) => readEdges(lines, options).catch(String));
  expect(await Promise.all(readings), message).toContain(expected);
});

test.each([
  ["Id,Label/1,Ann/2,Bob", /table of vertices/],
  ["name,age/ann,31/bob,45", /table of vertices/],
  ["ann 0.5/bob 1.5", /fractions/],
  ["a\tb,c/b\ta/c\ta", /several vertices/],
  ["1\t2,3/2\t1/3\t1", /several vertices/],
  ["a Ann/b Bob/#/a b", /Trivial Graph Format/],
  ["(0, 1)\t1/(1, 0)\t1", /sparse matrix/],
  ["Unnamed: 0,0,1/0,5,6/1,6,7", /--source-column 2/],
  ["length,width/5.1,3.5/4.9,3.5", /fractions/],
  ["3 3 0 1 2/1 3 0 2 3/2 3 0 1 3/0 3 1 2 3", /counts the cells/],
  ["0 2 5 4/2 0 1 3/5 1 0 7", /truncated matrix/],
  ["7 0 1 0/9 1 0 1/8 0 1 0", /not a graph/],
  [",a,b,c/a,0,x,0/b,1,0,1/c,0,1,0", /damaged matrix/],
  ["0 1 1 2 2 3", /transpose/],
  ["Rome Paris/New York Rome/Rome Oslo", /line 2: .*more words/],
  ["Route 66 Rome {}/Rome Oslo {}", /line 1: .*more words/],
  ["Name: Ann/Age: old", /--format adjlist/],
  ["9 5/1 2 1/2 3 1", /truncated/],
  ["# 5 nodes, 2 edges/10 20/20 30", /declares 5 vertices.*--vertices/],
  ["nodedef>name VARCHAR/a", /gdf/],
  ["<html><body>a b</body></html>", /must be a <graphml>/],
])("%j is refused", (lines, pattern) => expectRefusal(readEdges(lines), pattern));

test.each([
  ["# Nodes: 4 Edges: 1/1 0", "0 1 2 3"],
  ["# Number of vertices = 3/1 3", "1 2 3"],
  ["% bip unweighted/% 1 2 1/1 1", "L1 L2 R1"],
  ["# nodes 1 to 9 of the sample/1 2", "1 2"],
])("%j has the declared vertices", async (lines, expected) =>
  expect(getNames(await readGraph(toText(lines))).join(" ")).toBe(expected),
);

test("columns are selected by heading or by number", async () => {
  const lines = "kind,who,n,whom/x,a,1,b/y,b,2,c";
  expect(await readEdges(lines, { sourceColumn: "Who", targetColumn: "whom" })).toBe("a~b b~c");
  expect(await readEdges(lines, { sourceColumn: 2, targetColumn: 4 })).toBe("a~b b~c");
  await expectRefusal(readEdges(lines, { sourceColumn: "absent" }), /no column is headed "absent"/);
  await expectRefusal(readEdges("graph { a }", { sourceColumn: 2 }), /need a table/);
  await expectRefusal(readEdges(lines, { sourceColum: 2 }), /nearest valid option is "sourceColumn"/);
});

test.each([
  ["source,target,weight,type/a,b,2,x", {}, ["weight"]],
  ["source,target,weight,year/a,b,2,2020", { edgeWeights: "Weight" }, ["year"]],
  [",source,target/0,a,b", {}, undefined],
  ["1 2 0.5 7/2 3 1.5 8", { edgeWeights: "3" }, ["4"]],
  ["1 2 {'w': 1, 'c': 'red'}", {}, ["w"]],
  ["0 2 0/2 0 5/0 5 0", {}, ["weight"]],
  ["p sp 2 1/a 1 2 7", {}, ["weight"]],
  ["%%MatrixMarket matrix coordinate real general/2 2 1/1 2 0.5", {}, ["weight"]],
  ["graph [ node [ id 1 label 5 ] edge [ source 1 target 1 value 2 ] ]", {}, ["value"]],
  ['{"nodes": [{"id": 1, "size": 3}], "links": []}', {}, ["size"]],
  ['<graphml><key id="k" for="edge" attr.name="w" attr.type="int" \\><graph\\><\\graphml>', {}, ["w"]],
  ["graph { a -- b [len=2, color=red] }", {}, ["len"]],
])("%j with %j has the unused columns %j", async (lines, options, expected) =>
  expect((await readGraph(toText(lines).replaceAll("\\", "/"), options)).unusedColumns).toEqual(expected),
);

test("groupBy gives a named graph for each value, with its own vertices and weights", async () => {
  const text = toText("net,a,b,w/x,2,1,5/y,7,8,6/x,2,3,7");
  const { several, graphs } = await readGraphs(text, { groupBy: "net", edgeWeights: "w" });
  expect(several).toBe(true);
  expect(
    Array.from(graphs, (graph) => `${graph.name}: ${getNames(graph)}; ${[...graph.weights].join(" ")}`),
  ).toEqual(["x: 1,2,3; 2,1,5 2,3,7", "y: 7,8; 7,8,6"]);
});

describe("a list of vertices", () => {
  test.each(["a/Ann Lee", "vertex/a/Ann Lee", "# links/Weight,Name/1,a/2,Ann Lee", 'a 0.5/"Ann Lee" 2'])(
    "%j has two names",
    async (lines) => expect(await readVertexNames(toText(lines))).toEqual(["a", "Ann Lee"]),
  );

  test.each(["station/1/2", "a,b,c"])("%j is ambiguous", (lines) =>
    expectRefusal(readVertexNames(toText(lines)), /under the heading "vertex"/),
  );

  test("adds the vertices that the edges lack", async () => {
    expect(await describeGraph("1 3\n", { vertices: [3, "2"] })).toBe("1 2 3 / 1~3");
    expect(await describeGraph("# Nodes: 3 Edges: 1\n10 20\n", { vertices: ["x"] })).toBe("10 20 x / 10~20");
  });
});
