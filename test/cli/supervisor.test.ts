// Each command here would run for minutes or for ever, so that it ends at all shows that it was stopped.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { cli, cwd, writeText, readText, useScratchDirectory } from "../support/cli.ts";

useScratchDirectory();

const SLOW_GENERATOR = "powerlaw:n=1e7,min=3,exponent=2.3";
const CLOSE_TIMEOUT_MS = 15_000;

/** Standard input stays open and empty. The result arrives once every process that holds the output pipes has ended. */
function startCommand(line) {
  const child = spawn(process.execPath, [cli, ...line.split(" ")], { cwd });
  onTestFinished(() => void child.kill());
  let stderr = "";
  child.stdout.resume();
  child.stderr.on("data", (text) => (stderr += text));
  const closed = once(child, "close").then(([code, signal]) => ({ status: code ?? signal, stderr }));
  return {
    child,
    getResult: () => Promise.race([closed, sleep(CLOSE_TIMEOUT_MS, "timeout", { ref: false })]),
  };
}

const runShell = (script) =>
  spawnSync("bash", ["-c", `spinlane() { "${process.execPath}" "${cli}" "$@"; }; ${script}`], {
    cwd,
    encoding: "utf8",
  });

test.each([
  `generate ${SLOW_GENERATOR} --out g.txt`,
  "scan count hardcore powerlaw:min=3,exponent=2.3 --vary n=1e7,2e7",
  "info -",
  "info fifo",
  "count hardcore grid:2x2 --weights -",
  "generate grid:2x2 --out fifo",
  "sample hardcore grid:9x9 --samples 1e9",
  "sample hardcore grid:9x9 --samples 1e9 --out -",
])("--time-limit stops %s", async (line) => {
  runShell("mkfifo fifo");
  expect(await startCommand(`${line} --time-limit 0.3`).getResult()).toEqual({
    status: 3,
    stderr: expect.stringMatching(/stopped at the time limit of 0.3 s\n$/),
  });
  expect(readdirSync(cwd)).toEqual(["fifo"]);
});

test("--time-limit covers a whole batch", async () => {
  writeText("batch.g6", "IheA@GUAo\n".repeat(1e5));
  const { getResult } = startCommand("estimate hardcore batch.g6 --method glauber --time-limit 0.5");
  expect(await getResult()).toMatchObject({ status: 3 });
});

test.each([
  ["SIGINT", "grid:30x30"],
  ["SIGHUP", "grid:30x30"],
  ["SIGINT", "grid:400x400"],
  ["SIGTERM", "grid:400x400"],
  ["SIGHUP", "grid:400x400"],
])("%s during a write for %s exits with 130 and leaves only the earlier file", async (signal, graph) => {
  writeText("s.jsonl", "earlier");
  const { child, getResult } = startCommand(
    `sample hardcore ${graph} --samples 1e9 --sweeps 1 --out s.jsonl`,
  );
  await expect.poll(() => readdirSync(cwd).length, { timeout: 60_000 }).toBe(2);
  child.kill(signal);
  expect(await getResult()).toEqual({
    status: 130,
    stderr: expect.stringMatching(/^(spinlane: .*\n)*spinlane: interrupted\n$/),
  });
  expect([readdirSync(cwd), readText("s.jsonl")]).toEqual([["s.jsonl"], "earlier"]);
});

test("the child process ends when its supervisor is killed", async () => {
  const { child, getResult } = startCommand(
    "sample hardcore grid:400x400 --samples 1e9 --sweeps 1 --out s.npy",
  );
  await expect.poll(() => readdirSync(cwd).length, { timeout: 60_000 }).toBe(1);
  child.kill("SIGKILL");
  expect(await getResult()).toMatchObject({ status: "SIGKILL" });
  expect(readdirSync(cwd)).toEqual([]);
});

test.each(["cat g.txt | spinlane info -", "spinlane info - < g.txt", "spinlane info <(cat g.txt)"])(
  "a large graph reaches the child process whole: %s",
  (script) => {
    writeText("g.txt", Array.from({ length: 2e5 }, (_, v) => `${v} ${v + 1}\n`).join(""));
    expect(JSON.parse(runShell(`${script} --json`).stdout).graph).toMatchObject({
      edges: 2e5,
      components: 1,
    });
  },
);

test("--out never replaces the file that standard input is redirected from", () => {
  writeText("c.txt", "a b\n");
  expect(runShell("spinlane sample hardcore - --out c.txt < c.txt")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/would overwrite an input file \(standard input\)/),
  });
  expect(readText("c.txt")).toBe("a b\n");
});

test.runIf(process.platform === "linux").each([2_000_000, 8_388_608, 17_000_000])(
  "under ulimit -v %i, --workers 16 gives the result that it gives without a limit",
  (kibibytes) => {
    const line = "spinlane sample hardcore grid:9x9 --samples 4000 --sweeps 5 --seed 1 --json";
    const limited = runShell(`ulimit -v ${kibibytes}; ${line} --workers 16`);
    expect(limited).toMatchObject({ status: 0, stderr: "", stdout: runShell(`${line} --workers 1`).stdout });
  },
);

test
  .runIf(process.platform === "linux")
  .each([
    "ulimit -v 2000000; spinlane count hardcore grid:26x26 --method exact --digits 0",
    "ulimit -v 2000000; spinlane info gnp:n=3e7,d=6",
    "SLURM_MEM_PER_NODE=200 spinlane count hardcore grid:26x26 --method exact --digits 0",
    "SLURM_MEM_PER_CPU=100 SLURM_CPUS_ON_NODE=2 spinlane info gnp:n=1e7,d=5",
  ])("a job that cannot fit exits with 2 and the bytes required: %s", (script) => {
  expect(runShell(script)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^(spinlane: .*\n)*spinlane: this job needs \d+ MiB \(\d+ bytes\).*\n$/),
  });
});
