import type { IsingModel } from "../../../models/ising/model.ts";
import type { Arena, Ints } from "../../arena.ts";
import { IsingChains } from "./chains.ts";
import { createFieldFunctions } from "./field-functions.ts";
import { LaneHeatBath } from "./heat-bath.ts";

/**
 * Ising chains with a bounding chain (Huber 1998). The lower bound of a spin is updated in the least local field that
 * its neighbours' bounds allow, and the upper bound in the greatest, with the same random number. For a ferromagnet
 * these are the two extreme chains of monotone coupling from the past.
 */
export class BoundedIsingChains extends IsingChains {
  /** The lower bounds of all vertices, then the upper bounds. */
  private readonly bounds: Ints;
  private readonly boundsOrder: Ints;
  private readonly boundsHeatBath: LaneHeatBath;

  constructor(model: IsingModel, arena: Arena) {
    super(model, arena);
    const n = model.graph.vertexCount;
    this.bounds = arena.ints(8 * n);
    this.boundsOrder = arena.ints(2 * this.freeSiteCount);
    const { view } = this.boundsOrder;
    for (let i = 0, order = this.order.view; i < view.length; i++) view[i] = order[i >> 1] + (i & 1) * n;
    const functions = createFieldFunctions(this.system, arena, 2);
    this.boundsHeatBath = new LaneHeatBath(arena, functions, this.source, this.buffer);
  }

  initialiseBounds(): void {
    const bounds = this.bounds.view.fill(0);
    for (let i = 1, order = this.boundsOrder.view; i < order.length; i += 2)
      for (let word = 0; word < 4; word++) bounds[4 * order[i] + word] = -1;
  }

  sweepBounds(): void {
    this.boundsHeatBath.updateVertices(
      this.bounds,
      this.beta,
      this.boundsOrder,
      0,
      2 * this.freeSiteCount,
      true,
    );
  }

  /** How many spins, summed over the chains, the bounds have not decided. It stops counting at `limit`. */
  countUndecided(limit = Infinity): number {
    return this.kernels.countDifferences(this.bounds, this.layout.sites.length, limit);
  }

  copyBoundsToState(): void {
    this.vectors.view.set(this.bounds.view.subarray(0, 4 * this.layout.sites.length));
    this.rebuildAuxiliaryState();
  }
}
