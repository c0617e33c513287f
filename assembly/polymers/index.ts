export { clearPolymers, createConfiguration, setHorizon, resetConfiguration } from "./configuration";
export {
  advanceEnumerated,
  createEnumeratedDynamics,
  setLengthDistribution,
  tabulateMasses,
} from "./enumerated";
export { advanceGrown, buildAliasTable, createGrownDynamics, setProposalRate } from "./grown";
export { createGrowth, computeProposalRatio } from "./growth";
export { passMessages, setGrowthRates } from "./messages";
export { closeEdges, collectCuts, createCutSearch, selectTrials, countDisconnected } from "./percolation";
export { propagateReachability } from "./reachability";
