// The polymer chains, for `mixing`. They run in continuous time, of which a unit is 2m steps of the paper's dynamics.
import { exp, log, log1p } from "../../core/elementary.ts";
import { InputError, NoAnswerError } from "../../core/errors.ts";
import { deriveSeed } from "../../core/random.ts";
import type { Arena } from "../../engine/arena.ts";
import { withArena } from "../../engine/backends.ts";
import type { Job } from "../../engine/job.ts";
import { components } from "../../graph/components.ts";
import { createPolymerChain, MAX_DIVERGENCE, type ChainSpec } from "../../methods/polymer/dynamics.ts";
import { createGrownSpec } from "../../methods/polymer/grown.ts";
import { selectMethod } from "../../planner/solve.ts";
import { createEnumeratedSpec } from "../../methods/polymer/lengths.ts";
import { runPolymerPilot } from "../../methods/polymer/phase.ts";
import type { Model, PottsModel } from "../../models/model.ts";
import { computeTotalDegreeExpansion } from "../../structure/expansion.ts";
import { computePolymerConditions } from "../../structure/polymer-conditions.ts";
import { degreeConditions } from "../degree-conditions.ts";
import { MIXING_DISTANCE } from "../exact-mixing.ts";
import type { Ensemble } from "./ensembles.ts";
import { getNextMeasurementStep, type TimeScale } from "./schedule.ts";

const CHAINS = 32;
/** The second half of the ensemble is the first, this many sweeps on. */
const LEAD_SWEEPS = 16;
/** What it costs to stop a chain and read it. */
const MEASUREMENT_WORK = 1000;

export interface PolymerSetting {
  spec: ChainSpec;
  /** A sweep is the maximum mean lifetime of a one-vertex polymer. */
  timeScale: TimeScale;
  /** Proved bounds, in steps. */
  lower: number;
  upper: number | null;
}

/** Lemma 20 of Galanis, Goldberg and Stewart, where their mixing condition is proved for this instance. */
async function computePathCouplingBound(model: PottsModel, job: Job): Promise<number | null> {
  const { graph } = model;
  const { mixing } = (await computePolymerConditions(
    model,
    await computeTotalDegreeExpansion(graph, job.seed, job),
    job,
  ))!;
  if (mixing.status === "estimate" || !(mixing.theta.upper < 1)) return null;
  return Math.ceil(
    (2 * graph.edgeCount * log((2 * graph.vertexCount) / MIXING_DISTANCE)) / (1 - mixing.theta.upper),
  );
}

export async function preparePolymers(inputModel: Model, method: string, job: Job): Promise<PolymerSetting> {
  selectMethod(method, inputModel);
  const model = inputModel as PottsModel;
  const { graph, beta } = model;
  if (graph.vertexCount < 3 || components(graph).count > 1)
    throw new InputError(
      `the polymer chain requires a connected graph of at least 3 vertices, got ${graph.vertexCount} vertices in ${components(graph).count} components`,
    );
  const grown = method === "polymer";
  const truncation = { target: MAX_DIVERGENCE, limit: MAX_DIVERGENCE, getKnownTailMass: () => 0 };
  const spec = grown
    ? await createGrownSpec(model, job)
    : (await createEnumeratedSpec(model, truncation, job)).spec;
  const { minDegree } = degreeConditions(graph);
  const deathRate = grown ? 1 : minDegree;
  const workPerTime = await withArena(job.backend, (arena) => {
    const chain = createPolymerChain(spec, arena);
    if (grown && !(chain.rate <= graph.vertexCount))
      throw new NoAnswerError(
        `the polymer proposal rate ${chain.rate.toPrecision(3)} at beta ${beta} exceeds the vertex count ${graph.vertexCount}: measure the method glauber`,
      );
    return runPolymerPilot(chain, deathRate, job.seed, job);
  });
  const meanLifetime = (2 * graph.edgeCount) / deathRate;
  const stepWork = (2 * CHAINS * (workPerTime / deathRate + 4 * MEASUREMENT_WORK)) / meanLifetime;
  // Start with a polymer on a vertex of minimum degree. It survives t steps with probability at least (1 - 1/meanLifetime)^t,
  // while at equilibrium it is there with probability at most its weight.
  const lower = Math.max(
    1,
    Math.ceil(log(MIXING_DISTANCE + exp(-beta * minDegree)) / log1p(-1 / meanLifetime)),
  );
  return {
    spec,
    timeScale: { sweep: Math.ceil(meanLifetime), stepWork },
    lower,
    upper: grown ? null : await computePathCouplingBound(model, job),
  };
}

/**
 * Chains from the ground state against the same chains later on. Each would need its own copy of the graph, so they
 * are run one at a time and recorded, and run again for twice as long when the record runs out.
 */
export function createPolymerEnsemble(
  spec: ChainSpec,
  arena: Arena,
  timeScale: TimeScale,
  job: Job,
): Ensemble {
  const chain = createPolymerChain(spec, arena);
  const spacing = getNextMeasurementStep(0, timeScale);
  const lead = Math.ceil((LEAD_SWEEPS * timeScale.sweep) / spacing);
  let record: Float64Array[] = [];
  let [seed, steps] = [0, 0];
  // A reading that is late can only understate how far the halves are apart.
  const getRecordIndex = (): number => Math.ceil(steps / spacing);
  return {
    start(blockSeed, index) {
      [record, seed, steps] = [[], deriveSeed(blockSeed, index), 0];
    },
    async advance(stepCount) {
      steps += stepCount;
      if (getRecordIndex() + lead < record.length) return;
      record = Array.from({ length: 2 * (getRecordIndex() + lead) }, () => new Float64Array(CHAINS));
      for (let index = 0; index < CHAINS; index++) {
        chain.start(seed, index);
        for (const row of record) {
          row[index] = chain.bichromatic;
          await chain.advance(spacing / (2 * spec.model.graph.edgeCount), job);
        }
        await job.checkpoint();
      }
    },
    computeContrasts: () =>
      Float64Array.of(...record[getRecordIndex()], ...record[getRecordIndex() + lead]).map(
        (energy) => -energy,
      ),
    computeStatistics: () => record[getRecordIndex() + lead],
  };
}
