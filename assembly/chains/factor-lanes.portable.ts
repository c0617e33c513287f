// The scalar version of factor-lanes.ts.
import { Bytes, Ints } from "../machine";
import { drawState, FactorHeatBath } from "./factor-heat-bath";

export function updateVertexLanes(
  heatBath: FactorHeatBath,
  states: Bytes,
  stride: i32,
  v: i32,
  prefixes: Ints,
  firstPrefix: i32,
  _scratch: Ints,
): void {
  for (let lane = 0; lane < stride; lane++) {
    const prefix = (prefixes[(firstPrefix + lane) >> 1] >>> (16 * (lane & 1))) & 0xffff;
    states[v * stride + lane] = drawState(heatBath, states, stride, lane, v, prefix);
  }
}
