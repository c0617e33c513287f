// Variable elimination on the 2-core of a graph, as a list of steps. A step multiplies two tables and sums out the
// variables that no other table has: C[c] += A[a] * B[b] over a set of triples (a, b, c), the Cartesian product of a
// few options for each variable. Every table lists its variables in elimination order, the first with stride 1.
//
// A spin has one option for each value, the same in every table that has it. In a matching, a variable says whether the
// table's edges cover the vertex, so a vertex shared by both tables has three options: uncovered, covered by A, covered
// by B. In a perfect matching, a vertex that is summed out has only the last two.
//
// A frontier step (frontier.ts) has no variables: its triples are listed explicitly.
import { Ints } from "../machine";
import { MATCHING } from "./forest";
import { MAX_RUN_LENGTH } from "./modular";

/** The bits of a variable's role in a step. */
export const IN_A: i32 = 1;
export const IN_B: i32 = 2;
export const IN_C: i32 = 4;
/** Above those bits, a role has the number of values of the variable, shifted left by this. */
export const COUNT_SHIFT: i32 = 16;

/** The maximum number of variables in a step, and of triples in a block. */
export const MAX_VARIABLES: i32 = 64;
export const BLOCK_SIZE: i32 = 512;

export class Circuit {
  /** The current step, whether its first block has been loaded, and the offsets of the current block. */
  step: i32 = 0;
  isStepActive: bool = false;
  a: i32 = 0;
  b: i32 = 0;
  c: i32 = 0;
  /** The number of triples in a block, of variables that the step loops over, and of those within a block. */
  length: i32 = 0;
  width: i32 = 0;
  innerWidth: i32 = 0;
  /** The range of the current step's listed triples that have not been loaded. */
  listFrom: i32 = 0;
  listTo: i32 = 0;
  /** The number of consecutive products that each triple represents. */
  runLength: i32 = 1;
  /** The strides of the two variables of a tile (tile.ts); `rowA` is 0 where the step has none. */
  rowA: i32 = 0;
  rowC: i32 = 0;
  columnB: i32 = 0;
  columnC: i32 = 0;
  isPerfect: bool = false;

  constructor(
    public kind: i32,
    /** The maximum number of values of a variable. */
    public stateCount: i32,
    public leafCount: i32,
    public stepCount: i32,
    /** Three words for each leaf: the vertex of its low digit, that of its high digit or -1, and its edge or -1. */
    public leaves: Ints,
    /** Four words for each step: the nodes A and B, the size of C, and where its roles end. Leaves are the first nodes. */
    public steps: Ints,
    public roles: Ints,
    /** Where each step's listed triples start, then the triples, as pairs (2 a + b, c) in order of c. */
    public listStarts: Ints,
    public listed: Ints,
    /** The offset of each node's table. */
    public tableOffsets: Ints,
    /** Four words for each variable of the current step: its strides in A, B and C, and its role with its option in this block as the low bits. */
    public strides: Ints,
    /** Three words for each triple, relative to the block's offsets. */
    public triples: Ints,
  ) {}
}

export function createCircuit(
  kind: i32,
  stateCount: i32,
  leafCount: i32,
  stepCount: i32,
  leaves: Ints,
  steps: Ints,
  roles: Ints,
  listStarts: Ints,
  listed: Ints,
  tableOffsets: Ints,
  strides: Ints,
  triples: Ints,
): Circuit {
  return new Circuit(
    kind,
    stateCount,
    leafCount,
    stepCount,
    leaves,
    steps,
    roles,
    listStarts,
    listed,
    tableOffsets,
    strides,
    triples,
  );
}

/** Restricts a circuit of matchings to the perfect ones. Its graph must have no peeled trees. */
export function requirePerfectMatching(circuit: Circuit): void {
  circuit.isPerfect = true;
}

export function rewindCircuit(circuit: Circuit): void {
  circuit.step = 0;
  circuit.isStepActive = false;
}

export function getOutputOffset(circuit: Circuit, step: i32): i32 {
  return circuit.tableOffsets[circuit.leafCount + step];
}

/** Computes the strides of a step's variables. */
export function loadVariables(circuit: Circuit, step: i32): void {
  const from = step == 0 ? 0 : circuit.steps[4 * step - 1];
  const strides = circuit.strides;
  circuit.width = circuit.steps[4 * step + 3] - from;
  circuit.listFrom = circuit.listStarts[step];
  circuit.listTo = circuit.listStarts[step + 1];
  for (let v = 0, a = 1, b = 1, c = 1; v < circuit.width; v++) {
    const role: i32 = circuit.roles[from + v];
    const stateCount = role >> COUNT_SHIFT;
    strides[4 * v] = role & IN_A ? a : 0;
    strides[4 * v + 1] = role & IN_B ? b : 0;
    strides[4 * v + 2] = role & IN_C ? c : 0;
    strides[4 * v + 3] = stateCount << COUNT_SHIFT;
    if (role & IN_A) a *= stateCount;
    if (role & IN_B) b *= stateCount;
    if (role & IN_C) c *= stateCount;
  }
}

export function isSharedVertex(circuit: Circuit, v: i32): bool {
  return circuit.kind == MATCHING && circuit.strides[4 * v] != 0 && circuit.strides[4 * v + 1] != 0;
}

export function countValues(circuit: Circuit, v: i32): i32 {
  return circuit.strides[4 * v + 3] >> COUNT_SHIFT;
}

function mustBeCovered(circuit: Circuit, v: i32): bool {
  return circuit.isPerfect && circuit.strides[4 * v + 2] == 0;
}

/** The index in A when every variable has option 0, which is "covered by A" for a vertex that must be covered. */
export function getFirstIndex(circuit: Circuit): i32 {
  let index = 0;
  for (let v = 0; v < circuit.width; v++) if (mustBeCovered(circuit, v)) index += circuit.strides[4 * v];
  return index;
}

function countOptions(circuit: Circuit, v: i32): i32 {
  return isSharedVertex(circuit, v) && !mustBeCovered(circuit, v) ? 3 : countValues(circuit, v);
}

/** The offset that an option of variable v adds to the index in table 0 (A), 1 (B) or 2 (C). */
function getOptionOffset(circuit: Circuit, v: i32, option: i32, table: i32): i32 {
  const stride = circuit.strides[4 * v + table];
  if (!isSharedVertex(circuit, v)) return option * stride;
  if (mustBeCovered(circuit, v)) return option * (table == 0 ? -stride : stride);
  return option == 0 || option + table == 2 ? 0 : stride;
}

/** Replaces `length` triples by their product with a variable's options. Returns the new length. */
export function expandTriples(circuit: Circuit, v: i32, triples: Ints, length: i32): i32 {
  const count = countOptions(circuit, v);
  for (let option = 1, to = 3 * length; option < count; option++) {
    const a = getOptionOffset(circuit, v, option, 0);
    const b = getOptionOffset(circuit, v, option, 1);
    const c = getOptionOffset(circuit, v, option, 2);
    for (let from = 0; from < 3 * length; from += 3, to += 3) {
      triples[to] = triples[from] + a;
      triples[to + 1] = triples[from + 1] + b;
      triples[to + 2] = triples[from + 2] + c;
    }
  }
  return length * count;
}

/**
 * Removes the first summed variables from the loop and merges them into `runLength`: their entries are contiguous in A
 * and B.
 */
export function extractRun(circuit: Circuit): void {
  const strides = circuit.strides;
  let runLength = 1;
  let runWidth = 0;
  let summedWidth = 0;
  while (summedWidth < circuit.width && strides[4 * summedWidth + 2] == 0) summedWidth++;
  for (
    ;
    runWidth < summedWidth &&
    circuit.kind != MATCHING &&
    runLength * countValues(circuit, runWidth) <= MAX_RUN_LENGTH;
    runWidth++
  )
    runLength *= countValues(circuit, runWidth);
  // The other summed variables go outermost, so that a block reuses a few short runs, which stay in the cache.
  for (let i = 4 * runWidth; i < 4 * summedWidth; i++)
    strides[4 * (circuit.width - runWidth) + i] = strides[i];
  circuit.width -= runWidth;
  for (let i = 0; i < 4 * circuit.width; i++) strides[i] = strides[i + 4 * summedWidth];
  circuit.runLength = runLength;
}

/** Unpacks `count` listed triples from `from` on. */
export function unpackListed(circuit: Circuit, from: i32, count: i32, triples: Ints): void {
  for (let t = 0; t < count; t++) {
    triples[3 * t] = circuit.listed[2 * (from + t)] >> 1;
    triples[3 * t + 1] = circuit.listed[2 * (from + t)] & 1;
    triples[3 * t + 2] = circuit.listed[2 * (from + t) + 1];
  }
}

function loadNextListedBlock(circuit: Circuit): bool {
  const remaining = circuit.listTo - circuit.listFrom;
  if (remaining == 0) return false;
  circuit.length = remaining < BLOCK_SIZE ? remaining : BLOCK_SIZE;
  unpackListed(circuit, circuit.listFrom, circuit.length, circuit.triples);
  circuit.listFrom += circuit.length;
  return true;
}

/** Loads the first block of the current step. */
export function loadFirstBlock(circuit: Circuit): void {
  const triples = circuit.triples;
  triples[0] = triples[1] = triples[2] = 0;
  let length = 1;
  let v = 0;
  for (; v < circuit.width && length * countOptions(circuit, v) <= BLOCK_SIZE; v++)
    length = expandTriples(circuit, v, triples, length);
  circuit.length = length;
  circuit.innerWidth = v;
  circuit.a = getFirstIndex(circuit);
  circuit.b = circuit.c = 0;
  circuit.isStepActive = true;
  loadNextListedBlock(circuit);
}

/** Loads the next block, or clears `isStepActive` after the last. */
export function loadNextBlock(circuit: Circuit): void {
  for (let v = circuit.innerWidth; v < circuit.width; v++) {
    const previous = circuit.strides[4 * v + 3] & ((1 << COUNT_SHIFT) - 1);
    const next = previous + 1 < countOptions(circuit, v) ? previous + 1 : 0;
    circuit.strides[4 * v + 3] += next - previous;
    circuit.a += getOptionOffset(circuit, v, next, 0) - getOptionOffset(circuit, v, previous, 0);
    circuit.b += getOptionOffset(circuit, v, next, 1) - getOptionOffset(circuit, v, previous, 1);
    circuit.c += getOptionOffset(circuit, v, next, 2) - getOptionOffset(circuit, v, previous, 2);
    if (next > 0) return;
  }
  circuit.isStepActive = loadNextListedBlock(circuit);
}
