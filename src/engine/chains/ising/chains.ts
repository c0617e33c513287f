import { computeLogistic } from "../../../../assembly/ising/tables.ts";
import { gather, sequence } from "../../../core/arrays.ts";
import { nextUniform, nextWord } from "../../../core/random.ts";
import type { IsingModel } from "../../../models/ising/model.ts";
import { getSpinSystem, type SpinSystem } from "../../../models/ising/spin-system.ts";
import type { Arena, Bytes, Ints } from "../../arena.ts";
import { BitSlicedChains } from "../bit-sliced.ts";
import { LANES, type Indicators } from "../chains.ts";
import { prepareClusters } from "./clusters.ts";
import { createFieldFunctions, getVertexOrder, type FieldFunctions } from "./field-functions.ts";
import { LaneHeatBath } from "./heat-bath.ts";
import type { PairSum } from "./pair-sum.ts";
import { createEdgeSum, createFieldTerms, listDiagnosticPairs, type FieldTerms } from "./terms.ts";

/** What replicas share. Each member is built on first use. */
interface SharedArrays {
  rank: Ints;
  functions?: FieldFunctions;
  edgeSum?: PairSum;
  fieldTerms?: FieldTerms;
  diagnostics?: { pairs: Ints; vectors: Ints };
}

/** 128 bit-sliced Ising chains. After the vectors of the n vertices comes one of ones, for the field terms. */
export class IsingChains extends BitSlicedChains<IsingModel> {
  protected readonly vectors: Ints;
  protected readonly system: SpinSystem;
  protected beta: number;
  private heatBath: LaneHeatBath | undefined;
  private readonly flipMask: Ints;
  private clusters: { getHandle: ReturnType<typeof prepareClusters>; spins: Bytes } | undefined;

  constructor(
    private readonly model: IsingModel,
    arena: Arena,
    private readonly shared: SharedArrays = { rank: arena.ints(getVertexOrder(getSpinSystem(model)).rank) },
  ) {
    const system = getSpinSystem(model);
    const { sites, rank } = getVertexOrder(system);
    const order = model.pins ? gather(rank, system.freeVertices).sort() : sequence(sites.length);
    super(arena, { sites, rank: shared.rank, firstHub: order.length }, order);
    this.system = system;
    this.beta = model.beta;
    this.vectors = arena.ints(4 * (sites.length + 1));
    this.flipMask = arena.ints(4);
    this.rebuildAuxiliaryState();
  }

  private get functions(): FieldFunctions {
    return (this.shared.functions ??= createFieldFunctions(this.system, this.arena));
  }

  private get fieldTerms(): FieldTerms {
    return (this.shared.fieldTerms ??= createFieldTerms(this.system, this.arena, this.functions.scratch));
  }

  /** Only beta may differ from the model that the chains were created for. */
  setParameters({ beta }: IsingModel): void {
    this.beta = beta;
  }

  updateSites(sites: Ints, from: number, to: number): void {
    this.heatBath ??= new LaneHeatBath(this.arena, this.functions, this.source, this.buffer);
    this.heatBath.updateVertices(this.vectors, this.beta, sites, from, to);
  }

  /** The energy of each chain. */
  override computeStatistics(out = new Float64Array(LANES)): Float64Array<ArrayBuffer> {
    out.fill(this.system.constant);
    this.shared.edgeSum ??= createEdgeSum(this.system, this.arena, this.functions.scratch);
    this.shared.edgeSum.subtractTerms(this.vectors, out);
    this.fieldTerms.sum.subtractTerms(this.vectors, out);
    return out;
  }

  override countStates(): Int32Array {
    const counts = new Int32Array(2 * LANES);
    super.computeStatistics().forEach((count, chain) => {
      counts[2 * chain] = this.layout.sites.length - count;
      counts[2 * chain + 1] = count;
    });
    return counts;
  }

  /** Flips hide from the marginals whether the chains mix, but not from the products of neighbouring spins. */
  override getDiagnosticIndicators(): Indicators {
    if (!this.shared.diagnostics) {
      const pairs = listDiagnosticPairs(this.system);
      this.shared.diagnostics = { pairs: this.arena.ints(pairs), vectors: this.arena.ints(2 * pairs.length) };
    }
    const { pairs, vectors } = this.shared.diagnostics;
    const count = pairs.view.length / 2;
    this.kernels.markPairs(this.vectors, pairs, 0, count, vectors, 0, this.functions.scratch);
    return { vectors, count, sites: null };
  }

  /** The heat bath between each component and its flip. Without fields and pins, the two are equally probable. */
  override resampleSymmetry(): void {
    const { sum, vertices, ranges } = this.fieldTerms;
    const [mask, stream] = [this.flipMask.view, this.source.stream.view];
    const energies = new Float64Array(LANES);
    for (const { from, to, firstTerm, endTerm } of ranges) {
      if (firstTerm === endTerm) for (let word = 0; word < 4; word++) mask[word] = nextWord(stream);
      else {
        sum.subtractTerms(this.vectors, energies.fill(0), firstTerm, endTerm);
        mask.fill(0);
        for (let chain = 0; chain < LANES; chain++)
          mask[chain >> 5] |=
            Number(nextUniform(stream) < computeLogistic(2 * this.beta * energies[chain])) << chain;
      }
      if (mask.some(Boolean)) this.kernels.flipVertices(this.vectors, vertices, from, to, this.flipMask);
    }
  }

  override stepClusters(count: number): void {
    const { arena, system } = this;
    const { getHandle, spins } = (this.clusters ??= {
      getHandle: prepareClusters(system, arena, this.source.stream, getVertexOrder(system).rank),
      spins: arena.bytes(system.graph.vertexCount),
    });
    this.kernels.stepIsingLaneClusters(getHandle(this.beta), this.vectors, spins, this.beta, count);
  }

  createReplica({ beta }: IsingModel): IsingChains {
    return new IsingChains({ ...this.model, beta }, this.arena, this.shared);
  }

  /** Writes the vectors that no update changes. */
  override rebuildAuxiliaryState(): void {
    const { sites } = this.layout;
    const { pins } = this.model;
    const { view } = this.vectors;
    view.fill(-1, 4 * sites.length);
    for (let i = 0; pins && i < sites.length; i++)
      if (pins[sites[i]] >= 0) view.fill(-pins[sites[i]], 4 * i, 4 * i + 4);
  }
}
