// On a large graph the statistic averages over the sites, so 32 chains take the place of 128. They start in the same 8
// groups and pass the same checks, and a target error is met by a longer run if need be.
import { COMPACT_DEPTH } from "../../engine/chains/compact.ts";
import { BUNDLES } from "../../engine/chains/chains.ts";
import type { Model } from "../../models/model.ts";
import { hasCapability } from "../../models/registry.ts";
import type { CountRequest, EstimateRequest, SampleRequest } from "../method.ts";

export const FEW_CHAINS_DEPTH = COMPACT_DEPTH;
export const MIN_LARGE_GRAPH_VERTICES = 2 ** 16;
/**
 * The shortest run of 32 chains has an error of about sqrt(n) / 50. For a much smaller target the run is long, and 128
 * bit-sliced chains take less time for each update.
 */
const MIN_RELATIVE_TARGET = 1 / 200;

/** The depth of the chains for a request, or undefined for the full depth. */
export function selectDepth(
  model: Model,
  request: SampleRequest | EstimateRequest | CountRequest,
): number | undefined {
  const { vertexCount } = model.graph;
  if (vertexCount < MIN_LARGE_GRAPH_VERTICES || ("sweeps" in request && request.sweeps !== undefined))
    return undefined;
  if (!hasCapability(model, "exclusion") && !hasCapability(model, "ferromagnetic")) return undefined;
  if ("samples" in request)
    return request.samples <= BUNDLES * FEW_CHAINS_DEPTH ? FEW_CHAINS_DEPTH : undefined;
  const { target, epsilon } = request as Partial<EstimateRequest & CountRequest>;
  const error = target?.source === "mean" ? target.value : (epsilon ?? 0) / 2;
  return error >= MIN_RELATIVE_TARGET * Math.sqrt(vertexCount) ? FEW_CHAINS_DEPTH : undefined;
}
