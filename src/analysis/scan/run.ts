import { parseEagerly } from "../../core/schema.ts";
import { Job } from "../../engine/job.ts";
import { mapBlocks } from "../../engine/map-blocks.ts";
import { estimateGraphSize } from "../../graph/generators/size.ts";
import { getPointValues } from "./axes.ts";
import { parseScanOptions, type ScanOptions } from "./options.ts";
import { isGenerated, planScan, listShardPoints, getPointSpec, type Plan } from "./plan.ts";
import { scanProgram, type ScanRow } from "./rows.ts";

/** An upper estimate for a graph, its copies and 128 chains on it. */
const BYTES_PER_VERTEX_OR_EDGE = 100;

/** The estimated vertices plus edges of the largest graph in the scan. */
function estimateMaxSize({ graph, axes, data }: Plan): number {
  if (!isGenerated(graph)) return graph.vertexCount + graph.edgeCount;
  const maxValues = getPointValues(
    axes.map(([name, values]) => [name, [values.reduce((a, b) => (b > a ? b : a))]]),
    0,
  );
  return estimateGraphSize(getPointSpec(graph, maxValues, 0), data);
}

export async function* runPoints(plan: Plan, points: number[], job: Job): AsyncGenerator<ScanRow> {
  const bytes = BYTES_PER_VERTEX_OR_EDGE * estimateMaxSize(plan);
  const progress = { phase: "scanning", total: points.length };
  let done = 0;
  job.reportProgress({ ...progress, done });
  for await (const row of mapBlocks(job, scanProgram, plan, points.values(), bytes)) {
    yield row;
    job.reportProgress({ ...progress, done: ++done });
  }
}

/**
 * Runs `estimate`, `count`, `mixing` or `analyze` at every point of a grid, on all cores, and yields a row for each as it ends.
 * A row depends only on the settings and the seed. A point that has no answer gives a row with `error`.
 */
export function scan(...rest: [options: ScanOptions]): AsyncGenerator<ScanRow> {
  return parseEagerly(
    () => parseScanOptions(rest),
    async function* (options) {
      const job = new Job(options);
      const plan = await planScan(options, job);
      yield* runPoints(plan, listShardPoints(plan, options), job);
    },
  );
}
