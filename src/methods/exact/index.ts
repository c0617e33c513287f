// The method `exact`: variable elimination. See docs/counting.md.
import { withArena } from "../../engine/backends.ts";
import type { Job } from "../../engine/job.ts";
import type { Model } from "../../models/model.ts";
import { usesFactors } from "../../models/registry.ts";
import type { Count, Expectations, Method, Request } from "../method.ts";
import { addSampledDraws, getDefaultSampleCount, getSampleWork } from "../sampled-draws.ts";
import type { Plan } from "./compile.ts";
import type { TableUsage } from "./cost.ts";
import { getMaxLogRange } from "./factors.ts";
import { drawBatches, drawProgram } from "./sample.ts";
import { residueProgram } from "./integers.ts";
import { readMarginals } from "./marginals.ts";
import { planAll, planForPart, planComponents, type Budget, type PartialPlan } from "./plan.ts";
import { planWithCache } from "./plan-cache.ts";
import { computeLogPartition, Tables, WITH_MOMENTS } from "./tables.ts";

export interface ExactRequirements extends Budget {
  task: "sample" | "estimate" | "count";
  /** The number of samples, or of the draws of an estimate. */
  samples: number;
}

/** A count that comes with its plan, from which Z's digits can be computed without planning again. */
export interface ExactCount extends Count {
  plan: Plan;
}

/** The work budgets of the search for a plan when methods compete, plus a term for each vertex and edge. The last is unlimited. */
const SEARCH_BUDGETS = [8e9, 6e10];
const SEARCH_BUDGET_PER_ELEMENT = 1e5;

function getTableUsage(task: ExactRequirements["task"], samples: number, marginals: boolean): TableUsage {
  return { moments: task === "estimate", marginals: task === "estimate" && marginals, samples };
}

/** What `findCheapComponents` last planned, for the next call in the same job. */
const cachedPlans = new WeakMap<Job, [Model, PartialPlan]>();

/** For each component of `components(model.graph)`, 1 if `exact` solves it within its budget. */
export async function findCheapComponents(
  model: Model,
  requirements: ExactRequirements,
  job: Job,
): Promise<Uint8Array> {
  const usage = getTableUsage(requirements.task, requirements.samples, true);
  const partialPlan = await planWithCache(model, usage, requirements, job);
  cachedPlans.set(job, [model, partialPlan]);
  return partialPlan.covered;
}

/** The search for an order takes a fraction of the work that it may save, so its budget grows only as other methods prove costly. */
async function findPlan(
  model: Model,
  usage: TableUsage,
  { budget, hasAlternatives }: Request,
  job: Job,
): Promise<Plan> {
  if (!hasAlternatives) return planAll(model, usage, job);
  const cached = cachedPlans.get(job);
  const cachedPlan = cached && planForPart(cached[0], cached[1], model);
  if (cachedPlan) {
    cachedPlans.delete(job);
    return cachedPlan;
  }
  const [first, last] = SEARCH_BUDGETS.map(
    (work) => work + SEARCH_BUDGET_PER_ELEMENT * (model.graph.vertexCount + model.graph.edgeCount),
  );
  const reserveSearch = (searchBudget: number): Promise<void> =>
    budget.reserve({ work: 0, forecast: Math.min(searchBudget, budget.remainingWork / 2), isPilot: true });
  await reserveSearch(first);
  const { covered, plan } = await planComponents(model, usage, { workPerSite: 0, spareWork: first }, job);
  if (!covered.includes(0)) return plan;
  await reserveSearch(last);
  return planAll(model, usage, job);
}

async function reservePlan(model: Model, usage: TableUsage, request: Request, job: Job): Promise<Plan> {
  const plan = await findPlan(model, usage, request, job);
  await request.budget.reserve({ work: plan.work + usage.samples * getSampleWork(model) });
  return plan;
}

export const exact = {
  name: "exact",
  requiredCapabilities: [],
  handlesPerfectMatchings: true,
  programs: [drawProgram, residueProgram] as Method["programs"],
  premium: 8,
  exactTasks: ["sample", "estimate", "count"],

  async count(model, request, job): Promise<ExactCount> {
    const plan = await reservePlan(model, getTableUsage("count", 0, false), request, job);
    const value = await withArena(job.backend, (arena) => computeLogPartition(model, plan, arena, job));
    return { guarantee: "exact", logZ: { value, lower: value, upper: value }, plan };
  },

  async estimate(model, request, job): Promise<Expectations> {
    const { marginals } = request;
    const usage = getTableUsage("estimate", getDefaultSampleCount(model, request.drawLayout), marginals);
    const plan = await reservePlan(model, usage, request, job);
    const expectations: Expectations = await withArena(job.backend, async (arena) => {
      const tables = new Tables(model, plan, arena, WITH_MOMENTS, marginals);
      const { mean, variance } = await tables.fill(job);
      return {
        guarantee: "exact",
        mean: { value: mean, error: 0 },
        variance: { value: variance, error: 0 },
        ...(marginals && (await readMarginals(tables, job))),
      };
    });
    return addSampledDraws(model, expectations, request, (samples, seed) =>
      drawBatches(model, plan, samples, seed, job),
    );
  },

  async sample(model, request, job) {
    const { samples, seed } = request;
    const plan = await reservePlan(model, getTableUsage("sample", samples, false), request, job);
    // The tables are filled when samples are drawn, which is too late to report that there is no configuration.
    if (usesFactors(model) && getMaxLogRange(model) === Infinity)
      await withArena(job.backend, (arena) => computeLogPartition(model, plan, arena, job));
    return { guarantee: "exact", batches: () => drawBatches(model, plan, samples, seed, job) };
  },
} satisfies Method;
