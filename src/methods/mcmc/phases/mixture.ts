// Expectations of a mixture of phases, with errors from within the phases and from their probabilities.
import { sequence } from "../../../core/arrays.ts";
import { createStream, shuffle } from "../../../core/random.ts";
import { addInQuadrature } from "../../../stats/moments.ts";
import { DRAW_GROUPS, getRowCount, type Draws } from "../../draws.ts";
import type { Estimate, Estimates, Expectations } from "../../method.ts";
import type { computeProbabilities } from "./weights.ts";

type Component = Omit<Expectations, "guarantee">;

export interface Mixture extends ReturnType<typeof computeProbabilities> {
  /** A bound on the probability of configurations outside all phases, which are taken to lie between them. */
  unlistedProbability: number;
}

/** A 95% half-width is about this many standard errors. */
const HALF_WIDTH_ERRORS = 2;

export function mixEstimates(
  { probabilities, perturbed, unlistedProbability }: Mixture,
  estimates: Estimate[],
): Estimate {
  let [value, variance, maxDeviation] = [0, 0, 0];
  estimates.forEach((estimate, phase) => (value += probabilities[phase] * estimate.value));
  const computeShift = (weights: number[]): number =>
    Math.abs(estimates.reduce((sum, estimate, phase) => sum + weights[phase] * (estimate.value - value), 0));
  estimates.forEach((estimate, phase) => {
    const error = addInQuadrature(
      probabilities[phase] * estimate.error,
      Math.max(...perturbed[phase].map(computeShift)) / HALF_WIDTH_ERRORS,
    );
    variance += error * error;
    maxDeviation = Math.max(maxDeviation, Math.abs(estimate.value - value));
  });
  return { value, error: addInQuadrature(Math.sqrt(variance), (unlistedProbability * maxDeviation) / 2) };
}

export function estimateProbability(mixture: Mixture, phase: number): Estimate {
  return mixEstimates(
    mixture,
    mixture.probabilities.map((_, other) => ({ value: Number(other === phase), error: 0 })),
  );
}

function mixArrays(mixture: Mixture, arrays: (Estimates | undefined)[]): Estimates | undefined {
  if (!arrays[0]) return undefined;
  const mixed = { values: arrays[0].values.slice(), errors: arrays[0].errors.slice() };
  for (let site = 0; site < mixed.values.length; site++)
    ({ value: mixed.values[site], error: mixed.errors[site] } = mixEstimates(
      mixture,
      arrays.map((array) => ({ value: array!.values[site], error: array!.errors[site] })),
    ));
  return mixed;
}

/** Each group takes equally many rows from that group of each phase, in random order, so that other parts' rows pair with any phase. */
function mixDraws({ probabilities, perturbed }: Mixture, byPhase: Draws[], seed: number): Draws {
  const [{ width }] = byPhase;
  const groupLengths = byPhase.map((draws) => getRowCount(draws) / DRAW_GROUPS);
  const length = byPhase.length * Math.min(...groupLengths);
  const rows = new Int32Array(DRAW_GROUPS * length * width);
  const rowPhases = new Float64Array(DRAW_GROUPS * length);
  const [stream, order] = [createStream(seed), sequence(length)];
  for (let row = 0; row < rowPhases.length; row++) {
    if (row % length === 0) shuffle(stream, order, 0, length);
    const phase = (rowPhases[row] = order[row % length] % byPhase.length);
    const source =
      Math.floor(row / length) * groupLengths[phase] + Math.floor(order[row % length] / byPhase.length);
    rows.set(byPhase[phase].rows.subarray(source * width, (source + 1) * width), row * width);
  }
  const oneErrorWeights = perturbed.map((pair, phase) => {
    const [farther] = pair.toSorted(
      (a, b) => Math.abs(b[phase] - probabilities[phase]) - Math.abs(a[phase] - probabilities[phase]),
    );
    return probabilities.map(
      (probability, other) => probability + (farther[other] - probability) / HALF_WIDTH_ERRORS,
    );
  });
  return {
    rows,
    width,
    weights: [probabilities, ...oneErrorWeights].map((weights) => rowPhases.map((phase) => weights[phase])),
  };
}

export function mixExpectations(mixture: Mixture, components: Component[], seed: number): Component {
  const mean = mixEstimates(
    mixture,
    components.map((component) => component.mean),
  );
  const secondMoments = components.map(({ mean: own, variance }) => {
    const deviation = own.value - mean.value;
    return {
      value: variance.value + deviation * deviation,
      error: addInQuadrature(variance.error, 2 * deviation * own.error),
    };
  });
  const byPhase = components.flatMap(({ draws }) => draws ?? []);
  return {
    mean,
    variance: mixEstimates(mixture, secondMoments),
    marginals: mixArrays(
      mixture,
      components.map(({ marginals }) => marginals),
    ),
    stateMarginals: mixArrays(
      mixture,
      components.map(({ stateMarginals }) => stateMarginals),
    ),
    ...(byPhase.length > 0 && { draws: mixDraws(mixture, byPhase, seed) }),
    phases: components
      .map((component, phase) => ({ probability: estimateProbability(mixture, phase), mean: component.mean }))
      .sort((a, b) => b.probability.value - a.probability.value),
  };
}
