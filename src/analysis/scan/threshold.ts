// The theoretical phase transition of a scanned model.
import { log1p } from "../../core/elementary.ts";
import { memoise } from "../../core/memo.ts";
import { checkArity, parseArgument, stringSchema } from "../../core/schema.ts";
import { isGeneratorSpec, listSides, parseSpec, type GeneratorSpec } from "../../graph/generators/spec.ts";
import { getBranchingNumber, degreeSequence, type Graph } from "../../graph/graph.ts";
import type { Model } from "../../models/model.ts";
import { hasCapability, isOccupancyModel, parseModel } from "../../models/registry.ts";
import { pottsTransition } from "../potts-transition.ts";
import { criticalFugacity } from "../thresholds.ts";

/** Each field is the critical value of one parameter, with the others fixed at the row's values. */
export interface Threshold {
  lambda?: number;
  d?: number;
  beta?: number;
  /** The graph family that the threshold applies to. */
  of: string;
}

/**
 * The fugacity at which hard squares order: a numerical value, not proved, as quoted by Vera, Vigoda and Yang,
 * "Improved bounds on the phase transition for the hard-core model in 2 dimensions".
 */
const HARD_SQUARES = 3.796;

const getTransitionCache = memoise<Graph, Map<number, number>>(() => new Map());

/** The point between `low` and `high` at which `isBelow` turns false, by bisection. */
export function findBoundary(isBelow: (x: number) => boolean, low: number, high: number): number {
  for (let step = 0; step < 100; step++) {
    const middle = (low + high) / 2;
    if (isBelow(middle)) low = middle;
    else high = middle;
  }
  return high;
}

/** The inverse of `criticalFugacity`, which falls from infinity at 1 and is at most 4 / (d - 1) from 2 on. */
function computeCriticalBranching(lambda: number): number {
  const high = 2 + 4 / lambda;
  return high > 1e12 ? Infinity : findBoundary((d) => criticalFugacity(d) > lambda, 1, high);
}

interface PlanarLattice {
  of: string;
  lambda?: number;
  /** Whether the Potts model is disordered at v = exp(beta) - 1, from duality and the star-triangle relation. */
  isDisordered(v: number, q: number): boolean;
}

const SQUARE: PlanarLattice = {
  of: "square lattice",
  lambda: HARD_SQUARES,
  isDisordered: (v, q) => v * v < q,
};
const PLANAR_LATTICES: Record<string, PlanarLattice> = {
  grid: SQUARE,
  torus: SQUARE,
  // Baxter's hard hexagons.
  triangular: {
    of: "triangular lattice",
    lambda: (11 + 5 * Math.sqrt(5)) / 2,
    isDisordered: (v, q) => v * v * (v + 3) < q,
  },
  honeycomb: { of: "honeycomb lattice", isDisordered: (v, q) => v * v * v < q * (3 * v + q) },
};

/** The threshold of a random graph with the same degrees says nothing about these. */
const FAMILIES_WITHOUT_THRESHOLD = ["cycle", "complete", "geometric", "points"];
const RANDOM_FAMILIES: Record<string, string> = {
  gnp: "G(n,d/n)",
  planted: "G(n,d/n)",
  regular: "random regular",
  bipartite: "random regular bipartite",
};

function computePottsThreshold(graph: Graph, q: number, lattice?: PlanarLattice): number {
  if (lattice) return log1p(findBoundary((v) => lattice.isDisordered(v, q), 0, q + 2));
  return getTransitionCache(graph).getOrInsertComputed(q, () => pottsTransition(q, degreeSequence(graph)));
}

/** Matchings have no transition, and none is known where fugacities differ from site to site. */
export function computeThreshold(model: Model, spec?: GeneratorSpec): Threshold | undefined {
  const { graph } = model;
  const family = spec?.kind ?? "";
  const sides = spec && listSides(spec);
  if (graph.edgeCount === 0 || FAMILIES_WITHOUT_THRESHOLD.includes(family)) return undefined;
  if (sides && (sides.length !== 2 || Math.min(...sides) < 2)) return undefined;
  const lattice = sides && PLANAR_LATTICES[family];
  const of = lattice?.of ?? RANDOM_FAMILIES[family] ?? "random, same degrees";
  if (hasCapability(model, "binary-spins")) {
    const { coupling, weights, field, fields, spins } = model;
    if (coupling <= 0 || weights || field !== 0 || fields || spins === "01") return undefined;
    // s s' = 2 [s = s'] - 1, so this is the Potts model with q = 2 at 2 beta J.
    return { beta: computePottsThreshold(graph, 2, lattice) / (2 * coupling), of };
  }
  if (hasCapability(model, "ferromagnetic"))
    return { beta: computePottsThreshold(graph, model.q, lattice), of };
  if (!isOccupancyModel(model) || model.siteType === "edge" || model.weights) return undefined;
  if (lattice) return lattice.lambda ? { lambda: lattice.lambda, of } : undefined;
  if (!(family in RANDOM_FAMILIES)) return { lambda: criticalFugacity(getBranchingNumber(graph)), of };
  const parent = ["regular", "bipartite"].includes(family) ? 1 : 0;
  return {
    lambda: criticalFugacity(spec!.values.d - parent),
    d: computeCriticalBranching(model.lambda) + parent,
    of,
  };
}

/** The model's theoretical phase transition. `source` is the generator's text, if the graph was generated. */
export function threshold(model: Model, source = "", ...extra: []): Threshold | undefined {
  checkArity(extra, 0);
  return computeThreshold(
    parseModel(model),
    isGeneratorSpec(parseArgument("source", stringSchema, source)) ? parseSpec(source) : undefined,
  );
}
