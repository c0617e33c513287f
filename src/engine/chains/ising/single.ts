import type { IsingModel } from "../../../models/ising/model.ts";
import { getNeighbourCouplings, getSpinSystem, type SpinSystem } from "../../../models/ising/spin-system.ts";
import type { Arena, Bytes, Floats, Ints } from "../../arena.ts";
import { SingleChain } from "../single.ts";
import { prepareClusters } from "./clusters.ts";

export class IsingChain extends SingleChain<IsingModel> {
  private readonly system: SpinSystem;
  private readonly arrays: [offsets: Ints, neighbours: Ints, couplings: Floats, fields: Floats];
  private readonly vertices: Ints;
  private readonly spins: Bytes;
  private beta: number;
  private getClusters: ReturnType<typeof prepareClusters> | undefined;

  constructor(
    private readonly model: IsingModel,
    private readonly arena: Arena,
    private readonly isRandomScan: boolean,
  ) {
    const system = getSpinSystem(model);
    const { graph, fields, freeVertices } = system;
    super(arena, freeVertices.length);
    this.system = system;
    this.arrays = [
      arena.ints(graph.offsets),
      arena.ints(graph.neighbours),
      arena.floats(getNeighbourCouplings(system)),
      arena.floats(fields),
    ];
    this.vertices = arena.ints(freeVertices);
    this.spins = arena.bytes(graph.vertexCount);
    this.beta = model.beta;
  }

  setParameters({ beta }: IsingModel): void {
    this.beta = beta;
  }

  getSpins(): Uint8Array {
    return this.spins.view.slice();
  }

  setSpins(spins: Uint8Array): void {
    this.spins.view.set(spins);
  }

  override stepClusters(count: number): void {
    this.getClusters ??= prepareClusters(this.system, this.arena, this.source.stream);
    for (let step = 0; step < count; step++)
      this.kernels.stepIsingClusters(this.getClusters(this.beta), this.spins, this.beta);
  }

  protected clearState(): void {
    const view = this.spins.view.fill(0);
    this.model.pins?.forEach((state, v) => (view[v] = Math.max(0, state)));
  }

  protected runKernel(stepCount: number): void {
    this.kernels.updateIsingSpins(
      this.source.stream,
      ...this.arrays,
      this.beta,
      this.spins,
      this.vertices,
      this.freeSiteCount,
      Number(this.isRandomScan),
      this.cursor,
      stepCount,
    );
  }
}
