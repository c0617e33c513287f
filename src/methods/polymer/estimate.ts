// Potts expectations from independent runs of polymer dynamics.
import { exp } from "../../core/elementary.ts";
import { createStream, deriveSeed, nextBelow } from "../../core/random.ts";
import { runBlocks } from "../../engine/blocks.ts";
import type { Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import { degree } from "../../graph/graph.ts";
import { reverseEntries } from "../../graph/reverse.ts";
import type { PottsModel } from "../../models/model.ts";
import { computeMean, computeStandardError } from "../../stats/moments.ts";
import {
  COUNT_OFFSET,
  createDraws,
  DRAW_GROUPS as RUNS,
  getRowWidth,
  MAX_DRAW_WORDS,
  writeSpins,
  writeStatistic,
  type DrawLayout,
  type Draws,
} from "../draws.ts";
import type { EstimateRequest, Estimates, Expectations } from "../method.ts";
import { createPrecisionError, repeatToPrecision, type Trial } from "../precision.ts";
import { SURVIVOR_WORDS, type Averages } from "./chain.ts";
import {
  JOB_DIVERGENCE,
  computeSingletonMass,
  createPolymerChain,
  estimateWorkload,
  MAX_DIVERGENCE,
  type ChainSpec,
  type Prepare,
  type PreparedDynamics,
} from "./dynamics.ts";
import { checkModes } from "./cut-checks.ts";
import { boundUnproposedMass, computeBurnInTime } from "./modes.ts";

interface Spec {
  chain: ChainSpec;
  seed: number;
  burnInTime: number;
  time: number;
  /** The number of evenly spaced snapshots of the configuration. */
  snapshotCount: number;
  marginals: boolean;
  drawLayout?: DrawLayout;
}

interface Run extends Averages {
  /** The means over the snapshots of the energy, and of the sum of products of the energies of two distinct polymers. */
  snapshotEnergy: number;
  snapshotPairs: number;
  draws?: Draws;
  edgeSums: Float64Array;
}

const DEFAULT_WORK = 3e8;
const MARGINALS_WORK = 1e9;
/** With a target error, the first trial does this fraction of the default work. */
const FIRST_TRIAL_FRACTION = 1 / 8;
const PROPOSAL_WORK = 150;
/** In lifetimes. Beyond the maximum, unobserved events are below the rounding of its results. */
const MIN_RUN_TIME = 4;
const MAX_TOTAL_TIME = 1e18;
const MIN_SNAPSHOTS = 8;
const MAX_SNAPSHOTS = 512;
const SNAPSHOT_WORK = 1000;
/** The expected count, in a run, that is allowed for a polymer that was never proposed. */
const RARE_EVENT_COUNT = 2;
/** The polymers that the dynamics misses may contribute this fraction of the variance of the number of coloured vertices. */
const MAX_MISSED_VARIANCE_FRACTION = 0.01;

/** Writes the counts and the spins of a row, in time that depends on the number of vertices only if spins are recorded. */
function writeSnapshot(
  { q, graph }: PottsModel,
  survivors: Int32Array,
  ground: number,
  layout: DrawLayout,
  draws: Draws,
  row: number,
): void {
  const counts = draws.rows.subarray(row * draws.width + COUNT_OFFSET);
  const spins = layout.spinCount > 0 && new Uint8Array(graph.vertexCount).fill(ground);
  counts[ground] = graph.vertexCount - survivors.length / SURVIVOR_WORDS;
  for (let offset = 0; offset < survivors.length; offset += SURVIVOR_WORDS) {
    const colour = (survivors[offset + 1] + ground) % q;
    counts[colour]++;
    if (spins) spins[survivors[offset]] = colour;
  }
  if (spins) writeSpins(layout, draws, row, spins);
}

export const estimateProgram: Program<Spec, Run> = {
  name: "polymer-estimate",
  open({ chain: spec, seed, burnInTime, time, snapshotCount, marginals, drawLayout }, arena, job) {
    const chain = createPolymerChain(spec, arena, marginals);
    const { q, graph } = spec.model;
    return async (block) => {
      const stream = createStream(deriveSeed(seed, "ground"), block);
      const draws = drawLayout && createDraws(drawLayout, snapshotCount);
      let [snapshotEnergy, snapshotPairs] = [0, 0];
      chain.start(seed, block);
      await chain.advance(burnInTime, job);
      chain.resetAverages();
      for (let row = 0; row < snapshotCount; row++) {
        await chain.advance(time / snapshotCount, job);
        const { survivors } = chain;
        const ground = nextBelow(stream, q);
        let energy = 0;
        for (let offset = 0; offset < survivors.length; offset += SURVIVOR_WORDS) {
          snapshotPairs += (2 * energy * survivors[offset + 2]) / snapshotCount;
          energy += survivors[offset + 2];
        }
        if (draws) {
          writeStatistic(draws, row, graph.edgeCount - energy);
          writeSnapshot(spec.model, survivors, ground, drawLayout, draws, row);
        }
        snapshotEnergy += energy / snapshotCount;
        await job.checkpoint();
      }
      return {
        ...chain.averages,
        snapshotEnergy,
        snapshotPairs,
        draws,
        edgeSums: chain.edgeSums.slice(),
      };
    };
  },
};

/** P(ends agree). Each edge's sum is over a Poisson number of proposals, so its variance is the sum of their squares. */
function computeMarginals(
  { graph, q, beta }: PottsModel,
  sums: Float64Array,
  time: number,
  { minDeathRate, modes }: PreparedDynamics,
): Estimates {
  const minError = Math.max(Number.EPSILON, boundUnproposedMass(modes, time, 0));
  const { offsets, neighbours } = graph;
  const reverse = reverseEntries(graph);
  const singletonMass = Float64Array.from(
    { length: graph.vertexCount },
    (_, v) => (q - 1) * exp(-beta * degree(graph, v)),
  );
  const [values, errors] = [new Float64Array(graph.edgeCount), new Float64Array(graph.edgeCount)];
  for (let u = 0, edge = 0; u < graph.vertexCount; u++) {
    for (let i = offsets[u]; i < offsets[u + 1]; i++) {
      if (neighbours[i] < u) continue;
      // An edge that happened to change seldom must not get a small error for it.
      const expected = (time * (singletonMass[u] + singletonMass[neighbours[i]])) / minDeathRate;
      const variance =
        Math.max(expected, sums[2 * i + 1] + sums[2 * reverse[i] + 1]) +
        (RARE_EVENT_COUNT * RARE_EVENT_COUNT) / (minDeathRate * minDeathRate);
      values[edge] = Math.max(0, 1 - (sums[2 * i] + sums[2 * reverse[i]]) / time);
      errors[edge++] = Math.max(minError, Math.sqrt(variance) / time);
    }
  }
  return { values, errors };
}

async function measureRuns(prepared: PreparedDynamics, spec: Spec, job: Job): Promise<Expectations> {
  const { model } = prepared.spec;
  const m = model.graph.edgeCount;
  const workload = estimateWorkload(prepared, RUNS, spec.burnInTime + spec.time);
  workload.work += spec.snapshotCount * SNAPSHOT_WORK;
  const runs: Omit<Run, "edgeSums" | "draws">[] = [];
  const edgeSums = new Float64Array(spec.marginals ? 4 * m : 0);
  const draws = spec.drawLayout && {
    ...createDraws(spec.drawLayout, RUNS * spec.snapshotCount),
    chainLength: spec.snapshotCount,
  };
  for await (const { edgeSums: sums, draws: runDraws, ...run } of runBlocks(
    job,
    estimateProgram,
    spec,
    workload,
  )) {
    for (let i = 0; i < sums.length; i++) edgeSums[i] += sums[i];
    draws?.rows.set(runDraws!.rows, runs.length * runDraws!.rows.length);
    job.reportProgress({ phase: "polymer dynamics", done: runs.push(run), total: RUNS });
  }

  // Averages are for each proposal, so runs are pooled by their proposals. These terms have the pooled mean and its error.
  const proposals = computeMean(runs.map((run) => run.proposals));
  const poolAverages = (key: "energy" | "squaredEnergy"): number[] => {
    const weights = runs.map((run) => run.proposals / (proposals || 1));
    const mean = computeMean(runs.map((run, i) => weights[i] * run[key]));
    return runs.map((run, i) => mean + weights[i] * (run[key] - mean));
  };
  const energies = poolAverages("energy");
  const energy = computeMean(energies);
  const variances = poolAverages("squaredEnergy").map(
    (squaredEnergy, i) =>
      squaredEnergy + runs[i].snapshotPairs - 2 * energy * runs[i].snapshotEnergy + energy * energy,
  );
  const variance = Math.max(0, computeMean(variances));

  const time = RUNS * spec.time;
  // The rare-event bounds allow for a polymer of twice the typical energy, and for a pair that no snapshot contained.
  const rareEventEnergy =
    2 *
    (energy > 0 ? computeMean(poolAverages("squaredEnergy")) / energy : (2 * m) / model.graph.vertexCount);
  const rareEventBound = (RARE_EVENT_COUNT * rareEventEnergy) / (prepared.minDeathRate * time);
  const pairBound = Math.min(
    energy * energy,
    (RARE_EVENT_COUNT * rareEventEnergy * rareEventEnergy) / (RUNS * spec.snapshotCount),
  );
  const error = Math.max(
    m * Number.EPSILON,
    computeStandardError(energies) + rareEventBound + boundUnproposedMass(prepared.modes, time, 1),
  );
  const answer: Expectations = {
    guarantee: "estimated",
    details: { ...prepared.details, runs: RUNS, settling: spec.burnInTime, time: spec.time },
    mean: { value: m - energy, error },
    variance: {
      value: variance,
      error:
        computeStandardError(variances) +
        rareEventEnergy * rareEventBound +
        pairBound +
        boundUnproposedMass(prepared.modes, time, 2),
    },
    draws,
  };
  if (spec.marginals)
    answer.marginals = computeMarginals(
      model,
      edgeSums,
      proposals > 0 ? (RUNS * proposals) / prepared.rate : time,
      prepared,
    );
  return answer;
}

export async function estimateByPolymers(
  prepare: Prepare,
  model: PottsModel,
  request: EstimateRequest,
  job: Job,
): Promise<Expectations> {
  const { seed, marginals, drawLayout, budget, partCount: componentCount = 1 } = request;
  const { vertexCount: n, edgeCount: m } = model.graph;
  const target = request.target && {
    ...request.target,
    value: request.target.value / Math.sqrt(componentCount),
  };
  const targetError = target?.source === "mean" ? target.value : undefined;
  const work = marginals ? MARGINALS_WORK : DEFAULT_WORK;
  const singletonMass = computeSingletonMass(model);
  const forecastTime = Math.max(
    work / (PROPOSAL_WORK * singletonMass),
    targetError ? (singletonMass * 4 * m * m) / (n * n * targetError * targetError) : 0,
  );
  const limit = MAX_DIVERGENCE / componentCount;
  const prepared = await prepare(
    model,
    { seed, target: Math.min(limit, JOB_DIVERGENCE / Math.min(MAX_TOTAL_TIME, forecastTime)), limit },
    job,
  );
  const { modes, minDeathRate } = prepared;
  // A large cut matters to the susceptibility however rare it is.
  checkModes(
    modes,
    MAX_MISSED_VARIANCE_FRACTION * Math.max(singletonMass, prepared.meanPolymerVertices) + 1 / MAX_TOTAL_TIME,
    ({ size = 0 }) => size * size,
  );

  // The mass of the polymers that even a far longer run would not propose is a floor on the error.
  const errorFloor = Math.max(
    m * Number.EPSILON,
    boundUnproposedMass(modes, Math.min(MAX_TOTAL_TIME, (100 * work) / prepared.workPerTime), 1),
  );
  if (targetError && targetError < 2 * errorFloor) {
    throw createPrecisionError(
      `error ${targetError} is below twice the error floor of polymer dynamics, ${errorFloor.toPrecision(2)}`,
      3 * errorFloor,
    );
  }

  const runTrial = async (trialWork: number, round: number): Promise<Trial<Expectations>> => {
    const time = Math.max(
      Math.min(trialWork / prepared.workPerTime, MAX_TOTAL_TIME) / RUNS,
      MIN_RUN_TIME / minDeathRate,
    );
    const burnInTime = computeBurnInTime(
      modes,
      Math.min(limit, JOB_DIVERGENCE / (minDeathRate * time * RUNS)),
      minDeathRate,
    );
    // The draws, and the variance in part, come from the snapshots.
    const scale =
      target?.source === "draws" || target?.source === "variance"
        ? Math.max(1, trialWork / work / FIRST_TRIAL_FRACTION)
        : 1;
    const snapshotCount = Math.round(
      Math.min(
        scale *
          Math.max(
            MIN_SNAPSHOTS,
            Math.min(
              target?.source === "draws" ? Infinity : MAX_SNAPSHOTS,
              (target ? FIRST_TRIAL_FRACTION * work : work) /
                RUNS /
                (SNAPSHOT_WORK + (drawLayout?.rowWork ?? 0)),
            ),
          ),
        Math.max(1, MAX_DRAW_WORDS / RUNS / (drawLayout ? getRowWidth(drawLayout) : 1)),
        minDeathRate * time,
      ),
    );
    const spec = {
      chain: prepared.spec,
      seed: deriveSeed(seed, "runs", round),
      burnInTime,
      time,
      snapshotCount,
      marginals,
      drawLayout,
    };
    const result = await measureRuns(prepared, spec, job);
    return {
      result,
      error: (await target?.computeError(model, result)) ?? 0,
      work: Math.max(trialWork, RUNS * time * prepared.workPerTime),
    };
  };
  return repeatToPrecision(
    runTrial,
    Math.min(target ? FIRST_TRIAL_FRACTION * work : work, budget.remainingWork / 2),
    target,
    budget,
  );
}
