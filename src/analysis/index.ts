export { pottsTransition } from "./potts-transition.ts";
export { chi, criticalFugacity } from "./thresholds.ts";
export { branchingValues, type BranchingValues } from "./branching.ts";
export { degreeConditions, treeExcess, type DegreeConditions, type TreeExcess } from "./degree-conditions.ts";
export { blockFactorisation, entropyTensorisation } from "./entropy.ts";
export { exactMixing, type ExactMixing } from "./exact-mixing.ts";
export { glauberMatrix, spectralGap, type GlauberMatrix, type SpectralGap } from "./glauber-matrix.ts";
export { influenceMatrix, type Influence } from "./influence.ts";
export { paperBounds, type PaperBounds } from "./paper-bounds.ts";
export {
  completeSpectralIndependence,
  marginalStability,
  spectralIndependence,
  type CompleteSpectralIndependence,
  type SpectralIndependence,
} from "./pinnings.ts";
export { blockComponents, type BlockComponents } from "./random-blocks.ts";
export { walkTree, type WalkNode, type WalkTree } from "./walk-tree.ts";
export { mixing, type MixingResult } from "./mixing/index.ts";
export type { LocalTimes } from "./mixing/local.ts";
export { analyze, type Analysis, type Status } from "./analyze/index.ts";
export { estimateInfluence, type InfluenceEstimate } from "./influence-estimate.ts";
export {
  polymerConditions,
  totalDegreeExpansion,
  type Expansion,
  type PolymerConditions,
} from "./expanders.ts";
export type { AnalyzeOptions, KnownFigures, MixingOptions } from "./options.ts";
