import type { Command } from "commander";
import { graphInfo } from "../../index.ts";
import { addRunFlags } from "../flags.ts";
import { addGraphFlags } from "../input.ts";
import { addBatchFlags } from "../output.ts";
import type { CommonFlags, Task } from "../report.ts";
import { runCommand } from "../run.ts";

export const createInfoTask = (): Task => ({
  command: "info",
  async createReport({ graph }) {
    const { vertices, edges, maxDegree } = graphInfo(graph);
    const meanDegree = Number(((2 * edges) / Math.max(1, vertices)).toPrecision(4));
    return { fields: {}, lines: [["degree", `mean ${meanDegree}, maximum ${maxDegree}`]] };
  },
});

export default function (command: Command): void {
  addBatchFlags(addGraphFlags(addRunFlags(command)))
    .description("report what was read from a graph, and what was dropped or merged")
    .action((source: string, rest: string[], flags: CommonFlags) =>
      runCommand([source, ...rest], flags, createInfoTask()),
    );
}
