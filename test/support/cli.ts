import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach } from "vitest";

export const cli = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));

/** Where commands run: an empty directory for each test, once `useScratchDirectory` is called. */
export let cwd;

export function useScratchDirectory() {
  beforeEach(() => void (cwd = mkdtempSync(join(tmpdir(), "spinlane-"))));
  afterEach(() => rmSync(cwd, { recursive: true }));
}

export const runCli = (line, input?) =>
  spawnSync(process.execPath, [cli, ...line.split(" ")], { cwd, input, encoding: "utf8" });
export const runCliJson = (line, input?) => JSON.parse(runCli(`${line} --json`, input).stdout);
export const writeText = (name, text) => writeFileSync(join(cwd, name), text);
export const readText = (name) => readFileSync(join(cwd, name), "utf8");
