// Validation of public arguments. The message of a schema is its rule, which completes "NAME must be ...".
import * as v from "valibot";
import { InputError } from "./errors.ts";

export type Schema<Input, Output = Input> = v.GenericSchema<Input, Output>;

/** A plain array or a typed array of numbers. */
export type NumberArray = ArrayLike<number> & Iterable<number>;

const getTypeTag = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** False for arrays, Maps, Promises and other built-in objects, whose contents are not their properties. */
export const isRecord = (value: unknown): value is Record<string, unknown> => getTypeTag(value) === "Object";

export const isArrayOrTypedArray = (value: unknown): value is ArrayLike<unknown> & Iterable<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

/** False for a string. */
export const isIterable = (value: unknown): value is Iterable<unknown> =>
  typeof value === "object" && value !== null && Symbol.iterator in value;

/** A value as an error message quotes it. */
export function formatValue(value: unknown): string {
  if (typeof value === "string")
    return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Promise) return "a Promise (is an await missing?)";
  if (isArrayOrTypedArray(value)) return `${getTypeTag(value)}(${value.length})`;
  if (!isRecord(value)) return `an instance of ${getTypeTag(value)}`;
  const keys = Object.keys(value);
  return keys.length ? `an object { ${keys.slice(0, 4).join(", ")}${keys.length > 4 ? ", ..." : ""} }` : "{}";
}

export function createArgumentError(name: string, rule: string, value: unknown): InputError {
  return new InputError(`${name} must be ${rule}, got ${formatValue(value)}`);
}

/** The Levenshtein distance. */
function computeEditDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++)
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(a[i] !== b[j])));
    row = next;
  }
  return row[b.length];
}

export function findNearestName(name: string, candidates: readonly string[]): string {
  const distances = candidates.map(
    (candidate) =>
      computeEditDistance(name.toLowerCase(), candidate.toLowerCase()) /
      Math.max(name.length, candidate.length),
  );
  return candidates[distances.indexOf(Math.min(...distances))];
}

/**
 * Validates an argument and returns it with its defaults, or throws an InputError "NAME must be RULE, got VALUE".
 * The entries of an argument named `options` are reported by their own names.
 */
export function parseArgument<S extends v.GenericSchema>(
  name: string,
  schema: S,
  value: unknown,
): v.InferOutput<S> {
  const result = v.safeParse(schema, value, {
    abortEarly: true,
    message: ({ expected }) => expected ?? "valid",
  });
  if (result.success) return result.output;
  const [{ path = [], message, input }] = result.issues;
  const suffix = path.map(({ key }) => (typeof key === "string" ? `.${key}` : `[${String(key)}]`)).join("");
  const fullName = (name + suffix).replace(/^options\./, "");
  const entry = path.at(-1);
  if (entry?.origin === "key" && input === undefined) throw new InputError(`${fullName} is required`);
  throw createArgumentError(fullName, message, entry?.origin === "value" ? entry.value : input);
}

/** Refuses arguments after the first `count` of a function's rest parameter, which would be ignored. */
export function checkArity<Rest extends readonly unknown[]>(rest: Rest, count: number): Rest {
  for (let i = count; i < rest.length; i++)
    if (rest[i] !== undefined)
      throw new InputError(`too many arguments: ${formatValue(rest[i])} is not expected`);
  return rest;
}

/** `checkArity` for a function of one argument, which `map` calls with an index as well. */
export function checkCallbackArity(extra: readonly unknown[]): void {
  if (!Number.isInteger(extra[0])) checkArity(extra, 0);
}

/** Validates and copies arguments now, for a generator that starts later. An error is thrown by its first step. */
export function parseEagerly<Parsed, Item>(
  parse: () => Parsed,
  generate: (parsed: Parsed) => AsyncGenerator<Item>,
): AsyncGenerator<Item> {
  const parsing = Promise.try(parse);
  parsing.catch(() => {});
  return (async function* () {
    yield* generate(await parsing);
  })();
}

/** Validates the last parameter of a public function that is declared as `...rest: [options?: Options]`. */
export function parseOptions<S extends v.GenericSchema>(
  schema: S,
  rest: readonly unknown[],
): v.InferOutput<S> {
  return parseArgument("options", schema, checkArity(rest, 1)[0]);
}

type ObjectSchema<Entries extends v.ObjectEntries> = v.ObjectSchema<Entries, undefined>;

/** The type names its entries, so that their comments reach the declaration files. */
export interface OptionsSchema<Entries extends v.ObjectEntries> extends Schema<
  v.InferInput<ObjectSchema<Entries>>,
  v.InferOutput<ObjectSchema<Entries>>
> {
  readonly entries: Entries;
}

/** An options object, which may be omitted if no entry is required. Its output is a copy. An unknown option is refused. */
export function optionsSchema<Entries extends v.ObjectEntries>(entries: Entries): OptionsSchema<Entries> {
  const names = Object.keys(entries);
  function checkOptions(options: unknown): boolean {
    if (!isRecord(options)) return false;
    const unknown = Object.keys(options).find((key) => options[key] !== undefined && !names.includes(key));
    if (unknown === undefined) return true;
    throw new InputError(
      `unknown option ${formatValue(unknown)}: the nearest valid option is "${findNearestName(unknown, names)}"`,
    );
  }
  const rule = `an object such as { ${names.slice(0, 3).join(", ")} }`;
  const record = v.custom<Record<string, unknown>>(checkOptions, rule);
  return Object.assign(v.optional(v.pipe(record, v.object(entries as v.ObjectEntries)), {}), {
    entries,
  }) as never;
}

function formatRange(min: number, max: number): string {
  return max >= Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
}

export function integerSchema(min: number, max = Number.MAX_SAFE_INTEGER): Schema<number> {
  return v.custom(
    (value) => Number.isInteger(value) && (value as number) >= min && (value as number) <= max,
    () => `an integer ${formatRange(min, max)}`,
  );
}

export function numberSchema(min = -Number.MAX_VALUE, max = Number.MAX_VALUE): Schema<number> {
  const range = max === Number.MAX_VALUE ? `of at least ${min}` : `from ${min} to ${max}`;
  return v.custom(
    (value) => typeof value === "number" && value >= min && value <= max,
    min === -Number.MAX_VALUE ? "a finite number" : `a finite number ${range}`,
  );
}

export const positiveSchema: Schema<number> = v.custom(
  (value) => typeof value === "number" && value > 0 && value < Infinity,
  "a finite number above 0",
);

export const booleanSchema: Schema<boolean> = v.boolean("true or false");

export const stringSchema: Schema<string> = v.string("a string");

export function choiceSchema<const Choice extends string | number>(
  choices: readonly Choice[],
): Schema<Choice> {
  return v.picklist(choices, `one of ${choices.join(", ")}`);
}

export function functionSchema<F extends (...args: never[]) => unknown>(): Schema<F> {
  return v.custom((value) => typeof value === "function", "a function");
}

export const seedSchema = v.optional(integerSchema(0));

/** The index of the first item that does not match `schema`, or -1. */
export function findInvalidIndex(items: ArrayLike<unknown>, schema: Schema<number>): number {
  // The predicate of a custom schema is called directly, since a parse allocates for each item.
  const { check = (value) => v.is(schema, value) } = schema as v.CustomSchema<number, undefined>;
  for (let index = 0; index < items.length; index++) if (!check(items[index])) return index;
  return -1;
}

/** A plain or typed array whose items match `item`. The output is a copy, so later mutation has no effect. */
export function numberArraySchema(item: Schema<number> = numberSchema()): Schema<NumberArray, Float64Array> {
  return v.pipe(
    v.custom<NumberArray>(isArrayOrTypedArray, "an array of numbers"),
    v.rawTransform(({ dataset: { value: input }, addIssue, NEVER }) => {
      const key = findInvalidIndex(input, item);
      if (key < 0) return new Float64Array(input);
      const { message } = v.safeParse(item, input[key]).issues![0];
      addIssue({ message, path: [{ type: "unknown", origin: "value", input, key, value: input[key] }] });
      return NEVER;
    }),
  );
}
