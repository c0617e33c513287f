// Thermodynamic integration along a path. The schedule adapts in two ways: a panel is halved where the slope bends too
// sharply for the quadrature rule, and each node gets steps in proportion to its weight times its standard deviation.
import { NoAnswerError } from "../../../core/errors.ts";
import { deriveSeed } from "../../../core/random.ts";
import { runBlocks } from "../../../engine/blocks.ts";
import type { Job } from "../../../engine/job.ts";
import type { AnnealingPath, PathPoint } from "../../../models/definition.ts";
import { removeNames } from "../../../models/model.ts";
import { getDefinition } from "../../../models/registry.ts";
import { computeStudentQuantile } from "../../../stats/distributions.ts";
import type { CountRequest } from "../../method.ts";
import { refineToPrecision, type Refinable } from "../../precision.ts";
import type { DynamicsType } from "../dynamics.ts";
import { roundUpToEven } from "../pilot.ts";
import {
  createNodeProgram,
  poolRuns,
  UNTESTED_BURN_IN_WORK,
  type NodeProgram,
  type NodeRun,
  type NodeSettings,
} from "./node-run.ts";
import { POINTS, estimateQuadratureError, WEIGHTS } from "./quadrature.ts";

/** The work of the first measurement of a panel, and of all measurements if there is no epsilon. */
const FIRST_WORK = 2e7;
export const DEFAULT_WORK = 5e8;
export const MIN_STEPS = 4;
const MAX_FIRST_STEPS = 256;
/** Without an epsilon, each stage multiplies the work by at most this. */
const DEFAULT_GROWTH = 12;
/** The fraction of the half-width that the quadrature error may take. */
const QUADRATURE_FRACTION = 0.15;
const MAX_PANELS = 24;
const MAX_DEFAULT_PANELS = 4;
/** Long runs are split into blocks, to share them between threads. */
const BLOCK_WORK = 2e8;
const MAX_BLOCKS_PER_NODE = 32;

export interface Annealer<Settings> {
  type: DynamicsType<Settings>;
  settings: Settings;
  program: NodeProgram<Settings>;
}

export function createAnnealer<Settings>(
  type: DynamicsType<Settings>,
  settings: Settings,
): Annealer<Settings> {
  return { type, settings, program: createNodeProgram(type) };
}

interface QuadratureNode {
  /** Undefined at the start of the path, where the slope is known. */
  point: PathPoint | undefined;
  runs: NodeRun[];
  minBurnIn: number;
  slope: number;
  variance: number;
  steps: number;
  chainCount: number;
}

interface Panel {
  start: number;
  length: number;
  nodes: QuadratureNode[];
}

const sumOver = <T>(items: Iterable<T>, term: (item: T) => number): number =>
  Array.from(items, term).reduce((a, b) => a + b, 0);

const computePanelError = ({ length, nodes }: Panel): number =>
  length *
  estimateQuadratureError(
    nodes.map(({ slope }) => slope),
    nodes.map(({ variance }) => variance),
  );

export class PathIntegral<Settings> implements Refinable {
  private panels: Panel[];
  private stage = 0;
  private readonly stepWork: number;

  constructor(
    readonly path: AnnealingPath,
    private readonly annealer: Annealer<Settings>,
    private readonly nodeSettings: Omit<NodeSettings<Settings>, "settings">,
    private readonly request: CountRequest,
    private readonly job: Job,
  ) {
    this.stepWork = annealer.type.getStepWork(nodeSettings.model, annealer.settings);
    const first = { ...this.createNode(path.length), point: undefined, slope: path.initialSlope };
    this.panels = [this.createPanel(0, path.length, first, this.createNode(path.length))];
  }

  get value(): number {
    return this.path.initialLogZ + sumOver(this.getWeights(), ([{ slope }, weight]) => weight * slope);
  }

  /** The sum itself is rounded, which matters if no chain ever changed. */
  get halfWidth(): number {
    return Math.max(
      this.samplingError + sumOver(this.panels, computePanelError),
      4 * Number.EPSILON * Math.abs(this.value),
    );
  }

  get error(): number {
    return this.halfWidth;
  }

  get work(): number {
    return this.details.steps * this.stepWork;
  }

  /** The steps that were measured at the target model. */
  get targetSteps(): number {
    return this.panels.at(-1)!.nodes.at(-1)!.steps;
  }

  get details(): { from: string; points: number; steps: number } {
    const nodes = [...this.getWeights().keys()];
    return { from: this.path.name, points: nodes.length - 1, steps: sumOver(nodes, ({ steps }) => steps) };
  }

  /** Gives every node that has none its first measurement. */
  private async measureNewNodes(): Promise<void> {
    const { minBurnIn } = this.nodeSettings;
    const steps = Math.max(
      MIN_STEPS,
      minBurnIn / 2,
      Math.min(MAX_FIRST_STEPS, FIRST_WORK / POINTS.length / this.stepWork),
    );
    const nodes = [...this.getWeights().keys()].filter(({ point, runs }) => point && runs.length === 0);
    if (nodes.length === 0) return;
    await this.request.budget.reserve({
      work: sumOver(nodes, (node) => node.minBurnIn + steps) * this.stepWork,
    });
    await this.measureNodes(nodes.map((node) => [node, steps]));
    for (const panel of this.panels) this.shareBurnIn(panel, Math.max(minBurnIn, steps / 16));
    await this.measureNewNodes();
  }

  /**
   * Where one node failed a window, its neighbours are slow too, and may have passed a short window by chance.
   * They get half of its burn-in, and a run that had less than half of that is discarded.
   */
  private shareBurnIn({ nodes }: Panel, usualBurnIn: number): void {
    const longest = Math.max(...nodes.map(({ runs }) => runs[0]?.burnIn ?? 0));
    if (longest < 4 * usualBurnIn) return;
    const required = Math.min(longest / 2, UNTESTED_BURN_IN_WORK / this.stepWork);
    for (const node of nodes) {
      node.minBurnIn = Math.max(node.minBurnIn, required);
      if (node.runs[0]?.burnIn <= required / 2) node.runs = [];
    }
  }

  /** Goes on until the half-width is at most epsilon, or without one for DEFAULT_WORK. */
  async refine(): Promise<void> {
    const { epsilon, budget } = this.request;
    await this.subdividePanels();
    if (epsilon !== undefined) return refineToPrecision(this, { name: "epsilon", value: epsilon }, budget);
    while (2 * this.work <= Math.min(DEFAULT_WORK, budget.remainingWork) && this.samplingError > 0) {
      const totalWork = Math.min(DEFAULT_GROWTH * this.work, DEFAULT_WORK, budget.remainingWork);
      await budget.reserve({ work: totalWork - this.work });
      await this.extend(totalWork);
    }
  }

  canReuse(): boolean {
    return true;
  }

  async extend(totalWork: number): Promise<void> {
    // The nodes of new panels need their part of the work too, or they would dominate the variance.
    for (let panelCount = 0; panelCount < this.panels.length; await this.subdividePanels()) {
      panelCount = this.panels.length;
      await this.allocateSteps(totalWork);
    }
  }

  /** Measures the nodes for the numbers of steps that minimise the variance of the integral. */
  private async allocateSteps(totalWork: number): Promise<void> {
    const deviations = this.listVariances().map(
      ([node, variance]) => [node, Math.sqrt(variance * node.steps)] as const,
    );
    const scale = totalWork / this.stepWork / sumOver(deviations, ([, deviation]) => deviation);
    await this.measureNodes(
      deviations.flatMap(([node, deviation]) => {
        const steps = deviation * scale - node.steps;
        return steps > 0 ? [[node, Math.max(steps, node.runs[0].burnIn, MIN_STEPS)]] : [];
      }),
    );
  }

  /** Halves the worst panel until the quadrature error is a small part of the half-width. */
  async subdividePanels(): Promise<void> {
    const { epsilon } = this.request;
    for (;;) {
      await this.measureNewNodes();
      const error = sumOver(this.panels, computePanelError);
      if (
        this.error <= (epsilon ?? 0) ||
        error <= QUADRATURE_FRACTION * Math.max(this.samplingError, epsilon ?? 0)
      )
        return;
      if (epsilon === undefined && this.panels.length >= MAX_DEFAULT_PANELS) return;
      if (this.panels.length >= MAX_PANELS)
        throw new NoAnswerError(`the statistic is discontinuous on the path from ${this.path.name}`);
      const worst = this.panels.reduce((a, b) => (computePanelError(b) > computePanelError(a) ? b : a));
      const { start, length, nodes } = worst;
      const middle = nodes[nodes.length >> 1];
      const halves = [
        this.createPanel(start, length / 2, nodes[0], middle),
        this.createPanel(start + length / 2, length / 2, middle, nodes.at(-1)!),
      ];
      this.panels = this.panels.flatMap((panel) => (panel === worst ? halves : [panel]));
    }
  }

  private createNode(position: number): QuadratureNode {
    const { minBurnIn } = this.nodeSettings;
    return {
      point: this.path.getPoint(position),
      runs: [],
      minBurnIn,
      slope: 0,
      variance: 0,
      steps: 0,
      chainCount: 0,
    };
  }

  private createPanel(start: number, length: number, first: QuadratureNode, last: QuadratureNode): Panel {
    const inner = POINTS.slice(1, -1).map((fraction) => this.createNode(start + fraction * length));
    return { start, length, nodes: [first, ...inner, last] };
  }

  private getWeights(): Map<QuadratureNode, number> {
    const weights = new Map<QuadratureNode, number>();
    for (const { length, nodes } of this.panels)
      nodes.forEach((node, k) => weights.set(node, (weights.get(node) ?? 0) + length * WEIGHTS[k]));
    return weights;
  }

  /** The variance that each measured node adds to the integral. */
  private listVariances(): [QuadratureNode, number][] {
    return [...this.getWeights()]
      .filter(([{ point }]) => point)
      .map(([node, weight]) => [node, weight * (weight * node.variance)]);
  }

  /** The half-width from sampling alone, with Welch's degrees of freedom. */
  private get samplingError(): number {
    const terms = this.listVariances();
    const total = sumOver(terms, ([, variance]) => variance);
    if (total === 0) return 0;
    const degreesOfFreedom =
      1 /
      sumOver(
        terms,
        ([{ chainCount }, variance]) => ((variance / total) * (variance / total)) / (chainCount - 2),
      );
    return (
      computeStudentQuantile((1 + this.request.confidence) / 2, Math.min(1000, degreesOfFreedom)) *
      Math.sqrt(total)
    );
  }

  private async measureNodes(allocation: [QuadratureNode, number][]): Promise<void> {
    const { nodeSettings, stepWork, job } = this;
    const { type, settings, program } = this.annealer;
    const orders = allocation.flatMap(([node, steps]) => {
      const length = Math.max(
        BLOCK_WORK / stepWork,
        16 * (node.runs[0]?.burnIn ?? 0),
        steps / MAX_BLOCKS_PER_NODE,
        MIN_STEPS,
      );
      const blockCount = node.runs.length === 0 ? 1 : Math.ceil(steps / length);
      return Array.from({ length: blockCount }, () => ({ node, steps: roundUpToEven(steps / blockCount) }));
    });
    if (orders.length === 0) return;
    const spec = {
      ...nodeSettings,
      model: removeNames(nodeSettings.model),
      settings,
      tiltedSites: this.path.tiltedSites,
      seed: deriveSeed(this.request.seed, this.path.name, this.stage++),
      orders: orders.map(({ node, steps }) => ({ tilt: node.point!.tilt, steps, minBurnIn: node.minBurnIn })),
    };
    const work =
      stepWork * (2 * nodeSettings.minBurnIn + sumOver(orders, ({ steps }) => steps) / orders.length);
    const bytes = 2 * type.getBytes(nodeSettings.model, settings);
    let [done, unreservedSteps] = [0, 0];
    for await (const run of runBlocks(job, program, spec, { blocks: orders.length, work, bytes })) {
      const { node } = orders[done++];
      unreservedSteps += Math.max(0, run.burnIn - (node.runs.length === 0 ? node.minBurnIn : 0));
      this.recordRun(node, run);
      job.reportProgress({ phase: `annealing, stage ${this.stage}`, done, total: orders.length });
    }
    // The burn-in is adaptive, so it is charged afterwards.
    await this.request.budget.reserve({ work: unreservedSteps * stepWork, forecast: 0 });
  }

  private recordRun(node: QuadratureNode, run: NodeRun): void {
    const { tilt, gain, origin } = node.point!;
    const { model } = this.nodeSettings;
    if (run.failure) {
      const { controlParameter, tiltModel } = getDefinition(model);
      const value = Reflect.get(tiltModel(model, tilt), controlParameter) as number;
      throw new NoAnswerError(
        `at ${controlParameter} ${value.toPrecision(3)} on the path from ${this.path.name}, ${run.failure}`,
      );
    }
    node.runs.push(run);
    const { mean, variance, ...counts } = poolRuns(node.runs);
    Object.assign(node, { ...counts, slope: gain * (mean - origin), variance: gain * (gain * variance) });
  }
}
