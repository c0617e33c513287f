import type * as v from "valibot";
import { checkInteger, checkNumber } from "../../core/checks.ts";
import { log1p } from "../../core/elementary.ts";
import type { Stream } from "../../core/random.ts";
import { numberSchema, optionsSchema, parseOptions } from "../../core/schema.ts";
import { checkGraphSize, buildFromHigherNeighbours } from "../build.ts";
import { createGraphStream, randomGraphSchema, type RandomGraph } from "./random-graph.ts";
import { fillExponentials } from "./ziggurat.ts";

export const gnpSchema = optionsSchema({
  /** The d of G(n, d/n). */
  meanDegree: numberSchema(0),
  ...randomGraphSchema.entries,
});

export type GnpOptions = v.InferInput<typeof gnpSchema>;

const BATCH_SIZE = 1024;

/** Walks the pairs u < v in order, jumping over a geometric number of non-edges (Batagelj and Brandes). */
function drawRows(stream: Stream, p: number, offsets: Int32Array, rows: Int32Array): void {
  const n = offsets.length - 1;
  const scale = p < 1 ? -1 / log1p(-p) : 0;
  const exponentials = new Float64Array(Math.min(BATCH_SIZE, n));
  for (let u = 0, v = 0, edges = 0; ;) {
    fillExponentials(stream, exponentials);
    for (let i = 0; i < exponentials.length; i++) {
      v += 1 + Math.floor(scale * exponentials[i]);
      // The negation also ends the walk on the NaN of a p so small that the scale is infinite.
      for (; !(v < n); v += u + 1 - n) {
        offsets[++u] = edges;
        if (u === n) return;
      }
      rows[edges++] = v;
    }
  }
}

/** G(n, d/n): each pair of vertices is an edge with probability d/n, independently. O(n + m). */
export function gnp(n: number, ...rest: [options: GnpOptions]): RandomGraph {
  checkGraphSize(checkInteger("n", n, 0), 0);
  const options = parseOptions(gnpSchema, rest);
  const d = checkNumber("the mean degree d", options.meanDegree, 0, n > 0 ? n : undefined);
  const expected = (d * Math.max(0, n - 1)) / 2;
  checkGraphSize(n, expected);
  const stream = createGraphStream(options);
  const offsets = new Int32Array(n + 1);
  // By Bernstein's inequality, more edges than this have probability below exp(-100).
  const rows = new Int32Array(2 * Math.ceil(expected + 15 * Math.sqrt(expected) + 70));
  if (expected > 0) drawRows(stream, d / n, offsets, rows);
  return { ...buildFromHigherNeighbours(offsets, rows), uniform: "exact" };
}
