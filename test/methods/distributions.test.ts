// Full distributions against enumeration, for every kernel and method. bias.test.ts has the power against small errors.
import { describe, expect, test } from "vitest";
import { Job } from "../../src/engine/job.ts";
import { hardcore, ising, matching, potts, sample, toGraph, torus } from "../../src/index.ts";
import { cftp } from "../../src/methods/cftp.ts";
import { DIRECT_REQUEST } from "../../src/methods/method.ts";
import { enumerateModel } from "../support/enumerate.ts";
import { mixedTables } from "../support/mixed-tables.ts";
import {
  couplingModels,
  irregular,
  isingModels,
  kite,
  mrfModel,
  occupancyModels,
  perfectMatchingModels,
  pottsModels,
} from "../support/small-models.ts";
import { computeGoodnessOfFit, SIGNIFICANCE, countKeys } from "../support/statistics.ts";

async function drawKeys(model, options) {
  const keys = [];
  for await (const { spins } of sample(model, { samples: 30_000, seed: 1, workers: 1, ...options }))
    keys.push(spins.join());
  return keys;
}

const computePValue = (keys, model) =>
  computeGoodnessOfFit(
    countKeys(keys),
    enumerateModel(model, model === mrfModel ? mixedTables : undefined).law,
  );

const COMMON_SAMPLERS = {
  "checked glauber on lanes": { method: "glauber" },
  "checked glauber in a random scan": { method: "glauber", scan: "random" },
  "scalar glauber in a random scan": { method: "glauber", scan: "random", sweeps: 120 },
  tempering: { method: "tempering", samples: 10_000 },
  auto: {},
};

const WORM = { worm: { method: "worm", samples: 10_000 } };

describe.each([
  ...Object.entries(occupancyModels).map(([name, model]) => [
    name,
    model,
    {
      ...COMMON_SAMPLERS,
      cftp: { method: "cftp" },
      cliques: { method: "cliques" },
      ...(model.kind === "matching" && WORM),
    },
  ]),
  ...Object.entries(perfectMatchingModels).map(([name, model]) => [name, model, { ...WORM, auto: {} }]),
  ...Object.entries(pottsModels).map(([name, model]) => [
    name,
    model,
    { ...COMMON_SAMPLERS, "swendsen-wang": { method: "swendsen-wang" } },
  ]),
  ...Object.entries(isingModels).map(([name, model]) => [
    name,
    model,
    {
      auto: { samples: 10_000 },
      glauber: { method: "glauber" },
      "scalar glauber in a random scan": { scan: "random", sweeps: 20, samples: 5000 },
      cftp: { method: "cftp" },
      "swendsen-wang": { method: "swendsen-wang", samples: 5000 },
      tempering: { method: "tempering", samples: 3000 },
    },
  ]),
  ...Object.entries(couplingModels).map(([name, model]) => [
    name,
    model,
    {
      auto: {},
      glauber: { method: "glauber" },
      kempe: { method: "kempe" },
      tempering: { method: "tempering", samples: 5000 },
    },
  ]),
  [
    "a Markov random field",
    mrfModel,
    {
      ...COMMON_SAMPLERS,
      "scalar glauber in a random scan": { scan: "random", sweeps: 40, samples: 10_000 },
    },
  ],
])("%s", (_, model, samplers) => {
  test.each(Object.entries(samplers))("%s draws from the enumerated law", async (_, options) => {
    expect(computePValue(await drawKeys(model, options), model)).toBeGreaterThan(SIGNIFICANCE);
  });
});

describe("coupling from the past on 16 lanes", () => {
  // A triangle with a tail and a leaf, which `auto` would sum out first.
  const tailed = toGraph([
    [0, 1],
    [1, 2],
    [2, 0],
    [2, 3],
    [3, 4],
    [1, 5],
  ]);

  test.each([
    ["one fugacity", hardcore(irregular, { lambda: 0.7 }), false],
    ["weights", hardcore(kite, { weights: { 0: 3, 1: 0.2 } }), false],
    ["hanging trees", hardcore(tailed, { lambda: 1.5 }), true],
  ])("draws from the enumerated law with %s", async (_, model, hasAlternatives) => {
    const keys = [];
    for (let seed = 0; seed < 1000; seed++) {
      const sampler = await cftp.sample(
        model,
        { ...DIRECT_REQUEST, samples: 16, seed, hasAlternatives },
        new Job({ workers: 1 }),
      );
      expect(sampler.details.lanes).toBe(16);
      for await (const batch of sampler.batches())
        for (let i = 0; i < batch.size; i++) keys.push(batch.spins(i).join());
    }
    expect(computePValue(keys, model)).toBeGreaterThan(SIGNIFICANCE);
  });

  test.each([false, true])(
    "gives the same independent sets of a long cycle on both back ends (weights: %s)",
    async (weighted) => {
      const n = 20_001;
      const model = hardcore(
        torus(1, n),
        weighted ? { weights: new Float64Array(n).fill(2) } : { lambda: 2 },
      );
      const options = { method: "cftp", samples: 16 };
      const keys = await drawKeys(model, options);
      expect(await drawKeys(model, { ...options, backend: "js" })).toEqual(keys);
      expect(keys.some((key) => `${key},${key[0]}`.includes("1,1"))).toBe(false);
    },
  );
});

test.each([
  ["hard-core", hardcore(irregular, { lambda: 0.7 }), hardcore(irregular, { lambda: 0.7 * 1.2 })],
  ["matchings", matching(irregular, { lambda: 0.7 }), matching(irregular, { lambda: 0.7 * 1.2 })],
  ["Potts", potts(kite, { q: 2, beta: 0.9 }), potts(kite, { q: 2, beta: 0.9 * 1.2 })],
])(
  "the test of the law rejects a sampler of %s whose parameter is off by 20%, at the same sample size",
  async (_, model, biased) => {
    expect(computePValue(await drawKeys(biased, { method: "glauber" }), model)).toBeLessThan(SIGNIFICANCE);
  },
);

describe.each([
  ["cftp", hardcore(kite, { lambda: 0.7 })],
  ["glauber", matching(kite, { weights: { "0,1": 0.37 } })],
  ["glauber", potts(kite, { q: 2, beta: 0.8 })],
  ["glauber", ising(kite, { beta: 0.4, field: 0.3 })],
])("samples by %s", (method, model) => {
  const { law } = enumerateModel(model);
  const pairLaw = new Map([...law].flatMap(([a, p]) => [...law].map(([b, r]) => [`${a} ${b}`, p * r])));
  const pairKeys = (keys, lag) =>
    keys.flatMap((key, i) => (Math.floor(i / lag) % 2 ? [`${keys[i - lag]} ${key}`] : []));

  test("are independent between lanes, bytes, words and blocks", async () => {
    const keys = await drawKeys(model, { method, samples: 128 * 500 });
    for (const lag of [1, 2, 8, 16, 32, 64, 128]) {
      expect(computeGoodnessOfFit(countKeys(pairKeys(keys, lag)), pairLaw)).toBeGreaterThan(SIGNIFICANCE);
    }
    const copied = keys.map((key, i) => (i % 40 === 1 ? keys[i - 1] : key));
    expect(computeGoodnessOfFit(countKeys(pairKeys(copied, 1)), pairLaw)).toBeLessThan(SIGNIFICANCE);
  });
});
