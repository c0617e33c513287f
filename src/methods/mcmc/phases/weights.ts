// The partition function of each phase, by integration from its ground state or from independent sites.
import { exp, log } from "../../../core/elementary.ts";
import { NoAnswerError } from "../../../core/errors.ts";
import { deriveSeed } from "../../../core/random.ts";
import type { Job } from "../../../engine/job.ts";
import type { AnnealingPath } from "../../../models/definition.ts";
import type { Model } from "../../../models/model.ts";
import { getDefinition, hasCapability } from "../../../models/registry.ts";
import { computeLogMeanExp, computeMean } from "../../../stats/moments.ts";
import { BudgetError } from "../../budget.ts";
import type { CountRequest } from "../../method.ts";
import { PathIntegral, type Annealer } from "../annealing/integral.ts";
import { findInitialStates } from "../initial-states/index.ts";
import type { Phase } from "./search.ts";

/** A phase whose log Z is this far below the heaviest's adds less than 1e-8 to it. */
const NEGLIGIBLE_LOG_RATIO = 20;

export interface WeightedPhase<Settings> extends Phase {
  integral: PathIntegral<Settings>;
}

/** Each node starts half of its chains from the path's origin and half from the phase, so hysteresis fails the node. */
async function startIntegral<Settings>(
  annealer: Annealer<Settings>,
  model: Model,
  phase: Phase,
  request: CountRequest,
  job: Job,
): Promise<PathIntegral<Settings>> {
  const { window, groundState, typicalStates } = phase;
  const definition = getDefinition(model);
  const { states } = await findInitialStates(model, job);
  const origins: [AnnealingPath, Uint8Array][] = [
    [definition.getAnnealingPaths(model)[0], hasCapability(model, "exclusion") ? states[0] : states.at(-1)!],
  ];
  if (groundState) origins.push([definition.getGroundStatePath!(model, groundState), groundState]);
  const getDistance = ([path]: (typeof origins)[0]): number =>
    Math.abs(path.initialMean - computeMean(window.means));
  const failures: string[] = [];
  for (const [path, origin] of origins.sort((a, b) => getDistance(a) - getDistance(b))) {
    const nodeSettings = {
      model,
      initialStates: [...typicalStates.map(() => origin), ...typicalStates],
      restartStates: path.startsOrdered ? [origin] : undefined,
      staysInPhase: true,
      minBurnIn: window.steps / 2,
      maxBurnIn: 8 * window.steps,
    };
    const integral = new PathIntegral(path, annealer, nodeSettings, request, job);
    try {
      await integral.subdividePanels();
      return integral;
    } catch (error) {
      if (job.stopped || !(error instanceof NoAnswerError) || error instanceof BudgetError) throw error;
      failures.push(error.message);
    }
  }
  throw new NoAnswerError(
    `no path reaches the phase with mean ${computeMean(window.means).toPrecision(4)}: ${failures[0]}`,
  );
}

/** The phases that are not negligible, each with a first estimate of its log Z. */
export async function weighPhases<Settings>(
  annealer: Annealer<Settings>,
  model: Model,
  phases: Phase[],
  request: CountRequest,
  job: Job,
): Promise<WeightedPhase<Settings>[]> {
  const weighted: WeightedPhase<Settings>[] = [];
  for (const [index, phase] of phases.entries())
    weighted.push({
      ...phase,
      integral: await startIntegral(
        annealer,
        model,
        phase,
        { ...request, seed: deriveSeed(request.seed, "phase", index) },
        job,
      ),
    });
  const floor =
    Math.max(...weighted.map(({ integral }) => integral.value - 2 * integral.halfWidth)) -
    NEGLIGIBLE_LOG_RATIO;
  return weighted.filter(({ integral }) => integral.value + 2 * integral.halfWidth > floor);
}

export function addLogs(values: number[]): number {
  return computeLogMeanExp(Float64Array.from(values)) + log(values.length);
}

/** The probabilities of the phases, and for each phase what they become if its log Z moves down or up by one half-width. */
export function computeProbabilities(integrals: { value: number; halfWidth: number }[]): {
  probabilities: number[];
  perturbed: number[][][];
} {
  const normalise = (values: number[]): number[] => values.map((value) => exp(value - addLogs(values)));
  const values = integrals.map(({ value }) => value);
  return {
    probabilities: normalise(values),
    perturbed: integrals.map(({ value, halfWidth }, i) =>
      [-1, 1].map((sign) => normalise(values.with(i, value + sign * halfWidth))),
    ),
  };
}
