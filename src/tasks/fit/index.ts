import * as v from "valibot";
import { gather } from "../../core/arrays.ts";
import { InputError, NoAnswerError } from "../../core/errors.ts";
import { numberSchema, optionsSchema, parseOptions } from "../../core/schema.ts";
import { shouldRunInWorker, runInWorker } from "../../engine/run-in-worker.ts";
import { Job } from "../../engine/job.ts";
import { runEntries } from "../../engine/run-options.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { getFugacity, type OccupancyModel } from "../../models/model.ts";
import { MAX_FUGACITY } from "../../models/occupancy.ts";
import { reduceModel, restrictPart, getSiteIndices, createFullPart, type Part } from "../../models/parts.ts";
import { getDefinition, parseOccupancyModel } from "../../models/registry.ts";
import { resolveSiteValues, siteValuesSchema } from "../../models/site-values.ts";
import { quoteSite, siteName } from "../../models/sites.ts";
import type { Provenance } from "../../planner/solve.ts";
import { estimateEntries } from "../options.ts";
import { findViolatedClique } from "./feasibility.ts";
import { minimiseDual } from "./minimise-dual.ts";

const fitSchema = optionsSchema({
  /** The target occupation probabilities, by site name or for every site in order. Other sites keep their fugacity. */
  targets: siteValuesSchema,
  /** The maximum distance of a marginal from its target. Default 0.005, or no limit with `relativeTolerance`. */
  tolerance: v.optional(numberSchema(1e-9, 0.5)),
  /** The maximum distance of a marginal from its target, as a fraction of that target. With `tolerance`, both hold. */
  relativeTolerance: v.optional(numberSchema(1e-9, 0.5)),
  /** The algorithm for the marginals. Default `auto`. */
  method: estimateEntries.method,
  ...runEntries,
});

export type FitOptions = v.InferInput<typeof fitSchema>;

export interface FitResult extends Provenance {
  /** The fugacity of every site, in order: pass it as `weights`. */
  weights: Float64Array;
  /** The greatest distance of a marginal from its target; where marginals are sampled, with three standard errors added. */
  deviation: number;
  /** The same, with each distance divided by its target. */
  relativeDeviation: number;
}

export const DEFAULT_TOLERANCE = 0.005;

/** A neighbourhood of this many vertices is always quick to solve exactly. */
const NEIGHBOURHOOD_SIZES = { vertex: 30, edge: 16 };
const MAX_QUOTED_SITES = 6;

/** The part of a model within a few steps of a site. Targets that are infeasible there are infeasible in the full model. */
function extractNeighbourhood(model: OccupancyModel, site: number): Part<OccupancyModel> {
  const { offsets, neighbours } = model.graph;
  const near = new Set([model.siteType === "vertex" ? site : edgeEnds(model.graph)[2 * site]]);
  for (const v of near) {
    for (let i = offsets[v]; i < offsets[v + 1] && near.size < NEIGHBOURHOOD_SIZES[model.siteType]; i++)
      near.add(neighbours[i]);
  }
  return restrictPart(createFullPart(model), (v) => near.has(v));
}

const selectValues = (values: Float64Array, sites: Int32Array | null): Float64Array =>
  sites ? gather(values, sites) : values;

/**
 * Fugacities under which each listed site is occupied with its target probability: in a CSMA network, the link rates
 * for target throughputs. Targets that are proved infeasible are an InputError; any other failure is a NoAnswerError.
 */
export async function fit(model: OccupancyModel, ...rest: [options: FitOptions]): Promise<FitResult> {
  model = parseOccupancyModel(model);
  const options = parseOptions(fitSchema, rest);
  if (shouldRunInWorker(options)) return runInWorker("fit", model, options);
  const { relativeTolerance, tolerance = relativeTolerance ? Infinity : DEFAULT_TOLERANCE } = options;
  const getTolerance = (target: number): number =>
    relativeTolerance ? Math.min(tolerance, relativeTolerance * target) : tolerance;
  const job = new Job(options);
  const fullTargets = resolveSiteValues(model, "target", options.targets, numberSchema(0, 1));
  const weights = fullTargets.map((target, site) =>
    Number.isNaN(target) || model.pins?.[site] === 1 ? getFugacity(model, site) : Math.ceil(target),
  );
  const { free, occupied } = reduceModel({ ...model, weights });
  const [freeModel, fullIndices] = [free.model, getSiteIndices(free)];
  const quote = (site: number): string => quoteSite(siteName(model, fullIndices ? fullIndices[site] : site));
  const throwInfeasible = (cause: string): never => {
    throw new InputError(`the targets cannot be met: ${cause}`, "INFEASIBLE");
  };

  const fixedMarginals = new Float64Array(fullTargets.length).fill(fullIndices ? 0 : NaN);
  for (const site of occupied) fixedMarginals[site] = 1;
  for (const site of fullIndices ?? []) fixedMarginals[site] = NaN;
  const conflictingSite = fullTargets.findIndex(
    (target, site) => Math.abs(target - fixedMarginals[site]) > getTolerance(target),
  );
  if (conflictingSite >= 0)
    throwInfeasible(
      `the pins hold ${quoteSite(siteName(model, conflictingSite))} at ${fixedMarginals[conflictingSite]}`,
    );

  const targets = selectValues(fullTargets, fullIndices);
  if (targets.includes(1))
    throwInfeasible(`no finite fugacity keeps ${quote(targets.indexOf(1))} always occupied; pin it instead`);
  const violatedClique = findViolatedClique(freeModel, targets);
  if (violatedClique) {
    const names =
      violatedClique.sites.slice(0, MAX_QUOTED_SITES).map(quote).join(", ") +
      (violatedClique.sites.length > MAX_QUOTED_SITES ? " and others" : "");
    throwInfeasible(
      `${names} exclude each other, so theirs must sum to less than 1, not ${Number(violatedClique.sum.toPrecision(6))}`,
    );
  }

  const { best, infeasible, atLimit, failure } = await minimiseDual(
    freeModel,
    targets,
    getTolerance,
    options.method,
    job,
  );
  if (!best) throw failure;
  if (infeasible || best.toleranceRatio > 1) {
    const near = extractNeighbourhood(freeModel, best.worstSite);
    if (
      infeasible ||
      (
        await minimiseDual(
          near.model,
          selectValues(targets, getSiteIndices(near)),
          getTolerance,
          "exact",
          job,
        )
      ).infeasible
    ) {
      throwInfeasible(
        `around ${quote(best.worstSite)} they ask for more than any mixture of ${getDefinition(model).exclusion!.configurationName} gives`,
      );
    }
    if (atLimit !== undefined)
      throwInfeasible(`${quote(atLimit)} would need a fugacity above the limit of ${MAX_FUGACITY}`);
    const reason = failure
      ? `, and beyond that ${failure.message}`
      : ". They may be impossible; try lower targets or a wider tolerance";
    throw new NoAnswerError(
      `the fit came no closer than ${best.deviation.toPrecision(2)} to the targets, at ${quote(best.worstSite)}${reason}`,
    );
  }

  best.weights.forEach((weight, site) => (weights[fullIndices ? fullIndices[site] : site] = weight));
  const { version, backend, method, guarantee } = best.result;
  const { deviation, relativeDeviation } = best;
  return { version, seed: job.seed, backend, method, guarantee, weights, deviation, relativeDeviation };
}
