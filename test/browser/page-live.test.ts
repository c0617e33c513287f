// The live picture: flashes, the legend, and the browser's history.
import { expect, test } from "vitest";
import { countColours, getSweeps, getText, openPage, PAUSED, pollUntil, setField } from "./page-driver.ts";

const hashPicture = (page) => page.locator("#painted").evaluate((canvas) => canvas.toDataURL());

// The bound is on the time between changes, so a slow machine cannot break it.
test.each([
  "graph=torus:8x8&model=potts&q=2&beta=0.7&view=swendsen-wang",
  "graph=torus:6x6&model=potts&q=2&beta=0.3&view=polymers",
  "graph=torus:32x32&lambda=0.1&view=bounds&speed=30",
])("the mean luminance of %s reverses at most three times a second", async (fragment) => {
  const page = await openPage(`#${fragment}`, PAUSED);
  const times = await page.evaluate(async () => {
    const { promise, resolve } = Promise.withResolvers();
    const { prototype } = ImageBitmapRenderingContext;
    const display = prototype.transferFromImageBitmap;
    const times = [];
    let [extremum, direction] = [undefined, 0];
    prototype.transferFromImageBitmap = function (bitmap) {
      const time = performance.now();
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      context.drawImage(bitmap, 0, 0);
      const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
      // WCAG's relative luminance.
      const weights = [0.2126, 0.7152, 0.0722, 0];
      const luminance =
        (4 / data.length) *
        data.reduce((sum, byte, i) => sum + weights[i % 4] * ((byte / 255 + 0.055) / 1.055) ** 2.4, 0);
      const change = luminance - (extremum ??= luminance);
      if (change * direction > 0) extremum = luminance;
      else if (Math.abs(change) >= 0.1) {
        [extremum, direction] = [luminance, Math.sign(change)];
        if (times.push(time) === 5) resolve(times);
      }
      display.call(this, bitmap);
    };
    document.querySelector("#play").click();
    return promise;
  });
  expect(times[4] - times[0]).toBeGreaterThan(1000);
});

test("Swendsen-Wang keeps the majority's colour, and the legend has a distinct swatch for each of 256 colours", async () => {
  const page = await openPage("#graph=torus:32x32&model=potts&q=256&beta=20&view=swendsen-wang", PAUSED);
  await pollUntil(() => page.locator("#key li").count()).toBe(256);
  const swatches = await page
    .locator("#key i")
    .evaluateAll((all) => all.map(({ style }) => style.background));
  expect(new Set(swatches).size).toBe(256);
  const picture = await hashPicture(page);
  await page.click("#play");
  await pollUntil(() => getSweeps(page)).toBeGreaterThan(20);
  expect(await hashPicture(page)).toBe(picture);
});

test("Back and Forward restore the lessons", async () => {
  const page = await openPage("", PAUSED);
  const getLesson = () => getText(page, "#presets [aria-pressed=true]");
  await page.click("text=Matchings of C");
  await page.click("text=Perfect sampling");
  await page.goBack();
  await pollUntil(getLesson).toBe("Matchings of C₆₀");
  await page.goBack();
  await pollUntil(getLesson).toBe("Hard squares");
  await page.goForward();
  await pollUntil(() => getText(page, "#graph-size")).toBe("60 vertices · 90 edges");
});

test("an address restores a paused picture, after a change of the parameter and of the speed", async () => {
  const page = await openPage("#graph=torus:24x24&lambda=1&speed=10");
  await pollUntil(() => getSweeps(page)).toBeGreaterThan(1);
  await setField(page, "lambda", "5");
  await page.selectOption("[name=speed]", "120");
  await pollUntil(() => getSweeps(page)).toBeGreaterThan((await getSweeps(page)) + 20);
  await page.click("#play");
  await pollUntil(() => page.url()).toMatch(/paused=[\d.]+&schedule=0:1,[\d.]+:5/);
  const restored = await openPage(new URL(page.url()).hash);
  await pollUntil(async () => (await hashPicture(restored)) === (await hashPicture(page))).toBe(true);
  expect(await countColours(restored)).not.toHaveLength(1);
  expect(await getText(restored, "#play")).toBe("Play");
  await pollUntil(() => getText(restored, "#caption")).toBe(await getText(page, "#caption"));
});
