// The bounds of Efthymiou and Feng whose constants are explicit. docs/analysis.md lists the corrections made here.
import { parseOptions } from "../core/schema.ts";
import { maxDegree } from "../graph/graph.ts";
import type { Model } from "../models/model.ts";
import { findFreeSites } from "./conflicts.ts";
import { knownFiguresSchema, type KnownFigures } from "./options.ts";

/** Upper bounds, except `spectralGap`. A bound is absent if one of its inputs is unknown, or if it overflows a double. */
export interface PaperBounds {
  /** Matchings: Lemma 8.2. */
  spectralIndependence?: number;
  /** The proof of Theorem 4.2, or Theorem 8.4. */
  marginalStability?: number;
  /** A lower bound: Lemma A.1. */
  spectralGap?: number;
  /** Equations (21), (22) and (23). */
  tensorisationCrude?: number;
  tensorisationFromIndependence?: number;
  tensorisationFromGap?: number;
  /** Theorem 4.7, where the block is large enough for it. */
  blockFactorisation?: number;
  /** Equation (3), with the minimum of the tensorisation constants. */
  mixingTime?: number;
}

/** Evaluates the paper's bounds on an instance. Those that assume one fugacity are left out under per-site weights. */
export function paperBounds(fullModel: Model, ...rest: [known?: KnownFigures]): PaperBounds {
  const { model, count: n, maxFugacity } = findFreeSites(fullModel);
  const known = parseOptions(knownFiguresSchema, rest);
  if (n === 0) return {};
  const { eta = NaN, phi = NaN, spectralGap = NaN, logLeast = NaN, blockSize = NaN, xi = 1 } = known;
  const lambda = model.weights?.some((weight) => weight !== maxFugacity) ? NaN : maxFugacity;
  const degree = maxDegree(model.graph);
  const isMatching = model.siteType === "edge";
  const computeIndependenceBound = (fugacity: number): number =>
    isMatching ? 2 * Math.sqrt(1 + fugacity * degree) : Infinity;
  const spread = 1 + lambda + 1 / lambda;

  // The paper takes at least two sites, and so at least three states.
  const multiSiteFactor = n > 1 ? 1 : NaN;
  const tensorisation = {
    tensorisationCrude: 2 * n ** 2 * spread ** (2 * n + 2),
    tensorisationFromIndependence: 3 * Math.log(spread) * ((1 + lambda) * n) ** (2 + 2 * eta),
    tensorisationFromGap: (multiSiteFactor * -3 * logLeast) / (n * spectralGap),
  };
  const minTensorisation = Math.min(...Object.values(tensorisation).filter(Number.isFinite));

  // No influence is above lambda / (1 + lambda), which bounds the complete spectral independence of any model.
  const maxBiasedFugacity = maxFugacity * (1 + xi);
  const complete = Math.min(
    computeIndependenceBound(maxBiasedFugacity),
    ((n - 1) * maxBiasedFugacity) / (1 + maxBiasedFugacity),
  );
  const inverseAlpha = Math.max(
    2 * complete,
    1 + Math.log(2 * (known.marginalStability ?? NaN)) / Math.log1p(xi),
  );
  const blockFits = inverseAlpha <= blockSize && blockSize < n;

  const bounds = {
    spectralIndependence: computeIndependenceBound(maxFugacity),
    marginalStability: isMatching
      ? (lambda + 2) ** 3 * degree ** 2
      : Math.max(maxFugacity, (1 + maxFugacity) ** (degree + 1) - maxFugacity),
    spectralGap: (1 - phi) ** (2 + 2 * eta) / n ** (1 + 2 * eta),
    ...tensorisation,
    blockFactorisation: blockFits ? ((Math.E * n) / blockSize) ** (1 + inverseAlpha) : NaN,
    mixingTime: Math.ceil(minTensorisation * n * (Math.log(-logLeast) + Math.LN2 + 2)),
  };
  return Object.fromEntries(Object.entries(bounds).filter(([, bound]) => Number.isFinite(bound)));
}
