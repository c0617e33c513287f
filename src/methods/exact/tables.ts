// A plan's tables in an arena, and the passes over them that every task shares.
import { BLOCK_SIZE, MAX_VARIABLES } from "../../../assembly/elimination/circuit.ts";
import { FACTORS, HARDCORE, MATCHING, POTTS } from "../../../assembly/elimination/forest.ts";
import { exp, log, log1p } from "../../core/elementary.ts";
import { createInfeasibleError } from "../../core/errors.ts";
import type { Arena, Floats, Kernels } from "../../engine/arena.ts";
import type { Job } from "../../engine/job.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { siteCount } from "../../graph/sites.ts";
import { FREE, type Model, type PottsModel } from "../../models/model.ts";
import { getFactors, hasCapability, isOccupancyModel, usesFactors } from "../../models/registry.ts";
import type { Plan } from "./compile.ts";
import { getStateCount } from "./cost.ts";
import { fillFactorLeaves, sumFixedTerms } from "./factors.ts";

/** The factor structure that the kernels assume. */
export const getKernelKind = (model: Model): number =>
  usesFactors(model)
    ? FACTORS
    : !isOccupancyModel(model)
      ? POTTS
      : model.siteType === "edge"
        ? MATCHING
        : HARDCORE;

/** The number of doubles in an entry: see assembly/elimination/leaves.ts. */
export const DOUBLE_PRECISION = 1;
export const EXTENDED_RANGE = 2;
export const WITH_MOMENTS = 4;

/** Products between checkpoints. */
const SLICE_PRODUCTS = 2 ** 22;
const LINK_WORK = 40;

export interface Totals {
  logZ: number;
  mean: number;
  variance: number;
}

/**
 * Writes the offset of each table, and returns the total number of entries. Tables that are not retained go on two
 * stacks that grow toward each other, each on the opposite stack from its factors, so the memory is the maximum that is
 * live at once.
 */
function assignOffsets(
  { steps, leafOffsets, leafEntries }: Plan,
  retainsTables: boolean,
  offsets: Int32Array,
): number {
  const leafCount = leafOffsets.length;
  const nodeCount = offsets.length;
  const getSize = (node: number): number => (node < leafCount ? 0 : steps[4 * (node - leafCount) + 2]);
  if (!retainsTables) {
    // Until a node's offset is assigned, its entry is the index of its stack.
    for (let node = nodeCount - 1, index = steps.length - 4; index >= 0; node--, index -= 4)
      offsets[steps[index]] = offsets[steps[index + 1]] = 1 - offsets[node];
  }
  const heights = [0, 0];
  let peak = 0;
  for (let node = leafCount, index = 0; node < nodeCount; node++, index += 4) {
    const side = offsets[node];
    offsets[node] = side === 0 ? leafEntries + heights[0] : -heights[1] - getSize(node);
    heights[side] += getSize(node);
    peak = Math.max(peak, heights[0] + heights[1]);
    if (retainsTables) continue;
    heights[1 - side] -= getSize(steps[index]) + getSize(steps[index + 1]);
    if (getSize(node) === 1) heights[side] = 0;
  }
  for (let node = leafCount; node < nodeCount; node++)
    if (offsets[node] < 0) offsets[node] += leafEntries + peak;
  offsets.set(leafOffsets);
  return leafEntries + peak;
}

/** The probabilities that a peeled Potts vertex has its parent's colour, and another. */
export function getLinkProbabilities({ q, beta }: PottsModel): { agree: number; differ: number } {
  const odds = (q - 1) * exp(-beta);
  return { agree: 1 / (1 + odds), differ: odds / (1 + odds) };
}

/** Visits each monochromatic edge between pins, and returns the number of bichromatic ones. */
export function forEachPinnedEdge({ graph, pins }: PottsModel, visit: (edge: number) => void): number {
  if (!pins) return 0;
  const ends = edgeEnds(graph);
  let bichromaticCount = 0;
  for (let e = 0; e < graph.edgeCount; e++) {
    if (pins[ends[2 * e]] === FREE || pins[ends[2 * e + 1]] === FREE) continue;
    if (pins[ends[2 * e]] === pins[ends[2 * e + 1]]) visit(e);
    else bichromaticCount++;
  }
  return bichromaticCount;
}

/** log Z, mean and variance of the peeled trees, the edges between pins, and each edge's factor exp(beta). */
function computePottsTotals(model: PottsModel, links: Int32Array): [number, number, number] {
  let rootCount = 0;
  for (let i = 1; i < links.length; i += 3) if (links[i] < 0) rootCount++;
  const branchCount = links.length / 3 - rootCount;
  let monochromaticCount = 0;
  const bichromaticCount = forEachPinnedEdge(model, () => monochromaticCount++);
  const { agree, differ } = getLinkProbabilities(model);
  const logZ =
    model.beta * (model.graph.edgeCount - bichromaticCount) +
    rootCount * log(model.q) +
    branchCount * log1p(differ / agree);
  return [logZ, monochromaticCount + branchCount * agree, branchCount * agree * differ];
}

export class Tables {
  readonly kind: number;
  readonly forest: ReturnType<Kernels["createForest"]>;
  readonly circuit: ReturnType<Kernels["createCircuit"]>;
  readonly entries: Floats;
  readonly entryCount: number;
  readonly totals: Floats;
  private readonly stepCount: number;

  constructor(
    readonly model: Model,
    readonly plan: Plan,
    readonly arena: Arena,
    private readonly entrySize: number,
    retainsTables: boolean,
  ) {
    const { kernels } = arena;
    const kind = (this.kind = getKernelKind(model));
    const hasFugacities = isOccupancyModel(model);
    const fugacities = arena.floats(hasFugacities ? (model.weights ?? siteCount(model)) : 0);
    if (hasFugacities && !model.weights) fugacities.view.fill(model.lambda);
    const linkCount = plan.links.length / 3;
    this.totals = arena.floats(6);
    this.forest = kernels.createForest(
      kind,
      linkCount,
      arena.ints(plan.links),
      fugacities,
      arena.floats(hasFugacities ? 3 * model.graph.vertexCount : 0),
      arena.floats(hasFugacities ? 2 * linkCount : 0),
      this.totals,
    );
    const leafCount = plan.leafOffsets.length;
    this.stepCount = plan.steps.length / 4;
    const offsets = arena.ints(leafCount + this.stepCount);
    this.entryCount = assignOffsets(plan, retainsTables, offsets.view);
    this.entries = arena.floats(entrySize * this.entryCount);
    this.circuit = kernels.createCircuit(
      kind,
      getStateCount(model),
      leafCount,
      this.stepCount,
      arena.ints(plan.leaves),
      arena.ints(plan.steps),
      arena.ints(plan.roles),
      arena.ints(plan.listStarts),
      arena.ints(plan.listed),
      offsets,
      arena.ints(8 * MAX_VARIABLES),
      arena.ints(3 * BLOCK_SIZE),
    );
    if (hasCapability(model, "perfect-matching")) kernels.requirePerfectMatching(this.circuit);
  }

  /** Calls `advance` repeatedly, with checkpoints, until it has completed every step. */
  async runPass(job: Job, advance: (budget: number) => number): Promise<void> {
    this.arena.kernels.rewindCircuit(this.circuit);
    for (let done; (done = advance(SLICE_PRODUCTS)) < this.stepCount;) {
      job.reportProgress({ phase: "eliminating", done, total: this.stepCount });
      await job.checkpoint();
    }
  }

  /** Fills the tables. The mean and variance are valid only if the entry size is WITH_MOMENTS. */
  async fill(job: Job): Promise<Totals> {
    const { model, plan, forest, circuit, entries, entrySize, totals } = this;
    const { kernels } = this.arena;
    if (hasCapability(model, "ferromagnetic")) totals.view.set(computePottsTotals(model, plan.links));
    else if (this.kind === FACTORS) {
      const factors = getFactors(model);
      totals.view[0] = sumFixedTerms(model, factors, factors.logWeights, factors.logConstant);
      totals.view[1] = sumFixedTerms(model, factors, factors.statistics, factors.statisticConstant);
    } else {
      kernels.initialiseRatios(forest, model.graph.vertexCount);
      await job.runSteps(plan.links.length / 3, LINK_WORK, (count, from) =>
        kernels.ascendForest(forest, from, count),
      );
    }
    if (this.stepCount > 0) {
      if (this.kind === FACTORS) fillFactorLeaves(model, plan, entries.view, entrySize);
      else
        kernels.fillLeaves(
          circuit,
          forest,
          entries,
          entrySize,
          hasCapability(model, "ferromagnetic") ? exp(-model.beta) : 0,
        );
      if (entrySize !== DOUBLE_PRECISION) kernels.normaliseEntries(entries, entrySize, 0, plan.leafEntries);
      await this.runPass(job, (budget) =>
        entrySize === DOUBLE_PRECISION
          ? kernels.advanceDoublePrecision(circuit, entries, 0, totals, budget)
          : kernels.advanceExtendedRange(circuit, entries, entrySize, totals, budget),
      );
    }
    const { view } = totals;
    // A compensated sum turns -Infinity into NaN.
    if (this.kind === FACTORS && !(view[0] > -Infinity))
      throw createInfeasibleError("variable elimination gives Z = 0");
    return { logZ: view[0], mean: view[1], variance: Math.max(0, view[2]) };
  }
}

/** log Z alone, in double precision where that is safe. */
export async function computeLogPartition(model: Model, plan: Plan, arena: Arena, job: Job): Promise<number> {
  const entrySize = plan.extendedRange ? EXTENDED_RANGE : DOUBLE_PRECISION;
  return (await new Tables(model, plan, arena, entrySize, false).fill(job)).logZ;
}
