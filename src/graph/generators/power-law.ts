import * as v from "valibot";
import { checkInteger } from "../../core/checks.ts";
import { exp } from "../../core/elementary.ts";
import { nextBelow, nextExponential } from "../../core/random.ts";
import { integerSchema, optionsSchema, parseOptions } from "../../core/schema.ts";
import { checkGraphSize } from "../build.ts";
import { MAX_EDGES } from "../graph.ts";
import { drawWithDegrees } from "./degrees.ts";
import { createGraphStream, randomGraphSchema, type RandomGraph } from "./random-graph.ts";

const powerLawSchema = optionsSchema({
  /** The minimum degree. */
  min: integerSchema(1),
  /** Above 1. The fraction of vertices with degree k is proportional to k^-exponent. */
  exponent: v.custom<number>(
    (value) => Number.isFinite(value) && (value as number) > 1,
    "a finite number above 1",
  ),
  /** Larger degrees are clamped to this. Default: the square root of n, or `min` if that is greater. */
  max: v.optional(integerSchema(1)),
  ...randomGraphSchema.entries,
});

export type PowerLawOptions = v.InferInput<typeof powerLawSchema>;

/** With a very large exponent a redraw may never change the parity, and the degree is then changed by 1. */
const MAX_REDRAWS = 1000;

/**
 * A random graph whose degrees are independent with P(degree >= k) = (k / min)^(1 - exponent) for k up to `max`,
 * one being redrawn if their sum is odd. Given the degrees, it is drawn as by `fromDegrees`.
 */
export function powerLaw(n: number, ...rest: [options: PowerLawOptions]): RandomGraph {
  checkInteger("n", n, 2);
  const { exponent, ...options } = parseOptions(powerLawSchema, rest);
  const min = checkInteger("min", options.min, 1, n - 1);
  const max = checkInteger("max", options.max ?? Math.max(min, Math.floor(Math.sqrt(n))), min, n - 1);
  checkGraphSize(n, (n * min) / 2);

  const stream = createGraphStream(options);
  const drawDegree = (): number =>
    Math.min(max, Math.floor(min * exp(nextExponential(stream) / (exponent - 1))));
  const degrees = new Int32Array(n);
  let sum = 0;
  for (let vertex = 0; vertex < n; vertex++) {
    sum += degrees[vertex] = drawDegree();
    if (sum > 2 * MAX_EDGES) checkGraphSize(n, (sum / 2) * (n / (vertex + 1)));
  }
  if (sum % 2 === 1 && min < max) {
    const vertex = nextBelow(stream, n);
    const previous = degrees[vertex];
    const hasSameParity = (): boolean => (degrees[vertex] - previous) % 2 === 0;
    for (let attempt = 0; attempt < MAX_REDRAWS && hasSameParity(); attempt++) degrees[vertex] = drawDegree();
    if (hasSameParity()) degrees[vertex] += degrees[vertex] < max ? 1 : -1;
  }
  return drawWithDegrees(stream, degrees);
}
