// One run of the live chain. Its state is a function of the settings and its Position alone.
import type { Graph } from "spinlane";
import type { Position } from "../address.ts";
import { getModelInfo, parseOptionalNumber, type Settings } from "../settings.ts";
import { ANIMATIONS, type Animation } from "./animation.ts";
import { History } from "./history.ts";
import { buildModel } from "./load.ts";

const getControlValue = (settings: Settings): number =>
  Number(settings[getModelInfo(settings).controlParameter] ?? 0);

export class LiveRun {
  readonly history = new History();
  private readonly schedule: Position["schedule"];
  private stepCount = 0;
  /** The fraction of a step that is carried over to the next frame. */
  private pendingSteps = 0;
  /** The part of a stored position that has yet to be reached. */
  private replay: Position | undefined;

  static async start(graph: Graph, settings: Settings, replay?: Position): Promise<LiveRun> {
    const value = replay?.schedule[0]?.[1] ?? getControlValue(settings);
    const model = buildModel(graph, {
      ...settings,
      [getModelInfo(settings).controlParameter]: String(value),
    });
    const budget = parseOptionalNumber(settings.budget);
    return new LiveRun(await ANIMATIONS[settings.view](model, Number(settings.seed), budget), value, replay);
  }

  private constructor(
    readonly animation: Animation,
    controlValue: number,
    replay?: Position,
  ) {
    this.schedule = [[0, controlValue]];
    this.replay = replay && { ...replay, schedule: replay.schedule.slice(1) };
    this.recordStatistics();
  }

  get position(): Position {
    return { sweeps: this.sweeps, schedule: this.schedule };
  }

  get isReplaying(): boolean {
    return this.replay !== undefined;
  }

  private get sweeps(): number {
    return this.stepCount / this.animation.stepsPerSweep;
  }

  /** Runs towards the stored position until `deadline`, a value of `performance.now()`. */
  async continueReplay(deadline: number): Promise<void> {
    while (this.replay && performance.now() < deadline) {
      const { sweeps, schedule } = this.replay;
      while (schedule[0]?.[0] <= this.sweeps) this.setControlValue(schedule.shift()![1]);
      if (this.sweeps >= sweeps) this.replay = undefined;
      else await this.runStep();
    }
  }

  /** Takes the control parameter from `settings`, then runs `sweeps`, or those that fit before `deadline`. */
  async advance(settings: Settings, sweeps: number, deadline: number): Promise<void> {
    this.replay = undefined;
    this.setControlValue(getControlValue(settings));
    const steps = this.pendingSteps + sweeps * this.animation.stepsPerSweep;
    this.pendingSteps = steps % 1;
    for (let i = 1; i <= steps && (i === 1 || performance.now() < deadline); i++) await this.runStep();
  }

  private setControlValue(value: number): void {
    const [lastSweeps, lastValue] = this.schedule.at(-1)!;
    if (value === lastValue) return;
    this.animation.setParameter(value);
    if (lastSweeps === this.sweeps && this.schedule.length > 1) this.schedule.pop();
    this.schedule.push([this.sweeps, value]);
    this.history.resetWindow(this.sweeps);
  }

  private async runStep(): Promise<void> {
    await this.animation.runStep(this.stepCount);
    this.stepCount++;
    this.recordStatistics();
  }

  private recordStatistics(): void {
    const { animation, history, sweeps } = this;
    if (!history.isDue(sweeps)) return;
    history.add(
      sweeps,
      Array.from({ length: animation.chainCount }, (_, chain) => animation.computeStatistic(chain)),
    );
  }
}
