import { countSubsets, gnp, listSubsets, randomRegular, type Backend, type Graph } from "spinlane";
import { writeGraphFile, measurePeer, reportRow, measureSeconds } from "../harness.ts";

async function compareWithIgraph(name: string, graph: Graph, size: number): Promise<void> {
  const igraph = measurePeer("subsets", "igraph", writeGraphFile(graph), "--k", size, "--repeat", 2);
  const setCount = Number(await countSubsets(graph, { size }));
  if (igraph && igraph.count !== setCount)
    throw new Error(`${name}: we count ${setCount} and igraph ${igraph.count}`);

  const count = (backend: Backend) => countSubsets(graph, { size, backend, workers: 1 });
  const list = async (backend: Backend) => {
    let listedCount = 0;
    for await (const batch of listSubsets(graph, { size, backend })) listedCount += batch.count;
    if (listedCount !== setCount) throw new Error(`${name}: ${listedCount} listed and ${setCount} counted`);
  };
  for (const [verb, run, target] of [
    ["counting", count, "6 times; goal 20"],
    ["listing", list, "level; goal 3 times"],
  ] as const) {
    reportRow({
      work: `${verb} connected sets of size ${size}, ${name}`,
      unit: "ns per set",
      wasm: (1e9 * (await measureSeconds(() => run("wasm"), 2))) / setCount,
      js: (1e9 * (await measureSeconds(() => run("js"), 1))) / setCount,
      peer: { name: "igraph, counting", value: igraph && 1e9 / igraph.items_per_second },
      target,
    });
  }
}

export default async function (): Promise<void> {
  await compareWithIgraph("cubic, n = 1e4", randomRegular(1e4, 3, { seed: 1 }), 10);
  await compareWithIgraph("G(1e4,5/n)", gnp(1e4, { meanDegree: 5, seed: 1 }), 6);
}
