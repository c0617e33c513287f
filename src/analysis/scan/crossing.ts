// Where two curves cross, such as the Binder ratios of two sizes: the root of a polynomial fit to their difference.
import { inverse, Matrix } from "ml-matrix";
import { dot } from "../../core/arrays.ts";
import { addInQuadrature } from "../../stats/moments.ts";
import type { AveragedPoint } from "./average.ts";
import { findBoundary } from "./threshold.ts";

interface Difference {
  x: number;
  value: number;
  error: number;
}

/** On each side of a crossing the curves must differ by this many errors somewhere, or noise could have made it. */
const MIN_SIGNIFICANCE = 3;
/** The fit covers at least two points on each side, and extends until the curves differ by this many errors. */
const WINDOW_SIGNIFICANCE = 5;
const MAX_DEGREE = 3;

/** The root of the weighted least-squares polynomial, with its error to first order. */
function fitRoot(
  points: Difference[],
  degree: number,
  isCorrelated: boolean,
): { value: number; error: number } | undefined {
  const [low, high] = [points[0].x, points.at(-1)!.x];
  const listPowers = (x: number): Float64Array =>
    new Float64Array(degree + 1).map((_, power) => ((2 * x - low - high) / (high - low)) ** power);
  const design = new Matrix(points.map(({ x, error }) => listPowers(x).map((term) => term / error)));
  const projection = design.mmul(inverse(design.transpose().mmul(design)));
  /** The fit at x is the sum of these, each times a point's value / error. */
  const listWeights = (x: number): Float64Array =>
    Float64Array.from(points, (_, i) => dot(Float64Array.from(projection.getRow(i)), listPowers(x)));
  const scores = Float64Array.from(points, ({ value, error }) => value / error);
  const evaluateFit = (x: number): number => dot(listWeights(x), scores);
  if (!(evaluateFit(low) * evaluateFit(high) < 0)) return undefined;
  const value = findBoundary((x) => evaluateFit(x) * evaluateFit(low) > 0, low, high);
  const step = 1e-4 * (high - low);
  const slope = (evaluateFit(value + step) - evaluateFit(value - step)) / (2 * step);
  const weights = listWeights(value);
  // Points that share their graphs have correlated errors, for which the sum of absolute values is an upper bound.
  const fitError = isCorrelated
    ? weights.reduce((sum, weight) => sum + Math.abs(weight), 0)
    : Math.sqrt(dot(weights, weights));
  return { value, error: fitError / Math.abs(slope) };
}

/** The crossing, or the reason why the data determine none. Its error includes the change from a fit of one degree less. */
export function findCrossing(
  first: AveragedPoint[],
  second: AveragedPoint[],
): { value: number; error: number } | string {
  const secondByX = new Map(second.map((point) => [point.x, point]));
  const differences = first.flatMap(({ x, y, error }): Difference[] => {
    const other = secondByX.get(x);
    return other ? [{ x, value: other.y - y, error: addInQuadrature(error, other.error) }] : [];
  });
  if ([...first, ...second].some(({ unchecked }) => unchecked)) return "unchecked rows have no errors";
  if (differences.length < 3) return `they share ${differences.length} values of x, and 3 are required`;
  // Exact results get a common error that is negligible, so that the weights are finite.
  const minError = 1e-9 * Math.max(...differences.map(({ value }) => Math.abs(value)), 1e-6);
  for (const point of differences) point.error = Math.max(point.error, minError);

  const scores = differences.map(({ value, error }) => value / error);
  const significant = scores
    .keys()
    .filter((i) => Math.abs(scores[i]) > MIN_SIGNIFICANCE)
    .toArray();
  const changes = significant
    .slice(1)
    .flatMap((index, i) => (scores[index] * scores[significant[i]] < 0 ? [[significant[i], index]] : []));
  if (changes.length === 0)
    return `neither is above the other by ${MIN_SIGNIFICANCE} errors on one side and below it on the other`;
  if (changes.length > 1) return `they cross ${changes.length} times: narrow the range of x`;
  let [[from, to]] = changes;
  if (to - from < 3) [from, to] = [Math.max(0, from - 1), Math.min(scores.length - 1, to + 1)];
  while (from > 0 && Math.abs(scores[from]) < WINDOW_SIGNIFICANCE) from--;
  while (to < scores.length - 1 && Math.abs(scores[to]) < WINDOW_SIGNIFICANCE) to++;
  const points = differences.slice(from, to + 1);
  const degree = Math.min(MAX_DEGREE, points.length - 1);
  const isCorrelated = [...first, ...second].some(({ graphCount }) => graphCount > 1);
  const [root, simplerRoot] = [degree, degree - 1].map((order) => fitRoot(points, order, isCorrelated));
  if (!root || !simplerRoot)
    return "a cubic does not describe their difference: add values of x near the crossing";
  return { value: root.value, error: addInQuadrature(root.error, root.value - simplerRoot.value) };
}
