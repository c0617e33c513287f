import { log } from "../../core/elementary.ts";
import { createStream, deriveSeed, nextUniform, nextWord, type Stream } from "../../core/random.ts";

export const DISORDER_TYPES = ["plus-minus", "gaussian"] as const;
export type DisorderType = (typeof DISORDER_TYPES)[number];

/** A standard normal variate, by Marsaglia's polar method. */
function nextNormal(stream: Stream): number {
  for (;;) {
    const x = 2 * nextUniform(stream) - 1;
    const y = 2 * nextUniform(stream) - 1;
    const square = x * x + y * y;
    if (square > 0 && square < 1) return x * Math.sqrt((-2 * log(square)) / square);
  }
}

/** Independent edge weights: 1 or -1 with equal probability, or standard normal. */
export function drawWeights(type: DisorderType, edgeCount: number, graphSeed: number): Float64Array {
  const stream = createStream(deriveSeed(graphSeed, "disorder"));
  const weights = new Float64Array(edgeCount);
  for (let e = 0; e < edgeCount; e++)
    weights[e] = type === "gaussian" ? nextNormal(stream) : (nextWord(stream) >> 31) | 1;
  return weights;
}
