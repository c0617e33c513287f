// The work and memory of a contraction tree, computed before any table is allocated.
import { COUNT_SHIFT, IN_A, IN_B, IN_C } from "../../../assembly/elimination/circuit.ts";
import { log1p } from "../../core/elementary.ts";
import { SLAB_LIMIT } from "../../engine/arena.ts";
import { degree } from "../../graph/graph.ts";
import { getMaxFugacity, type Model, type PottsModel } from "../../models/model.ts";
import {
  getDefinition,
  getFactors,
  hasCapability,
  isOccupancyModel,
  usesFactors,
} from "../../models/registry.ts";
import type { ContractionTree } from "./order.ts";
import type { CoreComponent } from "./core.ts";
import { getMaxLogRange, getTypicalStateCount } from "./factors.ts";
import { traverseTree, type TreeVisitor } from "./traverse.ts";

/** The maximum memory of the tables, in bytes. */
export const MEMORY_LIMIT = SLAB_LIMIT - 20 * 2 ** 20;

/** The results that the tables must provide. */
export interface TableUsage {
  moments: boolean;
  marginals: boolean;
  samples: number;
}

export interface PlanSize {
  steps: number;
  products: number;
  /** The number of entries in all tables, and the maximum that are live at once. */
  entries: number;
  peak: number;
  /** The number of products in one entry: summed over the steps, and the maximum in any step. */
  terms: number;
  maxTerms: number;
  /** The maximum number of variables in a step. */
  width: number;
}

export const createEmptySize = (): PlanSize => ({
  steps: 0,
  products: 0,
  entries: 0,
  peak: 0,
  terms: 0,
  maxTerms: 1,
  width: 0,
});

export const getStateCount = (model: Model): number => getDefinition(model).getStateCount(model);

export const hasVertexTables = (model: Model): boolean => !hasCapability(model, "ferromagnetic");

export interface MeasuredTree {
  tree: ContractionTree;
  /** Each variable's index in the elimination order. */
  ranks: number[];
  size: PlanSize;
}

class SizeCounter implements TreeVisitor {
  readonly size = createEmptySize();
  readonly ranks: number[];
  private readonly pendingEntries: number[] = [];
  private liveEntries = 0;
  private summedCount = 0;

  constructor(
    component: CoreComponent,
    private readonly isMatching: boolean,
  ) {
    this.ranks = component.vertices.slice();
  }

  visitEdge(): void {
    this.pendingEntries.push(0);
  }

  visitVertex(): void {
    this.pendingEntries.push(0);
  }

  visitJoin(width: number, variables: Int32Array, roles: Int32Array): void {
    const { size, pendingEntries } = this;
    let products = 1;
    let entries = 1;
    let terms = 1;
    for (let i = 0; i < width; i++) {
      const stateCount = roles[i] >> COUNT_SHIFT;
      const isSharedVertex = this.isMatching && (roles[i] & (IN_A | IN_B)) === (IN_A | IN_B);
      products *= isSharedVertex ? 3 : stateCount;
      if (roles[i] & IN_C) {
        entries *= stateCount;
        if (isSharedVertex) terms *= 2;
      } else {
        terms *= isSharedVertex ? 3 : stateCount;
        this.ranks[variables[i]] = this.summedCount++;
      }
    }
    size.steps++;
    size.products += products;
    size.entries += entries;
    size.peak = Math.max(size.peak, (this.liveEntries += entries));
    size.terms += terms;
    size.maxTerms = Math.max(size.maxTerms, terms);
    size.width = Math.max(size.width, width);
    this.liveEntries -= pendingEntries.pop()! + pendingEntries.pop()!;
    pendingEntries.push(entries);
  }
}

export function measureTree(
  model: Model,
  component: CoreComponent,
  tree: ContractionTree,
): MeasuredTree | undefined {
  const counter = new SizeCounter(component, model.siteType === "edge");
  const identity = component.vertices.map((_, variable) => variable);
  const isComplete = traverseTree(component, tree, identity, hasVertexTables(model), counter);
  return isComplete ? { tree, ranks: counter.ranks, size: counter.size } : undefined;
}

/** Double precision is safe while every significant entry of a table is within a factor exp(this) of its first. */
const MAX_LOG_RANGE = 200;

/** Measured work of a step, a product, an entry, and one sample's choice in one step. */
const STEP_WORK = 100;
const DOUBLE_COSTS = { product: 0.4, entry: 1.5 };
const MATCHING_DOUBLE_COSTS = { product: 1, entry: 1.5 };
const EXTENDED_COSTS = { product: 3, entry: 5 };
export const CHOICE_WORK = 12;

/** Estimates the work and memory of the components of one model. */
export class CostModel {
  /** Whether all tables are retained for a backward pass, and not only those still to be multiplied. */
  readonly retainsTables: boolean;
  readonly typicalStateCount: number;
  private readonly maxFugacity: number;

  constructor(
    readonly model: Model,
    readonly usage: TableUsage,
  ) {
    this.retainsTables = usage.marginals || usage.samples > 0;
    this.typicalStateCount = usesFactors(model)
      ? getTypicalStateCount(getFactors(model).stateCounts)
      : getStateCount(model);
    this.maxFugacity = isOccupancyModel(model) ? getMaxFugacity(model) : 0;
  }

  /** The maximum number of variables in a step for which double precision is safe. */
  getMaxDoubleWidth(component: CoreComponent): number {
    const { model, usage } = this;
    // The first entry of a table, by which doubles are rescaled, may be 0 for perfect matchings.
    if (usage.moments || this.retainsTables || hasCapability(model, "perfect-matching")) return 0;
    if (usesFactors(model)) return MAX_LOG_RANGE / getMaxLogRange(model);
    let maxDegree = 1;
    if (model.marginalType === "edge")
      for (const v of component.vertices) maxDegree = Math.max(maxDegree, degree(model.graph, v));
    // Changing one variable changes the weight of any part of the graph by at most this exponent.
    const logRange = isOccupancyModel(model)
      ? log1p(this.maxFugacity * maxDegree)
      : (model as PottsModel).beta * maxDegree;
    return MAX_LOG_RANGE / logRange;
  }

  getUnitCosts(extendedRange: boolean): { product: number; entry: number } {
    const { moments, marginals, samples } = this.usage;
    if (!extendedRange) return this.model.siteType === "edge" ? MATCHING_DOUBLE_COSTS : DOUBLE_COSTS;
    const passCount = Math.max(1, 1.5 * Number(moments) + Number(marginals) + Number(samples > 0));
    return { product: EXTENDED_COSTS.product * passCount, entry: EXTENDED_COSTS.entry * passCount };
  }

  estimateWork(size: PlanSize, extendedRange: boolean): number {
    const { product, entry } = this.getUnitCosts(extendedRange);
    const { samples } = this.usage;
    const listedProducts = Math.min(samples * size.terms, Math.ceil(samples / 1024) * size.products);
    const samplingWork = EXTENDED_COSTS.product * listedProducts + CHOICE_WORK * samples * size.steps;
    return STEP_WORK * size.steps + product * size.products + entry * size.entries + samplingWork;
  }

  getEntryBytes(extendedRange: boolean): number {
    return (this.usage.moments ? 32 : extendedRange ? 16 : 8) + (this.usage.marginals ? 8 : 0);
  }

  estimateBytes(size: PlanSize, extendedRange: boolean): number {
    const listBytes = this.usage.samples > 0 ? 20 * size.maxTerms : 0;
    return this.getEntryBytes(extendedRange) * (this.retainsTables ? size.entries : size.peak) + listBytes;
  }
}
