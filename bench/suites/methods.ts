// The time of one effective sample by each method, with its pilot: the figures behind the order that `auto` tries them in.
import {
  estimate,
  gnp,
  hardcore,
  matching,
  NoAnswerError,
  potts,
  randomRegular,
  torus,
  type Model,
} from "spinlane";
import { reportRow } from "../harness.ts";

const cubic = randomRegular(1000, 3, { seed: 1 });
const random = gnp(1000, { meanDegree: 5, seed: 1 });
const OCCUPANCY = ["auto", "cftp", "glauber", "tempering"];
const POTTS = ["auto", "polymer", "glauber", "swendsen-wang", "tempering"];

const INSTANCES: [string, Model, string[]][] = [
  ["hard-core, G(1000,5/n), lambda 0.7", hardcore(random, { lambda: 0.7 }), OCCUPANCY],
  ["hard-core, cubic, n = 1000, lambda 4", hardcore(cubic, { lambda: 4 }), OCCUPANCY],
  ["matching, G(1000,5/n), lambda 0.2", matching(random, { lambda: 0.2 }), OCCUPANCY],
  ["Potts, cubic, n = 1000, q = 3, beta 1", potts(cubic, { q: 3, beta: 1 }), POTTS],
  ["the same, beta 2", potts(cubic, { q: 3, beta: 2 }), POTTS],
  ["the same, beta 3", potts(cubic, { q: 3, beta: 3 }), POTTS],
  ["Potts, 32x32 torus, q = 3, beta 1", potts(torus(32, 32), { q: 3, beta: 1 }), POTTS],
];

export default async function (): Promise<void> {
  for (const [name, model, methods] of INSTANCES) {
    const { variance } = await estimate(model, { seed: 1 });
    for (const method of methods) {
      const startTime = performance.now();
      try {
        const { mean, method: selectedMethod } = await estimate(model, {
          method,
          error: Math.sqrt(variance.value / 20_000),
          workers: 1,
          seed: 2,
        });
        const work = `${name}: ${method === "auto" ? `auto, by ${selectedMethod}` : method}`;
        reportRow({
          work,
          unit: "effective samples a second",
          wasm: variance.value / mean.error ** 2 / ((performance.now() - startTime) / 1000),
        });
      } catch (error) {
        if (!(error instanceof NoAnswerError)) throw error;
      }
    }
  }
}
