// Focused Metropolis search (Seitz, Alava and Orponen 2005) for a configuration of positive weight. It succeeds on large
// random instances that are too dense for backtracking, and proves nothing when it fails.
import { nextBelow, nextUniform, type Stream } from "../core/random.ts";
import type { Graph } from "../graph/graph.ts";
import type { Factors } from "./factors.ts";

/** The probability of accepting a move, for each conflict that it adds. */
const NOISE = 0.05;

/** `domains[v * width + s]` is 1 if v may have state s, and `tables` is from `listNeighbourTables`. */
export function searchLocally(
  { vertexCount, offsets, neighbours }: Graph,
  { stateCounts, logWeights }: Factors,
  { domains, width, tables }: { domains: Uint8Array; width: number; tables: Int32Array },
  stream: Stream,
  workLimit: number,
): Uint8Array | undefined {
  function drawState(v: number): number {
    let state = nextBelow(stream, stateCounts[v]);
    while (!domains[v * width + state]) state = nextBelow(stream, stateCounts[v]);
    return state;
  }
  const states = new Uint8Array(vertexCount).map((_, v) => drawState(v));
  /** 1 if state s of v conflicts with its neighbour at index i of `neighbours`. */
  function countConflict(v: number, s: number, i: number): number {
    const u = neighbours[i];
    const entry = u < v ? states[u] * stateCounts[v] + s : s * stateCounts[u] + states[u];
    return logWeights[tables[i] + entry] === -Infinity ? 1 : 0;
  }
  function countConflicts(v: number, s: number): number {
    let count = 0;
    for (let i = offsets[v]; i < offsets[v + 1]; i++) count += countConflict(v, s, i);
    return count;
  }
  const conflictCounts = Int32Array.from(states, (state, v) => countConflicts(v, state));
  // It lists every vertex with a conflict once. One that has none left is removed when it is next drawn.
  const candidates = [...conflictCounts.keys()];
  const isListed = new Uint8Array(vertexCount).fill(1);
  for (let work = 0; candidates.length > 0 && work < workLimit;) {
    const index = nextBelow(stream, candidates.length);
    const v = candidates[index];
    if (conflictCounts[v] === 0) {
      isListed[v] = 0;
      candidates[index] = candidates[candidates.length - 1];
      candidates.pop();
      continue;
    }
    work += 4 + offsets[v + 1] - offsets[v];
    const state = drawState(v);
    if (state === states[v]) continue;
    const count = countConflicts(v, state);
    let probability = 1;
    for (let added = conflictCounts[v]; added < count; added++) probability *= NOISE;
    if (probability < 1 && nextUniform(stream) >= probability) continue;
    for (let i = offsets[v]; i < offsets[v + 1]; i++) {
      const u = neighbours[i];
      conflictCounts[u] += countConflict(v, state, i) - countConflict(v, states[v], i);
      if (conflictCounts[u] === 0 || isListed[u]) continue;
      isListed[u] = 1;
      candidates.push(u);
    }
    states[v] = state;
    conflictCounts[v] = count;
  }
  return candidates.length === 0 ? states : undefined;
}
