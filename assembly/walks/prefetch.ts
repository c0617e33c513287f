// Software prefetch. In random order on a large graph, a loop over neighbours serialises its cache misses; loops
// without a data-dependent branch overlap them. The return values only prevent the compiler from removing the loads.
import { Ints } from "../machine";

/** Reads the start of the row of each of `vertices[from]` up to `vertices[to - 1]`. */
export function prefetchRows(offsets: Ints, rows: Ints, vertices: Ints, from: i32, to: i32): i32 {
  let sink = 0;
  for (let i = from; i < to; i++) sink ^= offsets[vertices[i]];
  for (let i = from; i < to; i++) sink ^= rows[offsets[vertices[i]]];
  return sink;
}

/** The same for both ends of some edges. */
export function prefetchEdgeRows(
  offsets: Ints,
  rows: Ints,
  ends: Ints,
  edges: Ints,
  from: i32,
  to: i32,
): i32 {
  let sink = 0;
  for (let i = from; i < to; i++) sink ^= offsets[ends[2 * edges[i]]] ^ offsets[ends[2 * edges[i] + 1]];
  for (let i = from; i < to; i++)
    sink ^= rows[offsets[ends[2 * edges[i]]]] ^ rows[offsets[ends[2 * edges[i] + 1]]];
  return sink;
}
