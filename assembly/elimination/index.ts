export { createCircuit, requirePerfectMatching, rewindCircuit } from "./circuit";
export {
  advanceSampleBatch,
  createSampleBatch,
  drawForest,
  computeSampleStatistic,
  setSampleBatchSize,
} from "./sample";
export { ascendForest, createForest, descendForest, initialiseRatios } from "./forest";
export { createFrontier, listTransitions, processVertex } from "./frontier";
export { fillLeaves } from "./leaves";
export { interpolateResidues } from "./modular";
export { advanceDoublePrecision } from "./double-precision";
export { initialiseResidues } from "./residues";
export { createContractionTree, annealContractionTree } from "./rotations";
export { advanceMarginals, advanceExtendedRange, normaliseEntries } from "./extended-range";
export { addGlynnTerms, sumSignedRows } from "./permanent";
