// Samples and log Z of a user's own polymer model.
import type * as v from "valibot";
import { createStream, deriveSeed } from "../../core/random.ts";
import { optionsSchema, parseOptions } from "../../core/schema.ts";
import { version } from "../../core/version.ts";
import { Job } from "../../engine/job.ts";
import { runEntries } from "../../engine/run-options.ts";
import { LossNetwork, PROPOSAL_WORK } from "../../methods/general-polymer/loss-network.ts";
import type { WorkBudget } from "../../methods/budget.ts";
import type { Guarantee, Interval } from "../../methods/method.ts";
import {
  summariseReplicates,
  integrateActivity,
  REPLICATES,
  allocateStrata,
} from "../../methods/polymer/integral.ts";
import { repeatToPrecision, type Trial } from "../../methods/precision.ts";
import { checkPolymerModel, type Polymer, type PolymerModel } from "../../models/polymer.ts";
import { Budget } from "../../planner/budget.ts";
import { raceCandidates } from "../../planner/race.ts";
import type { Provenance } from "../../planner/solve.ts";
import type { CountResult } from "../count/count.ts";
import { intervalEntries, sampleEntries } from "../options.ts";
import type { Samples } from "../sample.ts";

const polymerSampleSchema = optionsSchema({ samples: sampleEntries.samples, ...runEntries });
const polymerCountSchema = optionsSchema({ ...intervalEntries, ...runEntries });

export type PolymerSampleOptions = v.InferInput<typeof polymerSampleSchema>;
export type PolymerCountOptions = v.InferInput<typeof polymerCountSchema>;

export interface PolymerSample {
  /** A vertex that none of them holds is in its ground state. */
  polymers: Polymer[];
}

const DEFAULT_PROPOSALS = 2e5;
const PILOT_PROPOSALS = 2e4;

function createProvenance({ seed, backend }: Job, guarantee: Guarantee): Provenance {
  return { version, seed, backend, method: "polymer", guarantee };
}

/**
 * Independent perfect samples from a polymer model, by coupling from the past, at a cost that follows their polymers.
 * If it does not coalesce in a pilot, a NoAnswerError is thrown before the first sample.
 */
export function samplePolymers(
  model: PolymerModel,
  ...rest: [options?: PolymerSampleOptions]
): Samples<PolymerSample> {
  checkPolymerModel(model);
  const { samples, ...options } = parseOptions(polymerSampleSchema, rest);
  const job = new Job(options);
  let opening: Promise<LossNetwork> | undefined;
  const open = (): Promise<LossNetwork> => (opening ??= LossNetwork.open(model, job));
  return {
    provenance: () => open().then(() => createProvenance(job, "exact")),
    async *[Symbol.asyncIterator]() {
      const network = await open();
      const stream = createStream(deriveSeed(job.seed, "samples"));
      for (let done = 0; done < samples; done++) {
        job.reportProgress({ phase: "sampling", done, total: samples });
        await job.checkpoint();
        const present = await network.sample(stream);
        yield {
          polymers: present.map(({ polymer }) => ({
            vertices: [...polymer.vertices],
            spins: [...polymer.spins],
          })),
        };
      }
    },
  };
}

/** The log of a polymer model's partition function, in which the empty configuration weighs 1, by annealing the weights. */
export async function countPolymers(
  model: PolymerModel,
  ...rest: [options?: PolymerCountOptions]
): Promise<CountResult> {
  checkPolymerModel(model);
  const { epsilon, confidence, budget, ...options } = parseOptions(polymerCountSchema, rest);
  const job = new Job(options);
  const network = await LossNetwork.open(model, job);
  const { rate } = network.source;
  const burnIn = 10 + (rate * network.depth) / 2;
  const runTrial = async (work: number, index: number): Promise<Trial<Interval>> => {
    const { strata, proposals, total } = allocateStrata(work / PROPOSAL_WORK, burnIn);
    const stream = createStream(deriveSeed(job.seed, "count"), index);
    const replicates: number[] = [];
    while (replicates.length < REPLICATES) {
      job.reportProgress({ phase: "annealing the polymers", done: replicates.length, total: REPLICATES });
      replicates.push(
        await integrateActivity(strata, stream, (activity) =>
          network.estimateCompatibleWeight(stream, activity, proposals),
        ),
      );
    }
    const { value, halfWidth } = summariseReplicates(replicates, confidence, rate / total);
    const result = { value, lower: Math.max(0, value - halfWidth), upper: value + halfWidth };
    return { result, error: halfWidth, work: PROPOSAL_WORK * total };
  };
  const target = epsilon === undefined ? undefined : { name: "epsilon", value: epsilon };
  const firstWork = PROPOSAL_WORK * (target ? PILOT_PROPOSALS : DEFAULT_PROPOSALS);
  const run = (workBudget: WorkBudget): Promise<Interval> =>
    repeatToPrecision(runTrial, firstWork, target, workBudget);
  const logZ = await raceCandidates([{ label: "polymer", run }], new Budget(budget, model.graph), job);
  return { ...createProvenance(job, "estimated"), logZ, confidence };
}
