// Annealing and tempering for a model with factors whose log weight is `coefficient * statistic`.
import { exp, expm1, log1p } from "../core/elementary.ts";
import { getBranchingNumber, type Graph } from "../graph/graph.ts";
import type { AnnealingPath, ModelDefinition } from "./definition.ts";

/**
 * From independent uniform states, which have the given log Z and mean, with |coefficient| = (exp(position) - 1) / `scale`.
 * `scale` is the largest range of the statistic in one table, so the strongest factor sets the first step.
 */
export function createCoolingPath(
  { logZ, mean }: { logZ: number; mean: number },
  coefficient: number,
  scale: number,
): AnnealingPath {
  const slope = Math.sign(coefficient) / (scale || 1);
  const length = log1p(Math.abs(coefficient) * (scale || 1));
  return {
    name: "beta 0",
    initialLogZ: logZ,
    initialSlope: slope * mean,
    initialMean: mean,
    length,
    getPoint: (position) => ({
      // The last point is not quite the target, so that hard constraints are still relaxed there.
      tilt: position < length * (1 - 1e-12) ? slope * expm1(position) - coefficient : -1e-14 * coefficient,
      gain: slope * exp(position),
      origin: 0,
    }),
  };
}

/** `edgeRange` is the typical range of the statistic in an edge's table. */
export function getCoolingRange(
  graph: Graph,
  coefficient: number,
  edgeRange: number,
): ReturnType<ModelDefinition["getTemperingRange"]> {
  const easyMagnitude = Math.min(
    Math.abs(coefficient) / 2,
    1 / (edgeRange * (1 + getBranchingNumber(graph))),
  );
  return {
    easyTilt: Math.sign(coefficient) * easyMagnitude - coefficient,
    getMaxStep: (tilt) => Math.abs(coefficient + tilt) / 2,
  };
}

/** In a tilted model a violated hard constraint costs this much log weight, less the tilt. exp(-50) is below rounding. */
export const CONSTRAINT_PENALTY = 50;
