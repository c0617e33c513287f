import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { servePage } from "../../src/cli/serve.ts";

const scratch = mkdtempSync(join(tmpdir(), "spinlane-ui-"));
const directory = join(scratch, "page");
let server;

beforeAll(async () => {
  mkdirSync(join(directory, "assets"), { recursive: true });
  writeFileSync(join(directory, "index.html"), "the page");
  writeFileSync(join(directory, "assets", "main.js"), "its script");
  writeFileSync(join(scratch, "private.txt"), "not the page");
  server = await servePage(directory, 0);
});

afterAll(() => {
  server.close();
  rmSync(scratch, { recursive: true });
});

/** Sends the path exactly as it is written, which fetch would not. */
async function get(path, method = "GET") {
  const { address: host, port } = server.address();
  const [response] = await once(request({ host, port, path, method, agent: false }).end(), "response");
  return [response.statusCode, (await response.toArray()).join(""), response.headers["content-type"]];
}

test("it listens on loopback only", () => {
  expect(server.address().address).toBe("127.0.0.1");
});

test("it serves the page's files, with their types", async () => {
  expect(await get("/?a=b")).toEqual([200, "the page", "text/html; charset=utf-8"]);
  expect(await get("/assets/main.js")).toEqual([200, "its script", "text/javascript; charset=utf-8"]);
});

test.each([
  "/../private.txt",
  "/assets/../../private.txt",
  "/%2e%2e/private.txt",
  "/..\\private.txt",
  "/assets",
  "/%",
  "/constructor",
])("it does not serve %s", async (path) => expect((await get(path))[0]).toBe(404));

test("it takes nothing in", async () => {
  expect((await get("/index.html", "PUT"))[0]).toBe(405);
});

test("a port that is taken, or is no port, is refused in one line", async () => {
  await expect(servePage(directory, server.address().port)).rejects.toThrow(/port \d+ is in use/);
  const { status, stderr } = spawnSync(process.execPath, ["dist/cli.cjs", "ui", "--port", "70000"], {
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([2, "spinlane: --port must be an integer from 0 to 65535, got 70000\n"]);
});
