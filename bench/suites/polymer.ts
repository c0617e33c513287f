import {
  count,
  potts,
  powerLaw,
  randomRegular,
  sample,
  type Backend,
  type Graph,
  type PottsModel,
} from "spinlane";
import { writeGraphFile, measurePeer, reportRow, measureSeconds } from "../harness.ts";
import { drainIterable } from "../sampling.ts";

/** The seconds before the first sample and for each further one, and the proposals that a sample takes. */
async function timeSamples(
  model: PottsModel,
  samples: number,
  backend: Backend = "wasm",
  method = "polymer",
) {
  const start = performance.now();
  const run = sample(model, { method, samples, form: "sparse", seed: 1, workers: 1, backend });
  const { details } = await run.provenance();
  const checks = (performance.now() - start) / 1000;
  // Initialisation happens once, so the time of the first sample is subtracted.
  const first = await measureSeconds(async () => {
    for await (const draw of run) return draw;
  }, 1);
  const each = ((await measureSeconds(() => drainIterable(run), 1)) - first) / samples;
  return { checks: checks + first, each, proposals: Number(details!.proposalsPerSample) };
}

async function compareWithGlauber(
  graph: Graph,
  beta: number,
  samples: number,
  target: string,
): Promise<void> {
  const model = potts(graph, { q: 3, beta });
  const glauber = measurePeer(
    "potts",
    "graph-tool:glauber",
    writeGraphFile(graph),
    "--q",
    3,
    "--beta",
    beta,
    "--sweeps",
    10,
  );
  const createPeerRow = (sweepCount: number, perSecond: number) => ({
    name: `graph-tool, ${sweepCount} sweeps`,
    value: glauber && (sweepCount * perSecond * graph.vertexCount * glauber.ns_per_update) / 1e9,
  });
  const [wasm, js] = [await timeSamples(model, samples), await timeSamples(model, samples, "js")];
  const description = `cubic, n = 1e5, q = 3, beta ${beta}`;
  reportRow({
    work: `each further Potts sample, sparse, ${description}`,
    unit: "ms",
    wasm: 1e3 * wasm.each,
    js: 1e3 * js.each,
    peer: createPeerRow(10, 1e3),
    target,
  });
  reportRow({
    work: `checks before the first of ${samples} samples, ${description}`,
    unit: "s",
    wasm: wasm.checks,
    js: js.checks,
    peer: createPeerRow(100, 1),
    target: "level",
  });
  if (beta < 3) return;

  const enumerated = await timeSamples(model, 50, "wasm", "polymer-enumerate");
  reportRow({
    work: `each further sample by polymer-enumerate, ${description}`,
    unit: "ms",
    wasm: 1e3 * enumerated.each,
    peer: createPeerRow(10, 1e3),
  });
  const measureCount = (backend: Backend) =>
    measureSeconds(() => count(model, { epsilon: 0.1, seed: 1, workers: 1, backend }), 1);
  reportRow({
    work: `log Z to 0.1, ${description}`,
    unit: "s",
    wasm: await measureCount("wasm"),
    js: await measureCount("js"),
    peer: createPeerRow(500, 1),
    target: "level; goal 10 times",
  });
}

/** An event is a proposal of birth; deaths cost nothing. At n = 1e7 the checks take minutes, so it must be asked for. */
async function reportScaling(name: string, generate: (n: number) => Graph): Promise<void> {
  let first: { perEvent: number; normalisedEvents: number } | undefined;
  for (const n of [1e4, 1e5, 1e6, ...(process.env.SPINLANE_BENCH_LARGE ? [1e7] : [])]) {
    const { each, proposals } = await timeSamples(
      potts(generate(n), { q: 3, beta: 2.2 }),
      Math.max(300, 3e7 / n),
    );
    const [perEvent, normalisedEvents] = [(1e9 * each) / proposals, proposals / (n * Math.log(n))];
    first ??= { perEvent, normalisedEvents };
    const description = `${name}, n = ${n.toExponential().replace("+", "")}, beta 2.2`;
    reportRow({
      work: `events in a sample over n log n, ${description}`,
      unit: "",
      wasm: normalisedEvents,
      target: `at most ${first.normalisedEvents.toPrecision(3)}`,
    });
    reportRow({
      work: `time of an event, ${description}`,
      unit: "ns",
      wasm: perEvent,
      target: `at most ${(4 * first.perEvent).toPrecision(3)}`,
    });
  }
}

export default async function (): Promise<void> {
  const graph = randomRegular(1e5, 3, { seed: 1 });
  await compareWithGlauber(graph, 2, 500, "50 times; goal 200");
  await compareWithGlauber(graph, 3, 10_000, "1000 times; goal 5000");
  await reportScaling("cubic", (n) => randomRegular(n, 3, { seed: 1 }));
  await reportScaling("power law 3.5", (n) => powerLaw(n, { min: 3, exponent: 3.5, seed: 1 }));
}
