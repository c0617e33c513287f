// The method `kempe`: Wang-Swendsen-Kotecky cluster moves, each followed by Glauber sweeps. On a bipartite graph they
// connect all proper colourings, and for q = 2 they are Swendsen-Wang moves. See assembly/chains/kempe.ts.
import { BUNDLES } from "../../engine/chains/chains.ts";
import {
  createChains,
  estimateChainBytes,
  estimateClusterWork,
  estimateSweepWork,
} from "../../engine/chains/create.ts";
import type { Model } from "../../models/model.ts";
import type { Method } from "../method.ts";
import { createChainMethod } from "./chain-method.ts";
import { delegateToChains, type DynamicsType } from "./dynamics.ts";
import { getDepth } from "./swendsen-wang.ts";

const GLAUBER_SWEEPS = 2;

const getStepWork = (model: Model): number =>
  BUNDLES * getDepth(model) * estimateClusterWork(model) +
  GLAUBER_SWEEPS * estimateSweepWork(model, getDepth(model));

export const kempeDynamics: DynamicsType<null> = {
  name: "kempe",
  getStepWork,
  getBytes: (model) => estimateChainBytes(model, getDepth(model)),
  openDynamics(model, _, { arena, sibling }) {
    const chains = sibling?.chains.createReplica(model) ?? createChains(model, arena, getDepth(model));
    return {
      ...delegateToChains(chains),
      sweepsPerStep: 1,
      stepWork: getStepWork(model),
      runSweeps(sweepCount) {
        for (let sweep = 0; sweep < sweepCount; sweep++) {
          chains.stepClusters!(1);
          chains.runSweeps(GLAUBER_SWEEPS);
        }
      },
    };
  },
};

export const kempe: Method = {
  ...createChainMethod(kempeDynamics, () => ({ settings: null })),
  requiredCapabilities: ["potts-couplings"],
};
