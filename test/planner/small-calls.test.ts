import { expect, test } from "vitest";
import { estimate, gnp, grid, hardcore, matching, sample } from "../../src/index.ts";

const createGraph = () => gnp(80, { meanDegree: 3.6, seed: 1 });

test.each([hardcore, matching])(
  "a seed's result does not depend on earlier calls on the graph (%#)",
  async (create) => {
    async function solve(graph, lambda) {
      const model = create(graph, { lambda });
      const samples = sample(model, { samples: 200, seed: 1 });
      return [
        (await Array.fromAsync(samples)).map(({ spins }) => spins.join("")),
        await estimate(model, { seed: 1 }),
      ];
    }
    const reused = createGraph();
    await solve(reused, 1e6);
    expect(await solve(reused, 0.4)).toEqual(await solve(createGraph(), 0.4));
  },
);

test("auto draws one sample by coupling where that is fast, and else by elimination", async () => {
  const getProvenance = (lambda) => sample(hardcore(grid(10, 10), { lambda }), { seed: 1 }).provenance();
  expect(await getProvenance(0.5)).toMatchObject({ method: "cftp", guarantee: "exact" });
  expect(await getProvenance(50)).toMatchObject({ method: "exact", guarantee: "exact" });
});

test("a loose target gets a short run whose intervals cover, and a tight one gets elimination", async () => {
  const model = hardcore(grid(10, 10), { lambda: 0.5 });
  const exact = await estimate(model, { error: 1e-4, seed: 1 });
  expect(exact.method).toBe("exact");
  let squares = 0;
  for (let seed = 0; seed < 100; seed++) {
    const { mean, details } = await estimate(model, { error: 1, seed });
    expect(details.sweeps).toBeLessThanOrEqual(64);
    squares += ((mean.value - exact.mean.value) / mean.error) ** 2;
  }
  // Chi-squared with 100 degrees of freedom, at about 4 standard deviations.
  expect(squares).toBeGreaterThan(50);
  expect(squares).toBeLessThan(165);
});

test("concurrent calls start in different iterations of the event loop", async () => {
  let [iteration, isRunning] = [0, true];
  const countIteration = () => isRunning && (iteration++, setImmediate(countIteration));
  countIteration();
  const finishes = await Promise.all(
    Array.from({ length: 10 }, (_, seed) => estimate(hardcore(grid(3, 3)), { seed }).then(() => iteration)),
  );
  isRunning = false;
  expect(new Set(finishes).size).toBe(10);
});
