// The interface that the tasks use for both polymer dynamics.
import { exp } from "../../core/elementary.ts";
import type { Arena } from "../../engine/arena.ts";
import type { Workload } from "../../engine/blocks.ts";
import type { Job } from "../../engine/job.ts";
import { degree } from "../../graph/graph.ts";
import type { PottsModel } from "../../models/model.ts";
import type { PolymerChain } from "./chain.ts";
import { EnumeratedChain, type EnumeratedSpec } from "./enumerated.ts";
import { GrownChain, type GrownSpec } from "./grown.ts";
import type { Mode } from "./modes.ts";

export type ChainSpec = GrownSpec | EnumeratedSpec;

export function createPolymerChain(spec: ChainSpec, arena: Arena, tracksEdges = false): PolymerChain {
  return spec.kind === "grown"
    ? new GrownChain(spec, arena, tracksEdges)
    : new EnumeratedChain(spec, arena, tracksEdges);
}

/** The required distance from the Potts distribution, as a chi-square divergence for each sample. */
export interface AccuracyRequirement {
  seed: number;
  /** The target divergence, and the maximum that is accepted. */
  target: number;
  limit: number;
  /** Whether a proof may replace the checks. */
  allowsCertificate?: boolean;
}

/** The maximum divergence of any job. It shifts a statistic of one sample by a hundredth of its standard deviation. */
export const MAX_DIVERGENCE = 1e-4;
/** The divergence that a job accepts over all its independent samples. */
export const JOB_DIVERGENCE = 0.05;

/** Dynamics for one connected model, which have passed their checks. */
export interface PreparedDynamics<Spec extends ChainSpec = ChainSpec> {
  spec: Spec;
  modes: Mode[];
  /** The minimum death rate of a singleton polymer. */
  minDeathRate: number;
  /** The rate of proposals, and the work of a unit of time. */
  rate: number;
  workPerTime: number;
  /** The mean number of vertices in polymers. */
  meanPolymerVertices: number;
  /** A run of this length is proved to be within this distance of the Potts distribution. */
  certificate?: { time: number; totalVariation: number };
  details: Record<string, number>;
}

export type Prepare = (
  model: PottsModel,
  accuracy: AccuracyRequirement,
  job: Job,
) => Promise<PreparedDynamics>;

/** The total weight of the singleton polymers whose degree is above `degreeThreshold`. */
export function computeSingletonMass({ graph, q, beta }: PottsModel, degreeThreshold = 0): number {
  const weights: number[] = [];
  let mass = 0;
  for (let v = 0; v < graph.vertexCount; v++) {
    const d = degree(graph, v);
    if (d > degreeThreshold) mass += weights[Math.min(d, 1000)] ??= exp(-beta * Math.min(d, 1000));
  }
  return (q - 1) * mass;
}

/** The cost of blocks that each restart a chain and run it for `time`. */
export function estimateWorkload(
  { spec, workPerTime }: PreparedDynamics,
  blocks: number,
  time: number,
): Workload {
  const { vertexCount: n, edgeCount: m } = spec.model.graph;
  return { blocks, work: 2 * n + time * workPerTime, bytes: 100 * (n + m) };
}
