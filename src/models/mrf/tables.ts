// A Markov random field from the user's own tables.
import * as v from "valibot";
import { InputError } from "../../core/errors.ts";
import {
  integerSchema,
  numberArraySchema,
  numberSchema,
  optionsSchema,
  parseArgument,
  type NumberArray,
} from "../../core/schema.ts";
import { buildPotentialGraph, MAX_STATE_COUNT, type PotentialGraph } from "./potentials.ts";

export interface MrfTables {
  /** Variable i, which is the vertex named i, has the states 0 to `stateCounts[i] - 1`. */
  stateCounts: NumberArray;
  /** Each has one or two variables, and a weight of at least 0 for each of their states. The last variable changes fastest. */
  factors: readonly { variables: NumberArray; table: NumberArray }[];
}

const tablesSchema = optionsSchema({
  stateCounts: numberArraySchema(integerSchema(1, MAX_STATE_COUNT)),
  factors: v.array(
    optionsSchema({
      variables: numberArraySchema(integerSchema(0)),
      table: numberArraySchema(numberSchema(0)),
    }),
    "an array of { variables, table }",
  ),
});

/** What is wrong with a factor's variables, as the end of a sentence about the factor. */
export function findScopeFault(variables: ArrayLike<number>, variableCount: number): string | undefined {
  const list = Array.from(variables);
  if (list.length > 2) return `has ${list.length} variables (${list.slice(0, 8).join(", ")}); the limit is 2`;
  const unknown = (list.length > 0 ? list : [0]).find((variable) => variable >= variableCount);
  if (unknown !== undefined)
    return `has the variable ${unknown}, but there are ${variableCount}, counting from 0`;
  return list.length === 2 && list[0] === list[1] ? `has the variable ${list[0]} twice` : undefined;
}

export const getTableSize = (variables: ArrayLike<number>, stateCounts: ArrayLike<number>): number =>
  Array.from(variables).reduce((size, variable) => size * stateCounts[variable], 1);

export function parseTables(argument: unknown): PotentialGraph {
  const { stateCounts, factors } = parseArgument("tables", tablesSchema, argument);
  factors.forEach(({ variables, table }, index) => {
    const fault = findScopeFault(variables, stateCounts.length);
    if (fault) throw new InputError(`factor ${index} ${fault}`);
    const size = getTableSize(variables, stateCounts);
    if (table.length !== size)
      throw new InputError(`the table of factor ${index} must have ${size} entries, got ${table.length}`);
  });
  return buildPotentialGraph(Int32Array.from(stateCounts), factors);
}
