import { listSides, type GeneratorData, type GeneratorSpec } from "./spec.ts";

/** The approximate number of vertices plus edges that a generator gives. */
export function estimateGraphSize(spec: GeneratorSpec, data: GeneratorData = {}): number {
  const { kind, values } = spec;
  const sides = listSides(spec);
  const edgesPerCell = { triangular: 3, honeycomb: 4 }[kind] ?? sides?.length;
  if (sides) return sides.reduce((product, side) => product * side, 1 + edgesPerCell!);
  const { n = data.points?.length ?? 0, min, max = n, exponent } = values;
  // The mean of a Pareto distribution, which diverges at exponent 2.
  const paretoMean = min * (1 + 1 / Math.max(0.1, exponent - 2));
  const meanDegree = kind === "complete" ? n : Math.min(max, values.d ?? (paretoMean || 4));
  return Array.from(data.degrees ?? []).reduce(
    (size, degree) => size + 1 + degree / 2,
    (kind === "bipartite" ? 2 : 1) * n * (1 + meanDegree / 2),
  );
}
