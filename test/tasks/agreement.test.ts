// Default settings against enumeration, on small graphs of awkward shapes with extreme parameters, weights and pins.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { count, estimate, hardcore, matching, potts, sample } from "../../src/index.ts";
import { enumerateModel } from "../support/enumerate.ts";
import { createGraph } from "../support/reference.ts";

const shape = fc.oneof(
  fc.constantFrom(
    () => false,
    () => true,
    (u) => u === 0,
    (u, v) => u === 0 || v === u + 1,
    (u, v) => (u + v) % 2 === 0,
    (u, v) => (u + v) % 2 === 1,
  ),
  fc.func(fc.boolean()),
);
const fugacity = fc.constantFrom(1, 0, 1e-12, 0.3, 7, 1e4, 1e12, 1e100);

function drawModel(drawValue) {
  const kind = drawValue(fc.constantFrom, hardcore, matching, potts);
  const [q, maxVertexCount] =
    kind === potts ? drawValue(fc.constantFrom, [2, 7], [3, 6], [17, 3], [256, 1]) : [2, 7];
  const n = maxVertexCount - drawValue(fc.nat, maxVertexCount);
  const areAdjacent = drawValue(() => shape);
  const vertices = [...Array(n).keys()];
  const edges = vertices.flatMap((u) =>
    vertices.filter((v) => u < v && areAdjacent(u, v)).map((v) => [u, v]),
  );
  const sites = (kind === matching ? edges : vertices).map(String);
  const drawSiteValues = (value, maxKeys) =>
    sites.length ? drawValue(() => fc.dictionary(fc.constantFrom(...sites), value, { maxKeys })) : {};
  if (kind === potts) {
    const beta = drawValue(fc.constantFrom, 0, 1e-9, 1, 4, 50, 700);
    return potts(createGraph(n, edges), { q, beta, pins: drawSiteValues(fc.nat(q - 1), 2) });
  }
  const pins = drawSiteValues(fc.nat(1), 1);
  const weights = {
    ...drawSiteValues(fugacity, 3),
    ...Object.fromEntries(Object.keys(pins).map((site) => [site, 2])),
  };
  return kind(createGraph(n, edges), { lambda: drawValue(() => fugacity), weights, pins });
}

test.each(["wasm", "js"])("count, estimate and sample agree with enumeration on %s", async (backend) => {
  const samples = 300;
  const agrees = fc.asyncProperty(fc.gen(), fc.nat(), async (drawValue, seed) => {
    const model = drawModel(drawValue);
    const expected = enumerateModel(model);
    const { logZ } = await count(model, { seed, backend });
    expect(Math.abs(logZ.value - expected.logZ)).toBeLessThan(1e-10 * (1 + Math.abs(expected.logZ)));

    const { mean, variance, marginals } = await estimate(model, { marginals: true, seed, backend });
    expect([mean.value, variance.value, ...marginals.values]).toEqual(
      [expected.mean, expected.variance, ...expected.marginals].map((value) => expect.closeTo(value, 8)),
    );

    let total = 0;
    for await (const { spins, statistic } of sample(model, { samples, seed, backend })) {
      if (!(expected.law.get(spins.join()) > 1e-12)) expect.unreachable(`drew ${spins}`);
      total += statistic;
    }
    // Five standard errors, and room for a few rare draws where the variance is all but 0.
    expect(Math.abs(total - samples * expected.mean)).toBeLessThan(
      5 * Math.sqrt(samples * expected.variance) + 6,
    );
  });
  await fc.assert(agrees, { seed: 1, numRuns: 100 });
});
