// Chains for a model with general pairwise factors.
import { sequence } from "../../core/arrays.ts";
import { NoAnswerError } from "../../core/errors.ts";
import { memoise } from "../../core/memo.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { forEachEdgeTable } from "../../models/factors.ts";
import { findDefaultState } from "../../models/feasible-state.ts";
import type { Model } from "../../models/model.ts";
import { getDefinition, getFactors, hasCapability } from "../../models/registry.ts";
import type { Arena, Bytes, Floats, Ints } from "../arena.ts";
import { ByteChains } from "./bytes.ts";
import { BUNDLES, type Chains, type Indicators } from "./chains.ts";
import { createRowLayout, FactorRows, padRowLength, type RowLayout } from "./factor-rows.ts";
import type { VertexLayout } from "./layout.ts";
import { isFree } from "./potts-steps.ts";
import { SingleChain } from "./single.ts";

const getDefaultState = memoise(findDefaultState);
const hasZeros = memoise((logWeights: Float64Array) => logWeights.includes(-Infinity));

/**
 * Two pairs for each vertex: with a vertex at distance 2, and with an arbitrary or a pinned one. Whether a pair has one colour tells
 * frozen colourings apart, where no edge does, and does not change when the colours are permuted.
 */
function listProbePairs(model: Model): Int32Array {
  const { vertexCount, offsets, neighbours } = model.graph;
  const pinned = sequence(vertexCount).filter((v) => !isFree(model, v));
  const pickNeighbour = (v: number, key: number): number =>
    offsets[v + 1] > offsets[v] ? neighbours[offsets[v] + (key % (offsets[v + 1] - offsets[v]))] : v;
  const pairs = new Int32Array(4 * vertexCount);
  for (let v = 0; v < vertexCount; v++) {
    const middle = pickNeighbour(v, v);
    const near = pickNeighbour(middle, v);
    pairs[4 * v] = pairs[4 * v + 2] = v;
    pairs[4 * v + 1] = near === v ? pickNeighbour(middle, v + 1) : near;
    const fraction = ((v + 1) * 0.6180339887498949) % 1;
    pairs[4 * v + 3] =
      pinned.length > 0 && v % 3 > 0
        ? pinned[Math.floor(fraction * pinned.length)]
        : Math.floor(fraction * vertexCount);
  }
  return pairs;
}

/** What replicas share. */
interface SharedArrays {
  rowLayout: RowLayout;
  /** The non-zero terms of the statistic: see addTableTerms. */
  terms: Ints;
  statisticTables: Floats;
  sums: Floats;
  scratch: Ints;
  pairs?: Ints;
  indicatorVectors?: Ints;
}

function createSharedArrays(model: Model, arena: Arena, layout: VertexLayout, depth: number): SharedArrays {
  const factors = getFactors(model);
  const { stateCounts, vertexOffsets, statistics } = factors;
  const terms = new Int32Array(4 * (model.graph.vertexCount + model.graph.edgeCount));
  const rank = layout.rank.view;
  let length = 0;
  function addTerm(u: number, v: number, offset: number, rowLength: number, size: number): void {
    let index = offset;
    while (index < offset + size && statistics[index] === 0) index++;
    if (index < offset + size) terms.set([rank[u], rank[v], offset, rowLength], (length += 4) - 4);
  }
  stateCounts.forEach((count, v) => addTerm(v, v, vertexOffsets[v], 0, count));
  forEachEdgeTable(model.graph, factors, (u, v, offset) =>
    addTerm(u, v, offset, stateCounts[v], stateCounts[u] * stateCounts[v]),
  );
  return {
    rowLayout: createRowLayout(model, arena, layout),
    terms: arena.ints(terms.subarray(0, length)),
    statisticTables: arena.floats(statistics),
    sums: arena.floats(BUNDLES * depth),
    scratch: arena.ints(16 + BUNDLES * depth * padRowLength(getDefinition(model).getStateCount(model))),
  };
}

export class FactorChains extends ByteChains<Model> {
  protected readonly rows: FactorRows;
  protected currentModel: Model;
  /** Whether some chain may have come from a model whose hard constraints were relaxed. */
  private mayBeInfeasible = false;
  private logWeights: Floats | undefined;

  constructor(
    model: Model,
    arena: Arena,
    layout: VertexLayout,
    depth: number,
    protected readonly shared = createSharedArrays(model, arena, layout, depth),
  ) {
    super(model, arena, layout, depth);
    this.rows = new FactorRows(arena, layout, shared.rowLayout, this.source.stream);
    this.rows.setParameters((this.currentModel = model));
  }

  setParameters(model: Model): void {
    this.rows.setParameters((this.currentModel = model));
    this.mayBeInfeasible = true;
  }

  override exchangeChains(other: Chains, isSwapped: (chain: number) => boolean): void {
    super.exchangeChains(other, isSwapped);
    this.mayBeInfeasible = (other as FactorChains).mayBeInfeasible = true;
  }

  /** A violated constraint has a finite penalty in a tilted model, and the entropy that it frees can exceed that. */
  protected checkFeasibility(): void {
    const { logWeights } = getFactors(this.currentModel);
    const needsCheck = this.mayBeInfeasible && hasZeros(logWeights);
    this.mayBeInfeasible = false;
    if (!needsCheck) return;
    (this.logWeights ??= this.arena.floats(logWeights.length)).view.set(logWeights);
    if (this.sumTerms(this.logWeights, 0).includes(-Infinity))
      throw new NoAnswerError("a chain that came from relaxed constraints still violates one at the target");
  }

  /** By lane. An entry for a weight of 0 is penalised in the statistic, so its table is among the terms. */
  private sumTerms(tables: Floats, constant: number): Float64Array {
    const { terms, sums } = this.shared;
    sums.view.fill(constant);
    this.kernels.addTableTerms(terms, terms.view.length / 4, tables, this.states, this.chainCount, sums);
    return sums.view;
  }

  override initialiseStates(configurations: readonly Uint8Array[] = []): void {
    super.initialiseStates(configurations.length > 0 ? configurations : [getDefaultState(this.currentModel)]);
  }

  updateSites(sites: Ints, from: number, to: number): void {
    const { rows, source, states, depth, shared } = this;
    this.kernels.updateFactorLanes(
      rows.heatBath,
      source.handle,
      states,
      depth,
      sites,
      from,
      to,
      shared.scratch,
    );
  }

  override computeStatistics(out = new Float64Array(this.chainCount)): Float64Array<ArrayBuffer> {
    this.checkFeasibility();
    const sums = this.sumTerms(this.shared.statisticTables, getFactors(this.currentModel).statisticConstant);
    sums.forEach((sum, lane) => (out[(lane % BUNDLES) * this.depth + Math.floor(lane / BUNDLES)] = sum));
    return out;
  }

  override countStates(): Int32Array | undefined {
    return getDefinition(this.model).getObservables(this.model).orderParameter && super.countStates();
  }

  /**
   * The marginals come first: whether the ends of each edge agree, or whether each vertex has state 1. The indicators
   * after them, and all those of a model with only state marginals, serve the convergence check.
   */
  getIndicators(): Indicators {
    const { model } = this;
    const checksStates =
      getDefinition(model).hasOnlyStateMarginals && !hasCapability(model, "potts-couplings");
    return checksStates ? this.getStateIndicators() : this.markPairs();
  }

  /** Whether the two rows of each of the first `count` pairs agree. */
  protected markPairs(count = this.getPairs().view.length / 2): Indicators {
    const pairs = this.getPairs();
    const vectors = (this.shared.indicatorVectors ??= this.arena.ints(2 * pairs.view.length));
    this.kernels.markAgreement(pairs, count, this.states, this.depth, vectors);
    return { vectors, count, sites: null };
  }

  /** The edges and then the probes, or each vertex with the row of ones, in the kernels' indices. */
  protected getPairs(): Ints {
    if (this.shared.pairs) return this.shared.pairs;
    const { graph, marginalType } = this.model;
    const { vertexCount, edgeCount } = graph;
    const hasEdges = marginalType === "edge" || hasCapability(this.model, "potts-couplings");
    const pairs = this.arena.ints(hasEdges ? 2 * edgeCount + 4 * vertexCount : 2 * vertexCount);
    const [{ view }, rank] = [pairs, this.layout.rank.view];
    if (hasEdges) {
      view.set(edgeEnds(graph));
      view.set(listProbePairs(this.model), 2 * edgeCount);
    }
    view.forEach((v, i) => (view[i] = hasEdges ? rank[v] : i % 2 ? vertexCount : rank[i >> 1]));
    return (this.shared.pairs = pairs);
  }

  createReplica(model: Model): FactorChains {
    return new (this.constructor as typeof FactorChains)(
      model,
      this.arena,
      this.layout,
      this.depth,
      this.shared,
    );
  }
}

export class FactorChain extends SingleChain {
  private readonly rows: FactorRows;
  private readonly states: Bytes;
  private readonly vertices: Ints;

  constructor(
    private model: Model,
    arena: Arena,
    private readonly isRandomScan: boolean,
  ) {
    const { graph } = model;
    const free = sequence(graph.vertexCount).filter((v) => isFree(model, v));
    super(arena, free.length);
    this.vertices = arena.ints(free);
    this.states = arena.bytes(graph.vertexCount);
    const arenaGraph = {
      offsets: arena.ints(graph.offsets),
      neighbours: arena.ints(graph.neighbours),
      rank: arena.ints(sequence(graph.vertexCount)),
    };
    this.rows = new FactorRows(
      arena,
      arenaGraph,
      createRowLayout(model, arena, arenaGraph),
      this.source.stream,
    );
    this.setParameters(model);
  }

  setParameters(model: Model): void {
    this.rows.setParameters((this.model = model));
  }

  getSpins(): Uint8Array {
    return this.states.view.slice();
  }

  setSpins(spins: Uint8Array): void {
    this.states.view.set(spins);
  }

  protected clearState(): void {
    this.states.view.set(getDefaultState(this.model));
  }

  protected runKernel(stepCount: number): void {
    this.kernels.updateFactorChain(
      this.rows.heatBath,
      this.states,
      this.vertices,
      this.freeSiteCount,
      Number(this.isRandomScan),
      this.cursor,
      stepCount,
    );
  }
}
