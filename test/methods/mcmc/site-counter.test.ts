import { expect, test } from "vitest";
import { createArena } from "../../../src/engine/backends.ts";
import { SiteCounter } from "../../../src/methods/mcmc/site-counter.ts";

test.each([2, 8])("at depth %i, counts are exact before, at and after the overflow of a byte", (depth) => {
  const arena = createArena("wasm");
  const full = 0x01010101 * (2 ** depth - 1);
  const indicators = { vectors: arena.ints([full, full, full, full, 1, 0, 0, 0]), count: 2, sites: null };
  const counter = new SiteCounter(arena, indicators, depth);
  for (const steps of [3, 31, 32, 127, 128, 300, 5]) {
    counter.clear();
    for (let step = 0; step < steps; step++) counter.add(indicators);
    expect([...counter.finish().sums]).toEqual([16, 1 / depth]);
    expect(counter.computeOverlaps(Uint8Array.of(1, 1))[0]).toBe((depth + 1) * steps);
  }
});
