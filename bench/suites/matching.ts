import { gnp, matching } from "spinlane";
import { writeGraphFile, measurePeer, reportRow } from "../harness.ts";
import { measureBothBackends, measureLaneUpdate, reportMarginals, reportWeights } from "../sampling.ts";

export default async function (): Promise<void> {
  const graph = gnp(1e5, { meanDegree: 5, seed: 1 });
  const model = matching(graph, { lambda: 1 });
  const measured = measurePeer("matchings", "graph-tool", writeGraphFile(graph), "--sweeps", 10);
  const lanes = await measureBothBackends((backend) => measureLaneUpdate(model, backend));
  reportRow({
    work: "G(1e5,5/n), lambda 1, 128 chains",
    unit: "ns an update",
    ...lanes,
    peer: { name: "graph-tool", value: measured?.ns_per_update },
    target: "450 times; goal 1000",
  });
  await reportMarginals(model, lanes.wasm);

  // At lambda 1 a Bernoulli bit is one uniform bit, which is a special case.
  const biased = await measureBothBackends((backend) =>
    measureLaneUpdate(matching(graph, { lambda: 0.7 }), backend),
  );
  reportRow({ work: "the same, lambda 0.7", unit: "ns an update", ...biased });
  await reportWeights(model, biased.wasm);
}
