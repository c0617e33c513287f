// Certified intervals for hard-core and matching models from trees of self-avoiding walks: see docs/weitz.md.
import { log1p } from "../../core/elementary.ts";
import { withArena } from "../../engine/backends.ts";
import { siteCount } from "../../graph/sites.ts";
import { getMarginalCount, removeNames, type OccupancyModel } from "../../models/model.ts";
import type { Estimate, Estimates, Method } from "../method.ts";
import { refineBounds, type WidthTarget } from "./refine-bounds.ts";
import { WalkForest, roundDown, roundUp } from "./forest.ts";
import { computeDeletionRanks, forEachHalfEdge, ROOT_FLOATS, walkProgram } from "./walker.ts";

/** Measured: annealing or averaging n sites on the 128-lane kernel costs about this times (n / half-width)^2. */
const STATISTICAL_WORK = 0.02;
/** The work for each site of initialising and checking the chains of any statistical method. */
const START_WORK = 2000;

function createAlternativeWorkModel(model: OccupancyModel): WidthTarget["estimateAlternativeWork"] {
  const sites = siteCount(model);
  return (halfWidth) => 1e6 + sites * (START_WORK + (STATISTICAL_WORK * sites) / (halfWidth * halfWidth));
}

function computeMarginalBounds(model: OccupancyModel, forest: WalkForest): Estimates {
  const lower = new Float64Array(getMarginalCount(model));
  const upper = new Float64Array(lower.length).fill(1);
  const intersectBounds = (site: number, low: number, high: number): void => {
    lower[site] = Math.max(lower[site], roundDown(low));
    upper[site] = Math.min(upper[site], roundUp(high));
  };
  const { results, terms } = forest;
  if (model.siteType === "vertex")
    for (let v = 0; v < lower.length; v++) intersectBounds(v, forest.getLowerTerm(v), forest.getUpperTerm(v));
  else {
    // Each end of an edge gives bounds: its term, over 1 plus the odds of that end.
    forEachHalfEdge(model.graph, (half, edge, v) => {
      const [low, high] = [results[ROOT_FLOATS * v], results[ROOT_FLOATS * v + 1]];
      intersectBounds(edge, terms[2 * half] / (1 + high), terms[2 * half + 1] / (1 + low));
    });
  }
  const values = lower.map((low, site) => (low + upper[site]) / 2);
  return { values, errors: values.map((value, site) => upper[site] - value), lower, upper };
}

/**
 * The variance is the derivative of the mean in log lambda. The derivatives of the two bounds do not bound it, so it is
 * an estimate: their midpoint, with their difference plus the width of the mean's own interval as its error.
 */
function estimateVarianceFromSlopes(
  { size, results }: WalkForest,
  vertexWeight: number,
  meanWidth: number,
): Estimate {
  let value = 0;
  let spread = 0;
  for (let offset = 0; offset < ROOT_FLOATS * size; offset += ROOT_FLOATS) {
    const [low, high] = [0, 1].map((side) => results[offset + 2 + side] / (1 + results[offset + side]) ** 2);
    value += (vertexWeight * (low + high)) / 2;
    spread += (vertexWeight * Math.abs(high - low)) / 2;
  }
  return { value: Math.max(0, value), error: spread + meanWidth };
}

export const weitz: Method = {
  name: "weitz",
  programs: [walkProgram],
  requiredCapabilities: ["exclusion"],
  manualTasks: ["estimate"],
  premium: 3,

  count: (namedModel, { epsilon, hasAlternatives, budget }, job) =>
    withArena(job.backend, async (arena) => {
      const model = removeNames(namedModel as OccupancyModel);
      // Z(G) = (1 + odds of v) Z(G - v), in both models.
      const forest = new WalkForest(
        { model, ranks: computeDeletionRanks(model.graph), edges: false },
        log1p,
        arena,
        job,
      );
      const alternativeWork = hasAlternatives ? createAlternativeWorkModel(model) : undefined;
      const logZ = await refineBounds(forest, {
        name: "epsilon",
        halfWidth: epsilon,
        estimateAlternativeWork: alternativeWork,
        budget,
      });
      return { guarantee: "certified", logZ };
    }),

  estimate: (namedModel, { target, marginals, budget }, job) =>
    withArena(job.backend, async (arena) => {
      const model = removeNames(namedModel as OccupancyModel);
      // A matched edge covers two vertices.
      const vertexWeight = model.siteType === "edge" ? 1 / 2 : 1;
      const trees = { model, ranks: null, edges: marginals && model.siteType === "edge" };
      const forest = new WalkForest(trees, (odds) => (vertexWeight * odds) / (1 + odds), arena, job);
      // The interval of the mean is the sum of those of the marginals, so its half-width bounds each of theirs.
      const mean = await refineBounds(forest, { name: "error", halfWidth: target?.value, budget });
      const width = mean.upper - mean.lower;
      return {
        guarantee: "certified",
        mean: { ...mean, error: width / 2 },
        variance: estimateVarianceFromSlopes(forest, vertexWeight, width),
        ...(marginals && { marginals: computeMarginalBounds(model, forest) }),
        details: { variance: "estimated from the derivatives of the bounds, not certified" },
      };
    }),
};
