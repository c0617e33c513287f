// Repeated calls on one graph share a plan. It is cached only where its key determines it, so no result depends on the cache.
import { memoise } from "../../core/memo.ts";
import type { Job } from "../../engine/job.ts";
import type { Graph } from "../../graph/graph.ts";
import type { Model } from "../../models/model.ts";
import { getDefinition, usesFactors } from "../../models/registry.ts";
import type { TableUsage } from "./cost.ts";
import { planComponents, type Budget, type PartialPlan } from "./plan.ts";

/** Larger graphs are planned in a small fraction of a call, and their plans take too much memory to keep. */
const MAX_CACHED_EDGES = 1e5;
const MAX_PLANS_PER_GRAPH = 4;

const getPlans = memoise<Graph, Map<string, PartialPlan>>(() => new Map());

export async function planWithCache(
  model: Model,
  usage: TableUsage,
  budget: Budget,
  job: Job,
): Promise<PartialPlan> {
  // A count depends on the parameters through CostModel.getMaxDoubleWidth, and general factors through their tables.
  const isStructural = !model.pins && !usesFactors(model) && (usage.moments || usage.samples > 0);
  if (!isStructural || model.graph.edgeCount > MAX_CACHED_EDGES)
    return planComponents(model, usage, budget, job);
  const definition = getDefinition(model);
  const structure = [model.kind, definition.getCapabilities(model), definition.getStateCount(model)];
  const key = JSON.stringify([structure, usage, budget.workPerSite, budget.spareWork]);
  const plans = getPlans(model.graph);
  const plan = plans.get(key) ?? (await planComponents(model, usage, budget, job));
  plans.delete(key);
  plans.set(key, plan);
  if (plans.size > MAX_PLANS_PER_GRAPH) plans.delete(plans.keys().next().value!);
  return plan;
}
