// Random regular bipartite graphs, by the two methods of degrees.ts: rejection from the configuration model, else switching.
import { checkInteger } from "../../core/checks.ts";
import { nextBelow, type Stream } from "../../core/random.ts";
import { parseOptions } from "../../core/schema.ts";
import { buildGraph, checkGraphSize } from "../build.ts";
import { getNeighbours } from "../graph.ts";
import { computeRejectionBudget } from "./configuration.ts";
import {
  createGraphStream,
  randomGraphSchema,
  type RandomGraph,
  type RandomGraphOptions,
} from "./random-graph.ts";
import { switchEdges } from "./switching.ts";

/** Shuffles the right ends of the edges until no edge is repeated. Returns false if the budget is exhausted first. */
function shuffleUntilSimple(stream: Stream, ends: Int32Array, degree: number): boolean {
  const edgeCount = ends.length / 2;
  // The number of double edges is about Poisson, with mean (d - 1)^2 / 2.
  for (let budget = computeRejectionBudget(edgeCount, ((degree - 1) * (degree - 1)) / 2); budget > 0;) {
    let [edge, isSimple] = [0, true];
    for (; edge < edgeCount && isSimple; edge++) {
      const index = 2 * (edge + nextBelow(stream, edgeCount - edge)) + 1;
      const right = ends[index];
      ends[index] = ends[2 * edge + 1];
      ends[2 * edge + 1] = right;
      for (let other = edge - (edge % degree); other < edge; other++)
        if (ends[2 * other + 1] === right) isSimple = false;
    }
    if (isSimple) return true;
    budget -= edge;
  }
  return false;
}

function drawBipartite(stream: Stream, n: number, degree: number): RandomGraph {
  const ends = new Int32Array(2 * n * degree);
  if (2 * degree > n) {
    const complement = drawBipartite(stream, n, n - degree);
    for (let u = 0, next = 0; u < n; u++) {
      const excluded = getNeighbours(complement, u);
      for (let v = n, i = 0; v < 2 * n; v++) {
        if (excluded[i] === v) i++;
        else [ends[next++], ends[next++]] = [u, v];
      }
    }
    return { ...buildGraph(2 * n, ends), uniform: complement.uniform };
  }
  const fillCirculant = (): void => {
    for (let edge = 0; edge < n * degree; edge++) {
      ends[2 * edge] = Math.floor(edge / degree);
      ends[2 * edge + 1] = n + ((ends[2 * edge] + (edge % degree)) % n);
    }
  };
  fillCirculant();
  if (shuffleUntilSimple(stream, ends, degree)) return { ...buildGraph(2 * n, ends), uniform: "exact" };
  fillCirculant();
  switchEdges(stream, ends, n);
  return { ...buildGraph(2 * n, ends), uniform: "approximate" };
}

/** A uniformly random regular bipartite graph, with the vertices 0 to n - 1 on the left and n to 2n - 1 on the right. */
export function randomBipartite(
  n: number,
  degree: number,
  ...rest: [options?: RandomGraphOptions]
): RandomGraph {
  const options = parseOptions(randomGraphSchema, rest);
  checkGraphSize(2 * checkInteger("n", n, 0), n * checkInteger("the degree d", degree, 0, n));
  return drawBipartite(createGraphStream(options), n, degree);
}
