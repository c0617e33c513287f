// Browsers, and servers for them to visit. The browser tests and the browser benchmark share these.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
import { preview } from "vite";

const findExecutable = (...names: string[]) =>
  process.env
    .PATH!.split(delimiter)
    .flatMap((directory) => names.map((name) => join(directory, name)))
    .find(existsSync);

/** `CHROMIUM` names the browser; otherwise it is looked for on the PATH. */
export const browserPath =
  process.env.CHROMIUM ?? findExecutable("chromium", "chromium-browser", "google-chrome");

const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--no-first-run",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function requirePath(name: string, path: string | undefined) {
  if (!path) throw new Error(`no ${name} is on the PATH: install it, or name it in ${name.toUpperCase()}`);
  return path;
}

/** Chromium under Playwright. */
export const launchBrowser = () =>
  chromium.launch({ executablePath: requirePath("Chromium", browserPath), args: CHROMIUM_FLAGS });

/** Each browser under Puppeteer, which unlike Playwright drives an unmodified Firefox. */
export const PUPPETEER_LAUNCHERS = {
  Chromium: () =>
    puppeteer.launch({
      executablePath: requirePath("Chromium", browserPath),
      // As under Playwright: Chromium's sandbox does not start as root, which CI may be.
      args: [...CHROMIUM_FLAGS, "--no-sandbox"],
      timeout: 0,
    }),
  Firefox: () =>
    puppeteer.launch({
      browser: "firefox",
      executablePath: requirePath("Firefox", process.env.FIREFOX ?? findExecutable("firefox-esr", "firefox")),
      timeout: 0,
    }),
};

/** Serves a directory as static files. */
export async function serveStaticFiles(directory: string) {
  const server = await preview({
    configFile: false,
    appType: "mpa",
    logLevel: "silent",
    build: { outDir: directory },
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { url: server.resolvedUrls!.local[0], close: () => server.close() };
}

/** Runs the built `spinlane ui` on a free port. */
export async function startUi() {
  const child = spawn(process.execPath, ["dist/cli.cjs", "ui", "--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  const url = /http:\S+/.exec(String(line))?.[0];
  if (!url) throw new Error("spinlane ui did not start");
  return { url, close: () => void child.kill() };
}
