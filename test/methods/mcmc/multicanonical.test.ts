import { expect, test } from "vitest";
import { estimate, potts, sample } from "../../../src/index.ts";
import { createCliqueCase } from "../../support/coexistence.ts";
import { enumerateModel } from "../../support/enumerate.ts";
import { expectRefusal } from "../../support/refusals.ts";
import { computeGoodnessOfFit, countKeys, expectWithin, SIGNIFICANCE } from "../../support/statistics.ts";
import { createTrap } from "../../support/traps/index.ts";

const options = { method: "multicanonical", seed: 1, workers: 1 };

test("it crosses a first-order barrier that stops Swendsen-Wang dynamics", async () => {
  const expected = createCliqueCase(20, 100, 0.5);
  await expectRefusal(
    estimate(expected.model, { ...options, method: "swendsen-wang", budget: 1 }),
    "NOT_CONVERGED",
    /swendsen-wang: /,
  );
  const result = await estimate(expected.model, { ...options, error: 6 });
  expectWithin(result.mean, expected.mean, 6);
  expectWithin(result.magnetisation, expected.magnetisation, 0.06);
});

test("its accepted states have the enumerated distribution, with a pin too, on both back ends", async () => {
  const model = potts(createCliqueCase(5, 2, 0).model.graph, { q: 12, beta: 1.3, pins: { 0: 2 } });
  const drawKeys = async (more) =>
    (await Array.fromAsync(sample(model, { ...options, ...more }))).map(({ spins }) => spins.join());
  const keys = await drawKeys({ samples: 1000 });
  expect(computeGoodnessOfFit(countKeys(keys), enumerateModel(model).law)).toBeGreaterThan(SIGNIFICANCE);
  expect(await drawKeys({ samples: 64, backend: "js" })).toEqual(keys.slice(0, 64));
});

test("it stops when its sweeps overrun the work for which the budget was charged", async () => {
  const { model } = await createTrap("potts-bipartite", 334);
  await expectRefusal(
    estimate(model, { ...options, seed: 334, budget: 1 }),
    "NOT_CONVERGED",
    /exceed the expected/,
  );
});
