// The hard-core model on an unbalanced bipartite graph, as a polymer model on one of its sides.
import * as valibot from "valibot";
import { exp, log, log1p } from "../core/elementary.ts";
import { InputError } from "../core/errors.ts";
import { createStream, nextUniform, resolveSeed } from "../core/random.ts";
import { integerSchema, optionsSchema, parseArgument, parseOptions, positiveSchema } from "../core/schema.ts";
import { buildGraph, checkGraphSize } from "../graph/build.ts";
import { components } from "../graph/components.ts";
import { degree, getNeighbours, type Graph } from "../graph/graph.ts";
import { vertexName } from "../graph/names.ts";
import { checkGraph } from "../graph/schema.ts";
import { polymerModel, sealPolymerModel, type Polymer, type PolymerModel } from "./polymer.ts";

export interface BipartiteHardcore extends PolymerModel {
  /** For each vertex of the host graph, its index in the bipartite graph. */
  readonly side: Int32Array;
  /** The hard-core log Z is the polymer model's plus this: the weight of the other side when it is all free. */
  readonly logOffset: number;
  /** Completes a sample to an independent set, 1 or 0 by vertex. Each sample needs its own seed; the default is random. */
  independentSet(sample: { polymers: readonly Polymer[] }, seed?: number): Uint8Array;
}

const bipartiteSchema = optionsSchema({
  /** The fugacity. Default 1. */
  lambda: valibot.optional(positiveSchema, 1),
});

/** 1 for the vertices on the smaller side of each component. */
function findSmallerSides(graph: Graph): Uint8Array {
  const { count, vertices, starts } = components(graph);
  const sides = new Uint8Array(graph.vertexCount).fill(2);
  for (let c = 0; c < count; c++) {
    const members = vertices.subarray(starts[c], starts[c + 1]);
    sides[members[0]] = 0;
    for (const v of members) {
      for (const u of getNeighbours(graph, v)) {
        if (sides[u] === sides[v])
          throw new InputError(
            `the graph is not bipartite: an odd cycle passes through ${JSON.stringify(vertexName(graph, v))}`,
          );
        sides[u] = 1 - sides[v];
      }
    }
    if (2 * members.reduce((sum, v) => sum + sides[v], 0) > members.length)
      for (const v of members) sides[v] ^= 1;
  }
  return sides;
}

/** The chosen vertices, joined where two share a neighbour. */
function buildHostGraph(graph: Graph, side: Int32Array, others: Int32Array): Graph {
  const hostIndices = new Int32Array(graph.vertexCount);
  side.forEach((v, hostIndex) => (hostIndices[v] = hostIndex));
  const pairs = others.reduce((sum, v) => sum + (degree(graph, v) * (degree(graph, v) - 1)) / 2, 0);
  checkGraphSize(side.length, pairs);
  const ends = new Int32Array(2 * pairs);
  let offset = 0;
  for (const v of others) {
    const row = getNeighbours(graph, v);
    for (let i = 0; i < row.length; i++) {
      for (let j = 0; j < i; j++) {
        ends[offset++] = hostIndices[row[i]];
        ends[offset++] = hostIndices[row[j]];
      }
    }
  }
  return buildGraph(side.length, ends);
}

/**
 * The host graph is the smaller side of each component, and an occupied set S there weighs
 * lambda^|S| / (1 + lambda)^|N(S)|. Polymers are rare where that side has much the higher degrees, or lambda is small.
 */
export function bipartiteHardcore(
  graph: Graph,
  ...rest: [options?: valibot.InferInput<typeof bipartiteSchema>]
): BipartiteHardcore {
  const { lambda } = parseOptions(bipartiteSchema, rest);
  const sides = findSmallerSides(checkGraph(graph));
  const all = Int32Array.from(sides.keys());
  const [side, others] = [all.filter((v) => sides[v] === 1), all.filter((v) => sides[v] === 0)];
  const [logLambda, logFree] = [log(lambda), log1p(lambda)];
  const findBlockedVertices = (vertices: readonly number[]): Set<number> => {
    const blocked = new Set<number>();
    for (const hostIndex of vertices)
      for (let i = graph.offsets[side[hostIndex]]; i < graph.offsets[side[hostIndex] + 1]; i++)
        blocked.add(graph.neighbours[i]);
    return blocked;
  };
  const model = polymerModel(buildHostGraph(graph, side, others), {
    q: 2,
    weight: ({ vertices }) => exp(vertices.length * logLambda - findBlockedVertices(vertices).size * logFree),
    // A neighbour of degree d is shared by at most d vertices of a polymer.
    decay: Float64Array.from(
      side,
      (v) => logFree * getNeighbours(graph, v).reduce((sum, u) => sum + 1 / degree(graph, u), 0) - logLambda,
    ),
  });
  const polymerSchema = valibot.object(
    { vertices: valibot.array(integerSchema(0, side.length - 1), "an array") },
    "a polymer",
  );
  const sampleSchema = valibot.object(
    { polymers: valibot.array(polymerSchema, "an array") },
    "a sample from samplePolymers",
  );
  return sealPolymerModel<BipartiteHardcore>({
    ...model,
    side: side.slice(),
    logOffset: others.length * logFree,
    independentSet(sample, seed) {
      const { polymers } = parseArgument("sample", sampleSchema, sample);
      const stream = createStream(resolveSeed(seed));
      const occupied = polymers.flatMap(({ vertices }) => vertices);
      const blocked = findBlockedVertices(occupied);
      const spins = new Uint8Array(graph.vertexCount);
      for (const hostIndex of occupied) spins[side[hostIndex]] = 1;
      for (const v of others)
        spins[v] = Number(!blocked.has(v) && nextUniform(stream) * (1 + lambda) < lambda);
      return spins;
    },
  });
}
