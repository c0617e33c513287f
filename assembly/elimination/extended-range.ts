// Elimination with a separate binary exponent for every weight, so that nothing overflows or underflows, and optionally
// with the mean and variance of the statistic. `entrySize` is the number of doubles in an entry: see leaves.ts.
import { log } from "../elementary";
import { Floats, Ints, getExponent, getPowerOfTwo, toInt } from "../machine";
import {
  Circuit,
  loadFirstBlock,
  loadVariables,
  loadNextBlock,
  getOutputOffset,
  extractRun,
} from "./circuit";
import { FACTORS, MATCHING, POTTS, addTotal, addMixtureComponent } from "./forest";

/** The exponent of a weight of 0. */
const ZERO_EXPONENT: f64 = -Infinity;

/** 2^exponent for an integer exponent up to 1023, or 0 below -1000. */
function getScaleFactor(exponent: f64): f64 {
  return exponent < -1000 ? 0 : getPowerOfTwo(toInt(exponent));
}

/** Normalises the mantissas of `size` entries to [1, 2). */
export function normaliseEntries(tables: Floats, entrySize: i32, from: i32, size: i32): void {
  for (let offset = entrySize * from; offset < entrySize * (from + size); offset += entrySize) {
    if (tables[offset + 1] == 0) {
      tables[offset] = ZERO_EXPONENT;
      continue;
    }
    // The factor 2^64 makes a subnormal weight normal.
    const boosted = tables[offset + 1] * getPowerOfTwo(64);
    const exponent = getExponent(boosted);
    tables[offset] += exponent - 64;
    tables[offset + 1] = boosted * getPowerOfTwo(-exponent);
  }
}

/** The product of the entries at positions `a` and `b` of `tables`, over 2^exponent. */
export function multiplyEntries(tables: Floats, a: i32, b: i32, exponent: f64): f64 {
  return tables[a + 1] * tables[b + 1] * getScaleFactor(tables[a] + tables[b] - exponent);
}

function addBlock(circuit: Circuit, tables: Floats, entrySize: i32): void {
  const triples = circuit.triples;
  const span = entrySize * circuit.runLength;
  const fromA = circuit.tableOffsets[circuit.steps[4 * circuit.step]] + circuit.a;
  const fromB = circuit.tableOffsets[circuit.steps[4 * circuit.step + 1]] + circuit.b;
  const fromC = getOutputOffset(circuit, circuit.step) + circuit.c;
  for (let t = 0, end = 3 * circuit.length; t < end; t += 3) {
    const a = entrySize * (fromA + triples[t]);
    const b = entrySize * (fromB + triples[t + 1]);
    const c = entrySize * (fromC + triples[t + 2]);
    let outputExponent = tables[c + 1] == 0 ? ZERO_EXPONENT : tables[c];
    // Moments are summed about the mean of the largest term, to limit cancellation.
    let maxExponent = ZERO_EXPONENT;
    let maxTermOffset = 0;
    for (let k = 0; k < span; k += entrySize) {
      const exponent = tables[a + k] + tables[b + k];
      maxTermOffset = exponent > maxExponent ? k : maxTermOffset;
      maxExponent = exponent > maxExponent ? exponent : maxExponent;
    }
    if (maxExponent == ZERO_EXPONENT) continue;
    if (maxExponent > outputExponent) {
      tables[c + 1] *= getScaleFactor(outputExponent - maxExponent);
      tables[c] = outputExponent = maxExponent;
    }
    const origin = entrySize < 4 ? 0.0 : tables[a + maxTermOffset + 2] + tables[b + maxTermOffset + 2];
    let total: f64 = 0;
    let firstMoment: f64 = 0;
    let secondMoment: f64 = 0;
    for (let i = a, j = b; i < a + span; i += entrySize, j += entrySize) {
      const weight = multiplyEntries(tables, i, j, outputExponent);
      total += weight;
      if (entrySize < 4) continue;
      const deviation = tables[i + 2] + tables[j + 2] - origin;
      firstMoment += weight * deviation;
      secondMoment += weight * (deviation * deviation + tables[i + 3] + tables[j + 3]);
    }
    if (entrySize < 4) tables[c + 1] += total;
    else if (total > 0)
      addMixtureComponent(
        tables,
        c + 1,
        total,
        origin + firstMoment / total,
        (secondMoment - (firstMoment * firstMoment) / total) / total,
      );
  }
}

/** Continues for about `budget` products, adding to `totals`. Returns the number of completed steps. */
export function advanceExtendedRange(
  circuit: Circuit,
  tables: Floats,
  entrySize: i32,
  totals: Floats,
  budget: i32,
): i32 {
  while (budget > 0 && circuit.step < circuit.stepCount) {
    const from = getOutputOffset(circuit, circuit.step);
    const size = circuit.steps[4 * circuit.step + 2];
    if (!circuit.isStepActive) {
      for (let offset = entrySize * from; offset < entrySize * (from + size); offset++) tables[offset] = 0;
      loadVariables(circuit, circuit.step);
      extractRun(circuit);
      loadFirstBlock(circuit);
    }
    addBlock(circuit, tables, entrySize);
    budget -= circuit.length * circuit.runLength + 20;
    loadNextBlock(circuit);
    if (circuit.isStepActive) continue;
    normaliseEntries(tables, entrySize, from, size);
    if (size == 1) {
      addTotal(totals, 0, Math.LN2 * tables[entrySize * from] + log(tables[entrySize * from + 1]));
      for (let moment = 2; moment < entrySize; moment++)
        addTotal(totals, moment - 1, tables[entrySize * from + moment]);
    }
    circuit.step++;
  }
  return circuit.step;
}

/** The offset of a node's probabilities. Leaves share tables, so they use two scratch tables at `scratchOffset`. */
function getProbabilityOffset(circuit: Circuit, step: i32, side: i32, scratchOffset: i32): i32 {
  const node = circuit.steps[4 * step + side];
  return node < circuit.leafCount
    ? scratchOffset + side * circuit.stateCount * circuit.stateCount
    : circuit.tableOffsets[node];
}

/**
 * Converts a leaf's probabilities to marginals, and clears them. `vertices` gets P(occupied), or P(colour) if
 * `colourCount` > 0.
 */
function readLeaf(
  circuit: Circuit,
  leaf: i32,
  probabilities: Floats,
  from: i32,
  vertices: Floats,
  edges: Floats,
  colourCount: i32,
): void {
  const q = circuit.stateCount;
  const low = circuit.leaves[3 * leaf];
  const high = circuit.leaves[3 * leaf + 1];
  const edge = circuit.leaves[3 * leaf + 2];
  if (edge < 0) vertices[low] = probabilities[from + 1];
  else if (circuit.kind == MATCHING) edges[edge] = probabilities[from + 3];
  for (let colour = 0; colour < colourCount; colour++) {
    vertices[q * low + colour] = 0;
    if (high >= 0) vertices[q * high + colour] = 0;
  }
  for (let row = 0, offset = from; row < (high < 0 ? 1 : q); row++) {
    // The table of an edge to a pinned vertex is one row of the shared one.
    if (circuit.kind == POTTS)
      edges[edge] += probabilities[offset + row + ((circuit.tableOffsets[leaf] / q) | 0)];
    for (let colour = 0; colour < q; colour++, offset++) {
      if (colourCount > 0) vertices[q * low + colour] += probabilities[offset];
      if (colourCount > 0 && high >= 0) vertices[q * high + row] += probabilities[offset];
      probabilities[offset] = 0;
    }
  }
}

/** As `readLeaf`, for general factors. `edges` gets P(the ends have one state), where both are free. */
function readFactorLeaf(
  circuit: Circuit,
  leaf: i32,
  probabilities: Floats,
  from: i32,
  vertices: Floats,
  edges: Floats,
  stateCounts: Ints,
): void {
  const low = circuit.leaves[3 * leaf];
  const high = circuit.leaves[3 * leaf + 1];
  const edge = circuit.leaves[3 * leaf + 2];
  for (let row = 0, offset = from; row < (high < 0 ? 1 : stateCounts[high]); row++) {
    for (let state = 0; state < stateCounts[low]; state++, offset++) {
      if (edge < 0) vertices[circuit.stateCount * low + state] = probabilities[offset];
      else if (state == row) edges[edge] += probabilities[offset];
      probabilities[offset] = 0;
    }
  }
}

/**
 * The backward pass: computes the probability of each entry of the retained tables, and reads the marginals from the
 * leaves. `probabilities` must start at zero. Returns the number of completed steps.
 */
export function advanceMarginals(
  circuit: Circuit,
  tables: Floats,
  probabilities: Floats,
  scratchOffset: i32,
  vertices: Floats,
  edges: Floats,
  colourCount: i32,
  stateCounts: Ints,
  budget: i32,
): i32 {
  const triples = circuit.triples;
  while (budget > 0 && circuit.step < circuit.stepCount) {
    const step = circuit.stepCount - 1 - circuit.step;
    if (!circuit.isStepActive) {
      if (circuit.steps[4 * step + 2] == 1) probabilities[getOutputOffset(circuit, step)] = 1;
      loadVariables(circuit, step);
      extractRun(circuit);
      loadFirstBlock(circuit);
    }
    const a = circuit.tableOffsets[circuit.steps[4 * step]] + circuit.a;
    const b = circuit.tableOffsets[circuit.steps[4 * step + 1]] + circuit.b;
    const toA = getProbabilityOffset(circuit, step, 0, scratchOffset) + circuit.a;
    const toB = getProbabilityOffset(circuit, step, 1, scratchOffset) + circuit.b;
    for (let t = 0, end = 3 * circuit.length; t < end; t += 3) {
      const c = getOutputOffset(circuit, step) + circuit.c + triples[t + 2];
      if (probabilities[c] == 0) continue;
      const factor = probabilities[c] / tables[4 * c + 1];
      const exponent = tables[4 * c];
      for (let k = 0; k < circuit.runLength; k++) {
        const i = triples[t] + k;
        const j = triples[t + 1] + k;
        const probability = factor * multiplyEntries(tables, 4 * (a + i), 4 * (b + j), exponent);
        probabilities[toA + i] += probability;
        probabilities[toB + j] += probability;
      }
    }
    budget -= circuit.length * circuit.runLength + 20;
    loadNextBlock(circuit);
    if (circuit.isStepActive) continue;
    for (let side = 0; side < 2; side++) {
      const node = circuit.steps[4 * step + side];
      if (node >= circuit.leafCount) continue;
      const from = getProbabilityOffset(circuit, step, side, scratchOffset);
      if (circuit.kind == FACTORS)
        readFactorLeaf(circuit, node, probabilities, from, vertices, edges, stateCounts);
      else readLeaf(circuit, node, probabilities, from, vertices, edges, colourCount);
    }
    circuit.step++;
  }
  return circuit.step;
}
