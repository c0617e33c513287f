import { describe, expect, test } from "vitest";
import { createChain, gnp, grid, hardcore, matching, potts, siteCount } from "../../src/index.ts";

const graph = gnp(75, { meanDegree: 3, seed: 1 });
const models = {
  hardcore: hardcore(graph, { lambda: 0.7 }),
  "pinned hardcore": hardcore(graph, { lambda: 2, pins: { 3: 1, 40: 0 }, weights: { 5: 0, 6: 9 } }),
  matching: matching(graph, { lambda: 1.3 }),
  potts: potts(graph, { q: 3, beta: 0.4, pins: { 2: 1 } }),
  "two-colour potts": potts(graph, { q: 2, beta: 0.4 }),
};
const listSpins = (chain) => Array.from({ length: chain.chains }, (_, index) => chain.spins(index).join(""));

function packRows(chain) {
  const rowBytes = 4 * Math.ceil(chain.spins().length / 32);
  const rows = new Uint8Array(chain.chains * rowBytes);
  for (let row = 0; row < chain.chains; row++)
    chain.spins(row).forEach((spin, i) => (rows[row * rowBytes + Math.floor(i / 8)] += spin * 2 ** (i % 8)));
  return rows;
}

describe.each(Object.entries(models))("%s", (_, model) => {
  test.each([1, 20, 128])("readSpins and setSpins carry the configurations of %i chains", (chains) => {
    const chain = createChain(model, { chains, seed: 1 });
    chain.sweep(4);
    const output = new Uint8Array(chains * siteCount(model)).fill(7);
    expect(chain.readSpins(output)).toBe(output);
    expect(output.join("")).toBe(listSpins(chain).join(""));
    const copy = createChain(model, { chains, spins: output });
    expect(listSpins(copy)).toEqual(listSpins(chain));
    expect(copy.statistic(chains - 1)).toBe(chain.statistic(chains - 1));
    copy.setSpins([...chain.spins(0)]);
    expect(new Set(listSpins(copy))).toEqual(new Set([chain.spins(0).join("")]));
    if (model.q === 3) return;
    const expected = packRows(chain);
    expect(
      chain
        .readSpins(
          expected.map(() => 255),
          { packed: true },
        )
        .join(),
    ).toBe(expected.join());
  });

  test.each([
    [1, "sweep"],
    [1, "random"],
    [20, "random"],
    [128, "sweep"],
  ])("a checkpoint of %i chains in a %s scan continues bit for bit on the other back end", (chains, scan) => {
    const [original, unexported] = [0, 1].map(() => createChain(model, { chains, scan, seed: 2 }));
    for (const chain of [original, unexported]) {
      chain.sweep(2);
      if (model.weights) chain.setWeights({ 5: 0, 7: 0.1 });
      else chain.setParameter(0.9);
      chain.sweep(1);
      chain.setPins(model.kind === "matching" ? null : { 9: 1 });
      if (model.weights) chain.setWeights({ 5: 0, 8: 4 });
      chain.sweep(1);
      if (chains === 1) chain.update(13);
    }
    const resumed = createChain(model, { chains, scan, seed: 99, backend: "js" });
    resumed.importState(JSON.parse(JSON.stringify(original.exportState())));
    const before = listSpins(original);
    for (const chain of [original, unexported, resumed]) chain.sweep(9);
    expect(listSpins(original)).not.toEqual(before);
    expect(listSpins(resumed)).toEqual(listSpins(original));
    expect(listSpins(unexported)).toEqual(listSpins(original));
  });
});

test("packed rows longer than a strip agree on both back ends", () => {
  const model = hardcore(grid(70, 71), { pins: { 4700: 1 } });
  const [wasm, js] = ["wasm", "js"].map((backend) => createChain(model, { chains: 100, seed: 1, backend }));
  for (const chain of [wasm, js]) chain.sweep(2);
  expect(wasm.readSpins(undefined, { packed: true }).toBase64()).toBe(packRows(js).toBase64());
});

test("setPins vacates the neighbours of an occupied pin, and keeps the other spins", () => {
  const chain = createChain(hardcore(grid(1, 5)), { chains: 3, spins: [1, 0, 1, 0, 1] });
  chain.setPins({ 1: 1 });
  expect(listSpins(chain)).toEqual(["01001", "01001", "01001"]);
  chain.setPins(null);
  expect(listSpins(chain)).toEqual(["01001", "01001", "01001"]);
});

test("after setPins and setWeights the marginals are those of the new model", () => {
  const chain = createChain(hardcore(grid(1, 4)), { chains: 128, seed: 5 });
  chain.setPins({ 0: 1 });
  chain.setWeights([1, 1, 1, 1]);
  chain.setWeights([1, 1, 2, 5]);
  // Vertex 1 is blocked, and the edge of 2 and 3 has Z = 1 + 2 + 5.
  const sums = [0, 0, 0, 0];
  for (let draw = 0; draw < 200; draw++) {
    chain.sweep(20);
    chain.readSpins().forEach((spin, index) => (sums[index % 4] += spin));
  }
  [1, 0, 2 / 8, 5 / 8].forEach((p, site) =>
    expect(Math.abs(sums[site] / 25600 - p)).toBeLessThanOrEqual(5 * Math.sqrt((p * (1 - p)) / 25600)),
  );
});

test("invalid arguments are refused with their cause, and leave the chain unchanged", () => {
  const model = hardcore(grid(1, 4), { pins: { 3: 0 }, weights: { 2: 0 } });
  const chain = createChain(model, { chains: 2, seed: 1 });
  chain.sweep(3);
  const checkpoint = chain.exportState();
  const coloured = createChain(models.potts);
  const cases = [
    [() => chain.setSpins([0, 0, 0]), /each of the 4 sites, or 8 for all chains, got 3/],
    [() => chain.setSpins([0, 256, 0, 0]), /spins\[1\] must be an integer from 0 to 1, got 256/],
    [() => chain.setSpins([0, 0, 0, 0, 1, 1, 0, 0]), /chain 1, "0" and "1" cannot both be 1/],
    [() => chain.setSpins([0, 0, 0, 1]), /"3" is 1, but is pinned to 0/],
    [() => chain.setSpins([0, 0, 1, 0]), /"2" is 1, but its fugacity is 0/],
    [() => chain.setSpins("0000"), /spins must be an array/],
    [() => chain.setPins({ 0: 1, 1: 1 }), /cannot both be pinned/],
    [() => chain.setPins(), /pins must be values by site, or null/],
    [() => chain.setWeights({ 0: -1 }), /weight of "0"/],
    [() => chain.readSpins(new Uint8Array(7)), /8 bytes \(2 rows of 4\), got 7/],
    [() => chain.readSpins(new Int32Array(8)), /output must be a Uint8Array/],
    [() => coloured.readSpins(undefined, { packed: true }), /two states at a site, got 3/],
    [() => coloured.setWeights(null), /hard-core or matching model, got potts/],
    [() => chain.importState({}), /schema 1/],
    [() => chain.importState({ ...checkpoint, generators: [1] }), /checksum/],
    [() => chain.importState({ ...checkpoint, options: { ...checkpoint.options, lambda: 2 } }), /checksum/],
    [() => chain.importState({ ...checkpoint, spins: "?" }), /not base 64/],
    [() => createChain(model, { chains: 3 }).importState(checkpoint), /chains 2, but this chain has 3/],
    [() => createChain(hardcore(grid(2, 2)), { chains: 2 }).importState(checkpoint), /another graph/],
  ];
  for (const [call, message] of cases) expect(call).toThrow(message);
  expect(chain.exportState()).toEqual(checkpoint);
});
