import { gnp, potts, randomRegular } from "spinlane";
import { writeGraphFile, measurePeer, reportRow } from "../harness.ts";
import { measureBothBackends, measureLaneUpdate, reportMarginals } from "../sampling.ts";

export default async function (): Promise<void> {
  const cubic = randomRegular(1e5, 3, { seed: 1 });
  const irregular = gnp(1e5, { meanDegree: 8, seed: 1 });
  const rows = [
    { name: "cubic", graph: cubic, q: 3, beta: 2, target: "100 times; goal 400" },
    { name: "cubic", graph: cubic, q: 10, beta: 2, target: "50 times; goal 150" },
    { name: "G(n,8/n)", graph: irregular, q: 3, beta: 0.3 },
    { name: "G(n,8/n)", graph: irregular, q: 50, beta: 1.5 },
  ];
  for (const [index, { name, graph, q, beta, target }] of rows.entries()) {
    const model = potts(graph, { q, beta });
    const measured = measurePeer(
      "potts",
      "graph-tool:glauber",
      writeGraphFile(graph),
      "--q",
      q,
      "--beta",
      beta,
      "--sweeps",
      10,
    );
    const lanes = await measureBothBackends((backend) => measureLaneUpdate(model, backend));
    reportRow({
      work: `${name}, n = 1e5, q = ${q}, beta ${beta}, 128 chains`,
      unit: "ns an update",
      ...lanes,
      peer: { name: "graph-tool", value: measured?.ns_per_update },
      target,
    });
    if (index === 0) await reportMarginals(model, lanes.wasm);
  }
}
