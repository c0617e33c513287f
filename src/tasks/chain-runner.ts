// One chain or many behind one interface, in the sites of the user's model. Arguments are already validated.
import { InputError } from "../core/errors.ts";
import type { Arena, Backend, Ints } from "../engine/arena.ts";
import { createArena } from "../engine/backends.ts";
import { BUNDLES, unpackRow, type Rows } from "../engine/chains/chains.ts";
import { createChains, createSingleChain } from "../engine/chains/create.ts";
import { BitSlicedChains } from "../engine/chains/bit-sliced.ts";
import { SOURCE_WORDS } from "../engine/chains/single.ts";
import { siteCount } from "../graph/sites.ts";
import type { Model } from "../models/model.ts";
import { getSiteIndices, reduceModel } from "../models/parts.ts";
import { getDefinition, hasCapability } from "../models/registry.ts";

/** Whether the model has a fugacity for each site, so that its control parameter has no effect. */
export const hasSiteFugacities = (model: Model): boolean =>
  hasCapability(model, "exclusion") && model.weights !== null;

/** The free sites of a model. */
export interface FreePart {
  model: Model;
  /** The index of each in the full model; null if every site is free. */
  sites: Int32Array | null;
  /** The sites outside it that are pinned to 1. */
  occupied: number[];
  /** Adds the pinned sites to a configuration of the free ones. */
  expandSpins(spins: Uint8Array): Uint8Array;
  restrictSpins(spins: Uint8Array): Uint8Array;
}

export function getFreePart(model: Model): FreePart {
  const { controlParameter } = getDefinition(model);
  // At lambda 0 every site would be removed, though the parameter may yet change.
  const { free, occupied } = reduceModel(
    hasSiteFugacities(model) ? model : { ...model, [controlParameter]: 1 },
  );
  const sites = getSiteIndices(free);
  return {
    model: { ...free.model, [controlParameter]: Reflect.get(model, controlParameter) as number },
    sites,
    occupied,
    expandSpins(freeSpins) {
      if (!sites) return freeSpins;
      const spins = new Uint8Array(siteCount(model));
      for (const site of occupied) spins[site] = 1;
      for (let i = 0; i < sites.length; i++) spins[sites[i]] = freeSpins[i];
      return spins;
    },
    restrictSpins: (spins) => (sites ? new Uint8Array(sites.length).map((_, i) => spins[sites[i]]) : spins),
  };
}

export interface RunnerSettings {
  chainCount: number;
  isRandomScan: boolean;
  seed: number;
  backend: Backend;
}

export interface Runner {
  readonly free: FreePart;
  readonly arena: Arena;
  /** Takes the parameters of a model on the free sites. */
  setParameters(freeModel: Model): void;
  runSweeps(count: number): void;
  runSteps(count: number): void;
  stepClusters(count: number): void;
  getSpins(chain: number): Uint8Array;
  getStatistic(chain: number): number;
  /** Sites that are not free keep their spins. An array is the configuration of every chain. */
  setSpins(spins: Uint8Array | ((chain: number) => Uint8Array)): void;
  /** Writes the packed rows of all chains, if the kernels can do so directly. */
  writeBitRows?(output: Uint8Array): void;
  exportGenerators(): number[];
  importGenerators(words: readonly number[]): void;
  /** Continues the random streams of a runner with the same settings and other free sites. */
  continueFrom(previous: Runner): void;
}

function createSingleRunner(free: FreePart, arena: Arena, { isRandomScan, seed }: RunnerSettings): Runner {
  let { model } = free;
  const chain = createSingleChain(model, arena, isRandomScan);
  chain.restart(seed, 0);
  return {
    free,
    arena,
    setParameters: (freeModel) => chain.setParameters((model = freeModel)),
    runSweeps: (count) => chain.runSteps(count * chain.freeSiteCount),
    runSteps: (count) => chain.runSteps(count),
    stepClusters: (count) => chain.stepClusters!(count),
    getSpins: () => free.expandSpins(chain.getSpins()),
    getStatistic: () => free.occupied.length + getDefinition(model).computeStatistic(model, chain.getSpins()),
    setSpins: (spins) => chain.setSpins(free.restrictSpins(typeof spins === "function" ? spins(0) : spins)),
    exportGenerators: () => chain.exportGenerators(),
    importGenerators: (words) => chain.importGenerators(words),
    continueFrom: (previous) => chain.importGenerators(previous.exportGenerators().slice(0, SOURCE_WORDS)),
  };
}

/** The rank of each site of the full model, as `writeBitRows` takes it. */
function expandRanks(
  { layout, arena }: BitSlicedChains<Model>,
  { sites, occupied }: FreePart,
  count: number,
): Ints {
  if (!sites) return layout.rank;
  const ranks = new Int32Array(count).fill(-1);
  for (const site of occupied) ranks[site] = -2;
  layout.rank.view.forEach((rank, i) => (ranks[sites[i]] = rank));
  return arena.ints(ranks);
}

function createLaneRunner(model: Model, free: FreePart, arena: Arena, settings: RunnerSettings): Runner {
  const { chainCount, isRandomScan } = settings;
  // Bit-sliced chains of the full depth have the fastest bulk read.
  const depth = hasCapability(model, "exclusion")
    ? undefined
    : [1, 2, 4, 8].find((candidate) => BUNDLES * candidate >= chainCount);
  const chains = createChains(free.model, arena, depth);
  chains.reseed(settings.seed, 0);
  chains.initialiseStates();
  let rows: Rows | undefined;
  let statistics: Float64Array | undefined;
  let ranks: Ints | undefined;
  const invalidateCache =
    <Argument>(change: (argument: Argument) => void) =>
    (argument: Argument): void => {
      rows = statistics = undefined;
      change(argument);
    };
  return {
    free,
    arena,
    setParameters: (freeModel) => chains.setParameters(freeModel),
    runSweeps: invalidateCache((count) =>
      isRandomScan ? chains.runRandomSteps(count * chains.freeSiteCount) : chains.runSweeps(count),
    ),
    runSteps: invalidateCache((count) => {
      if (!isRandomScan) throw new InputError("many chains take single-site steps only in a random scan");
      chains.runRandomSteps(count);
    }),
    stepClusters: invalidateCache((count) => chains.stepClusters!(count)),
    getSpins: (chain) => free.expandSpins(unpackRow((rows ??= chains.exportRows(chainCount)), chain)),
    getStatistic: (chain) => free.occupied.length + (statistics ??= chains.computeStatistics())[chain],
    setSpins: invalidateCache((spins) => {
      if (typeof spins !== "function") return chains.initialiseStates([free.restrictSpins(spins)]);
      chains.importConfigurations((chain) => free.restrictSpins(spins(Math.min(chain, chainCount - 1))));
    }),
    writeBitRows:
      chains instanceof BitSlicedChains
        ? (output) =>
            chains.writeBitRows(output, chainCount, (ranks ??= expandRanks(chains, free, siteCount(model))))
        : undefined,
    exportGenerators: () => chains.exportGenerators(),
    importGenerators: (words) => chains.importGenerators(words),
    continueFrom: (previous) => chains.importGenerators(previous.exportGenerators()),
  };
}

export function createRunner(model: Model, settings: RunnerSettings): Runner {
  const [free, arena] = [getFreePart(model), createArena(settings.backend)];
  return settings.chainCount === 1
    ? createSingleRunner(free, arena, settings)
    : createLaneRunner(model, free, arena, settings);
}
