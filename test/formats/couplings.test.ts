// Files that give an Ising model. Each is compared with the energy that its format defines, over all configurations.
import { expect, test } from "vitest";
import { count, InputError, ising, readFields, readGraph, toGraph, vertexName } from "../../src/index.ts";
import { enumerateModel } from "../support/enumerate.ts";

async function readModel(text, { fileName, vertices, edgeWeights, ...options } = {}) {
  return ising(await readGraph(text, { couplings: true, fileName, vertices, edgeWeights }), options);
}

/** `computeEnergy` takes the spins by vertex name. */
function expectEnergies(model, computeEnergy) {
  const low = model.spins === "01" ? 0 : -1;
  for (const { spins, statistic } of enumerateModel(model).states) {
    const named = Object.fromEntries(spins.map((state, v) => [vertexName(model.graph, v), state || low]));
    expect(statistic).toBeCloseTo(computeEnergy(named), 12);
  }
}

const computeTriangleEnergy = (s) => -(0.5 * s[1] * s[2] - 2 * s[2] * s[3] + s[1] * s[3]);

test.each([
  ["an edge list", "3 2 -2\n1 2 0.5\n1 3 1\n"],
  ["both directions", "3 2 -2\n1 2 0.5\n2 3 -2\n1 3 1\n2 1 0.5\n3 1 1\n"],
  ["Gset", "3 3\n1 2 0.5\n2 3 -2\n1 3 1\n"],
  [
    "a CSV file with another numeric column",
    "source,target,year,Coupling\n1,2,1990,0.5\n2,3,1991,-2\n1,3,1992,1\n",
  ],
  ["a file with typographic minus signs", "3 2 −2\n1 2 0.5\n1 3 1\n"],
  ["decimal commas", "source;target;weight\n1;2;0,5\n2;3;-2\n1;3;1\n"],
  ["networkx dictionaries", "1 2 {'weight': 0.5}\n2 3 {'weight': -2}\n1 3 {}\n"],
  ["a labelled matrix", ",1,2,3\n1,0,0.5,1\n2,0.5,0,-2\n3,1,-2,0\n"],
  ["an upper triangle", ",1,2,3,4\n1,0,0.5,1,0\n2,0,0,-2,0\n3,0,0,0,0\n4,0,0,0,0\n"],
  ["Matrix Market", "%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n2 1 0.5\n3 2 -2\n3 1 1\n"],
  [
    "GML",
    "graph [ node [ id 1 weight 7 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 weight 0.5 ] edge [ source 2 target 3 weight -2 ] edge [ source 1 target 3 ] ]",
  ],
])("the weights in %s are couplings", async (_, text) => {
  expectEnergies(await readModel(text), computeTriangleEnergy);
});

test("coupling multiplies the weights, and added vertices keep them on their edges", async () => {
  const model = await readModel("3 2 -2\n1 2 0.5\n1 3 1\n", { vertices: [4, 0], coupling: -3 });
  expectEnergies(model, (s) => -3 * computeTriangleEnergy(s));
});

test("a column with another heading is a coupling only if it is named", async () => {
  const text = "source,target,year\na,b,1990\n";
  expect((await readGraph(text, { couplings: true })).unusedColumns).toEqual(["year"]);
  expectEnergies(await readModel(text), (s) => -s.a * s.b);
  expectEnergies(await readModel(text, { edgeWeights: "year" }), (s) => -1990 * s.a * s.b);
});

test("weights of vertices are not couplings", async () => {
  expectEnergies(await readModel("p edge 2 1\nn 1 5\nn 2 3\ne 1 2\n"), (s) => -s[1] * s[2]);
  expectEnergies(
    await readModel("graph [ node [ id 1 weight 7 ] node [ id 2 ] edge [ source 1 target 2 ] ]"),
    (s) => -s[1] * s[2],
  );
});

test("a graph whose weights were not read is refused, unless they are declined", async () => {
  const graph = await readGraph("1 2 0.5\n2 3 -2\n");
  expect(() => ising(graph)).toThrow(/couplings: true/);
  expect(ising(graph, { weights: null }).weights).toBeNull();
});

const BQM = {
  type: "BinaryQuadraticModel",
  version: { bqm_schema: "3.0.0" },
  use_bytes: false,
  num_variables: 3,
  num_interactions: 2,
  variable_labels: [2, 0, 1],
  variable_type: "SPIN",
  offset: 1.5,
  info: {},
  linear_biases: [0.25, -1, 0],
  quadratic_biases: [2, -0.5],
  quadratic_head: [1, 2],
  quadratic_tail: [0, 1],
};
const formatBqm = (changes) => JSON.stringify({ ...BQM, ...changes });
const computeBqmEnergy = (x) => 1.5 + 0.25 * x[2] - x[0] + 2 * x[0] * x[2] - 0.5 * x[1] * x[0];
const QUBO = "c a comment\np qubo 0 9 3 2\n7 7 3.4\n0 0 -1\n2 2 0\nc couplers\n0 7 2.2\n2 7 -3\n";

test.each([
  ["BQM JSON over spins", formatBqm(), "plus-minus", computeBqmEnergy],
  ["BQM JSON over bits", formatBqm({ variable_type: "BINARY" }), "01", computeBqmEnergy],
  [
    "BQM JSON with other labels",
    formatBqm({ variable_labels: ["a", [0, 1], 5] }),
    "plus-minus",
    (x) => computeBqmEnergy([x["[0,1]"], x[5], x.a]),
  ],
  [
    "COO, whose repeated terms add",
    "# vartype=SPIN\n0 0 -1.000000\n0 5 1\n5 0 0.5\n9 9 2\n",
    "plus-minus",
    (x) => -x[0] + 1.5 * x[0] * x[5] + 2 * x[9],
  ],
  [".qubo", QUBO, "01", (x) => 3.4 * x[7] - x[0] + 2.2 * x[0] * x[7] - 3 * x[2] * x[7]],
])("%s gives the file's energy", async (_, text, spins, computeEnergy) => {
  const model = await readModel(text, { beta: 0.7 });
  expect([model.spins, model.graph.vertexCount]).toEqual([spins, 3]);
  expectEnergies(model, computeEnergy);
  expect((await count({ ...model })).logZ.value).toBeCloseTo(enumerateModel(model).logZ, 10);
});

test.each([
  [
    "two weights",
    "1 2 0.5\n2 3 1\n2 1 0.6\n",
    /line 3: the edge "2,1" has two different weights, 0.5 and 0.6/,
  ],
  ["an asymmetric matrix", ",a,b,c\na,0,1.5,1\nb,2,0,1\nc,1,1,0\n", /line 3: .* two different weights/],
  ["NaN", "1 2 0.5\n2 3 NaN\n3 4 1\n", /line 2: "NaN" is not a number/],
  ["only NaN", "1 2 nan\n2 3 nan\n", /line 1: "nan" is not a number/],
  ["an overflow", "1 2 0.5\n2 3 1e999\n", /line 2: .* must be finite/],
  ["a weighted loop", "0 1 0.5\n1 1 -2\n1 2 1\n2 3 1\n", /line 2: .*vartype/],
  [
    "an empty column of weights",
    "source,target,weight\na,b,\nb,c,\n",
    /line 2: the weight in column 3 is missing/,
  ],
  ["a missing weight", "1 2 0.5\n2 3\n3 4 1.5\n", /line 2/],
  ["a truncated Gset file", "3 3\n1 2 1\n2 3 -1\n", /line 1|first row/],
  ["a COO term without a bias", "# vartype=SPIN\n0 1 1\n1 2", /line 3: the bias is missing/],
  ["another variable type", "# vartype=INTEGER\n0 1 1\n", /SPIN or BINARY, got "INTEGER"/],
  ["a truncated .qubo file", QUBO.slice(0, -7), /line 7: the file declares 3 nodes and 2 couplers/],
  ["a repeated coupler", `${QUBO}7 2 1\n`, /line 9: the coupler 7 2 is listed twice/],
  ["a node out of range", QUBO.replace("0 9 3", "0 7 3"), /line 3: the node 7/],
  ["a short list", formatBqm({ quadratic_tail: [0] }), /"quadratic_tail" must have 2 items, got 1/],
  ["a null bias", formatBqm({ linear_biases: [0, null, 0] }), /item 1 of "linear_biases"/],
  ["a repeated label", formatBqm({ variable_labels: [1, "1", 2] }), /two variables have the label "1"/],
])("a file with %s is refused", async (_, text, message) => {
  const error = await readModel(text).catch((caught) => caught);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test.each([
  { field: 1 },
  { fields: [0, 0, 0] },
  { spins: "plus-minus" },
  { disorder: "gaussian", graphSeed: 1 },
])("a binary quadratic model refuses the option %j", (options) =>
  expect(readModel(QUBO, options)).rejects.toThrow(InputError),
);

const path = toGraph([
  ["a", "b"],
  ["b", "c"],
]);

test.each([
  ["rows", "a 0.5\nc -1\n", [0.5, 7, -1]],
  ["rows under headings", "vertex,field\nc,-1\na,0.5\n", [0.5, 7, -1]],
  ["a column", "0.5\n2\n-1\n", [0.5, 2, -1]],
  ["a column under a heading", "h\r\n0.5\r\n\r\n2\r\n-1", [0.5, 2, -1]],
  ["one row", "0.5, 2, -1\n", [0.5, 2, -1]],
])("fields may be %s", async (_, text, expected) => {
  expect([...ising(path, { field: 7, fields: await readFields(text, path) }).fields]).toEqual(expected);
});

test.each([
  ["0.5\n2\n", /line 2: the file has 2 values, and the graph has 3 vertices/],
  ["nan\n2\n1\n", /line 1: "nan" is not a number/],
])("the fields %j are refused", (text, message) => expect(readFields(text, path)).rejects.toThrow(message));
