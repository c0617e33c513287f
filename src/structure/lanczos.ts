// Lanczos iteration without reorthogonalisation, which is enough for one extreme eigenpair.
import { createStream, nextUniform, nextWord, type Stream } from "../core/random.ts";
import { dot } from "../core/arrays.ts";
import type { Job } from "../engine/job.ts";
import { components } from "../graph/components.ts";
import { degree, type Graph } from "../graph/graph.ts";

/** Writes the product of a symmetric matrix with `x` into `y`. It must be deterministic to the bit. */
export type SymmetricOperator = (x: Float64Array, y: Float64Array) => Promise<void> | void;

export interface Eigenpair {
  /** The Rayleigh quotient of the vector, so it never lies beyond the true extreme eigenvalue. */
  value: number;
  /** Some eigenvalue lies within this distance of `value`, though not necessarily the extreme one. */
  residual: number;
  vector: Float64Array;
}

const CONVERGENCE_TOLERANCE = 1e-9;
/** A basis with more entries than the first is stored in single precision, and with more than the second is recomputed. */
const MAX_DOUBLE_BASIS_ENTRIES = 2 ** 23;
const MAX_BASIS_ENTRIES = 2 ** 26;

function addMultiple(y: Float64Array, factor: number, x: Float64Array | Float32Array): void {
  for (let i = 0; i < y.length; i++) y[i] += factor * x[i];
}

/** Scales a vector to length 1, unless it is zero, and returns the length it had. */
function normaliseVector(x: Float64Array): number {
  const length = Math.sqrt(dot(x, x));
  if (length > 0) for (let i = 0, scale = 1 / length; i < x.length; i++) x[i] *= scale;
  return length;
}

/** The top eigenvector of a tridiagonal matrix with a positive off-diagonal: bisection, then inverse iteration. */
function computeTopEigenvector(diagonal: number[], offDiagonal: number[], norm: number): Float64Array {
  const pivots = new Float64Array(diagonal.length);
  const isAbove = (shift: number): boolean =>
    diagonal.every(
      (entry, i) =>
        (pivots[i] = shift - entry - (i && (offDiagonal[i - 1] * offDiagonal[i - 1]) / pivots[i - 1])) > 0,
    );
  let [low, high] = [-3 * norm, 3 * norm];
  for (let i = 0; i < 48; i++) {
    const middle = (low + high) / 2;
    if (isAbove(middle)) high = middle;
    else low = middle;
  }
  isAbove(high);
  const x = new Float64Array(diagonal.length).fill(1);
  for (let round = 0; round < 2; round++) {
    for (let i = 1; i < x.length; i++) x[i] += (offDiagonal[i - 1] * x[i - 1]) / pivots[i - 1];
    for (let i = x.length - 1; i >= 0; i--) x[i] = (x[i] + offDiagonal[i] * (x[i + 1] ?? 0)) / pivots[i];
    normaliseVector(x);
  }
  return x;
}

/** The Lanczos vectors in turn, each valid until the next, with their entries of the tridiagonal matrix. */
async function* generateLanczosVectors(
  apply: SymmetricOperator,
  start: Float64Array,
  job: Job,
): AsyncGenerator<{ vector: Float64Array; entry: number; offDiagonalEntry: number }> {
  let [previous, vector, next] = [
    new Float64Array(start.length),
    start.slice(),
    new Float64Array(start.length),
  ];
  normaliseVector(vector);
  for (let offDiagonalEntry = 0; ; [previous, vector, next] = [vector, next, previous]) {
    await apply(vector, next);
    const entry = dot(vector, next);
    for (let i = 0; i < next.length; i++) next[i] -= entry * vector[i] + offDiagonalEntry * previous[i];
    offDiagonalEntry = normaliseVector(next);
    yield { vector, entry, offDiagonalEntry };
    await job.checkpoint();
  }
}

/**
 * The largest eigenvalue of a symmetric operator, with a unit eigenvector, as far as `steps` products from `start`
 * find it; it stops early once converged. O(n) memory, for which large problems take each product twice.
 */
export async function computeLargestEigenpair(
  apply: SymmetricOperator,
  start: Float64Array,
  steps: number,
  job: Job,
): Promise<Eigenpair> {
  const isSingle = steps * start.length > MAX_DOUBLE_BASIS_ENTRIES;
  const basis: (Float64Array | Float32Array)[] | undefined =
    steps * start.length <= MAX_BASIS_ENTRIES ? [] : undefined;
  const diagonal: number[] = [];
  const offDiagonal: number[] = [];
  let norm = 1e-100;
  let weights: Float64Array = new Float64Array(0);
  for await (const { vector, entry, offDiagonalEntry } of generateLanczosVectors(apply, start, job)) {
    basis?.push(isSingle ? new Float32Array(vector) : vector.slice());
    diagonal.push(entry);
    offDiagonal.push(offDiagonalEntry);
    norm = Math.max(norm, Math.abs(entry), offDiagonalEntry);
    const isLast = diagonal.length >= steps || offDiagonalEntry <= CONVERGENCE_TOLERANCE * norm;
    if (!isLast && diagonal.length % 4 > 0) continue;
    weights = computeTopEigenvector(diagonal, offDiagonal, norm);
    if (isLast || offDiagonalEntry * weights.at(-1)! <= CONVERGENCE_TOLERANCE * norm) break;
  }

  const vector = new Float64Array(start.length);
  const replay = generateLanczosVectors(apply, start, job);
  for (const [i, weight] of weights.entries())
    addMultiple(vector, weight, basis?.[i] ?? (await replay.next()).value.vector);
  normaliseVector(vector);
  const image = new Float64Array(start.length);
  await apply(vector, image);
  const value = dot(vector, image);
  addMultiple(image, -value, vector);
  return { value, residual: normaliseVector(image), vector };
}

/** Rows `from` to `to` of y = factors * (A x). */
function multiplyAdjacencyRows(
  { offsets, neighbours }: Graph,
  factors: Float64Array,
  x: Float64Array,
  y: Float64Array,
  from: number,
  to: number,
): void {
  for (let v = from, i = offsets[from]; v < to; v++) {
    let sum = 0;
    for (const end = offsets[v + 1]; i < end; i++) sum += x[neighbours[i]];
    y[v] = factors[v] * sum;
  }
}

/** The largest eigenpair of -A, where A is the adjacency matrix. */
export function computeLowestAdjacencyPair(
  graph: Graph,
  stream: Stream,
  steps: number,
  job: Job,
): Promise<Eigenpair> {
  const n = graph.vertexCount;
  const signs = new Float64Array(n).fill(-1);
  const start = signs.map(() => nextUniform(stream) - 0.5);
  return computeLargestEigenpair(
    (x, y) => multiplyAdjacencyRows(graph, signs, x, y, 0, n),
    start,
    steps,
    job,
  );
}

/** Returns a function that subtracts from y a multiple of x's projection on each component's vector sqrt(degree). */
function createDeflation(graph: Graph): (y: Float64Array, factor: number, x: Float64Array) => void {
  const { count, labels } = components(graph);
  const volumes = new Float64Array(count);
  const trivial = new Float64Array(labels.length);
  for (let v = 0; v < labels.length; v++) volumes[labels[v]] += degree(graph, v);
  for (let v = 0; v < labels.length; v++)
    trivial[v] = Math.sqrt(degree(graph, v) / (volumes[labels[v]] || 1));
  const projections = new Float64Array(count);
  return (y, factor, x) => {
    if (count === 1) return addMultiple(y, -factor * dot(trivial, x), trivial);
    projections.fill(0);
    for (let v = 0; v < y.length; v++) projections[labels[v]] += trivial[v] * x[v];
    for (let v = 0; v < y.length; v++) y[v] -= factor * projections[labels[v]] * trivial[v];
  };
}

/**
 * An extreme eigenpair of the normalised adjacency matrix D^-1/2 A D^-1/2: its `lowest`, or its `second`, the largest
 * once each component's trivial vector is removed. The vector comes divided by sqrt(degree), ready for a sweep cut,
 * and is 0 on isolated vertices.
 */
export async function computeExtremeEigenvector(
  graph: Graph,
  { end, steps, seed }: { end: "lowest" | "second"; steps: number; seed: number },
  job: Job,
): Promise<Eigenpair> {
  const n = graph.vertexCount;
  const sign = end === "lowest" ? -1 : 1;
  const stream = createStream(seed);
  const [scales, start, scaled] = [0, 1, 2].map(() => new Float64Array(n));
  for (let v = 0; v < n; v++) {
    if (degree(graph, v) === 0) continue;
    scales[v] = 1 / Math.sqrt(degree(graph, v));
    start[v] = nextWord(stream) + 0.5;
  }
  const deflate = end === "second" ? createDeflation(graph) : undefined;
  deflate?.(start, 1, start);

  const apply: SymmetricOperator = async (x, y) => {
    for (let v = 0; v < n; v++) scaled[v] = sign * scales[v] * x[v];
    const rowWork = 2 + (8 * graph.edgeCount) / n;
    await job.runSteps(n, rowWork, (rows, done) =>
      multiplyAdjacencyRows(graph, scales, scaled, y, done, done + rows),
    );
    // This moves the trivial eigenvalue from 1 to -1, where rounding errors along it cannot dominate.
    deflate?.(y, 2, x);
  };
  const { value, residual, vector } = await computeLargestEigenpair(apply, start, steps, job);
  for (let v = 0; v < n; v++) vector[v] *= scales[v];
  return { value: sign * value, residual, vector };
}
