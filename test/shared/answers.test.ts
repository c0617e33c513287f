import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { estimate, hardcore, matching, potts, readGraphs, sample } from "../../src/index.ts";
import { expectWithin } from "../support/statistics.ts";

const folder = fileURLToPath(new URL("../../../shared/graphs/", import.meta.url));
const files = JSON.parse(readFileSync(`${folder}manifest.json`, "utf8")).map(({ file }) => file);

describe.each(files)("%s", (fileName) => {
  test.each([
    ["hard-core", hardcore],
    ["matchings", matching],
    ["Potts", (graph) => potts(graph, { q: 3, beta: 1 })],
  ])("gets an estimate and samples that agree, for %s by default settings", async (_, define) => {
    const [graph] = (await readGraphs(readFileSync(folder + fileName), { fileName })).graphs;
    const model = define(graph);
    const { mean, variance, guarantee } = await estimate(model, { seed: 1 });
    expect(guarantee).not.toBe("unchecked");
    let total = 0;
    for await (const { statistic } of sample(model, { samples: 256, seed: 2, form: "statistic" }))
      total += statistic;
    expectWithin(
      { value: total / 256, error: Math.sqrt(variance.value / 256 + mean.error ** 2) },
      mean.value,
      // The estimate must be no less precise than 256 samples, unless the statistic is almost constant.
      Math.sqrt(variance.value / 128) + 0.01,
    );
  });
});
