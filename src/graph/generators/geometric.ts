// Graphs that join the points within a radius of each other, by a cell list in O(n + m) expected time.
import * as v from "valibot";
import { checkInteger, checkNumber } from "../../core/checks.ts";
import { InputError } from "../../core/errors.ts";
import { nextUniform } from "../../core/random.ts";
import {
  formatValue,
  optionsSchema,
  parseArgument,
  parseOptions,
  positiveSchema,
} from "../../core/schema.ts";
import { buildFromHigherNeighbours, checkGraphSize, sortRow } from "../build.ts";
import type { Graph } from "../graph.ts";
import { gnpSchema, type GnpOptions } from "./gnp.ts";
import { createGraphStream, type RandomGraph } from "./random-graph.ts";

/** Up to this many radii from the origin, rounding errors stay within the margin of a cell. */
const MAX_COORDINATE_IN_RADII = 1e9;
const CELL_MARGIN = 1 + 1e-6;

/** `positions` holds x, y and z of each point. If `isPeriodic`, they lie on the unit torus. */
function joinPoints(positions: Float64Array, dimension: number, radius: number, isPeriodic: boolean): Graph {
  const n = positions.length / 3;
  const period = Math.max(1, Math.floor(1 / Math.max(radius * CELL_MARGIN, 1e-6)));
  const cells = Int32Array.from(positions, (x) =>
    Math.floor(isPeriodic ? x * period : x / (radius * CELL_MARGIN)),
  );
  const shift = Math.clz32(2 * n + 1);
  const computeBucket = (u: number, offset: number): number => {
    let hash = 0;
    for (let axis = 0; axis < dimension; axis++, offset = (offset / 3) | 0) {
      const cell = cells[3 * u + axis] + ((offset + 1) % 3) - 1;
      hash = Math.imul(hash ^ (hash >>> 15) ^ (isPeriodic ? (cell + period) % period : cell), 0x9e3779b1);
    }
    return hash >>> shift;
  };
  // Each bucket is a linked list in descending order, so a search stops at the first lower point.
  const heads = new Int32Array(2 ** (32 - shift)).fill(-1);
  const links = new Int32Array(n);
  for (let u = 0; u < n; u++) {
    const bucket = computeBucket(u, 0);
    links[u] = heads[bucket];
    heads[bucket] = u;
  }
  const isWithinRadius = (u: number, w: number): boolean => {
    let sum = 0;
    for (let axis = 0; axis < dimension; axis++) {
      const [a, b] = [positions[3 * u + axis], positions[3 * w + axis]];
      const gap = isPeriodic ? Math.min(Math.abs(a - b), 1 - Math.abs(a - b)) : Math.abs(a - b);
      // Decimal coordinates at a distance of exactly `radius`, such as 0.3 and 0.4, are joined despite rounding.
      const scaled = Math.max(0, gap - Number.EPSILON * (Math.abs(a) + Math.abs(b))) / radius;
      sum += scaled * scaled;
    }
    return sum <= 1 + 8 * Number.EPSILON;
  };

  const offsets = new Int32Array(n + 1);
  const buckets = new Int32Array(3 ** dimension);
  let [rows, edgeCount] = [new Int32Array(0), 0];
  for (let u = 0; u < n; offsets[++u] = edgeCount) {
    if (rows.length < 2 * (edgeCount + n))
      rows = new Int32Array(rows.buffer.transferToFixedLength(12 * (edgeCount + n)));
    for (let offset = 0; offset < buckets.length; offset++) {
      const bucket = (buckets[offset] = computeBucket(u, offset));
      if (buckets.indexOf(bucket) < offset) continue;
      for (let w = heads[bucket]; w > u; w = links[w]) if (isWithinRadius(u, w)) rows[edgeCount++] = w;
    }
    checkGraphSize(n, edgeCount);
    sortRow(rows, offsets[u], edgeCount);
  }
  return buildFromHigherNeighbours(offsets, rows);
}

/** n uniform points on the unit torus, joined within the radius r at which the mean degree (n - 1) pi r^2 is `meanDegree`. */
export function randomGeometric(n: number, ...rest: [options: GnpOptions]): RandomGraph {
  checkGraphSize(checkInteger("n", n, 0), 0);
  const options = parseOptions(gnpSchema, rest);
  const area = Math.PI * Math.max(1, n - 1);
  // A disc of radius above 1/2 overlaps itself.
  const d = checkNumber("the mean degree d", options.meanDegree, 0, area / 4);
  checkGraphSize(n, (n * d) / 2);
  const stream = createGraphStream(options);
  const positions = new Float64Array(3 * n).map((_, i) => (i % 3 < 2 ? nextUniform(stream) : 0));
  return { ...joinPoints(positions, 2, Math.sqrt(d / area), true), uniform: "exact" };
}

export type NamedPoint = readonly [name: string | number, x: number, y: number, z?: number];

const isPoint = (point: unknown): boolean =>
  Array.isArray(point) &&
  [3, 4].includes(point.length) &&
  point.every((item, i) => Number.isFinite(item) || (i === 0 && typeof item === "string"));

export const pointsSchema = v.array(
  v.custom<NamedPoint>(isPoint, "[name, x, y] or [name, x, y, z]"),
  "an array of points",
) as v.GenericSchema<readonly NamedPoint[]>;

const fromPointsSchema = optionsSchema({ radius: positiveSchema });

/** Joins the points at a Euclidean distance of at most `radius`. Vertices are in the order of the points. */
export function fromPoints(
  points: readonly NamedPoint[],
  ...rest: [options: v.InferInput<typeof fromPointsSchema>]
): Graph {
  points = parseArgument("points", pointsSchema, points);
  const { radius } = parseOptions(fromPointsSchema, rest);
  checkGraphSize(points.length, 0);
  const dimension = (points[0]?.length ?? 3) - 1;
  const positions = new Float64Array(3 * points.length);
  const names = new Set<string>();
  points.forEach(([name, ...coordinates], u) => {
    const throwPointError = (reason: string): never => {
      throw new InputError(`the point ${formatValue(name)} ${reason}`);
    };
    if (names.add(String(name)).size <= u) throwPointError("is listed twice");
    if (coordinates.length !== dimension)
      throwPointError(`has ${coordinates.length} coordinates, and the first point has ${dimension}`);
    if (coordinates.some((x) => Math.abs(x!) > MAX_COORDINATE_IN_RADII * radius))
      throwPointError(`is over ${MAX_COORDINATE_IN_RADII} times the radius ${radius} from the origin`);
    positions.set(coordinates as number[], 3 * u);
  });
  return { ...joinPoints(positions, dimension, radius, false), names: [...names] };
}
