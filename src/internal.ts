// What the command needs beyond the public API. It is not an entry point of the package, and may change freely.
export {
  findForeignOption,
  listChoiceNames,
  pickSwitches,
  getDefinition,
  listDefinitions,
} from "./models/registry.ts";
export { pickScanSettings } from "./analysis/scan/options.ts";
export { createTimeLimitError, Job } from "./engine/job.ts";
export { getAddressLimit, NO_TRAP_HANDLER_FLAG } from "./engine/resources.ts";
export { TEMPORARY_FILE_CHANNEL } from "./files/write.ts";
export { estimateGraphSize } from "./graph/generators/size.ts";
export { deriveGraphSeed, parseSpec, type GeneratorData } from "./graph/generators/spec.ts";
export { resolveSeed } from "./core/random.ts";
export { readDegrees } from "./formats/degrees.ts";
export { getExtension, findGraphFormat } from "./formats/detect.ts";
export { readVertexNames } from "./formats/read.ts";
export { MARGINAL_FORMATS, WEIGHT_FORMATS } from "./formats/results/marginals.ts";
export { SAMPLE_FORMATS } from "./formats/results/samples.ts";
export { getTraceFormat } from "./formats/results/trace.ts";
export { GRAPH_OUTPUT_FORMATS } from "./formats/write.ts";
export { encodeSubsets } from "./structure/subsets/encode.ts";
export { parseAxis } from "./analysis/scan/axes.ts";
export { SCAN_FORMATS } from "./analysis/scan/table.ts";
export { SCAN_COMMANDS, TASKS } from "./analysis/scan/tasks.ts";
export { DEFAULT_TOLERANCE } from "./tasks/fit/index.ts";
export { toFileError } from "./files/errors.ts";
export { getInputName, readFileBytes } from "./files/read.ts";
export { checkWritable } from "./files/write.ts";
export { MAX_INLINE_BYTES, MAX_INLINE_GRAPH_SIZE, toCloneableGraph } from "./tasks/load-graph.ts";
export { formatCsvLine } from "./analysis/scan/flat-row.ts";
export { mapBlocks } from "./engine/map-blocks.ts";
export type { BlockRunner, Program } from "./engine/program.ts";
export { servePrograms } from "./engine/service.ts";
export { countDefaultWeights } from "./models/model.ts";
export { packError, unpackError, type PackedError } from "./core/errors.ts";
export { pick } from "./core/objects.ts";
export { describeStateMarginals } from "./models/state-marginals.ts";
export { PolymerSizeCounter } from "./observables/polymer-sizes.ts";
