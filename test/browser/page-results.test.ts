// Results, messages, and what becomes of them when the settings change.
import { expect, test } from "vitest";
import {
  chooseModel,
  dropFile,
  getSweeps,
  getText,
  openPage,
  PAUSED,
  pollUntil,
  runShownCommand,
  runTask,
  setField,
  waitForTask,
} from "./page-driver.ts";

/** The path Ann - Bob - Cyd. At lambda 1 it has 5 independent sets: 2 hold Ann, 1 holds Bob and 2 hold Cyd. */
const PATH_CSV = "source,target\nAnn,Bob\nBob,Cyd\n";
/** Its first row may be a header or an edge. */
const AMBIGUOUS_CSV = "Ann,Bob\nCyd,Dan\nDan,Eve\n";

const getRows = (page) =>
  page
    .locator("#marginals tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
const waitForSize = (page, size) => pollUntil(() => getText(page, "#graph-size")).toBe(size);

async function getCentre(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return [x + width / 2, y + height / 2];
}

test("the marginals are a sortable, searchable table that is linked to the WebGL picture", async () => {
  const page = await openPage("#lambda=1", { ...PAUSED, viewport: { width: 1280, height: 1000 } });
  await dropFile(page, "path.csv", PATH_CSV);
  await runTask(page, "estimate");
  expect(await getRows(page)).toEqual([
    ["Ann", "0.4", "0"],
    ["Bob", "0.2", "0"],
    ["Cyd", "0.4", "0"],
  ]);
  await page.click("[data-column=value] button", { clickCount: 2 });
  expect((await getRows(page))[0][0]).toBe("Bob");

  await page.waitForSelector("#network canvas");
  await pollUntil(() => getText(page, "#caption")).toMatch(/^Probability/);
  await page.hover("#marginals td >> text=Bob");
  expect(await getText(page, "#tooltip")).toBe("Bob: 0.2");
  const bob = await getCentre(page, "#marker");
  await page.hover("#marginals td >> text=Cyd");
  await page.mouse.move(...bob);
  await pollUntil(() => getText(page, "tr.highlighted td >> nth=0")).toBe("Bob");

  // Sigma has drawn Bob where the marker is, in the first colour of the legend.
  async function computeColourError() {
    const png = await page.screenshot({ clip: { x: bob[0] - 1, y: bob[1] - 1, width: 2, height: 2 } });
    return page.evaluate(async (base64) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([Uint8Array.fromBase64(base64)])), 0, 0);
      const pixel = context.getImageData(0, 0, 1, 1).data;
      const expected = document.querySelector("#key i").style.background.match(/\d+/g);
      return Math.max(...expected.map((channel, i) => Math.abs(channel - pixel[i])));
    }, png.toString("base64"));
  }
  // Blending in WebGL may round a channel by one level.
  await pollUntil(computeColourError).toBeLessThanOrEqual(1);

  await page.fill("#marginals [type=search]", "cY");
  expect(await getRows(page)).toEqual([["Cyd", "0.4", "0"]]);
});

test("a table of 100,000 rows is paged, and a pixel of a lattice finds its row", async () => {
  const page = await openPage("#graph=grid:2x50000&lambda=1", PAUSED);
  await runTask(page, "estimate");
  expect(await getText(page, "#marginals .range")).toBe("1–100 of 100,000");
  await page.fill("#marginals [type=search]", "99999");
  expect(await getRows(page)).toHaveLength(1);
  await page.fill("#marginals [type=search]", "");

  await setField(page, "graph", "torus:5x5");
  expect(await page.isVisible("#marginals")).toBe(false);
  await runTask(page, "estimate");
  await pollUntil(() => getText(page, "#caption")).toMatch(/^Probability/);
  await page.hover(".picture");
  expect(await getText(page, "#tooltip")).toMatch(/^12: 0\.2/);
});

test("Count says that a weighted Z is not a count, offers the count, and copies it", async () => {
  const page = await openPage("", { ...PAUSED, permissions: ["clipboard-read", "clipboard-write"] });
  await dropFile(page, "path.csv", PATH_CSV);
  await runTask(page, "count");
  expect(await getText(page, "#count .description")).toMatch(/not a count.*λ = 3/);
  // 1 + 3 lambda + lambda^2.
  expect(await getText(page, "#count dd >> nth=0")).toBe("19");
  await page.click("text=Count the independent sets");
  await pollUntil(() => getText(page, "#count .description")).toContain("number of independent sets");
  await page.click("text=Copy Z");
  await pollUntil(() => page.evaluate("navigator.clipboard.readText()")).toBe("5");
});

test("a refusal offers a larger budget, and cancelling keeps the previous result", async () => {
  const page = await openPage("#graph=torus:30x30&model=potts&beta=0.5&budget=0.01", PAUSED);
  await page.click("#estimate .run");
  await waitForTask(page, "estimate");
  expect(await getText(page, "#estimate .problem")).not.toContain("--");
  await page.click("text=Raise the budget");
  await waitForTask(page, "estimate");
  expect(Number(await page.inputValue("[name=budget]"))).toBeGreaterThan(0.01);
  expect(await getText(page, "#estimate .problem")).toBe("");
  const result = await getText(page, "#estimate dl");
  await page.locator("#estimate .run").evaluate((button) => [button.click(), button.click()]);
  await pollUntil(() => getText(page, "#estimate .status")).toBe("Cancelled.");
  expect(await page.locator("#estimate dl").innerText()).toContain("mean");
  expect(await getText(page, "#estimate dl")).toBe(result);
});

test("a file's error does not outlive the file, and no earlier model runs under it", async () => {
  const page = await openPage("#graph=torus:32x32");
  await pollUntil(() => getSweeps(page)).toBeGreaterThan(0);
  await dropFile(page, "graph.csv", 'source,target\n"Ann,Bob\n');
  await page.click("#count .run");
  await pollUntil(() => getText(page, "#count .problem")).toContain("graph.csv");
  await chooseModel(page, "matching");
  for (const selector of ["#caption", "#now", "#graph-size", "#key"])
    expect(await getText(page, selector)).toBe("");
  await dropFile(page, "graph.csv", PATH_CSV);
  await waitForSize(page, "3 vertices · 2 edges");
  expect(await page.locator(".problem:not(:empty)").count()).toBe(0);
});

test("an invalid field stops the chain, is marked, and is named by its label", async () => {
  const page = await openPage("#graph=torus:32x32");
  await setField(page, "lambda", "-1");
  await chooseModel(page, "potts");
  await pollUntil(() => getSweeps(page)).toBeGreaterThan(0);
  await chooseModel(page, "matching");
  expect(await getText(page, "#problem")).toBe("Fugacity λ must be at least 0, not -1.");
  expect(await page.getAttribute("[name=lambda]", "aria-invalid")).toBe("true");
  expect([await getText(page, "#caption"), await getText(page, "#now")]).toEqual(["", ""]);
  await page.locator("[name=lambda]").selectText();
  await page.keyboard.type("1,5\n");
  await page.click("#problem >> text=Use 1.5");
  expect(await getText(page, "#count code")).toContain("--lambda 1.5 ");
  await setField(page, "graph", "gpn:n=500,d=3");
  await pollUntil(() => getText(page, "#problem")).toContain("the nearest is gnp, as in gnp:n=");
  expect(await page.getAttribute("[name=graph]", "aria-invalid")).toBe("true");
});

test("a result that arrives before its graph is drawn is never painted on the previous graph", async () => {
  const page = await openPage("#graph=torus:32x32&lambda=1", PAUSED);
  await pollUntil(() => getText(page, "#caption")).toBe("Sweep 0");
  await page.evaluate(() => {
    const read = (selector) => document.querySelector(selector).textContent;
    globalThis.sizes = new Set();
    new MutationObserver(
      () => read("#caption").startsWith("Probability") && globalThis.sizes.add(read("#graph-size")),
    ).observe(document.body, { subtree: true, childList: true });
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(
      new File(
        Array.from({ length: 999 }, (_, v) => `${v} ${v + 1}\n`),
        "path.txt",
      ),
    );
    document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    document.querySelector("#estimate .run").click();
  });
  await pollUntil(() => page.evaluate("[...sizes]")).toEqual(["1,000 vertices · 999 edges"]);
  expect(await getText(page, "#marginals .range")).toBe("1–100 of 1,000");
});

test("an ambiguous file offers its readings, and a choice applies to that content only", async () => {
  const page = await openPage("#lambda=1", PAUSED);
  await dropFile(page, "edges.csv", AMBIGUOUS_CSV);
  await pollUntil(() => page.locator("#problem button").allTextContents()).toEqual([
    "Header row: yes",
    "Header row: no",
  ]);
  expect(await getText(page, "#problem pre")).toBe(AMBIGUOUS_CSV.trim());
  expect(await getText(page, "#problem")).not.toContain("--");
  await page.click("#problem button >> nth=0");
  await waitForSize(page, "3 vertices · 2 edges");

  await dropFile(page, "edges.csv", "1,2\n2,3\n3,4\n");
  await waitForSize(page, "4 vertices · 3 edges");
  await page.goBack();
  await waitForSize(page, "3 vertices · 2 edges");

  await page.reload();
  await pollUntil(() => getText(page, "#problem")).toContain("Open “edges.csv” again");
  await dropFile(page, "edges.csv", AMBIGUOUS_CSV);
  await waitForSize(page, "3 vertices · 2 edges");
  await page.reload();
  await dropFile(page, "edges.csv", "1,2\n2,3\n3,4\n");
  await waitForSize(page, "4 vertices · 3 edges");
});

test("columns and a list of vertices reach the reader and the command", async () => {
  const page = await openPage("#lambda=1", PAUSED);
  await dropFile(page, "vertices.txt", "Dan\n");
  await dropFile(page, "table.csv", "source,target,boss\nAnn,Bob,Cyd\nBob,Eve,Cyd\n");
  await waitForSize(page, "3 vertices · 2 edges");
  await page.locator("#reading").evaluate((details) => (details.open = true));
  await setField(page, "source-column", "target");
  await setField(page, "target-column", "boss");
  await page.setInputFiles("#vertices-chooser", {
    name: "vertices.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("Dan\n"),
  });
  await waitForSize(page, "4 vertices · 2 edges");
  await runTask(page, "estimate");
  expect((await getRows(page)).map(([name]) => name).sort()).toEqual(["Bob", "Cyd", "Dan", "Eve"]);
  // A path of three vertices, and an isolated one.
  expect(JSON.parse(await runShownCommand(page, "count", "--json")).count).toBe("10");
});

test("a message that disappears when a field is left does not move the button that is pressed", async () => {
  const page = await openPage("#graph=grid:3x3&lambda=1&samples=x", {
    ...PAUSED,
    viewport: { width: 390, height: 800 },
  });
  expect(await getText(page, "#sample .problem")).toBe("Samples must be a number, not “x”.");
  await page.fill("[name=samples]", "2");
  await runTask(page, "estimate");
  expect(await getText(page, "#estimate dl")).toContain("mean");

  const getOffset = () => page.locator("#count .run").evaluate(({ offsetTop }) => offsetTop);
  await page.reload();
  const offset = await getOffset();
  await setField(page, "lambda", "x");
  expect(await page.isVisible("#problem")).toBe(true);
  expect(await getOffset()).toBe(offset);
});
