// Kernels of this directory that the host calls.
export { countDifferences, createIsingLanes, flipVertices, updateIsingLanes } from "./lanes";
export { addPairWeights } from "./pair-sums";
export { markPairs } from "./planes";
export { initialiseIsingScratch } from "./scratch";
export {
  createIsingClusters,
  stepIsingClusters,
  stepIsingLaneClusters,
  updateIsingSpins,
  writeBondThresholds,
} from "./single";
export { writeIsingTables, writeNoiseCells } from "./tables";
