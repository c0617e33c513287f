import { expect, test } from "vitest";
import { hardcore, InputError, matching, potts, toGraph } from "../../src/index.ts";

const path = toGraph([
  ["a", "b"],
  ["b", "c,d"],
]);

test("sites are named as objects, pairs or a full array, and names may hold commas", () => {
  const forms = [
    { "c,d,b": 3 },
    { "b, c,d": 3 },
    [[["c,d", "b"], 3]],
    new Map([["b,c,d", 3]]),
    Float64Array.of(2, 3),
    Float32Array.of(2, 3),
    [2, 3],
  ];
  for (const weights of forms) expect([...matching(path, { lambda: 2, weights }).weights]).toEqual([2, 3]);
});

test("a model keeps its own copy of the weights", () => {
  const weights = Float64Array.of(1, 2, 3);
  const model = hardcore(path, { weights });
  weights.fill(-1);
  expect([...model.weights]).toEqual([1, 2, 3]);
});

test.each([
  [() => hardcore(path, { lambda: NaN }), /lambda must be/],
  [() => hardcore(path, { lambda: Infinity }), /lambda must be/],
  [() => hardcore(path, { weights: { b: -1 } }), /weight of "b" must be/],
  [() => hardcore(path, { weights: Float64Array.of(1, NaN, 1) }), /weight of "b" must be/],
  [() => hardcore(path, { weights: Float64Array.of(1) }), /each of the 3 sites/],
  [() => hardcore(path, { weights: ["a", "b", "c,d"] }), /\[site, value\] pair/],
  [() => hardcore(path, { weights: { z: 1 } }), /no vertex "z"/],
  [() => hardcore(path, { pins: { a: 2 } }), /pin of "a" must be an integer from 0 to 1/],
  [
    () =>
      hardcore(path, {
        pins: [
          ["a", 0],
          ["a", 1],
        ],
      }),
    /"a" has two different pins/,
  ],
  [() => hardcore(path, { lambda: 0, pins: { a: 1 } }), /"a" cannot be pinned to 1/],
  [() => matching(path, { pins: { "a,b": 1, "b,c,d": 1 } }), /"a,b" and "b,c,d" cannot both/],
  [() => matching(path, { weights: { "a,c,d": 1 } }), /no edge "a,c,d"/],
  [
    () =>
      matching(
        toGraph([
          ["a,b", "c"],
          ["a", "b,c"],
        ]),
        { pins: { "a,b,c": 1 } },
      ),
    /more than one edge/,
  ],
  [() => potts(path, { q: 257, beta: 1 }), /q must be an integer from 2 to 256/],
  [() => potts(path, { q: 3, beta: -701 }), /beta must be/],
  [() => potts(path, { q: 3, beta: 1, pins: { a: 3 } }), /pin of "a"/],
  [() => potts(path, { q: 3, beta: 1, weights: { a: 1 } }), /no edge "a"/],
  [() => hardcore([["a", "b"]]), /toGraph/],
])("a bad model is refused with the cause (%#)", (define, message) => {
  expect(define).toThrow(InputError);
  expect(define).toThrow(message);
});
