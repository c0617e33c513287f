// The conditions under which Galanis, Goldberg and Stewart prove that polymer dynamics samples the Potts model.
import { exp, expm1, log, log1p } from "../core/elementary.ts";
import type { Job } from "../engine/job.ts";
import { components } from "../graph/components.ts";
import { degree, type Graph } from "../graph/graph.ts";
import type { PottsModel } from "../models/model.ts";
import type { Expansion } from "./expansion.ts";
import { MAX_TABULATED_VERTICES, PolymerTables } from "./polymer-tables.ts";

/** The two are equal where the value is exact. `upper` is Infinity where there is no bound. */
export interface Bracket {
  lower: number;
  upper: number;
}

export interface Condition {
  /** At the model's beta; null where the bracket does not decide. */
  holds: boolean | null;
  leastBeta: Bracket;
  /** `exact`; `bounds`, both proved; or `estimate`, where the upper end depends on a spectral estimate of the expansion. */
  status: "exact" | "bounds" | "estimate";
}

export interface PolymerConditions {
  /** Weights at most exp(-tau * total degree), by way of tau = expansion * beta, as in their Theorem 9. */
  sampling: Condition & { requiredTau: number; tau: Bracket };
  /** Their Definition 7, which holds where theta is below 1. */
  mixing: Condition & { theta: Bracket };
  /** On small graphs: the largest weight on one edge, which must be at most 1 for their dynamics to be defined. */
  edgeMass?: { value: number; leastBeta: number };
}

/**
 * For a connected graph, a bound on the total weight of the colourings that are not monochromatic, where a monochromatic
 * one weighs 1 and one vertex keeps its colour. It is the weight that they have on a spanning tree.
 */
export function computeExcitationBound({ graph, q, beta }: PottsModel): number {
  return expm1((graph.vertexCount - 1) * log1p((q - 1) * exp(-beta)));
}

const MAX_BETA = 1e12;

/** The minimum beta at which a decreasing function is below 1. */
async function leastBeta(evaluate: (beta: number) => number, job: Job): Promise<number> {
  if (evaluate(0) < 1) return 0;
  let [low, high] = [0, 2];
  for (; !(evaluate(high) < 1); [low, high] = [high, 4 * high]) if (high > MAX_BETA) return Infinity;
  for (; high - low > 1e-6 * high; await job.checkpoint()) {
    const middle = (low + high) / 2;
    if (evaluate(middle) < 1) high = middle;
    else low = middle;
  }
  return high;
}

/** A lower bound on theta from singleton polymers, as a function of beta. */
function createLowerThetaBound(graph: Graph, q: number, minDegree: number): (beta: number) => number {
  const { vertexCount: n, offsets, neighbours } = graph;
  // Uses only the vertex with the largest fraction of minimum-degree neighbours, so each evaluation reads one row.
  let [best, maxFraction] = [0, 0];
  for (let v = 0; v < n; v++) {
    let minDegreeCount = Number(degree(graph, v) === minDegree);
    for (let i = offsets[v]; i < offsets[v + 1]; i++)
      minDegreeCount += Number(degree(graph, neighbours[i]) === minDegree);
    if (minDegreeCount > maxFraction * degree(graph, v))
      [best, maxFraction] = [v, minDegreeCount / degree(graph, v)];
  }
  const degrees = [best, ...neighbours.subarray(offsets[best], offsets[best + 1])].map((v) =>
    degree(graph, v),
  );
  return (beta) => ((q - 1) * degrees.reduce((sum, d) => sum + d * exp(-beta * d), 0)) / degrees[0];
}

/**
 * An upper bound on theta from the expansion. Over the connected sets at one vertex, 2^-(total degree) sums to at most 1
 * (each is a cluster of percolation at p = 1/2 with at least that probability), and a polymer has at most 2 |E| vertices in reach.
 */
function createExpansionThetaBound(alpha: number, q: number, minDegree: number): (beta: number) => number {
  return (beta) => {
    const decay = alpha * beta - log(2) - log(q - 1) / minDegree;
    const maximiser = Math.max(minDegree, 1 / decay);
    return decay > 0 ? 2 * maximiser * exp(-decay * maximiser) : Infinity;
  };
}

function evaluateCondition(beta: number, { lower, upper }: Bracket): boolean | null {
  return beta >= upper ? true : beta < lower ? false : null;
}

/** Both conditions for a connected graph of at least 3 vertices, given its expansion. On other graphs, undefined. */
export async function computePolymerConditions(
  model: PottsModel,
  expansion: Expansion,
  job: Job,
): Promise<PolymerConditions | undefined> {
  const { graph, q, beta } = model;
  if (graph.vertexCount < 3 || components(graph).count > 1) return undefined;
  const requiredTau = 3 * (log(8 * (q - 1)) + 3);
  const samplingBeta = { lower: requiredTau / expansion.upper, upper: requiredTau / expansion.lower };
  const sampling: PolymerConditions["sampling"] = {
    holds: evaluateCondition(beta, samplingBeta),
    leastBeta: samplingBeta,
    status: expansion.exact ? "exact" : "estimate",
    requiredTau,
    tau: { lower: beta * expansion.lower, upper: beta * expansion.upper },
  };

  if (graph.vertexCount <= MAX_TABULATED_VERTICES) {
    const tables = new PolymerTables(graph);
    const { theta, edgeMass } = tables.computeQuantities(q, beta);
    const minBeta = await leastBeta((trialBeta) => tables.computeQuantities(q, trialBeta).theta, job);
    return {
      sampling,
      mixing: {
        holds: theta < 1,
        leastBeta: { lower: minBeta, upper: minBeta },
        status: "exact",
        theta: { lower: theta, upper: theta },
      },
      edgeMass: {
        value: edgeMass,
        leastBeta: await leastBeta((trialBeta) => tables.computeQuantities(q, trialBeta).edgeMass, job),
      },
    };
  }

  let minDegree = Infinity;
  for (let v = 0; v < graph.vertexCount; v++) minDegree = Math.min(minDegree, degree(graph, v));
  const computeLowerTheta = createLowerThetaBound(graph, q, minDegree);
  const computeTreeBound = (trialBeta: number): number =>
    (graph.edgeCount * computeExcitationBound({ ...model, beta: trialBeta })) / minDegree;
  const computeExpansionBound = createExpansionThetaBound(expansion.lower, q, minDegree);
  const computeUpperTheta = (trialBeta: number): number =>
    Math.min(computeTreeBound(trialBeta), computeExpansionBound(trialBeta));
  const mixingBeta = {
    lower: await leastBeta(computeLowerTheta, job),
    upper: await leastBeta(computeUpperTheta, job),
  };
  const usesEstimate =
    !expansion.exact &&
    [beta, mixingBeta.upper].some(
      (trialBeta) => computeExpansionBound(trialBeta) < computeTreeBound(trialBeta),
    );
  return {
    sampling,
    mixing: {
      holds: evaluateCondition(beta, mixingBeta),
      leastBeta: mixingBeta,
      status: usesEstimate ? "estimate" : "bounds",
      theta: { lower: computeLowerTheta(beta), upper: computeUpperTheta(beta) },
    },
  };
}
