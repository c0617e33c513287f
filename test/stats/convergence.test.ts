import { expect, test } from "vitest";
import { effectiveSampleSize, rHat } from "../../src/index.ts";

/** Autoregressive chains from the MINSTD generator, with the first shifted; rounding makes ties. */
function draws(chains, length, correlation, shift, rounded) {
  let state = 12345;
  return Array.from({ length: chains }, (_, chain) => {
    let x = 0;
    return Array.from({ length }, () => {
      state = (state * 48271) % 2147483647;
      x = correlation * x + state / 2147483647 - 0.5;
      const value = x + (chain === 0 ? shift : 0);
      return rounded ? Math.floor(3 * value) : value;
    });
  });
}

// The last two columns are arviz.rhat and arviz.ess of ArviZ 1.3.0 on the same draws.
test.each([
  [4, 1000, 0.9, 0, false, 1.0113721468241135, 255.9825429783096],
  [4, 101, 0.3, 0.5, false, 1.231627656356625, 13.88849537857238],
  [8, 200, -0.6, 0, false, 0.9987876510299747, 5126.59197224948],
  [128, 64, 0.5, 0, true, 1.0296151501839883, 3313.062915196755],
  [2, 50, 0.99, 1, true, 1.221763231032838, 7.407313927970761],
  [3, 9, 0.2, 0, false, 1.264580393627023, 33.12506980107854],
])(
  "%i chains of %i draws give ArviZ's diagnostics",
  (chains, length, correlation, shift, rounded, ratio, size) => {
    const data = draws(chains, length, correlation, shift, rounded);
    expect(rHat(data)).toBeCloseTo(ratio, 7);
    expect(effectiveSampleSize(data) / size).toBeCloseTo(1, 7);
  },
);

test("constant draws have no diagnostics, and chains stuck apart do not look converged", () => {
  expect([
    rHat([
      [1, 1, 1, 1],
      [1, 1, 1, 1],
    ]),
    effectiveSampleSize([[1, 1, 1, 1]]),
  ]).toEqual([null, null]);
  expect(
    rHat([
      [1, 1, 1, 1],
      [2, 2, 2, 2],
    ]),
  ).toBeGreaterThan(1e6);
  expect(() =>
    rHat([
      [1, 2, 3, 4],
      [1, 2],
    ]),
  ).toThrow(/length/);
});
