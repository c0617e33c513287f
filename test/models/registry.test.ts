import { expect, test } from "vitest";
import { optionsSchema, parseArgument } from "../../src/core/schema.ts";
import { createModel, grid, hardcore, listModels, potts, siteCount } from "../../src/index.ts";
import { parameterSchema } from "../../src/models/definition.ts";
import { reduceModel } from "../../src/models/parts.ts";
import { findForeignOption, getDefinition, parseModel, registerModel } from "../../src/models/registry.ts";

const graph = grid(2, 3);

const BIAS = { name: "bias", description: "bias", symbol: "b", min: -1, max: 1 };
const schema = optionsSchema({ bias: parameterSchema(BIAS) });
const sites = { siteType: "edge", marginalType: "edge" };
const toyDefinition = {
  name: "toy",
  title: "Independent edges",
  ...sites,
  statisticName: "selected edges",
  parameters: [BIAS],
  controlParameter: "bias",
  createModel: (graph, { pins = null, ...options }) => ({
    kind: "toy",
    ...sites,
    graph,
    pins,
    ...parseArgument("options", schema, options),
  }),
  getStateCount: () => 2,
};

test("a registered model is listed, built and validated like the others, until it is disposed", () => {
  const registration = registerModel(toyDefinition);
  try {
    expect(listModels().at(-1)).toMatchObject({ name: "toy", parameters: [BIAS] });
    const model = createModel("toy", graph, { bias: 0.5 });
    expect(getDefinition(model)).toBe(toyDefinition);
    expect(siteCount(reduceModel(model).free.model)).toBe(7);
    expect(parseModel({ ...model, bias: -1 }).bias).toBe(-1);
    expect(() => parseModel({ ...model, bias: 2 })).toThrow(
      "bias must be a finite number from -1 to 1, got 2",
    );
    expect(findForeignOption("hardcore", { lambda: 1, bias: 0 })).toBe("bias");
    expect(() => registerModel(toyDefinition)).toThrow(/not registered/);
  } finally {
    registration[Symbol.dispose]();
  }
  expect(() => createModel("toy", graph, { bias: 0 })).toThrow(
    /model must be one of hardcore, matching, potts/,
  );
});

test("a model survives structured cloning, as when it is sent to a worker", () => {
  const models = [
    hardcore(graph, { lambda: 2, weights: { 0: 3 }, pins: { 1: 0 } }),
    potts(graph, { q: 3, beta: 1, pins: { 0: 2 } }),
  ];
  for (const model of models) expect(model).toMatchObject(parseModel(structuredClone(model)));
});

test("changing the result of listModels changes no definition", () => {
  listModels()[0].parameters[0].max = 0;
  expect(listModels()[0].parameters[0].max).toBe(1e100);
});
