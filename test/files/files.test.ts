import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterEach, beforeEach, expect, test } from "vitest";
import { readGraphFile, writeFileSafely } from "../../src/node.ts";
import { expectRefusal } from "../formats/support.ts";

let directory;
let path;
beforeEach(() => {
  directory = fs.mkdtempSync(join(tmpdir(), "spinlane-"));
  fs.writeFileSync((path = join(directory, "a.txt")), "earlier", { mode: 0o600 });
});
afterEach(() => fs.rmSync(directory, { recursive: true }));

function expectUntouched() {
  expect(fs.readFileSync(path, "utf8")).toBe("earlier");
  expect(fs.readdirSync(directory)).toEqual(["a.txt"]);
}

test("a write that fails leaves the earlier file whole, and nothing beside it", async () => {
  function* failing() {
    yield "new";
    throw new Error("no more");
  }
  await expect(writeFileSafely(path, failing())).rejects.toThrow("no more");
  expectUntouched();
});

test("so does one that is cancelled", async () => {
  const controller = new AbortController();
  function* endless() {
    for (yield "new"; ; yield "more") controller.abort(new Error("cancelled"));
  }
  await expect(writeFileSafely(path, endless(), { signal: controller.signal })).rejects.toThrow("cancelled");
  expectUntouched();
});

test("a file keeps its permissions, and a link stays a link", async () => {
  const link = join(directory, "link");
  fs.symlinkSync("a.txt", link);
  await writeFileSafely(link, ["1 ", Buffer.from("2")]);
  expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
  expect([fs.readFileSync(path, "utf8"), fs.statSync(path).mode & 0o777]).toEqual(["1 2", 0o600]);
});

test("a name that ends in .gz is gzipped", async () => {
  await writeFileSafely(`${path}.gz`, ["5 6\n", "6 7\n"]);
  expect(gunzipSync(fs.readFileSync(`${path}.gz`)).toString()).toBe("5 6\n6 7\n");
  expect((await readGraphFile(`${path}.gz`)).edgeCount).toBe(2);
});

test("a path that cannot be used is named, with the cause", async () => {
  await expectRefusal(writeFileSafely(join(directory, "no", "b"), []), /the directory .*no does not exist/);
  await expectRefusal(writeFileSafely(directory, []), /it is a directory/);
  await expectRefusal(readGraphFile(join(directory, "b")), /cannot read .*b: no such file/);
  await expectRefusal(readGraphFile(directory), /it is a directory/);
});

test.runIf(fs.existsSync("/dev/full"))("a full disk is a clear error", () =>
  expectRefusal(writeFileSafely("/dev/full", ["1 2\n"]), /the disk is full/),
);
