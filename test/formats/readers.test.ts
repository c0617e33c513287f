import { gzipSync } from "node:zlib";
import Graphology from "graphology";
import { dump } from "npyjs";
import { describe, expect, test } from "vitest";
import { toGraph } from "../../src/formats/graphs/to-graph.ts";
import { readGraph, readGraphs } from "../../src/formats/read.ts";
import { getEdges, expectRefusal, getNames, describeGraph } from "./support.ts";

const createGraphml = (body, keys = "") =>
  `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">${keys}\n<graph>\n${body}</graph></graphml>`;
const createGexf = (rest) =>
  '<gexf><graph><attributes class="edge"><attribute id="weight" title="Weight"/></attributes>' +
  `<nodes><node id="1"/><node id="2"/></nodes><edges><edge source="1" target="2"${rest}</edges></graph></gexf>`;
const metis = { format: "metis" };
const MTX = "%%MatrixMarket matrix coordinate";
const createNpy = (values, shape) => dump(BigInt64Array.from(values, BigInt), shape);
/** H-O-C-N. */
const MOLFILE = [
  "first\n\n\n  4  3  0  0  0  0  0  0  0  0999 V2000",
  ...[..."HOCN"].map((symbol) => `${"    0.0000".repeat(3)} ${symbol}   0  0`),
  "  1  2  1  0\n  2  3  1  0\n  3  4  1  0\nM  END\n",
].join("\n");

test.each([
  ["DIMACS", "c x\np edge 4 1\nn 1 5\ne 1 2", {}, "1 2 3 4 / 1~2"],
  ["DIMACS that lists both ways and counts once", "p col 2 1\ne 1 2\ne 2 1\n", {}, "1 2 / 1~2"],
  ["DIMACS shortest paths", "p sp 3 2\na 1 2 7\na 2 3 7\n", { fileName: "a.GR" }, "1 2 3 / 1~2 2~3"],
  ["PACE", "p td 3 1\nc x\n3 1\n", {}, "1 2 3 / 1~3"],
  ["METIS with a blank line", "3 1\n3\n\n1", metis, "1 2 3 / 1~3"],
  ["METIS whose last blank lines were dropped", "% x\n4 1\n2\n% y\n1", metis, "1 2 3 4 / 1~2"],
  ["METIS with sizes and weights", "3 1 111 2\n1 2 3 2 3\n1 2 3 1 3\n1 2 3\n", metis, "1 2 3 / 1~2"],
  [
    "a complex Matrix Market file",
    "%%MatrixMarket matrix coordinate complex hermitian\n3 3 1\n2 1 0 1\n",
    {},
    "1 2 3 / 1~2",
  ],
  ["a dense one", "%%MatrixMarket MATRIX array real general\n2 2\n0\n1.5\n0\n0\n", {}, "1 2 / 1~2"],
  [
    "a dense symmetric one",
    "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n0\n1\n0\n0\n0\n",
    {},
    "1 2 3 / 1~3",
  ],
  ["sparse6", ":An", {}, "0 1 / 0~1"],
  ["graph6 with one vertex", "@", {}, "0 /"],
  // The next three are the examples of the formats' description.
  ["graph6", "DQc\n", {}, "0 1 2 3 4 / 0~2 0~4 1~3 3~4"],
  ["sparse6", ">>sparse6<<:Fa@x^\r\n", {}, "0 1 2 3 4 5 6 / 0~1 0~2 1~2 5~6"],
  ["digraph6", "&DI?AO?", {}, "0 1 2 3 4 / 0~2 0~4 1~3 3~4"],
  [
    "GML with labels",
    '# x\ngraph[edge[source 1 target 2 id 9]node[id 1 label "&#233;]" graphics[id 2]]node[id 2 label "b"]]',
    {},
    "é] b / b~é]",
  ],
  ["GML with repeated labels", 'graph [ node [ id 5 label "a" ] node [ id -6 label "a" ] ]', {}, "5 -6 /"],
  ["GML by id", 'graph [ node [ id 5 label "a" ] ]', { namesFrom: "id" }, "5 /"],
  [
    "GraphML with nesting and foreign markup",
    createGraphml(
      '<edge source="a" target="&lt;"/><node id="a"><data key="d"><y:node id="x"/></data><graph><node id="&lt;"/></graph></node>',
    ),
    {},
    "a < / <~a",
  ],
  [
    "GraphML in Latin-1",
    Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${createGraphml('<node id="é"/>')}`, "latin1"),
    {},
    "é /",
  ],
  [
    "GraphML by an attribute",
    createGraphml(
      '<node id="n0"><data key="k"><![CDATA[a]]></data></node>',
      '<key id="k" for="node" attr.name="name"/>',
    ),
    { namesFrom: "name" },
    "a /",
  ],
  [
    "GEXF by label",
    '<gexf><graph><nodes><node id="0" label="a"/><node id="1" label="b"/></nodes><edges><edge source="0" target="1"/></edges></graph></gexf>',
    { namesFrom: "label" },
    "a b / a~b",
  ],
  [
    "Pajek",
    '% x\n*Network n\n*vertices 4\n1 "a b" 0.1 0.2\n2 c\n3 3\n4 4\n*Arcs :1 "r"\n1 2 1.0\n*Edgeslist\n3 1 2\n',
    {},
    "a b c 3 4 / 3~a b 3~c a b~c",
  ],
  [
    "a Pajek matrix in a project",
    "*Vertices 2\n*Matrix\n0 1\n0 0\n*Partition p\n*Vertices 2\n1\n2\n",
    {},
    "1 2 / 1~2",
  ],
  ["a two-mode Pajek matrix", "*Vertices 3 1\n*Matrix\n0 1\n", {}, "1 2 3 / 1~3"],
  [
    "JSON with edges first",
    '{"edges": [{"source": 2, "target": 1, "w": NaN}], "nodes": [{"id": 1}, {"id": 2}, {"id": "]"}]}',
    {},
    "1 2 ] / 1~2",
  ],
  [
    "JSON with positions",
    '{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 0, "target": 1}]}',
    {},
    "a b / a~b",
  ],
  [
    "JSON with positions beside text ids",
    '{"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 0, "target": 1}]}',
    {},
    "a b / a~b",
  ],
  [
    "JSON with tuples",
    '{"nodes": [{"id": [0, 0]}, {"id": [0, 1]}], "links": [{"source": [0, 0], "target": [0, 1]}]}',
    {},
    "[0,0] [0,1] / [0,0]~[0,1]",
  ],
  [
    "JSON with ids past 2^53",
    '{"nodes": [{"id": 9007199254740992}, {"id": 9007199254740993}], "links": []}',
    {},
    "9007199254740992 9007199254740993 /",
  ],
  [
    "JSON with long and short ids",
    '{"nodes": [{"id": 1}, {"id": 9007199254740993}], "links": [{"source": 9007199254740993, "target": 1}]}',
    {},
    "1 9007199254740993 / 1~9007199254740993",
  ],
  ["a zero in Matrix Market", `${MTX} real general\n3 3 3\n1 2 0.05\n2 3 -0.0e+10\n1 3 0`, {}, "1 2 3 / 1~2"],
  [
    "a rectangular Matrix Market file",
    `${MTX} pattern general\n1 2 1\n1 2`,
    { format: "biadjacency" },
    "L1 R1 R2 / L1~R2",
  ],
  [
    "DOT",
    '/* x */ strict digraph { node [shape=box]; node1:p -> {b "c d"} -> 007; subgraph s { e } }',
    {},
    "node1 b c d 007 e / 007~b 007~c d b~node1 c d~node1",
  ],
  ["SIF with tabs", "a b\tpp\tc\td\ne\n", { fileName: "a.sif" }, "a b e c d / a b~c a b~d"],
  ["LEDA", "LEDA.GRAPH\nstring\nvoid\n-2\n# x\n2\n|{a}|\n|{b c}|\n1\n1 2 0 |{}|\n", {}, "a b c / a~b c"],
  [
    "Cytoscape's list of elements",
    '[{"data": {"source": "a", "target": "b"}}, {"data": {"id": "a"}}, {"data": {"id": "b"}}]',
    {},
    "a b / a~b",
  ],
  [
    "JSON adjacency",
    '{"nodes": [{"id": 1}, {"id": 0}], "adjacency": [[{"id": 0}], [{"id": 1}]]}',
    {},
    "0 1 / 0~1",
  ],
  ["JSON lists of neighbours", '{"a": ["b"], "b": [], "c": []}', {}, "a b c / a~b"],
  ["a JSON matrix by name", '{"a": {"a": 0, "b": 0}, "b": {"a": 2, "b": 0}}', {}, "a b / a~b"],
  ["JSON pairs", '[["a", "A"], ["A", "x,\\"y"]]', {}, 'a A x,"y / A~a A~x,"y'],
  ["JSON columns", '{"source": {"0": 5, "1": 6}, "target": {"0": 6, "1": 7}}', {}, "5 6 7 / 5~6 6~7"],
  ["JSON records", '[{"from": "a", "to": "b"}]', {}, "a b / a~b"],
  ["an .npy edge array", createNpy([5, 6, 6, 7, 7, 9], [3, 2]), {}, "5 6 7 9 / 5~6 6~7 7~9"],
  ["an .npy edge index", createNpy([5, 6, 7, 6, 7, 9], [2, 3]), {}, "5 6 7 9 / 5~6 6~7 7~9"],
  ["an .npy matrix", createNpy([0, 1, 0, 1, 0, 0, 0, 0, 0], [3, 3]), {}, "0 1 2 / 0~1"],
  [
    "an .npy biadjacency matrix",
    createNpy([1, 0, 1, 0, 1, 0], [2, 3]),
    { format: "biadjacency" },
    "L1 L2 R1 R2 R3 / L1~R1 L1~R3 L2~R2",
  ],
  ["SMILES with hydrogens and a salt", "N[C@@H](C)C(=O)O.[Na+]", {}, "1 2 3 4 5 6 7 / 1~2 2~3 2~4 4~5 4~6"],
  ["a molfile with a hydrogen first", MOLFILE, {}, "1 2 3 / 1~2 2~3"],
  ["gzip with zero padding", Buffer.concat([gzipSync("5 6\n"), Buffer.alloc(512)]), {}, "5 6 / 5~6"],
  ["gzip with an empty last member", Buffer.concat([gzipSync("5 6\n"), gzipSync("")]), {}, "5 6 / 5~6"],
  ["gzip in several members", Buffer.concat([gzipSync("5 6\n"), gzipSync("6 7\n")]), {}, "5 6 7 / 5~6 6~7"],
  ["a format that overrides the extension", "A_", { fileName: "a.csv", format: "G6" }, "0 1 / 0~1"],
])("reads %s", async (_, content, options, expected) =>
  expect(await describeGraph(content, options)).toBe(expected),
);

const flipped = gzipSync("1 2\n2 3\n", { level: 0 });
flipped[15] ^= 4;
const resized = gzipSync("1 2\n");
resized[resized.length - 4]++;

test.each([
  ["cut-off graph6", "D?", { format: "graph6" }, /line 1: the graph is cut off/],
  ["short DIMACS", "p edge 3 2\ne 1 2\n", {}, /line 2: the file ends after 1 of its 2/],
  ["DIMACS with an undeclared vertex", "p edge 3 1\n\ne 1 4\n", {}, /line 3: the vertex 4/],
  [
    "short Matrix Market",
    "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n",
    {},
    /ends after 1 of its 2/,
  ],
  ["a matrix that is not square", "2 3 0\n", { format: "mtx" }, /square/],
  ["short METIS", "3 2\n2\n1 3\n", metis, /ends after 2 of its 3/],
  ["asymmetric METIS", "3 1\n2\n\n1\n", metis, /vertex 1 lists/],
  ["JSON with no edge list", '{"nodes": [], "arcs": 1}', {}, /neither/],
  [
    "JSON with an undeclared vertex",
    '{"nodes": [{"id": "a"}],\n"links": [\n{"source": "a", "target": "b"}]}',
    {},
    /line 3: an edge goes to "b"/,
  ],
  ["JSON with a bad item", '{"links": [], "nodes": [\n{"id": 1},\n{id: 2}]}', {}, /line 3: bad JSON/],
  ["JSON with a comma missing", '{"links": [], "nodes": [] "x": 1}', {}, /comma/],
  ["cut-off JSON", '{"nodes": [], "links": [', {}, /cut off/],
  [
    "GML with an undeclared vertex",
    "graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ]\n]",
    {},
    /line 3: an edge goes to "2"/,
  ],
  ["cut-off GML", "graph [\nnode [ id 1 ]\n", {}, /ends inside/],
  [
    "GraphML with an undeclared vertex",
    createGraphml('<node id="a"/>\n<edge source="a" target="b"/>'),
    {},
    /line 4: an edge goes to "b"/,
  ],
  ["a vertex declared twice", createGraphml('<node id="a"/><node id="a"/>'), {}, /declared twice/],
  ["cut-off GraphML", createGraphml('<node id="a"/>').slice(0, -10), {}, /bad XML/],
  ["an attribute given twice", createGraphml('<node id="a" id="b"/>'), {}, /duplicate attribute/],
  ["a hyperedge", createGraphml("<hyperedge/>"), {}, /hyperedges/],
  ["Pajek with an undeclared vertex", "*Vertices 2\n*Edges\n1 3\n", {}, /line 3: the vertex 3/],
  [
    "a PNG",
    Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"),
    { fileName: "a.png" },
    /^a.png: .*binary/,
  ],
  ["Pajek with too large a first mode", "*Vertices 2 4000000000\n*Matrix\n", {}, /first mode/],
  [
    "a line that could cause catastrophic backtracking",
    `${'comment "a" '.repeat(200)}\nx\n`,
    {},
    /not a graph/,
  ],
  ["cut-off gzip", gzipSync("1 2\n2 3\n").subarray(0, -6), {}, /damaged/],
  ["gzip with a changed digit", flipped, {}, /damaged/],
  ["gzip with the wrong size", resized, {}, /damaged/],
  ["a truncated .npy file", createNpy([5, 6, 6, 7], [2, 2]).slice(0, -8), {}, /3 values/],
  ["a truncated molfile", MOLFILE.slice(0, -30), {}, /M {2}END/],
  ["truncated SMILES", "CC(C", { format: "smiles" }, /line 1: bad SMILES/],
  ["truncated DOT", "graph {\na -- b", {}, /line 2: bad DOT/],
  ["a DOT subgraph as an end", "graph { a -- subgraph s { b } }", {}, /cannot be the end/],
  ["a complex entry with one part", `${MTX} complex general\n2 2 1\n1 2 1`, {}, /imaginary part is missing/],
  ["a complex weight", `${MTX} complex general\n2 2 1\n1 2 1 2`, { edgeWeights: "weight" }, /must be real/],
  ["the weight of a flow arc", "p min 2 1\na 1 2 0 4 5", { edgeWeights: "weight" }, /"capacity", "cost"/],
  [
    "a dynamic weight",
    createGexf(
      '><attvalues><attvalue for="weight" value="1" end="1"/><attvalue for="weight" value="2" start="1"/></attvalues></edge>',
    ),
    { edgeWeights: "weight" },
    /ambiguous/,
  ],
  ["an unknown format", "1 2", { format: "xls" }, /format must be one of/],
  ["several graphs where one is expected", "A_\nA?\n", {}, /readGraphs/],
  ...[
    "# n=4000000000\n",
    "p edge 4000000000 1\n",
    "*Vertices 4000000000\n",
    ":~~BmYq_?",
    "%%MatrixMarket matrix coordinate real general\n4000000000 4000000000 1\n",
  ].map((text) => [text, text, {}, /line \d: a graph may have/]),
  ["4 billion vertices in METIS", "4000000000 1\n", metis, /a graph may have/],
  [
    "entity expansion",
    `<!DOCTYPE graphml [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>${createGraphml('<node id="&b;"/>')}`,
    {},
    /entities/,
  ],
  ["deep GML", `graph [ ${"a [ ".repeat(1e5)}${"] ".repeat(1e5)}]`, {}, /nests/],
  ["deep XML", createGraphml("<a>".repeat(1e5)), {}, /nests/],
  ["deep JSON", `{"nodes": ${"[".repeat(1e5)}`, {}, /nests/],
  ["a gzip bomb", Buffer.concat(Array(1000).fill(gzipSync("1 2\n".repeat(2e6)))), {}, /grows more than/],
])("refuses %s", (_, content, options, pattern) => expectRefusal(readGraph(content, options), pattern));

test("a file gives each of its graphs, and a bad line of graph6 does not stop the rest", async () => {
  const readEdgeCounts = async (text, format) =>
    Array.from((await readGraphs(text, { format })).graphs, (graph) => graph.message ?? graph.edgeCount);
  expect(await readEdgeCounts("A_\n\nD?\nBw\n", "graph6")).toEqual([1, expect.stringMatching(/^line 3/), 3]);
  // The second line toggles the edge 0 1, as `:Fb` would hold it.
  expect(await readEdgeCounts(":Fa@x^\n;b\n", "sparse6")).toEqual([4, 3]);
  expect(await readEdgeCounts("graph [ ] graph [ node [ id 1 ] ]", "gml")).toEqual([0, 0]);
  expect(await readEdgeCounts("<graphml><graph/><graph/></graphml>", "graphml")).toEqual([0, 0]);
});

test("molecules have names, and a bad one does not stop the rest", async () => {
  const listMolecules = async (text, fileName?) =>
    Array.from(
      (await readGraphs(text, { fileName })).graphs,
      (graph) => graph.message ?? `${graph.name} ${graph.edgeCount}`,
    );
  expect(await listMolecules("CCO ethyl alcohol\nC1CC\nC=C\t1,2-ethene\n", "a.smi")).toEqual([
    "ethyl alcohol 2",
    expect.stringMatching(/line 2/),
    "1,2-ethene 1",
  ]);
  expect(await listMolecules('Name,mass,SMILES\n"a, b",30,CC\n', "a.csv")).toEqual(["a, b 1"]);
  expect(
    await listMolecules(`${MOLFILE}> <x>\n1\n\n$$$$\n${MOLFILE.replace("first", "second")}$$$$\n`),
  ).toEqual(["first 2", "second 2"]);
});

describe("weights", () => {
  test.each([
    ["the default of GEXF", createGexf("/>"), { edgeWeights: "weight" }, "1,2,1"],
    [
      "a Pajek edge with only a colour",
      "*Vertices 3\n*Edges\n1 2 5\n2 3 c Red",
      { edgeWeights: "weight" },
      "1,2,5",
    ],
    ["the cost of a flow arc", "p min 2 1\na 1 2 0 4 5", { edgeWeights: "cost" }, "1,2,5"],
    [
      "the defaults of DOT",
      "graph { { edge [w=2]; a -- b } b -- c; c -- d [w=3] }",
      { edgeWeights: "w" },
      "a,b,2,c,d,3",
    ],
    [
      "a GraphML node, not its port or nested graph",
      createGraphml(
        '<node id="a"><data key="k">2</data><port><data key="k">3</data></port><graph><data key="k">4</data></graph></node>',
        '<key id="k" attr.name="w"/>',
      ),
      { vertexWeights: "w" },
      "a,2",
    ],
  ])("are those of %s", async (_, text, options, expected) =>
    expect(String([...(await readGraph(text, options)).weights])).toBe(expected),
  );

  const keys =
    '<key id="k" for="node" attr.name="w"><default>3</default></key><key id="e" for="edge" attr.name="w"/>';
  const xml = createGraphml(
    '<node id="1"><data key="k">2</data></node><node id="2"/><edge source="1" target="2"><data key="e"> 0.5 </data></edge>',
    keys,
  );
  const gexf =
    '<gexf><graph><attributes class="node"><attribute id="0" title="w"><default>3</default></attribute></attributes>' +
    '<nodes><node id="1"><attvalues><attvalue for="0" value="2"/></attvalues></node><node id="2"/></nodes>' +
    '<edges><edge source="1" target="2" weight="0.5"/></edges></graph></gexf>';
  const gml = "graph [ node [ id 1 w 2 ] node [ id 2 w 3 ] edge [ source 1 target 2 w 0.5 ] ]";
  const json =
    '{"nodes": [{"key": "1", "attributes": {"w": 2}}, {"key": "2", "w": "3"}], "edges": [{"source": "1", "target": "2", "w": 0.5}]}';
  const weightedFiles = [
    [xml, {}, "w", "w"],
    [gexf, {}, "w", "weight"],
    [gml, {}, "w", "w"],
    [json, {}, "w", "w"],
    ["p edge 2 1\nn 1 2\nn 2 3\ne 1 2 0.5\n", {}, "weight", "weight"],
    ["2 1 11\n2 2 0.5\n3 1 0.5\n", metis, "weight", "weight"],
  ];

  test.each(weightedFiles)(
    "come from the vertices of %j only when named",
    async (text, options, vertexWeights) => {
      expect((await readGraph(text, options)).weights).toBeUndefined();
      expect([...(await readGraph(text, { ...options, vertexWeights })).weights]).toEqual([
        ["1", 2],
        ["2", 3],
      ]);
      await expectRefusal(readGraph(text, { ...options, vertexWeights: "absent" }), /"absent"/);
    },
  );

  test.each([
    ...weightedFiles,
    ["1 2 0.5\n2 2 9\n", {}, "", "3"],
    ["1 2 {'x': 1, 'w': 0.5}\n", {}, "", "w"],
    ["who,whom,rate\n1,2,0.5\n", {}, "", "rate"],
    ["W;From;To\n0,5;1;2\n", {}, "", "w"],
    ["2 2 1\n1 2 5e-1\n", { format: "mtx" }, "", "weight"],
    ["*Vertices 2\n*Edges\n1 2 0.5 c Red\n", {}, "", "weight"],
  ])("come from the edges of %j", async (text, options, _, edgeWeights) => {
    expect([...(await readGraph(text, { ...options, edgeWeights })).weights]).toEqual([[["1", "2"], 0.5]]);
  });
});

describe("toGraph", () => {
  test("takes pairs and typed arrays", () => {
    const inputs = [
      [
        [7, "5"],
        [5, 9n],
      ],
      [7, 5, 5, 9],
      Int32Array.of(7, 5, 5, 9),
      BigUint64Array.of(7n, 5n, 5n, 9n),
      { sources: Float64Array.of(7, 5), targets: [5, 9] },
    ];
    for (const graph of inputs.map((input) => toGraph(input)))
      expect([getNames(graph), getEdges(graph)]).toEqual([
        ["7", "5", "9"],
        ["5~7", "5~9"],
      ]);
    expect(getNames(toGraph([[2, 1]], { vertexCount: 4 }))).toEqual(["0", "1", "2", "3"]);
  });

  test("takes a graphology graph, with its isolated nodes", () => {
    const source = new Graphology({ multi: true });
    for (const node of ["c", "b", "a"]) source.addNode(node);
    for (const [u, v] of ["ab", "ba", "aa"]) source.addEdge(u, v);
    expect(toGraph(source)).toMatchObject({
      names: ["c", "b", "a"],
      edgeCount: 1,
      loopsDropped: 1,
      duplicatesMerged: 1,
    });
  });

  test("refuses what is no graph", () => {
    expect(() => toGraph(Int32Array.of(1, 2, 3))).toThrow(/pairs/);
    expect(() => toGraph(["a", "b"])).toThrow(/pair/);
    expect(() => toGraph([[0, 1]], 5)).toThrow(/options must be/);
    expect(() => toGraph([[0, 1]], { vertices: 5 })).toThrow(/"vertexCount"/);
    expect(() => toGraph([[1, NaN]])).toThrow(/finite/);
    expect(() => toGraph([[1, 4]], { vertexCount: 4 })).toThrow(/below vertexCount/);
    expect(() => toGraph(null)).toThrow(/must be/);
  });
});
