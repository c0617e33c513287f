// The library in Chromium beside Node, and the page on a million vertices. Skipped where there is no Chromium.
import type { Browser } from "playwright-core";
import * as spinlane from "spinlane";
import { browserPath, launchBrowser, serveStaticFiles } from "../../test/support/browser.ts";
import { reportRow } from "../harness.ts";

const MODELS = { hardcore: { lambda: 0.7 }, matching: { lambda: 1 }, potts: { q: 3, beta: 0.3 } };
const ROUNDS = 5;
const WATCH_MS = 3000;

/** Nanoseconds an update, in the best of some short runs. Its source is evaluated in the browser, so it must be self-contained. */
function measureLaneCost(library: typeof spinlane, [kind, parameters]: [string, object]): number {
  const model = library[kind as "hardcore"](library.gnp(1e5, { meanDegree: 5, seed: 1 }), parameters);
  const chains = kind === "potts" ? 16 : 128;
  const chain = library.createChain(model, { chains, seed: 1 });
  let best = Infinity;
  for (let run = 0; run < 4; run++) {
    const start = performance.now();
    let sweeps = 0;
    for (; performance.now() - start < 50; sweeps++) chain.sweep();
    best = Math.min(best, (1e6 * (performance.now() - start)) / (sweeps * chains * library.siteCount(model)));
  }
  return best;
}

/** Keeps in `longest` the longest time, in ms, for which the main thread could not run a timer. */
const WATCH_MAIN_THREAD = `{
  let last = performance.now();
  globalThis.longest = 0;
  setInterval(() => { longest = Math.max(longest, performance.now() - last); last = performance.now(); }, 4);
}`;

async function reportLibrary(browser: Browser, url: string): Promise<void> {
  const page = await browser.newPage();
  await page.goto(`${url}THIRD-PARTY-NOTICES.txt`);
  await page.evaluate(`import("./index.js").then((loaded) => void (globalThis.library = loaded))`);
  for (const entry of Object.entries(MODELS)) {
    let [inNode, inChromium] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      inNode = Math.min(inNode, measureLaneCost(spinlane, entry));
      inChromium = Math.min(
        inChromium,
        await page.evaluate(`(${measureLaneCost})(library, ${JSON.stringify(entry)})`),
      );
    }
    const work = `${entry[0]} lanes in Chromium, G(1e5, 5/n)`;
    reportRow({
      work,
      unit: "ns/update",
      wasm: inChromium,
      peer: { name: "Node", value: inNode },
      target: "0.85 of Node's speed",
    });
  }
  await page.evaluate(
    `void (globalThis.model = library.hardcore(library.gnp(1e6, { meanDegree: 5, seed: 1 }), { lambda: 0.5 }))`,
  );
  await page.evaluate(WATCH_MAIN_THREAD);
  await page.evaluate(
    `library.estimate(model, { signal: AbortSignal.timeout(${WATCH_MS}) }).catch(() => {})`,
  );
  reportRow({
    work: "longest stall, estimate called on the main thread, G(1e6, 5/n)",
    unit: "ms",
    wasm: await page.evaluate("longest"),
    target: "100",
  });
  await page.close();
}

async function reportLivePage(browser: Browser, url: string, settings: string): Promise<void> {
  const page = await browser.newPage();
  await page.goto(`${url}page/#${settings}`);
  await page.waitForSelector("#caption:not(:empty)");
  await page.evaluate(
    `globalThis.frameCount = 0; new MutationObserver(() => frameCount++).observe(caption, { childList: true })`,
  );
  await page.evaluate(WATCH_MAIN_THREAD);
  await page.waitForTimeout(WATCH_MS);
  const [frames, longest] = await page.evaluate<number[]>("[frameCount, longest]");
  reportRow({ work: `page, a frame, ${settings}`, unit: "ms", wasm: WATCH_MS / frames, target: "100" });
  reportRow({ work: `page, longest stall, ${settings}`, unit: "ms", wasm: longest, target: "100" });
  await page.close();
}

export default async function (): Promise<void> {
  if (!browserPath) return console.log("No Chromium is on the PATH: skipped.");
  const [browser, host] = await Promise.all([launchBrowser(), serveStaticFiles("dist")]);
  try {
    await reportLibrary(browser, host.url);
    for (const model of Object.keys(MODELS))
      await reportLivePage(browser, host.url, `graph=torus:1024x1024&model=${model}`);
  } finally {
    await Promise.all([browser.close(), host.close()]);
  }
}
