import { gnp, powerLaw, randomRegular, type Graph } from "spinlane";
import { writeGraphFile, measurePeer, reportRow, measureSeconds } from "../harness.ts";

/** A rejection sampler's time is random, so its mean is reported and not its minimum. */
const RUN_COUNT = 30;

async function compareWithSwitching(work: string, createGraph: () => Graph): Promise<void> {
  const value = measurePeer("degrees", "igraph:vl", writeGraphFile(createGraph()), "--repeat", 1)?.seconds;
  reportRow({
    work,
    unit: "s",
    wasm: await measureSeconds(createGraph),
    peer: { name: "igraph", value },
    target: "2 times",
  });
}

// Generators are TypeScript on either back end.
export default async function (): Promise<void> {
  reportRow({
    work: "G(1e6,5/n)",
    unit: "s",
    wasm: await measureSeconds(() => gnp(1e6, { meanDegree: 5, seed: 1 })),
    peer: { name: "NetworKit", value: measurePeer("gnp", "networkit", "--n", 1e6, "--degree", 5)?.seconds },
    target: "2 times; goal 4",
  });

  const start = performance.now();
  for (let seed = 0; seed < RUN_COUNT; seed++) randomRegular(1e6, 3, { seed });
  const mean = (performance.now() - start) / 1000 / RUN_COUNT;
  const cubic = writeGraphFile(randomRegular(1e6, 3, { seed: 1 }));
  reportRow({
    work: `exactly uniform cubic graph, n = 1e6, mean of ${RUN_COUNT}`,
    unit: "s",
    wasm: mean,
    peer: {
      name: "nauty",
      value: measurePeer("degrees", "nauty", cubic, "--repeat", RUN_COUNT)?.mean_seconds,
    },
    target: "2 times; goal 4",
  });

  await compareWithSwitching("10-regular, n = 1e5 (ours exactly uniform)", () =>
    randomRegular(1e5, 10, { seed: 1 }),
  );
  await compareWithSwitching("power law 3.5 by switching, n = 1e5", () =>
    powerLaw(1e5, { min: 3, exponent: 3.5, seed: 1 }),
  );
}
