export { countSubsets, createSubsetCounter } from "./count";
export { estimateSubsetWork } from "./estimate-work";
export { listSubsets, isSearchFinished } from "./list";
export {
  startSubsetSearch,
  startSubsetSearchAtEdge,
  createSubsetSearch,
  advanceToSubset,
  rewindSubsets,
} from "./search";
