// Chains that the user drives. Their convergence is not checked.
import { InputError } from "../core/errors.ts";
import {
  createArgumentError,
  integerSchema,
  parseArgument,
  parseOptions,
  type NumberArray,
} from "../core/schema.ts";
import { createArena } from "../engine/backends.ts";
import { LANES } from "../engine/chains/chains.ts";
import { createOccupancyChains } from "../engine/chains/create.ts";
import { Job } from "../engine/job.ts";
import { siteCount } from "../graph/sites.ts";
import { parameterSchema } from "../models/definition.ts";
import { FREE, type Model, type OccupancyModel } from "../models/model.ts";
import {
  getDefinition,
  hasCapability,
  parseModel,
  parseSingleSiteModel,
  usesFactors,
  parseOccupancyModel,
} from "../models/registry.ts";
import type { SiteValues } from "../models/site-values.ts";
import { selectMethod } from "../planner/solve.ts";
import { createCheckpoint, parseCheckpoint, type ChainCheckpoint } from "./chain-checkpoint.ts";
import { createRunner, getFreePart, hasSiteFugacities, type FreePart, type Runner } from "./chain-runner.ts";
import { createFeasibilityCheck, getRowBytes, parseSpins, writeRows } from "./chain-spins.ts";
import {
  boundingChainSchema,
  chainSchema,
  spinLayoutSchema,
  spinsSchema,
  type BoundingChainOptions,
  type ChainOptions,
} from "./options.ts";

interface BaseChain {
  readonly seed: number;
  /** Takes sweeps: each is one update for every free site, or one Swendsen-Wang step. */
  sweep(count?: number): void;
  /** Changes lambda, or beta, from here on. */
  setParameter(value: number): void;
}

export interface Chain extends BaseChain {
  readonly chains: number;
  /** Takes single-site steps of Glauber dynamics. Many chains can do so only in a random scan. */
  update(steps: number): void;
  /** A copy of one chain's configuration. */
  spins(chain?: number): Uint8Array;
  statistic(chain?: number): number;
  /**
   * Writes a row for each chain into `output`, or into a new array, and returns it. A row has a byte for each site. If
   * `packed`, it has `4 * Math.ceil(sites / 32)` bytes, with site i in bit `i & 7` of byte `i >> 3`.
   */
  readSpins(output?: Uint8Array, options?: { packed?: boolean }): Uint8Array;
  /** Sets a spin for each site, for all chains or for one chain after another. It must be feasible under the pins. */
  setSpins(spins: NumberArray): void;
  /** Replaces all pins. The other sites keep their spins, except that a site in conflict with a pin is vacated. */
  setPins(pins: SiteValues | null): void;
  /** Replaces all fugacities of a hard-core or matching model. Unlisted sites get lambda. A fugacity of 0 vacates a site. */
  setWeights(weights: SiteValues | null): void;
  /** The configurations, random generators, parameter, pins and weights, as JSON data. The chain is unaffected. */
  exportState(): ChainCheckpoint;
  /** Continues, bit for bit, a chain with the same graph, type of model, `chains`, `method` and `scan`. */
  importState(checkpoint: ChainCheckpoint): void;
}

export interface BoundingChain extends BaseChain {
  /** By site: 0 or 1 where every start would by now agree, else 2. */
  spins(): Uint8Array;
  /** Resets the bounds, so that every site is undecided. */
  restart(): void;
}

/** The control parameter as a field of the model, after validation. */
function parseParameter(model: Model, value: number): object {
  if (hasSiteFugacities(model)) throw new InputError("a model with weights has no single parameter to set");
  const { parameters, controlParameter } = getDefinition(model);
  const spec = parameters.find(({ name }) => name === controlParameter)!;
  const field = { [controlParameter]: parseArgument(controlParameter, parameterSchema(spec), value) };
  if (!spec.integer && usesFactors({ ...model, ...field }) === usesFactors(model)) return field;
  throw new InputError(
    `${controlParameter} ${value} requires other kernels than ${controlParameter} ${Reflect.get(model, controlParameter)}: create a new chain`,
  );
}

/** The free model with the fugacities of `next`, or undefined if the kernels must be set up again for them. */
function restrictWeights(previous: Model, next: Model, free: FreePart): Model | undefined {
  const [before, after] = [previous, next].map((model) => (model as OccupancyModel).weights);
  if (!before || !after || before.some((weight, site) => (weight === 0) !== (after[site] === 0)))
    return undefined;
  const weights = free.sites ? Float64Array.from(free.sites, (site) => after[site]) : after;
  return { ...free.model, weights } as Model;
}

/** The configurations of a runner, with the pins of `model`. Exclusion models need no repair: see `Runner.setSpins`. */
function applyPinsToSpins(model: Model, runner: Runner): (chain: number) => Uint8Array {
  if (hasCapability(model, "exclusion")) return runner.getSpins;
  const findViolation = createFeasibilityCheck(model);
  return (chain) => {
    const spins = runner.getSpins(chain);
    model.pins?.forEach((pin, site) => pin !== FREE && (spins[site] = pin));
    const violation = findViolation(spins);
    if (!violation) return spins;
    throw new InputError(
      `with these pins in chain ${chain}, ${violation}: first call setSpins with a configuration that agrees with them`,
      "INFEASIBLE",
    );
  };
}

const SWEEP_COUNT = integerSchema(0, 2 ** 31 - 1);
const STEP_COUNT = integerSchema(0);
const checkSweeps = (count: number): number => parseArgument("count", SWEEP_COUNT, count);

/** Markov chains that leave the model's distribution invariant, started empty or with colour 0. A seed gives the same states on both back ends. */
export function createChain(model: Model, ...rest: [options?: ChainOptions]): Chain {
  model = parseSingleSiteModel(model);
  const { method, scan, chains, spins: initialSpins, ...options } = parseOptions(chainSchema, rest);
  selectMethod(method, model);
  const { seed, backend } = new Job(options);
  const settings = { chainCount: chains, isRandomScan: scan === "random", seed, backend };
  const identity = { chains, method, scan };
  let runner = createRunner(model, settings);
  if (initialSpins) runner.setSpins(parseSpins(model, chains, initialSpins));
  const chainIndex = integerSchema(0, chains - 1);
  const checkChain = (chain: number): number => parseArgument("chain", chainIndex, chain);

  /** If `initialise` throws, the chain is unchanged. */
  function replaceRunner(next: Model, initialise: (replacement: Runner) => void): void {
    const replacement = createRunner(next, settings);
    initialise(replacement);
    runner.arena.release();
    [model, runner] = [next, replacement];
  }

  function changeFreeSites(next: Model): void {
    replaceRunner(next, (replacement) => {
      replacement.setSpins(applyPinsToSpins(next, runner));
      replacement.continueFrom(runner);
    });
  }

  function requireValues(name: string, values: SiteValues | null): SiteValues | null {
    if (values !== undefined) return values;
    throw createArgumentError(name, "values by site, or null for none", values);
  }

  return {
    seed,
    chains,
    sweep: (count = 1) => (method === "glauber" ? runner.runSweeps : runner.stepClusters)(checkSweeps(count)),
    update: (steps) => runner.runSteps(parseArgument("steps", STEP_COUNT, steps)),
    setParameter(value) {
      const field = parseParameter(model, value);
      runner.setParameters({ ...runner.free.model, ...field });
      model = { ...model, ...field };
    },
    spins: (chain = 0) => runner.getSpins(checkChain(chain)),
    statistic: (chain = 0) => runner.getStatistic(checkChain(chain)),
    readSpins(output, ...layout) {
      const { packed } = parseOptions(spinLayoutSchema, layout);
      const stateCount = getDefinition(model).getStateCount(model);
      if (packed && stateCount > 2)
        throw new InputError(`packed requires two states at a site, got ${stateCount}`);
      const rowBytes = getRowBytes(siteCount(model), packed);
      if (output === undefined) output = new Uint8Array(chains * rowBytes);
      if (!(output instanceof Uint8Array)) throw createArgumentError("output", "a Uint8Array", output);
      if (output.length !== chains * rowBytes)
        throw new InputError(
          `output must have ${chains * rowBytes} bytes (${chains} rows of ${rowBytes}), got ${output.length}`,
        );
      writeRows(runner, chains, packed, output);
      return output;
    },
    setSpins: (spins) =>
      runner.setSpins(parseSpins(model, chains, parseArgument("spins", spinsSchema, spins))),
    setPins: (pins) => changeFreeSites(parseModel({ ...model, pins: requireValues("pins", pins) })),
    setWeights(weights) {
      if (!hasCapability(model, "exclusion"))
        throw new InputError(`setWeights requires a hard-core or matching model, got ${model.kind}`);
      const next = parseModel({
        ...model,
        defaultWeight: undefined,
        weights: requireValues("weights", weights),
      });
      const freeModel = restrictWeights(model, next, runner.free);
      if (!freeModel) return changeFreeSites(next);
      runner.setParameters(freeModel);
      model = next;
    },
    exportState: () => createCheckpoint(model, identity, runner),
    importState(checkpoint) {
      const parsed = parseCheckpoint(model, identity, checkpoint);
      replaceRunner(parsed.model, (replacement) => {
        replacement.setSpins(parsed.getSpins);
        replacement.importGenerators(parsed.generators);
      });
    },
  };
}

/**
 * The bounding chain of coupling from the past, run forwards, to watch it close in. The state at the moment that the
 * bounds meet is not a fair sample: for one, use `sample`.
 */
export function createBoundingChain(
  model: OccupancyModel,
  ...rest: [options?: BoundingChainOptions]
): BoundingChain {
  model = parseOccupancyModel(model);
  const job = new Job(parseOptions(boundingChainSchema, rest));
  const { model: free, expandSpins } = getFreePart(model);
  const chains = createOccupancyChains(free as OccupancyModel, createArena(job.backend), LANES);
  chains.reseed(job.seed, 0);
  chains.initialiseBounds();
  return {
    seed: job.seed,
    sweep(count = 1) {
      for (let left = checkSweeps(count); left > 0; left--) chains.sweepBounds();
    },
    setParameter: (value) =>
      chains.setParameters({ ...free, ...parseParameter(model, value) } as OccupancyModel),
    spins: () => expandSpins(chains.getBounds(0)),
    restart: () => chains.initialiseBounds(),
  };
}
