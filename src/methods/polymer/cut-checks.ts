// Checks that no weak cut puts polymer dynamics far from the Potts distribution: see docs/polymers.md.
import { exp, log } from "../../core/elementary.ts";
import { NoAnswerError } from "../../core/errors.ts";
import { deriveSeed } from "../../core/random.ts";
import type { Job } from "../../engine/job.ts";
import type { PottsModel } from "../../models/model.ts";
import { findCuts, type Cut } from "../../structure/cuts.ts";
import type { AccuracyRequirement } from "./dynamics.ts";
import { computeModeDivergence, MAX_RUN_TIME, type Mode } from "./modes.ts";

/** A cut, with the probability that a Potts sample recolours it. */
export interface WeightedCut extends Cut {
  mass: number;
  /** The mass of the cuts like it that the search missed, by the estimate of Good and Turing. */
  missedMass: number;
  /** Whether it has about half of the vertices, where the polymer and Potts distributions differ. */
  balanced: boolean;
}

export interface WeightedCuts {
  cuts: WeightedCut[];
  trials: number;
  /** The mass of one cut that is just too wide for the search to detect reliably, and of those too light to list. */
  undetectableMass: number;
}

/** Allows for the trees that may hang from a recoloured set. */
const MASS_MARGIN = 2;
const SEARCH_WORK_PER_SITE = 2000;
const MIN_SEARCH_WORK = 2e7;
/** Cuts are not listed if one at every vertex would weigh less than this fraction of the target divergence. */
const UNLISTED_FRACTION = 0.01;
const MAX_CUTS = 200_000;

function throwModeError({ mass, rate, size, boundary }: Mode): never {
  if (!size)
    throw new NoAnswerError(
      `polymers of weight ${mass.toPrecision(2)} have death rate ${rate.toPrecision(2)}, too low for a run of length ${MAX_RUN_TIME}`,
    );
  const edges = boundary === 1 ? "one edge" : `${boundary} edges`;
  throw new NoAnswerError(
    `a weak cut: polymer dynamics would miss the recolouring of ${size} vertices with a boundary of ${edges}, which has probability about ${Math.min(1, mass / MASS_MARGIN).toPrecision(1)}`,
  );
}

/** Throws, and names the worst mode, if the divergence after MAX_RUN_TIME exceeds `limit`. */
export function checkModes(modes: Mode[], limit: number, getWeight: (mode: Mode) => number = () => 1): void {
  const residuals = modes.map((mode) => getWeight(mode) * computeModeDivergence(mode, MAX_RUN_TIME));
  if (residuals.reduce((a, b) => a + b, 0) <= limit) return;
  throwModeError(
    modes[residuals.reduce((worst, residual, i) => (residual > residuals[worst] ? i : worst), 0)],
  );
}

/** Finds the weak cuts that matter to a job. It throws at the first one that the dynamics cannot propose. */
export async function findWeightedCuts(
  { graph, q, beta }: PottsModel,
  accuracy: AccuracyRequirement,
  job: Job,
): Promise<WeightedCuts> {
  const n = graph.vertexCount;
  const b = exp(-beta);
  const logSpread = log(1 + (q - 2) * b);
  const computeMass = ({ size, boundary }: Pick<Cut, "size" | "boundary">): number =>
    MASS_MARGIN * (q - 1) * exp(logSpread * (Math.min(size, boundary) - 1) - beta * boundary);
  const computeWidth = (mass: number): number =>
    Math.min(2 ** 30, Math.floor(log((MASS_MARGIN * (q - 1)) / mass) / beta));
  const isBalanced = ({ size }: Cut): boolean => 3 * size >= n;
  let cutCount = 0;
  const { cuts, trials, closeProbability, isShattered } = await findCuts(
    graph,
    {
      seed: deriveSeed(accuracy.seed, "cuts"),
      targetWidth: computeWidth(accuracy.target),
      work: Math.max(MIN_SEARCH_WORK, SEARCH_WORK_PER_SITE * (n + graph.edgeCount)),
      maxWidth: computeWidth((UNLISTED_FRACTION * accuracy.target) / n),
      onCut(cut) {
        if (isBalanced(cut) || !cut.vertices)
          checkModes([{ ...cut, mass: computeMass(cut), rate: 0 }], accuracy.limit);
        if (++cutCount > MAX_CUTS) throw new NoAnswerError(`the graph has more than ${MAX_CUTS} weak cuts`);
      },
    },
    job,
  );
  if (isShattered)
    throw new NoAnswerError(
      `the graph has too many weak cuts: bond percolation disconnected it in over 75% of ${trials} trials`,
    );
  const computeExpectedHits = (boundary: number): number =>
    trials * exp(boundary * log(Math.max(closeProbability, b)));
  return {
    cuts: cuts.map((cut) => ({
      ...cut,
      mass: computeMass(cut),
      missedMass:
        cut.hitCount === 1 ? computeMass(cut) / Math.max(1e-300, computeExpectedHits(cut.boundary)) : 0,
      balanced: isBalanced(cut),
    })),
    trials,
    undetectableMass:
      UNLISTED_FRACTION * accuracy.target +
      computeMass({ size: 1, boundary: Math.ceil(log(3 / trials) / log(closeProbability)) }),
  };
}
