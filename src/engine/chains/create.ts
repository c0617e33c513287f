// Selects the kernels for a model by the structure of its factors.
import { COMPACT_LANES } from "../../../assembly/chains/compact-lanes.ts";
import { degree } from "../../graph/graph.ts";
import { siteCount } from "../../graph/sites.ts";
import type { Model, OccupancyModel, PottsModel } from "../../models/model.ts";
import { getFactors, hasCapability, isOccupancyModel } from "../../models/registry.ts";
import type { Arena } from "../arena.ts";
import { BUNDLES, LANES, type Chains } from "./chains.ts";
import { COMPACT_DEPTH, CompactHardcoreChains, CompactMatchingChains } from "./compact.ts";
import { CouplingChains, hasOneRepulsiveCoupling } from "./couplings.ts";
import { FactorChain, FactorChains } from "./factors.ts";
import { isingKernels } from "./ising/index.ts";
import { createEdgeLayout, createVertexLayout } from "./layout.ts";
import { NarrowBoundedChains, HardcoreChains, MatchingChains, type OccupancyChains } from "./occupancy.ts";
import { PottsChains } from "./potts.ts";
import { HardcoreChain, MatchingChain, PottsChain, type SingleChain } from "./single.ts";

export const FULL_DEPTH = LANES / BUNDLES;

/** `boundedLanes` chains have space for bounds: 0, LANES, or on vertices NARROW_LANES or COMPACT_LANES. `vertexOrder` replaces the order of a sweep. */
export function createOccupancyChains(
  model: OccupancyModel,
  arena: Arena,
  boundedLanes = 0,
  vertexOrder?: Int32Array,
): OccupancyChains {
  const hasBounds = boundedLanes > 0;
  arena.checkCapacity(estimateChainBytes(model) + (hasBounds ? estimateStateBytes(model) : 0));
  if (model.siteType === "edge")
    return new MatchingChains(model, arena, createEdgeLayout(model.graph, arena), hasBounds);
  const layout = createVertexLayout(model.graph, arena, vertexOrder);
  if (boundedLanes === COMPACT_LANES) return new CompactHardcoreChains(model, arena, layout);
  return hasBounds && boundedLanes < LANES
    ? new NarrowBoundedChains(model, arena, layout)
    : new HardcoreChains(model, arena, layout, hasBounds);
}

/** The kernels for one structure of factors, and their costs. `depth` is the number of chains in each bundle. */
export interface KernelFamily<M> {
  createChains(model: M, arena: Arena, depth: number): Chains;
  createSingleChain(model: M, arena: Arena, isRandomScan: boolean): SingleChain;
  getStateBytes(model: M, depth: number): number;
  /** The memory for each edge, beyond the state. */
  edgeBytes: number;
  /** `loadWork` is the work of a load from a random site. */
  getSweepWork(model: M, depth: number, loadWork: number): number;
  getSingleSweepWork(model: M): number;
}

const exclusionKernels: KernelFamily<OccupancyModel> = {
  createChains(model, arena, depth) {
    if (depth !== COMPACT_DEPTH) return createOccupancyChains(model, arena);
    return model.siteType === "vertex"
      ? new CompactHardcoreChains(model, arena, createVertexLayout(model.graph, arena))
      : new CompactMatchingChains(model, arena, createEdgeLayout(model.graph, arena));
  },
  createSingleChain: (model, ...rest) =>
    new (model.siteType === "vertex" ? HardcoreChain : MatchingChain)(model, ...rest),
  getStateBytes: ({ siteType, graph }) =>
    BUNDLES * (graph.vertexCount + (siteType === "edge" ? graph.edgeCount : 0)),
  edgeBytes: 8,
  getSweepWork: (model, depth, loadWork) =>
    siteCount(model) * (model.weights ? 11 : depth === COMPACT_DEPTH ? 3 : 6) +
    2 * model.graph.edgeCount * (depth === COMPACT_DEPTH ? Math.min(1.2, loadWork) : loadWork),
  getSingleSweepWork: (model) => 5 * siteCount(model) + model.graph.edgeCount,
};

const pottsKernels: KernelFamily<PottsModel> = {
  createChains: (model, arena, depth) =>
    new PottsChains(model, arena, createVertexLayout(model.graph, arena), depth),
  createSingleChain: (...parameters) => new PottsChain(...parameters),
  getStateBytes: ({ graph }, depth) => BUNDLES * depth * graph.vertexCount,
  edgeBytes: 32,
  getSweepWork({ graph, q }, depth, loadWork) {
    let work = 0;
    for (let v = 0; v < graph.vertexCount; v++) {
      const d = degree(graph, v);
      const candidateCount = Math.min(q, d + 1);
      work += candidateCount <= 32 && d < 256 ? 6 + candidateCount * (2 + d / 3) : 16 * (10 + 3 * d);
    }
    return depth * (work + graph.edgeCount * loadWork);
  },
  getSingleSweepWork: ({ graph }) => 12 * graph.vertexCount + 6 * graph.edgeCount,
};

/** The sum over the vertices of `getWork(number of states, degree)`. */
function sumVertexWork(model: Model, getWork: (stateCount: number, degree: number) => number): number {
  return getFactors(model).stateCounts.reduce(
    (sum, count, v) => sum + getWork(count, degree(model.graph, v)),
    0,
  );
}

const factorKernels: KernelFamily<Model> = {
  createChains: (model, arena, depth) =>
    new FactorChains(model, arena, createVertexLayout(model.graph, arena), depth),
  createSingleChain: (...parameters) => new FactorChain(...parameters),
  getStateBytes: ({ graph }, depth) => BUNDLES * depth * graph.vertexCount,
  edgeBytes: 64,
  getSweepWork: (model, depth, loadWork) =>
    depth *
    (BUNDLES * sumVertexWork(model, (count, d) => 2 + 1.2 * count + 0.6 * d * Math.ceil(count / 4)) +
      model.graph.edgeCount * loadWork),
  getSingleSweepWork: (model) => sumVertexWork(model, (count, d) => 10 + count * (8 + d)),
};

const couplingKernels: KernelFamily<Model> = {
  ...factorKernels,
  createChains: (model, arena, depth) =>
    new CouplingChains(model, arena, createVertexLayout(model.graph, arena), depth),
  getSweepWork(model, depth, loadWork) {
    if (getFactors(model).stateCounts[0] > 32 || !hasOneRepulsiveCoupling(model))
      return factorKernels.getSweepWork(model, depth, loadWork);
    return depth * (sumVertexWork(model, (q, d) => 8 + q * (3 + d / 2)) + model.graph.edgeCount * loadWork);
  },
};

function selectKernels(model: Model): KernelFamily<Model> {
  if (isOccupancyModel(model)) return exclusionKernels;
  if (hasCapability(model, "binary-spins")) return isingKernels;
  if (hasCapability(model, "potts-couplings")) return couplingKernels;
  return hasCapability(model, "ferromagnetic") ? pottsKernels : factorKernels;
}

/** Chains for a reduced model. Bit-sliced chains have the full depth, or for exclusion models COMPACT_DEPTH. */
export function createChains(model: Model, arena: Arena, depth = FULL_DEPTH): Chains {
  arena.checkCapacity(estimateChainBytes(model, depth));
  return selectKernels(model).createChains(model, arena, depth);
}

/** One chain for a reduced model. It updates uniformly random sites, or else sites in order. */
export function createSingleChain(model: Model, arena: Arena, isRandomScan: boolean): SingleChain {
  return selectKernels(model).createSingleChain(model, arena, isRandomScan);
}

export function estimateStateBytes(model: Model, depth = FULL_DEPTH): number {
  return selectKernels(model).getStateBytes(model, depth);
}

/** The memory of one set of chains, with its copy of the graph. */
export function estimateChainBytes(model: Model, depth = FULL_DEPTH): number {
  return (
    estimateStateBytes(model, depth) +
    24 * siteCount(model) +
    selectKernels(model).edgeBytes * model.graph.edgeCount
  );
}

/** The work of a call into the kernels, however small the graph. */
const CALL_WORK = 400;

/** The work of one sweep of all the chains. Loads are slower once the state has outgrown the caches. */
export function estimateSweepWork(model: Model, depth = FULL_DEPTH): number {
  return (
    CALL_WORK +
    selectKernels(model).getSweepWork(model, depth, estimateStateBytes(model, depth) > 2 ** 24 ? 4 : 0.7)
  );
}

/** The work of one sweep of a single chain. */
export function estimateSingleSweepWork(model: Model): number {
  return (model.graph.vertexCount > 2 ** 18 ? 3 : 1) * selectKernels(model).getSingleSweepWork(model);
}

/** The work of one Swendsen-Wang step of one chain. */
export function estimateClusterWork({ graph }: Model): number {
  return CALL_WORK + (graph.vertexCount > 2 ** 19 ? 2 : 1) * (6 * graph.vertexCount + 10 * graph.edgeCount);
}
