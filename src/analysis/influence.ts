// The pairwise influence matrix, exactly, by variable elimination with one site pinned at a time.
import { InputError } from "../core/errors.ts";
import { parseOptions } from "../core/schema.ts";
import { Job, WORK_PER_SECOND } from "../engine/job.ts";
import { getBranchingNumber } from "../graph/graph.ts";
import { siteCount } from "../graph/sites.ts";
import { DIRECT_REQUEST } from "../methods/method.ts";
import { findCheapComponents, exact } from "../methods/exact/index.ts";
import { FREE, type Model, type OccupancyModel } from "../models/model.ts";
import { reduceModel, getSiteIndices } from "../models/parts.ts";
import { checkFreeSites, findFreeSites } from "./conflicts.ts";
import { loadEigenvalueSolver } from "./dense-spectrum.ts";
import { influenceSchema, type InfluenceOptions } from "./options.ts";
import { chi } from "./thresholds.ts";

const MAX_SITES = 500;
const WORK_BUDGET = 10 * WORK_PER_SECOND;

export interface Influence {
  /** The free sites, which index the rows and columns. No other site has or feels any influence. */
  sites: number[];
  /** At [w][u], P(u occupied | w occupied) - P(u occupied | w empty); 0 on the diagonal. The paper takes absolute values. */
  signed: Float64Array[];
  /** Of the matrix of absolute values. */
  spectralRadius: number;
  maxRowSum: number;
  /** The largest row sum of D^-1 |I| D, with D(u, u) = degree(u)^(1/chi). It bounds the spectral radius. */
  weightedNorm: number;
  signedLargestEigenvalue: number;
}

/** The marginals of the model, with one site pinned if `pin` is given. */
async function computeConditionalMarginals(
  model: OccupancyModel,
  job: Job,
  pin?: { site: number; spin: number },
): Promise<Float64Array> {
  const marginals = new Float64Array(siteCount(model));
  const pins = new Int16Array(marginals.length).fill(FREE);
  if (pin) pins[pin.site] = pin.spin;
  const { free } = reduceModel({ ...model, pins });
  if (siteCount(free.model) === 0) return marginals;
  const request = { ...DIRECT_REQUEST, marginals: true, scan: "sweep" } as const;
  const { values } = (await exact.estimate(free.model, request, job)).marginals!;
  getSiteIndices(free)!.forEach((site, index) => (marginals[site] = values[index]));
  return marginals;
}

/**
 * The influence matrix under the model's pins and fugacities, for up to 500 free sites if elimination is within its budget.
 * `branching` is the d of chi(d) in the weighted norm; the default is the graph's branching number.
 */
export async function influenceMatrix(
  fullModel: Model,
  ...rest: [options?: InfluenceOptions]
): Promise<Influence> {
  const free = checkFreeSites(findFreeSites(fullModel), MAX_SITES);
  const { model, count } = free;
  const options = parseOptions(influenceSchema, rest);
  const job = new Job(options);
  const exponent = 1 / chi(options.branching ?? getBranchingNumber(fullModel.graph));
  const demand = { task: "estimate", samples: 0, workPerSite: 1e3, spareWork: WORK_BUDGET / count } as const;
  if ((await findCheapComponents(model, demand, job)).includes(0))
    throw new InputError(
      `exact elimination for each of the ${count} sites is past the limit of ${WORK_BUDGET} operations`,
      "SIZE_LIMIT",
    );

  const marginals = await computeConditionalMarginals(model, job);
  const signed: Float64Array[] = [];
  for (let site = 0; site < count; site++) {
    job.reportProgress({ phase: "influences", done: site, total: count });
    const p = marginals[site];
    const occupied = await computeConditionalMarginals(model, job, { site, spin: 1 });
    // P(u | w empty) = (P(u) - p P(u | w occupied)) / (1 - p), which loses precision as p tends to 1.
    const empty =
      p < 0.99
        ? marginals.map((x, u) => (x - p * occupied[u]) / (1 - p))
        : await computeConditionalMarginals(model, job, { site, spin: 0 });
    signed.push(occupied.map((x, u) => (u === site ? 0 : x - empty[u])));
  }

  const absolute = signed.map((row) => row.map(Math.abs));
  const computeWeightedNorm = (weights: number[]): number =>
    Math.max(
      ...absolute.map((row, w) => row.reduce((sum, entry, u) => sum + entry * weights[u], 0) / weights[w]),
    );
  const computeMaxEigenvalue = await loadEigenvalueSolver();
  const sites = signed.map((_, site) => site);
  return {
    sites: sites.map(free.getFullIndex),
    signed,
    spectralRadius: computeMaxEigenvalue(absolute),
    maxRowSum: computeWeightedNorm(sites.map(() => 1)),
    weightedNorm: computeWeightedNorm(
      sites.map((site) => Math.max(1, free.listConflicts(site).length) ** exponent),
    ),
    signedLargestEigenvalue: computeMaxEigenvalue(signed),
  };
}
