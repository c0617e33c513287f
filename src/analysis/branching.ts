import { checkNumber } from "../core/checks.ts";
import { parseOptions } from "../core/schema.ts";
import { withArena } from "../engine/backends.ts";
import { Job, type RunOptions } from "../engine/job.ts";
import { runSchema } from "../engine/run-options.ts";
import type { Graph } from "../graph/graph.ts";
import { checkGraph } from "../graph/schema.ts";

/** Visits to vertices, in all and for one root. The kernel recurses, which limits the length. */
const WORK_BUDGET = 1e8;
const ROOT_BUDGET = 1.5e7;
const MAX_LENGTH = 2000;

export interface BranchingValues {
  /** For each vertex, the sum over l of its simple paths of l edges, over d^l. */
  values: Float64Array;
  /** Whether every path was counted. If not, the values are lower bounds, and can certify nothing. */
  exact: boolean;
  /** Every path of at most this many edges was counted. */
  length: number;
}

/** The d-branching value of every vertex, from paths as long as a fixed amount of work (about a second) allows. */
export async function branchingValues(
  graph: Graph,
  d: number,
  ...rest: [options?: RunOptions]
): Promise<BranchingValues> {
  checkGraph(graph);
  checkNumber("d", d, 1);
  const job = new Job(parseOptions(runSchema, rest));
  return withArena(job.backend, async (arena) => {
    const [offsets, neighbours] = [arena.ints(graph.offsets), arena.ints(graph.neighbours)];
    const onPath = arena.bytes(graph.vertexCount);
    const counts = arena.floats(MAX_LENGTH + 1);
    const values = new Float64Array(graph.vertexCount).fill(1);
    const done = new Uint8Array(graph.vertexCount);
    let budget = WORK_BUDGET + 4 * graph.edgeCount + 50 * graph.vertexCount;
    let length = 0;
    while (done.includes(0) && length < MAX_LENGTH) {
      const next = Math.min(MAX_LENGTH, length + 1 + (length >> 2));
      for (let v = 0, nextCheckpoint = budget; v < values.length; v++) {
        if (done[v]) continue;
        const remaining = arena.kernels.countSimplePaths(
          offsets,
          neighbours,
          onPath,
          counts,
          v,
          next,
          ROOT_BUDGET,
        );
        const { view } = counts;
        let value = 0;
        for (let l = next; l >= 0; l--) value = view[l] + value / d;
        values[v] = Math.max(values[v], value);
        budget -= ROOT_BUDGET - remaining + 40 + next;
        if (remaining < 0 || budget < 0) return { values, exact: false, length };
        done[v] = Number(view[next] === 0);
        if (budget > nextCheckpoint) continue;
        nextCheckpoint = budget - 1e6;
        await job.checkpoint();
      }
      length = next;
    }
    return { values, exact: !done.includes(0), length };
  });
}
