import { expect, test } from "vitest";
import { findTorusAxes } from "../../src/graph/torus-shape.ts";
import { generateGraph } from "../../src/index.ts";

test.each(["3x3", "5x8", "2x3", "3x2x4", "4x2x2x3", "6x6x6"])("finds the axes of torus:%s", (sides) => {
  const axes = findTorusAxes(generateGraph(`torus:${sides}`));
  expect(
    axes
      .map(({ length }) => length)
      .reverse()
      .join("x"),
  ).toBe(sides);
});

test.each([
  "grid:4x4",
  "grid:1x5",
  "triangular:4x4",
  "honeycomb:4x4",
  "complete:n=5",
  "regular:n=16,d=4,seed=1",
])("%s is no torus", (text) => expect(findTorusAxes(generateGraph(text))).toBeNull());
