import { InputError, NoAnswerError } from "../core/errors.ts";
import { createArgumentError, parseOptions } from "../core/schema.ts";
import { shouldRunInWorker, runInWorker } from "../engine/run-in-worker.ts";
import { Job, type RunOptions } from "../engine/job.ts";
import { siteCount } from "../graph/sites.ts";
import type { ErrorTarget, Estimate, Estimates, Expectations, PhaseEstimate } from "../methods/method.ts";
import { getDefaultSampleCount } from "../methods/sampled-draws.ts";
import { getMarginalCount, type Model } from "../models/model.ts";
import { getMarginalIndices, getSiteIndices } from "../models/parts.ts";
import { getDefinition, hasCapability, parseModel } from "../models/registry.ts";
import { planObservables, type ObservableFields, type ObservablePlan } from "../observables/index.ts";
import { Budget } from "../planner/budget.ts";
import { solveModel, type Provenance, type Solution } from "../planner/solve.ts";
import {
  addEstimates,
  getFieldError,
  getFixedStatistic,
  multiplyEstimates,
  scaleEstimate,
  scatterEstimates,
  truncateEstimates,
} from "./combine.ts";
import { DrawRequests } from "./draw-requests.ts";
import { estimateSchema, type EstimateOptions } from "./options.ts";
import { resolveMethod } from "./run-length.ts";

export interface EstimateResult extends Provenance, ObservableFields {
  /** Of the statistic: the occupied sites, or the monochromatic edges. */
  mean: Estimate;
  variance: Estimate;
  /** The mean as a fraction of the vertices (hard-core) or of the edges (matching, Potts). */
  density: Estimate;
  /** Hard-core: P(occupied) by vertex. Matching: P(used) by edge. Potts: P(ends agree) by edge. */
  marginals?: Estimates;
  /** Potts with pins: P(vertex v has colour c) at `v * q + c`. */
  colourMarginals?: Estimates;
  /** Matching: the fraction of the vertices that are uncovered. */
  monomerDensity?: Estimate;
  /** Potts: beta^2 Var(statistic) / n. */
  heatCapacity?: Estimate;
  /** If the result is a sum over coexisting phases: each with its probability and its mean, the likeliest first. */
  phases?: PhaseEstimate[];
}

type Field = { source: ErrorTarget["source"]; factor: number };

/** The `{ value, error }` fields of a model's result, each with the member of Expectations that it is computed from. */
function listFields(model: Model, { observables }: ObservablePlan): Record<string, Field> {
  const { scaled, stateMarginalsField } = getDefinition(model).getObservables(model);
  const createField = (source: Field["source"]): Field => ({ source, factor: 1 });
  return {
    mean: createField("mean"),
    variance: createField("variance"),
    ...scaled,
    ...Object.fromEntries(
      observables.flatMap(({ errorFields }) => errorFields.map((name) => [name, createField("draws")])),
    ),
    ...(!getDefinition(model).hasOnlyStateMarginals && { marginals: createField("marginals") }),
    ...(stateMarginalsField && { [stateMarginalsField]: createField("stateMarginals") }),
  };
}

function createTarget(model: Model, plan: ObservablePlan, name: string, value: number): ErrorTarget {
  const fields = listFields(model, plan);
  if (!Object.hasOwn(fields, name))
    throw createArgumentError("errorField", `one of ${Object.keys(fields).join(", ")}`, name);
  const { source } = fields[name];
  const factor = Math.abs(fields[name].factor);
  return {
    name: "error",
    value: value / factor,
    scale: factor,
    source,
    computeError: async (_, expectations) => getFieldError(expectations, source),
  };
}

/** A model with more joint phases than this lists none. */
const MAX_LISTED_PHASES = 64;

/** A phase of the full model is a choice of one phase in each part. */
function joinPhases(answers: Expectations[], pinnedStatistic: number): Pick<EstimateResult, "phases"> {
  const phaseCount = answers.reduce((product, { phases }) => product * (phases?.length ?? 1), 1);
  if (!answers.some(({ phases }) => phases) || phaseCount > MAX_LISTED_PHASES) return {};
  const certain = { value: 1, error: 0 };
  let joined = [{ probability: certain, mean: { value: pinnedStatistic, error: 0 } }];
  for (const { mean, phases = [{ probability: certain, mean }] } of answers)
    joined = joined.flatMap((a) =>
      phases.map((b) => ({
        probability: multiplyEstimates(a.probability, b.probability),
        mean: addEstimates([a.mean, b.mean], 0),
      })),
    );
  return { phases: joined.sort((a, b) => b.probability.value - a.probability.value) };
}

function joinParts(
  model: Model,
  { parts, reduction, provenance }: Solution<Expectations>,
  marginals: boolean,
): EstimateResult {
  const definition = getDefinition(model);
  const { scaled, stateMarginalsField } = definition.getObservables(model);
  const answers = parts.map(({ answer }) => answer);
  const moments = {
    mean: addEstimates(
      answers.map(({ mean }) => mean),
      getFixedStatistic(reduction),
    ),
    variance: addEstimates(
      answers.map(({ variance }) => variance),
      0,
    ),
  };
  const fields: Record<string, Estimate | Estimates> = { ...moments };
  for (const [name, { source, factor, offset }] of Object.entries(scaled))
    fields[name] = scaleEstimate(moments[source], factor, offset);
  if (marginals && stateMarginalsField) {
    const stateCount = definition.getStateCount(model);
    const blocks = parts.map(({ part, answer }) => {
      // A part that omits them has symmetric states.
      const length = siteCount(part.model) * stateCount;
      const estimates = answer.stateMarginals ?? {
        values: new Float64Array(length).fill(1 / stateCount),
        errors: new Float64Array(length),
      };
      return { estimates, indices: getSiteIndices(part) };
    });
    fields[stateMarginalsField] = scatterEstimates(siteCount(model), stateCount, blocks, []);
  }
  if (marginals && !definition.hasOnlyStateMarginals) {
    const blocks = parts.map(({ part, answer }) => ({
      estimates: truncateEstimates(answer.marginals!, getMarginalCount(part.model)),
      indices: getMarginalIndices(part),
    }));
    fields.marginals = scatterEstimates(getMarginalCount(model), 1, blocks, reduction.occupied);
  }
  return { ...provenance, ...fields, ...joinPhases(answers, getFixedStatistic(reduction)) } as EstimateResult;
}

/**
 * Expectations under the model's distribution, each with one standard error: exact where that is cheap, else from
 * independent chains whose convergence was checked. If no method can be trusted, it throws a NoAnswerError.
 */
export async function estimate(model: Model, ...rest: [options?: EstimateOptions]): Promise<EstimateResult> {
  model = parseModel(model);
  const options = parseOptions(estimateSchema, rest);
  // A function cannot be sent to a worker.
  if (shouldRunInWorker(options) && !options.observables && !options.derived)
    return runInWorker("estimate", model, options);
  return estimateIn(new Job(options), model, options);
}

/** On more sites, planning is cheap beside a first run that may miss the target: its error is about sqrt(n) / 50. */
const MAX_SHORTCUT_SITES = 2e4;

/** Methods meet the target part by part. If the joined field misses it, they run again to this fraction of it. */
const TIGHTENINGS = [1, 1 / 2, 1 / 8];
/** For a field of the draws, each attempt already scales its rows by the last one's error: see DrawRequests. */
const DRAW_TIGHTENINGS = [1, 1, 1, 1 / 2];

/** `estimate`, as a step of a job that is under way. With `omitsObservables`, it gives only the moments and the marginals. */
export async function estimateIn(
  job: Job,
  model: Model,
  options: Omit<EstimateOptions, keyof RunOptions> & { omitsObservables?: boolean },
): Promise<EstimateResult> {
  const { error, errorField = "mean" } = options;
  const { method, ...runLength } = resolveMethod(options);
  if (error !== undefined && runLength.sweeps !== undefined)
    throw new InputError("give either error or sweeps, not both");
  if (error === undefined && options.errorField !== undefined)
    throw new InputError(`errorField ${errorField} requires error`);
  const plan: ObservablePlan = options.omitsObservables
    ? { observables: [], isRequested: false }
    : planObservables(model, options, errorField);
  const drawRequests = new DrawRequests(model, plan, errorField, job);
  const target = error === undefined ? undefined : createTarget(model, plan, errorField, error);
  const marginals =
    Boolean(options.marginals) || target?.source === "marginals" || target?.source === "stateMarginals";
  // Chains need about n / error^2 updates of each of the n sites, at a tenth of a unit of work each.
  const precisionWork =
    target?.source === "mean" ? (0.03 * getMarginalCount(model)) / (target.value * target.value) : 0;
  // Elimination is preferred wherever its moments are cheap, even if the default draws are not.
  const samples =
    plan.isRequested || !plan.layout?.siteClasses ? getDefaultSampleCount(model, plan.layout) : 0;
  const exactRequirements = {
    task: "estimate",
    samples,
    workPerSite: 3000 + precisionWork,
    spareWork: 5e8,
  } as const;
  const budget = new Budget(options.budget, model.graph);
  let reachedError = Infinity;
  for (const tightening of target?.source === "draws" ? DRAW_TIGHTENINGS : TIGHTENINGS) {
    const solution = await solveModel<Expectations>(
      model,
      {
        method,
        allowsShortcuts:
          target?.source === "mean" &&
          (siteCount(model) <= MAX_SHORTCUT_SITES || target.value >= Math.sqrt(siteCount(model)) / 50),
        exactRequirements,
        budget,
        runMethod: (selected, partModel, request, part) => {
          const stateMarginals =
            marginals &&
            !hasCapability(partModel, "colour-symmetric") &&
            getDefinition(partModel).getObservables(partModel).stateMarginalsField !== undefined;
          const partTarget = target && { ...target, value: tightening * target.value };
          return drawRequests.runMethod(selected, part, {
            ...request,
            ...runLength,
            marginals,
            stateMarginals,
            target: partTarget,
          });
        },
      },
      job,
    );
    const result = {
      ...joinParts(model, solution, marginals),
      ...(await drawRequests.estimateFields(solution)),
    };
    reachedError = getFieldError(result, errorField);
    if (reachedError <= (error ?? Infinity) * (1 + 1e-9)) return result;
  }
  throw new NoAnswerError(
    `the error of ${errorField} is ${reachedError.toPrecision(2)}, and did not fall to ${error}`,
  );
}
