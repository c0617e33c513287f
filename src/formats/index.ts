export { readDegrees } from "./degrees.ts";
export { GRAPH_FORMATS, type GraphFormat } from "./detect.ts";
export { readFields } from "./fields.ts";
export { toGraph, type GraphLike, type ToGraphOptions } from "./graphs/to-graph.ts";
export type { Chunks, FileGraph, Graphs, ReadOptions, SiteValue, TableOptions } from "./options.ts";
export { readVertexNames } from "./read.ts";
export {
  encodeMarginals,
  encodeWeights,
  type MarginalFormat,
  type Marginals,
  type WeightFormat,
} from "./results/marginals.ts";
export { encodeSamples, type SampleFormat } from "./results/samples.ts";
export { encodeTrace, type Trace, type TraceFormat } from "./results/trace.ts";
export { readSitePairs } from "./site-pairs.ts";
export { readSiteValues } from "./site-values.ts";
export { encodeGraph, type GraphOutputFormat } from "./write.ts";
export { readPoints } from "./points.ts";
export { readEvidence } from "./evidence.ts";
