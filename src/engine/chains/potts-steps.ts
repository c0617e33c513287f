// The Potts moves that are shared by the scalar and the lane chains.
import { exp, expm1 } from "../../core/elementary.ts";
import { orderByKey } from "../../core/arrays.ts";
import { components } from "../../graph/components.ts";
import { edgeEnds, maxDegree } from "../../graph/graph.ts";
import { FREE, type BaseModel, type PottsModel } from "../../models/model.ts";
import type { Arena, Bytes, Ints, Kernels } from "../arena.ts";

type ClusterState = ReturnType<Kernels["createClusterState"]>;
export type HeatBath = ReturnType<Kernels["createHeatBath"]>;

/** A graph in an arena, with the kernels' index of each of the user's vertices. */
export interface ArenaGraph {
  offsets: Ints;
  neighbours: Ints;
  rank: Ints;
}

export const isFree = ({ pins }: BaseModel, vertex: number): boolean => !pins || pins[vertex] === FREE;

export interface SortedEdges {
  /** The user's index of each edge. */
  sites: Int32Array;
  ends: Ints;
}

/** The edges with their ends renumbered, sorted by the later end so that they read the state sequentially. */
export function sortEdges({ graph }: PottsModel, arena: Arena, { rank }: ArenaGraph): SortedEdges {
  const ends = arena.ints(2 * graph.edgeCount);
  const [originalEnds, ranks, { view }] = [edgeEnds(graph), rank.view, ends];
  const laterEnds = new Int32Array(graph.edgeCount);
  for (let e = 0; e < laterEnds.length; e++)
    laterEnds[e] = Math.max(ranks[originalEnds[2 * e]], ranks[originalEnds[2 * e + 1]]);
  const sites = orderByKey(laterEnds, graph.vertexCount);
  for (let i = 0; i < view.length; i++) view[i] = ranks[originalEnds[2 * sites[i >> 1] + (i & 1)]];
  return { sites, ends };
}

/** The free vertices of each component, and its edges from a free vertex to a pinned one: see shiftColours. */
function listComponents(
  model: PottsModel,
  rank: Int32Array,
): Record<"starts" | "members" | "tethers", ArrayLike<number>> {
  const { offsets, neighbours, vertexCount } = model.graph;
  const { count, vertices, starts: componentStarts } = components(model.graph);
  const starts = new Int32Array(2 * count + 2);
  const members = new Int32Array(vertexCount);
  const pinEdges: number[] = [];
  for (let c = 0, size = 0; c < count; c++) {
    for (let index = componentStarts[c]; index < componentStarts[c + 1]; index++) {
      const v = vertices[index];
      if (!isFree(model, v)) continue;
      members[size++] = rank[v];
      for (let i = offsets[v]; model.pins && i < offsets[v + 1]; i++) {
        if (!isFree(model, neighbours[i])) pinEdges.push(rank[v], rank[neighbours[i]]);
      }
    }
    starts[2 * c + 2] = size;
    starts[2 * c + 3] = pinEdges.length / 2;
  }
  return { starts, members, tethers: pinEdges };
}

/** Heat-bath, Swendsen-Wang and colour-shift moves on a state with `stride` chains. */
export class PottsSteps {
  readonly heatBath: HeatBath;
  private readonly maxExponent: number;
  private dropProbability = 1;
  private clusterState: ClusterState | undefined;
  private shiftArrays: { starts: Ints; members: Ints; pinEdges: Ints; shifts: Bytes } | undefined;

  constructor(
    private readonly model: PottsModel,
    private readonly arena: Arena,
    private readonly arenaGraph: ArenaGraph,
    private readonly stream: Ints,
    readonly colours: Bytes,
    private readonly stride: number,
  ) {
    const { q, graph, pins } = model;
    // The weight of a shift involves all the edges to pins, so its exponent can reach the edge count.
    this.maxExponent = Math.max(4, pins ? graph.edgeCount : maxDegree(graph));
    const scratch = [arena.floats(this.maxExponent + 1), arena.ints(2 * q + 4), arena.floats(q + 4)] as const;
    this.heatBath = arena.kernels.createHeatBath(
      stream,
      arenaGraph.offsets,
      arenaGraph.neighbours,
      q,
      ...scratch,
    );
    this.setBeta(model.beta);
  }

  setBeta(beta: number): void {
    this.dropProbability = exp(-beta);
    this.arena.kernels.setHeatBathParameters(
      this.heatBath,
      this.dropProbability,
      -expm1(-beta),
      this.maxExponent,
    );
  }

  /** The scratch state of the cluster kernels, which works on one chain at a time. */
  get clusters(): ClusterState {
    if (this.clusterState) return this.clusterState;
    const { arena, model } = this;
    const { vertexCount: n, edgeCount: m } = model.graph;
    const pinned = new Uint8Array(n);
    const rank = this.arenaGraph.rank.view;
    for (let v = 0; v < n; v++) pinned[rank[v]] = Number(!isFree(model, v));
    const { ends } = sortEdges(model, arena, this.arenaGraph);
    const scratch = [arena.ints(n + 1), arena.ints(m + 1), arena.bytes(n)] as const;
    return (this.clusterState = arena.kernels.createClusterState(
      this.stream,
      ends,
      n,
      m,
      model.q,
      arena.bytes(pinned),
      ...scratch,
    ));
  }

  stepClusters(lane: number, stepCount: number): void {
    this.arena.kernels.stepClusters(
      this.clusters,
      this.colours,
      this.stride,
      lane,
      this.dropProbability,
      stepCount,
    );
  }

  /** Shifts the colours of each component together, which single-site moves cannot do once it has ordered. */
  shiftColours(): void {
    const { arena, model } = this;
    if (!this.shiftArrays) {
      const componentArrays = listComponents(model, this.arenaGraph.rank.view);
      this.shiftArrays = {
        starts: arena.ints(componentArrays.starts),
        members: arena.ints(componentArrays.members),
        pinEdges: arena.ints(componentArrays.tethers),
        shifts: arena.bytes(this.stride),
      };
    }
    const { starts, members, pinEdges, shifts } = this.shiftArrays;
    arena.kernels.shiftColours(
      this.heatBath,
      this.colours,
      this.stride,
      components(model.graph).count,
      starts,
      members,
      pinEdges,
      shifts,
    );
  }
}
