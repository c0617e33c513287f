// Polymer models in general, as in section 2 of Galanis, Goldberg and Stewart: see docs/polymers.md.
import * as v from "valibot";
import { checkNumber } from "../core/checks.ts";
import { InputError } from "../core/errors.ts";
import {
  createArgumentError,
  functionSchema,
  integerSchema,
  isArrayOrTypedArray,
  numberArraySchema,
  optionsSchema,
  parseArgument,
  parseOptions,
  type NumberArray,
} from "../core/schema.ts";
import { degree, type Graph } from "../graph/graph.ts";
import { checkGraph } from "../graph/schema.ts";

/** A connected set of vertices, by index and unordered, with a spin for each that is not one of its ground spins. */
export interface Polymer {
  readonly vertices: readonly number[];
  readonly spins: readonly number[];
}

const polymerSchema = optionsSchema({
  /** Spins range from 0 to q - 1. */
  q: integerSchema(2, 256),
  /** The ground spins of every vertex, or a function from a vertex's index to its own. Default `[0]`. */
  ground: v.optional(
    v.custom<NumberArray | ((vertex: number) => NumberArray)>(
      (value) => typeof value === "function" || isArrayOrTypedArray(value),
      "an array of spins, or a function",
    ),
  ),
  /** Default: every polymer is allowed. */
  allowed: v.optional(functionSchema<(polymer: Polymer) => boolean>()),
  /** A finite number of at least 0. It must not depend on the order of the vertices. */
  weight: functionSchema<(polymer: Polymer) => number>(),
  /**
   * Asserts that no allowed polymer weighs more than exp(-decay * total degree), or, with a number for each vertex,
   * than exp(-their sum over the polymer). Give this, `maxSize` or both.
   */
  decay: v.optional(
    v.custom<number | NumberArray>(
      (value) => typeof value === "number" || isArrayOrTypedArray(value),
      "a number, or an array with one for each vertex",
    ),
  ),
  /** Larger polymers are not allowed. */
  maxSize: v.optional(integerSchema(1)),
});

export type PolymerModelOptions = v.InferInput<typeof polymerSchema>;

/** A set of polymers, no two of which touch or are neighbours, has probability proportional to the product of their weights. */
export interface PolymerModel {
  readonly kind: "polymer";
  readonly graph: Graph;
  /** The spins that each vertex may have in a polymer. */
  readonly spins: readonly (readonly number[])[];
  /** No polymer weighs more than exp(-the sum of these over its vertices); null if the user gave no `decay`. */
  readonly decays: Float64Array | null;
  readonly maxSize: number;
  /** The checked weight, which is 0 for a polymer that is not allowed. */
  weigh(polymer: Polymer): number;
}

/** The rounding error by which the log of a weight may exceed the bound from `decay`. */
const LOG_TOLERANCE = 1e-9;

const decaysSchema = numberArraySchema(
  v.custom((value) => typeof value === "number" && value > -Infinity, "a number above -Infinity"),
);

/** `weigh` is a closure over the other fields, so a modified copy would be inconsistent. Only these are accepted. */
const polymerModels = new WeakSet<PolymerModel>();

export function sealPolymerModel<M extends PolymerModel>(model: M): M {
  polymerModels.add(Object.freeze(model));
  return model;
}

export function checkPolymerModel(model: PolymerModel): void {
  if (!polymerModels.has(model))
    throw createArgumentError(
      "model",
      "a polymer model as polymerModel or bipartiteHardcore returned it",
      model,
    );
}

function listNonGroundSpins(ground: unknown, q: number): readonly number[] {
  const spins = parseArgument("ground", numberArraySchema(integerSchema(0, q - 1)), ground);
  return Object.freeze(Array.from({ length: q }, (_, spin) => spin).filter((spin) => !spins.includes(spin)));
}

function parseDecays(graph: Graph, decay: number | NumberArray): Float64Array {
  if (typeof decay === "number") {
    checkNumber("decay", decay, 0);
    return Float64Array.from({ length: graph.vertexCount }, (_, vertex) => decay * degree(graph, vertex));
  }
  if (decay.length === graph.vertexCount) return parseArgument("decay", decaysSchema, decay);
  throw new InputError(
    `decay must have one value for each of the ${graph.vertexCount} vertices, got ${decay.length}`,
  );
}

/** A polymer model on a host graph. Its functions run on the calling thread. */
export function polymerModel(graph: Graph, ...rest: [options: PolymerModelOptions]): PolymerModel {
  const n = checkGraph(graph).vertexCount;
  const {
    q,
    ground = [0],
    allowed = () => true,
    weight,
    decay,
    ...options
  } = parseOptions(polymerSchema, rest);
  if (decay === undefined && options.maxSize === undefined)
    throw new InputError("a polymer model needs the decay of its weights, or a maxSize");
  const maxSize = Math.min(n, options.maxSize ?? n);
  const decays = decay === undefined ? null : parseDecays(graph, decay);
  const spins =
    typeof ground === "function"
      ? Array.from({ length: n }, (_, vertex) => listNonGroundSpins(ground(vertex), q))
      : new Array<readonly number[]>(n).fill(listNonGroundSpins(ground, q));

  function weigh(polymer: Polymer): number {
    if (polymer.vertices.length > maxSize) return 0;
    // The user's functions get a copy, which they may sort or keep.
    const copy = { vertices: [...polymer.vertices], spins: [...polymer.spins] };
    const isAllowed: unknown = allowed(copy);
    if (isAllowed instanceof Promise)
      throw createArgumentError("the result of allowed", "true or false", isAllowed);
    if (!isAllowed) return 0;
    const value = weight(copy);
    const logBound = decays ? -polymer.vertices.reduce((sum, vertex) => sum + decays[vertex], 0) : Infinity;
    if (
      typeof value === "number" &&
      value >= 0 &&
      value < Infinity &&
      (value < 1e-300 || Math.log(value) <= logBound + LOG_TOLERANCE)
    )
      return value;
    const name = `the weight of the polymer ${JSON.stringify(polymer)}`;
    checkNumber(name, value, 0);
    throw new InputError(`${name} is ${value}, above the bound of ${Math.exp(logBound)} that decay promises`);
  }
  return sealPolymerModel({ kind: "polymer", graph, spins: Object.freeze(spins), decays, maxSize, weigh });
}
