import { describe, expect, test } from "vitest";
import { estimate, hardcore, potts, randomRegular, torus } from "../../src/index.ts";
import { runCli, runCliJson, readText, useScratchDirectory } from "../support/cli.ts";
import { readNamedGraph } from "../support/reference.ts";
import { expectRefusal } from "../support/refusals.ts";

const options = { seed: 1, workers: 1 };
const petersen = readNamedGraph("petersen");
const occupancy = hardcore(petersen, { lambda: 1.5 });
const pinned = potts(petersen, { q: 3, beta: 0.8, pins: { 0: 1 } });
const ordered = potts(randomRegular(60, 3, { seed: 1 }), { q: 3, beta: 3 });

const getMaxError = (field) => field.error ?? Math.max(...field.errors);

describe.each([
  ["glauber", occupancy],
  ["cftp", occupancy],
  ["tempering", occupancy],
  ["weitz", hardcore(randomRegular(60, 3, { seed: 1 }), { lambda: 0.7 })],
  ["glauber", pinned],
  ["swendsen-wang", pinned],
  ["exact", pinned],
  ["polymer", ordered],
])("%s (%#)", (method, model) => {
  test("meets a target below its loosest error, on every field", async () => {
    const loose = await estimate(model, { ...options, method, marginals: true, error: 0.5 });
    const fields = Object.keys(loose).filter(
      (name) => loose[name].error > 0 || loose[name].errors?.some(Boolean),
    );
    expect(fields.length).toBeGreaterThan(1);
    for (const errorField of fields) {
      const error = 0.8 * getMaxError(loose[errorField]);
      const result = await estimate(model, { ...options, method, error, errorField });
      expect(getMaxError(result[errorField]), errorField).toBeLessThanOrEqual(error * (1 + 1e-9));
    }
  });
});

test("errorField must be a field of the model, and requires error", async () => {
  await expectRefusal(
    estimate(occupancy, { error: 1, errorField: "heatCapacity" }),
    "INVALID_INPUT",
    /errorField must be one of mean, /,
  );
  await expectRefusal(estimate(occupancy, { errorField: "mean" }), "INVALID_INPUT", /requires error/);
});

test("a field that is identically 0 meets any target", async () => {
  const settings = { ...options, method: "glauber", error: 1e-9, errorField: "heatCapacity" };
  expect((await estimate(potts(petersen, { q: 3, beta: 0 }), settings)).heatCapacity).toEqual({
    value: 0,
    error: 0,
  });
});

test("a refusal quotes errors in the units of the field, and its offer can be met", async () => {
  const model = hardcore(torus(32, 32));
  const settings = { ...options, method: "glauber", errorField: "density", budget: 0.3 };
  const { message } = await estimate(model, { ...settings, error: 1e-7 }).catch((error) => error);
  const error = Number(message.match(/error 1e-7 requires .* and (\S+) is within reach/)[1]);
  expect(error).toBeLessThan(1e-4);
  expect((await estimate(model, { ...settings, error })).density.error).toBeLessThanOrEqual(error);
});

describe("from the command", () => {
  useScratchDirectory();
  const model = "potts torus:12x12 --q 3 --beta 0.6 --seed 1 --workers 1 --method glauber";

  test("estimate takes --error-field and --budget", () => {
    const report = runCliJson(`estimate ${model} --error 0.002 --error-field marginals --budget 20`);
    expect(report).toMatchObject({ errorField: "marginals", budget: 20 });
    expect(Math.max(...report.marginals.map(({ error }) => error))).toBeLessThanOrEqual(0.002);
  });

  test.each(["estimate", "sample", "count"])("%s exits with 3 beyond its budget", (task) => {
    const { status, stdout, stderr } = runCli(`${task} hardcore regular:n=2000,d=5 --seed 1 --budget 1e-6`);
    expect([status, stdout]).toEqual([3, ""]);
    expect(stderr).toMatch(/\n--budget \S+ should suffice\.\n$/);
  });

  test("scan passes both to every point", () => {
    const scanRow = (flags, file) => {
      runCli(
        `scan estimate ${model.replace("--beta 0.6", "--vary beta=0.6")} --error 0.01 --error-field susceptibility ${flags} --out ${file}`,
      );
      return JSON.parse(readText(file));
    };
    expect(scanRow("--budget 20", "a.jsonl").susceptibility.error).toBeLessThanOrEqual(0.01);
    expect(scanRow("--budget 1e-6", "b.jsonl").errorCode).toBe("BUDGET_EXCEEDED");
  });
});
