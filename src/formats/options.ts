import * as v from "valibot";
import type { InputError } from "../core/errors.ts";
import {
  booleanSchema,
  choiceSchema,
  createArgumentError,
  isArrayOrTypedArray,
  isRecord,
  optionsSchema,
  stringSchema,
  type Schema,
} from "../core/schema.ts";
import type { CoupledGraph } from "../graph/couplings.ts";
import { graphSchema, isVertexName } from "../graph/schema.ts";
import type { Sites } from "../graph/sites.ts";

/** How to read a table: a graph in rows, or a file of weights or targets. */
export interface TableOptions {
  /** Whether the first row is a header. Default: inferred, and an error if it could be either. */
  header?: boolean;
  /** `space`, `tab`, `comma`, `semicolon` or `pipe`. Default: inferred from the first rows. */
  separator?: string;
  /** The decimal mark, for a file in which `1,234` could be either number. */
  decimal?: "point" | "comma";
}

export interface ReadOptions extends TableOptions {
  /** One of GRAPH_FORMATS. Default: by the extension, else inferred from the content. */
  format?: string;
  /** Gives the extension, and names the file in errors. */
  fileName?: string;
  /** Whether a row such as `#a b` is a comment. Default: inferred, and an error if it could be an edge. */
  comments?: boolean;
  /** The columns of an edge's two ends, each by its heading or its number from 1. */
  sourceColumn?: string;
  targetColumn?: string;
  /** The column that splits the rows into graphs, one for each distinct value. */
  groupBy?: string;
  /** Vertices to add if the file lacks them. */
  vertices?: ArrayLike<string | number>;
  /** The vertex attribute that holds the names, or `id`. */
  namesFrom?: string;
  /** The vertex attribute to take weights from. */
  vertexWeights?: string;
  /** The edge attribute, column heading or column number (from 1) to take weights from. */
  edgeWeights?: string;
  /** Whether to give the edge weights to the Ising model: those of `edgeWeights`, or else the file's own, if it has any. */
  couplings?: boolean;
}

const optionalString = v.optional(stringSchema);
const columnSchema = v.optional(
  v.pipe(v.union([v.string(), v.number()], "a heading or a column number"), v.transform(String)),
);

export const tableEntries = {
  fileName: optionalString,
  header: v.optional(booleanSchema),
  separator: optionalString,
  decimal: v.optional(choiceSchema(["point", "comma"])),
};

export const readOptionsSchema: Schema<unknown, ReadOptions> = optionsSchema({
  format: optionalString,
  ...tableEntries,
  comments: v.optional(booleanSchema),
  sourceColumn: columnSchema,
  targetColumn: columnSchema,
  groupBy: columnSchema,
  vertices: v.optional(
    v.custom<ArrayLike<string | number>>(
      (names) => isArrayOrTypedArray(names) && Array.from(names).every(isVertexName),
      "an array of names",
    ),
  ),
  namesFrom: optionalString,
  vertexWeights: optionalString,
  edgeWeights: columnSchema,
  couplings: v.optional(booleanSchema),
});

export const sitesSchema = v.custom<Sites>(
  (sites) =>
    isRecord(sites) &&
    ["vertex", "edge"].includes(sites.siteType as string) &&
    v.is(graphSchema, sites.graph),
  "a model",
);

/** Checks that `values` is a plain or typed array with one item for each site. */
export function checkSiteArray(name: string, values: unknown, length: number): void {
  if (
    !isArrayOrTypedArray(values) ||
    values.length !== length ||
    (Array.isArray(values) && values.some((value) => typeof value !== "number"))
  )
    throw createArgumentError(name, `an array of ${length} numbers`, values);
}

/** A vertex by its name, or an edge by the names of its ends, with a number. */
export type SiteValue = readonly [site: string | readonly [string, string], value: number];

export interface FileGraph extends CoupledGraph {
  /** The title of a molecule, or the value of the `groupBy` column. */
  readonly name?: string;
  /** The values of `vertexWeights` or `edgeWeights`, in the form that a model's `weights` takes. */
  readonly weights?: Iterable<SiteValue>;
}

export interface Graphs {
  /** Whether the file holds more than one graph. */
  several: boolean;
  /** Each graph in turn, or its error. */
  graphs: Iterable<FileGraph | InputError>;
}

/** A file's content, in chunks. */
export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
