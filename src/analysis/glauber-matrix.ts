// The transition matrix of Glauber dynamics on a small model, and its spectral gap.
import * as v from "valibot";
import { dot } from "../core/arrays.ts";
import { exp, log } from "../core/elementary.ts";
import { InputError } from "../core/errors.ts";
import { createStream, nextUniform } from "../core/random.ts";
import {
  checkCallbackArity,
  integerSchema,
  numberArraySchema,
  numberSchema,
  parseArgument,
  parseOptions,
} from "../core/schema.ts";
import { Job, type RunOptions } from "../engine/job.ts";
import { runSchema } from "../engine/run-options.ts";
import type { Model } from "../models/model.ts";
import { computeLargestEigenpair } from "../structure/lanczos.ts";
import { checkFreeSites, findFreeSites, type FreeSites } from "./conflicts.ts";

const MAX_STATES = 2 ** 16;
const MAX_SITES = 2 ** 10;
const LANCZOS_STEPS = 1000;

/** One step picks a free site uniformly and redraws it given the rest. */
export interface GlauberMatrix {
  /** How many sites are free. */
  sites: number;
  /** The occupied free sites of each state. The first state is the empty one. */
  states: number[][];
  stationary: Float64Array;
  /** The log of the minimum stationary probability. */
  logLeast: number;
  /** Every pair of states that differ in one site, with the probabilities of adding it and of removing it. */
  moves: { without: number; with: number; add: number; remove: number }[];
  /** The probability of staying in each state. */
  diagonal: Float64Array;
}

const [index, probability] = [integerSchema(0), numberSchema(0, 1 + 1e-9)];

const matrixSchema = v.pipe(
  v.object(
    {
      sites: integerSchema(1),
      states: v.array(v.custom<number[]>(Array.isArray, "an array"), "an array"),
      stationary: numberArraySchema(probability),
      logLeast: numberSchema(),
      moves: v.array(
        v.object({ without: index, with: index, add: probability, remove: probability }, "a move"),
        "an array",
      ),
      diagonal: numberArraySchema(probability),
    },
    "a result of glauberMatrix",
  ),
  v.check(
    ({ states: { length }, stationary, diagonal, moves }) =>
      length > 1 &&
      stationary.length === length &&
      diagonal.length === length &&
      moves.every((move) => Math.max(move.without, move.with) < length),
    "a result of glauberMatrix, with one entry of stationary and diagonal for each state",
  ),
);

export const parseMatrix = (matrix: unknown): GlauberMatrix => parseArgument("matrix", matrixSchema, matrix);

export interface States {
  /** Bit i is set if free site i is occupied. */
  masks: bigint[];
  occupied: number[][];
  stationary: Float64Array;
  logLeast: number;
}

export function enumerateStates(free: FreeSites): States {
  checkFreeSites(free, MAX_SITES);
  const conflicts = Array.from({ length: free.count }, (_, site) => new Set(free.listConflicts(site)));
  const masks: bigint[] = [];
  const occupied: number[][] = [];
  const logWeights: number[] = [];
  const extendState = (mask: bigint, sites: number[], logWeight: number, candidates: number[]): void => {
    // Every subset of a state is a state too.
    if (masks.push(mask) > MAX_STATES || 2 ** sites.length > MAX_STATES)
      throw new InputError(`the model has more states than the limit of ${MAX_STATES}`, "SIZE_LIMIT");
    occupied.push(sites);
    logWeights.push(logWeight);
    candidates.forEach((site, index) => {
      const rest = candidates.slice(index + 1).filter((u) => !conflicts[site].has(u));
      extendState(
        mask | (1n << BigInt(site)),
        [...sites, site],
        logWeight + log(free.getFugacity(site)),
        rest,
      );
    });
  };
  extendState(0n, [], 0, [...conflicts.keys()]);
  const maxLogWeight = logWeights.reduce((a, b) => Math.max(a, b));
  const logZ = maxLogWeight + log(logWeights.reduce((sum, x) => sum + exp(x - maxLogWeight), 0));
  const logLeast = logWeights.reduce((a, b) => Math.min(a, b)) - logZ;
  return { masks, occupied, stationary: Float64Array.from(logWeights, (x) => exp(x - logZ)), logLeast };
}

/** The exact transition matrix of random-scan Glauber dynamics, in sparse form, for up to 65,536 states. */
export function glauberMatrix(model: Model, ...extra: []): GlauberMatrix {
  checkCallbackArity(extra);
  const free = findFreeSites(model);
  const { masks, occupied, stationary, logLeast } = enumerateStates(free);
  // Keys are text because engines hash only the lowest word of a big integer.
  const stateIndices = new Map(masks.map((mask, state) => [mask.toString(32), state]));
  const diagonal = new Float64Array(masks.length).fill(1);
  const moves = occupied.flatMap((sites, state) =>
    sites.map((site) => {
      const without = stateIndices.get((masks[state] ^ (1n << BigInt(site))).toString(32))!;
      const remove = 1 / (free.count * (1 + free.getFugacity(site)));
      const add = free.getFugacity(site) * remove;
      diagonal[without] = Math.max(0, diagonal[without] - add);
      diagonal[state] = Math.max(0, diagonal[state] - remove);
      return { without, with: state, add, remove };
    }),
  );
  const states = occupied.map((sites) => sites.map(free.getFullIndex));
  return { sites: free.count, states, stationary, logLeast, moves, diagonal };
}

export interface SpectralGap {
  /** 1 minus the second eigenvalue. */
  value: number;
  /** False if the gap is too small to resolve in double precision, in which case `value` is an upper bound. */
  exact: boolean;
}

/** The spectral gap of a Glauber matrix, by Lanczos iteration on its symmetric form. */
export async function spectralGap(
  matrix: GlauberMatrix,
  ...rest: [options?: RunOptions]
): Promise<SpectralGap> {
  matrix = parseMatrix(matrix);
  const job = new Job(parseOptions(runSchema, rest));
  const { moves, diagonal } = matrix;
  const root = matrix.stationary.map(Math.sqrt);
  const ends = Int32Array.from(moves.flatMap((move) => [move.without, move.with]));
  const entries = Float64Array.from(moves, ({ add, remove }) => Math.sqrt(add * remove));
  const apply = (x: Float64Array, y: Float64Array): void => {
    const overlap = dot(root, x);
    for (let i = 0; i < x.length; i++) y[i] = diagonal[i] * x[i] - overlap * root[i];
    for (let k = 0; k < entries.length; k++) {
      y[ends[2 * k]] += entries[k] * x[ends[2 * k + 1]];
      y[ends[2 * k + 1]] += entries[k] * x[ends[2 * k]];
    }
  };
  const stream = createStream(0);
  const start = root.map(() => nextUniform(stream) - 0.5);
  const { value, residual } = await computeLargestEigenpair(apply, start, LANCZOS_STEPS, job);
  const rounding = 1e-14;
  // The error of an eigenvalue is of second order in the residual.
  const exact = residual < 1e-4 * (1 - value) && rounding < 1e-7 * (1 - value);
  return { value: exact ? 1 - value : Math.max(0, 1 - value) + rounding, exact };
}
