import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createHeatBath, setHeatBathParameters } from "../../../assembly/chains/heat-bath.ts";
import { updateColours } from "../../../assembly/chains/potts-lanes.portable.ts";
import { TABLE_BYTES, writeWeightTables } from "../../../assembly/chains/potts-tables.ts";
import { createStream } from "../../../src/core/random.ts";

const PREFIX_COUNT = 2 ** 15;

/** The fraction of all 15-bit prefixes at which the centre of a star with these leaves takes each colour. */
function computeColourFractions(q, beta, leaves) {
  const degree = leaves.length;
  const [offsets, neighbours] = [Int32Array.of(0, degree), Int32Array.from(leaves, (_, i) => i + 1)];
  const scratch = [new Float64Array(16), new Int32Array(2 * q + 4), new Float64Array(q + 4)];
  const heatBath = createHeatBath(createStream(1), offsets, neighbours, q, ...scratch);
  const tables = new Uint8Array(TABLE_BYTES);
  setHeatBathParameters(heatBath, Math.exp(-beta), -Math.expm1(-beta), 15);
  writeWeightTables(heatBath, degree, tables);

  const colours = new Uint8Array(PREFIX_COUNT * (degree + 1));
  leaves.forEach((colour, i) => colours.fill(colour, PREFIX_COUNT * (i + 1), PREFIX_COUNT * (i + 2)));
  const prefixes = new Int32Array(
    Uint16Array.from({ length: PREFIX_COUNT }, (_, prefix) => 2 * prefix).buffer,
  );
  const uniforms = new Int32Array(
    Uint8Array.from({ length: PREFIX_COUNT }, (_, prefix) => prefix % q).buffer,
  );
  updateColours(
    heatBath,
    colours,
    PREFIX_COUNT,
    Int32Array.of(0),
    0,
    1,
    prefixes,
    uniforms,
    tables,
    new Int32Array(16),
  );
  const counts = new Array(q).fill(0);
  for (const colour of colours.subarray(0, PREFIX_COUNT)) counts[colour] += 1 / PREFIX_COUNT;
  return counts;
}

test("the tables give each colour its Gibbs probability, except for ties at a boundary", async () => {
  const cases = fc
    .constantFrom(2, 3, 4, 7)
    .chain((q) =>
      fc.tuple(
        fc.constant(q),
        fc.constantFrom(0, 0.1, 0.7, 2, 30),
        fc.array(fc.nat(q - 1), { maxLength: q === 2 ? 15 : 4, size: "max" }),
      ),
    );
  const property = fc.property(cases, ([q, beta, leaves]) => {
    const weights = Array.from({ length: q }, (_, c) =>
      Math.exp(beta * leaves.filter((leaf) => leaf === c).length),
    );
    const total = weights.reduce((a, b) => a + b);
    // Each of four boundaries may move one prefix, and so may the end of the cycle of uniform colours.
    computeColourFractions(q, beta, leaves).forEach((fraction, c) =>
      expect(Math.abs(fraction - weights[c] / total)).toBeLessThan(6 / PREFIX_COUNT),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 250 });
});
