// Elimination for a model with general factors. No tree is peeled: every free vertex is a variable with its own table.
import { exp, log } from "../../core/elementary.ts";
import { memoise } from "../../core/memo.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { forEachEdgeTable, type Factors } from "../../models/factors.ts";
import { FREE, type Model } from "../../models/model.ts";
import { getFactors } from "../../models/registry.ts";
import type { Plan } from "./compile.ts";

/** The model's pins, with every vertex that has a single state. A table with one entry would be taken for a root. */
export const getFixedStates = memoise((model: Model): Int16Array =>
  Int16Array.from(getFactors(model).stateCounts, (count, v) => (count === 1 ? 0 : (model.pins?.[v] ?? FREE))),
);

/** The geometric mean of the numbers of states, and at least 2. */
export function getTypicalStateCount(stateCounts: Int32Array | number[]): number {
  let sum = 0;
  for (const count of stateCounts) sum += log(count);
  return Math.max(2, Math.round(1024 * exp(sum / stateCounts.length)) / 1024);
}

/** A bound on how much one vertex changes the log weight of any part of the graph. It is Infinity if a table has a 0. */
export const getMaxLogRange = memoise((model: Model): number => {
  const factors = getFactors(model);
  const { stateCounts, vertexOffsets, logWeights } = factors;
  const knownRanges = new Float64Array(logWeights.length).fill(-1);
  function getRange(offset: number, size: number): number {
    for (let i = knownRanges[offset] < 0 ? 0 : size; i < size; i++)
      knownRanges[offset] = Math.max(knownRanges[offset], 2 * Math.abs(logWeights[offset + i]));
    return knownRanges[offset];
  }
  const ranges = Float64Array.from(stateCounts, (count, v) => getRange(vertexOffsets[v], count));
  forEachEdgeTable(model.graph, factors, (u, v, offset) => {
    const range = getRange(offset, stateCounts[u] * stateCounts[v]);
    ranges[u] += range;
    ranges[v] += range;
  });
  return ranges.reduce((max, range) => Math.max(max, range), 0);
});

/** Where a leaf's entries are in the factors' tables: the entry for the digits (i, j) is at `first + i * lowStride + j * highStride`. */
export interface LeafSource {
  first: number;
  lowCount: number;
  lowStride: number;
  highCount: number;
  highStride: number;
}

/** `low`, `high` and `edge` are the leaf's three words, as in assembly/elimination/circuit.ts. */
export function locateLeaf(model: Model, low: number, high: number, edge: number): LeafSource {
  const { stateCounts, vertexOffsets, edgeOffsets } = getFactors(model);
  const lowCount = stateCounts[low];
  if (edge < 0) return { first: vertexOffsets[low], lowCount, lowStride: 1, highCount: 1, highStride: 0 };
  const ends = edgeEnds(model.graph);
  const other = ends[2 * edge] + ends[2 * edge + 1] - low;
  const highStride = low < other ? 1 : lowCount;
  return {
    first: edgeOffsets[edge] + (high < 0 ? getFixedStates(model)[other] * highStride : 0),
    lowCount,
    lowStride: low < other ? stateCounts[other] : 1,
    highCount: high < 0 ? 1 : stateCounts[other],
    highStride,
  };
}

/** Writes the leaves' tables, with `entrySize` doubles for each entry: see assembly/elimination/leaves.ts. */
export function fillFactorLeaves(model: Model, plan: Plan, entries: Float64Array, entrySize: number): void {
  const { logWeights, statistics } = getFactors(model);
  function writeEntry(entry: number, logWeight: number, statistic: number): void {
    const exponent = entrySize === 1 || logWeight === -Infinity ? 0 : Math.floor(logWeight / Math.LN2);
    entries[entrySize * entry] = exponent;
    entries[entrySize * entry + Math.min(1, entrySize - 1)] = exp(logWeight - exponent * Math.LN2);
    if (entrySize < 4) return;
    entries[4 * entry + 2] = statistic;
    entries[4 * entry + 3] = 0;
  }
  let filledCount = 0;
  while (filledCount < UNIT_ENTRIES) writeEntry(filledCount++, 0, 0);
  plan.leafOffsets.forEach((offset, leaf) => {
    // Offsets were assigned in ascending order, so a lower one is a shared table that is already written.
    if (offset < filledCount) return;
    const source = locateLeaf(
      model,
      plan.leaves[3 * leaf],
      plan.leaves[3 * leaf + 1],
      plan.leaves[3 * leaf + 2],
    );
    filledCount = offset;
    for (let j = 0; j < source.highCount; j++) {
      for (
        let i = 0, index = source.first + j * source.highStride;
        i < source.lowCount;
        i++, index += source.lowStride
      )
        writeEntry(filledCount++, logWeights[index], statistics[index]);
    }
  });
}

/** The tables start with this many entries of weight 1, by which the table of an isolated vertex is multiplied. */
export const UNIT_ENTRIES = 256;

/** The constant of `tables`, plus the terms in which every vertex is fixed. */
export function sumFixedTerms(
  model: Model,
  factors: Factors,
  tables: Float64Array,
  constant: number,
): number {
  const fixed = getFixedStates(model);
  let sum = constant;
  fixed.forEach((state, v) => (sum += state === FREE ? 0 : tables[factors.vertexOffsets[v] + state]));
  forEachEdgeTable(model.graph, factors, (u, v, offset) => {
    if (fixed[u] !== FREE && fixed[v] !== FREE)
      sum += tables[offset + fixed[u] * factors.stateCounts[v] + fixed[v]];
  });
  return sum;
}

/** Whether every weight is 0 or 1, so that Z counts configurations. */
export function hasUnitWeights(model: Model): boolean {
  const { logWeights, logConstant } = getFactors(model);
  return logConstant === 0 && logWeights.every((logWeight) => logWeight === 0 || logWeight === -Infinity);
}
