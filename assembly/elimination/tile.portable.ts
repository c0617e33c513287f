// The scalar version of tile.ts. It adds in the same order, so the results are bit-identical.
import { Floats } from "../machine";
import { Circuit } from "./circuit";
import { reduceModulo } from "./modular";

export function multiplyTiles(circuit: Circuit, tables: Floats, a: i32, b: i32, c: i32, prime: f64): void {
  const { triples, runLength, rowA, rowC, columnB, columnC } = circuit;
  const inverse = 1 / prime;
  for (let t = 0, end = 3 * circuit.length; t < end; t += 3) {
    const j = b + triples[t + 1];
    for (let row = 0; row < 2; row++) {
      const i = a + triples[t] + row * rowA;
      const offset = c + triples[t + 2] + row * rowC;
      let leftEven = 0;
      let leftOdd = 0;
      let rightEven = 0;
      let rightOdd = 0;
      for (let k = 0; k < runLength; k += 2) {
        leftEven += tables[i + k] * tables[j + k];
        leftOdd += tables[i + k + 1] * tables[j + k + 1];
        rightEven += tables[i + k] * tables[j + columnB + k];
        rightOdd += tables[i + k + 1] * tables[j + columnB + k + 1];
      }
      const left = leftEven + leftOdd + tables[offset];
      const right = rightEven + rightOdd + tables[offset + columnC];
      tables[offset] = prime > 0 ? reduceModulo(left, prime, inverse) : left;
      tables[offset + columnC] = prime > 0 ? reduceModulo(right, prime, inverse) : right;
    }
  }
}
