// The heat-bath step for general pairwise factors: vertex v takes state s with probability proportional to
// exp(its own row[s] + the sum over neighbours u of the row that u's state selects[s]).
import { exp } from "../elementary";
import { Bytes, Floats, Ints } from "../machine";
import { nextBelow, nextUniform, nextWord } from "../random";

/** The number of values of the random prefix with which an update begins. */
export const PREFIX_RANGE: f64 = 65536;

export class FactorHeatBath {
  constructor(
    public stream: Ints,
    public offsets: Ints,
    public neighbours: Ints,
    public stateCounts: Ints,
    /** The offset in `logRows` of each vertex's own row, and of the first row of each entry of `neighbours`. */
    public vertexRows: Ints,
    public neighbourRows: Ints,
    /** Rows of log weights, each with maximum 0, padded with -Infinity to a multiple of 4 entries. */
    public logRows: Floats,
    /** The same in base 2, as 32-bit floats. */
    public singleRows: Ints,
    /** For one repulsive Potts coupling J: exp(J k) in fixed point, as 256 low bytes and 256 high bytes. Else zeros. */
    public colourWeights: Bytes,
    /** Scratch for 256 entries. */
    public cumulativeWeights: Floats,
  ) {}
}

export function createFactorHeatBath(
  stream: Ints,
  offsets: Ints,
  neighbours: Ints,
  stateCounts: Ints,
  vertexRows: Ints,
  neighbourRows: Ints,
  logRows: Floats,
  singleRows: Ints,
  colourWeights: Bytes,
  cumulativeWeights: Floats,
): FactorHeatBath {
  return new FactorHeatBath(
    stream,
    offsets,
    neighbours,
    stateCounts,
    vertexRows,
    neighbourRows,
    logRows,
    singleRows,
    colourWeights,
    cumulativeWeights,
  );
}

/**
 * The new state of v, where vertex u has state `states[u * stride + lane]`. `prefix` is the first 16 bits of the uniform
 * variate; more are drawn only if those do not decide. If every state has weight 0, the state is unchanged.
 */
export function drawState(
  heatBath: FactorHeatBath,
  states: Bytes,
  stride: i32,
  lane: i32,
  v: i32,
  prefix: i32,
): i32 {
  const rows = heatBath.logRows;
  const weights = heatBath.cumulativeWeights;
  const stateCount = heatBath.stateCounts[v];
  const rowLength = (stateCount + 3) & ~3;
  for (let s = 0, row = heatBath.vertexRows[v]; s < stateCount; s++) weights[s] = rows[row + s];
  for (let i = heatBath.offsets[v], end = heatBath.offsets[v + 1]; i < end; i++) {
    const row =
      heatBath.neighbourRows[i] + rowLength * (states[heatBath.neighbours[i] * stride + lane] as i32);
    for (let s = 0; s < stateCount; s++) weights[s] += rows[row + s];
  }
  let max = weights[0];
  for (let s = 1; s < stateCount; s++) max = weights[s] > max ? weights[s] : max;
  if (max == -Infinity) return states[v * stride + lane] as i32;
  let total: f64 = 0;
  for (let s = 0; s < stateCount; s++) {
    total += weights[s] == max ? 1.0 : exp(weights[s] - max);
    weights[s] = total;
  }
  const intervalWidth = total / PREFIX_RANGE;
  let variate = intervalWidth * prefix;
  let state = 0;
  while (weights[state] <= variate) state++;
  if (weights[state] >= intervalWidth * (prefix + 1)) return state;
  variate += intervalWidth * nextUniform(heatBath.stream);
  // The second test stops at the last state of positive weight, if the variate was rounded up to the total.
  while (weights[state] <= variate && weights[state] < total) state++;
  return state;
}

/** Runs `stepCount` updates of one chain on the `count` vertices in `freeVertices`: at random, or in order from `cursor`. */
export function updateFactorChain(
  heatBath: FactorHeatBath,
  states: Bytes,
  freeVertices: Ints,
  count: i32,
  isRandomScan: i32,
  cursor: i32,
  stepCount: i32,
): void {
  let index = cursor - 1;
  for (let step = 0; step < stepCount; step++) {
    index = isRandomScan ? nextBelow(heatBath.stream, count) : index + 1 < count ? index + 1 : 0;
    const v = freeVertices[index];
    states[v] = drawState(heatBath, states, 1, 0, v, nextWord(heatBath.stream) >>> 16) as u8;
  }
}
