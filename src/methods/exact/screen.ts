// A fast width test for a large component. Contracting connected cells cannot increase the treewidth, so if the graph
// of the cells has no narrow elimination order, the planner is unlikely to find one for the component.
import { memoise } from "../../core/memo.ts";
import { components } from "../../graph/components.ts";
import type { Graph } from "../../graph/graph.ts";
import { FREE, type Model } from "../../models/model.ts";
import { findMinimumDegreeOrder } from "./order.ts";

/** Smaller components are planned in about the time that the test would take. */
export const MIN_SCREENED_VERTICES = 8192;
const CELL_COUNT = 1024;
const PINNED = -1;

const getVerdicts = memoise<Graph, Map<string, boolean>>(() => new Map());

/** Whether a component's cells show it to be wider than `maxWidth`. Without pins the verdict is cached with the graph. */
export function exceedsWidth(
  model: Model,
  componentIndex: number,
  maxWidth: number,
  cellLabels: Int16Array,
): boolean {
  const computeVerdict = (): boolean => screenCells(model, componentIndex, maxWidth, cellLabels);
  if (model.pins) return computeVerdict();
  return getVerdicts(model.graph).getOrInsertComputed(`${componentIndex} ${maxWidth}`, computeVerdict);
}

/** One breadth-first search, which stops early on an expander. */
function screenCells(
  model: Model,
  componentIndex: number,
  maxWidth: number,
  cellLabels: Int16Array,
): boolean {
  const { offsets, neighbours } = model.graph;
  const { vertices, starts } = components(model.graph);
  const members = vertices.subarray(starts[componentIndex], starts[componentIndex + 1]);
  if (model.pins) for (const v of members) if (model.pins[v] !== FREE) cellLabels[v] = PINNED;

  const queue = new Int32Array(members.length);
  let tail = 0;
  for (let cell = 1; cell <= CELL_COUNT; cell++) {
    // A golden-ratio sequence has no period in common with a lattice.
    const seed = members[Math.floor(((cell * 0.6180339887498949) % 1) * members.length)];
    if (cellLabels[seed] === 0) cellLabels[(queue[tail++] = seed)] = cell;
  }
  const adjacent = new Uint8Array(CELL_COUNT * CELL_COUNT);
  const first: number[] = [];
  const second: number[] = [];
  // A graph of width w has fewer than w edges for each vertex.
  for (let head = 0; head < tail && first.length < maxWidth * CELL_COUNT; head++) {
    const v = queue[head];
    const cell = cellLabels[v];
    for (let i = offsets[v], end = offsets[v + 1]; i < end; i++) {
      const other = cellLabels[neighbours[i]];
      if (other === 0) cellLabels[(queue[tail++] = neighbours[i])] = cell;
      else if (other > cell && !adjacent[(cell - 1) * CELL_COUNT + other - 1]) {
        adjacent[(cell - 1) * CELL_COUNT + other - 1] = 1;
        first.push(cell - 1);
        second.push(other - 1);
      }
    }
  }
  return (
    first.length >= maxWidth * CELL_COUNT || !findMinimumDegreeOrder(CELL_COUNT, { first, second }, maxWidth)
  );
}
