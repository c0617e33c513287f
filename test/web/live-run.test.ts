import { expect, test } from "vitest";
import { torus } from "../../src/index.ts";
import { FlashLimiter, THUMBNAIL_SIDE } from "../../src/web/flash-limiter.ts";
import { DEFAULTS } from "../../src/web/settings.ts";
import { alignColours, updateGroundColour } from "../../src/web/worker/colours.ts";
import { History } from "../../src/web/worker/history.ts";
import { LiveRun } from "../../src/web/worker/live-run.ts";

const getSnapshot = (run) => [run.position, run.animation.getConfiguration(), run.history.getSummary()];

test.each([
  { view: "glauber" },
  { view: "bounds" },
  { view: "samples" },
  { view: "swendsen-wang", model: "potts" },
  { view: "polymers", model: "potts" },
])("a seed gives the same run of $view at any frame rate, and on replay", async (own) => {
  const graph = torus(4, 5);
  const settings = { ...DEFAULTS, ...own };
  const changed = { ...settings, lambda: "0.5", beta: "0.2" };
  const runs = [];
  for (const sweepsPerFrame of [1 / 64, 3 / 8, 6]) {
    const run = await LiveRun.start(graph, settings);
    for (const current of [settings, changed])
      for (let frame = 0; frame < 6 / sweepsPerFrame; frame++)
        await run.advance(current, sweepsPerFrame, Infinity);
    runs.push(run);
  }
  const replayed = await LiveRun.start(graph, changed, runs[0].position);
  await replayed.continueReplay(Infinity);
  expect(replayed.position.sweeps).toBe(12);
  for (const run of runs) expect(getSnapshot(run)).toEqual(getSnapshot(replayed));
});

test("aligning colours undoes a permutation, and never merges two colours", () => {
  const previous = Uint8Array.of(0, 0, 0, 1, 1, 2);
  expect([...alignColours(Uint8Array.of(2, 2, 2, 0, 0, 1), previous, 3)]).toEqual([...previous]);
  expect([...alignColours(Uint8Array.of(1, 1, 2, 0, 0, 0), previous, 3)]).toEqual([0, 0, 2, 1, 1, 1]);
});

test("the ground colour survives a near tie, and yields to a clear majority", () => {
  expect(updateGroundColour(0, Uint8Array.of(0, 0, 1, 1, 1))).toBe(0);
  expect(updateGroundColour(0, Uint8Array.of(0, 1, 1, 1, 2))).toBe(1);
});

/** How many of 60 pictures in one second differ from the last admitted one and are admitted. `getPixel` gives RGB. */
function countDisplayedChanges(getPixel) {
  const limiter = new FlashLimiter();
  let [previous, changeCount] = [undefined, 0];
  for (let frame = 0; frame < 60; frame++) {
    const picture = new Uint8ClampedArray(4 * THUMBNAIL_SIDE ** 2);
    for (let i = 0; i < THUMBNAIL_SIDE ** 2; i++)
      picture.set(getPixel(frame, i % THUMBNAIL_SIDE, Math.floor(i / THUMBNAIL_SIDE)), 4 * i);
    if (!limiter.admitPicture(picture, (1000 * frame) / 60)) continue;
    if (previous?.some((byte, i) => byte !== picture[i])) changeCount++;
    previous = picture;
  }
  return changeCount;
}

const [BLACK, WHITE] = [
  [0, 0, 0],
  [255, 255, 255],
];

test.each([
  ["the whole picture", (frame) => (frame % 2 ? BLACK : WHITE)],
  ["one corner", (frame, x, y) => (frame % 2 && x < 24 && y < 24 ? BLACK : WHITE)],
  ["a chequerboard of constant mean", (frame, x, y) => ((frame + x + y) % 2 ? BLACK : WHITE)],
  ["red and a grey of equal luminance", (frame) => (frame % 2 ? [255, 0, 0] : [127, 127, 127])],
])("the limiter lets %s alternate three times a second", (_, getPixel) => {
  expect(countDisplayedChanges(getPixel)).toBe(3);
});

test("the limiter passes a steady fade, and changes to a few pixels", () => {
  expect(countDisplayedChanges((frame) => [4 * frame, 4 * frame, 4 * frame])).toBe(59);
  expect(countDisplayedChanges((frame, x, y) => (x === frame && y % 2 ? BLACK : WHITE))).toBe(59);
});

test("the histogram holds only the later half of the run since the parameter changed", () => {
  const history = new History();
  history.add(0, [900, 900]);
  history.resetWindow(0);
  [
    [500, 500],
    [400, 400],
    [-4, 4],
    [4, 0],
  ].forEach((values, sweep) => history.add(sweep + 1, values));
  expect(history.getSummary()).toMatchObject({
    mean: 1,
    histogram: { first: -4, width: 4, frequencies: [0.25, 0.25, 0.5] },
  });
});
