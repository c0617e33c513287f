// Chains for a model with the capability `potts-couplings`. They add cluster moves, and faster kernels for one coupling.
import { gather } from "../../core/arrays.ts";
import { exp, expm1 } from "../../core/elementary.ts";
import { components } from "../../graph/components.ts";
import type { Model } from "../../models/model.ts";
import { getFactors } from "../../models/registry.ts";
import type { Bytes, Floats, Ints, Kernels } from "../arena.ts";
import { Chains, type Indicators } from "./chains.ts";
import { FactorChains } from "./factors.ts";
import { isFree } from "./potts-steps.ts";

/** The coupling of the table at `offset`: the log weight of equal colours, minus that of different ones. */
function getCoupling(model: Model, offset: number): number {
  return getFactors(model).logWeights[offset];
}

/** Whether every edge has the same table, in which a monochromatic edge counts 1 and has no more weight than another. */
export function hasOneRepulsiveCoupling(model: Model): boolean {
  const { edgeOffsets, statistics } = getFactors(model);
  const [offset] = edgeOffsets;
  return (
    statistics[offset] === 1 &&
    getCoupling(model, offset) <= 0 &&
    edgeOffsets.every((other) => other === offset)
  );
}

interface ClusterArrays {
  state: ReturnType<Kernels["createClusterState"]>;
  bondProbabilities: Floats;
  partners: Ints;
  /** See permuteColours. */
  starts: Ints;
  members: Ints;
  maps: Bytes;
  /** The model that `bondProbabilities` were computed for. */
  model?: Model;
}

export class CouplingChains extends FactorChains {
  private clusters: ClusterArrays | undefined;
  private hasOneCoupling = this.writeColourWeights(this.model);

  override setParameters(model: Model): void {
    super.setParameters(model);
    this.hasOneCoupling = this.writeColourWeights(model);
  }

  override computeStatistics(
    out = new Float64Array(this.chainCount),
    indicators?: Indicators,
  ): Float64Array<ArrayBuffer> {
    if (!this.hasOneCoupling) return super.computeStatistics(out);
    this.checkFeasibility();
    const count = this.model.graph.edgeCount;
    const edgeIndicators = indicators ? { ...indicators, count } : this.markPairs(count);
    Chains.prototype.computeStatistics.call(this, out, edgeIndicators);
    return out;
  }

  override resampleSymmetry(): void {
    const { state, starts, members, partners, maps } = (this.clusters ??= this.createClusterArrays());
    const componentCount = starts.view.length - 1;
    this.kernels.permuteColours(
      state,
      this.states,
      this.chainCount,
      componentCount,
      starts,
      members,
      partners,
      maps,
    );
  }

  /** Wang-Swendsen-Kotecky steps of each chain. */
  override stepClusters(stepCount: number): void {
    const clusters = (this.clusters ??= this.createClusterArrays());
    if (clusters.model !== this.currentModel) {
      const model = (clusters.model = this.currentModel);
      getFactors(model).edgeOffsets.forEach((offset, e) => {
        const coupling = getCoupling(model, offset);
        clusters.bondProbabilities.view[e] = -Math.sign(coupling) * expm1(-Math.abs(coupling));
      });
    }
    const { state, bondProbabilities, partners } = clusters;
    for (let lane = 0; lane < this.chainCount; lane++)
      for (let step = 0; step < stepCount; step++)
        this.kernels.stepKempeChains(state, this.states, this.chainCount, lane, bondProbabilities, partners);
  }

  /** If the model has one repulsive coupling J, tabulates exp(J k) in fixed point for the kernel, and returns true. */
  private writeColourWeights(model: Model): boolean {
    const isEnabled = hasOneRepulsiveCoupling(model);
    const { view } = this.rows.colourWeights;
    view.fill(0);
    if (!isEnabled) return false;
    const ratio = exp(getCoupling(model, getFactors(model).edgeOffsets[0]));
    // The total of q weights must not exceed 32767.
    for (let k = 0, weight = 32740 / this.stateCount; k < 256 && weight >= 0.5; k++, weight *= ratio)
      [view[k], view[256 + k]] = [Math.round(weight), Math.round(weight) >> 8];
    return true;
  }

  private createClusterArrays(): ClusterArrays {
    const { arena, model, stateCount } = this;
    const { vertexCount, edgeCount } = model.graph;
    const state = this.kernels.createClusterState(
      this.source.stream,
      this.getPairs(),
      vertexCount,
      edgeCount,
      stateCount,
      arena.bytes(this.layout.sites.map((v) => Number(!isFree(model, v)))),
      arena.ints(vertexCount + 1),
      arena.ints(edgeCount + 1),
      arena.bytes(vertexCount),
    );
    const { count, starts, vertices } = components(model.graph);
    return {
      state,
      bondProbabilities: arena.floats(edgeCount),
      partners: arena.ints(2 * stateCount),
      starts: arena.ints(starts.subarray(0, count + 1)),
      members: arena.ints(gather(this.layout.rank.view, vertices)),
      maps: arena.bytes(this.chainCount * stateCount),
    };
  }
}
