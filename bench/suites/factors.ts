import { colouring, edgeEnds, mrf, potts, randomRegular, type Graph, type Model } from "spinlane";
import { measurePeer, reportRow, writeGraphFile } from "../harness.ts";
import { measureBothBackends, measureLaneUpdate } from "../sampling.ts";

/** A different table on every edge. */
function createRandomField(graph: Graph, stateCount: number): Model {
  const ends = edgeEnds(graph);
  const factors = Array.from({ length: graph.edgeCount }, (_, e) => ({
    variables: ends.slice(2 * e, 2 * e + 2),
    table: Float64Array.from({ length: stateCount ** 2 }, (_, i) => 0.5 + (((e + 7 * i) * 0.6180339887) % 1)),
  }));
  return mrf({ stateCounts: new Int32Array(graph.vertexCount).fill(stateCount), factors });
}

export default async function (): Promise<void> {
  const graph = randomRegular(1e5, 3, { seed: 1 });
  const path = writeGraphFile(graph);
  const weights = Float64Array.from({ length: graph.edgeCount }, (_, e) => ((e * 0.6180339887) % 1) - 0.5);
  // The peer's heat bath takes any one q by q table, at a cost that does not depend on its entries.
  const rows: [name: string, createModel: () => Model, q: number, peerBeta: number][] = [
    ["colourings", () => colouring(graph, { q: 5 }), 5, -30],
    ["Potts, beta -1", () => potts(graph, { q: 3, beta: -1 }), 3, -1],
    ["Potts with weights", () => potts(graph, { q: 3, beta: 1, weights }), 3, 0.5],
    ["random tables", () => createRandomField(graph, 2), 2, 0.5],
    ["random tables", () => createRandomField(graph, 8), 8, 0.5],
  ];
  for (const [name, createModel, q, beta] of rows) {
    const model = createModel();
    const measured = measurePeer(
      "potts",
      "graph-tool:glauber",
      path,
      "--q",
      q,
      `--beta=${beta}`,
      "--sweeps",
      10,
    );
    reportRow({
      work: `${name}, cubic, n = 1e5, ${q} states, 128 chains`,
      unit: "ns an update",
      ...(await measureBothBackends((backend) => measureLaneUpdate(model, backend, 20))),
      peer: { name: "graph-tool", value: measured?.ns_per_update },
      target: "2 times",
    });
  }
}
