// Swendsen-Wang dynamics (1987). It recolours random clusters, and so crosses barriers that Glauber dynamics cannot.
import { NoAnswerError } from "../../core/errors.ts";
import { BUNDLES } from "../../engine/chains/chains.ts";
import {
  estimateChainBytes,
  estimateClusterWork,
  FULL_DEPTH,
  createChains,
  estimateSweepWork,
} from "../../engine/chains/create.ts";
import type { IsingModel } from "../../models/ising/model.ts";
import { findGauge, getSpinSystem } from "../../models/ising/spin-system.ts";
import type { Model } from "../../models/model.ts";
import { hasCapability } from "../../models/registry.ts";
import { createChainMethod } from "./chain-method.ts";
import { delegateToChains, type DynamicsType } from "./dynamics.ts";
import { sampleSingleChains } from "./single-chain.ts";

export interface ClusterSettings {
  /** Whether a Glauber sweep follows each cluster update. Cluster updates alone take about q steps to realign one vertex. */
  addsSweep: boolean;
  /** Whether as many sweeps follow as cost half of the cluster update. Near a first-order transition they do most of the mixing. */
  balancesWork?: boolean;
}

/** Each chain costs in full, so above this work for one update there are only 32: the fewest that give sound errors. Bit-sliced chains are always 128. */
const MAX_FULL_DEPTH_WORK = 2000;

export const getDepth = (model: Model): number =>
  estimateClusterWork(model) > MAX_FULL_DEPTH_WORK && !hasCapability(model, "binary-spins") ? 2 : FULL_DEPTH;

const getClusterWork = (model: Model): number => BUNDLES * getDepth(model) * estimateClusterWork(model);

function getSweepCount(model: Model, { addsSweep, balancesWork }: ClusterSettings): number {
  return balancesWork
    ? Math.ceil(getClusterWork(model) / 2 / estimateSweepWork(model, getDepth(model)))
    : Number(addsSweep);
}

export const clusterDynamics: DynamicsType<ClusterSettings> = {
  name: "swendsen-wang",
  getStepWork: (model, settings) =>
    getClusterWork(model) + getSweepCount(model, settings) * estimateSweepWork(model, getDepth(model)),
  getBytes: (model) => estimateChainBytes(model, getDepth(model)),
  openDynamics(model, settings, { arena, sibling }) {
    const chains = sibling?.chains.createReplica(model) ?? createChains(model, arena, getDepth(model));
    const glauberSweeps = getSweepCount(model, settings);
    return {
      ...delegateToChains(chains),
      sweepsPerStep: 1,
      stepWork: this.getStepWork(model, settings),
      runSweeps(sweepCount) {
        for (let sweep = 0; sweep < sweepCount; sweep++) {
          chains.stepClusters!(1);
          // A cluster that contains a pin cannot be recoloured, and at low temperature that is nearly every vertex.
          if (model.pins) chains.resampleSymmetry!();
          chains.runSweeps(glauberSweeps);
        }
      },
    };
  },
};

const onLanes = createChainMethod(clusterDynamics, () => ({ settings: { addsSweep: false } }));
const withSweeps = createChainMethod(clusterDynamics, () => ({
  settings: { addsSweep: true, balancesWork: true },
}));

export const swendsenWang: typeof onLanes = {
  ...onLanes,
  requiredCapabilities: ["ferromagnetic"],
  // A run of the same length has a quarter of the chains of Glauber dynamics, and twice the error.
  premium: 1 / 2,
  sample: (model, request, job) =>
    request.sweeps === undefined
      ? onLanes.sample(model, request, job)
      : sampleSingleChains(model, "clusters", request, job),
};

/** With more frustration than this, clusters span the graph long before the spins order, and flipping them does not help. */
const MAX_FRUSTRATION = 0.05;

/** Throws a NoAnswerError if cluster moves are a poor choice for these couplings. */
export function screenFrustration(model: Model): void {
  const { frustration } = findGauge(getSpinSystem(model as IsingModel));
  if (frustration > MAX_FRUSTRATION)
    throw new NoAnswerError(
      `a fraction ${frustration.toPrecision(2)} of the couplings is frustrated, above ${MAX_FRUSTRATION}`,
    );
}

/** For couplings of either sign, and fields. Heat-bath sweeps on 128 lanes cost little beside the cluster update. */
export const signedSwendsenWang: typeof onLanes = {
  ...swendsenWang,
  estimate: withSweeps.estimate,
  sample: (model, request, job) =>
    (request.sweeps === undefined ? withSweeps : swendsenWang).sample(model, request, job),
  requiredCapabilities: ["binary-spins"],
  programs: [],
  screenModel: screenFrustration,
};
