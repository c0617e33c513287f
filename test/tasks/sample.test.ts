import { describe, expect, test } from "vitest";
import { gnp, grid, hardcore, InputError, matching, potts, randomRegular, sample } from "../../src/index.ts";
import { listEdges, enumerateModel } from "../support/enumerate.ts";
import { createClique, createStar } from "../support/hard-instances.ts";
import { createGraph, readReferenceCase } from "../support/reference.ts";
import { irregular } from "../support/small-models.ts";
import { computeGoodnessOfFit, SIGNIFICANCE, countKeys } from "../support/statistics.ts";
import { expectRefusal } from "../support/refusals.ts";

async function collect(run) {
  const draws = [];
  for await (const draw of run) draws.push(draw);
  return draws;
}

const sizes = async (model, options) =>
  (await collect(sample(model, { seed: 0, form: "statistic", ...options }))).map((draw) => draw.statistic);
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const random = gnp(2000, { meanDegree: 5, seed: 1 });

describe.each(["auto", "cftp", "glauber"])("by %s", (method) => {
  test.each([1, 127, 129])(
    "%i samples are that many, each an independent set of the stated size",
    async (samples) => {
      const draws = await collect(sample(hardcore(irregular), { samples, method, seed: 0 }));
      const { law } = enumerateModel(hardcore(irregular));
      expect(draws).toHaveLength(samples);
      for (const { spins, statistic } of draws)
        expect([law.has(spins.join()), spins.filter(Boolean).length]).toEqual([true, statistic]);
    },
  );

  test("extreme fugacities and graphs give what they must", async () => {
    const options = { method, samples: 200 };
    for (const lambda of [0, 1e-12])
      expect(new Set(await sizes(hardcore(random, { lambda }), options))).toEqual(new Set([0]));
    expect(new Set(await sizes(hardcore(createGraph(300, []), { lambda: 1e12 }), options))).toEqual(
      new Set([300]),
    );
    expect(await sizes(hardcore(createGraph(0, [])), options)).toEqual(Array(200).fill(0));
  });

  test("a hub of degree 100,000 is never occupied, and half of its leaves are", async () => {
    const found = await sizes(hardcore(createStar(100_000)), { method, samples: 128 });
    expect(Math.abs(mean(found) - 50_000)).toBeLessThan(5 * Math.sqrt(25_000 / 128));
  });

  test.each([
    "hardcore-gnp-n100-d3-l1.2",
    "hardcore-gnp-n30-d3-fields",
    "hardcore-grid-16x16-l1",
    "hardcore-tree-n2000-l2",
  ])("samples of %s have the reference marginals", async (id) => {
    const { model, marginals } = readReferenceCase(id);
    const draws = await collect(sample(model, { method, samples: 4000, seed: 1 }));
    marginals.forEach((p, v) => {
      const occupiedCount = draws.reduce((sum, { spins }) => sum + spins[v], 0);
      expect(Math.abs(occupiedCount - 4000 * p)).toBeLessThan(5.5 * Math.sqrt(4000 * p * (1 - p)) + 3);
    });
  });
});

test("at fugacity 1e12 a small graph gives its largest sets, and chains that cannot move say so", async () => {
  const model = hardcore(grid(3, 3), { lambda: 1e12 });
  expect(new Set(await sizes(model, { samples: 100 }))).toEqual(new Set([5]));
  await expectRefusal(sizes(model, { method: "glauber" }), "NOT_CONVERGED", /glauber: /);
  await expectRefusal(sizes(model, { method: "cftp" }), "NOT_CONVERGED", /cftp: /);
});

test.each([
  [1.2, 42],
  [2, 3.9],
  [5, 0.76],
  [10, 0.286],
])("G(n,%f/n) at fugacity %f, just below its threshold, gets perfect samples", async (meanDegree, lambda) => {
  const run = sample(hardcore(gnp(20_000, { meanDegree, seed: 1 }), { lambda }), { samples: 128, seed: 1 });
  expect((await run.provenance()).guarantee).toBe("exact");
});

test("the occupied vertex of a clique is uniform, though a fixed order would walk it round", async () => {
  const draws = await collect(
    sample(hardcore(createClique(60)), { method: "glauber", samples: 6000, seed: 1 }),
  );
  const law = new Map(Array.from({ length: 61 }, (_, i) => [i - 1, 1 / 61]));
  expect(computeGoodnessOfFit(countKeys(draws.map(({ spins }) => spins.indexOf(1))), law)).toBeGreaterThan(
    SIGNIFICANCE,
  );
});

test.each([
  [hardcore(random, { lambda: 0.7 }), {}],
  [matching(gnp(300, { meanDegree: 14, seed: 1 }), { lambda: 0.5 }), { method: "glauber" }],
  [hardcore(random), { sweeps: 20, scan: "random" }],
  [potts(randomRegular(100, 3, { seed: 1 }), { q: 3, beta: 1 }), { method: "swendsen-wang" }],
  [potts(randomRegular(20, 3, { seed: 1 }), { q: 3, beta: 1, pins: { 0: 1 } }), { method: "tempering" }],
])("a seed fixes the samples, whatever the workers and the back end (%#)", async (model, options) => {
  const draw = async (more) =>
    (await collect(sample(model, { samples: 400, seed: 5, ...options, ...more }))).map(({ spins }) =>
      spins.join(""),
    );
  const alone = await draw({ workers: 1 });
  expect(await draw({ workers: 3 })).toEqual(alone);
  expect(await draw({ workers: 1, backend: "js" })).toEqual(alone);
  expect(await draw({ workers: 1, seed: 6 })).not.toEqual(alone);
});

const expanderAndDust = createGraph(1005, [
  [0, 1],
  ...listEdges(randomRegular(1000, 3, { seed: 1 })).map((edge) => edge.map((v) => v + 3)),
]);

test.each([
  ["exact", potts(irregular, { q: 3, beta: 1 })],
  ["polymer", potts(expanderAndDust, { q: 3, beta: 2.5 })],
])("the three forms describe the same samples, by %s", async (method, model) => {
  const [dense, sparse, bare] = await Promise.all(
    ["dense", "sparse", "statistic"].map((form) =>
      collect(sample(model, { samples: 50, seed: 1, form, method })),
    ),
  );
  sparse.forEach(({ ground, sites, spins, ...summary }, i) => {
    const expanded = new Uint8Array(model.graph.vertexCount).fill(ground);
    sites.forEach((site, j) => (expanded[site] = spins[j]));
    expect({ ...summary, spins: expanded }).toEqual(dense[i]);
    expect(bare[i]).toEqual(summary);
  });
});

test.each([1, 2])("a signal or a time limit stops an endless run on %i workers", async (workers) => {
  const options = { samples: 1e9, sweeps: 1e8, workers };
  await expect(
    sizes(hardcore(random), { ...options, signal: AbortSignal.timeout(100) }),
  ).rejects.toMatchObject({ name: "TimeoutError" });
  await expectRefusal(sizes(hardcore(random), { ...options, timeLimit: 0.1 }), "TIME_LIMIT", /time limit/);
});

test("a billion samples stream: the first comes at once, and progress is reported", async () => {
  const reports = [];
  for await (const { spins } of sample(hardcore(random, { lambda: 0.5 }), {
    samples: 1e9,
    onProgress: (report) => reports.push(report),
  })) {
    expect(spins).toHaveLength(2000);
    break;
  }
  expect(reports.at(-1)).toEqual({ phase: "sampling", done: 0, total: 1e9 });
});

test.each([
  [{ samples: 0 }, /samples must be an integer from 1/],
  [{ seed: -1 }, /seed must be/],
  [{ seed: 0.5 }, /seed must be/],
  [{ workers: 0 }, /workers must be/],
  [{ method: "gibbs" }, /must be one of auto, /],
  [{ method: "swendsen-wang" }, /requires a ferromagnetic Potts model/],
  [{ method: "cftp", sweeps: 5 }, /not for cftp/],
  [{ sweeps: NaN }, /sweeps must be/],
])("%o is refused with the cause", async (options, message) => {
  const failure = await sizes(hardcore(irregular), options).catch((error) => error);
  expect(failure).toBeInstanceOf(InputError);
  expect(failure.message).toMatch(message);
});

test("for very many samples, auto takes the faster of the two exact methods", async () => {
  const methodAt = async (lambda) =>
    (await sample(hardcore(grid(6, 6), { lambda }), { samples: 1e6, seed: 1 }).provenance()).method;
  expect([await methodAt(0.5), await methodAt(50)]).toEqual(["cftp", "exact"]);
});
