// Shorthands for a single value whose rule depends on other arguments. Option objects have schemas: see schema.ts.
import { choiceSchema, integerSchema, numberSchema, parseArgument, positiveSchema } from "./schema.ts";

/** It builds no schema for a valid value, since accessors call it once for each site or chain. */
export function checkInteger(
  name: string,
  value: unknown,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) return value;
  return parseArgument(name, integerSchema(min, max), value);
}

export const checkNumber = (name: string, value: unknown, min: number, max?: number): number =>
  parseArgument(name, numberSchema(min, max), value);

export const checkPositive = (name: string, value: unknown): number =>
  parseArgument(name, positiveSchema, value);

export const checkChoice = <T extends string>(name: string, value: unknown, choices: readonly T[]): T =>
  parseArgument(name, choiceSchema(choices), value);
