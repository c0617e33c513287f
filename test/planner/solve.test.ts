// The planner with the real methods, through the library.
import { afterEach, expect, test, vi } from "vitest";
import { Arena } from "../../src/engine/arena.ts";
import {
  count,
  estimate,
  gnp,
  grid,
  hardcore,
  matching,
  potts,
  randomRegular,
  sample,
  torus,
} from "../../src/index.ts";
import { Budget } from "../../src/planner/budget.ts";
import { listEdges } from "../support/enumerate.ts";
import { createGraph } from "../support/reference.ts";
import { expectRefusal } from "../support/refusals.ts";

afterEach(() => vi.restoreAllMocks());

const options = { seed: 1, workers: 1 };
const cubic = randomRegular(400, 3, { seed: 1 });
const TASKS = {
  estimate,
  count,
  sample: async (model, settings) => {
    const run = sample(model, settings);
    return { samples: await Array.fromAsync(run), ...(await run.provenance()) };
  },
};

/** The work that a call is charged, in nominal seconds. */
async function measureWork(call) {
  const charge = vi.spyOn(Budget.prototype, "charge").mockClear();
  await call();
  return charge.mock.calls.reduce((sum, [{ work }]) => sum + work, 0) / 1e9;
}

test.each([
  ["estimate", "auto", hardcore(torus(32, 32), { lambda: 2 }), { error: 0.025 }, 0.03],
  ["estimate", "glauber", hardcore(torus(32, 32), { lambda: 2.5 }), {}, 0.01],
  ["estimate", "swendsen-wang", potts(cubic, { q: 3, beta: 1 }), { error: 0.3 }, 0.001],
  ["count", "anneal", hardcore(cubic, { lambda: 2 }), { epsilon: 0.004 }, 0.05],
  ["count", "weitz", hardcore(cubic, { lambda: 0.7 }), { epsilon: 1e-4 }, 0.005],
  ["count", "polymer", potts(cubic, { q: 3, beta: 3 }), { epsilon: 3e-4 }, 0.01],
  ["count", "exact", hardcore(grid(14, 14)), {}, 1e-5],
  ["sample", "cftp", matching(cubic, { lambda: 0.2 }), { samples: 10_000, form: "statistic" }, 0.003],
])(
  "%s by %s stays within a budget, and the one that it suggests suffices",
  async (task, method, model, target, budget) => {
    const runTask = (seconds) => TASKS[task](model, { ...options, method, ...target, budget: seconds });
    let refusal;
    const refusedWork = await measureWork(() => runTask(budget).catch((error) => (refusal = error)));
    await expectRefusal(Promise.reject(refusal), "BUDGET_EXCEEDED", /\n--budget \S+ should suffice\.$/);
    expect(refusedWork).toBeLessThanOrEqual(budget);
    const suggested = Number(refusal.message.match(/--budget (\S+)/)[1]);
    expect(await measureWork(() => runTask(suggested))).toBeLessThanOrEqual(suggested);
  },
);

test("a budget is a maximum: a larger one changes nothing in an easy job", async () => {
  const model = potts(cubic, { q: 3, beta: 0.8 });
  expect(await estimate(model, { ...options, budget: 1e4 })).toEqual(await estimate(model, options));
});

test.each([
  ["glauber", hardcore(cubic)],
  ["cftp", hardcore(torus(50, 50), { lambda: 0.3 })],
  ["polymer", potts(cubic, { q: 3, beta: 3 })],
])("with %s a loose error costs less than the default, and a tight one more", async (method, model) => {
  let defaultError;
  const runTo = (error) => estimate(model, { ...options, method, error });
  const defaultWork = await measureWork(async () => (defaultError = (await runTo(undefined)).mean.error));
  expect(await measureWork(() => runTo(20 * defaultError))).toBeLessThan(0.7 * defaultWork);
  expect(await measureWork(() => runTo(defaultError / 1.3))).toBeGreaterThan(1.2 * defaultWork);
});

test("method names what did the work", async () => {
  const getMethod = async (model, method) => (await estimate(model, { ...options, method })).method;
  const withTriangle = createGraph(403, [...listEdges(cubic), [400, 401], [401, 402], [400, 402]]);
  expect(await getMethod(hardcore(grid(4, 4)), "auto")).toBe("exact");
  expect(await getMethod(potts(withTriangle, { q: 3, beta: 0.5 }), "auto")).toBe("glauber");
  expect(await getMethod(potts(withTriangle, { q: 3, beta: 3 }), "polymer")).toBe("polymer");
  // Components of up to 8 vertices are always solved exactly.
  expect(await getMethod(potts(grid(2, 3), { q: 3, beta: 3 }), "polymer")).toBe("exact");
});

test("every arena is released, after a result and after a refusal", async () => {
  const [allocate, release] = ["ints", "release"].map((name) => vi.spyOn(Arena.prototype, name));
  const model = hardcore(torus(32, 32), { lambda: 2.5 });
  await estimate(model, options);
  await expectRefusal(
    estimate(model, { ...options, error: 1e-4, budget: 0.3 }),
    "BUDGET_EXCEEDED",
    /glauber/,
  );
  const arenas = new Set(allocate.mock.contexts);
  expect(arenas.size).toBeGreaterThan(3);
  expect(arenas.difference(new Set(release.mock.contexts)).size).toBe(0);
});

test.each([
  ["estimate", (graph) => hardcore(graph, { lambda: 0.5 }), { marginals: true, error: 0.25 }],
  ["estimate", (graph) => potts(graph, { q: 2, beta: 0.2 }), {}],
  ["sample", (graph) => matching(graph, { lambda: 0.5 }), { samples: 2, form: "statistic" }],
])(
  "%s depends neither on the workers nor on what is cached with the graph (%#)",
  async (task, createModel, settings) => {
    // Large enough for the width screen and the blocked sweep order.
    const graph = gnp(11_000, { meanDegree: 2.2, seed: 1 });
    const cold = await TASKS[task](createModel(graph), { ...options, ...settings });
    expect(await TASKS[task](createModel(graph), { ...options, ...settings, workers: 2 })).toEqual(cold);
  },
);
