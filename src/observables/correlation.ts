// The two-site correlation against distance: along the axes of a torus, and else by graph distance.
import { orderByKey, sequence } from "../core/arrays.ts";
import { createStream, deriveSeed, shuffle } from "../core/random.ts";
import { edgeEnds, findEdge } from "../graph/graph.ts";
import { siteCount } from "../graph/sites.ts";
import { findTorusAxes, getCoordinate, translateVertex, type TorusAxis } from "../graph/torus-shape.ts";
import type { Estimate } from "../methods/method.ts";
import type { Model } from "../models/model.ts";
import { estimateCorrelationLength, getStructureFactorWork } from "./correlation-length.ts";
import { LOAD_WORK } from "./lane-reader.ts";
import type { Observable } from "./observable.ts";
import { estimatePairColumns, getCorrelationForm, PAIR_WORK, type PairColumns } from "./pairs.ts";

export interface CorrelationFields {
  /** The mean of the correlation that `pairs` gives, over the pairs of sites at each distance from 0. */
  correlation?: (Estimate & { distance: number })[];
  /** On a torus: the second-moment correlation length. */
  correlationLength?: Estimate;
}

/** Beyond this many pairs, each segment of the draws takes only those of its own random sample of origins. */
const MAX_PAIRS = 2 ** 16;

function listTorusPairs({ siteType, graph }: Model, axes: TorusAxis[], origins: Int32Array): PairColumns {
  const edges = edgeEnds(graph);
  const ends = new Int32Array(2 * origins.length * countTorusPartners(axes));
  const offsets = new Int32Array(Math.max(...axes.map(({ length }) => length >> 1)) + 2);
  const coordinates = axes.map((axis) => origins.map((origin) => getCoordinate(origin, axis)));
  let next = 0;
  function addVertexPairs({ stride, length }: TorusAxis, own: Int32Array, distance: number): void {
    // Without the divisions of translateVertex, which would cost more than the sums over the pairs do.
    for (let i = 0; i < origins.length; i++) {
      ends[next + 2 * i] = origins[i];
      ends[next + 2 * i + 1] =
        origins[i] + stride * (distance - (length & ((length - 1 - own[i] - distance) >> 31)));
    }
  }
  function addEdgePairs(axis: TorusAxis, distance: number): void {
    origins.forEach((edge, i) => {
      ends[next + 2 * i] = edge;
      ends[next + 2 * i + 1] = findEdge(
        graph,
        translateVertex(edges[2 * edge], axis, distance),
        translateVertex(edges[2 * edge + 1], axis, distance),
      );
    });
  }
  for (let distance = 0; distance + 1 < offsets.length; offsets[++distance] = next / 2) {
    for (const [index, axis] of axes.entries()) {
      if (2 * distance > axis.length) continue;
      if (siteType === "vertex") addVertexPairs(axis, coordinates[index], distance);
      else addEdgePairs(axis, distance);
      next += 2 * origins.length;
    }
  }
  return { ends, offsets };
}

const countTorusPartners = (axes: TorusAxis[]): number =>
  axes.reduce((sum, { length }) => sum + 1 + (length >> 1), 0);

/** The distance of every site from one site, or `unreachable`. Two edges that share a vertex are at distance 1. */
function computeDistances({ siteType, graph }: Model, origin: number, unreachable: number): Int32Array {
  const { offsets, neighbours } = graph;
  const edges = edgeEnds(graph);
  const distances = new Int32Array(graph.vertexCount).fill(unreachable);
  const queue = siteType === "vertex" ? [origin] : [edges[2 * origin], edges[2 * origin + 1]];
  for (const v of queue) distances[v] = 0;
  for (const v of queue) {
    for (let i = offsets[v]; i < offsets[v + 1]; i++) {
      if (distances[neighbours[i]] !== unreachable) continue;
      distances[neighbours[i]] = distances[v] + 1;
      queue.push(neighbours[i]);
    }
  }
  if (siteType === "vertex") return distances;
  return sequence(graph.edgeCount).map((edge) =>
    edge === origin
      ? 0
      : Math.min(unreachable, 1 + distances[edges[2 * edge]], 1 + distances[edges[2 * edge + 1]]),
  );
}

function listGraphPairs(model: Model, origins: Int32Array): PairColumns {
  const [n, unreachable] = [siteCount(model), model.graph.vertexCount];
  const distances = new Int32Array(origins.length * n);
  origins.forEach((origin, index) => distances.set(computeDistances(model, origin, unreachable), index * n));
  const order = orderByKey(distances, unreachable + 1);
  const ends = new Int32Array(2 * order.length);
  const offsets = [0];
  for (let i = 0; i < order.length && distances[order[i]] < unreachable; i++) {
    ends[2 * i] = origins[Math.floor(order[i] / n)];
    ends[2 * i + 1] = order[i] % n;
    offsets[distances[order[i]] + 1] = i + 1;
  }
  return { ends, offsets: Int32Array.from(offsets) };
}

export function createCorrelationObservable(model: Model): Observable {
  const form = getCorrelationForm(model, "correlation");
  const n = siteCount(model);
  const axes = findTorusAxes(model.graph);
  const lengthAxes = model.siteType === "vertex" ? axes : null;
  const partnerCount = axes ? countTorusPartners(axes) : n;
  const originCount = Math.min(n, Math.ceil(MAX_PAIRS / partnerCount));
  const listPairs = (origins: Int32Array): PairColumns =>
    axes ? listTorusPairs(model, axes, origins) : listGraphPairs(model, origins);
  let allPairs: PairColumns | undefined;
  return {
    errorFields: lengthAxes ? ["correlation", "correlationLength"] : ["correlation"],
    sites: "all",
    rowWork:
      (form.isCentred ? 3 : 1) * LOAD_WORK * n +
      PAIR_WORK * originCount * partnerCount +
      (lengthAxes ? getStructureFactorWork(n, lengthAxes, form) : 0),
    async estimateFields(draws, job): Promise<CorrelationFields> {
      const stream = createStream(deriveSeed(job.seed, "origins"));
      const sites = sequence(n);
      let segment = 0;
      const listSegmentPairs = (): PairColumns => {
        if (originCount === n) return (allPairs ??= listPairs(sites));
        // Consecutive segments take disjoint origins while the sites last.
        const index = segment++ % Math.floor(n / originCount);
        if (index === 0) shuffle(stream, sites, 0, n);
        return listPairs(sites.subarray(index * originCount, (index + 1) * originCount));
      };
      const estimates = await estimatePairColumns(draws, form, listSegmentPairs, job);
      const correlationLength =
        lengthAxes && (await estimateCorrelationLength(draws, form, lengthAxes, estimates[1]!, job));
      return {
        correlation: estimates.flatMap((estimate, distance) => (estimate ? [{ distance, ...estimate }] : [])),
        ...(correlationLength && { correlationLength }),
      };
    },
  };
}
