// Bounding chains for random-scan Glauber dynamics. After coalescence, every initial state has reached the same state.
import { countBits } from "../../../assembly/machine.portable.ts";
import { sequence } from "../../core/arrays.ts";
import { exp } from "../../core/elementary.ts";
import type { Arena, Ints } from "../../engine/arena.ts";
import { LANES } from "../../engine/chains/chains.ts";
import { createEdgeLayout, createVertexLayout } from "../../engine/chains/layout.ts";
import { HardcoreChains, MatchingChains } from "../../engine/chains/occupancy.ts";
import { getBranchingNumber, maxDegree } from "../../graph/graph.ts";
import { FREE, type Model, type OccupancyModel, type PottsModel } from "../../models/model.ts";
import { isOccupancyModel } from "../../models/registry.ts";
import { runRandomScan } from "./random-scan.ts";

export interface Coupling {
  /** How many bounding chains run together. */
  size: number;
  /** Makes every site undecided. The run then depends only on `seed` and `index`. */
  resetBounds(seed: number, index: number): void;
  advance(steps: number): void;
  /** The number of chains that have not coalesced. */
  countUncoalesced(): number;
  /** How many sites are undecided, summed over the chains. */
  countUndecided(): number;
}

class MatchingBounds extends MatchingChains {
  private readonly offsets: Ints;
  private readonly incident: Ints;

  constructor(model: OccupancyModel, arena: Arena) {
    super(model, arena, createEdgeLayout(model.graph, arena), true);
    this.offsets = arena.ints(model.graph.offsets);
    this.incident = arena.ints(2 * this.freeSiteCount);
    const next = model.graph.offsets.slice();
    const { view } = this.incident;
    this.layout.ends.view.forEach((v, half) => (view[next[v]++] = half >> 1));
  }

  updateBounds(sites: Ints, from: number, to: number): void {
    this.kernels.prefetchEdgeRows(this.offsets, this.incident, this.layout.ends, sites, from, to);
    this.kernels.updateMatchingBounds(
      this.sampler,
      this.offsets,
      this.incident,
      this.layout.ends,
      this.vectors,
      sites,
      from,
      to,
    );
  }
}

function createOccupancyCoupling(model: OccupancyModel, arena: Arena): Coupling {
  const chains =
    model.siteType === "vertex"
      ? new HardcoreChains(model, arena, createVertexLayout(model.graph, arena), true)
      : new MatchingBounds(model, arena);
  const lanes = arena.ints(LANES / 32);
  return {
    size: LANES,
    resetBounds(seed, index) {
      chains.reseed(seed, index);
      chains.initialiseBounds();
    },
    advance: (steps) =>
      runRandomScan(chains, steps, (sites, from, to) => chains.updateBounds(sites, from, to)),
    countUncoalesced() {
      arena.kernels.findUncoalescedLanes(chains.getIndicators().vectors, chains.freeSiteCount, lanes);
      return lanes.view.reduce((sum, word) => sum + countBits(word), 0);
    },
    countUndecided: () => chains.countUndecided(),
  };
}

function createPottsCoupling({ graph, q, beta, pins }: PottsModel, arena: Arena): Coupling {
  const start = sequence(graph.vertexCount).map((v) => (pins && pins[v] !== FREE ? pins[v] : q));
  const free = sequence(graph.vertexCount).filter((v) => start[v] === q);
  const powers = arena.floats(Array.from({ length: maxDegree(graph) + 1 }, (_, k) => exp(-beta * k)));
  const [stream, offsets, neighbours, counts, colours, sites] = [
    4,
    graph.offsets,
    graph.neighbours,
    q + 1,
    start,
    free,
  ].map((contents) => arena.ints(contents));
  let unknown = 0;
  return {
    size: 1,
    resetBounds(seed, index) {
      arena.kernels.seedStream(stream, seed, index);
      colours.view.set(start);
      unknown = free.length;
    },
    advance(steps) {
      unknown += arena.kernels.updatePottsBounds(
        stream,
        offsets,
        neighbours,
        q,
        powers,
        counts,
        colours,
        sites,
        free.length,
        steps,
      );
    },
    countUncoalesced: () => Math.min(1, unknown),
    countUndecided: () => unknown,
  };
}

/** The work of one step of a coupling. */
export function estimateCouplingWork(model: Model): number {
  const { siteType, graph } = model;
  const memoryCost = graph.edgeCount > 2 ** 19 ? 12 : 2;
  const meanDegree = (2 * graph.edgeCount) / graph.vertexCount;
  if (siteType === "edge") return 40 + 2 * memoryCost * (1 + getBranchingNumber(graph));
  return 20 + memoryCost * meanDegree + (isOccupancyModel(model) ? 0 : 5 * (model as PottsModel).q);
}

export function createCoupling(model: Model, arena: Arena): Coupling {
  return isOccupancyModel(model)
    ? createOccupancyCoupling(model, arena)
    : createPottsCoupling(model as PottsModel, arena);
}
