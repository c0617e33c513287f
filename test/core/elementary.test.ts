import * as fc from "fast-check";
import { expect, test } from "vitest";
import { exp, expm1, log, log1p } from "../../src/core/elementary.ts";

test.each([
  ["exp", exp, Math.exp, -700, 709],
  ["expm1", expm1, Math.expm1, -40, 40],
  ["log", log, Math.log, Number.MIN_VALUE, Number.MAX_VALUE],
  ["log near 1", log, Math.log, 0.5, 2],
  ["log1p", log1p, Math.log1p, -0.999, 10],
])("%s agrees with the runtime's own to rounding", async (_, ours, theirs, min, max) => {
  const close = (x) =>
    Math.abs(ours(x) - theirs(x)) <= 4 * Number.EPSILON * Math.abs(theirs(x)) + 2 * Number.MIN_VALUE;
  await fc.assert(fc.property(fc.double({ min, max, noNaN: true }), close), { seed: 1, numRuns: 5000 });
  for (let i = 0; i <= 1000; i++) expect(close(min + (max - min) * (i / 1000))).toBe(true);
});

test("limits and invalid arguments behave as in IEEE arithmetic", () => {
  expect([exp(-Infinity), exp(1000), log(0), log(Infinity), log(-1), exp(NaN)]).toEqual([
    0,
    Infinity,
    -Infinity,
    Infinity,
    NaN,
    NaN,
  ]);
});
