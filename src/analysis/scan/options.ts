// The options of a scan: its own, with those of the selected model and command.
import * as v from "valibot";
import { InputError } from "../../core/errors.ts";
import { pick } from "../../core/objects.ts";
import {
  booleanSchema,
  checkArity,
  choiceSchema,
  integerSchema,
  isArrayOrTypedArray,
  isRecord,
  numberSchema,
  optionsSchema,
  parseArgument,
  stringSchema,
  type NumberArray,
  type OptionsSchema,
  type Schema,
} from "../../core/schema.ts";
import { runEntries } from "../../engine/run-options.ts";
import { pointsSchema } from "../../graph/generators/geometric.ts";
import type { Graph } from "../../graph/graph.ts";
import { degreesSchema, graphSchema } from "../../graph/schema.ts";
import { parameterSchema } from "../../models/definition.ts";
import type { IsingOptions, Model, MatchingOptions, PottsOptions } from "../../models/index.ts";
import {
  findForeignOption,
  getDefinition,
  listChoiceNames,
  listDefinitions,
  listParameters,
  listSwitchNames,
} from "../../models/registry.ts";
import { siteValuesSchema, type SiteValueList, type SiteValues } from "../../models/site-values.ts";
import type { Value } from "./axes.ts";
import { listTaskOptions, SCAN_COMMANDS, TASKS, type ScanCommand, type TaskOptions } from "./tasks.ts";

type WeightLoader = (graph: Graph) => Promise<SiteValues>;

const axisSchema = v.pipe(
  v.custom<readonly Value[] | NumberArray>(isArrayOrTypedArray, "a list of values"),
  v.transform((values) => Array.from<Value>(values)),
);
const varyRecordSchema = v.custom<Record<string, readonly Value[] | NumberArray>>(
  isRecord,
  "an object such as { lambda: [1, 2] }",
);

const loadableSchema = v.nullish(
  v.lazy((weights) => (typeof weights === "function" ? v.any() : siteValuesSchema)) as Schema<
    SiteValues | WeightLoader,
    SiteValueList | WeightLoader
  >,
);

const scanEntries = {
  command: choiceSchema(SCAN_COMMANDS),
  model: stringSchema as Schema<Model["kind"]>,
  /** A graph, or a generator's text, which may omit the parameters that are varied. */
  graph: v.lazy((graph) => (typeof graph === "string" ? stringSchema : graphSchema)) as Schema<
    Graph | string
  >,
  /** The values of each parameter. The grid is their product, in which the last changes fastest. */
  vary: v.pipe(varyRecordSchema, v.record(v.string(), axisSchema)),
  /** `[i, N]`: runs only part i of N, counting from 1. It requires a seed. */
  shard: v.optional(
    v.strictTuple([numberSchema(), integerSchema(1)], "a pair [i, N]") as Schema<readonly [number, number]>,
  ),
  /** As for a model, or a function that returns them for the graph of the first point. */
  weights: loadableSchema,
  fields: loadableSchema,
  pins: v.nullish(siteValuesSchema),
  /** The numbers in the file of `degrees:FILE`. */
  degrees: v.optional(degreesSchema as Schema<ArrayLike<number>>),
  /** The rows in the file of `points:FILE`. */
  points: v.optional(pointsSchema),
  /** The sources of the graph and the weights, which each row repeats. */
  origin: v.optional(
    optionsSchema({
      source: v.optional(stringSchema),
      index: v.optional(integerSchema(0)),
      weightsFile: v.optional(stringSchema),
      weightsFrom: v.optional(stringSchema),
      fieldsFile: v.optional(stringSchema),
    }),
  ),
  ...runEntries,
};

type ScanSchema = OptionsSchema<typeof scanEntries>;
type Settings = TaskOptions &
  Omit<
    Partial<MatchingOptions & PottsOptions & IsingOptions>,
    "weights" | "fields" | "pins" | "offset" | "weightSource"
  >;

/** What to scan. The model's and the command's own options apply wherever they are not varied. */
export type ScanOptions = v.InferInput<ScanSchema> & Settings;
export type ParsedScanOptions = v.InferOutput<ScanSchema> & Settings;

/** Those of the command's flags that are options of the task, or parameters of any model. */
export function pickScanSettings(command: ScanCommand, flags: object): Settings {
  return pick(flags, [
    ...listParameters().map(({ name }) => name),
    ...listSwitchNames(),
    ...listDefinitions().flatMap(listChoiceNames),
    ...listTaskOptions(command),
  ]);
}

const selectorSchema = v.object(
  { command: scanEntries.command, model: scanEntries.model },
  "an object such as { command, model, graph, vary }",
);

/** No default is filled in, since the options that were given are part of a stored scan's id. */
export function parseScanOptions(
  rest: readonly unknown[],
  extraEntries: v.ObjectEntries = {},
): ParsedScanOptions {
  const [options] = checkArity(rest, 1) as object[];
  const { command, model } = parseArgument("options", selectorSchema, options);
  const foreign = findForeignOption(model, options);
  if (foreign) throw new InputError(`the ${model} model takes no ${foreign}`);
  const parameters = getDefinition(model).parameters.map((spec) => [
    spec.name,
    v.optional(parameterSchema(spec)),
  ]);
  const schema = optionsSchema({
    ...scanEntries,
    ...Object.fromEntries(parameters),
    ...Object.fromEntries(listSwitchNames().map((name) => [name, v.optional(booleanSchema)])),
    // The model validates its choices.
    ...Object.fromEntries(
      listChoiceNames(getDefinition(model)).map((name) => [name, v.optional(v.unknown())]),
    ),
    ...pick(TASKS[command].entries, listTaskOptions(command)),
    ...extraEntries,
  } as v.ObjectEntries);
  const given = Object.keys(schema.entries).filter((name) => Reflect.get(options, name) !== undefined);
  return pick(parseArgument("options", schema, options), given) as ParsedScanOptions;
}
