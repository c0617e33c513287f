// Graphs that a program already holds.
import * as v from "valibot";
import { InputError } from "../../core/errors.ts";
import {
  checkArity,
  createArgumentError,
  integerSchema,
  optionsSchema,
  parseArgument,
} from "../../core/schema.ts";
import { checkGraphSize } from "../../graph/build.ts";
import { MAX_VERTICES, type Graph } from "../../graph/graph.ts";
import { checkGraph } from "../../graph/schema.ts";
import { IdTable, numberByAppearance } from "./id-table.ts";
import { EdgeRecords } from "./records.ts";

type Id = string | number | bigint;
type Numbers = ArrayLike<number | bigint> & ArrayBufferView;

/** The part of a graphology graph that is read. */
export interface GraphologyLike {
  order: number;
  size: number;
  forEachNode(visit: (node: string) => void): void;
  forEachEdge(visit: (edge: string, attributes: never, source: string, target: string) => void): void;
}

export type GraphLike =
  | Graph
  | GraphologyLike
  | Iterable<readonly [Id, Id, ...unknown[]] | readonly Id[]>
  | Numbers
  | readonly number[]
  | { sources: ArrayLike<Id>; targets: ArrayLike<Id> };

export interface ToGraphOptions {
  /** Declares the vertices 0 to `vertexCount - 1`, so that isolated ones survive. */
  vertexCount?: number;
}

const toGraphOptionsSchema = optionsSchema({ vertexCount: v.optional(integerSchema(0, MAX_VERTICES)) });

const isFlat = (input: GraphLike): input is Numbers | readonly number[] =>
  ArrayBuffer.isView(input) ||
  (Array.isArray(input) && input.length > 0 && input.every((end) => typeof end === "number"));

function forEachPair(input: GraphLike, add: (u: unknown, v: unknown) => void): void {
  if (isFlat(input)) {
    if (input.length % 2 !== 0) throw new InputError(`ends must come in pairs, got ${input.length} of them`);
    for (let i = 0; i < input.length; i += 2) add(input[i], input[i + 1]);
  } else if ("forEachEdge" in input)
    input.forEachEdge((_edge, _attributes, source, target) => add(source, target));
  else if ("sources" in input) {
    const { sources, targets } = input;
    if (typeof sources !== "object" || sources?.length === undefined || sources.length !== targets?.length)
      throw new InputError(
        `sources and targets must be as long as each other, got ${sources?.length} and ${targets?.length}`,
      );
    for (let i = 0; i < sources.length; i++) add(sources[i], targets[i]);
  } else if (Symbol.iterator in input) {
    for (const pair of input) {
      if (typeof pair !== "object" || !(pair?.length >= 2))
        throw new InputError(`each edge must be a pair of vertices, got ${String(pair)}`);
      add(pair[0], pair[1]);
    }
  } else throw createArgumentError("graph", GRAPH_RULE, input);
}

const GRAPH_RULE = "a graphology graph, pairs, an array of ends, or { sources, targets }";

/**
 * The simple undirected graph of a graphology graph, of pairs `[u, v]`, of a plain or typed array `u0, v0, u1, v1, ...` or of
 * `{ sources, targets }`. Vertices keep their names. They are ordered by id if the ids are 0 to n - 1 or 1 to n, and
 * otherwise by declaration or first appearance.
 */
export function toGraph(input: GraphLike, options?: ToGraphOptions, ...extra: []): Graph {
  checkArity(extra, 0);
  const { vertexCount } = parseArgument("options", toGraphOptionsSchema, options);
  if (typeof input !== "object" || input === null) throw createArgumentError("graph", GRAPH_RULE, input);
  if ("offsets" in input) return checkGraph(input);
  const size = "length" in input ? input.length : "sources" in input ? (input.sources?.length ?? 0) : 0;
  const isDeclared = vertexCount !== undefined;
  const ids = isDeclared
    ? new IdTable(vertexCount)
    : IdTable.forSize(4 * ("order" in input ? input.order : size));
  const getCode = (id: unknown): number => {
    if (typeof id === "number" && Number.isInteger(id) && id >= 0 && id < ids.directLimit) return id;
    if (typeof id !== "string" && typeof id !== "bigint" && !Number.isFinite(id))
      throw new InputError(`a vertex must be a string or a finite number, got ${String(id)}`);
    const code = ids.getTextCode(String(id));
    if (isDeclared && code >= ids.directLimit)
      throw new InputError(
        `a vertex must be an integer below vertexCount (${vertexCount}), got ${String(id)}`,
      );
    return code;
  };
  const records = new EdgeRecords({}, size / 2);
  // A loop at each node puts the nodes first and in order, and is then dropped.
  if ("forEachNode" in input) {
    checkGraphSize(input.order, input.size);
    input.forEachNode((node) => records.add(getCode(node), getCode(node)));
  }
  const nodeCount = records.count;
  forEachPair(input, (source, target) => records.add(getCode(source), getCode(target)));
  const codes = isDeclared ? undefined : numberByAppearance(records.ends, ids);
  const graph = records.build(vertexCount ?? codes!.length, codes ? ids.getNames(codes) : null);
  return { ...graph, loopsDropped: graph.loopsDropped - nodeCount };
}
