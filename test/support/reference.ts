import { readFileSync } from "node:fs";
import { hardcore, ising, matching, potts, toGraph } from "spinlane";

const readReferenceFile = (path) => readFileSync(new URL(`../reference/${path}`, import.meta.url), "utf8");

export const cases = JSON.parse(readReferenceFile("cases.json"));
export const analyses = JSON.parse(readReferenceFile("analysis.json"));
export const bethe = JSON.parse(readReferenceFile("bethe.json"));

export const createGraph = (vertexCount, pairs) => toGraph(pairs, { vertexCount });

/** A reference graph, with the library's index of each edge in the file's order. */
export function readReferenceGraph(path) {
  const [header, ...lines] = readReferenceFile(path).trim().split("\n");
  const pairs = lines.map((line) => line.split(" ").map(Number));
  const graph = createGraph(Number(header.split("=")[1]), pairs);
  const keys = pairs.map(([u, v]) => Math.min(u, v) * graph.vertexCount + Math.max(u, v));
  const edgeByKey = new Map(keys.toSorted((a, b) => a - b).map((key, edge) => [key, edge]));
  return { graph, edgeNumbers: keys.map((key) => edgeByKey.get(key)) };
}

export const readNamedGraph = (name) => readReferenceGraph(`graphs/${name}.edges`).graph;

/** An entry of cases.json with its model built, and its marginals in the library's order. */
export function readReferenceCase(id) {
  const entry = cases.find((candidate) => candidate.id === id);
  const { graph, edgeNumbers } = readReferenceGraph(entry.graph);
  const { lambda, lambdas, pinned, q, beta, coupling, field } = entry.params;
  const pins = pinned && [...pinned.occupied.map((v) => [v, 1]), ...pinned.unoccupied.map((v) => [v, 0])];
  const options = { lambda, weights: lambdas && Float64Array.from(lambdas), pins, q, beta, coupling, field };
  const marginals = entry.marginals && [...entry.marginals];
  if (marginals && !["hardcore", "ising"].includes(entry.model))
    edgeNumbers.forEach((e, i) => (marginals[e] = entry.marginals[i]));
  return { ...entry, marginals, model: { hardcore, ising, matching, potts }[entry.model](graph, options) };
}
