// Parallel tempering (Geyer 1991; Hukushima and Nemoto 1996), as a wrapper of any dynamics. Replicas run on a ladder of
// tilts, from one that mixes rapidly to 0, and adjacent replicas swap states with the Metropolis probability.
import { exp } from "../../core/elementary.ts";
import { NoAnswerError } from "../../core/errors.ts";
import { createStream, deriveSeed, nextUniform, type Stream } from "../../core/random.ts";
import { withArena } from "../../engine/backends.ts";
import { estimateStateBytes } from "../../engine/chains/create.ts";
import type { Job } from "../../engine/job.ts";
import type { Model } from "../../models/model.ts";
import { getDefinition } from "../../models/registry.ts";
import { computeVariance } from "../../stats/moments.ts";
import type { Method, Request } from "../method.ts";
import { createChainMethod } from "./chain-method.ts";
import { advanceSweeps, type Dynamics, type DynamicsType } from "./dynamics.ts";
import { glauberDynamics, type GlauberSettings } from "./glauber.ts";
import { reservePilot } from "./pilot.ts";

export interface TemperingSettings<Inner> {
  inner: Inner;
  /** Monotone tilts, of which the last is 0. */
  ladder: number[];
}

/** The step between rungs, in units of 1 / the statistic's standard deviation. About 45% of swaps are then accepted. */
const SPACING = 1.1;
/** A state takes about the square of this many steps to cross the ladder. */
const MAX_RUNGS = 64;
const TYPICAL_RUNGS = 16;
const BURN_IN_STEPS = 8;

/** Starts from the easy tilt, and spaces the rungs by the standard deviation of the statistic. */
async function buildLadder<Inner>(
  type: DynamicsType<Inner>,
  model: Model,
  inner: Inner,
  { seed, budget }: Request,
  job: Job,
): Promise<number[]> {
  const definition = getDefinition(model);
  const { easyTilt, getMaxStep } = definition.getTemperingRange(model);
  await reservePilot(budget, TYPICAL_RUNGS * type.getStepWork(model, inner));
  return withArena(job.backend, async (arena) => {
    const dynamics = type.openDynamics(model, inner, { arena, job });
    dynamics.reseed(deriveSeed(seed, "ladder"), 0);
    await dynamics.initialiseChains();
    const ladder = [easyTilt];
    for (let tilt = easyTilt; tilt !== 0; ladder.push(tilt)) {
      dynamics.setModel(definition.tiltModel(model, tilt));
      await advanceSweeps(dynamics, BURN_IN_STEPS * dynamics.sweepsPerStep, job);
      const deviation = Math.sqrt(computeVariance(dynamics.chains.computeStatistics()));
      tilt -= Math.sign(tilt) * Math.min(Math.abs(tilt), getMaxStep(tilt), SPACING / deviation);
      // The deviation seldom falls fast, so a very small first step already rules the ladder out.
      const isHopeless =
        ladder.length === 1 && Math.min(1, Math.abs(easyTilt)) * deviation > 4 * SPACING * MAX_RUNGS;
      if (isHopeless || ladder.length === MAX_RUNGS)
        throw new NoAnswerError(`the ladder requires more than ${MAX_RUNGS} rungs`);
    }
    return ladder;
  });
}

export function addTempering<Inner>(type: DynamicsType<Inner>): DynamicsType<TemperingSettings<Inner>> {
  return {
    name: "tempering",
    getStepWork: (model, { inner, ladder }) => ladder.length * (1.2 * type.getStepWork(model, inner) + 4000),
    getBytes: (model, { inner, ladder }) =>
      type.getBytes(model, inner) + ladder.length * estimateStateBytes(model),
    openDynamics(model, settings, context) {
      const { inner, ladder } = settings;
      const { tiltModel } = getDefinition(model);
      context.arena.checkCapacity(this.getBytes(model, settings));
      const target = type.openDynamics(model, inner, context);
      const openReplica = (tilt: number): Dynamics =>
        type.openDynamics(tiltModel(model, tilt), inner, { ...context, sibling: target });
      const replicas = [...ladder.slice(0, -1).map(openReplica), target];
      const { chains, sweepsPerStep } = target;
      const [lower, upper] = [new Float64Array(chains.chainCount), new Float64Array(chains.chainCount)];
      let stream: Stream;
      let parity = 0;

      // Even and odd pairs alternate strictly, so that a state keeps its direction along the ladder.
      function swapReplicas(): void {
        for (let rung = (parity ^= 1); rung + 1 < replicas.length; rung += 2) {
          const [a, b] = [replicas[rung].chains, replicas[rung + 1].chains];
          a.computeStatistics(lower);
          b.computeStatistics(upper);
          const step = ladder[rung + 1] - ladder[rung];
          a.exchangeChains(
            b,
            (i) =>
              step * (lower[i] - upper[i]) >= 0 || nextUniform(stream) < exp(step * (lower[i] - upper[i])),
          );
        }
      }

      return {
        chains,
        sweepsPerStep,
        stepWork: this.getStepWork(model, settings),
        reseed(seed, block) {
          stream = createStream(deriveSeed(seed, "swaps"), block);
          parity = 0;
          replicas.forEach((replica, rung) => replica.reseed(deriveSeed(seed, "rung", rung), block));
        },
        async initialiseChains(configurations) {
          for (const replica of replicas) await replica.initialiseChains(configurations);
        },
        runSweeps(sweepCount) {
          for (let left = sweepCount; left > 0; left -= sweepsPerStep) {
            for (const replica of replicas) replica.runSweeps(Math.min(left, sweepsPerStep));
            swapReplicas();
          }
        },
        setModel: (next) =>
          replicas.forEach((replica, rung) => replica.setModel(tiltModel(next, ladder[rung]))),
        resampleChains: (parents) => replicas.forEach((replica) => replica.resampleChains(parents)),
        exportState: () => replicas.flatMap((replica) => replica.exportState()),
        importState(state) {
          const count = state.length / replicas.length;
          replicas.forEach((replica, rung) =>
            replica.importState(state.slice(rung * count, (rung + 1) * count)),
          );
        },
      };
    },
  };
}

export const tempering: Method = {
  ...createChainMethod(addTempering(glauberDynamics), async (model, request, job) => {
    const inner: GlauberSettings = { scan: "sweep" };
    const ladder = await buildLadder(glauberDynamics, model, inner, request, job);
    return { settings: { inner, ladder }, details: { rungs: ladder.length } };
  }),
  // Its autocorrelation time is many steps even where Glauber dynamics mixes at once.
  premium: 1 / 4,
};
