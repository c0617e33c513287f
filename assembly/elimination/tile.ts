// Four sums of products at once: two runs of A against two runs of B, which halves the loads. The lanes of a vector hold
// the even and the odd terms of one sum.
//
//                b           b + columnB
//   a            c           c + columnC
//   a + rowA     c + rowC    c + rowC + columnC
import { Floats } from "../machine";
import { Circuit } from "./circuit";
import { ROUNDING_CONSTANT } from "./modular";

function addPair(offset: usize, stride: usize, left: v128, right: v128, prime: f64, inverse: f64): void {
  let sums = f64x2.add(f64x2.shuffle(left, right, 0, 2), f64x2.shuffle(left, right, 1, 3));
  sums = f64x2.add(sums, v128.load64_lane(offset + stride, v128.load64_zero(offset), 1));
  if (prime > 0) {
    const roundingConstant = f64x2.splat(ROUNDING_CONSTANT);
    const quotients = f64x2.sub(
      f64x2.add(f64x2.mul(sums, f64x2.splat(inverse)), roundingConstant),
      roundingConstant,
    );
    sums = f64x2.sub(sums, f64x2.mul(quotients, f64x2.splat(prime)));
  }
  v128.store64_lane(offset, sums, 0);
  v128.store64_lane(offset + stride, sums, 1);
}

/** Accumulates the current block, whose tables start at `a`, `b` and `c`. `runLength` must be even. */
export function multiplyTiles(circuit: Circuit, tables: Floats, a: i32, b: i32, c: i32, prime: f64): void {
  const triples = circuit.triples;
  const base = changetype<usize>(tables);
  const inverse = 1 / prime;
  const runBytes = (circuit.runLength as usize) << 3;
  const rowA = (circuit.rowA as usize) << 3;
  const rowC = (circuit.rowC as usize) << 3;
  const columnB = (circuit.columnB as usize) << 3;
  const columnC = (circuit.columnC as usize) << 3;
  for (let t = 0, end = 3 * circuit.length; t < end; t += 3) {
    let i = base + (((a + triples[t]) as usize) << 3);
    let j = base + (((b + triples[t + 1]) as usize) << 3);
    let topLeft = f64x2.splat(0);
    let topRight = topLeft;
    let bottomLeft = topLeft;
    let bottomRight = topLeft;
    const stop = i + runBytes;
    do {
      const top = v128.load(i);
      const bottom = v128.load(i + rowA);
      const left = v128.load(j);
      const right = v128.load(j + columnB);
      topLeft = f64x2.add(topLeft, f64x2.mul(top, left));
      topRight = f64x2.add(topRight, f64x2.mul(top, right));
      bottomLeft = f64x2.add(bottomLeft, f64x2.mul(bottom, left));
      bottomRight = f64x2.add(bottomRight, f64x2.mul(bottom, right));
      i += 16;
      j += 16;
    } while (i != stop);
    const offset = base + (((c + triples[t + 2]) as usize) << 3);
    inline.always(addPair(offset, columnC, topLeft, topRight, prime, inverse));
    inline.always(addPair(offset + rowC, columnC, bottomLeft, bottomRight, prime, inverse));
  }
}
