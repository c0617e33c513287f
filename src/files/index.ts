export { readGraphFile } from "./read.ts";
export { writeFileSafely, type WriteOptions } from "./write.ts";
export { scanToFile, type ScanFileOptions, type ScanSummary } from "./scan.ts";
