// The cases for calibrating errors: briefly in the tests, and at length in bench/coverage.ts.
import { mrf, potts } from "spinlane";
import { enumerateModel } from "./enumerate.ts";
import { mixedTables } from "./mixed-tables.ts";
import { readNamedGraph, readReferenceCase } from "./reference.ts";

const enumerateCase = (model, tables) => ({ model, mean: enumerateModel(model, tables).mean });

const ENUMERATED_CASES = {
  "potts-petersen-q2-b-1.2": () => enumerateCase(potts(readNamedGraph("petersen"), { q: 2, beta: -1.2 })),
  "mrf-mixed": () => enumerateCase(mrf(mixedTables), mixedTables),
};

/** The model and the exact mean of a case. */
export const readCoverageCase = (id) => ENUMERATED_CASES[id]?.() ?? readReferenceCase(id);

export const COVERAGE_CASES = [
  ["hardcore-gnp-n60-d5-l0.7", ["cftp", "glauber", "tempering"]],
  ["hardcore-regular-3-n30-l1-pinned", ["cftp", "glauber", "tempering"]],
  ["hardcore-gnp-n30-d3-fields", ["cftp", "glauber"]],
  ["hardcore-regular-3-n60-l3", ["glauber"]],
  ["matching-petersen-l1", ["cftp", "glauber", "tempering"]],
  ["matching-gnp-n100-d3-l0.5", ["cftp", "glauber"]],
  ["matching-regular-3-n60-l10", ["glauber", "tempering", "cliques", "worm"]],
  ["potts-regular-3-n12-q3-b1.6", ["glauber", "swendsen-wang", "tempering"]],
  ["potts-torus-6x6-q2-b0.9", ["glauber", "swendsen-wang", "tempering"]],
  ["potts-regular-3-n60-q3-b2", ["glauber", "swendsen-wang"]],
  ["ising-torus-6x6-b0.45", ["glauber", "swendsen-wang", "tempering"]],
  ["ising-petersen-b0.4-j-1-h0.3", ["cftp", "glauber"]],
  ["potts-petersen-q2-b-1.2", ["glauber", "kempe"]],
  ["mrf-mixed", ["glauber"]],
].flatMap(([id, methods]) => methods.map((method) => [id, method]));

/** Half a second a seed, so for the long run only. On the other small cases these methods fall back to elimination. */
export const POLYMER_COVERAGE_CASES = ["polymer", "polymer-enumerate"].map((method) => [
  "potts-hub-n30-deg12-q3-b2.5",
  method,
]);
