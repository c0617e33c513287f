// Lists the phases of a model: the sets of configurations in which chains mix, and between which they do not move.
// The evidence that the list is complete is that chains from every kind of initial state end in one of its phases.
import { NoAnswerError } from "../../../core/errors.ts";
import { deriveSeed } from "../../../core/random.ts";
import { withArena } from "../../../engine/backends.ts";
import { BUNDLES, unpackRow } from "../../../engine/chains/chains.ts";
import type { Job } from "../../../engine/job.ts";
import type { Model } from "../../../models/model.ts";
import { getDefinition, hasCapability } from "../../../models/registry.ts";
import { computeMean, computeVariance } from "../../../stats/moments.ts";
import type { Request } from "../../method.ts";
import type { Annealer } from "../annealing/integral.ts";
import { isInPhase } from "../annealing/node-run.ts";
import { checkConvergence } from "../convergence.ts";
import { advanceSweeps, type ChainState, type Dynamics } from "../dynamics.ts";
import { listRegions } from "../initial-states/ferromagnetic.ts";
import { findInitialStates } from "../initial-states/index.ts";
import { Accumulator, type Measurement } from "../measurement.ts";
import { MIN_WINDOW_STEPS, roundUpToEven } from "../pilot.ts";
import { findGroundState } from "./ground-states.ts";

const MAX_PHASES = 8;
/** A chance failure costs a whole round, of which each tests every phase twice. */
const CRITERIA = { level: 1e-4, ratioSlack: 1 };
/** A round lasts this many windows, and a window at least this many holding times. */
const ROUND_WINDOWS = 4;
const MIN_HOLDING_TIMES = 4;
const RAMP_RUNGS = 16;
/** The forecast, in rounds. It covers the integrals too. */
const FORECAST_ROUNDS = 8;

interface Snapshot {
  spins: Uint8Array;
  statistic: number;
}

export interface Phase {
  /** Chains in equilibrium within the phase, and the window in which they passed the convergence check. */
  state: ChainState;
  window: Measurement;
  windowSweeps: number;
  typicalStates: Uint8Array[];
  groundState: Uint8Array | undefined;
  includes(snapshot: Snapshot): boolean;
}

export interface PhaseList {
  phases: Phase[];
  /** The mean number of steps for which a chain stayed outside all phases, at most. */
  exitSteps: number;
}

function takeSnapshots({ chains }: Dynamics): Snapshot[] {
  const rows = chains.exportRows(chains.chainCount);
  return Array.from(rows.statistics, (statistic, chain) => ({ spins: unpackRow(rows, chain), statistic }));
}

const spreadOver = <T>(items: T[], length: number): T[] =>
  Array.from({ length }, (_, i) => items[Math.floor((i * items.length) / length)]);

/** The states of the mean-field search and, for a ferromagnet, states in which one region is ordered and the rest is not. */
async function listDispersedStates(model: Model, job: Job): Promise<Uint8Array[]> {
  const { states } = await findInitialStates(model, job);
  if (!hasCapability(model, "ferromagnetic")) return states;
  const [ordered, disordered] = [states[0], states.at(-1)!];
  const dispersed = [...new Set(states.slice(0, -2))];
  for await (const region of listRegions(model.graph, job)) {
    dispersed.push(
      ...[0, 1].map((side) => disordered.map((spin, v) => (region[v] === side ? ordered[v] : spin))),
    );
    if (dispersed.length >= BUNDLES) break;
  }
  return spreadOver(dispersed.slice(0, BUNDLES), BUNDLES);
}

/** Half of the explorers start from dispersed states. The others are annealed from the easy tilt, each by itself. */
async function startExplorers(explorers: Dynamics, probe: Dynamics, model: Model, job: Job): Promise<void> {
  const definition = getDefinition(model);
  const { easyTilt } = definition.getTemperingRange(model);
  await explorers.initialiseChains(await listDispersedStates(model, job));
  await probe.initialiseChains();
  for (let rung = 0; rung <= RAMP_RUNGS; rung++) {
    probe.setModel(
      rung < RAMP_RUNGS ? definition.tiltModel(model, easyTilt * (1 - rung / RAMP_RUNGS)) : model,
    );
    await advanceSweeps(probe, probe.sweepsPerStep, job);
  }
  explorers.chains.exchangeChains(probe.chains, (chain) => chain % 2 === 1);
}

function describePhase(
  model: Model,
  window: Measurement,
  snapshots: Snapshot[],
): Omit<Phase, "state" | "windowSweeps"> {
  const { jumpSize } = getDefinition(model).getObservables(model);
  const [mean, variance] = [computeMean(window.means), computeMean(window.variances) + jumpSize * jumpSize];
  const groundState = findGroundState(
    model,
    snapshots[0].spins,
    window.sites!.sums.map((sum) => sum / BUNDLES),
  );
  // Phases with equal statistics differ in their overlaps with each other's ground states.
  const reference = hasCapability(model, "colour-symmetric") ? undefined : groundState;
  function computeOverlap({ spins }: Snapshot): number {
    let overlap = 0;
    for (let site = 0; reference && site < spins.length; site++)
      overlap += Number(spins[site] === reference[site]);
    return overlap;
  }
  const overlaps = snapshots.map(computeOverlap);
  const [overlapMean, overlapVariance] = [computeMean(overlaps), 1.5 * computeVariance(overlaps)];
  return {
    window,
    groundState,
    typicalStates: spreadOver(snapshots, 4).map(({ spins }) => spins),
    includes: (snapshot) =>
      isInPhase(snapshot.statistic, mean, variance) &&
      isInPhase(computeOverlap(snapshot), overlapMean, overlapVariance),
  };
}

/** Runs the explorers in rounds of doubling length, until each is in a phase and each phase passes the convergence check. */
export async function findPhases<Settings>(
  { type, settings }: Annealer<Settings>,
  model: Model,
  { seed, budget, allowsOnePhase }: Request & { allowsOnePhase?: boolean },
  job: Job,
): Promise<PhaseList> {
  const stepWork = type.getStepWork(model, settings);
  const getRoundWork = (windowSteps: number): number => (ROUND_WINDOWS + 4) * windowSteps * stepWork;
  await budget.reserve({
    work: 0,
    forecast: FORECAST_ROUNDS * getRoundWork(MIN_WINDOW_STEPS),
    isPilot: true,
  });
  return withArena(job.backend, async (arena) => {
    const explorers = type.openDynamics(model, settings, { arena, job });
    const probe = type.openDynamics(model, settings, { arena, job, sibling: explorers });
    const accumulator = new Accumulator(probe, { sites: true });
    const { sweepsPerStep, maxHoldingTime = 0 } = probe;
    explorers.reseed(deriveSeed(seed, "explorers"), 0);
    probe.reseed(deriveSeed(seed, "probe"), 0);

    /** The phase of chains from these states, or why they do not form one. */
    async function probePhase(states: Uint8Array[], steps: number): Promise<[Phase, Snapshot[]] | string> {
      await probe.initialiseChains(spreadOver(states, BUNDLES));
      await advanceSweeps(probe, (steps / 2) * sweepsPerStep, job);
      const measurement = await accumulator.measureSteps(steps, job, "searching for phases");
      const { failure } = checkConvergence({ measurement }, CRITERIA);
      if (failure) return `within one phase ${failure}`;
      const snapshots = takeSnapshots(probe);
      return [
        {
          ...describePhase(model, measurement, snapshots),
          state: probe.exportState(),
          windowSweeps: steps * sweepsPerStep,
        },
        snapshots,
      ];
    }

    async function classifyExplorers(steps: number): Promise<Phase[] | string> {
      const groups: [Phase, Snapshot[]][] = [];
      // Mixed states tend to have low statistics, so a round that must fail does so at its first probe.
      for (let rest = takeSnapshots(explorers).sort((a, b) => a.statistic - b.statistic); rest.length > 0;) {
        if (groups.length === MAX_PHASES) return `there are more than ${MAX_PHASES} phases`;
        const result = await probePhase([rest[0].spins], steps);
        if (typeof result === "string") return result;
        const [phase, snapshots] = result;
        if (!phase.includes(rest[0]) || groups.some(([other]) => snapshots.some(other.includes)))
          return "a chain is between two phases";
        const { true: members = [], false: others = [] } = Object.groupBy(rest, (snapshot) =>
          String(phase.includes(snapshot)),
        );
        groups.push([phase, members]);
        rest = others;
      }
      if (groups.length === 1 && !allowsOnePhase) throw new NoAnswerError("all chains ended in one phase");
      // Among many phases, those that were found once estimate how many were missed (Good 1953).
      if (groups.length > 3 && groups.some(([, members]) => members.length === 1))
        return `one of ${groups.length} phases was reached by a single chain`;
      // The check compares the members site by site, which would expose a third phase that resembles one of them.
      const phases: Phase[] = [];
      for (const [phase, members] of groups) {
        const result = await probePhase(
          members.map(({ spins }) => spins),
          steps,
        );
        if (typeof result === "string") return result;
        if (!result[1].every(phase.includes)) return "a chain left its phase";
        phases.push(result[0]);
      }
      return phases;
    }

    const firstSteps = roundUpToEven(
      Math.max(MIN_WINDOW_STEPS, (MIN_HOLDING_TIMES * maxHoldingTime) / sweepsPerStep),
    );
    for (let steps = firstSteps, failure = `a site is held for ${maxHoldingTime} sweeps`; ; steps *= 2) {
      await budget.reserve({
        work: getRoundWork(steps),
        forecast: FORECAST_ROUNDS * getRoundWork(steps),
        isPilot: true,
        isStalled: steps > firstSteps,
        ...((steps > firstSteps || firstSteps > MIN_WINDOW_STEPS) && { describeShortfall: () => failure }),
      });
      if (steps === firstSteps) await startExplorers(explorers, probe, model, job);
      await advanceSweeps(explorers, ROUND_WINDOWS * steps * sweepsPerStep, job);
      const result = await classifyExplorers(steps);
      // The last of many chains exits after about four mean exit times.
      if (typeof result !== "string")
        return { phases: result, exitSteps: (ROUND_WINDOWS * (2 * steps - firstSteps)) / 4 };
      failure = `after ${2 * ROUND_WINDOWS * steps * sweepsPerStep} sweeps, ${result}`;
    }
  });
}
