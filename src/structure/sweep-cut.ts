import { degree, type Graph } from "../graph/graph.ts";

/** The vertices in order of their value, with the boundary and total degree of the first k at index k. */
export interface SweepCut {
  order: Int32Array;
  boundaries: Int32Array;
  volumes: Int32Array;
}

/** Above any vertex index. Values are rounded to as many levels, so that one native sort orders both. */
const LEVEL_COUNT = 2 ** 26;

export function computeSweepCut(graph: Graph, values: Float64Array): SweepCut {
  const { vertexCount: n, offsets, neighbours } = graph;
  const scale = values.reduce((max, value) => Math.max(max, Math.abs(value)), Number.MIN_VALUE);
  const keys = values
    .map((value, v) => Math.round((value / scale + 1) * (LEVEL_COUNT / 2)) * LEVEL_COUNT + v)
    .sort();
  const sweep = {
    order: new Int32Array(n),
    boundaries: new Int32Array(n + 1),
    volumes: new Int32Array(n + 1),
  };
  const isIncluded = new Uint8Array(n);
  for (let k = 0; k < n; k++) {
    const v = keys[k] - Math.floor(keys[k] / LEVEL_COUNT) * LEVEL_COUNT;
    let internalDegree = 0;
    for (let i = offsets[v]; i < offsets[v + 1]; i++) internalDegree += isIncluded[neighbours[i]];
    isIncluded[v] = 1;
    sweep.order[k] = v;
    sweep.boundaries[k + 1] = sweep.boundaries[k] + degree(graph, v) - 2 * internalDegree;
    sweep.volumes[k + 1] = sweep.volumes[k] + degree(graph, v);
  }
  return sweep;
}
