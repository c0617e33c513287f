// Makes a Method of any type of dynamics: pilot, convergence checks, samples, estimates and workers.
import { deriveSeed } from "../../core/random.ts";
import { withArena } from "../../engine/backends.ts";
import { LANES } from "../../engine/chains/chains.ts";
import type { Job } from "../../engine/job.ts";
import type { Model } from "../../models/model.ts";
import type { Answer, EstimateRequest, Method, SampleRequest } from "../method.ts";
import type { DynamicsType } from "./dynamics.ts";
import { createMeasuringProgram, estimateByChains } from "./estimate.ts";
import { Pilot, reservePilot } from "./pilot.ts";
import { createSamplingProgram, prepareBatches } from "./sample.ts";

export interface Configuration<Settings> {
  settings: Settings;
  details?: Answer["details"];
  /** For dynamics that start stationary: the work of initialising a block, and the number of perfect samples in it. */
  initialWork?: number;
  blockSize?: number;
}

/** Chooses the settings of the dynamics for a request. It may run a pilot of its own. */
export type Configure<Settings> = (
  model: Model,
  request: SampleRequest | EstimateRequest,
  job: Job,
) => Promise<Configuration<Settings>> | Configuration<Settings>;

export function createChainMethod<Settings>(
  type: DynamicsType<Settings>,
  configure: Configure<Settings>,
): Method & Required<Pick<Method, "sample" | "estimate">> {
  const samplingProgram = createSamplingProgram(type);
  const measuringProgram = createMeasuringProgram(type);
  return {
    name: type.name,
    requiredCapabilities: [],
    programs: [samplingProgram, measuringProgram],
    dynamics: type.startsStationary ? undefined : { type, configure },
    hasRunLength: !type.startsStationary,

    async sample(model, request, job) {
      const { samples, sweeps, budget } = request;
      const { settings, details, initialWork = 0, blockSize = LANES } = await configure(model, request, job);
      const stepWork = type.getStepWork(model, settings);
      const isPiloted = sweeps === undefined && !type.startsStationary;
      if (isPiloted) await reservePilot(budget, stepWork);
      // Each block continues the pilot's chains for as long as the window that passed, with its own random numbers.
      const start = isPiloted
        ? await withArena(job.backend, async (arena) => {
            const dynamics = type.openDynamics(model, settings, { arena, job });
            const { steps } = await new Pilot(model, dynamics, request, job).runToConvergence();
            const burnInSweeps = steps * dynamics.sweepsPerStep;
            return {
              state: dynamics.exportState(),
              burnInSweeps,
              blockSize: dynamics.chains.chainCount,
              steps,
            };
          })
        : { burnInSweeps: sweeps ?? 0, blockSize, steps: (sweeps ?? 0) / 2 };
      const spec = { model, settings, samples, seed: deriveSeed(request.seed, "samples"), ...start };
      const cost = {
        work: initialWork + (start.steps + 1) * stepWork,
        bytes: 3 * type.getBytes(model, settings),
      };
      return {
        guarantee: isPiloted ? "estimated" : type.startsStationary ? "exact" : "unchecked",
        details: { sweeps: start.burnInSweeps, lanes: start.blockSize, ...details },
        batches: await prepareBatches(samplingProgram, spec, cost, budget, job),
      };
    },

    async estimate(model, request, job) {
      const { settings, details, initialWork = 0 } = await configure(model, request, job);
      const result = await estimateByChains(
        { model, type, settings, initialWork, program: measuringProgram },
        request,
        job,
      );
      return { ...result, details: { ...details, ...result.details } };
    },
  };
}
