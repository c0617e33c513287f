import { writeFileSync } from "node:fs";
import { getScratchPath } from "./harness.ts";

export interface SurveyJob {
  name: string;
  task: string;
  model?: string;
  /** GRAPH at one and at ten times the size. */
  graph(scale: number): string;
  /** Flags of the command, which are also options of the library. */
  options: Record<string, string | number | true>;
  /** The maximum ratio of the times at ten times the size and at the base size. Absent if the job has one size. */
  growth?: number;
  /** A file to write in a second run. */
  out?: string;
  /** Methods that `auto` must not be much slower than. */
  alternatives?: string[];
}

/** Linear growth, with a factor 2 for a logarithm and for cache misses. */
const LINEAR_GROWTH = 20;
const OCCUPANCY = ["exact", "cftp", "glauber"];
const POTTS = ["exact", "polymer", "glauber", "swendsen-wang"];

function writeRows(name: string, rowCount: number, row: (index: number) => string): string {
  const path = getScratchPath(name);
  writeFileSync(path, Array.from({ length: rowCount }, (_, index) => `${row(index)}\n`).join(""));
  return path;
}

const createScaledSpec = (spec: string, n: number) => (scale: number) => spec.replace("N", String(n * scale));
const createTorusSpec = (side: number) => (scale: number) => `torus:${side}x${side * scale}`;
const createSharedSpec = (name: string) => () => `../shared/graphs/${name}`;
const writeTree = (scale: number): string =>
  writeRows("tree.edges", 3e4 * scale, (v) => `${Math.floor((v * 0.6180339887) % (v + 1))} ${v + 1}`);
const writePetersenGraphs = (scale: number): string =>
  writeRows("petersens.edges", 3e4 * scale, (e) => {
    const [first, i, kind] = [10 * Math.floor(e / 15), e % 5, Math.floor(e / 5) % 3];
    const [u, v] = [
      [i, (i + 1) % 5],
      [i, i + 5],
      [i + 5, ((i + 2) % 5) + 5],
    ][kind];
    return `${first + u} ${first + v}`;
  });
/** Cliques of 40 in a ring, joined by single edges. */
const writeCliqueRing = (scale: number): string =>
  writeRows("cliques.edges", 16e3 * scale, (e) => {
    const [clique, u, v] = [Math.floor(e / 1600), e % 40, Math.floor(e / 40) % 40];
    return `${40 * clique + u} ${u + v === 0 ? 40 * ((clique + 1) % (10 * scale)) + 1 : 40 * clique + v}`;
  });

const writeScanRows = (scale: number): string =>
  writeRows("rows.jsonl", 1000 * scale, (i) =>
    JSON.stringify({
      lambda: 1 + i,
      n: 100 << (i % 4),
      mean: { value: Math.log(1 + i) + (i % 4), error: 0.1 },
    }),
  );

const powerLaw = createScaledSpec("powerlaw:n=N,min=2,exponent=2.7", 1e4);
const cubic = createScaledSpec("regular:n=N,d=3", 1e4);
const weights = writeRows("weights.txt", 1e4, (v) => `${v} ${0.1 + ((v * 0.6180339887) % 1)}`);
const targets = writeRows("targets.txt", 400, (v) => `${v} ${0.05 + 0.15 * ((v * 0.6180339887) % 1)}`);

function createJob(
  task: string,
  model: string | undefined,
  what: string,
  graph: SurveyJob["graph"],
  options: SurveyJob["options"],
  more: Partial<SurveyJob> = {},
): SurveyJob {
  const usesAuto = ["sample", "estimate"].includes(task) && !options.method;
  const alternatives = usesAuto ? (model === "potts" ? POTTS : OCCUPANCY) : [];
  return {
    name: `${task} ${model ? `${model} ` : ""}${what}`,
    task,
    model,
    graph,
    options,
    growth: LINEAR_GROWTH,
    alternatives,
    ...more,
  };
}

const ONE_SIZE = { growth: undefined };

export const JOBS: SurveyJob[] = [
  createJob("info", undefined, "a tree in a file, n = 3e4", writeTree, {}),
  createJob("generate", undefined, "power law, n = 1e4", powerLaw, {
    out: getScratchPath("generated.graphml"),
  }),
  createJob(
    "sample",
    "hardcore",
    "100x100 torus, one",
    createTorusSpec(100),
    { lambda: 1.5 },
    { out: "s.jsonl" },
  ),
  createJob(
    "sample",
    "hardcore",
    "power law, n = 1e4, 1000",
    powerLaw,
    { samples: 1000 },
    { out: "s.jsonl" },
  ),
  createJob(
    "sample",
    "hardcore",
    "cubic, n = 100, 1e5",
    createScaledSpec("regular:n=N,d=3", 100),
    { samples: 1e5 },
    { out: "s.jsonl" },
  ),
  createJob(
    "sample",
    "hardcore",
    "CA-GrQc, 1000",
    createSharedSpec("CA-GrQc.txt"),
    { samples: 1000 },
    { out: "s.jsonl", ...ONE_SIZE },
  ),
  createJob(
    "sample",
    "matching",
    "2000 Petersen graphs, 1000",
    writePetersenGraphs,
    { samples: 1000 },
    { out: "s.npy" },
  ),
  createJob("sample", "matching", "power law, n = 1e4, 1000", powerLaw, { samples: 1000 }, { out: "s.csv" }),
  createJob(
    "sample",
    "potts",
    "tree, n = 3e4, q = 50, 100",
    writeTree,
    { q: 50, beta: 3, samples: 100 },
    { out: "s.jsonl" },
  ),
  createJob(
    "sample",
    "potts",
    "60x60 torus, q = 2, 1000",
    createTorusSpec(60),
    { q: 2, beta: 0.6, samples: 1000 },
    { out: "s.npy" },
  ),
  createJob(
    "sample",
    "potts",
    "cubic, n = 1e4, beta 3, 1000",
    cubic,
    { q: 3, beta: 3, samples: 1000 },
    { out: "s.npy" },
  ),
  createJob(
    "estimate",
    "hardcore",
    "10 cliques of 40",
    writeCliqueRing,
    { marginals: true },
    { out: "m.csv" },
  ),
  createJob(
    "estimate",
    "hardcore",
    "cubic, n = 1e4, weights",
    cubic,
    { weights, marginals: true },
    { out: "m.csv" },
  ),
  createJob("estimate", "hardcore", "cubic, n = 1e4, weitz", cubic, { lambda: 0.5, method: "weitz" }),
  createJob(
    "estimate",
    "hardcore",
    "10x10 torus, tempering",
    createTorusSpec(10),
    { lambda: 5, method: "tempering" },
    ONE_SIZE,
  ),
  createJob(
    "estimate",
    "matching",
    "100x100 torus",
    createTorusSpec(100),
    { lambda: 3, marginals: true },
    { out: "m.csv" },
  ),
  createJob(
    "estimate",
    "matching",
    "yeast",
    createSharedSpec("yeast.gexf"),
    { marginals: true },
    { out: "m.graphml", ...ONE_SIZE },
  ),
  createJob("estimate", "potts", "2000 Petersen graphs, q = 2", writePetersenGraphs, { q: 2, beta: 1 }),
  createJob("estimate", "potts", "cubic, n = 3000, q = 50", createScaledSpec("regular:n=N,d=3", 3000), {
    q: 50,
    beta: 1.5,
  }),
  createJob("estimate", "potts", "40x40 torus, q = 2, ordered", createTorusSpec(40), { q: 2, beta: 1.1 }),
  createJob(
    "estimate",
    "potts",
    "power law, n = 1e4, beta 3",
    createScaledSpec("powerlaw:n=N,min=3,exponent=3.2", 1e4),
    {
      q: 3,
      beta: 3,
    },
  ),
  createJob("estimate", "potts", "cubic, n = 1e4, polymer-enumerate", cubic, {
    q: 3,
    beta: 4,
    method: "polymer-enumerate",
  }),
  createJob("estimate", "potts", "hep-th", createSharedSpec("hep-th.graph"), { q: 3, beta: 1 }, ONE_SIZE),
  createJob("count", "hardcore", "tree, n = 3e4", writeTree, {}),
  createJob("count", "hardcore", "power law, n = 1e4", powerLaw, { lambda: 0.5 }),
  createJob("count", "matching", "2000 Petersen graphs", writePetersenGraphs, {}),
  createJob("count", "matching", "50x50 torus", createTorusSpec(50), {}),
  createJob("count", "potts", "30x30 torus, q = 3", createTorusSpec(30), { q: 3, beta: 0.7 }),
  createJob("count", "potts", "cubic, n = 1e4, beta 2.5", cubic, { q: 3, beta: 2.5 }),
  createJob("fit", "hardcore", "G(400,4/n)", createScaledSpec("gnp:n=N,d=4", 400), { targets }),
  createJob("subsets", undefined, "100x100 torus, size 8", createTorusSpec(100), { size: 8 }),
  createJob("analyze", "hardcore", "power law, n = 1e4", powerLaw, { lambda: 0.3 }),
  createJob("mixing", "hardcore", "100x100 torus", createTorusSpec(100), {}),
  createJob("mixing", "potts", "cubic, n = 1000", createScaledSpec("regular:n=N,d=3", 1000), {
    q: 3,
    beta: 0.5,
  }),
  createJob("scan estimate", "potts", "20x20 torus, 12 betas", createTorusSpec(20), {
    q: 2,
    vary: "beta=0.2:1.3:12",
    out: getScratchPath("scan.csv"),
  }),
  createJob(
    "scan count",
    "matching",
    "6x6 torus, 2000 lambdas",
    createTorusSpec(6),
    { vary: "lambda=0.1:10:2000:log", out: getScratchPath("scan.jsonl") },
    ONE_SIZE,
  ),
  createJob("plot", undefined, "1000 rows", writeScanRows, {
    x: "lambda",
    y: "mean",
    out: getScratchPath("plot.svg"),
  }),
];
