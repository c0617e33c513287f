import { afterEach, expect, test, vi } from "vitest";
import { withArena } from "../../../src/engine/backends.ts";
import { Job } from "../../../src/engine/job.ts";
import { count, hardcore } from "../../../src/index.ts";
import { annealingMethods } from "../../../src/methods/mcmc/annealing/index.ts";
import { createAnnealer, PathIntegral } from "../../../src/methods/mcmc/annealing/integral.ts";
import { poolRuns } from "../../../src/methods/mcmc/annealing/node-run.ts";
import { glauberDynamics } from "../../../src/methods/mcmc/glauber.ts";
import { DIRECT_REQUEST } from "../../../src/methods/method.ts";
import { getDefinition } from "../../../src/models/registry.ts";
import { createCompleteBipartite } from "../../support/hard-instances.ts";
import { expectRefusal } from "../../support/refusals.ts";
import { expectWithin } from "../../support/statistics.ts";

afterEach(() => vi.restoreAllMocks());

const job = new Job({ seed: 1, workers: 1 });
const annealer = createAnnealer(glauberDynamics, { scan: "sweep" });

/** K(a, b), with its two sides as states. Z = (1 + lambda)^a + (1 + lambda)^b - 1. */
function createTwoSides(a, b, lambda) {
  const sides = [0, 1].map((side) => new Uint8Array(a + b).map((_, v) => Number(v >= a) === side));
  const z = (1 + lambda) ** a + (1 + lambda) ** b - 1;
  const mean = (lambda * (a * (1 + lambda) ** (a - 1) + b * (1 + lambda) ** (b - 1))) / z;
  return { model: hardcore(createCompleteBipartite(a, b), { lambda }), sides, mean };
}

function runNode(model, initialStates, settings = {}) {
  const orders = [{ tilt: 0, steps: 16, minBurnIn: settings.minBurnIn ?? 4 }];
  const spec = {
    model,
    initialStates,
    settings: annealer.settings,
    maxBurnIn: 64,
    seed: 1,
    orders,
    ...settings,
  };
  return withArena("wasm", async (arena) => (await annealer.program.open(spec, arena, job))(0));
}

test("a node's burn-in grows until the initial states are forgotten", async () => {
  const { model, sides, mean } = createTwoSides(4, 12, 2);
  const run = await runNode(model, sides, { maxBurnIn: 1e4 });
  const estimate = poolRuns([run]);
  expect(run.failure).toBeUndefined();
  expectWithin({ value: estimate.mean, error: Math.sqrt(estimate.variance) }, mean, 0.1);
});

test("a node whose chains stay apart fails the integral", async () => {
  const { model, sides } = createTwoSides(20, 24, 10);
  const [path] = getDefinition(model).getAnnealingPaths(model);
  const settings = { model, initialStates: sides, minBurnIn: 4, maxBurnIn: 64 };
  const integral = new PathIntegral(path, annealer, settings, { ...DIRECT_REQUEST, confidence: 0.95 }, job);
  await expectRefusal(
    integral.refine(),
    "NOT_CONVERGED",
    /at lambda .* on the path .* depends on the initial state/,
  );
});

test("a node fails if a few chains leave a metastable phase", async () => {
  const { model, sides } = createTwoSides(7, 60, 2);
  const settings = { minBurnIn: 16, maxBurnIn: 16 };
  expect((await runNode(model, [sides[0]], settings)).failure).toBeUndefined();
  expect((await runNode(model, [sides[0]], { ...settings, staysInPhase: true })).failure).toBe(
    "a chain left its phase",
  );
});

test("a log Z that omits the heavier phase is refused by the mean-field bound", async () => {
  const { model } = createTwoSides(20, 24, 10);
  const countOneSide = (size) => {
    const value = size * Math.log(11);
    const logZ = { value, lower: value - 0.1, upper: value + 0.1 };
    vi.spyOn(annealingMethods[0], "count").mockResolvedValue({ guarantee: "estimated", logZ });
    return count(model, { method: "anneal", seed: 1, budget: 1e-6 });
  };
  await expect(countOneSide(20)).rejects.toThrow(/47\.9579, below the mean-field lower bound 57\.5495/);
  expect((await countOneSide(24)).logZ.value).toBeCloseTo(57.5495, 4);
});
