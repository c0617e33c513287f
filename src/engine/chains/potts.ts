import { MAX_CANDIDATES, TABLE_BYTES } from "../../../assembly/chains/potts-tables.ts";
import { maxDegree } from "../../graph/graph.ts";
import type { PottsModel } from "../../models/model.ts";
import type { Arena, Bytes, Ints } from "../arena.ts";
import { ByteChains } from "./bytes.ts";
import type { Indicators } from "./chains.ts";
import type { VertexLayout } from "./layout.ts";
import { sortEdges, PottsSteps, type SortedEdges } from "./potts-steps.ts";

/** Chains for the ferromagnetic Potts model. */
export class PottsChains extends ByteChains<PottsModel> {
  readonly steps: PottsSteps;
  private readonly tables: Bytes;
  private readonly scratch: Ints;

  constructor(
    model: PottsModel,
    arena: Arena,
    layout: VertexLayout,
    depth: number,
    /** Shared between replicas. */
    private readonly edges: { sortedEdges?: SortedEdges; agreementMasks?: Ints } = {},
  ) {
    super(model, arena, layout, depth);
    this.tables = arena.bytes(TABLE_BYTES);
    this.scratch = arena.ints(16 * (MAX_CANDIDATES + 1));
    this.steps = new PottsSteps(model, arena, layout, this.source.stream, this.states, this.chainCount);
    this.setParameters(model);
  }

  setParameters({ beta, graph }: PottsModel): void {
    this.steps.setBeta(beta);
    this.kernels.writeWeightTables(this.steps.heatBath, maxDegree(graph), this.tables);
  }

  updateSites(sites: Ints, from: number, to: number): void {
    this.kernels.updatePottsLanes(
      this.steps.heatBath,
      this.source.handle,
      this.states,
      this.depth,
      sites,
      from,
      to,
      this.buffer,
      this.tables,
      this.scratch,
    );
  }

  override resampleSymmetry(): void {
    this.steps.shiftColours();
  }

  /** Swendsen-Wang steps, one chain after another. */
  override stepClusters(count: number): void {
    for (let lane = 0; lane < this.chainCount; lane++) this.steps.stepClusters(lane, count);
  }

  getIndicators(): Indicators {
    const count = this.model.graph.edgeCount;
    const { ends, sites } = (this.edges.sortedEdges ??= sortEdges(this.model, this.arena, this.layout));
    const vectors = (this.edges.agreementMasks ??= this.arena.ints(4 * count));
    this.kernels.markAgreement(ends, count, this.states, this.depth, vectors);
    return { vectors, count, sites };
  }

  createReplica(model: PottsModel): PottsChains {
    return new PottsChains(model, this.arena, this.layout, this.depth, this.edges);
  }
}
