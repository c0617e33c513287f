// The time of a small job through the command, relative to an empty Node process.
import { execFileSync } from "node:child_process";
import { reportRow, measureSeconds } from "../harness.ts";

const ROUNDS = 40;
const COMMANDS = [
  "count hardcore grid:4x4",
  "sample hardcore grid:4x4",
  "estimate hardcore grid:4x4",
  "count matching test/reference/graphs/petersen.edges",
];

// With this set, Node reads certificates at every start, which would understate the ratio.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export default async function (): Promise<void> {
  const runs = [["-e", "0"], ...COMMANDS.map((command) => ["dist/cli.cjs", ...command.split(" ")])];
  const best = runs.map(() => Infinity);
  // The commands are interleaved, since the machine's speed drifts by more than the margin.
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, args] of runs.entries())
      best[i] = Math.min(
        best[i],
        1000 * (await measureSeconds(() => execFileSync(process.execPath, args, { env }), 1)),
      );
  }
  const peer = { name: "node -e 0", value: best[0] };
  COMMANDS.forEach((command, i) =>
    reportRow({
      work: command.replace(/\S+\//, ""),
      unit: "ms",
      wasm: best[i + 1],
      peer,
      target: "twice Node's",
    }),
  );
}
