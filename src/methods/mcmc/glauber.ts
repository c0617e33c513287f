// Glauber dynamics: each update draws one site's spin from its conditional distribution.
import type { Chains } from "../../engine/chains/chains.ts";
import { estimateChainBytes, createChains, estimateSweepWork } from "../../engine/chains/create.ts";
import { components } from "../../graph/components.ts";
import { getMaxFugacity, type Model } from "../../models/model.ts";
import { hasCapability } from "../../models/registry.ts";
import type { Method, Scan } from "../method.ts";
import { createChainMethod } from "./chain-method.ts";
import { delegateToChains, type Dynamics, type DynamicsType } from "./dynamics.ts";
import { FEW_CHAINS_DEPTH, selectDepth } from "./few-chains.ts";
import { sampleSingleChains, singleChainProgram } from "./single-chain.ts";

export interface GlauberSettings {
  scan: Scan;
  /** Whether to leave out the two auxiliary moves, for samples after a fixed number of sweeps. */
  isPlain?: boolean;
  /** The number of chains in each bundle, for kernels whose cost follows it. Default: 8. */
  depth?: number;
}

/** Successive sweeps are so correlated that measuring every second one loses less than it saves. */
const SWEEPS_PER_STEP = 2;

function getStepWork(model: Model, { scan, depth }: GlauberSettings): number {
  return (2000 + 1.25 * SWEEPS_PER_STEP * estimateSweepWork(model, depth)) * (scan === "random" ? 2 : 1);
}

/** Glauber dynamics on chains that are already open. */
export function createGlauberDynamics(chains: Chains, model: Model, settings: GlauberSettings): Dynamics {
  // On one component without pins, a global symmetry changes no marginal but that of a binary spin.
  const resamplesSymmetry =
    chains.resampleSymmetry &&
    (hasCapability(model, "binary-spins") || model.pins !== null || components(model.graph).count > 1);
  return {
    ...delegateToChains(chains),
    sweepsPerStep: SWEEPS_PER_STEP,
    stepWork: getStepWork(model, settings),
    // An occupied site is vacated once in 1 + fugacity sweeps.
    maxHoldingTime: hasCapability(model, "exclusion") ? getMaxFugacity(model) : 0,
    runSweeps(sweepCount) {
      for (let sweep = 1; sweep <= sweepCount; sweep++) {
        if (settings.scan === "random") chains.runRandomSteps(chains.freeSiteCount);
        else chains.runSweeps();
        if (settings.isPlain || sweep % SWEEPS_PER_STEP !== 0) continue;
        chains.shuffleHubs();
        if (resamplesSymmetry) chains.resampleSymmetry!();
      }
    },
  };
}

export const glauberDynamics: DynamicsType<GlauberSettings> = {
  name: "glauber",
  getStepWork,
  getBytes: (model, { depth }) => estimateChainBytes(model, depth),
  openDynamics: (model, settings, { arena, sibling }) =>
    createGlauberDynamics(
      sibling?.chains.createReplica(model) ?? createChains(model, arena, settings.depth),
      model,
      settings,
    ),
};

const onLanes = createChainMethod(glauberDynamics, (model, request) => {
  const { scan, sweeps } = request;
  const isPlain = "samples" in request && sweeps !== undefined;
  return { settings: { scan, isPlain, depth: selectDepth(model, request) }, details: { scan } };
});

export const glauber: typeof onLanes = {
  ...onLanes,
  programs: [...onLanes.programs, singleChainProgram],
  // Lanes share the sites of a random scan, so they are not independent after a fixed number of sweeps.
  sample: (model, request, job) =>
    request.sweeps !== undefined && (request.scan === "random" || request.samples === 1)
      ? sampleSingleChains(model, "glauber", request, job)
      : onLanes.sample(model, request, job),
};

/** The 32 chains join in once the full set is forecast to take this long. */
const MIN_FEW_CHAINS_WORK = 4e9;

/** Every chain must run for many autocorrelation times, so where those are long, fewer chains reach a result sooner. */
export const glauberOnFewChains: Method = {
  ...createChainMethod(glauberDynamics, async (_, { budget, scan, sweeps }) => {
    const forecast =
      sweeps === undefined ? Math.min(MIN_FEW_CHAINS_WORK, budget.remainingWork / 4) : Infinity;
    await budget.reserve({ work: 0, forecast, isPilot: true });
    return { settings: { scan, depth: FEW_CHAINS_DEPTH }, details: { scan } };
  }),
  variant: "32 chains",
  requiredCapabilities: ["ferromagnetic"],
  programs: [],
  hasRunLength: false,
};
