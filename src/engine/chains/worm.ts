// Independent matchings under worm updates, one chain after another: see assembly/chains/worm.ts.
import { CYCLE_WORM, PATH_WORM, SHIFT_WORM } from "../../../assembly/chains/worm.ts";
import { sequence } from "../../core/arrays.ts";
import { findSides } from "../../graph/bipartition.ts";
import { edgeEnds, type Graph } from "../../graph/graph.ts";
import { computeVertexScaling } from "../../models/matching/scaling.ts";
import { getFugacity, type OccupancyModel } from "../../models/model.ts";
import { findPerfectMatching } from "../../graph/perfect-matching.ts";
import type { Arena, Floats, Ints, Kernels } from "../arena.ts";
import { BUNDLES, Chains, LANES, type Indicators, type Rows } from "./chains.ts";

/** The mean cost of each kind of worm in a sweep, in steps for each vertex. */
const STEPS_PER_VERTEX = 2;
/** Each chain costs in full, so on more vertices than this there are only 32: the fewest that give sound errors. */
const MAX_FULL_DEPTH_VERTICES = 32;

const getDepth = ({ vertexCount }: Graph): number =>
  vertexCount > MAX_FULL_DEPTH_VERTICES ? 2 : LANES / BUNDLES;
const getMaxLength = ({ vertexCount }: Graph): number => Math.min(2 ** 24, 1024 + 64 * vertexCount);

/**
 * The scaling ignores parity, so it all but closes the edges into an odd set of vertices that has a monomer. The shift
 * worms, which are not scaled, cross them. On a bipartite graph there are no such sets.
 */
function listWormKinds({ perfect, graph }: OccupancyModel): number[] {
  if (perfect) return [CYCLE_WORM];
  return findSides(graph) ? [CYCLE_WORM, PATH_WORM] : [CYCLE_WORM, PATH_WORM, SHIFT_WORM];
}

export function estimateWormSweepWork(model: OccupancyModel): number {
  const { vertexCount, edgeCount } = model.graph;
  const stepWork = edgeCount > 2 ** 19 ? 200 : edgeCount > 2 ** 15 ? 60 : 30;
  const kindWork = 100 + STEPS_PER_VERTEX * vertexCount * stepWork;
  return (
    2000 + 4 * edgeCount + (BUNDLES * getDepth(model.graph) + 1) * listWormKinds(model).length * kindWork
  );
}

export function estimateWormBytes({ graph }: OccupancyModel): number {
  const chainBytes = 4 * graph.vertexCount * (BUNDLES * getDepth(graph) + 1);
  return chainBytes + 88 * graph.vertexCount + 128 * graph.edgeCount + 4 * getMaxLength(graph);
}

interface WeightTable {
  arcs: Floats;
  rows: Floats;
  handle: ReturnType<Kernels["createWormWeights"]>;
}

/** The totals of the calibration chain for one kind of worm, and the fraction of an attempt that is carried over. */
interface Calibration {
  attemptCount: number;
  cost: number;
  remainder: number;
}

/**
 * A sweep must have a number of attempts that does not depend on the chain, yet a worm may take from 1 to many times n
 * steps. So one more chain, which is never measured, calibrates the number of attempts to a fixed mean cost.
 */
export class WormChains extends Chains<OccupancyModel> {
  private readonly worm: ReturnType<Kernels["createWorm"]>;
  /** For each chain and then the calibration chain, the slot that covers each vertex. */
  private readonly state: Ints;
  private readonly offsets: Ints;
  private readonly slots: Ints;
  private readonly slotEdges: Ints;
  private readonly scaled: WeightTable;
  private readonly unscaled: WeightTable | undefined;
  private readonly vectors: Ints;
  private calibrations: Calibration[] = [];

  constructor(
    private readonly model: OccupancyModel,
    arena: Arena,
  ) {
    const { graph } = model;
    const { vertexCount, edgeCount } = graph;
    arena.checkCapacity(estimateWormBytes(model));
    super(arena, getDepth(graph), new Int32Array(0), 0, edgeCount);
    const slotCount = vertexCount + 2 * edgeCount;
    this.state = arena.ints((this.chainCount + 1) * vertexCount);
    this.offsets = arena.ints(graph.offsets.map((offset, v) => offset + v));
    this.slots = arena.ints(2 * slotCount);
    this.slotEdges = arena.ints(slotCount);
    function createWeightTable(): WeightTable {
      const [arcs, rows] = [arena.floats(2 * slotCount), arena.floats(2 * vertexCount)];
      return { arcs, rows, handle: arena.kernels.createWormWeights(arcs, rows) };
    }
    this.scaled = createWeightTable();
    if (listWormKinds(model).includes(SHIFT_WORM)) this.unscaled = createWeightTable();
    this.vectors = arena.ints(4 * edgeCount);
    this.worm = this.kernels.createWorm(
      this.source.handle,
      vertexCount,
      this.offsets,
      this.slots,
      arena.ints(getMaxLength(graph) + 1),
      getMaxLength(graph),
    );
    this.writeSlots();
    this.setParameters(model);
  }

  setParameters(model: OccupancyModel): void {
    const factors = computeVertexScaling(model);
    this.writeWeights(this.scaled, model, factors, model.perfect ? 0 : 1);
    if (this.unscaled) this.writeWeights(this.unscaled, model, factors.fill(1), 0);
  }

  override reseed(seed: number, index: number): void {
    super.reseed(seed, index);
    // The base class seeds itself before the worm exists.
    if (this.worm) this.kernels.discardWormWords(this.worm);
    this.calibrations = [];
  }

  /** With no configurations, every chain is empty, or has the same perfect matching. */
  initialiseStates(configurations: readonly Uint8Array[] = []): void {
    const { graph, perfect } = this.model;
    const [state, offsets] = [this.state.view, this.offsets.view];
    const [slots, slotEdges] = [this.slots.view, this.slotEdges.view];
    const findSlots = (isUsed: (slot: number, v: number) => boolean): Int32Array =>
      sequence(graph.vertexCount).map((v) => {
        let slot = offsets[v + 1] - 1;
        while (slot > offsets[v] && !isUsed(slot, v)) slot--;
        return slot;
      });
    const states = configurations.map((spins) => findSlots((slot) => spins[slotEdges[slot]] === 1));
    if (states.length === 0) {
      const mates = perfect && findPerfectMatching(graph, sequence(graph.edgeCount));
      states.push(findSlots((slot, v) => mates?.[v] === slots[2 * slot]));
    }
    for (let chain = 0; chain <= this.chainCount; chain++)
      state.set(
        states[Math.floor((chain * states.length) / this.chainCount)] ?? states[0],
        chain * graph.vertexCount,
      );
  }

  override runSweeps(count = 1): void {
    const { kernels, worm, state, chainCount } = this;
    const { vertexCount } = this.model.graph;
    const targetCost = STEPS_PER_VERTEX * vertexCount;
    for (let sweep = 0; sweep < count; sweep++) {
      for (const kind of listWormKinds(this.model)) {
        const calibration = (this.calibrations[kind] ??= { attemptCount: 0, cost: 0, remainder: 0.5 });
        const weights = (kind === SHIFT_WORM ? this.unscaled! : this.scaled).handle;
        const base = chainCount * vertexCount;
        calibration.attemptCount += kernels.runWorms(
          worm,
          weights,
          state,
          base,
          kind,
          vertexCount,
          targetCost,
        );
        calibration.cost += kernels.getWormCost(worm);
        const quota = calibration.remainder + (targetCost * calibration.attemptCount) / calibration.cost;
        const attemptCount = Math.min(vertexCount, Math.floor(quota));
        calibration.remainder = quota % 1;
        for (let chain = 0; chain < chainCount; chain++)
          kernels.runWorms(worm, weights, state, chain * vertexCount, kind, attemptCount, Infinity);
      }
    }
  }

  getIndicators(): Indicators {
    const { worm, state, slotEdges, vectors, depth } = this;
    vectors.view.fill(0);
    for (let chain = 0; chain < this.chainCount; chain++) {
      const lane = 8 * Math.floor(chain / depth) + (chain % depth);
      this.kernels.markWormEdges(worm, state, chain * this.model.graph.vertexCount, slotEdges, vectors, lane);
    }
    return { vectors, count: this.freeSiteCount, sites: null };
  }

  exportRows(count: number): Rows {
    const { vertexCount, edgeCount } = this.model.graph;
    const [state, slotEdges] = [this.state.view, this.slotEdges.view];
    const rowBytes = Math.ceil(edgeCount / 8);
    const data = new Uint8Array(count * rowBytes);
    const statistics = new Float64Array(count);
    for (let chain = 0; chain < count; chain++) {
      for (let v = 0; v < vertexCount; v++) {
        const edge = slotEdges[state[chain * vertexCount + v]];
        if (edge < 0) continue;
        data[chain * rowBytes + (edge >> 3)] |= 1 << (edge & 7);
        statistics[chain] += 0.5;
      }
    }
    return { packed: true, sites: edgeCount, rowBytes, data, statistics };
  }

  createReplica(model: OccupancyModel): WormChains {
    return new WormChains(model, this.arena);
  }

  updateSites(): never {
    throw new Error("worm chains have no single-site update");
  }

  protected markChain(): never {
    throw new Error("worm chains are stored chain after chain, so a mask cannot select them");
  }

  protected getStateArrays(): Ints[] {
    return [this.state];
  }

  /** With `monomerWeight` 0, a head never selects its own monomer. */
  private writeWeights(
    table: WeightTable,
    model: OccupancyModel,
    factors: Float64Array,
    monomerWeight: number,
  ): void {
    const [offsets, slots, slotEdges] = [this.offsets.view, this.slots.view, this.slotEdges.view];
    const [arcs, rows] = [table.arcs.view, table.rows.view];
    for (let v = 0; v < factors.length; v++) {
      let [total, max] = [0, 0];
      for (let slot = offsets[v]; slot < offsets[v + 1]; slot++) {
        const edge = slotEdges[slot];
        const weight = edge < 0 ? monomerWeight : getFugacity(model, edge) * factors[slots[2 * slot]];
        arcs[2 * slot] = total;
        arcs[2 * slot + 1] = weight;
        total += weight;
        max = Math.max(max, weight);
      }
      for (let i = 2 * offsets[v]; i < 2 * offsets[v + 1]; i++) arcs[i] /= total;
      rows[2 * v] = factors[v];
      rows[2 * v + 1] = Math.min(0.5, max / total);
    }
  }

  private writeSlots(): void {
    const [slots, slotEdges] = [this.slots.view, this.slotEdges.view];
    const cursors = this.offsets.view.slice(0, -1);
    function linkSlots(slot: number, farVertex: number, farSlot: number, edge: number): void {
      slots[2 * slot] = farVertex;
      slots[2 * slot + 1] = farSlot;
      slotEdges[slot] = edge;
    }
    cursors.forEach((slot, v) => linkSlots(slot, v, slot, -1));
    const ends = edgeEnds(this.model.graph);
    for (let e = 0; e < this.freeSiteCount; e++) {
      const [u, v] = [ends[2 * e], ends[2 * e + 1]];
      linkSlots(++cursors[u], v, ++cursors[v], e);
      linkSlots(cursors[v], u, cursors[u], e);
    }
  }
}
