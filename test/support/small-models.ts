// The small hard cases that every sampler goes through.
import { grid, colouring, hardcore, ising, matching, mrf, potts } from "../../src/index.ts";
import { mixedTables } from "./mixed-tables.ts";
import { createGraph } from "./reference.ts";

/** A triangle with a tail and a pendant square: cycles of both parities, a bridge and a leaf. */
export const irregular = createGraph(8, [
  [0, 1],
  [1, 2],
  [0, 2],
  [2, 3],
  [3, 4],
  [4, 5],
  [5, 6],
  [3, 6],
  [6, 7],
]);
export const hub = createGraph(7, [
  [3, 0],
  [3, 1],
  [3, 2],
  [3, 4],
  [3, 5],
  [3, 6],
  [0, 1],
]);
const scattered = createGraph(6, [
  [0, 4],
  [4, 5],
  [0, 5],
  [1, 3],
]);
export const kite = createGraph(5, [
  [0, 1],
  [0, 2],
  [1, 2],
  [1, 3],
  [2, 3],
  [3, 4],
]);
const weights = { 0: 0.02, 1: 7.3, 2: 1, 3: 0, 5: 0.31, 7: 40 };

export const occupancyModels = {
  "hard-core": hardcore(irregular, { lambda: 0.7 }),
  "hard-core at high fugacity on a hub": hardcore(hub, { lambda: 5.3 }),
  "hard-core with no edges": hardcore(createGraph(4, []), { lambda: 0.11 }),
  "hard-core with weights": hardcore(irregular, { lambda: 1.9, weights }),
  "hard-core with pins": hardcore(irregular, { lambda: 1.3, pins: { 4: 1, 1: 0 } }),
  matchings: matching(irregular, { lambda: 0.7 }),
  "matchings on a hub": matching(hub, { lambda: 0.3 }),
  "matchings with weights and pins": matching(irregular, {
    weights: { "0,1": 3.3, "3,2": 0.1, "6,7": 0 },
    pins: { "4,5": 1 },
  }),
};

/** Two triangles joined by a perfect matching. */
const prism = createGraph(
  6,
  [0, 1, 2].flatMap((v) => [
    [v, (v + 1) % 3],
    [v + 3, ((v + 1) % 3) + 3],
    [v, v + 3],
  ]),
);

export const perfectMatchingModels = {
  "perfect matchings with odd cycles and weights": matching(prism, {
    perfect: true,
    weights: { "0,1": 3.3, "1,4": 0.2 },
  }),
  "perfect matchings with a pin": matching(grid(4, 4), { perfect: true, pins: { "0,1": 1 } }),
};

export const pottsModels = {
  "Potts with colours as candidates": potts(kite, { q: 2, beta: 0.9 }),
  "Potts with both kinds of candidates": potts(kite, { q: 4, beta: 1.1 }),
  "Potts with neighbours as candidates": potts(
    createGraph(3, [
      [0, 1],
      [1, 2],
      [0, 2],
    ]),
    { q: 9, beta: 1.7 },
  ),
  "Potts on several components": potts(scattered, { q: 3, beta: 1.4 }),
  "Potts with conflicting pins": potts(hub, { q: 3, beta: 1.2, pins: { 0: 2, 5: 1 } }),
};

export const couplingModels = {
  colourings: colouring(kite, { q: 4 }),
  "colourings with a pin, on several components": colouring(scattered, { q: 4, pins: { 4: 2 } }),
  "frustrated antiferromagnetic Potts": potts(kite, { q: 2, beta: -1.3 }),
  "antiferromagnetic Potts on a hub, at a huge beta": potts(hub, { q: 4, beta: -700, pins: { 5: 1, 6: 1 } }),
  "Potts with weights of both signs and 0": potts(kite, {
    q: 3,
    beta: 0.9,
    weights: { "0,1": -2, "1,2": 0, "3,4": 1.7 },
  }),
};

export const mrfModel = mrf(mixedTables);

export const isingModels = {
  "frustrated Ising with a zero coupling and fields": ising(kite, {
    beta: 0.6,
    weights: { "0,1": -1.3, "1,2": 0.4, "2,3": 0 },
    fields: { 0: 0.5, 4: -0.2 },
  }),
  "Ising with real couplings on a hub": ising(hub, {
    beta: 0.5,
    disorder: "gaussian",
    graphSeed: 1,
    field: 0.1,
  }),
  "Ising with 0/1 spins, pins and an offset": ising(irregular, {
    beta: 1.2,
    coupling: -1.5,
    field: 0.8,
    spins: "01",
    pins: { 1: 1, 5: 0 },
    offset: 3,
  }),
  "Ising on several components, with a pin at -1": ising(scattered, { beta: 0.7, pins: { 4: -1 } }),
  "Ising at a tiny beta": ising(kite, { beta: 1e-12, coupling: -1 }),
};
