// Coupling from the past (Propp and Wilson 1996) with a bounding chain (Häggström and Nelander 1998; Huber 1998).
// Lower and upper bounds that start apart far enough in the past, and have met by time 0, give a perfect sample.
import { COMPACT_LANES } from "../../assembly/chains/compact-lanes.ts";
import { NARROW_LANES } from "../../assembly/chains/narrow-bounds.ts";
import { log } from "../core/elementary.ts";
import { deriveSeed } from "../core/random.ts";
import type { Arena } from "../engine/arena.ts";
import { withArena } from "../engine/backends.ts";
import { LANES } from "../engine/chains/chains.ts";
import { computeSweepOrder } from "../engine/chains/layout.ts";
import type { HardcoreChains, OccupancyChains } from "../engine/chains/occupancy.ts";
import {
  estimateChainBytes,
  createOccupancyChains,
  estimateStateBytes,
  estimateSweepWork,
} from "../engine/chains/create.ts";
import { BoundedIsingChains } from "../engine/chains/ising/bounded.ts";
import type { Job } from "../engine/job.ts";
import { getBranchingNumber } from "../graph/graph.ts";
import { getFugacity, getMaxFugacity, type Model, type OccupancyModel } from "../models/model.ts";
import { hasCapability } from "../models/registry.ts";
import { findPendantTrees } from "../structure/pendant-trees.ts";
import { createChainMethod, type Configure } from "./mcmc/chain-method.ts";
import type { DynamicsType } from "./mcmc/dynamics.ts";
import { MIN_LARGE_GRAPH_VERTICES, selectDepth } from "./mcmc/few-chains.ts";
import { createGlauberDynamics, glauberDynamics } from "./mcmc/glauber.ts";
import type { Method } from "./method.ts";

interface BoundsSettings {
  /** Whether hanging trees are summed out first, and sampled directly afterwards. */
  peelsTrees: boolean;
  /** The number of chains with bounds: NARROW_LANES, COMPACT_LANES or LANES. */
  laneCount: number;
  /** See `selectDepth`. */
  depth?: number;
}

interface Settings extends BoundsSettings {
  /** How many sweeps in the past the bounds start. */
  horizon: number;
}

/** Summing trees out gives every site its own fugacity, which costs more. It pays from this fraction of the vertices. */
const MIN_PEELED_FRACTION = 0.2;
/** The work of a sweep of the bounds, in sweeps of one state. */
const BOUNDS_COST = 1.6;
const FIRST_SWEEPS = 8;
/** Bounds whose undecided count falls by less than this factor while the run doubles have reached a plateau. */
const MIN_DECAY = 0.93;
/** On a plateau only a rare fluctuation can close the bounds, so the forecast is this multiple of the run so far. */
const PLATEAU_FACTOR = 128;

/** On a random graph the bounds coalesce fast while the fugacity times the conflicts of a site is below about this. */
const MAX_SHORTCUT_CROWDING = 4;
const SHORTCUT_SWEEPS = 800;
/** On a large graph the pilot has narrow bounds, which are the fastest. The last of more chains coalesces up to this much later. */
const NARROW_PILOT_MARGIN = 1.15;

/** The fugacity times the typical number of sites in conflict with a site. */
function computeCrowding(model: OccupancyModel): number {
  return getMaxFugacity(model) * (model.siteType === "edge" ? 2 : 1) * getBranchingNumber(model.graph);
}

/** On a large graph a pilot is costly, and the bounds of matchings reach a plateau well below twice MAX_SHORTCUT_CROWDING. */
function expectsPlateau(model: Model): boolean {
  if (!hasCapability(model, "matching") || model.graph.vertexCount < MIN_LARGE_GRAPH_VERTICES) return false;
  return (
    !(model as OccupancyModel).weights && computeCrowding(model as OccupancyModel) > 2 * MAX_SHORTCUT_CROWDING
  );
}

/** The bounding chain of a model, or of its core. */
interface Bounds {
  chains: OccupancyChains | BoundedIsingChains;
  open(): void;
  /** Turns bounds that have coalesced into a sample of the full model. */
  close(): void;
}

/**
 * A leaf of fugacity x multiplies the weight by 1 + x exactly when its parent is empty, so it can go if the parent's
 * fugacity is divided by that. Given the core, one update of each tree vertex from the top down then draws it exactly.
 */
function openPeeledBounds(model: OccupancyModel, laneCount: number, arena: Arena): Bounds {
  const { graph } = model;
  const { peeled, parents } = findPendantTrees(graph);
  const weights = new Float64Array(graph.vertexCount).map((_, v) => getFugacity(model, v));
  for (const v of peeled) weights[parents[v]] /= 1 + weights[v];
  const sites = new Int32Array(graph.vertexCount);
  const core = computeSweepOrder(graph).filter((v) => parents[v] < 0);
  sites.set(core);
  sites.set(peeled.toReversed(), core.length);
  const chains = createOccupancyChains(model, arena, laneCount, sites) as HardcoreChains;
  return {
    chains,
    open() {
      chains.setParameters({ ...model, weights });
      chains.initialiseBounds(core.length);
    },
    close() {
      chains.copyBoundsToState();
      chains.updateUnboundedSites();
      chains.setParameters(model);
    },
  };
}

function openBounds(model: Model, { peelsTrees, laneCount }: BoundsSettings, arena: Arena): Bounds {
  if (peelsTrees) return openPeeledBounds(model as OccupancyModel, laneCount, arena);
  const chains = hasCapability(model, "binary-spins")
    ? new BoundedIsingChains(model, arena)
    : createOccupancyChains(model as OccupancyModel, arena, laneCount);
  return { chains, open: () => chains.initialiseBounds(), close: () => chains.copyBoundsToState() };
}

function sweepBounds({ chains }: Bounds, sweeps: number, work: number, job: Job): Promise<void> {
  return job.runSteps(sweeps, work, (count) => {
    for (let i = 0; i < count; i++) chains.sweepBounds();
  });
}

/**
 * Finds the horizon from a forward run with its own random numbers. Abandoning real runs that are slow to coalesce
 * would bias the samples; abandoning this one does not.
 */
const chooseSettings: Configure<Settings> = async (model, request, job) => {
  const { graph } = model;
  const onVertices = model.siteType === "vertex" && hasCapability(model, "exclusion");
  const depth = onVertices ? selectDepth(model, request) : undefined;
  const work = BOUNDS_COST * estimateSweepWork(model, depth);
  await request.budget.reserve({
    work: FIRST_SWEEPS * work,
    forecast:
      (request.hasAlternatives && expectsPlateau(model) ? PLATEAU_FACTOR : 1) * 4 * FIRST_SWEEPS * work,
    isPilot: true,
  });
  const settings = {
    peelsTrees:
      request.hasAlternatives &&
      onVertices &&
      findPendantTrees(graph).peeled.length >= MIN_PEELED_FRACTION * graph.vertexCount,
    laneCount:
      onVertices && "samples" in request && request.samples <= NARROW_LANES
        ? NARROW_LANES
        : depth
          ? COMPACT_LANES
          : LANES,
    depth,
  };
  const pilotLanes =
    onVertices && graph.vertexCount >= MIN_LARGE_GRAPH_VERTICES ? NARROW_LANES : settings.laneCount;
  const horizon = await withArena(job.backend, async (arena) => {
    const bounds = openBounds(model, { ...settings, laneCount: pilotLanes }, arena);
    const { chains } = bounds;
    chains.reseed(deriveSeed(request.seed, "pilot"), 0);
    bounds.open();
    let sweeps = 0;
    for (let nextReview = FIRST_SWEEPS, previous = Infinity; chains.countUndecided(1) > 0;) {
      const stride = 1 + (sweeps >> 4);
      await sweepBounds(bounds, stride, work, job);
      job.reportProgress({ phase: "coupling: sweeps", done: (sweeps += stride) });
      const undecided = sweeps < nextReview ? 0 : chains.countUndecided();
      if (undecided === 0) continue;
      const isStalled = undecided > MIN_DECAY * previous;
      // The count falls exponentially, at the rate of the last half of the run. The decay may also speed up.
      const factor = isStalled
        ? PLATEAU_FACTOR
        : Math.min(8, 1 + log(2 * undecided) / log(previous / undecided) / 2);
      const percentage = Number(((100 * undecided) / (pilotLanes * chains.freeSiteCount)).toPrecision(2));
      await request.budget.reserve({
        work: sweeps * work,
        forecast: 2 * factor * sweeps * work,
        isPilot: true,
        isStalled,
        describeShortfall: () =>
          `the bounds did not coalesce within ${sweeps} sweeps (${percentage}% of sites undecided)`,
      });
      [nextReview, previous] = [2 * nextReview, undecided];
    }
    return Math.ceil(1.1 * (pilotLanes < settings.laneCount ? NARROW_PILOT_MARGIN : 1) * sweeps) + 2;
  });
  return {
    settings: { ...settings, horizon },
    details: { sweeps: horizon },
    initialWork: horizon * work,
    blockSize: settings.laneCount,
  };
};

/** Glauber dynamics whose chains start as perfect samples. */
const perfectDynamics: DynamicsType<Settings> = {
  name: "cftp",
  startsStationary: true,
  getStepWork: (model, { depth }) => glauberDynamics.getStepWork(model, { scan: "sweep", depth }),
  getBytes: (model) => estimateChainBytes(model) + estimateStateBytes(model),
  openDynamics(model, settings, { arena, job }) {
    const { horizon, depth } = settings;
    const bounds = openBounds(model, settings, arena);
    const { chains } = bounds;
    const work = BOUNDS_COST * estimateSweepWork(model, depth);
    let stream = { seed: 0, block: 0 };
    return {
      ...createGlauberDynamics(chains, model, { scan: "sweep", depth }),
      // The last of 128 chains coalesces after about log 128 = 5 times the holding time of the slowest state.
      maxHoldingTime: horizon / 5,
      reseed: (seed, block) => void (stream = { seed, block }),
      async initialiseChains() {
        const { seed, block } = stream;
        // The past is split into epochs that grow with their age. Each has its own random numbers, the same at every visit.
        for (let oldest = 0; ; oldest++) {
          bounds.open();
          for (let epoch = oldest; epoch >= 0; epoch--) {
            chains.reseed(deriveSeed(seed, "epoch", epoch), block);
            await sweepBounds(bounds, epoch === 0 ? horizon : Math.ceil(horizon / 4) << epoch, work, job);
          }
          if (chains.countUndecided(1) === 0) break;
        }
        chains.reseed(deriveSeed(seed, "present"), block);
        bounds.close();
      },
    };
  },
};

export const cftp: Method = {
  ...createChainMethod(perfectDynamics, chooseSettings),
  requiredCapabilities: ["exclusion"],
  exactTasks: ["sample"],
  // It relies on no convergence check.
  premium: 8,
  getShortcutWork(model) {
    const isDilute = hasCapability(model, "exclusion") && computeCrowding(model) <= MAX_SHORTCUT_CROWDING;
    return isDilute ? SHORTCUT_SWEEPS * BOUNDS_COST * estimateSweepWork(model) : undefined;
  },
};

export const spinCftp: Method = { ...cftp, requiredCapabilities: ["binary-spins"], programs: [] };
