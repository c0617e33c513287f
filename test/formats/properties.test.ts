import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { readGraph, readGraphs } from "../../src/formats/read.ts";
import { encodeMarginals, encodeWeights, WEIGHT_FORMATS } from "../../src/formats/results/marginals.ts";
import { readSiteValues } from "../../src/formats/site-values.ts";
import { encodeGraph, GRAPH_OUTPUT_FORMATS } from "../../src/formats/write.ts";
import { buildGraph } from "../../src/graph/build.ts";
import { getNeighbours } from "../../src/graph/graph.ts";
import { hardcore, matching } from "../../src/models/index.ts";
import { FOREIGN_WRITERS } from "../support/graph-files.ts";
import { collectBytes, getEdges, getNames, getPairs } from "./support.ts";

const createGraphArbitrary = (minVertexCount = 0) =>
  fc
    .tuple(
      fc.oneof(fc.integer({ min: minVertexCount, max: 6 }), fc.integer({ min: 60, max: 70 })),
      fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 40, size: "max" }),
    )
    .map(([n, pairs]) =>
      buildGraph(
        n,
        Int32Array.from(n > 0 ? pairs.flat() : [], (end) => end % n),
      ),
    );

const FRAGMENTS = [..."ab1 0,;|#%\"'<&=-@\t\né中😀", "source", "target", "value", "NA", "--", "(", ")"];
const specialName = fc
  .array(fc.constantFrom(...FRAGMENTS), { minLength: 1, maxLength: 3 })
  .map((fragments) => fragments.join("").trim())
  .filter(Boolean);

const namedGraphs = createGraphArbitrary(1).chain((graph) =>
  fc
    .uniqueArray(specialName, { minLength: graph.vertexCount, maxLength: graph.vertexCount })
    .map((names) => ({ ...graph, names })),
);

const FORMATS = [...GRAPH_OUTPUT_FORMATS, ...Object.keys(FOREIGN_WRITERS)];
const write = (format, graph) =>
  collectBytes(
    FOREIGN_WRITERS[format]
      ? [FOREIGN_WRITERS[format](graph.vertexCount, getPairs(graph))]
      : encodeGraph(format, graph),
  );

test.each(FORMATS)("%s is read back as the graph that was written", async (format) => {
  const property = fc.asyncProperty(createGraphArbitrary(), async (graph) => {
    const read = await readGraph(await write(format, graph), format === "metis" ? { format } : {});
    expect([read.vertexCount, getPairs(read), read.duplicatesMerged]).toEqual([
      graph.vertexCount,
      getPairs(graph),
      0,
    ]);
  });
  await fc.assert(property, { seed: 1 });
});

const formatRows = (rows, separator) => rows.map((cells) => `${cells.join(separator)}\n`).join("");
const getLists = (graph) => getNames(graph).map((_, v) => [...getNeighbours(graph, v)]);
const getMatrix = (graph) =>
  getLists(graph).map((list, _, all) => all.map((_, v) => Number(list.includes(v))));
const TABLE_WRITERS = {
  "a matrix": (graph) => formatRows(getMatrix(graph), " "),
  "a labelled matrix": (graph) =>
    formatRows([["", ...getNames(graph)], ...getMatrix(graph).map((row, v) => [v, ...row])], ","),
  "adjacency lists": (graph) =>
    formatRows(
      getLists(graph).map((list, v) => [v, ...list]),
      " ",
    ),
  "upper adjacency lists": (graph) =>
    formatRows(
      getLists(graph).map((list, u) => [u, ...list.filter((v) => v > u)]),
      "\t",
    ),
  METIS: (graph) => FOREIGN_WRITERS.metis(graph.vertexCount, getPairs(graph)),
  DOT: (graph) => `graph { ${getNames(graph).join("; ")}; ${formatRows(getPairs(graph), " -- ")} }`,
};

test.each(Object.keys(TABLE_WRITERS))("%s with no file name is never read as another graph", async (name) => {
  let readCount = 0;
  const property = fc.asyncProperty(createGraphArbitrary(3), async (graph) => {
    fc.pre(graph.edgeCount > 0);
    const read = await readGraph(TABLE_WRITERS[name](graph)).catch(allowInputError);
    if (read && ++readCount)
      expect([read.vertexCount, getPairs(read)]).toEqual([graph.vertexCount, getPairs(graph)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
  expect(readCount).toBeGreaterThan(50);
});

test.each(["edgelist", "graphml"])("%s keeps names with special characters", async (format) => {
  const property = fc.asyncProperty(namedGraphs, async (graph) => {
    const read = await readGraph(await write(format, graph));
    expect([getNames(read).sort(), getEdges(read)]).toEqual([getNames(graph).sort(), getEdges(graph)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([...WEIGHT_FORMATS, "marginals"])(
  "%s is read back as the weights that were written",
  async (format) => {
    const value = fc.oneof(fc.double({ min: 0, max: 1e100, noNaN: true }), fc.constantFrom(1, 1.234));
    const property = fc.asyncProperty(
      namedGraphs,
      fc.constantFrom(hardcore, matching),
      fc.array(value, { minLength: 1 }),
      async (graph, define, valuePool) => {
        const length = define === hardcore ? graph.vertexCount : graph.edgeCount;
        fc.pre(length > 0);
        const values = Float64Array.from({ length }, (_, i) => valuePool[i % valuePool.length]);
        const model = define(graph);
        const chunks =
          format === "marginals"
            ? encodeMarginals("csv", model, { values, errors: values.map(() => 9) })
            : encodeWeights(format, model, values);
        expect(
          define(graph, { weights: await readSiteValues(await collectBytes(chunks), model) }).weights,
        ).toEqual(values);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  },
);

const INSERTIONS = [..."\n\r\t ,;\"'[]{}<>&*#%:~-.0\\\0é", "", "", "4000000000", "-1", "1e9", "null", '""'];
const mutations = fc.array(
  fc.tuple(fc.nat(), fc.constantFrom(0, 0, 1, 1, 5, 1000), fc.constantFrom(...INSERTIONS)),
  { minLength: 1, maxLength: 4 },
);
const mutate = (bytes, edits) =>
  edits.reduce((file, [position, removed, insertion]) => {
    const at = position % (file.length + 1);
    return Buffer.concat([file.subarray(0, at), Buffer.from(insertion), file.subarray(at + removed)]);
  }, Buffer.from(bytes));

const small = buildGraph(4, Int32Array.of(0, 1, 1, 2, 0, 2));
const SAMPLES = [
  ...FORMATS.map((format) => [format, () => write(format, small)]),
  ["edgelist", () => gzipSync("a b 1\nb c 2\n")],
  ["edgelist", () => '# vertices=3 edges=1\n# isolated="c"\n"a x" b\n'],
  ["csv", () => 'Title\nSource;Target;Weight\n"a;b";c;1,5\nc;d;2\n'],
  ["adjacency", () => ",a,b\na,0,1\nb,1,0\n"],
  ["adjlist", () => "1: 2 3\n2: 1\n3: 1\n"],
  ["adjlist", () => "a 1\nb {'weight': 1}\nb 0\n"],
  ["neighbours", () => "2 3\n1\n1\n"],
  ["biadjacency", () => ",a,b,c\nx,0,1,1\ny,1,0,0\n"],
  ["sif", () => "a pp b c\nd\n"],
  ["lgl", () => "# a\nb 1\n# b\nc 2\n"],
  ["chaco", () => "3 2 100\n1 2\n2 1\n2 3\n3 2\n"],
  ["leda", () => "LEDA.GRAPH\nstring\nint\n-2\n2\n|{a}|\n|{b}|\n1\n1 2 0 |{3}|\n"],
  ["dot", () => "graph { a -- {b c} [weight=2]; d }"],
  ["json", () => '{"source": {"0": 1, "1": 2}, "target": {"0": 2, "1": 3}}'],
  ["sparse6", () => ":Fa@x^\n;b\n&DI?AO?\n"],
  ["matrix-market", () => "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1\n0\n"],
];

const allowInputError = (error) => {
  if (!(error instanceof InputError)) throw error;
};

test.each(SAMPLES)(
  "a mutated %s file gives a well-formed graph or an InputError",
  async (format, createFile) => {
    const original = await createFile();
    const options = fc.constantFrom(
      {},
      { format },
      { format },
      { format, header: true },
      { format, edgeWeights: "weight" },
    );
    const property = fc.asyncProperty(mutations, options, async (edits, options) => {
      const read = await readGraphs(mutate(original, edits), options).catch(allowInputError);
      for (const graph of read?.graphs ?? []) {
        if (graph instanceof InputError) continue;
        expect(graph.neighbours.every((v) => v >= 0 && v < graph.vertexCount)).toBe(true);
        if (graph.vertexCount < 1000) expect(new Set(getNames(graph)).size).toBe(graph.vertexCount);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  },
);

test("a mutated weights file gives numbers or an InputError", async () => {
  const property = fc.asyncProperty(mutations, async (edits) => {
    const file = mutate('Title\nvertex;weight\n"0";0,5\n1;2\n', edits);
    const values = await readSiteValues(file, hardcore(small)).catch(allowInputError);
    for (const [, value] of values ?? []) expect(value).not.toBeNaN();
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
