import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { GRAPH_FORMATS, listGenerators, listModels } from "../../src/index.ts";
import { serveStaticFiles } from "../support/browser.ts";
import {
  chooseModel,
  countColours,
  dropFile,
  getSweeps,
  getText,
  openPage,
  PAUSED,
  pollUntil,
  readDownload,
  runShownCommand,
  runTask,
  setField,
  tempDirectory,
} from "./page-driver.ts";

test("it opens on a running model from any file host, and pauses and steps by keyboard", async () => {
  const host = await serveStaticFiles("dist");
  onTestFinished(host.close);
  const page = await openPage("", {}, `${host.url}page/`);
  await pollUntil(() => getSweeps(page)).toBeGreaterThan(20);
  expect(await getText(page, "#mark")).toBe("3.80");
  await page.focus("#play");
  await page.keyboard.press("Enter");
  await page.click("#restart");
  await pollUntil(() => getText(page, "#caption")).toBe("Sweep 0");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Space");
  await page.keyboard.press("Space");
  await pollUntil(() => getText(page, "#caption")).toBe("Sweep 2");
  const countParticles = async () => (96 * 96 - (await countColours(page))[0]).toLocaleString("en");
  await pollUntil(countParticles).toBe(await getText(page, "#now"));
});

test("a dropped file gives the same samples, marginals and count as the commands shown", async () => {
  const page = await openPage("#lambda=0.7", PAUSED);
  const edges = readFileSync("test/reference/graphs/gnp-n100-d3.edges");
  await dropFile(page, "Bob's $graph.txt.gz", gzipSync(edges));
  await pollUntil(() => getText(page, "#graph-size")).toBe("100 vertices · 151 edges");
  for (const [task, file] of [
    ["sample", "samples.jsonl"],
    ["estimate", "marginals.csv"],
  ]) {
    await runTask(page, task);
    await runShownCommand(page, task);
    expect(await readDownload(page, `#${task} .download`)).toBe(
      readFileSync(join(tempDirectory, file), "utf8"),
    );
  }
  await pollUntil(() => getText(page, "#caption")).toBe("Probability that a vertex is occupied");
  await runTask(page, "count");
  expect(JSON.parse(await readDownload(page, "#count .download")).logZ).toEqual(
    JSON.parse(await runShownCommand(page, "count", "--json")).logZ,
  );
});

test("a reload from the address gives the same settings and the same statistical estimate as Node", async () => {
  const page = await openPage("", PAUSED);
  await chooseModel(page, "potts");
  for (const [name, value] of Object.entries({ graph: "torus:30x30", q: "4", beta: "0.6", seed: "77" })) {
    await setField(page, name, value);
  }
  await page.focus("#slider");
  await page.keyboard.press("ArrowRight");
  await pollUntil(() => page.url()).toContain("graph=torus:30x30&model=potts&q=4&beta=0.612&seed=77");
  await page.reload();
  await runTask(page, "estimate");
  const printed = await runShownCommand(page, "estimate");
  expect(printed).toMatch(/guarantee +estimated/);
  expect(await getText(page, "#estimate dd >> nth=0")).toBe(/^mean +(.*)$/m.exec(printed)[1]);
  await page.click("#reseed");
  expect(await getText(page, "#estimate .stale")).toContain("--seed 77");
});

test("a run on a million vertices can be cancelled, while the lattice keeps moving", async () => {
  const page = await openPage("#graph=torus:1024x1024&lambda=1");
  await page.click("#estimate .run");
  await pollUntil(() => getText(page, "#estimate .status")).toMatch(/^(?!Starting)./);
  await page.click("#estimate .run");
  await pollUntil(() => getText(page, "#estimate .status")).toBe("Cancelled.");
  await pollUntil(() => page.workers().length).toBe(1);
  await pollUntil(() => getSweeps(page)).toBeGreaterThan((await getSweeps(page)) + 3);
  expect((await countColours(page)).reduce((a, b) => a + b)).toBe(1024 * 1024);
});

test("a network too large for sigma is painted by the worker", async () => {
  const page = await openPage("#graph=regular:n=2100,d=3&model=potts&beta=0.1&speed=3");
  await pollUntil(() => getSweeps(page)).toBeGreaterThan(2);
  // The background, and then each of the three colours.
  await pollUntil(async () => (await countColours(page))[3]).toBeGreaterThan(1000);
});

test("a graph too large to draw runs as charts alone", async () => {
  const page = await openPage("#graph=gnp:n=1e5,d=3&lambda=1");
  await pollUntil(() => getSweeps(page)).toBeGreaterThan(2);
  expect(await page.isVisible("#undrawn")).toBe(true);
  expect(await getText(page, "#mark")).toBe("1.69");
});

test("a bad file shows the reader's message and leaves the page working", async () => {
  const page = await openPage("#graph=torus:32x32");
  await pollUntil(() => getSweeps(page)).toBeGreaterThan(0);
  await dropFile(page, "bad.graphml", "<graphml><graph><node id='a'></graph>");
  await pollUntil(() => getText(page, "#problem")).toContain("bad.graphml");
  await dropFile(page, "two.g6", "A_\nBw\n");
  await pollUntil(() => getText(page, "#problem")).toContain("several graphs");
  await setField(page, "index", "1");
  await pollUntil(() => getText(page, "#graph-size")).toBe("3 vertices · 3 edges");
  expect(await getText(page, "#problem")).toBe("");
});

test("vertex names and values from the address stay text", async () => {
  const markup = "<img class=planted src=x>";
  const names = ["graph", "model", "lambda", "view", "seed", "format", "samples"];
  const page = await openPage(`#${new URLSearchParams(names.map((name) => [name, markup]))}`);
  await pollUntil(() => getText(page, "#problem")).toContain(markup);
  await page.click("#presets button >> nth=0");
  await dropFile(page, `${markup}.csv`, `source,target\n${markup},b\n`);
  await pollUntil(() => getText(page, "#graph-size")).toBe("2 vertices · 1 edges");
  await runTask(page, "estimate");
  expect(await readDownload(page, "#estimate .download")).toContain(markup);
  expect(await page.locator(".planted").count()).toBe(0);
});

test("the C60 lesson draws the exact mean, and counts the molecule's matchings", async () => {
  const page = await openPage("", PAUSED);
  await page.click("text=Matchings of C");
  // test/reference/cases.json, matching-c-60-l1.
  await pollUntil(() => getText(page, "#exact-mean")).toBe("exact 17.99");
  await runTask(page, "count");
  expect(await getText(page, "#count dl")).toContain("1417036634543488");
  expect(await page.isVisible("#network canvas")).toBe(true);
  writeFileSync(join(tempDirectory, "c60.txt"), await readDownload(page, "#own-file"));
  expect(await runShownCommand(page, "count")).toContain("1417036634543488");
});

test("undecided sites have a third colour, and die out", async () => {
  const page = await openPage("#graph=torus:32x32&lambda=0.3&view=bounds", PAUSED);
  await pollUntil(() => getText(page, "#now")).toBe("1,024");
  await page.click("#step");
  await page.click("#step");
  await pollUntil(() => getSweeps(page)).toBe(2);
  await pollUntil(() => countColours(page)).toHaveLength(3);
  await pollUntil(() => page.click("#step").then(() => getText(page, "#now"))).toBe("0");
  await pollUntil(() => countColours(page)).toHaveLength(2);
});

test("every lesson runs at phone width in the dark, with nothing off the side, and the race belongs to its model", async () => {
  const page = await openPage("", { viewport: { width: 340, height: 700 }, colorScheme: "dark" });
  for (const button of await page.locator("#presets button").all()) {
    await button.click();
    await pollUntil(() => getText(page, "#graph-name")).toBe(await page.inputValue("[name=graph]"));
    await pollUntil(() => getSweeps(page)).toBeGreaterThan(0);
    expect(await getText(page, "#problem")).toBe("");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(340);
    const [note, picture] = await Promise.all(
      ["#lesson .current", ".picture"].map((selector) => page.locator(selector).boundingBox()),
    );
    expect(await getText(page, "#lesson .current")).not.toContain("For results with a guarantee");
    expect(picture.y + picture.height - note.y).toBeLessThan(700);
  }
  await runTask(page, "race");
  expect(await getText(page, "#race .verdict")).toMatch(/at \d+\.\d times/);
  await chooseModel(page, "matching");
  expect(await getText(page, "#race .verdict")).toBe("");
  expect(await page.locator("#race output").allTextContents()).toEqual(["", ""]);
});

test("every registered model and switch runs in each of its views, and gives the three results", async () => {
  const page = await openPage("#lambda=1&q=5&beta=0.3&samples=3", PAUSED);
  // A cycle of four variables, of which the last has three states. Every model can use its graph.
  const tables = ["4 1 2 3 4", "4 2 1 1 2", "6 1 2 3 4 5 6", "6 1 1 2 1 1 2"];
  await dropFile(
    page,
    "cycle.uai",
    ["MARKOV", 4, "2 2 2 3", 4, "2 0 1", "2 1 2", "2 2 3", "2 0 3", ...tables].join("\n"),
  );
  await pollUntil(() => getText(page, "#graph-size")).toBe("4 vertices · 4 edges");
  for (const { name, switches = [] } of listModels()) {
    await chooseModel(page, name);
    for (const option of [undefined, ...switches]) {
      if (option) await page.check(`[name=${option.name}]`);
      for (const view of await page
        .locator("#view option")
        .evaluateAll((all) => all.map(({ value }) => value))) {
        await page.selectOption("#view", view);
        await pollUntil(async () => (await getText(page, "#problem")) || getText(page, "#caption")).not.toBe(
          "",
        );
        await page.click("#step");
        await pollUntil(async () => (await getText(page, "#problem")) || getSweeps(page)).toSatisfy(Boolean);
        expect(await getText(page, "#problem"), `${name}, ${view}`).toBe("");
      }
      for (const task of ["count", "sample", "estimate"]) await runTask(page, task);
      await pollUntil(() => getText(page, "#caption")).toMatch(/^Probability/);
      expect(await page.locator("#marginals tbody tr").count()).toBe({ colouring: 20, mrf: 9 }[name] ?? 4);
      expect(JSON.parse(await readDownload(page, "#count .download")).logZ).toEqual(
        JSON.parse(await runShownCommand(page, "count", "--json")).logZ,
      );
      if (option) await page.uncheck(`[name=${option.name}]`);
    }
  }
});

test("the Ising model takes its couplings from a file or a disorder, as the command does", async () => {
  const page = await openPage("#graph=grid:3x3&model=ising&disorder=gaussian&seed=4", PAUSED);
  async function expectSameLogZ() {
    await runTask(page, "count");
    const { logZ } = JSON.parse(await readDownload(page, "#count .download"));
    expect(logZ).toEqual(JSON.parse(await runShownCommand(page, "count", "--json")).logZ);
    return logZ.value;
  }
  await expectSameLogZ();
  await chooseModel(page, "hardcore");
  await dropFile(page, "edge.csv", "source,target,weight\nAnn,Bob,-2.5\n");
  await pollUntil(() => getText(page, "#graph-size")).toContain("unused: weight");
  await chooseModel(page, "ising");
  await page.selectOption("[name=disorder]", "");
  expect(await expectSameLogZ()).toBeCloseTo(Math.log(4 * Math.cosh(2.5)), 10);
});

test("every registered generator and format is offered, and each generator builds its graph", async () => {
  const page = await openPage("#lambda=1", PAUSED);
  const files = { degrees: "2\n2\n2\n2\n", points: "a 0 0\nb 0.05 0\nc 1 1\n" };
  expect(await page.locator("[name=format] option").allTextContents()).toEqual(["detect", ...GRAPH_FORMATS]);
  for (const [index, { name }] of listGenerators().entries()) {
    await page.selectOption("#generator", { index });
    if (files[name]) await dropFile(page, `${name}.txt`, files[name]);
    await pollUntil(() => getText(page, "#caption")).toBe("Sweep 0");
    expect(await getText(page, "#graph-name")).toMatch(new RegExp(`^${name}:(?!FILE)`));
  }
  await page.selectOption("#generator", "points:FILE,radius=0.1");
  await dropFile(page, "points.txt", files.points);
  await pollUntil(() => getText(page, "#graph-size")).toBe("3 vertices · 1 edges");
  await setField(page, "graph", "points:points.txt,radius=2");
  await pollUntil(() => getText(page, "#graph-size")).toBe("3 vertices · 3 edges");
});
