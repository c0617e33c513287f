// Chooses how to solve one core component, spending at most half of the possible saving on the search.
import { HARDCORE } from "../../../assembly/elimination/forest.ts";
import type { Job } from "../../engine/job.ts";
import { measureTree, type MeasuredTree, type CostModel } from "./cost.ts";
import { findMinimumDegreeOrder, buildContractionTree } from "./order.ts";
import type { CoreComponent } from "./core.ts";
import { MAX_REFINED_VARIABLES, refineTree, estimateRotationWork } from "./refine.ts";
import { MAX_STATES, STATE_WORK, planFrontier, type FrontierPlan } from "./frontier.ts";
import { getKernelKind } from "./tables.ts";

export interface Schedule {
  component: CoreComponent;
  strategy: MeasuredTree | FrontierPlan;
  /** Whether it needs a separate exponent for each entry. */
  extendedRange: boolean;
  work: number;
  bytes: number;
}

export interface ScheduleBudget {
  work: number;
  bytes: number;
}

/** An order with fewer products for each edge than this is not improved. */
const ACCEPTABLE_PRODUCTS_PER_EDGE = 3000;
/** An initial order is improved only if its work is at most about budget^this. */
const MAX_WORK_EXPONENT = 1.45;

/** The sweep count of each annealing round, and the largest observed gain of that round and the later ones. */
const ROUNDS = [
  [128, 2 ** 16],
  [512, 2 ** 13],
  [2048, 2 ** 10],
  [8192, 2 ** 8],
  [16384, 64],
  [16384, 8],
  [65536, 2],
  [262144, 1],
];

/** The maximum width of an initial order that annealing could bring within `work`. */
export function getMaxInitialWidth(costModel: CostModel, work: number): number {
  let width = 2;
  for (let entries = 1; entries < work; entries *= costModel.typicalStateCount) width += MAX_WORK_EXPONENT;
  return Math.min(56, Math.floor(width));
}

export class Scheduler {
  best: Schedule | undefined;
  /** The work spent on the search itself. */
  searchWork = 0;
  private readonly maxDoubleWidth: number;
  private bestTree: Schedule | undefined;

  /** Finds an initial order, in time about linear in the size of the component. */
  constructor(
    private readonly component: CoreComponent,
    private readonly costModel: CostModel,
    private readonly budget: ScheduleBudget,
  ) {
    this.maxDoubleWidth = costModel.getMaxDoubleWidth(component);
    const maxWidth = getMaxInitialWidth(costModel, budget.work);
    this.considerOrder(findMinimumDegreeOrder(component.vertices.length, component, maxWidth));
  }

  get isWithinBudget(): boolean {
    const { best, budget } = this;
    return best !== undefined && best.work <= budget.work && best.bytes <= budget.bytes;
  }

  get isAcceptable(): boolean {
    const maxProducts = ACCEPTABLE_PRODUCTS_PER_EDGE * this.component.first.length;
    return this.isWithinBudget && this.best!.strategy.size.products < maxProducts;
  }

  async improveSchedule(job: Job): Promise<void> {
    const { component } = this;
    // On lattices, breadth-first order or the input order beats minimum degree.
    const breadthFirst = component.vertices.map((_, variable) => variable);
    const inputOrder = breadthFirst.toSorted((u, v) => component.vertices[u] - component.vertices[v]);
    const orders = [inputOrder, breadthFirst];
    for (const order of orders) {
      await job.checkpoint();
      this.considerOrder(order);
    }
    await this.annealTree(job);
    for (const order of getKernelKind(this.costModel.model) === HARDCORE ? orders : []) {
      const maxStates = Math.min(MAX_STATES, this.maxSaving / 2 / STATE_WORK);
      if (!this.isAcceptable && maxStates > 2 * order.length)
        this.considerStrategy(await planFrontier(component, order, maxStates, job));
    }
  }

  /** The work that a better plan could save. */
  private get maxSaving(): number {
    return this.isWithinBudget ? this.best!.work : this.budget.work;
  }

  private async annealTree(job: Job): Promise<void> {
    const { component, costModel, budget } = this;
    if (component.vertices.length > MAX_REFINED_VARIABLES) return;
    for (const [round, [sweepCount, maxGain]] of ROUNDS.entries()) {
      if (!this.bestTree) return;
      const { strategy, extendedRange, work, bytes } = this.bestTree;
      const excess = Math.max(work / budget.work, bytes / budget.bytes);
      const roundWork = sweepCount * estimateRotationWork(component);
      if (excess > maxGain || this.searchWork + roundWork > this.maxSaving / 2) return;
      this.searchWork += roundWork;
      const start = (strategy as MeasuredTree).tree;
      const tree = await refineTree(component, start, costModel, extendedRange, { sweepCount, round }, job);
      this.considerStrategy(measureTree(costModel.model, component, tree));
    }
  }

  private considerOrder(order: number[] | undefined): void {
    const tree = order && buildContractionTree(this.component, order);
    if (tree) this.considerStrategy(measureTree(this.costModel.model, this.component, tree));
  }

  private considerStrategy(strategy: MeasuredTree | FrontierPlan | undefined): void {
    if (!strategy) return;
    const { component, costModel } = this;
    const extendedRange = strategy.size.width > this.maxDoubleWidth;
    const listBytes = "tree" in strategy ? 0 : 8 * strategy.size.products;
    const schedule = {
      component,
      strategy,
      extendedRange,
      work: costModel.estimateWork(strategy.size, extendedRange),
      bytes: costModel.estimateBytes(strategy.size, extendedRange) + listBytes,
    };
    if (this.isBetter(schedule, this.best)) this.best = schedule;
    if ("tree" in strategy && this.isBetter(schedule, this.bestTree)) this.bestTree = schedule;
  }

  private isBetter(schedule: Schedule, other: Schedule | undefined): boolean {
    if (!other) return true;
    return Math.max(schedule.bytes, other.bytes) > this.budget.bytes
      ? schedule.bytes < other.bytes
      : schedule.work < other.work;
  }
}
