// The method `cliques`: Glauber dynamics, and block updates that slide a particle within a clique. At fugacity lambda
// Glauber dynamics moves a particle once in lambda sweeps, and the blocks move it in each. See docs/methods.md.
import { NoAnswerError } from "../../core/errors.ts";
import { memoise } from "../../core/memo.ts";
import { CliqueBlockUpdater, estimateBlockBytes, planBlocks } from "../../engine/chains/clique-blocks.ts";
import { createOccupancyChains, estimateChainBytes, estimateSweepWork } from "../../engine/chains/create.ts";
import type { Job } from "../../engine/job.ts";
import { getMaxFugacity, type Model, type OccupancyModel } from "../../models/model.ts";
import { hasCapability } from "../../models/registry.ts";
import type { Count, CountRequest, Method } from "../method.ts";
import { integratePath } from "./annealing/index.ts";
import { createAnnealer } from "./annealing/integral.ts";
import { createChainMethod } from "./chain-method.ts";
import { delegateToChains, type DynamicsType } from "./dynamics.ts";

const getPlan = memoise((model: Model) => planBlocks(model as OccupancyModel));

export const cliqueDynamics: DynamicsType<null> = {
  name: "cliques",
  getStepWork: (model) => 2000 + 1.5 * estimateSweepWork(model) + getPlan(model).sweepWork,
  getBytes: (model) => estimateChainBytes(model) + estimateBlockBytes(getPlan(model)),
  openDynamics(model, settings, { arena }) {
    const chains = createOccupancyChains(model as OccupancyModel, arena);
    const updater = new CliqueBlockUpdater(chains, getPlan(model));
    updater.setParameters(model as OccupancyModel);
    function runAuxiliaryMoves(): void {
      chains.shuffleHubs();
      updater.sweepBlocks();
    }
    return {
      ...delegateToChains(chains),
      sweepsPerStep: 1,
      stepWork: this.getStepWork(model, settings),
      // A slide does not change the number of particles.
      maxHoldingTime: getMaxFugacity(model as OccupancyModel),
      runAuxiliaryMoves,
      runSweeps(sweepCount) {
        for (let sweep = 0; sweep < sweepCount; sweep++) {
          chains.runSweeps();
          runAuxiliaryMoves();
        }
      },
      reseed(seed, block) {
        chains.reseed(seed, block);
        updater.reseed(seed, block);
      },
      setModel(tilted) {
        chains.setParameters(tilted as OccupancyModel);
        updater.setParameters(tilted as OccupancyModel);
      },
    };
  },
};

/** Below this fugacity Glauber dynamics vacates every site within a few sweeps, and each is several times cheaper. */
const MIN_FUGACITY = 8;

/** Declines a model on which moves that do not wait for a particle to leave cannot repay their cost. */
export function screenLowFugacity(model: Model): void {
  if (!hasCapability(model, "exclusion") || getMaxFugacity(model) >= MIN_FUGACITY) return;
  throw new NoAnswerError(`single-site updates are faster below fugacity ${MIN_FUGACITY}`);
}

const annealer = createAnnealer(cliqueDynamics, null);

export function countByCliques(model: Model, request: CountRequest, job: Job): Promise<Count> {
  return integratePath(annealer, undefined, model, request, job);
}

const common = {
  requiredCapabilities: ["exclusion"],
  premium: 1 / 2,
  screenModel: screenLowFugacity,
} as const;

export const cliqueMethods: Method[] = [
  { ...createChainMethod(cliqueDynamics, () => ({ settings: null })), ...common },
  { ...common, name: "anneal", variant: "cliques", programs: [annealer.program], count: countByCliques },
];
