// Sweeps and measurements of chains with general factors, in the layout of potts-lanes.ts.
import { Bytes, Floats, Ints } from "../machine";
import { FactorHeatBath } from "./factor-heat-bath";
import { updateVertexLanes } from "./factor-lanes";
import { fillRandom } from "./random-bits";
import { RandomSource, SOURCE_VECTORS } from "./random-source";

/** Updates the vertices `order[from]` to `order[to - 1]`. `scratch` has a word for each chain and padded state, and 16 more. */
export function updateFactorLanes(
  heatBath: FactorHeatBath,
  source: RandomSource,
  states: Bytes,
  depth: i32,
  order: Ints,
  from: i32,
  to: i32,
  scratch: Ints,
): void {
  const stride = depth << 4;
  const chunkSize = (SOURCE_VECTORS / (2 * depth)) | 0;
  for (let index = from; index < to; index += chunkSize) {
    const count = to - index < chunkSize ? to - index : chunkSize;
    fillRandom(source.generators, source.words, 2 * depth * count);
    for (let i = 0; i < count; i++)
      updateVertexLanes(heatBath, states, stride, order[index + i], source.words, i * stride, scratch);
  }
}

/**
 * Adds `termCount` terms of the statistic to the `stride` entries of `sums`. A term is four words: the vertices u and v,
 * a table's offset and its row length. Its value is `tables[offset + state of u * row length + state of v]`.
 */
export function addTableTerms(
  terms: Ints,
  termCount: i32,
  tables: Floats,
  states: Bytes,
  stride: i32,
  sums: Floats,
): void {
  for (let t = 0; t < 4 * termCount; t += 4) {
    const u = terms[t] * stride;
    const v = terms[t + 1] * stride;
    const offset = terms[t + 2];
    const rowLength = terms[t + 3];
    for (let lane = 0; lane < stride; lane += 2) {
      sums[lane] += tables[offset + (states[u + lane] as i32) * rowLength + (states[v + lane] as i32)];
      sums[lane + 1] +=
        tables[offset + (states[u + lane + 1] as i32) * rowLength + (states[v + lane + 1] as i32)];
    }
  }
}
