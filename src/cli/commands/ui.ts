import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { parseNumber } from "../flags.ts";
import { servePage } from "../serve.ts";

export default function (command: Command): void {
  command
    .description("serve the page, to this machine only")
    .option("--port <n>", "the port; 0 takes any free one (default: 7746 if it is free)", parseNumber)
    .action(async ({ port }: { port?: number }) => {
      const server = await servePage(fileURLToPath(new URL("page", import.meta.url)), port);
      const bound = server.address() as AddressInfo;
      process.stdout.write(
        `Open http://${bound.address}:${bound.port}/ in a browser. Ctrl-C stops the server.\n`,
      );
    });
}
