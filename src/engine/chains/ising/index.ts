// The kernel family of models with the capability "binary-spins".
import { memoise } from "../../../core/memo.ts";
import { components } from "../../../graph/components.ts";
import type { IsingModel } from "../../../models/ising/model.ts";
import { getSpinSystem, type SpinSystem } from "../../../models/ising/spin-system.ts";
import { BUNDLES } from "../chains.ts";
import type { KernelFamily } from "../create.ts";
import { IsingChains } from "./chains.ts";
import { countPlanes } from "./field-functions.ts";
import { IsingChain } from "./single.ts";

/** The work of the updates, and of the flips that follow every second sweep. */
const estimateUpdateWork = memoise((system: SpinSystem): number => {
  const { count, labels, starts } = components(system.graph);
  const flipWork = new Float64Array(count).fill(40);
  let work = 2 * system.graph.edgeCount;
  countPlanes(system).forEach((planeCount, v) => {
    work += planeCount <= 4 ? 30 : 60 + 8 * planeCount;
    if (system.fields[v] !== 0) flipWork[labels[v]] = 1500;
  });
  return flipWork.reduce((sum, flip, c) => (starts[c + 1] - starts[c] > 1 ? sum + flip : sum), work);
});

export const isingKernels: KernelFamily<IsingModel> = {
  createChains: (model, arena) => new IsingChains(model, arena),
  createSingleChain: (...parameters) => new IsingChain(...parameters),
  getStateBytes: ({ graph }) => BUNDLES * graph.vertexCount,
  edgeBytes: 64,
  getSweepWork: (model, _, loadWork) =>
    estimateUpdateWork(getSpinSystem(model)) + 2 * model.graph.edgeCount * loadWork,
  getSingleSweepWork: ({ graph }) => 25 * graph.vertexCount + 4 * graph.edgeCount,
};
