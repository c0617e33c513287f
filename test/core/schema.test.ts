import * as v from "valibot";
import { expect, test } from "vitest";
import { InputError, NoAnswerError, packError, unpackError } from "../../src/core/errors.ts";
import {
  integerSchema,
  numberArraySchema,
  numberSchema,
  optionsSchema,
  parseArgument,
} from "../../src/core/schema.ts";

const schema = optionsSchema({
  q: integerSchema(2, 256),
  lambda: v.optional(numberSchema(0), 1),
  timeLimit: v.optional(numberSchema()),
  weights: v.optional(numberArraySchema(numberSchema(0))),
});
const parseOptions = (options) => parseArgument("options", schema, options);

test.each([
  [undefined, "q is required"],
  [2, "options must be an object such as { q, lambda, timeLimit }, got 2"],
  [Promise.resolve({ q: 2 }), "got a Promise"],
  [new Map([["q", 2]]), "got an instance of Map"],
  [{ Q: 2 }, 'unknown option "Q": the nearest valid option is "q"'],
  [{ q: 2, lamda: 2 }, 'the nearest valid option is "lambda"'],
  [{ q: 2, timeout: 2 }, 'the nearest valid option is "timeLimit"'],
  [{ q: "3" }, 'q must be an integer from 2 to 256, got "3"'],
  [{ q: 2, weights: [1, NaN] }, "weights[1] must be a finite number of at least 0, got NaN"],
  [{ q: 2, weights: [1, undefined] }, "weights[1] must be a finite number of at least 0, got undefined"],
])("the options %o are refused with %s", (options, message) => {
  expect(() => parseOptions(options)).toThrow(InputError);
  expect(() => parseOptions(options)).toThrow(message);
});

test("parsed options have their defaults and share no array with the argument", () => {
  const weights = Float64Array.of(1, 2);
  const parsed = parseOptions({ q: 2, weights });
  weights[0] = 7;
  expect(parsed).toEqual({ q: 2, lambda: 1, weights: Float64Array.of(1, 2) });
});

test.each([
  [new InputError("a"), "INVALID_INPUT"],
  [new InputError("b", "MEMORY_LIMIT"), "MEMORY_LIMIT"],
  [new NoAnswerError("c"), "NOT_CONVERGED"],
  [new NoAnswerError("d", "TIME_LIMIT"), "TIME_LIMIT"],
])("%s keeps its class and the code %s through structured cloning", (error, code) => {
  const copy = unpackError(structuredClone(packError(error)));
  expect(copy).toBeInstanceOf(error.constructor);
  expect(copy).toMatchObject({ message: error.message, code });
});
