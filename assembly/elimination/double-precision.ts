// Elimination in double precision: the fast path for log Z and, given a prime, for Z modulo that prime.
import { log } from "../elementary";
import { Floats, getExponent, getPowerOfTwo } from "../machine";
import {
  Circuit,
  loadFirstBlock,
  loadVariables,
  loadNextBlock,
  getOutputOffset,
  extractRun,
} from "./circuit";
import { addTotal } from "./forest";
import { reduceModulo } from "./modular";
import { multiplyTiles } from "./tile";

/** The first variable of the current step that is absent from table 0 (A) or 1 (B), or `width`. */
function findFirstAbsent(circuit: Circuit, table: i32): i32 {
  let v = 0;
  while (v < circuit.width && circuit.strides[4 * v + table] != 0) v++;
  return v;
}

function dropVariable(circuit: Circuit, v: i32): void {
  circuit.width--;
  for (let i = 4 * v; i < 4 * circuit.width; i++) circuit.strides[i] = circuit.strides[i + 4];
}

/** If the step can be tiled, removes from the loop one variable that only A has and one that only B has. */
function extractTile(circuit: Circuit): void {
  const row = findFirstAbsent(circuit, 1);
  const column = findFirstAbsent(circuit, 0);
  circuit.rowA = 0;
  if (circuit.stateCount != 2 || circuit.runLength == 1 || row == circuit.width || column == circuit.width)
    return;
  circuit.rowA = circuit.strides[4 * row];
  circuit.rowC = circuit.strides[4 * row + 2];
  circuit.columnB = circuit.strides[4 * column + 1];
  circuit.columnC = circuit.strides[4 * column + 2];
  dropVariable(circuit, row);
  dropVariable(circuit, findFirstAbsent(circuit, 0));
}

function multiplyBlock(circuit: Circuit, tables: Floats, prime: f64): void {
  const triples = circuit.triples;
  const runLength = circuit.runLength;
  const inverse = 1 / prime;
  const a = circuit.tableOffsets[circuit.steps[4 * circuit.step]] + circuit.a;
  const b = circuit.tableOffsets[circuit.steps[4 * circuit.step + 1]] + circuit.b;
  const c = getOutputOffset(circuit, circuit.step) + circuit.c;
  if (circuit.rowA > 0) {
    multiplyTiles(circuit, tables, a, b, c, prime);
    return;
  }
  for (let t = 0, end = 3 * circuit.length; t < end; t += 3) {
    const i = a + triples[t];
    const j = b + triples[t + 1];
    const index = c + triples[t + 2];
    let sum = tables[index];
    for (let k = 0; k < runLength; k++) sum += tables[i + k] * tables[j + k];
    tables[index] = prime > 0 ? reduceModulo(sum, prime, inverse) : sum;
  }
}

/** Rescales a table so that its first entry is near 1. The host has bounded the ratio of the others to it. */
function rescaleTable(tables: Floats, from: i32, size: i32, totals: Floats): void {
  const exponent = getExponent(tables[from]);
  if (exponent > -150 && exponent < 150) return;
  const factor = getPowerOfTwo(-exponent);
  for (let index = from; index < from + size; index++) tables[index] *= factor;
  addTotal(totals, 0, Math.LN2 * exponent);
}

/**
 * Continues for about `budget` products, and returns the number of completed steps. Adds log Z to `totals[0]`, or with
 * `prime` > 0 multiplies it by Z modulo `prime`.
 */
export function advanceDoublePrecision(
  circuit: Circuit,
  tables: Floats,
  prime: f64,
  totals: Floats,
  budget: i32,
): i32 {
  while (budget > 0 && circuit.step < circuit.stepCount) {
    const from = getOutputOffset(circuit, circuit.step);
    const size = circuit.steps[4 * circuit.step + 2];
    if (!circuit.isStepActive) {
      for (let index = from; index < from + size; index++) tables[index] = 0;
      loadVariables(circuit, circuit.step);
      extractRun(circuit);
      extractTile(circuit);
      loadFirstBlock(circuit);
    }
    multiplyBlock(circuit, tables, prime);
    budget -= circuit.length * circuit.runLength + 50;
    loadNextBlock(circuit);
    if (circuit.isStepActive) continue;
    if (prime > 0 && size == 1) totals[0] = reduceModulo(totals[0] * tables[from], prime, 1 / prime);
    else if (size == 1) addTotal(totals, 0, log(tables[from]));
    else if (prime == 0) rescaleTable(tables, from, size, totals);
    circuit.step++;
  }
  return circuit.step;
}
