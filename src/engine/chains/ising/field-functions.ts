// The neighbours and local field functions of a spin system, as the lane kernels read them: see assembly/ising/lanes.ts.
import { INDEX_GROUPS, NOISE_CELLS, PLANES } from "../../../../assembly/ising/scratch.ts";
import { RECORD_WORDS } from "../../../../assembly/ising/tables.ts";
import { orderByKey } from "../../../core/arrays.ts";
import { memoise } from "../../../core/memo.ts";
import { degreeSequence, maxDegree, type Graph } from "../../../graph/graph.ts";
import { getNeighbourCouplings, type SpinSystem } from "../../../models/ising/spin-system.ts";
import type { Arena, Floats, Ints } from "../../arena.ts";
import { computeSweepOrder } from "../layout.ts";

/** By vertex: its degree, or if its couplings have one size the number of binary digits of its degree. */
export const countPlanes: (system: SpinSystem) => Int32Array = memoise((system: SpinSystem) => {
  const { offsets, vertexCount } = system.graph;
  const couplings = getNeighbourCouplings(system);
  const counts = new Int32Array(vertexCount);
  for (let v = 0; v < vertexCount; v++) {
    const [start, end] = [offsets[v], offsets[v + 1]];
    let next = start;
    while (next < end && Math.abs(couplings[next]) === Math.abs(couplings[start])) next++;
    counts[v] = next === end ? 32 - Math.clz32(end - start) : end - start;
  }
  return counts;
});

export interface VertexOrder {
  /** The user's index of each of the kernels' vertices, and the inverse permutation. */
  sites: Int32Array;
  rank: Int32Array;
}

/** A larger graph is in breadth-first order, in which consecutive vertices are seldom adjacent. */
const MAX_COLOURED_SIZE = 8192;

/** By degree, then by a greedy colouring. An update that reads the previous one's result cannot overlap with it. */
function orderByColour(graph: Graph): Int32Array {
  const colours = new Int32Array(graph.vertexCount);
  const lastBlocker = new Int32Array(maxDegree(graph) + 1).fill(-1);
  for (let v = 0; v < colours.length; v++) {
    for (let i = graph.offsets[v]; i < graph.offsets[v + 1] && graph.neighbours[i] < v; i++)
      lastBlocker[colours[graph.neighbours[i]]] = v;
    while (lastBlocker[colours[v]] === v) colours[v]++;
  }
  return orderByKey(degreeSequence(graph), lastBlocker.length, orderByKey(colours, lastBlocker.length));
}

export const getVertexOrder: (system: SpinSystem) => VertexOrder = memoise(({ graph }: SpinSystem) => {
  const sites = graph.vertexCount > MAX_COLOURED_SIZE ? computeSweepOrder(graph) : orderByColour(graph);
  const rank = new Int32Array(sites.length);
  for (let i = 0; i < sites.length; i++) rank[sites[i]] = i;
  return { sites, rank };
});

/** The arrays of IsingLanes that do not depend on beta, which replicas share. */
export interface FieldFunctions {
  offsets: Ints;
  entries: Ints;
  vertexRecords: Ints;
  /** Each set of chains copies these, since their shifts depend on beta. */
  records: Int32Array;
  terms: Floats;
  tableWords: number;
  noise: Ints;
  scratch: Ints;
}

function listRecords(system: SpinSystem): {
  vertexRecords: Int32Array;
  records: number[];
  terms: number[];
  tableWords: number;
} {
  const { offsets } = system.graph;
  const couplings = getNeighbourCouplings(system);
  const planeCounts = countPlanes(system);
  const { sites } = getVertexOrder(system);
  const vertexRecords = new Int32Array(sites.length);
  const [records, terms]: number[][] = [[], []];
  let tableWords = 0;
  let previous = { degree: -1, size: 0, field: 0 };
  for (let i = 0; i < sites.length; i++) {
    const v = sites[i];
    const start = offsets[v];
    const degree = offsets[v + 1] - start;
    const field = system.fields[v];
    const isCounted = planeCounts[v] < degree || degree < 2;
    const size = degree > 0 ? Math.abs(couplings[start]) : 0;
    // Vertices are sorted by degree, so those with the same function are consecutive.
    if (!isCounted || degree !== previous.degree || size !== previous.size || field !== previous.field) {
      records.push(terms.length, planeCounts[v], tableWords, 0);
      tableWords += 8 * Math.max(1, Math.ceil(planeCounts[v] / 4));
      const first = terms.push(isCounted ? field - degree * size : field) - 1;
      for (let plane = 0; plane < planeCounts[v]; plane++) {
        const term = isCounted ? size * 2 ** plane : Math.abs(couplings[start + plane]);
        terms.push(2 * term);
        if (!isCounted) terms[first] -= term;
      }
      previous = { degree: isCounted ? degree : -1, size, field };
    }
    vertexRecords[i] = records.length - RECORD_WORDS;
  }
  return { vertexRecords, records, terms, tableWords };
}

/**
 * With `copyCount` 2, these are the functions of the bounding chain: vertex i is a lower bound and vertex n + i an
 * upper bound, and an edge with a negative coupling joins a lower bound to an upper one.
 */
export function createFieldFunctions(system: SpinSystem, arena: Arena, copyCount: 1 | 2 = 1): FieldFunctions {
  const { graph } = system;
  const n = graph.vertexCount;
  const { sites, rank } = getVertexOrder(system);
  const couplings = getNeighbourCouplings(system);
  const { vertexRecords, records, terms, tableWords } = listRecords(system);
  const maxPlaneCount = countPlanes(system).reduce((max, count) => Math.max(max, count), 0);
  const functions = {
    offsets: arena.ints(copyCount * n + 1),
    entries: arena.ints(copyCount * 2 * graph.edgeCount),
    vertexRecords: arena.ints(copyCount * n),
    records: Int32Array.from(records),
    terms: arena.floats(terms),
    tableWords,
    noise: arena.ints(NOISE_CELLS),
    scratch: arena.ints(PLANES + 4 * (maxPlaneCount + 4 * INDEX_GROUPS)),
  };
  const [offsets, entries] = [functions.offsets.view, functions.entries.view];
  for (let copy = 0, entryCount = 0; copy < copyCount; copy++) {
    functions.vertexRecords.view.set(vertexRecords, copy * n);
    for (let i = 0; i < n; i++) {
      for (let next = graph.offsets[sites[i]], end = graph.offsets[sites[i] + 1]; next < end; next++) {
        const isNegative = Number(couplings[next] < 0);
        const neighbour = ((copy ^ isNegative) & (copyCount - 1)) * n + rank[graph.neighbours[next]];
        entries[entryCount++] = 16 * neighbour + isNegative;
      }
      offsets[copy * n + i + 1] = entryCount;
    }
  }
  arena.kernels.initialiseIsingScratch(functions.scratch);
  if (maxPlaneCount > 4) arena.kernels.writeNoiseCells(functions.noise);
  return functions;
}
