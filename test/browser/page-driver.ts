// Drives the page in Chromium. Importing this file starts the browser and the server for the importing test file.
import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchBrowser, startUi } from "../support/browser.ts";

export const tempDirectory = mkdtempSync(join(tmpdir(), "spinlane-page-"));
let browser, ui;

beforeAll(async () => {
  ui = await startUi();
  browser = await launchBrowser();
});

afterAll(async () => {
  ui?.close();
  await browser?.close();
  rmSync(tempDirectory, { recursive: true });
});

export const pollUntil = (read) => expect.poll(read, { timeout: 60_000 });
export const getText = (page, selector) => page.locator(selector).textContent();
export const getSweeps = async (page) => Number((await getText(page, "#caption")).replace(/\D/g, ""));

/** Opens the page, and fails the test if it throws, breaks its own security policy or asks another host for anything. */
export async function openPage(hash = "", options = {}, url = ui.url) {
  const page = await browser.newPage(options);
  const errors = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on(
    "request",
    (request) =>
      request.url().replace("blob:", "").startsWith(new URL(url).origin) || errors.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url + hash);
  return page;
}

export async function dropFile(page, name, content) {
  writeFileSync(join(tempDirectory, name), content);
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
      return transfer;
    },
    [name, Buffer.from(content).toString("base64")],
  );
  await page.dispatchEvent("body", "dragover", { dataTransfer });
  expect(await page.getAttribute("body", "class")).toBe("dropping");
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

export async function runTask(page, task) {
  await page.click(`#${task} .run`);
  await waitForTask(page, task);
  expect(await getText(page, `#${task} .problem`)).toBe("");
}

export const waitForTask = (page, task) => page.waitForSelector(`#${task}[data-state=idle]`);

export async function setField(page, name, value) {
  await page.fill(`[name=${name}]`, value);
  await page.keyboard.press("Enter");
}

export const chooseModel = (page, name) => page.click(`#models label:has([value=${name}])`);

/** Options of `openPage` with which the chain starts paused. */
export const PAUSED = { reducedMotion: "reduce" };

export async function readDownload(page, selector) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return readFileSync(await file.path(), "utf8");
}

/** Runs the command that a card shows, in a real shell. */
export async function runShownCommand(page, task, extra = "") {
  const command = (await getText(page, `#${task} code`)).replace(
    "spinlane",
    `node ${JSON.stringify(resolve("dist/cli.cjs"))}`,
  );
  return execSync(`${command} ${extra}`, { cwd: tempDirectory, encoding: "utf8" });
}

/** The number of the lattice's pixels in each colour. */
export const countColours = (page) =>
  page.evaluate(() => {
    const lattice = document.querySelector("#painted");
    const context = new OffscreenCanvas(lattice.width, lattice.height).getContext("2d");
    context.drawImage(lattice, 0, 0);
    const counts = new Map();
    for (const pixel of new Uint32Array(
      context.getImageData(0, 0, lattice.width, lattice.height).data.buffer,
    ))
      counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
    return [...counts.values()].sort((a, b) => b - a);
  });
