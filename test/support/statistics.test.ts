// The assertions must be able to fail.
import jStat from "jstat";
import { expect, test } from "vitest";
import { createStream, nextUniform } from "../../src/core/random.ts";
import { expectCalibrated, expectWithin } from "./statistics.ts";

test("expectWithin rejects a distant value, a large error and a missing bound", () => {
  expectWithin({ value: 1.4, error: 0.1 }, 1, 0.1);
  expect(() => expectWithin({ value: 1.6, error: 0.1 }, 1, 0.1)).toThrow(/distance/);
  expect(() => expectWithin({ value: 1, error: 0.2 }, 1, 0.1)).toThrow(/standard error/);
  expect(() => expectWithin({ value: 1, error: 0.2 }, 1)).toThrow(/undefined/);
});

test.each([
  [1, 0, 0.01],
  [0.5, 0.95, 1],
  [3, 0.9, 1],
])(
  "on 32 runs with errors scaled by %f, expectCalibrated rejects a fraction from %f to %f",
  (scale, min, max) => {
    const stream = createStream(1);
    const drawZScore = () => jStat.normal.inv(nextUniform(stream), 0, 1) / scale;
    let rejectionCount = 0;
    for (let trial = 0; trial < 500; trial++) {
      try {
        expectCalibrated(Array.from({ length: 32 }, drawZScore));
      } catch {
        rejectionCount++;
      }
    }
    expect(rejectionCount / 500).toBeGreaterThanOrEqual(min);
    expect(rejectionCount / 500).toBeLessThanOrEqual(max);
  },
);
