// Converts the options into a search, and estimates its work.
import * as v from "valibot";
import { orderByKey } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { booleanSchema, integerSchema, optionsSchema } from "../../core/schema.ts";
import type { Arena, Floats, Ints, Kernels } from "../../engine/arena.ts";
import { announceDuration, formatDuration } from "../../engine/duration.ts";
import { WORK_PER_SECOND, type Job } from "../../engine/job.ts";
import { runEntries } from "../../engine/run-options.ts";
import { components } from "../../graph/components.ts";
import { degreeSequence, edgeEnds, maxDegree, type Graph } from "../../graph/graph.ts";
import { findVertex } from "../../graph/names.ts";
import { resolveEdge, resolveSite, siteSchema, type SiteInput } from "../../models/sites.ts";
import { createSubsetSearch, type SubsetSearch } from "./search.ts";

export const subsetSchema = optionsSchema({
  /** The number of vertices in a set. Give this or `totalDegree`. */
  size: v.optional(integerSchema(1)),
  /** The sum of their degrees in the full graph. */
  totalDegree: v.optional(integerSchema(0)),
  /** Selects every non-empty set up to that size or total degree. */
  upTo: v.optional(booleanSchema),
  /** Only sets that contain this vertex, or either end of this edge (a pair, or `"u,v"`). Vertices are given by name. */
  root: v.optional(siteSchema),
  ...runEntries,
});

export type SubsetOptions = v.InferInput<typeof subsetSchema>;

/** Plain data, for worker threads. The fields are those of the kernel's search. */
export interface Request {
  offsets: Int32Array;
  neighbours: Int32Array;
  costs: Int32Array;
  minCost: number;
  unitCosts: boolean;
  budget: number;
  upTo: boolean;
  roots: Int32Array;
  slacks: Int32Array;
}

/** Above any total degree, and far enough below 2^31. */
const UNLIMITED = 2 ** 30;
/** About three hours of one core. */
const MAX_WORK = 1e13;
export const DEFERRED_CAPACITY = 4096;

function resolveRoots(graph: Graph, root: SiteInput): Int32Array {
  if (typeof root !== "object" && (findVertex(graph, root) >= 0 || !String(root).includes(",")))
    return Int32Array.of(resolveSite({ siteType: "vertex", graph }, root));
  const edge = resolveEdge(graph, root);
  return edgeEnds(graph).slice(2 * edge, 2 * edge + 2);
}

/** A search excludes earlier roots, so in this order it visits no vertex of higher degree than its root. */
function sortByDescendingDegree(graph: Graph, degrees: Int32Array): Int32Array {
  const highestDegree = maxDegree(graph);
  return orderByKey(
    degrees.map((degree) => highestDegree - degree),
    highestDegree + 1,
  );
}

/** For each root, the cost of its component without the earlier roots, minus the budget. */
function computeSlacks(graph: Graph, costs: Int32Array, roots: Int32Array, budget: number): Int32Array {
  const { count, labels } = components(graph);
  const excess = new Int32Array(count).fill(-budget);
  for (let u = 0; u < costs.length; u++) excess[labels[u]] += costs[u];
  return roots.map((root) => (excess[labels[root]] -= costs[root]) + costs[root]);
}

export function createRequest(
  graph: Graph,
  { size, totalDegree, upTo = false, root }: SubsetOptions,
): Request {
  if ((size === undefined) === (totalDegree === undefined))
    throw new InputError("exactly one of size and totalDegree is required");
  let budget = size ?? totalDegree!;
  const degrees = degreeSequence(graph);
  const roots = root === undefined ? sortByDescendingDegree(graph, degrees) : resolveRoots(graph, root);
  const highestDegree = maxDegree(graph);
  const isRegular = highestDegree > 0 && highestDegree * graph.vertexCount === 2 * graph.edgeCount;
  // On a regular graph a total degree is a size, for which there are closed forms.
  if (size === undefined && isRegular)
    budget = upTo || budget % highestDegree === 0 ? Math.floor(budget / highestDegree) : 0;
  budget = Math.min(budget, UNLIMITED);
  const unitCosts = size !== undefined || isRegular;
  const costs = unitCosts ? degrees.fill(1) : degrees;
  const minCost = unitCosts
    ? 1
    : costs.reduce((min, cost) => (cost > 0 && cost < min ? cost : min), highestDegree || 1);
  const slacks = upTo
    ? new Int32Array(roots.length).fill(UNLIMITED)
    : computeSlacks(graph, costs, roots, budget);
  const { offsets, neighbours } = graph;
  return { offsets, neighbours, costs, minCost, unitCosts, budget, upTo, roots, slacks };
}

export interface PreparedRequest {
  search: SubsetSearch["handle"];
  counter: ReturnType<Kernels["createSubsetCounter"]>;
  total: Floats;
  deferred: Ints;
}

export function getMaxSetSize({ budget, minCost, costs }: Request): number {
  return Math.min(costs.length, Math.floor(budget / minCost) + 1);
}

export function prepareRequest(arena: Arena, request: Request): PreparedRequest {
  const { offsets, neighbours, costs, roots, slacks, budget, minCost, upTo, unitCosts } = request;
  const arrays = {
    offsets: arena.ints(offsets),
    neighbours: arena.ints(neighbours),
    costs: arena.ints(costs),
  };
  const search = createSubsetSearch(arena, arrays, {
    maxSetSize: getMaxSetSize(request),
    roots: roots.length,
  });
  search.roots.view.set(roots);
  search.slacks.view.set(slacks);
  arena.kernels.startSubsetSearch(search.handle, roots.length, budget, minCost);
  const [pairCounts, total, deferred] = [
    arena.ints(costs.length),
    arena.floats(2),
    arena.ints(1 + 2 * DEFERRED_CAPACITY),
  ];
  const counter = arena.kernels.createSubsetCounter(
    search.handle,
    +upTo,
    +unitCosts,
    pairCounts,
    total,
    deferred,
  );
  return { search: search.handle, counter, total, deferred };
}

/**
 * Estimates the work of a request, and throws SIZE_LIMIT above MAX_WORK. `wordWork` is the work of listing one vertex
 * of one set, or 0 for counting. The estimate has a fixed seed, so the outcome is deterministic.
 */
export function checkEstimatedWork(
  arena: Arena,
  { counter }: PreparedRequest,
  wordWork: number,
  job: Job,
): number {
  const stream = arena.stream(0);
  const quickEstimate = arena.kernels.estimateSubsetWork(counter, stream, wordWork, 500, 5e7);
  const work =
    quickEstimate < WORK_PER_SECOND
      ? quickEstimate
      : arena.kernels.estimateSubsetWork(counter, stream, wordWork, 1e5, 2e8);
  const phase = wordWork > 0 ? "listing" : "counting";
  if (work > MAX_WORK) {
    throw new InputError(
      `${phase} these sets would take ${work > 1e20 ? "thousands of years or more" : `about ${formatDuration(work)}`} on one core, and the limit is ${formatDuration(MAX_WORK)}: ask for smaller sets, or give a root`,
      "SIZE_LIMIT",
    );
  }
  announceDuration(phase, work, job);
  return work;
}
