import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, createServer } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import * as inNode from "../../src/index.ts";
import { PUPPETEER_LAUNCHERS, serveStaticFiles } from "../support/browser.ts";
import { ask } from "./app/questions.js";

const tempDirectory = mkdtempSync(join(tmpdir(), "spinlane-browser-"));
let browser, expected;
let appCount = 0;

beforeAll(async () => {
  expected = await ask(inNode);
});

afterAll(() => {
  rmSync(tempDirectory, { recursive: true });
});

/** The test app, with the package installed in it. `from` replaces the bare import, as a page with no bundler must. */
function createApp(from = "spinlane") {
  const root = join(tempDirectory, `app-${appCount++}`);
  cpSync("test/browser/app", root, { recursive: true });
  writeFileSync(join(root, "package.json"), '{"type": "module"}');
  for (const path of ["dist", "package.json"])
    cpSync(path, join(root, "node_modules/spinlane", path), { recursive: true });
  for (const file of ["main.js", "worker.js"].map((name) => join(root, name)))
    writeFileSync(file, readFileSync(file, "utf8").replace('"spinlane"', JSON.stringify(from)));
  return root;
}

async function serveDirectory(directory) {
  const server = await serveStaticFiles(directory);
  onTestFinished(server.close);
  return server.url;
}

const HOSTS = {
  "a plain module page": () => serveDirectory(createApp("./node_modules/spinlane/dist/index.js")),
  "a page that imports it from another origin": async () =>
    serveDirectory(createApp(`${await serveDirectory("dist")}index.js`)),
  async "a built Vite app"() {
    const root = createApp();
    await build({ root, configFile: false, logLevel: "error" });
    return serveDirectory(join(root, "dist"));
  },
  async "Vite's development server"() {
    const server = await createServer({
      root: createApp(),
      configFile: false,
      logLevel: "error",
      server: { host: "127.0.0.1", port: 0 },
    });
    onTestFinished(() => server.close());
    return (await server.listen()).resolvedUrls.local[0];
  },
};

async function openApp(url) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  page.setDefaultTimeout(90_000);
  await page.goto(url);
  await page.waitForFunction("globalThis.library !== undefined");
  return page;
}

/**
 * While WebDriver BiDi is attached, and only then, Firefox 153 sometimes deadlocks in a worker that starts a second
 * worker. So there a timeout is retried, and any other failure is not.
 */
const SUITE_OPTIONS = {
  Chromium: {},
  Firefox: { timeout: 60_000, retry: { count: 4, condition: /Test timed out/ } },
};

for (const [name, launch] of Object.entries(PUPPETEER_LAUNCHERS))
  describe(`in ${name}`, SUITE_OPTIONS[name], () => defineTests(launch));

function defineTests(launch) {
  beforeAll(async () => {
    browser = await launch();
    return () => browser.close();
  });

  test.each(Object.keys(HOSTS))(
    "a seed gives Node's answers in %s, and in a module worker there",
    async (name) => {
      const page = await openApp(await HOSTS[name]());
      // The Hosoya index of the 4 x 4 grid, OEIS A028420.
      expect(expected).toMatchObject({ matchings: "10012", refusal: "InputError", again: expected.sizes });
      expect(await page.evaluate("crossOriginIsolated")).toBe(false);
      expect(await page.evaluate("askHere()")).toEqual(expected);
      expect(await page.evaluate("askInWorker()")).toEqual(expected);
    },
  );

  const openPlainPage = async () => openApp(await HOSTS["a plain module page"]());

  test.each(["estimate", "count", "sample", "mixing"])(
    "%s runs no kernel on the main thread, reports progress and can be cancelled",
    async (task) => {
      const page = await openPlainPage();
      const outcome = await page.evaluate(async (task) => {
        let instances = 0;
        WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
          construct: (real, parts) => (instances++, new real(...parts)),
        });
        const { library } = globalThis;
        const model = library.hardcore(library.torus(500, 500), { lambda: 1 });
        const stop = new AbortController();
        const options = {
          samples: task === "sample" ? 1e6 : undefined,
          signal: stop.signal,
          onProgress: () => stop.abort("enough"),
        };
        const run = library[task](model, options);
        const reason = await (task === "sample" ? run[Symbol.asyncIterator]().next() : run).catch(
          (error) => error,
        );
        const during = instances;
        library.createChain(model);
        return { reason, during, after: instances };
      }, task);
      expect(outcome).toEqual({ reason: "enough", during: 0, after: 1 });
      await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0);
    },
  );

  test("a loop that leaves early, and a run that is never looped over, leave no worker", async () => {
    const page = await openPlainPage();
    let started = 0;
    page.on("workercreated", () => started++);
    await page.evaluate(async () => {
      const { sample, hardcore, torus } = globalThis.library;
      const run = () => sample(hardcore(torus(40, 40), { lambda: 0.5 }), { samples: 1e6, workers: 2 });
      for await (const draw of run()) if (draw) break;
      await run().provenance();
    });
    expect(started).toBeGreaterThan(1);
    await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0);
  });

  test("a worker that cannot load gives an error, and workers: 1 needs none", async () => {
    const root = createApp("./node_modules/spinlane/dist/index.js");
    rmSync(join(root, "node_modules/spinlane/dist/worker.js"));
    const page = await openApp(await serveDirectory(root));
    const counting = (options) =>
      page.evaluate(`library.count(library.hardcore(library.grid(4, 4)), ${options})`);
    await expect(counting("{}")).rejects.toThrow("a worker thread died");
    expect((await counting("{ workers: 1 }")).count).toBe("1234");
  });
}
