// Generators as text, such as `gnp:n=1e5,d=5`, `grid:16x16` or `degrees:FILE`.
import * as v from "valibot";
import { checkInteger } from "../../core/checks.ts";
import { InputError } from "../../core/errors.ts";
import { deriveSeed, resolveSeed } from "../../core/random.ts";
import {
  checkArity,
  checkCallbackArity,
  findNearestName,
  integerSchema,
  optionsSchema,
  parseArgument,
  parseOptions,
  seedSchema,
  stringSchema,
} from "../../core/schema.ts";
import type { Graph } from "../graph.ts";
import { randomBipartite } from "./bipartite.ts";
import { fromDegrees, randomRegular } from "./degrees.ts";
import { fromPoints, randomGeometric, type NamedPoint } from "./geometric.ts";
import { gnp } from "./gnp.ts";
import { complete, cycle, grid, honeycomb, MAX_DIMENSION, torus, triangular } from "./lattice.ts";
import { plantedHubs } from "./planted-hubs.ts";
import { powerLaw } from "./power-law.ts";
import type { RandomGraph } from "./random-graph.ts";

export const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

type Values = Record<string, number>;

interface Generator {
  required: string[];
  optional: string[];
  example: string;
  /** Whether the text starts with a file, whose contents are the option of the generator's name. */
  readsFile?: boolean;
  generate(values: Values, data: GeneratorData, sides: number[]): Graph;
}

/** The contents of a generator's file, which the caller reads. */
export interface GeneratorData {
  degrees?: ArrayLike<number>;
  points?: readonly NamedPoint[];
}

const createLatticeGenerator = (generate: typeof triangular, ...optional: string[]): Generator => ({
  required: [],
  optional: ["rows", "columns", "side", ...optional],
  example: "16x16",
  generate: (_values, _data, sides) => generate(...(sides as [number, number])),
});

const GENERATORS: Record<string, Generator> = {
  gnp: {
    required: ["n", "d"],
    optional: ["seed"],
    example: "n=1e5,d=5",
    generate: ({ n, d, seed }) => gnp(n, { meanDegree: d, seed }),
  },
  regular: {
    required: ["n", "d"],
    optional: ["seed"],
    example: "n=1e5,d=3",
    generate: ({ n, d, seed }) => randomRegular(n, d, { seed }),
  },
  powerlaw: {
    required: ["n", "min", "exponent"],
    optional: ["max", "seed"],
    example: "n=1e5,min=3,exponent=3.5",
    generate: ({ n, min, exponent, max, seed }) => powerLaw(n, { min, exponent, max, seed }),
  },
  degrees: {
    required: [],
    optional: ["seed"],
    example: "FILE",
    readsFile: true,
    generate: ({ seed }, { degrees }) => fromDegrees(degrees!, { seed }),
  },
  bipartite: {
    required: ["n", "d"],
    optional: ["seed"],
    example: "n=1e5,d=3",
    generate: ({ n, d, seed }) => randomBipartite(n, d, { seed }),
  },
  geometric: {
    required: ["n", "d"],
    optional: ["seed"],
    example: "n=1e5,d=6",
    generate: ({ n, d, seed }) => randomGeometric(n, { meanDegree: d, seed }),
  },
  planted: {
    required: ["n", "d", "degree"],
    optional: ["hubs", "seed"],
    example: "n=2000,d=5,degree=100",
    generate: ({ n, d, degree, hubs, seed }) => plantedHubs(n, { meanDegree: d, degree, hubs, seed }),
  },
  points: {
    required: ["radius"],
    optional: [],
    example: "FILE,radius=0.1",
    readsFile: true,
    generate: ({ radius }, { points }) => fromPoints(points!, { radius }),
  },
  grid: createLatticeGenerator(grid, "dimension"),
  torus: createLatticeGenerator(torus, "dimension"),
  triangular: createLatticeGenerator(triangular),
  honeycomb: createLatticeGenerator(honeycomb),
  cycle: { required: ["n"], optional: [], example: "n=100", generate: ({ n }) => cycle(n) },
  complete: { required: ["n"], optional: [], example: "n=10", generate: ({ n }) => complete(n) },
};

/** A parsed generator text, which may still lack parameters. */
export interface GeneratorSpec {
  kind: string;
  values: Values;
  file?: string;
  /** The unequal sides of a lattice in three or more dimensions. */
  sides?: number[];
}

export const GENERATOR_KINDS: readonly string[] = Object.keys(GENERATORS);

const parseKind = (text: string): string => /^\s*([a-z]+)\s*:/i.exec(text)?.[1].toLowerCase() ?? "";

/** Whether the text names a generator, as opposed to a file. */
export function isGeneratorSpec(spec: string, ...extra: []): boolean {
  checkCallbackArity(extra);
  return Object.hasOwn(GENERATORS, parseKind(parseArgument("spec", stringSchema, spec)));
}

/** The name of every generator, with an example of its text. */
export function listGenerators(...extra: []): { name: string; example: string }[] {
  checkArity(extra, 0);
  return Object.entries(GENERATORS).map(([name, { example }]) => ({ name, example: `${name}:${example}` }));
}

export function listGeneratorParameters(kind: string): string[] {
  return [...GENERATORS[kind].required, ...GENERATORS[kind].optional];
}

export function parseSpec(text: string): GeneratorSpec {
  if (!isGeneratorSpec(text)) {
    const kinds = GENERATOR_KINDS.map((kind) => `${kind}:`);
    const nearest = findNearestName(text.trim().split(":")[0].slice(0, 20), Object.keys(GENERATORS));
    throw new InputError(
      `a generator starts with one of ${kinds.join(" ")}, got ${JSON.stringify(text)}; ` +
        `the nearest is ${nearest}, as in ${nearest}:${GENERATORS[nearest].example}`,
    );
  }
  const spec: GeneratorSpec = { kind: parseKind(text), values: {} };
  const { kind, values } = spec;
  const throwSyntaxError = (reason: string): never => {
    throw new InputError(`${kind}: ${reason}; write it as in ${kind}:${GENERATORS[kind].example}`);
  };
  let list = text.slice(text.indexOf(":") + 1);
  const parameters = listGeneratorParameters(kind);
  const sides = list.split(/[x×]/i).map((side) => side.trim());
  if (GENERATORS[kind].readsFile) {
    [, spec.file, list = ""] = new RegExp(`^(.*?)(?:,\\s*(${parameters[0]}\\s*=[^,]*))?$`, "is").exec(list)!;
    if (!spec.file) throwSyntaxError("the file is missing");
  } else if (parameters.includes("rows") && sides.length === 2 && !/[=,]/.test(list)) {
    list = `rows=${sides[0]},columns=${sides[1]}`;
  } else if (parameters.includes("dimension") && sides.every((side) => NUMBER.test(side))) {
    if (new Set(sides.map(Number)).size > 1) return { ...spec, sides: sides.map(Number) };
    list = `side=${sides[0]},dimension=${sides.length}`;
  }
  for (const item of list.split(",").filter((item) => item.trim())) {
    const [name, value, extra] = item.split("=").map((part) => part.trim().toLowerCase());
    if (value === undefined || extra !== undefined) throwSyntaxError(`cannot read ${JSON.stringify(item)}`);
    if (!parameters.includes(name))
      throwSyntaxError(`${JSON.stringify(name)} is not among its parameters (${parameters.join(", ")})`);
    if (name in values) throwSyntaxError(`${name} is given twice`);
    if (!NUMBER.test(value)) throwSyntaxError(`${name} must be a number, got ${JSON.stringify(value)}`);
    values[name] = Number(value);
  }
  return spec;
}

export function formatSpec({ kind, values, file, sides }: GeneratorSpec): string {
  const items = Object.entries(values).map(([name, value]) => `${name}=${value}`);
  return `${kind}:${[file ?? sides?.join("x") ?? [], items].flat().join(",")}`;
}

/** The sides of a lattice, with NaN for a missing one. Undefined for any other generator. */
export function listSides({ kind, values, sides }: GeneratorSpec): number[] | undefined {
  if (!listGeneratorParameters(kind).includes("rows")) return undefined;
  const { side, rows = NaN, columns = NaN, dimension = 2 } = values;
  if (side === undefined) return sides ?? [rows, columns];
  return Array<number>(checkInteger("dimension", dimension, 1, MAX_DIMENSION)).fill(side);
}

/** The seed of a generator that has none of its own, in a run with this seed. */
export const deriveGraphSeed = (seed: number): number => deriveSeed(seed, "graph");

/** The `graphSeed` of a disorder in a run with `seed`, as the command takes it. `source` is a generator or a file name. */
export function getGraphSeed(source: string, seed: number, ...extra: []): number {
  checkArity(extra, 0);
  const derived = deriveGraphSeed(parseArgument("seed", integerSchema(0), seed));
  return (isGeneratorSpec(source) ? parseSpec(source).values.seed : undefined) ?? derived;
}

/** The FILE of `degrees:FILE`, whose numbers `generateGraph` needs. Undefined for any other generator. */
export function degreesFileOf(spec: string, ...extra: []): string | undefined {
  checkCallbackArity(extra);
  const { kind, file } = parseSpec(spec);
  return kind === "degrees" ? file : undefined;
}

const generateSchema = optionsSchema({
  /** A generator with no `seed=` of its own derives one from this. */
  seed: seedSchema,
  /** The numbers in the file of `degrees:FILE`, which the caller reads. `fromDegrees` validates them. */
  degrees: v.optional(v.custom<ArrayLike<number>>(() => true)),
  /** The rows in the file of `points:FILE`, as `readPoints` returns them. `fromPoints` validates them. */
  points: v.optional(v.custom<readonly NamedPoint[]>(() => true)),
});

export function checkGeneratorData(kind: string, data: GeneratorData): void {
  for (const name of ["degrees", "points"] as const)
    if (data[name] !== undefined && kind !== name)
      throw new InputError(`the option ${name} is for ${name}:FILE, not for ${kind}`);
}

/** The graph that a text such as `gnp:n=1e5,d=5` specifies. */
export function generateGraph(
  spec: string,
  ...rest: [options?: v.InferInput<typeof generateSchema>]
): Graph & Partial<Pick<RandomGraph, "uniform">> {
  const parsed = parseSpec(spec);
  const { kind, values } = parsed;
  const { seed, ...data } = parseOptions(generateSchema, rest);
  checkGeneratorData(kind, data);
  const { required, example, generate } = GENERATORS[kind];
  if (("rows" in values || "columns" in values) && ("side" in values || (values.dimension ?? 2) !== 2))
    throw new InputError(`${kind}: give either side, or in two dimensions rows and columns`);
  const sides = listSides(parsed) ?? [];
  const missingSides = "dimension" in values ? ["side"] : ["rows", "columns"];
  const missing = (sides.includes(NaN) ? missingSides : required).find((name) => !(name in values));
  if (missing) throw new InputError(`${kind}: ${missing} is missing; write it as in ${kind}:${example}`);
  return generate({ seed: deriveGraphSeed(resolveSeed(seed)), ...values }, data, sides);
}
