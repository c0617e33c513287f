// The first instances of bench/traps.ts, one from each family. A refusal is allowed, but not of everything.
import { expect, test } from "vitest";
import { createTrap, MAX_Z_SCORE, runTrap, TRAP_FAMILIES, TRAP_TASKS } from "../../support/traps/index.ts";

test("no trap gets a wrong result", async () => {
  const runs = [];
  for (const [index, family] of TRAP_FAMILIES.entries()) {
    const trap = await createTrap(family, 1 + index);
    for (const task of TRAP_TASKS)
      runs.push({ family, task, ...(await runTrap(trap, task, { budget: 0.3 })) });
  }
  expect(
    runs.filter(({ comparisons }) => comparisons.some(({ z }) => !(Math.abs(z) <= MAX_Z_SCORE))),
  ).toEqual([]);
  expect(runs.filter(({ refusal }) => !refusal).length).toBeGreaterThan(runs.length / 3);
});
