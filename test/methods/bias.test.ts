// Every sampler against a 1% error in its parameter. distributions.test.ts tests whole distributions, but with less power.
import { expect, test } from "vitest";
import { estimate, hardcore, matching, potts, sample, siteCount, torus } from "../../src/index.ts";
import { readNamedGraph, readReferenceCase } from "../support/reference.ts";
import { expectUnbiased } from "../support/statistics.ts";

function withWeights(model) {
  const weights = Float64Array.from({ length: siteCount(model) }, (_, site) => 0.2 + (site % 7) / 10);
  return { hardcore, matching }[model.kind](model.graph, { weights });
}

const scaleParameter = (model, scale) =>
  model.kind === "potts"
    ? { ...model, beta: scale * model.beta }
    : {
        ...model,
        lambda: scale * model.lambda,
        weights: model.weights?.map((weight) => scale * weight) ?? null,
      };

const graph = readNamedGraph("regular-3-n30");
const [independentSets, matchings] = [hardcore, matching].map((define) => define(graph, { lambda: 0.5 }));

const CHAINS = {
  exact: { method: "exact" },
  "glauber on lanes": { method: "glauber" },
  "glauber on lanes in a random scan": { method: "glauber", scan: "random" },
};
/** A few seconds each, so they run on one variant of each model. */
const SLOW_CHAINS = {
  "scalar glauber": { method: "glauber", scan: "random", sweeps: 20 },
  tempering: { method: "tempering" },
};
const OCCUPANCY_SAMPLERS = { ...CHAINS, cftp: { method: "cftp" } };
const POLYMER_SAMPLERS = {
  polymer: { method: "polymer" },
  "polymer-enumerate": { method: "polymer-enumerate" },
};

const CASES = [
  ["hard-core", independentSets, OCCUPANCY_SAMPLERS],
  [
    "hard-core with weights",
    withWeights(independentSets),
    { ...OCCUPANCY_SAMPLERS, ...SLOW_CHAINS, cliques: { method: "cliques" } },
  ],
  ["matchings", matchings, { ...OCCUPANCY_SAMPLERS, ...SLOW_CHAINS, cliques: { method: "cliques" } }],
  ["matchings with weights", withWeights(matchings), OCCUPANCY_SAMPLERS],
  ["Potts", potts(graph, { q: 3, beta: 0.8 }), { ...CHAINS, ...SLOW_CHAINS }],
  ["critical Potts", potts(graph, { q: 3, beta: 1.3 }), { "swendsen-wang": { method: "swendsen-wang" } }],
  [
    "Potts with many colours",
    potts(readNamedGraph("cycle-9"), { q: 40, beta: 2.5 }),
    { glauber: { method: "glauber" } },
  ],
  ["ordered Potts", readReferenceCase("potts-hub-n30-deg12-q3-b2.5").model, POLYMER_SAMPLERS],
].flatMap(([modelName, model, samplers]) =>
  Object.entries(samplers).map(([samplerName, options]) => [samplerName, modelName, model, options]),
);

async function sumStatistic(model, options) {
  const run = sample(model, { form: "statistic", workers: 1, ...options });
  let sum = 0;
  for await (const { statistic } of run) sum += statistic;
  return { sum, provenance: await run.provenance() };
}

test.each(CASES)("%s has no 1% bias on %s", async (_, __, model, options) => {
  const { mean, variance } = await estimate(model, { method: "exact", seed: 1 });
  const drawMean = async (samples, scale) => {
    const seed = scale === 1 ? 1 : 2;
    const { sum, provenance } = await sumStatistic(scaleParameter(model, scale), {
      samples,
      seed,
      ...options,
    });
    expect(provenance.method).toBe(options.method);
    return sum / samples;
  };
  await expectUnbiased(drawMean, { mean: mean.value, variance: variance.value, logSlope: model.beta });
});

test.each([false, true])(
  "cftp on 16 lanes has no 1% bias on a long cycle (weights: %s)",
  async (isWeighted) => {
    const n = 20_001;
    const model = hardcore(
      torus(1, n),
      isWeighted ? { weights: new Float64Array(n).fill(2) } : { lambda: 2 },
    );
    const drawMean = async (sampleCount, scale) => {
      const runCount = Math.ceil(sampleCount / 16);
      let total = 0;
      for (let seed = 0; seed < runCount; seed++) {
        const options = { method: "cftp", samples: 16, seed };
        const { sum, provenance } = await sumStatistic(scaleParameter(model, scale), options);
        expect(provenance.details.lanes).toBe(16);
        total += sum;
      }
      return total / (16 * runCount);
    };
    // By the transfer matrix, a vertex adds 1/3 to the mean at lambda 2, and 2/27 to the variance.
    await expectUnbiased(drawMean, { mean: n / 3, variance: (2 * n) / 27 });
  },
);

// A sample costs a worm chain many sweeps, so this test averages along the chains, to the error of as many samples.
test("worm has no 1% bias on matchings with weights", async () => {
  const model = withWeights(matchings);
  const { mean, variance } = await estimate(model, { method: "exact" });
  const drawMean = async (sampleCount, scale) => {
    const error = Math.sqrt(variance.value / sampleCount);
    const options = { method: "worm", error, seed: scale === 1 ? 1 : 2, workers: 1 };
    return (await estimate(scaleParameter(model, scale), options)).mean.value;
  };
  await expectUnbiased(drawMean, { mean: mean.value, variance: variance.value });
});
