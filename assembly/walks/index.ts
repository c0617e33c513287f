// Kernels of this directory that the host calls.
export { countSimplePaths } from "./paths";
export { computeOddsBounds, createWalkTree } from "./weitz";
export { multiplyTransitions } from "./transition";
export { updatePottsBounds, updateMatchingBounds, findUncoalescedLanes } from "./bounding";
export { gatherAgreement } from "./agreement";
export { prefetchEdgeRows, prefetchRows } from "./prefetch";
