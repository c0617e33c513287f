import { InputError } from "../../core/errors.ts";
import { checkGraphSize } from "../../graph/build.ts";
import { findEdge, MAX_EDGES, type Graph } from "../../graph/graph.ts";
import { vertexName } from "../../graph/names.ts";
import { buildOrderedGraph } from "../../graph/order.ts";
import type { CheckedGraph, CouplingOptions } from "../couplings.ts";
import type { FileGraph, Graphs, ReadOptions, SiteValue } from "../options.ts";
import { quote } from "../text/bytes.ts";
import { DecimalParser } from "../text/decimals.ts";
import type { Scanner } from "../text/scanner.ts";

/** The edge records of a file as they are read, and the weights that the user asked for. */
export class EdgeRecords {
  /** Record i joins `buffer[2 i]` and `buffer[2 i + 1]`. */
  buffer: Int32Array;
  count = 0;
  /** Whether the file's columns are separated by semicolons, which goes with decimal commas. */
  hasSemicolons = false;
  /** The names of the file's numeric attributes. */
  readonly attributes = new Set<string>();
  private readonly weightIndices: number[] = [];
  private readonly values: number[] = [];
  private decimals?: DecimalParser;
  private location?: string;

  constructor(
    private readonly options: CouplingOptions,
    expectedCount = 8,
  ) {
    this.buffer = new Int32Array(2 * Math.min(Math.ceil(expectedCount) + 1, MAX_EDGES));
  }

  /** Whether a column of weights must be filled in every row, as one of couplings must. */
  get requiresWeights(): boolean {
    return Boolean(this.options.couplings);
  }

  get ends(): Int32Array {
    return this.buffer.subarray(0, 2 * this.count);
  }

  add(u: number, v: number): void {
    if (2 * this.count === this.buffer.length) {
      checkGraphSize(0, this.count + 1);
      const larger = new Int32Array(2 * Math.min(2 * this.count, MAX_EDGES));
      larger.set(this.buffer);
      this.buffer = larger;
    }
    this.buffer[2 * this.count] = u;
    this.buffer[2 * this.count++ + 1] = v;
  }

  /** Gives a weight to a vertex or to a record, whichever the options ask for. An empty text gives none. */
  addWeight(index: number, weight: string | number, getLocation: () => string): void {
    if (weight === "") return;
    this.decimals ??= new DecimalParser(this.options.decimal);
    if (this.values.length === this.options.locatedWeight) this.location = getLocation();
    this.weightIndices.push(index);
    this.values.push(typeof weight === "number" ? weight : this.decimals.read(weight, getLocation));
  }

  build(vertexCount: number, names: Graph["names"]): FileGraph {
    const { ends, weightIndices, values } = this;
    const { vertexWeights, edgeWeights, namesFrom } = this.options;
    const attribute =
      this.options.isWeightInferred && values.length === 0 ? undefined : (vertexWeights ?? edgeWeights);
    let graph: FileGraph = buildOrderedGraph(vertexCount, ends, names);
    const unusedColumns = [...this.attributes].filter((name) => name !== attribute && name !== namesFrom);
    if (unusedColumns.length > 0) graph = { ...graph, unusedColumns };
    if (attribute === undefined) return graph;
    const isOnEdges = vertexWeights === undefined;
    if (values.length === 0 && (isOnEdges ? this.count : vertexCount) > 0)
      throw new InputError(`no ${isOnEdges ? "edge" : "vertex"} has a value for ${quote(attribute)}`);
    this.decimals?.check(this.hasSemicolons);
    if (isOnEdges && this.options.couplings) return this.addCouplings(graph, attribute);
    function* iterateWeights(): Generator<SiteValue> {
      for (let i = 0; i < values.length; i++) {
        const index = weightIndices[i];
        if (!isOnEdges) yield [String(names?.[index] ?? index), values[i]];
        else if (ends[2 * index] !== ends[2 * index + 1])
          yield [[vertexName(graph, ends[2 * index]), vertexName(graph, ends[2 * index + 1])], values[i]];
      }
    }
    return { ...graph, weights: { [Symbol.iterator]: iterateWeights } };
  }

  /** An edge without a weight has 1. A loop may have only the weight 0, and a repeated edge only one weight. */
  private addCouplings(graph: FileGraph, attribute: string): CheckedGraph {
    const { ends, weightIndices, values, location } = this;
    const weights = new Float64Array(graph.edgeCount).fill(NaN);
    for (let index = 0; index < values.length; index++) {
      const u = ends[2 * weightIndices[index]];
      const v = ends[2 * weightIndices[index] + 1];
      const edge = findEdge(graph, u, v);
      const previous = u === v ? 0 : weights[edge];
      if (Number.isFinite(values[index]) && (previous === values[index] || Number.isNaN(previous))) {
        if (u !== v) weights[edge] = values[index];
        continue;
      }
      const name = quote(`${vertexName(graph, u)},${vertexName(graph, v)}`);
      const message = !Number.isFinite(values[index])
        ? `the weight of the edge ${name} must be finite, got ${values[index]}`
        : u === v
          ? `the loop or diagonal entry ${name} has the weight ${values[index]}, which is not a coupling: give fields with --fields, or start a dimod COO file with \`# vartype=SPIN\` or \`# vartype=BINARY\``
          : `the edge ${name} has two different weights, ${previous} and ${values[index]}`;
      return { ...graph, weightFault: { index, message, location } };
    }
    const source = /^\d+$/.test(attribute) ? `column ${attribute}` : quote(attribute);
    return {
      ...graph,
      couplings: { weights: weights.map((weight) => (Number.isNaN(weight) ? 1 : weight)), source },
    };
  }
}

/** The names L1, L2, ... of one side and R1, R2, ... of the other. */
export function createBipartiteNames(leftCount: number, rightCount: number): string[] {
  // Each name is a string of about 40 bytes, and the counts may be only what a header declares.
  if (leftCount + rightCount > 1e7)
    throw new InputError(
      `a graph with sides L and R may have 1e7 vertices, not ${leftCount + rightCount}`,
      "SIZE_LIMIT",
    );
  return Array.from({ length: leftCount + rightCount }, (_, v) =>
    v < leftCount ? `L${v + 1}` : `R${v - leftCount + 1}`,
  );
}

export function catchInputError<T>(read: () => T): T | InputError {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Parses each entry on demand, so that a batch takes the memory of one graph, and an error affects one graph. */
export function parseEach<Entry>(
  getEntries: () => Generator<Entry>,
  createParser: () => (entry: Entry) => FileGraph,
): Graphs {
  const [first, second] = getEntries();
  if (!first) throw new InputError("the file has no graph");
  function* iterate(): Generator<FileGraph | InputError> {
    const parse = createParser();
    for (const entry of getEntries()) yield catchInputError(() => parse(entry));
  }
  return { several: second !== undefined, graphs: { [Symbol.iterator]: iterate } };
}

/** For formats whose one value on a vertex or an edge has no name of its own, and is called `weight`. */
export function isWeightRequested(attribute: string | undefined): boolean {
  if (attribute === undefined || attribute.toLowerCase() === "weight") return attribute !== undefined;
  throw new InputError(`the only value in this format is called "weight", not ${quote(attribute)}`);
}

/** Records for a file whose header, on the scanner's line, gives these sizes. The allocation is bounded by the file's size. */
export function createDeclaredRecords(
  scanner: Scanner,
  vertexCount: number,
  edgeCount: number,
  options: ReadOptions,
): EdgeRecords {
  checkDeclaredSize(scanner.line, vertexCount, edgeCount);
  return new EdgeRecords(options, Math.min(edgeCount, (scanner.bytes.length - scanner.position) / 4));
}

export function checkDeclaredSize(line: number, vertexCount: number, edgeCount = 0): void {
  try {
    checkGraphSize(vertexCount, edgeCount);
  } catch (error) {
    throw new InputError(`line ${line}: ${(error as Error).message}`, "SIZE_LIMIT");
  }
}

export function checkEdgeCount(scanner: Scanner, declared: number, found: number, noun = "edges"): void {
  if (found < declared) scanner.fail(`the file ends after ${found} of its ${declared} declared ${noun}`);
  if (found > declared) scanner.fail(`the file declares ${declared} ${noun}, but holds ${found}`);
}
