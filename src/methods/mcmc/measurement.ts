// The one accumulator: runs chains and records what the convergence check and the estimates are computed from.
import { BUNDLES, type Indicators } from "../../engine/chains/chains.ts";
import type { Job } from "../../engine/job.ts";
import { appendDraws, type DrawLayout, type Draws } from "../draws.ts";
import { DrawRecorder } from "./draw-recorder.ts";
import type { Dynamics } from "./dynamics.ts";
import { SiteCounter, type SiteSums } from "./site-counter.ts";

/** Independent chains, measured over the same number of steps. Arrays by chain are in order of block. */
export interface Measurement {
  blockCount: number;
  /** The number of chains in one block. */
  blockSize: number;
  steps: number;
  /** `Dynamics.maxHoldingTime`, in steps. */
  maxHoldingSteps: number;
  /** By chain: the mean of the statistic, its variance about that mean, and its second half's mean minus its first half's. */
  means: Float64Array;
  variances: Float64Array;
  drifts: Float64Array;
  /** The statistic in the first block, thinned, chain after chain. */
  trace: Float64Array;
  sites?: SiteSums;
  states?: SiteSums;
  /** Thinned, chain after chain, for as many blocks as memory allows. */
  draws?: Draws;
}

/** What is recorded in addition to the moments of the statistic. */
export interface Recording {
  /** Whether to keep the trace of the statistic. */
  draws?: boolean;
  drawLayout?: DrawLayout;
  /** The minimum number of steps between two draws of a chain. */
  minDrawInterval?: number;
  sites?: boolean;
  states?: boolean;
}

const MAX_TRACE_LENGTH = 256;

/** Its counters are in the chains' arena, so one serves for many measurements. */
export class Accumulator {
  readonly sites: SiteCounter | undefined;
  private readonly states: SiteCounter | undefined;
  private readonly recorder: DrawRecorder | undefined;

  constructor(
    private readonly dynamics: Dynamics,
    private readonly recording: Recording = {},
  ) {
    const { chains } = dynamics;
    this.recorder = recording.drawLayout && new DrawRecorder(dynamics, recording.drawLayout);
    if (recording.sites) this.sites = new SiteCounter(chains.arena, chains.getIndicators(), chains.depth);
    const indicators = this.getStateIndicators();
    if (indicators) this.states = new SiteCounter(chains.arena, indicators, chains.depth);
  }

  private getStateIndicators(): Indicators | undefined {
    const { chains } = this.dynamics;
    if (this.recording.states && chains.getStateIndicators) return chains.getStateIndicators();
    return this.recording.sites ? chains.getDiagnosticIndicators?.() : undefined;
  }

  /** `phase` names the measurement in progress reports. */
  async measureSteps(steps: number, job: Job, phase?: string): Promise<Measurement> {
    const { dynamics, recording } = this;
    const { chains } = dynamics;
    const { chainCount } = chains;
    const [statistics, origins, firstSums, sums, squares] = Array.from(
      { length: 5 },
      () => new Float64Array(chainCount),
    );
    const half = steps >> 1;
    const traceInterval = recording.draws ? Math.ceil(steps / MAX_TRACE_LENGTH) : Infinity;
    const traceLength = Math.floor(steps / traceInterval);
    const trace = new Float64Array(chainCount * traceLength);
    const { draws, interval = Infinity } = this.recorder?.planDraws(steps, recording.minDrawInterval) ?? {};
    this.sites?.clear();
    this.states?.clear();

    const recordStep = (step: number): void => {
      const indicators = chains.getIndicators();
      chains.computeStatistics(statistics, indicators);
      this.sites?.add(indicators);
      this.states?.add(this.getStateIndicators()!);
      // Sums are taken about the first value, or the squares of large statistics would lose their variance to rounding.
      if (step === 1) origins.set(statistics);
      for (let chain = 0; chain < chainCount; chain++) {
        const deviation = statistics[chain] - origins[chain];
        sums[chain] += deviation;
        squares[chain] += deviation * deviation;
      }
      if (step === half) firstSums.set(sums);
      if (step % traceInterval === 0)
        for (let chain = 0; chain < chainCount; chain++)
          trace[chain * traceLength + step / traceInterval - 1] = statistics[chain];
      if (step % interval === 0) this.recorder!.recordDraws(draws!, step / interval - 1, statistics);
    };

    await job.runSteps(steps, dynamics.stepWork, (count, done) => {
      for (let step = done + 1; step <= done + count; step++) {
        dynamics.runSweeps(dynamics.sweepsPerStep);
        recordStep(step);
      }
      if (phase) job.reportProgress({ phase, done: done + count, total: steps });
    });

    return {
      blockCount: 1,
      blockSize: chainCount,
      steps,
      maxHoldingSteps: (dynamics.maxHoldingTime ?? 0) / Math.max(1, dynamics.sweepsPerStep),
      means: sums.map((sum, chain) => origins[chain] + sum / steps),
      variances: sums.map((sum, chain) => Math.max(0, squares[chain] - (sum * sum) / steps) / steps),
      drifts: sums.map((sum, chain) =>
        half > 0 ? (sum - firstSums[chain]) / (steps - half) - firstSums[chain] / half : 0,
      ),
      trace,
      sites: this.sites?.finish(),
      states: this.states?.finish(),
      draws,
    };
  }
}

function concatenate(first: Float64Array, second: Float64Array): Float64Array {
  const both = new Float64Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

function addSums(first?: SiteSums, second?: SiteSums): SiteSums | undefined {
  if (!first || !second) return undefined;
  return {
    sums: first.sums.map((sum, site) => sum + second.sums[site]),
    squares: first.squares.map((square, site) => square + second.squares[site]),
  };
}

/** Joins measurements of independent blocks that took the same number of steps. */
export function poolMeasurements(first: Measurement, second: Measurement): Measurement {
  return {
    ...first,
    blockCount: first.blockCount + second.blockCount,
    means: concatenate(first.means, second.means),
    variances: concatenate(first.variances, second.variances),
    drifts: concatenate(first.drifts, second.drifts),
    sites: addSums(first.sites, second.sites),
    states: addSums(first.states, second.states),
    draws: first.draws && appendDraws(first.draws, second.draws!),
  };
}

/** The variance, between bundles, of a site's mean. */
export function computeBundleVariance({ sums, squares }: SiteSums, site: number, blockCount: number): number {
  const bundleCount = BUNDLES * blockCount;
  return Math.max(0, squares[site] - (sums[site] * sums[site]) / bundleCount) / (bundleCount - 1);
}
