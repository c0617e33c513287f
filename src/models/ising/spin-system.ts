// The canonical form of an Ising model, which the kernels and searches read. It does not depend on beta.
import { memoise } from "../../core/memo.ts";
import { components } from "../../graph/components.ts";
import { edgeEnds, type Graph } from "../../graph/graph.ts";
import { subgraph } from "../../graph/subgraph.ts";
import { FREE } from "../model.ts";
import { getCoupling, getField, type IsingModel } from "./model.ts";

/**
 * E = constant - sum of couplings[e] s_u s_v - sum of fields[v] s_v, with s = 1 or -1. The vertices are the model's.
 * A pinned vertex has no edge and no field: they are part of its neighbours' fields and of the constant.
 */
export interface SpinSystem {
  /** The edges between free vertices whose coupling is not 0. */
  readonly graph: Graph;
  readonly couplings: Float64Array;
  readonly fields: Float64Array;
  readonly constant: number;
  readonly freeVertices: Int32Array;
}

function buildSpinSystem(model: IsingModel): SpinSystem {
  const { graph, pins } = model;
  const ends = edgeEnds(graph);
  const isBinary = model.spins === "01";
  const fields = new Float64Array(graph.vertexCount);
  const couplings = new Float64Array(graph.edgeCount);
  let constant = model.offset;
  // With x = (1 + s) / 2: h x = h / 2 + (h / 2) s, and J x y = (J / 4) (1 + s + t + s t).
  for (let v = 0; v < fields.length; v++) {
    fields[v] = getField(model, v) / (isBinary ? 2 : 1);
    if (isBinary) constant -= fields[v];
  }
  for (let e = 0; e < couplings.length; e++) {
    const u = ends[2 * e];
    const v = ends[2 * e + 1];
    const coupling = getCoupling(model, e) / (isBinary ? 4 : 1);
    if (isBinary) {
      constant -= coupling;
      fields[u] += coupling;
      fields[v] += coupling;
    }
    if (pins && pins[u] !== FREE) fields[v] += coupling * (2 * pins[u] - 1);
    else if (pins && pins[v] !== FREE) fields[u] += coupling * (2 * pins[v] - 1);
    else couplings[e] = coupling;
  }
  const freeVertices = new Int32Array(fields.length);
  let freeCount = 0;
  for (let v = 0; v < fields.length; v++) {
    if (!pins || pins[v] === FREE) freeVertices[freeCount++] = v;
    else {
      constant -= fields[v] * (2 * pins[v] - 1);
      fields[v] = 0;
    }
  }
  const isEveryEdgeKept = !couplings.includes(0);
  return {
    graph: isEveryEdgeKept
      ? graph
      : subgraph(
          graph,
          () => true,
          (e) => couplings[e] !== 0,
        ).graph,
    couplings: isEveryEdgeKept ? couplings : couplings.filter(Boolean),
    fields,
    constant,
    freeVertices: freeVertices.subarray(0, freeCount),
  };
}

const ENERGY_KEYS = ["coupling", "weights", "field", "fields", "spins", "offset", "pins"] as const;
const lastSystems = new WeakMap<Graph, { model: IsingModel; system: SpinSystem }>();

/** Copies of a model that differ only in beta share the result. Its arrays must not be changed. */
export function getSpinSystem(model: IsingModel): SpinSystem {
  const last = lastSystems.get(model.graph);
  if (last && ENERGY_KEYS.every((key) => last.model[key] === model[key])) return last.system;
  const system = buildSpinSystem(model);
  lastSystems.set(model.graph, { model, system });
  return system;
}

/** The coupling of each entry of `graph.neighbours`. */
export const getNeighbourCouplings: (system: SpinSystem) => Float64Array = memoise(
  ({ graph, couplings }: SpinSystem) => {
    const ends = edgeEnds(graph);
    const cursors = graph.offsets.slice();
    const values = new Float64Array(ends.length);
    // Edges are in lexicographic order, so each vertex meets its neighbours in ascending order.
    for (let i = 0; i < ends.length; i++) values[cursors[ends[i]]++] = couplings[i >> 1];
    return values;
  },
);

/** The root mean square, over the free vertices, of the local field when the spins are independent and uniform. */
export const getTypicalField: (system: SpinSystem) => number = memoise(
  ({ couplings, fields, freeVertices }: SpinSystem) => {
    let squares = 0;
    for (let e = 0; e < couplings.length; e++) squares += 2 * couplings[e] * couplings[e];
    for (let v = 0; v < fields.length; v++) squares += fields[v] * fields[v];
    return Math.sqrt(squares / (freeVertices.length || 1));
  },
);

export interface Gauge {
  /** A sign for each vertex. If the couplings are not frustrated, s_u s_v J_uv > 0 on every edge. */
  signs: Int8Array;
  /** The fraction of the sum of |J| that is on the edges that the signs leave unsatisfied. */
  frustration: number;
}

/** In breadth-first order, each vertex aligns with the local field of the vertices before it. */
export const findGauge: (system: SpinSystem) => Gauge = memoise((system: SpinSystem) => {
  const { offsets, neighbours, vertexCount } = system.graph;
  const couplings = getNeighbourCouplings(system);
  const signs = new Int8Array(vertexCount);
  let [total, satisfied] = [0, 0];
  for (const v of components(system.graph).vertices) {
    let field = 0;
    for (let i = offsets[v]; i < offsets[v + 1]; i++) {
      field += couplings[i] * signs[neighbours[i]];
      total += Math.abs(couplings[i] * signs[neighbours[i]]);
    }
    signs[v] = field < 0 ? -1 : 1;
    satisfied += Math.abs(field);
  }
  return { signs, frustration: total > 0 ? Math.max(0, 1 - satisfied / total) / 2 : 0 };
});
