export { countSubsets } from "./subsets/count.ts";
export { listSubsets, type SubsetBatch } from "./subsets/list.ts";
export type { SubsetOptions } from "./subsets/request.ts";
