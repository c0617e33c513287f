import { InputError } from "../core/errors.ts";
import { MAX_EDGES, MAX_VERTICES, type Graph } from "./graph.ts";

/** Refuses a graph past the size limits. Call it before allocating anything of that size. */
export function checkGraphSize(vertexCount: number, edgeCount: number): void {
  if (vertexCount > MAX_VERTICES)
    throw new InputError(`a graph may have ${MAX_VERTICES} vertices, not ${vertexCount}`, "SIZE_LIMIT");
  if (edgeCount > MAX_EDGES)
    throw new InputError(`a graph may have ${MAX_EDGES} edges, not ${Math.round(edgeCount)}`, "SIZE_LIMIT");
}

export function sortRow(items: Int32Array, from: number, to: number): void {
  if (to - from > 24) {
    items.subarray(from, to).sort();
    return;
  }
  for (let i = from + 1; i < to; i++) {
    const item = items[i];
    let j = i;
    for (; j > from && items[j - 1] > item; j--) items[j] = items[j - 1];
    items[j] = item;
  }
}

function countHigherEnds(counts: Int32Array, rows: Int32Array, edgeCount: number): void {
  for (let i = 0; i < edgeCount; i++) counts[rows[i]]++;
}

/** Pending insertions `v, u`, of u into the row of v. */
const pending = new Int32Array(2048);

/** In two tight loops the cache misses overlap, which saves a third of the time on a large graph. Returns 0. */
function flushPending(rows: Int32Array, cursors: Int32Array, pendingCount: number): number {
  for (let i = 0; i < pendingCount; i += 2) pending[i] = --cursors[pending[i]];
  for (let i = 0; i < pendingCount; i += 2) rows[pending[i]] = pending[i + 1];
  return 0;
}

/** Adds the lower neighbours in place. In descending order, each row overwrites only rows that have already moved. */
function mirrorRows(offsets: Int32Array, rows: Int32Array, cursors: Int32Array): void {
  let from = offsets[cursors.length];
  let to = 2 * from;
  let pendingCount = 0;
  for (let u = cursors.length - 1; u >= 0; u--) {
    offsets[u + 1] = to;
    for (const start = offsets[u]; from > start;) {
      const v = rows[--from];
      rows[--to] = v;
      pending[pendingCount++] = v;
      pending[pendingCount++] = u;
      if (pendingCount === pending.length) pendingCount = flushPending(rows, cursors, pendingCount);
    }
    const lowerCount = cursors[u];
    cursors[u] = to;
    to -= lowerCount;
  }
  flushPending(rows, cursors, pendingCount);
}

/**
 * The graph in which the higher neighbours of u are `rows[offsets[u]]` up to `rows[offsets[u + 1] - 1]`, ascending.
 * It takes ownership of both arrays and builds in place, so `rows` needs twice the capacity of its contents.
 */
export function buildFromHigherNeighbours(offsets: Int32Array, rows: Int32Array): Graph {
  const vertexCount = offsets.length - 1;
  const edgeCount = offsets[vertexCount];
  const cursors = new Int32Array(vertexCount);
  countHigherEnds(cursors, rows, edgeCount);
  mirrorRows(offsets, rows, cursors);
  // Spare capacity of up to 3% is kept, to avoid a copy.
  const slack = rows.length - 2 * edgeCount;
  const neighbours =
    slack === 0 ? rows : rows[slack > edgeCount / 16 ? "slice" : "subarray"](0, 2 * edgeCount);
  return { vertexCount, edgeCount, offsets, neighbours, names: null, loopsDropped: 0, duplicatesMerged: 0 };
}

/** Branch-free Math.min: the order of an edge's two ends is unpredictable. */
export function selectMin(u: number, v: number): number {
  return v + ((u - v) & ((u - v) >> 31));
}

/** Counting sort of the records by their lower end, without the loops. Returns the rows. */
function groupByLowerEnd(offsets: Int32Array, ends: Int32Array): Int32Array {
  for (let i = 0; i < ends.length; i += 2)
    if (ends[i] !== ends[i + 1]) offsets[selectMin(ends[i], ends[i + 1])]++;
  for (let v = 1; v < offsets.length; v++) offsets[v] += offsets[v - 1];
  // Rows fill from their ends, which leaves each offset at its row's start and a sorted input sorted.
  const rows = new Int32Array(2 * offsets[offsets.length - 1]);
  let pendingCount = 0;
  for (let i = ends.length - 2; i >= 0; i -= 2) {
    const u = ends[i];
    const v = ends[i + 1];
    if (u === v) continue;
    const low = selectMin(u, v);
    pending[pendingCount++] = low;
    pending[pendingCount++] = u ^ v ^ low;
    if (pendingCount === pending.length) pendingCount = flushPending(rows, offsets, pendingCount);
  }
  flushPending(rows, offsets, pendingCount);
  return rows;
}

function sortAndMerge(offsets: Int32Array, rows: Int32Array): void {
  let kept = 0;
  for (let v = 0; v < offsets.length - 1; v++) {
    const from = offsets[v];
    const to = offsets[v + 1];
    sortRow(rows, from, to);
    offsets[v] = kept;
    for (let i = from, previous = -1; i < to; i++)
      if (rows[i] !== previous) previous = rows[kept++] = rows[i];
  }
  offsets[offsets.length - 1] = kept;
}

/**
 * The simple graph whose edge records are `ends[2 i], ends[2 i + 1]`, which must be below `vertexCount`.
 * Loops are dropped and repeated edges merged, and both are counted.
 */
export function buildGraph(vertexCount: number, ends: Int32Array, names: Graph["names"] = null): Graph {
  checkGraphSize(vertexCount, ends.length / 2);
  const offsets = new Int32Array(vertexCount + 1);
  const rows = groupByLowerEnd(offsets, ends);
  sortAndMerge(offsets, rows);
  const { edgeCount, neighbours } = buildFromHigherNeighbours(offsets, rows);
  const loopsDropped = (ends.length - rows.length) / 2;
  const duplicatesMerged = rows.length / 2 - edgeCount;
  return { vertexCount, edgeCount, offsets, neighbours, names, loopsDropped, duplicatesMerged };
}
