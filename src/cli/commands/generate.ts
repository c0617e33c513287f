import type { Command } from "commander";
import { encodeGraph, InputError } from "../../index.ts";
import { GRAPH_OUTPUT_FORMATS } from "../../internal.ts";
import { addRunFlags, type RunFlags } from "../flags.ts";
import { addGraphFlags, type GraphFlags } from "../input.ts";
import { prepareOutput, addOutputFlags, type OutputFlags } from "../output.ts";
import type { Line } from "../print.ts";
import { runCommand } from "../run.ts";

async function runGenerate(source: string, flags: RunFlags & GraphFlags & OutputFlags): Promise<void> {
  const write = prepareOutput(flags, GRAPH_OUTPUT_FORMATS, encodeGraph);
  if (!write) throw new InputError("generate needs --out FILE, or --out - for standard output");
  await runCommand([source], flags, {
    async createReport({ graph, uniform }, options) {
      await write(graph);
      const randomLines: Line[] = [
        ["uniform", String(uniform)],
        ["seed", options.seed],
      ];
      return {
        fields: { out: flags.out },
        lines: [...(uniform ? randomLines : []), ["written", flags.out!]],
      };
    },
  });
}

export default function (command: Command): void {
  addGraphFlags(addOutputFlags(addRunFlags(command), `the graph (${GRAPH_OUTPUT_FORMATS.join(", ")})`))
    .description("write a generated graph to a file, or convert a graph file")
    .action(runGenerate);
}
