import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Benchmark from "benchmark";
import { edgeEnds, type Graph } from "spinlane";

/** The best of a few timed runs, in seconds. The peers report their best run too. */
export function measureSeconds(run: () => unknown, runCount = 3): Promise<number> {
  return new Promise((resolve, reject) => {
    const benchmark = new Benchmark({
      defer: true,
      minSamples: runCount,
      maxTime: -Infinity,
      fn(deferred: { resolve(): void }) {
        Promise.resolve()
          .then(run)
          .then(() => deferred.resolve(), reject);
      },
      onComplete: () => resolve(Math.min(...benchmark.stats.sample)),
    });
    benchmark.run();
  });
}

export const pythonPath = join(process.env.SPINLANE_PEERS ?? join(tmpdir(), "spin-peers"), "bin", "python");
const measureScript = process.env.SPINLANE_MEASURE ?? join("..", "shared", "peers", "measure.py");

/** Runs the peers' measuring script and returns what it prints, or undefined if the peers are not installed. */
export function measurePeer(...args: (string | number)[]): Record<string, number> | undefined {
  if (!existsSync(pythonPath) || !existsSync(measureScript)) return undefined;
  return JSON.parse(execFileSync(pythonPath, [measureScript, ...args.map(String)], { encoding: "utf8" }));
}

let scratchDirectory: string | undefined;

/** A path in a directory that is removed when the process ends. */
export function getScratchPath(name: string): string {
  if (!scratchDirectory) {
    const directory = (scratchDirectory = mkdtempSync(join(tmpdir(), "spinlane-bench-")));
    process.on("exit", () => rmSync(directory, { recursive: true }));
  }
  return join(scratchDirectory, name);
}

let graphFileCount = 0;

/** Writes the graph in the peers' format, and returns the path. */
export function writeGraphFile(graph: Graph): string {
  const ends = edgeEnds(graph);
  const lines = Array.from({ length: graph.edgeCount }, (_, e) => `${ends[2 * e]} ${ends[2 * e + 1]}\n`);
  const path = getScratchPath(`graph-${graphFileCount++}.txt`);
  writeFileSync(path, `# n=${graph.vertexCount}\n${lines.join("")}`);
  return path;
}

export interface Row {
  work: string;
  unit: string;
  wasm: number;
  js?: number;
  peer?: { name: string; value: number | undefined };
  /** The performance target, as text. */
  target?: string;
}

const formatFigure = (value: number | undefined): string =>
  value === undefined ? "-" : String(Number(value.toPrecision(3)));

export const HEADER =
  "| Work | Unit | WebAssembly | TypeScript | Peer | Peer / ours | Target |\n|---|---|---|---|---|---|---|";

/** Prints one row of the table. Values are costs: lower is better. */
export function reportRow({ work, unit, wasm, js, peer, target = "" }: Row): void {
  const peerCells =
    peer?.value === undefined
      ? ["-", "-"]
      : [`${peer.name} ${formatFigure(peer.value)}`, formatFigure(peer.value / wasm)];
  console.log(`| ${[work, unit, formatFigure(wasm), formatFigure(js), ...peerCells, target].join(" | ")} |`);
}
