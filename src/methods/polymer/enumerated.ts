// The host of the paper's edge dynamics: see assembly/polymers/enumerated.ts.
import { sequence } from "../../core/arrays.ts";
import { exp } from "../../core/elementary.ts";
import type { Arena, Floats, Kernels } from "../../engine/arena.ts";
import { SLICE_WORK, type Job } from "../../engine/job.ts";
import { degreeSequence, edgeEnds } from "../../graph/graph.ts";
import type { PottsModel } from "../../models/model.ts";
import { createSubsetSearch, type SubsetSearch } from "../../structure/subsets/search.ts";
import { getMaxPolymerSize, PolymerChain } from "./chain.ts";

/** Plain data that defines the dynamics. */
export interface EnumeratedSpec {
  kind: "enumerated";
  model: PottsModel;
  r: number;
  /** The minimum degree, and the maximum total degree of a polymer. */
  minLength: number;
  maxLength: number;
  /** For each vertex, the sum of weight * exp(r * total degree) over the polymers that contain it. */
  masses: Float64Array;
}

export class EnumeratedChain extends PolymerChain {
  readonly rate: number;
  private readonly search: SubsetSearch;
  private readonly dynamics: ReturnType<Kernels["createEnumeratedDynamics"]>;

  constructor(
    private readonly spec: EnumeratedSpec,
    arena: Arena,
    tracksEdges = false,
  ) {
    super(spec.model, arena, tracksEdges);
    const { model, r, minLength, maxLength } = spec;
    const { graph } = model;
    const maxSetSize = Math.min(maxLength, getMaxPolymerSize(model));
    const arenaGraph = {
      offsets: this.offsets,
      neighbours: this.neighbours,
      costs: arena.ints(degreeSequence(graph)),
    };
    this.search = createSubsetSearch(arena, arenaGraph, { maxSetSize, roots: graph.vertexCount });
    this.dynamics = this.kernels.createEnumeratedDynamics(
      this.state,
      this.search.handle,
      graph.edgeCount,
      arena.ints(edgeEnds(graph)),
      model.beta,
      arena.floats(spec.masses),
      arena.ints(maxSetSize + 1),
    );
    this.kernels.setLengthDistribution(this.dynamics, r, minLength, maxLength);
    this.kernels.startSubsetSearch(this.search.handle, 0, maxLength, minLength);
    // Each edge proposes at rate 1, but a length below the minimum degree gives no polymer.
    this.rate = graph.edgeCount * exp(-r * minLength);
  }

  protected runSlice(work: number): number {
    return this.kernels.advanceEnumerated(this.dynamics, this.rate, work);
  }

  /** Adds each polymer's mass to `table[v * levelCount + total degree / unit - 1]` for its vertices v. */
  async tabulateMasses(table: Floats, unit: number, job: Job): Promise<void> {
    const { model, minLength, maxLength } = this.spec;
    const n = model.graph.vertexCount;
    this.search.roots.view.set(sequence(n));
    this.search.slacks.view.fill(2 ** 31 - 1);
    this.kernels.startSubsetSearch(this.search.handle, n, maxLength, minLength);
    while (!this.kernels.tabulateMasses(this.dynamics, table, maxLength / unit, unit, SLICE_WORK))
      await job.checkpoint();
  }
}
