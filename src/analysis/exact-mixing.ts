// The exact mixing time, from powers of the transition matrix.
import { InputError } from "../core/errors.ts";
import { parseOptions } from "../core/schema.ts";
import type { Arena, Floats } from "../engine/arena.ts";
import { withArena } from "../engine/backends.ts";
import { Job, type RunOptions } from "../engine/job.ts";
import { runSchema } from "../engine/run-options.ts";
import { parseMatrix, spectralGap, type GlauberMatrix } from "./glauber-matrix.ts";

/** The total variation distance at which a chain counts as mixed. */
export const MIXING_DISTANCE = 1 / (2 * Math.E);

const MAX_STATES = 2500;
const MAX_WORK = 1.2e10;
const MAX_DOUBLINGS = 40;
/** The mixing time is forecast as this many relaxation times. */
const RELAXATION_TIMES = 2;

export interface ExactMixing {
  /** The minimum number of steps after which the distance from the worst start is at most 1/(2e). */
  mixingTime: number;
  mixingTimeFromEmpty: number;
  /** The distance from the worst start: at every step up to the mixing time, or for a slow chain at some of them. */
  curve: { steps: number; distance: number }[];
}

/** Whether to reach long times by squaring, which is dense, rather than by single steps, which are sparse. */
async function shouldSquare(matrix: GlauberMatrix, options: RunOptions): Promise<boolean> {
  const size = matrix.states.length;
  if (size > MAX_STATES)
    throw new InputError(`the model has ${size} states; the limit is ${MAX_STATES}`, "SIZE_LIMIT");
  const steps = RELAXATION_TIMES / (await spectralGap(matrix, options)).value;
  const steppingWork = steps * size * (2 * matrix.moves.length + 5 * size);
  const squaringWork = 2 * Math.log2(steps + 1) * size ** 3;
  if (Math.min(steppingWork, squaringWork) > MAX_WORK) {
    const work = Math.min(steppingWork, squaringWork).toPrecision(2);
    throw new InputError(
      `${size} states would take about ${work} operations; the limit is ${MAX_WORK.toPrecision(2)}`,
      "SIZE_LIMIT",
    );
  }
  return squaringWork < steppingWork;
}

function buildDenseMatrix({ diagonal, moves }: GlauberMatrix, arena: Arena): Floats {
  const size = diagonal.length;
  const dense = arena.floats(size * size);
  const { view } = dense;
  diagonal.forEach((probability, state) => (view[state * (size + 1)] = probability));
  for (const move of moves) {
    view[move.without * size + move.with] = move.add;
    view[move.with * size + move.without] = move.remove;
  }
  return dense;
}

/** The mixing time and the distance curve of a Glauber matrix with at most 2,500 states. */
export async function exactMixing(
  matrix: GlauberMatrix,
  ...rest: [options?: RunOptions]
): Promise<ExactMixing> {
  matrix = parseMatrix(matrix);
  const options = parseOptions(runSchema, rest);
  const job = new Job(options);
  const usesSquaring = await shouldSquare(matrix, options);
  const size = matrix.states.length;
  return withArena(job.backend, async (arena) => {
    const stationary = arena.floats(matrix.stationary);
    const distances = arena.floats(size);
    const multiply = async (left: Floats, right: Floats, product: Floats, rows: number): Promise<number> => {
      await job.runSteps(rows, size * (usesSquaring ? size : 30), (count, done) =>
        arena.kernels.multiplyTransitions(
          left,
          right,
          product,
          stationary,
          distances,
          size,
          done,
          done + count,
        ),
      );
      return Math.max(...distances.view.subarray(0, rows));
    };

    const curve = new Map([[0, 1 - Math.exp(matrix.logLeast)]]);
    const powers = [buildDenseMatrix(matrix, arena)];
    for (let distance = 1; usesSquaring && distance > MIXING_DISTANCE;) {
      if (powers.length > MAX_DOUBLINGS)
        throw new InputError(`the mixing time is past the limit of 2^${MAX_DOUBLINGS} steps`, "SIZE_LIMIT");
      const [last, next] = [powers.at(-1)!, arena.floats(size * size)];
      distance = await multiply(last, last, next, size);
      curve.set(2 ** (powers.push(next) - 1), distance);
    }

    /** Distances are non-increasing in time, so this is a binary search for the last step that leaves the first `rows` starts unmixed. */
    const findMixingTime = async (rows: number): Promise<number> => {
      let [current, next] = [arena.floats(rows * size), arena.floats(rows * size)];
      for (let row = 0; row < rows; row++) current.view[row * (size + 1)] = 1;
      let steps = 0;
      for (let k = Math.max(0, powers.length - 2); k >= 0;) {
        // Powers commute, and the sparse one is cheaper on the left.
        const all = rows === size;
        const distance = await (all
          ? multiply(powers[k], current, next, rows)
          : multiply(current, powers[k], next, rows));
        if (all) curve.set(steps + 2 ** k, distance);
        if (distance > MIXING_DISTANCE) [current, next, steps] = [next, current, steps + 2 ** k];
        if (distance <= MIXING_DISTANCE || usesSquaring) k--;
      }
      return steps + 1;
    };
    return {
      mixingTime: await findMixingTime(size),
      mixingTimeFromEmpty: await findMixingTime(1),
      curve: [...curve].sort(([a], [b]) => a - b).map(([steps, distance]) => ({ steps, distance })),
    };
  });
}
