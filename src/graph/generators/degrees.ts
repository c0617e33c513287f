import { checkInteger } from "../../core/checks.ts";
import { InputError } from "../../core/errors.ts";
import type { Stream } from "../../core/random.ts";
import { createArgumentError, parseOptions } from "../../core/schema.ts";
import { buildGraph, checkGraphSize, buildFromHigherNeighbours } from "../build.ts";
import type { Graph } from "../graph.ts";
import { drawExactly } from "./configuration.ts";
import { checkGraphical, buildHavelHakimiEdges } from "./graphical.ts";
import {
  createGraphStream,
  randomGraphSchema,
  type RandomGraph,
  type RandomGraphOptions,
} from "./random-graph.ts";
import { switchEdges } from "./switching.ts";

function buildComplement({ vertexCount: n, edgeCount, offsets, neighbours }: Graph): Graph {
  const starts = new Int32Array(n + 1);
  const rows = new Int32Array(n * (n - 1) - 2 * edgeCount);
  for (let u = 0, next = 0; u < n; u++) {
    for (let v = 0, i = offsets[u]; v < n; v++) {
      if (i < offsets[u + 1] && neighbours[i] === v) i++;
      else if (v > u) rows[next++] = v;
    }
    starts[u + 1] = next;
  }
  return buildFromHigherNeighbours(starts, rows);
}

function drawGraphical(stream: Stream, degrees: Int32Array, sum: number): RandomGraph {
  const n = degrees.length;
  // Complements of uniform graphs are uniform, and both methods do better on the sparser of the two.
  if (sum > (n * (n - 1)) / 2) {
    const missing = degrees.map((degree) => n - 1 - degree);
    const sparse = drawGraphical(stream, missing, n * (n - 1) - sum);
    return { ...buildComplement(sparse), uniform: sparse.uniform };
  }
  const graph = drawExactly(stream, degrees, sum);
  if (graph) return { ...graph, uniform: "exact" };
  const ends = buildHavelHakimiEdges(degrees, sum);
  switchEdges(stream, ends);
  return { ...buildGraph(n, ends), uniform: "approximate" };
}

/** As `fromDegrees`, for degrees that are known to lie between 0 and n - 1. */
export function drawWithDegrees(stream: Stream, degrees: Int32Array): RandomGraph {
  let sum = 0;
  for (let v = 0; v < degrees.length; v++) sum += degrees[v];
  checkGraphSize(degrees.length, sum / 2);
  checkGraphical(degrees, sum);
  return drawGraphical(stream, degrees, sum);
}

/**
 * A uniformly random simple graph in which vertex v has degree `degrees[v]`: exactly uniform if the cost of the
 * configuration model is within its budget, else by edge switching. `uniform` says which.
 */
export function fromDegrees(
  degrees: ArrayLike<number>,
  ...rest: [options?: RandomGraphOptions]
): RandomGraph {
  const options = parseOptions(randomGraphSchema, rest);
  if (typeof degrees !== "object" || !(Number.isInteger(degrees?.length) && degrees.length >= 0))
    throw createArgumentError("degrees", "an array of integers", degrees);
  const n = degrees.length;
  checkGraphSize(n, 0);
  const checked = new Int32Array(n);
  for (let v = 0; v < n; v++) {
    if (!(Number.isInteger(degrees[v]) && degrees[v] >= 0 && degrees[v] < n))
      checkInteger(`in a simple graph on ${n} vertices, the degree of vertex ${v}`, degrees[v], 0, n - 1);
    checked[v] = degrees[v];
  }
  return drawWithDegrees(createGraphStream(options), checked);
}

/** A uniformly random simple graph on n vertices that all have the given degree. See `fromDegrees`. */
export function randomRegular(
  n: number,
  degree: number,
  ...rest: [options?: RandomGraphOptions]
): RandomGraph {
  const options = parseOptions(randomGraphSchema, rest);
  checkInteger("n", n, 0);
  checkInteger("the degree d", degree, 0);
  if (degree >= n && degree > 0) throw new InputError(`the degree d must be below n (${n}), got ${degree}`);
  checkGraphSize(n, (n * degree) / 2);
  if ((n * degree) % 2 === 1)
    throw new InputError(`no graph has ${n} vertices of degree ${degree}: the sum of the degrees is odd`);
  return drawGraphical(createGraphStream(options), new Int32Array(n).fill(degree), n * degree);
}
