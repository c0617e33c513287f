// Each lesson's note, followed at the lesson's own speed and for the time that it states.
import { expect, test } from "vitest";
import { count, edgeEnds, estimate } from "../../src/index.ts";
import { formatFullereneEdges, isFullerene } from "../../src/web/fullerene.ts";
import { getLessonSettings, LESSONS } from "../../src/web/lessons.ts";
import { LiveRun } from "../../src/web/worker/live-run.ts";
import { buildModel, loadGraph } from "../../src/web/worker/load.ts";

async function openLesson(title) {
  const settings = getLessonSettings(LESSONS.find((lesson) => lesson.title === title));
  const graph = await loadGraph({
    settings,
    files: isFullerene(settings) ? { graph: new Blob([formatFullereneEdges()]) } : {},
  });
  const run = await LiveRun.start(graph, settings);
  async function watch(seconds, changes = {}) {
    Object.assign(settings, changes);
    await run.advance(settings, seconds * settings.speed, Infinity);
    const { spins, groundColour } = run.animation.getConfiguration();
    return { spins, groundColour, ...run.history.getSummary() };
  }
  return { watch, getModel: () => buildModel(graph, settings) };
}

const countIf = (values, predicate) => values.filter(predicate).length;

test("hard squares form large domains at lambda 6, which dissolve at lambda 1", async () => {
  const { watch } = await openLesson("Hard squares");
  /** The mean over blocks of 16 x 16 sites of |even - odd| / 128, which is 1 for a close packing. */
  function computeLocalOrder({ spins }) {
    const sums = new Array(36).fill(0);
    spins.forEach((spin, v) => {
      const [row, column] = [Math.floor(v / 96), v % 96];
      sums[6 * (row >> 4) + (column >> 4)] += (row + column) % 2 ? spin : -spin;
    });
    return sums.reduce((total, sum) => total + Math.abs(sum), 0) / 128 / 36;
  }
  await watch(1);
  expect(computeLocalOrder(await watch(30, { lambda: "6" }))).toBeGreaterThan(0.6);
  expect(computeLocalOrder(await watch(1, { lambda: "1" }))).toBeLessThan(0.2);
});

test("G(n, d/n) follows lambda 0.5 within seconds, and still drifts at lambda 50", async () => {
  const { watch, getModel } = await openLesson("G(n, d/n)");
  await watch(10);
  const { mean } = await watch(6, { lambda: "0.5" });
  const expected = await estimate(getModel(), { seed: 1, workers: 1, error: 0.1 });
  expect(Math.abs(mean - expected.mean.value)).toBeLessThan(1);
  const early = await watch(30, { lambda: "50" });
  expect((await watch(30)).mean - early.mean).toBeGreaterThan(1);
});

test("the histogram of C60 meets the exact law at lambda 1, and at lambda 50 at full speed", async () => {
  const { watch, getModel } = await openLesson("Matchings of C₆₀");
  const { polynomial } = await count(getModel(), { polynomial: true });
  function computeDistance({ histogram: { first, frequencies } }, lambda) {
    const weights = polynomial.map((coefficient, size) => coefficient * lambda ** size);
    const total = weights.reduce((a, b) => a + b);
    return (
      weights.reduce(
        (sum, weight, size) => sum + Math.abs(weight / total - (frequencies[size - first] ?? 0)),
        0,
      ) / 2
    );
  }
  expect(computeDistance(await watch(30), 1)).toBeLessThan(0.05);
  expect(computeDistance(await watch(2, { lambda: "50", speed: "1000" }), 50)).toBeLessThan(0.05);
});

test("polymers are few at the lesson's beta, and cover over half of the graph at beta 1", async () => {
  const { watch } = await openLesson("Potts polymers");
  const countPolymerSites = ({ spins, groundColour }) => countIf(spins, (spin) => spin !== groundColour);
  expect(countPolymerSites(await watch(20))).toBeLessThan(60);
  expect(countPolymerSites(await watch(30, { beta: "1" }))).toBeGreaterThan(150);
});

test("the bounds meet within a few seconds at the lesson's lambda, and not at lambda 5", async () => {
  const { watch } = await openLesson("Perfect sampling");
  expect((await watch(6)).trace[1]).toContain(0);
  const { spins } = await watch(20, { lambda: "5" });
  expect(countIf(spins, (spin) => spin === 2)).toBeGreaterThan(spins.length / 2);
});

test("the spin glass flickers at beta 0.5, and at beta 3 freezes without order while its energy creeps down", async () => {
  const { watch } = await openLesson("Spin glass");
  async function computeFlippedFraction() {
    const [before, after] = [await watch(0), await watch(1)];
    return countIf(after.spins, (spin, v) => spin !== before.spins[v]) / after.spins.length;
  }
  await watch(2);
  expect(await computeFlippedFraction()).toBeGreaterThan(0.4);
  const early = await watch(3, { beta: "3" });
  const late = await watch(20);
  expect(late.mean).toBeLessThan(early.mean - 20);
  expect(await computeFlippedFraction()).toBeLessThan(0.2);
  expect(Math.abs(countIf(late.spins, Boolean) / late.spins.length - 0.5)).toBeLessThan(0.05);
});

test("the domino lesson shows tilings, counts them, and has the stated marginals", async () => {
  const { watch, getModel } = await openLesson("Domino tilings");
  expect(countIf((await watch(2)).spins, Boolean)).toBe(72);
  // OEIS A004003.
  expect((await count(getModel())).count).toBe("53060477521960000");
  const { marginals } = await estimate(getModel(), { marginals: true });
  const ends = edgeEnds(getModel().graph);
  const getMarginal = (vertex) => marginals.values.find((_, edge) => ends[2 * edge] === vertex);
  expect(getMarginal(0)).toBeCloseTo(0.5, 10);
  expect(getMarginal(5 * 12 + 5)).toBeCloseTo(0.25, 1);
});

test("the first-order lesson's histogram has two peaks, and one away from the transition", async () => {
  const { watch } = await openLesson("First-order transition");
  /** The local maxima that are separated by a dip to under 2/3 of the lower one, among bars of over 1%. */
  function countPeaks({ histogram: { frequencies } }) {
    const hasDip = frequencies.some((height, bin) => {
      const lowerPeak = Math.min(
        Math.max(...frequencies.slice(0, bin)),
        Math.max(...frequencies.slice(bin + 1)),
      );
      return lowerPeak > 0.01 && height < (2 / 3) * lowerPeak;
    });
    return hasDip ? 2 : 1;
  }
  expect(countPeaks(await watch(5))).toBe(2);
  expect(countPeaks(await watch(1, { beta: "1.35" }))).toBe(1);
  expect(countPeaks(await watch(2, { beta: "1.5" }))).toBe(1);
});
