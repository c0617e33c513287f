import { expect, test } from "vitest";
import { enumerateModel } from "../enumerate.ts";
import { createTrap, ORACLE_TOLERANCE, runTrap, TRAP_FAMILIES } from "./index.ts";

function computeMagnetisation({ spins }, q) {
  const maxCount = Math.max(...spins.map((colour) => spins.filter((other) => other === colour).length));
  return ((q * maxCount) / spins.length - 1) / (q - 1);
}

test.each(TRAP_FAMILIES)("the oracle of %s matches enumeration on tiny instances", async (family) => {
  const expectClose = (actual, expected) =>
    expect(Math.abs(actual - expected)).toBeLessThan(ORACLE_TOLERANCE * Math.max(1, Math.abs(expected)));
  for (let seed = 0; seed < 6; seed++) {
    const { model, tables, expected } = await createTrap(family, seed, { tiny: true });
    const { logZ, mean, marginals, expectation } = enumerateModel(model, tables);
    expectClose(expected.logZ, logZ);
    expectClose(expected.mean, mean);
    expect(expected.marginals.length).toBeGreaterThan(0);
    for (const [site, marginal] of expected.marginals) expectClose(marginal, marginals[site]);
    if (expected.susceptibility === undefined) continue;
    const magnetisation = expectation((state) => computeMagnetisation(state, model.q));
    const variance = expectation((state) => (computeMagnetisation(state, model.q) - magnetisation) ** 2);
    expectClose(expected.magnetisation, magnetisation);
    expectClose(expected.susceptibility, model.graph.vertexCount * variance);
  }
});

test.each([
  ["estimate", "mean", "glauber"],
  ["count", "logZ", "anneal"],
  ["count", "logZ", "exact"],
])("runTrap reports a wrong %s %s from %s", async (task, field, method) => {
  const trap = await createTrap("potts-low-treewidth", 0, { tiny: true });
  const getZScore = async (expected) =>
    (await runTrap({ ...trap, expected }, task, { method })).comparisons.find(
      (entry) => entry.field === field,
    ).z;
  expect(Math.abs(await getZScore(trap.expected))).toBeLessThan(5);
  expect(await getZScore({ ...trap.expected, [field]: trap.expected[field] + 1 })).toBeLessThan(-5);
});
