// The chains that `mixing` measures: random-scan Glauber dynamics, or the dynamics of any Markov chain method.
import { InputError } from "../../core/errors.ts";
import type { Arena } from "../../engine/arena.ts";
import type { Chains } from "../../engine/chains/chains.ts";
import { createChains, estimateSweepWork, FULL_DEPTH } from "../../engine/chains/create.ts";
import type { Job } from "../../engine/job.ts";
import { siteCount } from "../../graph/sites.ts";
import { advanceSweeps } from "../../methods/mcmc/dynamics.ts";
import { DIRECT_REQUEST, type Method } from "../../methods/method.ts";
import { FREE, type Model } from "../../models/model.ts";
import { selectMethod } from "../../planner/solve.ts";
import { runRandomScan } from "./random-scan.ts";
import type { DynamicsChoice, TimeScale } from "./schedule.ts";

export interface SteppedChains {
  chains: Chains;
  /** The run depends only on the arguments. The chains are split evenly between `starts`. */
  start(seed: number, index: number, starts: Uint8Array[]): Promise<void> | void;
  advance(steps: number): Promise<void>;
}

export interface ChainSetting {
  model: Model;
  /** Absent for Glauber dynamics. */
  dynamics?: DynamicsChoice;
  timeScale: TimeScale;
}

/** A step at a random site costs about this many steps of a sweep in order. */
const RANDOM_ORDER_COST = 2;

/** Chains that are not bit-sliced take a byte a vertex each, so a large graph gets fewer. */
const selectDepth = ({ graph }: Model): number => (graph.vertexCount > 1e4 ? 2 : FULL_DEPTH);

function findDynamics(method: string, model: Model): NonNullable<Method["dynamics"]> {
  const dynamics = selectMethod(method, model).find((variant) => variant.dynamics)?.dynamics;
  if (!dynamics) throw new InputError(`the method ${method} runs no Markov chain on this model`);
  return dynamics;
}

export async function prepareChains(model: Model, method: string, job: Job): Promise<ChainSetting> {
  const sweep = model.pins?.filter((spin) => spin === FREE).length ?? siteCount(model);
  if (sweep === 0) throw new InputError("the model has no free site, so there is no chain to measure");
  if (method === "glauber") {
    const stepWork = (RANDOM_ORDER_COST * estimateSweepWork(model, selectDepth(model))) / siteCount(model);
    return { model, timeScale: { sweep, stepWork } };
  }
  const { type, configure } = findDynamics(method, model);
  const request = { ...DIRECT_REQUEST, seed: job.seed, samples: 1, scan: "sweep" } as const;
  const { settings } = await configure(model, request, job);
  const timeScale = { sweep: 1, stepWork: type.getStepWork(model, settings) };
  return { model, dynamics: { method, settings }, timeScale };
}

export function openSteppedChains(setting: ChainSetting, arena: Arena, job: Job): SteppedChains {
  const { model, dynamics: choice, timeScale } = setting;
  if (choice) {
    const dynamics = findDynamics(choice.method, model).type.openDynamics(model, choice.settings, {
      arena,
      job,
    });
    return {
      chains: dynamics.chains,
      start(seed, index, starts) {
        dynamics.reseed(seed, index);
        return dynamics.initialiseChains(starts);
      },
      advance: (steps) => advanceSweeps(dynamics, steps * dynamics.sweepsPerStep, job),
    };
  }
  const chains = createChains(model, arena, selectDepth(model));
  return {
    chains,
    start(seed, index, starts) {
      chains.reseed(seed, index);
      chains.initialiseStates(starts);
    },
    advance: (steps) =>
      job.runSteps(steps, timeScale.stepWork, (count) =>
        runRandomScan(chains, count, (sites, from, to) => chains.updateSites(sites, from, to)),
      ),
  };
}
