import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import {
  count,
  hardcore,
  randomRegular,
  toGraph,
  type Backend,
  type CountOptions,
  type Graph,
} from "spinlane";
import { writeGraphFile, measurePeer, reportRow, getScratchPath, measureSeconds } from "../harness.ts";

const createCubic = (n: number): Graph => randomRegular(n, 3, { seed: 1 });

/** log Z alone of the hard-core model at lambda 1, on one thread, planning included. */
const measureCount = (
  graph: Graph,
  options: CountOptions,
  backend: Backend = "wasm",
  runCount = 3,
): Promise<number> =>
  measureSeconds(
    () => count(hardcore(graph), { digits: 0, seed: 1, workers: 1, backend, ...options }),
    runCount,
  );

/** Each vertex is joined to an earlier one, selected by a multiplicative hash. */
const createTree = (n: number): Graph =>
  toGraph(
    Array.from({ length: n - 1 }, (_, v): [number, number] => [
      v + 1,
      (Math.imul(v, 0x9e3779b1) >>> 0) % (v + 1),
    ]),
  );

/** In graph6: a chain of 12 to 30 atoms with up to three rings of six. */
function createMolecule(index: number): string {
  const n = 12 + (index % 19);
  const bits: number[] = [];
  for (let v = 1; v < n; v++)
    for (let u = 0; u < v; u++)
      bits.push(Number(u === v - 1 || (u === v - 5 && u % 7 === index % 5 && u < 7 * (index % 4))));
  const sextets = Array.from({ length: Math.ceil(bits.length / 6) }, (_, i) =>
    [0, 1, 2, 3, 4, 5].reduce((word, bit) => 2 * word + (bits[6 * i + bit] ?? 0), 0),
  );
  return String.fromCharCode(...[n, ...sextets].map((sextet) => 63 + sextet));
}

async function reportExact(): Promise<void> {
  const exact = { method: "exact" };
  const value = measurePeer("logz", "opt_einsum", writeGraphFile(createCubic(150)), "--repeat", 1)?.seconds;
  reportRow({
    work: "exact, cubic, n = 150",
    unit: "s",
    wasm: await measureCount(createCubic(150), exact),
    js: await measureCount(createCubic(150), exact, "js"),
    peer: { name: "opt_einsum", value },
    target: "5 times",
  });
  reportRow({
    work: "the same, with every digit",
    unit: "s",
    wasm: await measureCount(createCubic(150), { ...exact, digits: 1000 }),
  });
  reportRow({
    work: "exact, cubic, n = 200",
    unit: "s",
    wasm: await measureCount(createCubic(200), exact, "wasm", 1),
    peer: { name: "opt_einsum at n = 150", value },
    target: "goal 1 time",
  });
  for (const n of [1e5, 1e6]) {
    const graph = createTree(n);
    const [wasm, js] = [await measureCount(graph, exact), await measureCount(graph, exact, "js")];
    reportRow({
      work: `exact, tree, n = ${n}`,
      unit: "ns a vertex",
      wasm: (1e9 * wasm) / n,
      js: (1e9 * js) / n,
      target: "linear",
    });
  }
}

async function reportIntervals(): Promise<void> {
  const graph = createCubic(1000);
  const update = measurePeer(
    "hardcore",
    "graph-tool",
    writeGraphFile(graph),
    "--fugacity",
    1,
    "--sweeps",
    1000,
  )?.ns_per_update;
  for (const method of ["auto", "anneal"]) {
    reportRow({
      work: `${method}, cubic, n = 1000, epsilon 0.02`,
      unit: "s",
      wasm: await measureCount(graph, { method, epsilon: 0.02 }),
      js: await measureCount(graph, { method, epsilon: 0.02 }, "js"),
      peer: { name: "400,000 graph-tool sweeps", value: update && 0.4 * update },
      target: "1 time; goal 10 times",
    });
  }
}

async function reportBatch(): Promise<void> {
  const graphCount = 50_000;
  const file = getScratchPath("molecules.g6");
  writeFileSync(
    file,
    Array.from({ length: graphCount }, (_, index) => `${createMolecule(index)}\n`).join(""),
  );
  const args = ["dist/cli.cjs", "count", "matching", file, "--json"];
  const total = await measureSeconds(() => execFileSync(process.execPath, args, { stdio: "ignore" }), 1);
  reportRow({
    work: "the command on a graph6 batch of molecules",
    unit: "µs a graph",
    wasm: (1e6 * total) / graphCount,
  });
}

export default async function (): Promise<void> {
  await reportExact();
  await reportIntervals();
  await reportBatch();
}
