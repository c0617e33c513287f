import * as v from "valibot";
import { checkInteger } from "../../core/checks.ts";
import { createStream, deriveSeed, nextBelow, resolveSeed } from "../../core/random.ts";
import { integerSchema, optionsSchema, parseOptions } from "../../core/schema.ts";
import { buildGraph, checkGraphSize } from "../build.ts";
import { edgeEnds } from "../graph.ts";
import { gnp, gnpSchema } from "./gnp.ts";
import type { RandomGraph } from "./random-graph.ts";

const plantedHubsSchema = optionsSchema({
  ...gnpSchema.entries,
  /** The degree of each hub, including its edges to the other hubs. */
  degree: integerSchema(0),
  /** The number of hubs. Default 1. */
  hubs: v.optional(integerSchema(1), 1),
});

export type PlantedHubsOptions = v.InferInput<typeof plantedHubsSchema>;

/**
 * G(n, d/n) in which the edges at the first `hubs` vertices are replaced: they form a clique, and each is joined to
 * uniformly random other vertices until it has the given degree. One seed gives the same other edges for every degree.
 */
export function plantedHubs(n: number, ...rest: [options: PlantedHubsOptions]): RandomGraph {
  const { meanDegree, degree, hubs, ...options } = parseOptions(plantedHubsSchema, rest);
  checkInteger("hubs", hubs, 1, checkInteger("n", n, 1));
  checkInteger("degree", degree, hubs - 1, n - 1);
  const seed = resolveSeed(options.seed);
  const background = edgeEnds(gnp(n, { meanDegree, seed }));
  checkGraphSize(n, background.length / 2 + hubs * degree);
  const ends = new Int32Array(background.length + 2 * hubs * degree);
  let next = 0;
  const addEdge = (u: number, w: number): void => {
    ends[next++] = u;
    ends[next++] = w;
  };
  for (let i = 0; i < background.length; i += 2)
    if (background[i] >= hubs) addEdge(background[i], background[i + 1]);
  const stream = createStream(deriveSeed(seed, "hubs"));
  const candidates = new Int32Array(n - hubs).map((_, i) => hubs + i);
  for (let hub = 0; hub < hubs; hub++) {
    for (let other = 0; other < hub; other++) addEdge(other, hub);
    for (let i = 0; i <= degree - hubs; i++) {
      const j = i + nextBelow(stream, candidates.length - i);
      [candidates[i], candidates[j]] = [candidates[j], candidates[i]];
      addEdge(hub, candidates[i]);
    }
  }
  return { ...buildGraph(n, ends.subarray(0, next)), uniform: "exact" };
}
