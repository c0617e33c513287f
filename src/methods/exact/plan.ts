// Selects the components that elimination can solve within a budget, and plans them before any table is allocated.
import { InputError } from "../../core/errors.ts";
import { WORK_PER_SECOND, type Job } from "../../engine/job.ts";
import { MIB } from "../../engine/resources.ts";
import { components } from "../../graph/components.ts";
import { degree, edgeEnds } from "../../graph/graph.ts";
import { FREE, type Model } from "../../models/model.ts";
import { usesFactors } from "../../models/registry.ts";
import { formatDuration } from "../../engine/duration.ts";
import { Compiler, type Plan } from "./compile.ts";
import { MEMORY_LIMIT, CostModel, type TableUsage } from "./cost.ts";
import { CoreDecomposition } from "./core.ts";
import { getMaxInitialWidth, Scheduler, type Schedule } from "./schedule.ts";
import { exceedsWidth, MIN_SCREENED_VERTICES } from "./screen.ts";

/** The maximum work of elimination: about twenty minutes. */
export const WORK_LIMIT = 1200 * WORK_PER_SECOND;

/** A component may cost `workPerSite` for each vertex and edge, plus the unused part of `spareWork`. */
export interface Budget {
  workPerSite: number;
  spareWork: number;
}

export interface PartialPlan {
  /** For each component, 1 if the plan covers it. */
  covered: Uint8Array;
  plan: Plan;
}

const CHECKPOINT_SITES = 2 ** 14;

/** The number of vertices and edges in each component. */
function countSites({ graph }: Model): Float64Array {
  const { count, labels } = components(graph);
  const sites = new Float64Array(count);
  for (let v = 0; v < graph.vertexCount; v++) sites[labels[v]] += 1 + degree(graph, v) / 2;
  return sites;
}

function throwLimitError(best: Schedule | undefined): never {
  if (best && best.work > WORK_LIMIT && best.bytes <= MEMORY_LIMIT) {
    const message = `exact elimination would take about ${formatDuration(best.work)}; the limit is ${formatDuration(WORK_LIMIT)}`;
    throw new InputError(message, "SIZE_LIMIT");
  }
  const isKnown = best && best.bytes <= 1000 * MEMORY_LIMIT;
  const required = isKnown ? `about ${Math.ceil(best.bytes / MIB)} MiB` : "far more";
  const message = `the memory limit of exact elimination is ${MEMORY_LIMIT / MIB} MiB, and at this treewidth its tables need ${required}`;
  throw new InputError(message, "MEMORY_LIMIT");
}

/** Plans every tree and each component within the budget. `onOverBudget` gets the best schedule of each other. */
export async function planComponents(
  model: Model,
  use: TableUsage,
  { workPerSite, spareWork }: Budget,
  job: Job,
  onOverBudget?: (best: Schedule | undefined) => void,
): Promise<PartialPlan> {
  const { count, labels, vertices, starts } = components(model.graph);
  const costModel = new CostModel(model, use);
  const sites = countSites(model);
  const covered = new Uint8Array(count).fill(1);
  const getSize = (c: number): number => starts[c + 1] - starts[c];
  const isTree = (c: number): boolean => !usesFactors(model) && sites[c] === 2 * getSize(c) - 1;
  const getWorkBudget = (c: number): number =>
    isTree(c) ? WORK_LIMIT : Math.min(WORK_LIMIT, workPerSite * sites[c] + Math.max(0, spareWork));

  let cells: Int16Array | undefined;
  for (let c = 0; c < count; c++) {
    if (getSize(c) < MIN_SCREENED_VERTICES || isTree(c)) continue;
    cells ??= new Int16Array(labels.length);
    if (exceedsWidth(model, c, getMaxInitialWidth(costModel, getWorkBudget(c) / getSize(c)), cells)) {
      onOverBudget?.(undefined);
      covered[c] = 0;
    }
    await job.checkpoint();
  }

  const compiler = new Compiler(model);
  if (!covered.includes(1)) return { covered, plan: compiler.finish(new Int32Array(0), 0, 0) };
  const core = new CoreDecomposition(model, labels, covered);
  let [work, bytes, sitesSinceCheckpoint] = [0, 0, 0];
  for (let c = 0; c < count; c++) {
    if (!covered[c] || (isTree(c) && !model.pins)) continue;
    const schedules: Schedule[] = [];
    const remaining = { work: getWorkBudget(c), bytes: MEMORY_LIMIT - (costModel.retainsTables ? bytes : 0) };
    for (let i = starts[c]; i < starts[c + 1] && covered[c]; i++) {
      const component = core.takeComponent(vertices[i]);
      if (!component) continue;
      const scheduler = new Scheduler(component, costModel, remaining);
      if (!scheduler.isAcceptable) await scheduler.improveSchedule(job);
      spareWork -= scheduler.searchWork;
      if (scheduler.isWithinBudget) {
        schedules.push(scheduler.best!);
        remaining.work -= scheduler.best!.work;
        if (costModel.retainsTables) remaining.bytes -= scheduler.best!.bytes;
      } else {
        onOverBudget?.(scheduler.best);
        covered[c] = 0;
      }
    }
    if ((sitesSinceCheckpoint += sites[c]) > CHECKPOINT_SITES) {
      sitesSinceCheckpoint = 0;
      await job.checkpoint();
    }
    if (!covered[c]) continue;
    let cost = 0;
    for (const schedule of schedules) {
      compiler.add(schedule);
      cost += schedule.work;
      bytes = costModel.retainsTables ? bytes + schedule.bytes : Math.max(bytes, schedule.bytes);
    }
    work += cost;
    spareWork -= Math.max(0, cost - workPerSite * sites[c]);
  }
  return { covered, plan: compiler.finish(core.links, work, bytes) };
}

/** The plan for the full model. Throws an InputError with the required work or memory if that exceeds the limits. */
export async function planAll(model: Model, use: TableUsage, job: Job): Promise<Plan> {
  return (
    await planComponents(model, use, { workPerSite: 0, spareWork: 2 * WORK_LIMIT }, job, throwLimitError)
  ).plan;
}

/** The plan renumbered for `part`, if that is the model of the covered components of `fullModel`, in their order. */
export function planForPart(fullModel: Model, { covered, plan }: PartialPlan, part: Model): Plan | undefined {
  if (part === fullModel) return covered.includes(0) ? undefined : plan;
  const { labels } = components(fullModel.graph);
  const [ends, partEnds] = [edgeEnds(fullModel.graph), edgeEnds(part.graph)];
  const vertices = new Int32Array(fullModel.graph.vertexCount);
  const edges = new Int32Array(fullModel.graph.edgeCount);
  let [vertexCount, edgeCount] = [0, 0];
  for (let v = 0; v < vertices.length; v++) {
    if (!covered[labels[v]]) continue;
    if ((fullModel.pins?.[v] ?? FREE) !== (part.pins?.[vertexCount] ?? FREE)) return undefined;
    vertices[v] = vertexCount++;
  }
  for (let e = 0; e < edges.length; e++) {
    if (!covered[labels[ends[2 * e]]]) continue;
    for (let end = 0; end < 2; end++)
      if (vertices[ends[2 * e + end]] !== partEnds[2 * edgeCount + end]) return undefined;
    edges[e] = edgeCount++;
  }
  if (vertexCount !== part.graph.vertexCount || edgeCount !== part.graph.edgeCount) return undefined;

  const renumberRecords = (records: Int32Array): Int32Array => {
    let length = 0;
    const converted = new Int32Array(records.length);
    for (let i = 0; i < records.length; i += 3) {
      if (!covered[labels[records[i]]]) continue;
      converted[length++] = vertices[records[i]];
      converted[length++] = vertices[records[i + 1]] ?? -1;
      converted[length++] = edges[records[i + 2]] ?? -1;
    }
    return converted.subarray(0, length);
  };
  return { ...plan, links: renumberRecords(plan.links), leaves: renumberRecords(plan.leaves) };
}
