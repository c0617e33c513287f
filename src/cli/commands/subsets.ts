import type { Command } from "commander";
import { countSubsets, listSubsets, type Graph, type SubsetBatch, type SubsetOptions } from "../../index.ts";
import { encodeSubsets } from "../../internal.ts";
import { parseNumber, addRunFlags, type RunFlags } from "../flags.ts";
import { addGraphFlags, type GraphFlags } from "../input.ts";
import { prepareOutput, addOutputFlags, type OutputFlags } from "../output.ts";
import { runCommand } from "../run.ts";

type Query = Pick<SubsetOptions, "size" | "totalDegree" | "upTo" | "root">;
type Flags = RunFlags & GraphFlags & OutputFlags & Query;
type Writer = (graph: Graph, batches: AsyncIterable<SubsetBatch>) => Promise<void>;

async function writeAndCount(write: Writer, graph: Graph, options: SubsetOptions): Promise<number> {
  let count = 0;
  async function* countBatches(): AsyncGenerator<SubsetBatch> {
    for await (const batch of listSubsets(graph, options)) {
      count += batch.count;
      yield batch;
    }
  }
  await write(graph, countBatches());
  return count;
}

function describeQuery({ size, totalDegree, upTo, root }: Query): string {
  const measure = `${size === undefined ? "total degree" : "size"} ${upTo ? "up to " : ""}${size ?? totalDegree}`;
  return `connected, ${measure}${root === undefined ? "" : `, rooted at ${root}`}`;
}

export default function (command: Command): void {
  addRunFlags(addOutputFlags(addGraphFlags(command), "the sets, one JSON array a line,"))
    .description("count or list connected vertex sets")
    .option("--size <k>", "sets of this many vertices", parseNumber)
    .option("--total-degree <l>", "sets whose degrees have this sum", parseNumber)
    .option("--up-to", "at most that size or total degree")
    .option("--root <v>", "only sets that hold this vertex, or either end of the edge u,v")
    .action((source: string, flags: Flags) => {
      const { size, totalDegree, upTo, root } = flags;
      const query = { size, totalDegree, upTo, root };
      const write: Writer | undefined = prepareOutput(flags, ["jsonl"], (_, ...data) =>
        encodeSubsets(...data),
      );
      return runCommand([source], flags, {
        async createReport({ graph }, run) {
          const options = { ...run, ...query };
          const count = String(
            await (write ? writeAndCount(write, graph, options) : countSubsets(graph, options)),
          );
          return {
            fields: { ...query, count },
            lines: [
              ["sets", describeQuery(query)],
              ["count", count],
            ],
          };
        },
      });
    });
}
