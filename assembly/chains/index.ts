// Kernels of this directory that the host calls.
export { createBernoulliSampler, setFugacity, setSiteFugacities } from "./bernoulli";
export { countColours, markColours, shiftColours, updatePottsLanes } from "./colourings";
export { writeWeightTables } from "./potts-tables";
export { createRandomSource, seedRandomSource } from "./random-source";
export { updateNarrowBounds, copyNarrowBoundsToState, countNarrowUndecided } from "./narrow-bounds";
export { createHeatBath, setHeatBathParameters, updatePotts } from "./heat-bath";
export { chooseSites, copyChains, exchangeMasked, exportBytes, renumberItems } from "./layout";
export {
  createUpdateQueue,
  discardUpdates,
  getQueuePosition,
  setQueuePosition,
  writePaddedRows,
  updateHardcore,
  updateMatching,
} from "./occupancy";
export {
  updateHardcoreBounds,
  sweepMatchingBounds,
  copyBoundsToState,
  countUndecided,
  markCoveredVertices,
  initialiseBounds,
  updateHardcoreLanes,
  updateMatchingLanes,
} from "./occupancy-lanes";
export { markAgreement } from "./potts-measurements";
export {
  buildClusters,
  createClusterState,
  drawBonds,
  listMonochromaticEdges,
  loadClusterLane,
  recolourClusters,
  stepClusters,
  storeClusterLane,
} from "./swendsen-wang";
export { addByteCounts, countLanes, flushByteCounts } from "./lane-counts";
export { addPairProducts, addSiteCounts, countDisagreements, markState, transposeRows } from "./lane-pairs";
export { createFactorHeatBath, updateFactorChain } from "./factor-heat-bath";
export { addTableTerms, updateFactorLanes } from "./factor-sweeps";
export { exportBits } from "./bit-rows";
export {
  createWorm,
  createWormWeights,
  discardWormWords,
  getWormCost,
  markWormEdges,
  runWorms,
} from "./worm";
export { createCliqueBlocks, sweepCliqueBlocks } from "./clique-blocks";
export { permuteColours, stepKempeChains } from "./kempe";
export {
  countCompactUndecided,
  spreadCompactLanes,
  updateCompactBounds,
  updateCompactEdges,
  updateCompactVertices,
} from "./compact-lanes";
