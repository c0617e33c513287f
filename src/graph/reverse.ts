import type { Graph } from "./graph.ts";

/** For the entry of `neighbours` that leads from u to v, the one that leads from v to u. O(n + m). */
export function reverseEntries({ offsets, neighbours }: Graph): Int32Array {
  // Rows ascend, so the entries that lead to a vertex come in the order of its own row.
  const cursors = offsets.slice();
  const reverse = new Int32Array(neighbours.length);
  for (let i = 0; i < neighbours.length; i++) reverse[i] = cursors[neighbours[i]]++;
  return reverse;
}
