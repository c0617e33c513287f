// Deterministic graphs. Wrapping a side of 1 makes loops, and a side of 2 doubles edges: these are dropped and merged,
// and counted as in any other graph.
import { checkInteger } from "../../core/checks.ts";
import { checkArity, checkCallbackArity } from "../../core/schema.ts";
import { buildFromHigherNeighbours, buildGraph, checkGraphSize } from "../build.ts";
import type { Graph } from "../graph.ts";

/** With sides of at least 2, a higher dimension exceeds the vertex limit. */
export const MAX_DIMENSION = 25;

function buildHypercubic(sides: number[], isPeriodic: boolean): Graph {
  checkInteger("the number of sides", sides.length, 1, MAX_DIMENSION);
  const getName = (axis: number): string =>
    sides.length === 2 ? ["rows", "columns"][axis] : `side ${axis + 1}`;
  const n = sides.reduce((product, side, axis) => product * checkInteger(getName(axis), side, 1), 1);
  const recordCount = sides.reduce((sum, side) => sum + (isPeriodic ? n : n - n / side), 0);
  checkGraphSize(n, recordCount);
  const ends = new Int32Array(2 * recordCount);
  let [next, period] = [0, n];
  for (const side of sides) {
    const stride = period / side;
    for (let start = 0; start < n; start += period) {
      for (let offset = 0; offset < (isPeriodic ? period : period - stride); offset++) {
        ends[next++] = start + offset;
        ends[next++] = start + offset + stride - (offset + stride < period ? 0 : period);
      }
    }
    period = stride;
  }
  return buildGraph(n, ends);
}

/** The hypercubic lattice with free boundaries, in as many dimensions as it has sides. The last coordinate changes fastest. */
export function grid(...sides: number[]): Graph {
  return buildHypercubic(sides, false);
}

/** The hypercubic lattice with periodic boundaries, numbered as `grid` is. */
export function torus(...sides: number[]): Graph {
  return buildHypercubic(sides, true);
}

/** An edge from vertex `source` of each unit cell to vertex `target` of the cell at this offset. */
type Bond = [source: number, target: number, rowOffset: number, columnOffset: number];

function buildPeriodicLattice(rows: number, columns: number, cellSize: number, bonds: Bond[]): Graph {
  const cellCount = checkInteger("rows", rows, 1) * checkInteger("columns", columns, 1);
  checkGraphSize(cellSize * cellCount, bonds.length * cellCount);
  const ends = new Int32Array(2 * bonds.length * cellCount);
  let next = 0;
  for (const [source, target, rowOffset, columnOffset] of bonds) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const targetCell = ((row + rowOffset) % rows) * columns + ((column + columnOffset) % columns);
        ends[next++] = cellSize * (row * columns + column) + source;
        ends[next++] = cellSize * targetCell + target;
      }
    }
  }
  return buildGraph(cellSize * cellCount, ends);
}

/** The periodic triangular lattice: `torus(rows, columns)` with the diagonals from (r, c) to (r + 1, c + 1). */
export function triangular(rows: number, columns: number, ...extra: []): Graph {
  checkArity(extra, 0);
  return buildPeriodicLattice(rows, columns, 1, [
    [0, 0, 0, 1],
    [0, 0, 1, 0],
    [0, 0, 1, 1],
  ]);
}

/** The periodic honeycomb lattice. Unit cell i, numbered row by row, has the vertices 2i and 2i + 1. */
export function honeycomb(rows: number, columns: number, ...extra: []): Graph {
  checkArity(extra, 0);
  return buildPeriodicLattice(rows, columns, 2, [
    [1, 0, 0, 0],
    [1, 0, 0, 1],
    [1, 0, 1, 0],
  ]);
}

/** The cycle 0, 1, ..., n - 1. */
export function cycle(n: number, ...extra: []): Graph {
  checkCallbackArity(extra);
  return torus(checkInteger("n", n, 1));
}

export function complete(n: number, ...extra: []): Graph {
  checkCallbackArity(extra);
  checkGraphSize(checkInteger("n", n, 0), (n * (n - 1)) / 2);
  const offsets = new Int32Array(n + 1);
  const rows = new Int32Array(n * (n - 1));
  for (let u = 0, next = 0; u < n; offsets[++u] = next) for (let v = u + 1; v < n; v++) rows[next++] = v;
  return buildFromHigherNeighbours(offsets, rows);
}
