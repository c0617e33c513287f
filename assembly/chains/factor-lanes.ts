// The heat bath of factor-heat-bath.ts on `stride` chains, in 32-bit floats. The rows of 4 chains are summed with a
// state in each lane of a vector, then transposed so that each lane is a chain. A chain whose variate is within the
// rounding error of a boundary falls back to the scalar step, so both give the same states.
//   scratch: | for each state: its log weight, then its cumulative weight, in each of the chains |
import { Bytes, Ints } from "../machine";
import { drawState, FactorHeatBath, PREFIX_RANGE } from "./factor-heat-bath";
import { chooseByWeight } from "./potts-lanes";
import { MAX_CANDIDATES } from "./potts-tables";

/** Writes the base-2 log weights of the states of v in every chain. A state has `4 * stride` bytes of `scratch`. */
function sumRows(heatBath: FactorHeatBath, states: usize, stride: i32, v: i32, scratch: usize): void {
  const neighbours = heatBath.neighbours;
  const neighbourRows = heatBath.neighbourRows;
  const first = heatBath.offsets[v];
  const end = heatBath.offsets[v + 1];
  const rowBytes = ((heatBath.stateCounts[v] + 3) & ~3) << 2;
  const stateBytes = stride << 2;
  for (let column = 0; column < rowBytes; column += 16) {
    const rows = changetype<usize>(heatBath.singleRows) + column;
    const own = v128.load(rows + (heatBath.vertexRows[v] << 2));
    for (let lane = 0; lane < stride; lane += 4) {
      let a = own;
      let b = own;
      let c = own;
      let d = own;
      for (let i = first; i < end; i++) {
        const table = rows + (neighbourRows[i] << 2);
        const address = states + neighbours[i] * stride + lane;
        a = f32x4.add(a, v128.load(table + rowBytes * (load<u8>(address) as i32)));
        b = f32x4.add(b, v128.load(table + rowBytes * (load<u8>(address, 1) as i32)));
        c = f32x4.add(c, v128.load(table + rowBytes * (load<u8>(address, 2) as i32)));
        d = f32x4.add(d, v128.load(table + rowBytes * (load<u8>(address, 3) as i32)));
      }
      const lowAb = f32x4.shuffle(a, b, 0, 4, 1, 5);
      const lowCd = f32x4.shuffle(c, d, 0, 4, 1, 5);
      const highAb = f32x4.shuffle(a, b, 2, 6, 3, 7);
      const highCd = f32x4.shuffle(c, d, 2, 6, 3, 7);
      const target = scratch + column * stride + (lane << 2);
      v128.store(target, f64x2.shuffle(lowAb, lowCd, 0, 2));
      v128.store(target + stateBytes, f64x2.shuffle(lowAb, lowCd, 1, 3));
      v128.store(target + 2 * stateBytes, f64x2.shuffle(highAb, highCd, 0, 2));
      v128.store(target + 3 * stateBytes, f64x2.shuffle(highAb, highCd, 1, 3));
    }
  }
}

/** The constants of `powerOfTwo` and of the margin. They are loaded from memory, since V8 rebuilds a vector constant at each use. */
const CONSTANTS = memory.data<f32>(
  // prettier-ignore
  [
    -60, -60, -60, -60,
    12582912, 12582912, 12582912, 12582912,
    0.00133335581, 0.00133335581, 0.00133335581, 0.00133335581,
    0.00961812911, 0.00961812911, 0.00961812911, 0.00961812911,
    0.0555041087, 0.0555041087, 0.0555041087, 0.0555041087,
    0.240226507, 0.240226507, 0.240226507, 0.240226507,
    0.693147181, 0.693147181, 0.693147181, 0.693147181,
    1, 1, 1, 1,
  ],
  16,
);

/** 2^max(x, -60) for x <= 0, by a Taylor polynomial, to a relative error of 4e-6. */
function powerOfTwo(x: v128): v128 {
  const clamped = f32x4.pmax(x, v128.load(CONSTANTS));
  // Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits.
  const shifted = f32x4.add(clamped, v128.load(CONSTANTS, 16));
  const r = f32x4.sub(clamped, f32x4.sub(shifted, v128.load(CONSTANTS, 16)));
  let sum = f32x4.add(f32x4.mul(v128.load(CONSTANTS, 32), r), v128.load(CONSTANTS, 48));
  sum = f32x4.add(f32x4.mul(sum, r), v128.load(CONSTANTS, 64));
  sum = f32x4.add(f32x4.mul(sum, r), v128.load(CONSTANTS, 80));
  sum = f32x4.add(f32x4.mul(sum, r), v128.load(CONSTANTS, 96));
  sum = f32x4.add(f32x4.mul(sum, r), v128.load(CONSTANTS, 112));
  return i32x4.add(sum, i32x4.shl(shifted, 23));
}

/** With one repulsive coupling the weights depend only on the counts of the colours, which 16 chains compute at once. */
function updateByCounts(
  heatBath: FactorHeatBath,
  states: Bytes,
  stride: i32,
  v: i32,
  prefixes: usize,
  scratch: usize,
): void {
  const row = changetype<usize>(heatBath.neighbours) + (heatBath.offsets[v] << 2);
  const degree = heatBath.offsets[v + 1] - heatBath.offsets[v];
  const base = changetype<usize>(states);
  const target = base + v * stride;
  const weights = changetype<usize>(heatBath.colourWeights);
  const q = heatBath.stateCounts[v];
  // The uniform colours are not used, so `prefixes` stands in for them.
  inline.always(
    chooseByWeight(
      row,
      degree,
      (degree >> 4) + 1,
      q,
      base,
      stride,
      target,
      prefixes,
      prefixes,
      weights,
      scratch,
      true,
    ),
  );
  for (let first = 0; first < stride; first += 16) {
    for (let ties = load<u16>(scratch + (first >> 3)) as i32; ties != 0; ties &= ties - 1) {
      const lane = first + ctz<i32>(ties);
      store<u8>(
        target + lane,
        drawState(heatBath, states, stride, lane, v, load<u16>(prefixes + (lane << 1))),
      );
    }
  }
}

/** Updates v in every chain. Chain i uses the 16-bit entry `firstPrefix + i` of `prefixes`. */
export function updateVertexLanes(
  heatBath: FactorHeatBath,
  states: Bytes,
  stride: i32,
  v: i32,
  prefixes: Ints,
  firstPrefix: i32,
  scratch: Ints,
): void {
  const stateCount = heatBath.stateCounts[v];
  const degree = heatBath.offsets[v + 1] - heatBath.offsets[v];
  const prefixAddress = changetype<usize>(prefixes) + (firstPrefix << 1);
  if (heatBath.colourWeights[256] != 0 && stateCount <= MAX_CANDIDATES && degree < 256) {
    updateByCounts(heatBath, states, stride, v, prefixAddress, changetype<usize>(scratch));
    return;
  }
  inline.always(sumRows(heatBath, changetype<usize>(states), stride, v, changetype<usize>(scratch)));
  const stateBytes = stride << 2;
  // Terms are at most 0, so each rounding changes a sum x by at most 2^-24 |x|. Weighted by 2^(x - max), the mean of |x|
  // is at most |max| + 8. The error of a cumulative fraction is at most twice that of the weights.
  const sumError: f32 = ((degree + 3) as f32) * 1.2e-7;
  const marginSlope = f32x4.splat(sumError);
  const minMargin = f32x4.splat(8 * sumError + 1e-5 + (stateCount as f32) * 1.2e-7);
  const intervalWidth = f32x4.splat((1 / PREFIX_RANGE) as f32);
  const minLogWeight = f32x4.splat(-1e30);
  const target = changetype<usize>(states) + v * stride;
  for (let lane = 0; lane < stride; lane += 4) {
    const first = changetype<usize>(scratch) + (lane << 2);
    const last = first + (stateCount - 1) * stateBytes;
    // Where every state has weight 0, this start makes the margin so wide that the scalar step decides.
    let max = minLogWeight;
    for (let slot = first; slot <= last; slot += stateBytes) max = f32x4.pmax(max, v128.load(slot));
    let total = f32x4.splat(0);
    for (let slot = first; slot <= last; slot += stateBytes) {
      total = f32x4.add(total, inline.always(powerOfTwo(f32x4.sub(v128.load(slot), max))));
      v128.store(slot, total);
    }
    const margin = f32x4.sub(minMargin, f32x4.mul(marginSlope, max));
    const variate = f32x4.mul(
      f32x4.convert_i32x4_s(v128.load16x4_u(prefixAddress + (lane << 1))),
      intervalWidth,
    );
    const lower = f32x4.mul(f32x4.sub(variate, margin), total);
    const upper = f32x4.mul(f32x4.add(f32x4.add(variate, intervalWidth), margin), total);
    let lowerState = i32x4.splat(0);
    let upperState = lowerState;
    for (let slot = first; slot != last; slot += stateBytes) {
      lowerState = i32x4.sub(lowerState, f32x4.le(v128.load(slot), lower));
      upperState = i32x4.sub(upperState, f32x4.le(v128.load(slot), upper));
    }
    const undecided = i32x4.bitmask(i32x4.gt_s(upperState, lowerState));
    if (undecided == 0) {
      const halves = i16x8.narrow_i32x4_s(lowerState, lowerState);
      v128.store32_lane(target + lane, i8x16.narrow_i16x8_u(halves, halves), 0);
      continue;
    }
    for (let i = lane; i < lane + 4; i++)
      store<u8>(target + i, drawState(heatBath, states, stride, i, v, load<u16>(prefixAddress + (i << 1))));
  }
}
