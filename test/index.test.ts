// Misuse of the public API. Each call below is valid; the sweep then breaks one argument at a time.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { afterAll, describe, expect, test } from "vitest";
import * as library from "../src/index.ts";
import * as nodeLibrary from "../src/node.ts";

const { count, estimate, fit, grid, hardcore, InputError, potts, sample } = library;
const api = { ...library, ...nodeLibrary };

const directory = mkdtempSync(join(tmpdir(), "spinlane-api-"));
afterAll(() => rmSync(directory, { recursive: true }));
const graphPath = join(directory, "graph.txt");
writeFileSync(graphPath, "0 1\n1 2\n");

const graph = grid(2, 2);
const model = hardcore(graph);
const matrix = library.glauberMatrix(model);
const polymerOptions = { q: 2, weight: () => 0.01, maxSize: 1 };
const polymers = library.polymerModel(graph, polymerOptions);
const draws = [
  [1, 2, 3, 4],
  [2, 4, 1, 3],
];
const scanOptions = { command: "count", model: "hardcore", graph, vary: { lambda: [1, 2] }, workers: 1 };
const rows = await Array.fromAsync(library.scan(scanOptions));
const plotOptions = { x: "lambda", y: "logZ" };
const { marginals } = await estimate(model, { marginals: true });

/** Marks an argument that may be omitted. */
const optional = (value) => ({ isOptional: true, value });
/** Marks an options object. */
const options = (value = {}) => ({ isOptional: true, isOptions: true, value });

const CALLS = {
  analyze: [model, options()],
  bipartiteHardcore: [graph, options()],
  blockComponents: [model, 2, options()],
  blockFactorisation: [model, 2, options()],
  branchingNumber: [[3, 3]],
  branchingValues: [graph, 2, options()],
  chartOf: [rows, options(plotOptions)],
  chi: [2],
  colouring: [graph, options({ q: 3 })],
  complete: [3],
  completeSpectralIndependence: [model, options()],
  count: [model, options()],
  countPolymers: [polymers, options({ epsilon: 0.1 })],
  countSubsets: [graph, options({ size: 2 })],
  createBoundingChain: [model, options()],
  createChain: [model, options()],
  createModel: ["hardcore", graph, options()],
  criticalFugacity: [2],
  cycle: [3],
  degree: [graph, 0],
  degreeConditions: [graph],
  degreeSequence: [graph],
  degreesFileOf: ["degrees:file"],
  drawChart: [options(nodeLibrary.chartOf(rows, plotOptions))],
  edgeEnds: [graph],
  edgeName: [graph, 0],
  effectiveSampleSize: [draws],
  encodeGraph: ["graphml", graph],
  encodeMarginals: ["csv", model, marginals, optional()],
  encodeSamples: ["npy", model, [{ spins: new Uint8Array(4) }], 1],
  encodeTrace: ["npy", await estimate(model, { trace: true })],
  encodeWeights: ["csv", model, new Float64Array(4)],
  entropyTensorisation: [model, options()],
  estimate: [model, options()],
  estimateInfluence: [model, options({ samples: 64 })],
  exactMixing: [matrix, options()],
  findVertex: [graph, "0"],
  fit: [model, options({ targets: { 0: 0.2 } })],
  formatEstimate: [{ value: 1, error: 0.1 }],
  fromDegrees: [[1, 1], options()],
  fromPoints: [[["a", 0, 0]], options({ radius: 1 })],
  generateGraph: ["grid:2x2", options()],
  generateGraphAsync: ["grid:2x2", options()],
  getGraphSeed: ["grid:2x2", 1],
  glauberMatrix: [model],
  gnp: [10, options({ meanDegree: 2 })],
  graphInfo: [graph],
  grid: [2, optional(2)],
  hardcore: [graph, options()],
  honeycomb: [2, 2],
  influenceMatrix: [model, options()],
  isGeneratorSpec: ["grid:2x2"],
  ising: [graph, options()],
  listGenerators: [],
  listModels: [],
  listSubsets: [graph, options({ size: 2 })],
  marginalStability: [model, options()],
  matching: [graph, options()],
  mixing: [model, options({ blocks: 4, lowerOnly: true })],
  mrf: [options({ stateCounts: [2], factors: [{ variables: [0], table: [1, 2] }] }), options()],
  paperBounds: [model, options()],
  plantedHubs: [10, options({ meanDegree: 2, degree: 5 })],
  plot: [rows, options(plotOptions)],
  polymerConditions: [potts(graph, { q: 3, beta: 1 }), options()],
  polymerModel: [graph, options(polymerOptions)],
  potts: [graph, options({ q: 3, beta: 1 })],
  pottsTransition: [3, 3],
  powerLaw: [100, options({ min: 2, exponent: 3 })],
  randomBipartite: [4, 2, options()],
  randomGeometric: [10, options({ meanDegree: 2 })],
  randomRegular: [10, 3, options()],
  readDegrees: ["1\n1\n", options()],
  readEvidence: ["1 0 1\n", options()],
  readFields: ["0 1\n", graph, options()],
  readGraph: ["0 1\n", options()],
  readGraphFile: [graphPath, options()],
  readGraphs: ["0 1\n", options()],
  readPoints: ["a 0 1\n", options()],
  readScan: [JSON.stringify(rows[0]), options()],
  readSitePairs: ["0 1", model, options()],
  readSiteValues: ["0 1\n", model, options()],
  readVertexNames: ["a\nb\n", options()],
  rHat: [draws],
  sample: [model, options()],
  samplePolymers: [polymers, options()],
  scan: [options(scanOptions)],
  scanToFile: [join(directory, "scan.jsonl"), options(scanOptions)],
  siteCount: [model],
  siteName: [model, 0],
  spectralGap: [matrix, options()],
  spectralIndependence: [model, options()],
  threshold: [model, optional("grid:2x2")],
  toGraph: [[[0, 1]], options()],
  torus: [3, optional(3)],
  totalDegreeExpansion: [graph, options()],
  treeExcess: [graph, ["0", "1"]],
  triangular: [3, 3],
  vertexName: [graph, 0],
  walkTree: [model, options()],
  writeFileSafely: [join(directory, "text.txt"), ["text"], options()],
};

/** Every option of any function. Each function must refuse an invalid value, whether it has that option or not. */
const OPTION_NAMES =
  `allowed backend beta blocks blockSize branching by caption chains command confidence data decay
  decimal degrees depth digits edgeWeights epsilon error eta expansion exponent fileName form format graph ground header
  lambda logLeast logX logY lowerOnly marginals marks max maxSize maxSweeps meanDegree method min model namesFrom onNote
  onProgress origin pins polynomial q root samples scan seed separator series set shard signal size sweeps targets
  timeLimit title tolerance totalDegree upTo vary vertexWeights weight weights workers x xi y misspelt`.split(
    /\s+/,
  );

const INVALID_VALUES = [
  true,
  NaN,
  2n,
  Symbol("s"),
  () => {},
  Promise.resolve(1),
  new Date(0),
  [null],
  [[NaN]],
];

/** The values that cannot take the place of a valid argument. */
function listInvalidValues(argument) {
  const valid = argument.isOptional ? argument.value : argument;
  return [
    ...INVALID_VALUES,
    ...(argument.isOptional ? [] : [undefined, null]),
    ...(typeof valid === "number" ? [-1, Infinity] : typeof valid === "string" ? [] : [7]),
    ...(typeof valid === "string" || (Array.isArray(valid) && valid[0] === "text") ? [] : ["2"]),
    ...(argument.isOptions ? [new Map([["seed", 1]])] : [{}, { length: 2 }]),
    ...(Array.isArray(valid) ? [model] : [graph, model]).filter(
      (other) => !(valid?.kind === other.kind && valid?.vertexCount === other.vertexCount),
    ),
  ];
}

/** Runs a call to its end, whether it returns a value, a promise or chunks. */
async function runCall(name, args) {
  const result = await api[name](...args);
  if (result?.[Symbol.asyncIterator] || result?.next) await Array.fromAsync(result);
}

test("the sweep covers every public function", () => {
  const functions = Object.keys(api).filter((name) => /^[a-z]/.test(name) && typeof api[name] === "function");
  expect(functions.sort()).toEqual(Object.keys(CALLS).sort());
});

test.each(Object.keys(CALLS))(
  "%s refuses every invalid, unknown or extra argument with an InputError",
  async (name) => {
    const valid = CALLS[name].map((argument) => (argument.isOptional ? argument.value : argument));
    await runCall(name, valid);
    const cases = [["an extra argument", [...valid, { seed: 1 }]]];
    CALLS[name].forEach((argument, index) => {
      for (const value of listInvalidValues(argument))
        cases.push([
          `argument ${index} = ${inspect(value, { depth: 1 }).slice(0, 30)}`,
          valid.with(index, value),
        ]);
      for (const option of argument.isOptions ? OPTION_NAMES : [])
        for (const value of [NaN, Promise.resolve(1), [[NaN]]])
          cases.push([
            `${option} = ${inspect(value)}`,
            valid.with(index, { ...argument.value, [option]: value }),
          ]);
    });
    const failures = [];
    for (const [label, args] of cases) {
      const error = await runCall(name, args).then(
        () => "accepted",
        (error) => error,
      );
      if (!(error instanceof InputError)) failures.push(`${label}: ${error}`);
    }
    expect(failures).toEqual([]);
  },
);

// The independent sets of the 3x3 grid, by size: 1, 9, 24, 22, 6, 1 (OEIS A006506 has their sum, 63).
describe("on the 3x3 grid", () => {
  const square = grid(3, 3);
  const countExactly = async (...args) => Number((await count(...args)).count);
  const Z_AT_2 = 1 + 9 * 2 + 24 * 4 + 22 * 8 + 6 * 16 + 32;

  test("a modified copy of a model is validated and correct", async () => {
    expect(await countExactly({ ...hardcore(square), lambda: 2 })).toBe(Z_AT_2);
    expect(await countExactly({ ...hardcore(square), weights: Array(9).fill(2) })).toBe(Z_AT_2);
    expect(await countExactly({ ...hardcore(square), pins: { 4: 1 } })).toBe(2 ** 4);
    expect(await countExactly(structuredClone(hardcore(square, { pins: { 4: 1 }, weights: { 4: 3 } })))).toBe(
      48,
    );
  });

  test.each([
    [{ ...hardcore(square), lambda: -1 }, /lambda must be .* got -1/],
    [{ ...hardcore(square), lamda: 2 }, /nearest valid option is "lambda"/],
    [{ ...hardcore(square, { weights: { 0: 3 } }), lambda: 2 }, /lambda is 2 in a copy/],
    [{ ...hardcore(square, { pins: { 0: 1 } }), graph }, /each of the 4 sites, got 9/],
    [{ ...hardcore(square), pins: new Int16Array(9).fill(1) }, /cannot both be pinned/],
    [{ ...hardcore(square), graph: { ...square, vertexCount: 4 } }, /graph must be/],
    [{ ...potts(square, { q: 3, beta: 1, pins: { 0: 2 } }), q: 2 }, /pin of "0"/],
    [{ ...hardcore(square), kind: "matching" }, /siteType of a matching model must be "edge"/],
    [{ ...hardcore(square), kind: "other" }, /model must be one of/],
  ])("an inconsistent copy is refused (%#)", async (copy, message) => {
    await expect(count(copy)).rejects.toThrow(message);
  });

  test("a model is frozen, and its arrays are validated again by each call", async () => {
    const weighted = hardcore(square, { weights: Array(9).fill(2) });
    expect(() => (weighted.lambda = 2)).toThrow(TypeError);
    weighted.weights[0] = -1;
    await expect(count(weighted)).rejects.toThrow(InputError);
    await expect(library.countPolymers({ ...polymers, maxSize: 2 })).rejects.toThrow(InputError);
  });

  test("mutation after a call does not change its result", async () => {
    const copy = { ...hardcore(square), weights: new Float64Array(9).fill(2) };
    const targets = new Map([["4", 0.3]]);
    const settings = { samples: 3, seed: 1 };
    const subsetOptions = { size: 1 };
    const vary = { lambda: [2] };
    const counting = countExactly(copy);
    const samples = sample(copy, settings);
    const fitting = fit(copy, { targets });
    const subsets = library.listSubsets(square, subsetOptions);
    const scanning = library.scan({ ...scanOptions, graph: square, vary });
    copy.weights.fill(0);
    targets.set("4", 0.01);
    settings.samples = subsetOptions.size = vary.lambda[0] = 5;

    expect(await counting).toBe(Z_AT_2);
    expect(await Array.fromAsync(samples)).toEqual(
      await Array.fromAsync(sample(hardcore(square, { weights: Array(9).fill(2) }), { samples: 3, seed: 1 })),
    );
    const fitted = await estimate(hardcore(square, { weights: (await fitting).weights }), {
      marginals: true,
    });
    expect(fitted.marginals.values[4]).toBeCloseTo(0.3, 3);
    expect((await Array.fromAsync(subsets))[0].count).toBe(9);
    expect((await Array.fromAsync(scanning))[0].count).toBe(String(Z_AT_2));
  });

  test("changing the array of edge ends does not change a later result", async () => {
    const own = grid(3, 3);
    library.edgeEnds(own).fill(0);
    // OEIS A028420: the matchings of the 3x3 grid.
    expect(await countExactly(library.matching(own))).toBe(131);
  });
});

test("functions of one argument can be passed to map", () => {
  expect([graph].map(library.graphInfo)).toMatchObject([{ vertices: 4 }]);
  expect([2].map(library.criticalFugacity)[0]).toBeCloseTo(4, 12);
});

test("a timeout has the code TIME_LIMIT, and impossible targets INFEASIBLE", async () => {
  await expect(estimate(hardcore(grid(60, 60)), { timeLimit: 1e-6 })).rejects.toMatchObject({
    code: "TIME_LIMIT",
  });
  await expect(fit(model, { targets: [0.6, 0.6, 0, 0] })).rejects.toMatchObject({ code: "INFEASIBLE" });
});

test("a scan refuses the options of another command", async () => {
  await expect(library.scan({ ...scanOptions, error: 0.1 }).next()).rejects.toThrow('unknown option "error"');
});
