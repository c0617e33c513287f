// Reading includes the file and building the graph. None of this has a kernel, so the back ends are not compared.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { edgeEnds, encodeGraph, encodeSamples, gnp, hardcore, type Chunks } from "spinlane";
import { readGraphFile, writeFileSafely } from "spinlane/node";
import { FOREIGN_WRITERS } from "../../test/support/graph-files.ts";
import { measurePeer, pythonPath, reportRow, getScratchPath, measureSeconds } from "../harness.ts";

async function writeChunks(name: string, chunks: Chunks): Promise<string> {
  await writeFileSafely(getScratchPath(name), chunks);
  return getScratchPath(name);
}

function measureIgraph(reader: string, path: string): number | undefined {
  if (!existsSync(pythonPath)) return undefined;
  const script = `import igraph, sys, timeit; print(min(timeit.repeat(lambda: igraph.GraphBase.Read_${reader}(sys.argv[1]), number=1, repeat=2)))`;
  return Number(execFileSync(pythonPath, ["-c", script, path], { encoding: "utf8" }));
}

async function reportLargeEdgeLists(): Promise<void> {
  const graph = gnp(1e6, { meanDegree: 5, seed: 1 });
  const declared = await writeChunks("declared.txt", encodeGraph("edgelist", graph));
  const value = measurePeer("read", "igraph", declared)?.seconds;
  const headerless = await writeChunks("bare.txt", [readFileSync(declared).subarray("# n=1000000\n".length)]);
  for (const [work, path] of [
    ["with `# n=K`", declared],
    ["numbered by first appearance", headerless],
  ]) {
    const wasm = await measureSeconds(() => readGraphFile(path), 5);
    reportRow({
      work: `read 2.5 million edges, ${work}`,
      unit: "s",
      wasm,
      peer: { name: "igraph", value },
      target: "2 times, goal 4",
    });
  }
}

async function reportAllFormats(): Promise<void> {
  const n = 400_000;
  const graph = gnp(n, { meanDegree: 5, seed: 1 });
  const ends = edgeEnds(graph);
  const pairs = Array.from({ length: graph.edgeCount }, (_, e) => [ends[2 * e], ends[2 * e + 1]]);
  const formatRows = (row: (u: number, v: number) => string): string =>
    pairs.map(([u, v]) => `${row(u, v)}\n`).join("");
  const createForeignWriter = (format: string) => () => [FOREIGN_WRITERS[format](n, pairs)];
  const files: [work: string, name: string, chunks: () => Chunks, igraphReader?: string][] = [
    ["edge list with text names", "names.txt", () => [formatRows((u, v) => `user${u} user${v}`)], "Ncol"],
    ["edge list, gzipped", "g.txt.gz", () => encodeGraph("edgelist", graph)],
    ["CSV", "plain.csv", () => ["Source,Target\n", formatRows((u, v) => `${u},${v}`)]],
    [
      "CSV with quoted names",
      "quoted.csv",
      () => ["Source,Target\n", formatRows((u, v) => `"v ${u}","v ${v}"`)],
    ],
    ["Matrix Market", "g.mtx", () => encodeGraph("matrix-market", graph)],
    ["DIMACS", "g.col", () => encodeGraph("dimacs", graph), "DIMACS"],
    ["METIS", "g.graph", createForeignWriter("metis")],
    ["Pajek", "g.net", createForeignWriter("pajek"), "Pajek"],
    ["GML", "g.gml", createForeignWriter("gml"), "GML"],
    ["GraphML", "g.graphml", () => encodeGraph("graphml", graph), "GraphML"],
    ["GEXF", "g.gexf", createForeignWriter("gexf")],
    ["node-link JSON", "g.json", createForeignWriter("node-link-json")],
  ];
  for (const [work, name, chunks, reader] of files) {
    const path = await writeChunks(name, chunks());
    reportRow({
      work: `read a million edges, ${work}`,
      unit: "s",
      wasm: await measureSeconds(() => readGraphFile(path), 2),
      peer: {
        name: "igraph",
        value: reader ? measureIgraph(reader, path) : undefined,
      },
      target: reader && (reader === "Ncol" ? "2 times" : "1 time"),
    });
  }
}

async function reportSampleFiles(): Promise<void> {
  // Each run gets a new name, since replacing a file waits for the disk.
  let fileCount = 0;
  for (const [n, samples] of [
    [100_000, 300],
    [10, 1_000_000],
  ]) {
    const sites = hardcore(gnp(n, { meanDegree: 5, seed: 1 }));
    // The density of the model at lambda 0.7, with too many distinct samples for the branch predictor to memorise.
    const samplePool = Array.from({ length: n > 100 ? 8 : 4096 }, () => ({
      spins: Uint8Array.from({ length: n }, () => Number(Math.random() < 0.2)),
    }));
    const draws = Array.from({ length: samples }, (_, i) => samplePool[i % samplePool.length]);
    for (const format of ["jsonl", "csv", "npy"] as const) {
      const write = () =>
        writeChunks(`samples-${fileCount++}.${format}`, encodeSamples(format, sites, draws, samples));
      const seconds = await measureSeconds(write, 2);
      reportRow({
        work: `write ${samples} samples of ${n} sites as ${format}`,
        unit: "ns a site",
        wasm: (1e9 * seconds) / (n * samples),
      });
    }
  }
}

export default async function (): Promise<void> {
  await reportLargeEdgeLists();
  await reportAllFormats();
  await reportSampleFiles();
}
