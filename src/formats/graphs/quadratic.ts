// Binary quadratic models: E = offset + sum of a_v x_v + sum of b_uv x_u x_v. The Ising model takes J = -b and h = -a.
import { InputError } from "../../core/errors.ts";
import { formatValue } from "../../core/schema.ts";
import { checkGraphSize } from "../../graph/build.ts";
import type { Couplings } from "../../graph/couplings.ts";
import { findEdge, type Graph } from "../../graph/graph.ts";
import { buildOrderedGraph } from "../../graph/order.ts";
import type { FileGraph } from "../options.ts";
import { decodePrefix, HASH, LF, quote } from "../text/bytes.ts";
import { parseJson } from "../text/json.ts";
import { Scanner } from "../text/scanner.ts";

type Spins = NonNullable<Couplings["energy"]>["spins"];

/** Term i is biases[i] times the variables `ends[2 i]` and `ends[2 i + 1]`, or times the one variable if they are equal. */
interface Terms {
  ends: number[];
  biases: number[];
}

/** Repeated terms add, as they do in dimod. */
function buildModelGraph(
  names: NonNullable<Graph["names"]>,
  terms: Terms,
  spins: Spins,
  offset = 0,
): FileGraph {
  checkGraphSize(names.length, terms.biases.length);
  const ends = Int32Array.from(terms.ends);
  const graph = { ...buildOrderedGraph(names.length, ends, names), loopsDropped: 0 };
  const [weights, fields] = [new Float64Array(graph.edgeCount), new Float64Array(graph.vertexCount)];
  terms.biases.forEach((bias, i) => {
    const [u, v] = [ends[2 * i], ends[2 * i + 1]];
    if (u === v) fields[u] -= bias;
    else weights[findEdge(graph, u, v)] -= bias;
  });
  return {
    ...graph,
    couplings: { weights, source: "the negated quadratic biases", energy: { fields, offset, spins } },
  };
}

/** For terms whose ends are integer labels. The variables are the labels that occur, in ascending order. */
function buildLabelledGraph({ ends, biases }: Terms, spins: Spins): FileGraph {
  if (biases.length === 0) throw new InputError("the file has no terms");
  const labels = Float64Array.from(new Set(ends)).sort();
  const indices = new Map(Array.from(labels, (label, index) => [label, index]));
  return buildModelGraph(labels, { ends: ends.map((label) => indices.get(label)!), biases }, spins);
}

function parseVariableType(name: unknown): Spins {
  if (/^(spin|binary)$/i.test(String(name))) return /^s/i.test(String(name)) ? "plus-minus" : "01";
  throw new InputError(`the variable type must be SPIN or BINARY, got ${formatValue(name)}`);
}

/** Reads the line `u v bias`, and returns u and v. */
function readTerm(scanner: Scanner, { ends, biases }: Terms): [number, number] {
  const pair: [number, number] = [
    scanner.readInteger("a variable"),
    scanner.readInteger("the second variable"),
  ];
  const word = scanner.readWord();
  if (!word) scanner.fail("the bias is missing: the file may be truncated");
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(word) || !Number.isFinite(Number(word)))
    scanner.fail(`the bias must be a finite number, got ${quote(word)}`);
  if (scanner.peek() !== LF && scanner.peek() !== HASH)
    scanner.fail(`a line must be \`u v bias\`, and this one continues with ${quote(scanner.readWord())}`);
  ends.push(...pair);
  biases.push(Number(word));
  return pair;
}

/** dimod's coordinate list: a line `# vartype=SPIN` or `# vartype=BINARY`, and lines `u v bias`. */
export function readCoo(bytes: Uint8Array): FileGraph {
  const [, type] = /^[ \t]*#.*?vartype[ \t]*[:=][ \t]*([\w.-]*)/im.exec(decodePrefix(bytes)) ?? [];
  if (type === undefined)
    throw new InputError("a COO file must start with the line `# vartype=SPIN` or `# vartype=BINARY`");
  const spins = parseVariableType(type);
  const terms: Terms = { ends: [], biases: [] };
  for (const scanner = new Scanner(bytes); scanner.seek(HASH); scanner.skipLine()) readTerm(scanner, terms);
  return buildLabelledGraph(terms, spins);
}

/** qbsolv's format: `p qubo topology maxNodes nNodes nCouplers`, lines `u u bias` and `u v bias`, and comments `c`. */
export function readQubo(bytes: Uint8Array): FileGraph {
  const scanner = new Scanner(bytes);
  function seekLine(): boolean {
    while (scanner.seek(HASH) && /c/i.test(String.fromCharCode(scanner.peek()))) scanner.skipLine();
    return !scanner.isAtEnd;
  }
  seekLine();
  if (`${scanner.readWord()} ${scanner.readWord()}`.toLowerCase() !== "p qubo" || !scanner.readWord())
    scanner.fail("the first line must be `p qubo topology maxNodes nNodes nCouplers`");
  const [maxNodes, nodeCount, couplerCount] = ["maxNodes", "nNodes", "nCouplers"].map((name) =>
    scanner.readInteger(name),
  );
  checkGraphSize(maxNodes, couplerCount);
  const terms: Terms = { ends: [], biases: [] };
  const seen = new Set<number>();
  const counts = { nodes: 0, couplers: 0 };
  for (scanner.skipLine(); seekLine(); scanner.skipLine()) {
    const [u, v] = readTerm(scanner, terms);
    if (Math.max(u, v) >= maxNodes)
      scanner.fail(`the node ${Math.max(u, v)} is not below maxNodes (${maxNodes})`);
    const key = Math.min(u, v) * maxNodes + Math.max(u, v);
    if (seen.has(key)) scanner.fail(`the ${u === v ? `node ${u}` : `coupler ${u} ${v}`} is listed twice`);
    seen.add(key);
    counts[u === v ? "nodes" : "couplers"]++;
  }
  if (counts.nodes !== nodeCount || counts.couplers !== couplerCount)
    scanner.fail(
      `the file declares ${nodeCount} nodes and ${couplerCount} couplers, but ends after ${counts.nodes} and ${counts.couplers}`,
    );
  return buildLabelledGraph(terms, "01");
}

/** The JSON of dimod's `BinaryQuadraticModel.to_serializable`, in schema 2 or 3. */
export function readBqm(bytes: Uint8Array): FileGraph {
  const root = Object(parseJson(bytes)) as Record<string, unknown>;
  function getList(
    key: string,
    length?: unknown,
    isValid: (item: number) => boolean = () => true,
    rule = "",
  ): number[] {
    const list = root[key];
    if (!Array.isArray(list))
      throw new InputError(
        `"${key}" must be a list, as to_serializable(use_bytes=False) writes it, got ${formatValue(list)}`,
      );
    if (list.length !== (length ?? list.length))
      throw new InputError(`"${key}" must have ${formatValue(length)} items, got ${list.length}`);
    const index = list.findIndex((item) => !isValid(item));
    if (index >= 0)
      throw new InputError(`item ${index} of "${key}" must be ${rule}, got ${formatValue(list[index])}`);
    return list;
  }
  const labels: unknown[] = getList("variable_labels", root.num_variables);
  const names = labels.map((label) => (typeof label === "object" ? JSON.stringify(label) : String(label)));
  if (names.length === 0) throw new InputError('"variable_labels" is empty');
  const seen = new Set<string>();
  const repeated = names.find((name) => seen.size === seen.add(name).size);
  if (repeated !== undefined) throw new InputError(`two variables have the label ${quote(repeated)}`);
  const linear = getList("linear_biases", names.length, Number.isFinite, "a finite number");
  const quadratic = getList("quadratic_biases", root.num_interactions, Number.isFinite, "a finite number");
  const isIndex = (item: number): boolean => Number.isInteger(item) && item >= 0 && item < names.length;
  const [heads, tails] = ["quadratic_head", "quadratic_tail"].map((key) =>
    getList(key, quadratic.length, isIndex, `an index below ${names.length}`),
  );
  const loop = heads.findIndex((head, i) => head === tails[i]);
  if (loop >= 0)
    throw new InputError(`interaction ${loop} joins the variable ${quote(names[heads[loop]])} to itself`);
  if (!Number.isFinite(root.offset))
    throw new InputError(`"offset" must be a finite number, got ${formatValue(root.offset)}`);
  const ends = [...heads.flatMap((head, i) => [head, tails[i]]), ...linear.flatMap((_, v) => [v, v])];
  return buildModelGraph(
    names,
    { ends, biases: [...quadratic, ...linear] },
    parseVariableType(root.variable_type),
    root.offset as number,
  );
}
