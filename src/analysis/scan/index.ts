export type { ScanOptions } from "./options.ts";
export type { ScanRow } from "./rows.ts";
export type { FlatRow } from "./flat-row.ts";
export { scan } from "./run.ts";
export { readScan, type ScanFormat } from "./table.ts";
export { type ScanCommand } from "./tasks.ts";
export { threshold, type Threshold } from "./threshold.ts";
